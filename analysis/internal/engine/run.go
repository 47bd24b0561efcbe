package engine

import (
	"context"
	"hash/maphash"
	"path/filepath"
	"slices"
	"sync/atomic"

	"tfls/analysis/internal/check"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse"
	"tfls/analysis/types"
)

// run is a result, with the questions that the checker asked on the way to it.
type run struct {
	result *check.Result
	// general is the result that an instance was made from.
	general *check.Result
	// questions each report whether a host still gives the answer that this run got.
	questions []func(*host) bool
	reads     []string // the other folders that it rests on, sorted
	seenBy    atomic.Uint64
}

// host answers a checker's questions about what lies outside its module, and remembers them.
type host struct {
	ctx      context.Context
	snapshot *Snapshot
	setting  *Setting
	dir      string
	caller   *host
	depth    int

	questions []func(*host) bool
	reads     []string
}

func (s *Snapshot) host(ctx context.Context, dir string, setting *Setting) *host {
	return &host{ctx: ctx, snapshot: s, setting: setting, dir: dir}
}

func (h *host) below(dir string) *host {
	return &host{ctx: h.ctx, snapshot: h.snapshot, setting: h.setting, dir: dir, caller: h, depth: h.depth + 1}
}

// holds reports whether a run is what the checker would give now.
func (h *host) holds(r *run, m *module.Module, general *check.Result) bool {
	if r == nil || r.result.Module != m || r.general != general {
		return false
	}
	if r.seenBy.Load() != h.snapshot.id {
		if slices.ContainsFunc(r.questions, func(same func(*host) bool) bool { return !same(h) }) {
			return false
		}
		r.seenBy.Store(h.snapshot.id)
	}
	return true
}

func (h *host) check(input check.Input) (*run, error) {
	h.questions, h.reads = nil, nil
	input.Host, input.Strict = h, h.setting.Strict
	result, err := check.New(h.ctx, input).Run()
	if err != nil {
		return nil, err
	}
	slices.Sort(h.reads)
	r := &run{result: result, general: input.General, questions: h.questions, reads: slices.Clip(slices.Compact(h.reads))}
	r.seenBy.Store(h.snapshot.id)
	return r, nil
}

// general checks the host's module with its variables unknown. No lock is held
// while it does, so two callers may both do the work, but never wait on each other.
func (h *host) general() (*run, error) {
	l, m, err := h.snapshot.load(h.dir, h.setting)
	if err != nil {
		return nil, err
	}
	previous := l.lastGeneral()
	if h.holds(previous, m, nil) {
		return previous, nil
	}
	input := check.Input{Module: m}
	if previous != nil {
		input.Previous = previous.result
	}
	r, err := h.check(input)
	if err != nil {
		return nil, err
	}
	l.folder.mu.Lock()
	defer l.folder.mu.Unlock()
	if now := l.general; now != nil && now != previous && now.result.Module == m && now.seenBy.Load() == h.snapshot.id {
		return now, nil
	}
	l.general, l.instances = r, nil
	l.folder.checked.Store(l.folder.clone())
	return r, nil
}

func (l *loaded) lastGeneral() *run {
	l.folder.mu.Lock()
	defer l.folder.mu.Unlock()
	return l.general
}

// instance checks the host's module for one call's inputs.
func (h *host) instance(general *check.Result, inputs map[string]*types.Type, fanOut int) (*run, error) {
	l, _, err := h.snapshot.load(h.dir, h.setting)
	if err != nil {
		return nil, err
	}
	key := uint64(fanOut)
	if general.Module.Calls == 0 {
		key = 0
	}
	for name, value := range inputs {
		key += maphash.Comparable(seed, struct {
			name  string
			value uint64
		}{name, value.Hash()})
	}
	l.folder.mu.Lock()
	r := l.instances[key]
	l.folder.mu.Unlock()
	if h.holds(r, general.Module, general) {
		return r, nil
	}
	r, err = h.check(check.Input{Module: general.Module, Previous: general, General: general, Values: inputs, FanOut: fanOut})
	if err != nil {
		return nil, err
	}
	l.folder.mu.Lock()
	defer l.folder.mu.Unlock()
	if l.instances == nil {
		l.instances = map[uint64]*run{}
	}
	for old, other := range l.instances {
		if len(l.instances) >= limit.CachedInstances && (other.seenBy.Load() != h.snapshot.id || len(l.instances) >= 4*limit.CachedInstances) {
			delete(l.instances, old)
		}
	}
	l.instances[key] = r
	return r, nil
}

