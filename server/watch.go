package server

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"go.lsp.dev/protocol"

	"tfls/analysis"
	"tfls/server/internal/fileuri"
	"tfls/server/internal/watch"
)

func init() {
	register(feature{notifications: notifications{
		protocol.MethodWorkspaceDidChangeWatchedFiles: observe((*server).didChangeWatchedFiles),
	}})
}

// watcher watches the folders that the client does not.
type watcher struct {
	job       job
	isRefused atomic.Bool    // the client could watch, but said no
	own       *watch.Watcher // made when first needed; only the job uses it
}

const clientWatches = "workspace.didChangeWatchedFiles.dynamicRegistration"

// askClientToWatch asks for every file: a template can have any name, and a deleted folder is reported by its own.
func (s *server) askClientToWatch() {
	if _, current := s.now(); !current.client.has(clientWatches) {
		return
	}
	params := &protocol.RegistrationParams{Registrations: []protocol.Registration{{
		ID: "tfls/files", Method: protocol.MethodWorkspaceDidChangeWatchedFiles,
		RegisterOptions: protocol.LSPAny(`{"watchers":[{"globPattern":"**/*"}]}`),
	}}}
	if s.conn.Call(s.ctx, protocol.MethodClientRegisterCapability, params, nil) != nil {
		s.watcher.isRefused.Store(true)
		s.rewatch()
	}
}

func (s *server) didChangeWatchedFiles(params *protocol.DidChangeWatchedFilesParams) error {
	var paths []string
	for _, change := range params.Changes {
		// Some systems call a folder changed whenever a file in it is.
		if path, ok := fileuri.Native().
			Path(string(change.URI)); ok && !isNoise(path) &&
			(change.Type != protocol.FileChangeTypeChanged || !isFolder(path)) {
			paths = append(paths, resolveFile(path))
		}
	}
	s.diskChanged(paths)
	return nil
}

// isNoise reports whether a path is in a busy folder that never matters, or is an editor's lock or swap file.
func isNoise(path string) bool {
	name := filepath.Base(path)
	return strings.Contains(filepath.ToSlash(path)+"/", "/.git/") || strings.HasPrefix(name, ".#") || strings.HasSuffix(name, "~") ||
		strings.HasPrefix(name, ".") && strings.HasPrefix(filepath.Ext(name), ".sw")
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// diskChanged does as much again as the change of some files or folders calls for.
func (s *server) diskChanged(paths []string) {
	_, current := s.now()
	reads, schemas := s.publisher.foldersRead(), current.schemaPaths()
	var isChecked, isIndexed, isSchema bool
	for _, path := range paths {
		if isNoise(path) {
			continue
		}
		holds := func(folder string) bool { return fileuri.Native().Holds(folder, path) }
		isWithin := func(folder string) bool { return fileuri.Native().Holds(path, folder) }
		isSchema = isSchema || slices.ContainsFunc(schemas, func(schema string) bool {
			return isWithin(schema) || schema == filepath.Dir(path) && filepath.Ext(path) == ".json"
		})
		isIndexed = isIndexed || current.altersIndex(path)
		isChecked = isChecked || current.byPath[path] != nil || slices.Contains(reads, filepath.Dir(path)) ||
			slices.ContainsFunc(reads, isWithin) ||
			current.options.CacheDir != "" && (holds(current.options.CacheDir) || isWithin(current.options.CacheDir))
	}
	if isSchema {
		s.reloadSchemas()
	}
	if isIndexed || isChecked {
		s.update(func(next *state) {
			if isIndexed {
				s.reindex(next)
			}
		})
		s.rewatch()
	}
}

// altersIndex reports whether a change at a path can add or remove a module, a call or a root.
func (st *state) altersIndex(path string) bool {
	switch name := filepath.Base(path); {
	case st.byPath[path] != nil && analysis.IsSource(name): // the editor's text counts, and the disk only for being there
		return !isIndexable(path) && !isUnsaved(path) || st.isUnindexed(path)
	case analysis.IsSource(name) || analysis.IsSearchRules(path) || analysis.MarksRoot(name) || st.project != nil && st.project.IsShared(path):
		return true
	}
	if info, err := os.Stat(path); err == nil {
		return info.IsDir() && st.isInWorkspace(path)
	}
	return st.project == nil || slices.ContainsFunc(st.project.Dirs(), func(dir string) bool { return fileuri.Native().Holds(path, dir) })
}

func (st *state) schemaPaths() []string {
	return slices.Concat(st.options.Schemas, st.workspace.SchemaPaths())
}

func (s *server) rewatch() { s.schedule(&s.watcher.job, "watching", s.watchFolders) }

func (s *server) watchFolders() {
	w := &s.watcher
	_, current := s.now()
	reads := s.publisher.foldersRead()
	folders := current.foldersToWatch(reads)
	if current.client.has(clientWatches) && !w.isRefused.Load() {
		// Clients watch only the workspace, and some leave out hidden or ignored folders such as .terraform.
		folders = slices.DeleteFunc(folders, func(dir string) bool {
			return slices.ContainsFunc(current.folders, func(f folder) bool {
				return fileuri.Native().Holds(f.path, dir) && !strings.Contains(filepath.ToSlash(dir[len(f.path):]), "/.")
			})
		})
	}
	if w.own == nil {
		own, err := watch.New(func(name string) bool { return strings.HasPrefix(name, ".") || name == "node_modules" })
		if err != nil {
			s.showOnce(protocol.MessageTypeWarning, "tfls cannot watch files, so it sees changes on disk only at the next edit: %v", err)
			return
		}
		w.own = own
		context.AfterFunc(s.ctx, own.Close)
		go own.Run(func(paths []string) { s.guard("watching", func() { s.diskChanged(paths) }) })
	}
	added, err := w.own.Set(folders)
	if err != nil && s.ctx.Err() == nil {
		s.conn.Log(protocol.MessageTypeWarning, "%v", err)
	}
	if len(added) > 0 {
		s.update(func(*state) {}) // for what changed between the check and the watch
	}
}

// foldersToWatch lists, most important first, all in which a change can matter.
func (st *state) foldersToWatch(reads []string) []string {
	folders := slices.DeleteFunc(slices.Clone(reads), isUnsaved)
	for _, path := range st.schemaPaths() {
		if !isFolder(path) {
			path = filepath.Dir(path)
		}
		folders = append(folders, path)
	}
	if cache := st.options.CacheDir; cache != "" { // `tfls schema sync` may run in a terminal
		folders = append(folders, cache)
		_ = filepath.WalkDir(cache, func(path string, entry fs.DirEntry, _ error) error {
			// A downloaded module never changes, and a new one comes with an entry beside these folders.
			if entry != nil && (entry.Name() == "packages" || entry.Name() == "staging") && filepath.Base(filepath.Dir(path)) == "v1" {
				return fs.SkipDir
			}
			if entry != nil && entry.IsDir() {
				folders = append(folders, path)
			}
			return nil
		})
	}
	for _, f := range st.folders {
		folders = append(folders, f.path)
	}
	modules := reads
	if st.project != nil {
		modules = slices.Concat(reads, st.project.Dirs())
	}
	// The folders between are where configuration files and new modules appear.
	isListed := map[string]bool{}
	for _, dir := range modules {
		for ; !isListed[dir] && st.isInWorkspace(dir); dir = filepath.Dir(dir) {
			folders, isListed[dir] = append(folders, dir), true
		}
	}
	return folders
}
