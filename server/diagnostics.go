package server

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"tfls/analysis"
	"tfls/analysis/diag"
)

// publisher keeps the client's diagnostics current for each folder that has an open file.
type publisher struct {
	job   job
	pause time.Duration // before closed callers are checked

	mu     sync.Mutex // guards the next two
	cancel context.CancelFunc
	reads  []string // the folders that the findings are based on, sorted

	// Only the job uses the rest.
	findings   map[string]*findings // by folder
	shown      map[string]shown     // by path
	unreviewed map[string]bool      // the folders that were checked since their schemas were last reviewed

	stateReaders map[string]stateReaders // by the edited folder that writes the state
}

// findings are the outcome of checking one folder.
type findings struct {
	byPath map[string][]protocol.Diagnostic
	reads  []string
	// generation is that of the state that was checked, and serial that of its latest document.
	generation, serial uint64
}

// shown is what the client has for one file.
type shown struct {
	uri         uri.URI
	opening     uint64
	diagnostics []protocol.Diagnostic
}

// interrupt stops the check of a text that has changed.
func (p *publisher) interrupt() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.cancel != nil {
		p.cancel()
	}
}

func (p *publisher) foldersRead() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.reads
}

func (s *server) diagnose() { s.schedule(&s.publisher.job, "diagnostics", s.checkOpenFolders) }

// outdated returns those of the folders whose findings may not hold in a state. After an edit,
// they are the ones that read the edited file's folder. After any other change, they are all.
func (p *publisher) outdated(st *state, dirs []string) []string {
	documents := st.latestFirst()
	return slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool {
		found := p.findings[dir]
		if found == nil || found.generation != st.generation {
			return false
		}
		for _, d := range documents {
			if d.serial <= found.serial {
				break
			}
			if slices.Contains(found.reads, filepath.Dir(d.path)) {
				return false
			}
		}
		return true
	})
}

func (s *server) checkOpenFolders() {
	p := &s.publisher
	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	s.mu.Lock()
	r := s.newRequest(s.current)
	p.mu.Lock()
	p.cancel = cancel
	p.mu.Unlock()
	s.mu.Unlock()

	if p.findings == nil {
		p.findings, p.shown, p.unreviewed = map[string]*findings{}, map[string]shown{}, map[string]bool{}
	}
	dirs := r.openFolders()
	callers := p.closedCallers(r.state, dirs)
	maps.DeleteFunc(p.findings, func(dir string, _ *findings) bool {
		return !slices.Contains(dirs, dir) && !slices.Contains(callers, dir)
	})
	r.workspace.Keep(slices.Concat(dirs, callers))
	outdated := p.outdated(r.state, dirs)
	for i, dir := range outdated {
		found := r.check(ctx, dir)
		if ctx.Err() != nil {
			return
		}
		p.findings[dir] = found
		p.unreviewed[dir] = true
		// The folder being edited does not wait for the others.
		if i == 0 && len(outdated) > 1 {
			s.publish(r, func(path string) bool { return filepath.Dir(path) == dir && !p.isReportedElsewhere(path, dir) })
		}
	}
	s.publish(r, func(string) bool { return true })

	var reads []string
	for _, dir := range dirs {
		reads = append(reads, p.findings[dir].reads...)
	}
	slices.Sort(reads)
	reads = slices.Compact(reads)
	if !slices.Equal(reads, p.foldersRead()) {
		p.mu.Lock()
		p.reads = reads
		p.mu.Unlock()
		s.rewatch()
	}
	s.reviewSchemas(r.state, dirs, p.unreviewed)
	clear(p.unreviewed)
	s.checkClosedCallers(ctx, r, dirs)
}

func (p *publisher) isReportedElsewhere(path, dir string) bool {
	for other, found := range p.findings {
		if other != dir && len(found.byPath[path]) > 0 {
			return true
		}
	}
	return false
}

func (st *state) latestFirst() []*document {
	return slices.SortedFunc(maps.Values(st.byPath), func(a, b *document) int { return cmp.Compare(b.serial, a.serial) })
}

