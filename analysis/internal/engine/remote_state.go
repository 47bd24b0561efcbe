package engine

import (
	"context"
	"path/filepath"
	"slices"

	"tfls/analysis/internal/check"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse"
	"tfls/analysis/syntax"
)

const defaultStateFile = "terraform.tfstate"

// StateWriter implements check.Host.
func (h *host) StateWriter(request check.StateRequest) (*module.Module, *check.Result) {
	writer, r := h.stateWriter(request)
	h.questions = append(h.questions, func(later *host) bool {
		nowWriter, now := later.stateWriter(request)
		return nowWriter == writer && now == r
	})
	if writer != nil {
		h.reads = append(h.reads, writer.Dir)
	}
	if r == nil {
		return writer, nil
	}
	h.reads = append(h.reads, r.reads...)
	return writer, r.result
}

// stateWriter returns no run for a root that is being checked already, as when two roots read each other's state.
func (h *host) stateWriter(request check.StateRequest) (*module.Module, *run) {
	dir := h.snapshot.writerOf(request)
	if dir == "" {
		return nil, nil
	}
	settings, err := h.snapshot.Settings(dir)
	if err != nil {
		return nil, nil
	}
	if h.isWithin(dir) || h.depth >= limit.ModuleDepth {
		_, m, _ := h.snapshot.load(dir, settings[0]) // nil if the folder cannot be read
		return m, nil
	}
	writer := h.below(dir)
	writer.setting = settings[0]
	r, err := writer.general()
	if err != nil {
		return nil, nil
	}
	return r.result.Module, r
}

// writerOf returns the one folder whose root module writes a state, or "".
func (s *Snapshot) writerOf(request check.StateRequest) string {
	var dirs []string
	if s.Index != nil {
		dirs = s.Index.StateWriters(string(request.ID), s.statesWrittenBy)
	}
	if len(dirs) == 0 && filepath.Base(request.Path) == defaultStateFile {
		dir := s.View.Resolve(filepath.Dir(request.Path))
		if s.View.HasModule(dir) && s.usesDefaultState(dir) {
			return dir
		}
	}
	if len(dirs) != 1 {
		return ""
	}
	return dirs[0]
}

// usesDefaultState reports whether a folder's module has no backend, or a local one with the default path.
func (s *Snapshot) usesDefaultState(dir string) bool {
	m, err := s.Module(dir)
	if err != nil {
		return false
	}
	return !slices.ContainsFunc(m.Files, func(file *syntax.File) bool {
		return slices.ContainsFunc(backendsIn(file), func(b *syntax.Block) bool { return b.Label(0) != "local" || b.Body.Attribute("path") != nil })
	})
}

func backendsIn(file *syntax.File) (backends []*syntax.Block) {
	for _, top := range file.Body.Blocks {
		for _, block := range top.Body.Blocks {
			if top.Type.Name == "terraform" && (block.Type.Name == "backend" || block.Type.Name == "cloud") {
				backends = append(backends, block)
			}
		}
	}
	return backends
}

// statesWrittenBy lists the states that the backends in a file select.
func (s *Snapshot) statesWrittenBy(path string) (states []string) {
	if s.Layout().IsTemplate(path) {
		return nil
	}
	for _, backend := range backendsIn(s.parseAlone(path).File) {
		kind := backend.Label(0)
		if backend.Type.Name == "cloud" {
			kind = "remote"
		}
		id := lang.StateOf(kind, func(names []string) (string, bool) {
			value, known := literalSetting(backend.Body, names)
			if kind == "local" && value != "" && !filepath.IsAbs(value) {
				value = filepath.ToSlash(filepath.Join(filepath.Dir(path), value))
			}
			return value, known
		})
		if id != "" {
			states = append(states, string(id))
		}
	}
	return states
}

// parseAlone is Parse, but asks for the folder's dialect only if the file needs it. That would parse all the folder's files.
func (s *Snapshot) parseAlone(path string) *parse.Result {
	f := s.folder(filepath.Dir(path))
	f.mu.Lock()
	result := s.parseAll(f, []string{filepath.Base(path)})[0]
	f.mu.Unlock()
	if len(result.Diagnostics) > 0 {
		return s.Parse(path)
	}
	return result
}

func literalSetting(body *syntax.Body, path []string) (value string, known bool) {
	if attribute := body.Attribute(path[0]); attribute != nil {
		return syntax.StringOf(attribute.Value)
	}
	if block := body.Block(path[0]); block != nil && len(path) > 1 {
		return literalSetting(block.Body, path[1:])
	}
	return "", true
}

// StateReaders lists the folders whose modules read the state that a folder's root module writes. It checks none of them.
func (s *Snapshot) StateReaders(ctx context.Context, writer string) (readers []string) {
	if s.Index == nil || len(s.Index.DirectCallers(writer)) > 0 && !s.Index.HasBackend(writer) {
		return nil
	}
	for _, dir := range s.Index.StateReaders() {
		for _, m := range s.Modules(dir) {
			settings, _ := s.Settings(m.Dir) // there is a module, so there are settings
			recorder := &stateRecorder{host: s.host(ctx, m.Dir, settings[0])}
			checker := check.New(ctx, check.Input{Module: m, Host: recorder})
			for _, decl := range m.Decls {
				if decl.Kind == module.Data && decl.Type == lang.RemoteState {
					checker.TypeOf(decl)
				}
			}
			if slices.Contains(recorder.writers, writer) {
				readers = append(readers, dir)
				break
			}
		}
	}
	return readers
}

// stateRecorder is a host that notes which roots' states are read, and opens none of them.
type stateRecorder struct {
	*host
	writers []string
}

// StateWriter implements check.Host.
func (r *stateRecorder) StateWriter(request check.StateRequest) (*module.Module, *check.Result) {
	r.writers = append(r.writers, r.snapshot.writerOf(request))
	return nil, nil
}