// Child implements check.Host.
func (h *host) Child(call, from, constraint string) (*check.Result, error) {
	dir, r, err := h.child(call, from, constraint)
	if dir != "" {
		h.reads = append(h.reads, dir)
	}
	h.questions = append(h.questions, func(later *host) bool {
		_, now, nowErr := later.child(call, from, constraint)
		return now == r && (err == nil) == (nowErr == nil) && (err == nil || err.Error() == nowErr.Error())
	})
	if err != nil {
		return nil, err
	}
	h.reads = append(h.reads, r.reads...)
	return r.result, nil
}

func (h *host) child(call, from, constraint string) (dir string, r *run, err error) {
	folder := h.snapshot.ResolveSource(SourceRequest{Caller: h.dir, Name: call, Source: from, Version: constraint}, h.setting)
	dir = folder.Dir
	if dir == "" {
		return "", nil, check.ErrNotInstalled
	}
	if folder.Local && h.snapshot.leadsTo(dir, h.dir, h.setting) {
		return dir, nil, check.ErrRecursive
	}
	if h.snapshot.callDepth(dir, h.setting) >= limit.ModuleDepth {
		return dir, nil, check.ErrLongChain
	}
	for caller := h; caller != nil; caller = caller.caller {
		if caller.dir == dir || h.depth >= limit.ModuleDepth {
			return dir, nil, check.ErrTooDeep
		}
	}
	r, err = h.below(dir).general()
	if err != nil && !folder.Local {
		err = check.ErrNotInstalled
	}
	return dir, r, err
}

// Instance implements check.Host.
func (h *host) Instance(child *check.Result, inputs map[string]*types.Type, fanOut int) *check.Result {
	dir := child.Module.Dir
	r, err := h.below(dir).instance(child, inputs, fanOut)
	// This is asked after the question about the child, so the child is known to be the same.
	h.questions = append(h.questions, func(later *host) bool { return r != nil && later.below(dir).holds(r, child.Module, child) })
	if err != nil {
		return child
	}
	h.reads = append(h.reads, r.reads...)
	return r.result
}

// Template implements check.Host.
func (h *host) Template(path string) *parse.Result {
	template := h.snapshot.template(path)
	h.questions = append(h.questions, func(later *host) bool {
		now := later.snapshot.template(path)
		return now == template || now != nil && template != nil && now.File.Text == template.File.Text
	})
	return template
}

func (s *Snapshot) template(path string) *parse.Result {
	if role := source.KindOf(filepath.Base(path)).Role; role == source.Other && !source.IsNickel(path) || role == source.Template {
		if result := s.Parse(path); result.File.Template != nil || result.File.Text != "" {
			return result
		}
	} else if text, err := s.View.Read(path); err == nil {
		return parse.Template(path, text)
	}
	return nil
}

// Exists implements check.Host.
func (h *host) Exists(path string) bool {
	exists := h.snapshot.View.Exists(path)
	h.reads = append(h.reads, filepath.Dir(path))
	h.questions = append(h.questions, func(later *host) bool { return later.snapshot.View.Exists(path) == exists })
	return exists
}

// leadsTo reports whether a chain of local calls goes from one folder to another.
// It reads only literal sources, so the answer does not depend on where a check began.
func (s *Snapshot) leadsTo(from, to string, setting *Setting) bool {
	reached := false
	open := map[string]bool{}
	// visit reports whether no chain from dir loops. Such a folder cannot lead back to a caller.
	var visit func(dir string) bool
	visit = func(dir string) bool {
		if _, clean := s.acyclic.Load(dir); clean {
			return true
		}
		reached = reached || dir == to
		if reached || open[dir] {
			return false
		}
		open[dir] = true
		clean := true
		if _, m, err := s.load(dir, setting); err == nil {
			for _, source := range localSources(m) {
				clean = visit(s.View.LocalDir(dir, source)) && clean
			}
		}
		if clean {
			s.acyclic.Store(dir, true)
		}
		return clean
	}
	visit(from)
	return reached
}

// localSources returns the sources of a module's calls that are plain local paths.
func localSources(m *module.Module) (sources []string) {
	for _, decl := range m.Decls {
		if text := literalSource(decl); source.IsLocal(text) {
			sources = append(sources, text)
		}
	}
	return sources
}