// openFolders lists the folders to check, that of the latest edit first.
func (st *state) openFolders() (dirs []string) {
	for _, d := range st.latestFirst() {
		for _, dir := range st.snapshot.ReportingFolders(d.path) {
			if !slices.Contains(dirs, dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}

// check has no findings for a folder that is gone, or whose check fails.
func (r *request) check(ctx context.Context, dir string) *findings {
	found := &findings{byPath: map[string][]protocol.Diagnostic{}, reads: []string{dir}, generation: r.generation}
	for _, d := range r.byPath {
		found.serial = max(found.serial, d.serial)
	}
	r.server.guard("the check of "+dir, func() {
		report, err := r.snapshot.Check(ctx, dir)
		if err != nil {
			if ctx.Err() == nil && !errors.Is(err, fs.ErrNotExist) {
				r.server.showOnce(protocol.MessageTypeError, "tfls cannot check %s: %v", dir, err)
			}
			return
		}
		found.reads = append(found.reads, report.Reads...)
		for _, d := range report.Diagnostics {
			found.byPath[d.Path] = append(found.byPath[d.Path], r.diagnostic(d))
			if echo, ok := r.snapshot.InTemplate(d); ok && r.byPath[echo.Path] != nil {
				found.byPath[echo.Path] = append(found.byPath[echo.Path], r.diagnostic(echo))
			}
		}
	})
	return found
}

// merge joins the findings of several folders. It keeps one of those that two report
// in a shared file, and a notice only where it first comes.
func merge(byFolder map[string]*findings) map[string][]protocol.Diagnostic {
	type key struct {
		path    string
		place   protocol.Range
		message protocol.InlayHintTooltip
	}
	merged, reporter := map[string][]protocol.Diagnostic{}, map[key]string{}
	for _, dir := range slices.Sorted(maps.Keys(byFolder)) {
		for path, diagnostics := range byFolder[dir].byPath {
			for _, d := range diagnostics {
				k := key{path, d.Range, d.Message}
				if d.Severity == protocol.DiagnosticSeverity(diag.Notice) {
					k = key{message: d.Message}
				}
				reporter[k] = cmp.Or(reporter[k], dir)
				if reporter[k] == dir {
					merged[path] = append(merged[path], d)
				}
			}
		}
	}
	for path, diagnostics := range merged {
		merged[path] = mostSerious(diagnostics)
	}
	return merged
}

// publish tells the client of each ready file whose diagnostics are not those that it has.
func (s *server) publish(r *request, isReady func(path string) bool) {
	p := &s.publisher
	wanted := merge(p.findings)
	for path := range p.shown {
		wanted[path] = slices.Clip(wanted[path])
	}
	for path := range r.byPath {
		if analysis.IsSource(filepath.Base(path)) {
			wanted[path] = slices.Clip(wanted[path])
		}
	}
	isPullStale := false
	for _, path := range slices.Sorted(maps.Keys(wanted)) {
		if !isReady(path) {
			continue
		}
		before, now := p.shown[path], shown{uri: r.uri(path), diagnostics: wanted[path]}
		params := &protocol.PublishDiagnosticsParams{URI: now.uri, Diagnostics: now.diagnostics}
		d := r.byPath[path]
		if d != nil {
			now.opening = d.opening
			if r.client.has("textDocument.publishDiagnostics.versionSupport") {
				params.Version = protocol.NewOptional(d.version)
			}
		}
		p.shown[path] = now
		if d == nil && len(now.diagnostics) == 0 {
			delete(p.shown, path)
		}
		isChanged := !reflect.DeepEqual(before.diagnostics, now.diagnostics)
		if r.isPulling {
			isPullStale = isPullStale || isChanged
			continue
		}
		if before.uri != now.uri && len(before.diagnostics) > 0 {
			s.conn.Notify(protocol.MethodTextDocumentPublishDiagnostics, &protocol.PublishDiagnosticsParams{URI: before.uri})
			isChanged = len(now.diagnostics) > 0
		}
		// Some editors drop what they hear about a file that is not open.
		if isChanged || d != nil && before.opening != now.opening {
			s.conn.Notify(protocol.MethodTextDocumentPublishDiagnostics, params)
		}
	}
	if isPullStale {
		s.refresh(r.client, "workspace.diagnostics.refreshSupport", protocol.MethodWorkspaceDiagnosticRefresh)
	}
}
