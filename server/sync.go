package server

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"tfls/schema"
)

const commandSyncSchemas = "tfls.syncSchemas"

func init() {
	register(feature{
		advertise: func(c *protocol.ServerCapabilities, _ client) {
			c.ExecuteCommandProvider.Commands = append(c.ExecuteCommandProvider.Commands, commandSyncSchemas)
		},
		requests: requests{protocol.MethodWorkspaceExecuteCommand: handle(executeCommand)},
	})
}

// syncer gets exact schemas from installed providers. Those are someone else's
// programs, so they run only by the command, an answered prompt or the setting.
type syncer struct {
	running     sync.Mutex  // one provider can take a gigabyte
	isListening atomic.Bool // the client has asked which schemas are in use

	// Only the publisher's job uses the rest.
	chosen  map[string][]providerSchema // by folder
	offered map[offer]bool
}

// offer is made once for each state of a lock file.
type offer struct {
	root, policy string
	lock         [sha256.Size]byte
}

// executeCommand answers at once, and syncs or downloads in the background.
func executeCommand(ctx context.Context, r *request, params *protocol.ExecuteCommandParams) (any, error) {
	if params.Command != commandSyncSchemas && params.Command != commandGet {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "tfls has no command %q", params.Command)
	}
	dirs := r.openFolders()
	if len(params.Arguments) > 0 {
		var document string
		if err := json.Unmarshal(params.Arguments[0], &document); err != nil {
			return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "the argument of %s is the URI of a document", params.Command)
		}
		if document != "" {
			dirs = []string{filepath.Dir(pathOfDocument(document, ""))}
		}
	}
	if _, err := r.indexed(ctx); err != nil {
		return nil, err
	}
	if len(dirs) == 0 {
		dirs = r.index.project.Dirs()
	}
	if params.Command == commandGet {
		r.server.background(commandGet, func() { r.server.get(dirs) })
		return nil, nil
	}
	var roots []string
	packages := map[string][]schema.PackageNeed{}
	for _, dir := range dirs {
		for _, used := range r.snapshot.Packages(dir) {
			if used.Origin() != schema.Given {
				packages[dir] = append(packages[dir], used.Need)
			}
		}
		if r.snapshot.Exists(filepath.Join(dir, schema.LockFileName)) {
			roots = append(roots, dir)
		} else {
			roots = append(roots, r.index.project.Roots(dir)...)
		}
	}
	slices.Sort(roots)
	if len(roots)+len(packages) == 0 {
		return nil, fmt.Errorf("there is no %s to sync from: %w", schema.LockFileName, schema.ErrNotInstalled)
	}
	r.server.background(commandSyncSchemas, func() { r.server.sync(slices.Compact(roots), packages, true) })
	return nil, nil
}

// offerSync follows the setting, for a folder with a provider whose schema is not exact.
func (s *server) offerSync(st *state, dir string) {
	policy := st.settings.SyncSchemas
	if st.project == nil || policy == "never" || policy != "always" && !st.client.has("window.showMessage") {
		return
	}
	for _, root := range st.project.Roots(dir) {
		lock, _ := st.snapshot.Text(filepath.Join(root, schema.LockFileName))
		this := offer{root, policy, sha256.Sum256([]byte(lock))}
		if s.syncer.offered[this] || !s.canSync(root) {
			continue
		}
		if s.syncer.offered == nil {
			s.syncer.offered = map[offer]bool{}
		}
		s.syncer.offered[this] = true
		s.background(commandSyncSchemas, func() {
			if policy == "always" || s.askToSync(root) {
				s.sync([]string{root}, nil, policy != "always")
			}
		})
	}
}

func (s *server) canSync(root string) bool {
	library, err := s.cache()
	return err == nil && library.CanSync(root)
}

func (s *server) cache() (*schema.Library, error) {
	return schema.Open(schema.Options{CacheDir: s.options.Analysis.CacheDir, PulumiHome: s.options.Analysis.PulumiHome})
}

func (s *server) askToSync(root string) bool {
	const yes = "Sync schemas"
	var answer *protocol.MessageActionItem
	err := s.conn.Call(s.ctx, protocol.MethodWindowShowMessageRequest, &protocol.ShowMessageRequestParams{
		Type:    protocol.MessageTypeInfo,
		Message: plain(fmt.Sprintf("tfls can get exact schemas by running the providers installed in %s. Do you trust them?", root)),
		Actions: []protocol.MessageActionItem{{Title: yes}, {Title: "Not now"}},
	}, &answer)
	return err == nil && answer != nil && answer.Title == yes
}

// sync reports failures, and also success if the user waits for it. The Pulumi packages are by folder.
func (s *server) sync(roots []string, packages map[string][]schema.PackageNeed, isAwaited bool) {
	s.syncer.running.Lock()
	defer s.syncer.running.Unlock()
	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	shown := s.beginProgress("Syncing provider schemas", cancel)
	defer shown.finish()
	library, failure := s.cache()
	exact := map[string]bool{}
	for _, root := range roots {
		if library == nil || ctx.Err() != nil {
			break
		}
		outcomes, err := library.Sync(ctx, root, schema.SyncOptions{Progress: func(p schema.SyncProgress) {
			shown.report(fmt.Sprintf("%s %s (%d of %d)", p.Address.Name, p.Version, p.Done+1, p.Total))
		}})
		failure = errors.Join(failure, err)
		for _, outcome := range outcomes {
			exact[outcome.Address.String()+" "+outcome.Version] = true
		}
		s.update(func(*state) {})
	}
	synced := 0
	for _, dir := range slices.Sorted(maps.Keys(packages)) {
		for _, need := range packages[dir] {
			if library != nil && ctx.Err() == nil {
				shown.report("pulumi/" + need.Name)
				_, _, err := library.SyncPulumi(ctx, dir, need, 0)
				failure, synced = errors.Join(failure, err), synced+1
				s.update(func(*state) {})
			}
		}
	}
	_, current := s.now()
	s.refreshHints(current.client)
	switch {
	case ctx.Err() != nil:
	case failure != nil:
		s.show(protocol.MessageTypeError, fmt.Sprintf("tfls could not sync every schema: %v", failure))
	case isAwaited && synced > 0:
		s.show(protocol.MessageTypeInfo, fmt.Sprintf("tfls has the schema of every Pulumi package and locked provider (%d).", synced+len(exact)))
	case isAwaited:
		s.show(protocol.MessageTypeInfo, fmt.Sprintf("tfls has the exact schema of every locked provider (%d).", len(exact)))
	}
	// The schemas are in use already. A provider whose rules cannot be learnt borrows built-in ones, or has none.
	for _, root := range roots {
		learning := func(p schema.SyncProgress) {
			shown.report(fmt.Sprintf("the rules of %s %s", p.Address.Name, p.Version))
		}
		if library != nil && library.LearnRules(ctx, root, schema.SyncOptions{Progress: learning}) != nil {
			s.update(func(*state) {})
		}
	}
}
