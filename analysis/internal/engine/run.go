package engine

import (
	"context"
	"path/filepath"
	"slices"
	"sync/atomic"

	"tfls/analysis/internal/check"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse"
)

// run is a result, with the questions that the checker asked on the way to it.
type run struct {
	result *check.Result
	// general is the result that an instance was made from.
	general *check.Result
	// questions each report whether a host still gives the answer that this run got.
	questions []func(*host) bool
	reads     []string // the other folders that it is based on, sorted
	copies    []string // installed folders that it did not read, as they equal some that it did
	seenBy    atomic.Uint64
	// settledIn is set for a run that reads only downloaded modules.
	settledIn atomic.Pointer[downloads]
}

// host answers a checker's questions about what lies outside its module, and remembers them.
type host struct {
	ctx      context.Context
	snapshot *Snapshot
	setting  *Setting // of the modules that it calls
	own      *Setting // of its own module
	dir      string
	caller   *host
	top      string // the folder at which the check began
	depth    int

	questions []func(*host) bool
	reads     []string
	copies    []string
}

func (s *Snapshot) host(ctx context.Context, dir string, setting *Setting) *host {
	h := &host{ctx: ctx, snapshot: s, setting: setting, own: setting, dir: dir, top: dir}
	if setting.declaring != nil {
		h.setting = setting.declaring.base
	}
	h.setting = h.setting.plain()
	return h
}

func (h *host) below(dir string) *host {
	return &host{ctx: h.ctx, snapshot: h.snapshot, setting: h.setting, own: h.setting, dir: dir, caller: h, top: h.top, depth: h.depth + 1}
}

// isWithin reports whether the module with an ID is the host's, or one of those that called it.
func (h *host) isWithin(id string) bool {
	return h != nil && (h.id() == id || h.caller.isWithin(id))
}

// cached returns the last results for the host's module, without looking at its files.
func (h *host) cached() (general *run, instances *instanceCache) {
	f := h.snapshot.folder(h.dir)
	f.mu.Lock()
	defer f.mu.Unlock()
	l := f.under(h.own)
	return l.general, l.instances
}

// holds reports whether a run is what the checker would give now.
func (h *host) holds(r *run, m *module.Module, general *check.Result) bool {
	if r == nil || r.result.Module != m || r.general != general {
		return false
	}
	if r.seenBy.Load() != h.snapshot.id && !h.isSettled(r) {
		if slices.ContainsFunc(r.questions, func(same func(*host) bool) bool { return !same(h) }) {
			return false
		}
		h.confirm(r)
	}
	return true
}

func (h *host) check(input check.Input) (*run, error) {
	h.questions, h.reads, h.copies = nil, nil, nil
	input.Host, input.Strict = h, h.setting.Strict
	result, err := check.New(h.ctx, input).Run()
	if err != nil {
		return nil, err
	}
	slices.Sort(h.reads)
	r := &run{result: result, general: input.General, questions: h.questions, reads: slices.Clip(slices.Compact(h.reads))}
	r.copies = slices.Compact(slices.Sorted(slices.Values(h.copies)))
	h.confirm(r)
	return r, nil
}

// general checks the host's module with its variables unknown. Checks that begin at one module
// take turns, so the later finds the work done. One of a child never waits, which rules out a deadlock.
func (h *host) general() (*run, error) {
	h.snapshot.Workspace.hold(h.top, h.dir)
	if last, _ := h.cached(); h.isSettled(last) {
		return last, nil
	}
	l, m, err := h.snapshot.load(h.dir, h.own)
	if err != nil {
		return nil, err
	}
	if h.caller == nil {
		select {
		case l.turn <- struct{}{}:
			defer func() { <-l.turn }()
		case <-h.ctx.Done():
			return nil, h.ctx.Err()
		}
	}
	previous := l.lastGeneral()
	if h.holds(previous, m, nil) {
		return previous, nil
	}
	input := check.Input{Module: m}
	if previous != nil {
		input.Previous = previous.result
	} else {
		input.Previous = l.comparableResult(m.Digest)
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
	l.general, l.instances = r, &instanceCache{}
	l.folder.checked.Store(l.folder.clone())
	return r, nil
}

func (l *loaded) lastGeneral() *run {
	l.folder.mu.Lock()
	defer l.folder.mu.Unlock()
	return l.general
}

// instance checks the host's module for what one call or other scenario gives it.
func (h *host) instance(input check.Input) (*run, error) {
	key, general := input.Digest(), input.General
	if general.Module.Calls > 0 {
		key += uint64(input.FanOut)
	}
	if input.IsScenario {
		key = ^key
	}
	_, instances := h.cached()
	r := instances.get(key)
	if h.holds(r, general.Module, general) {
		return r, nil
	}
	r, err := h.check(input)
	if err != nil {
		return nil, err
	}
	instances.put(key, r)
	return r, nil
}

func instanceOf(general *check.Result, given check.Given, fanOut int) check.Input {
	return check.Input{Module: general.Module, Previous: general, General: general, Given: given, FanOut: fanOut}
}

// Child implements check.Host.
func (h *host) Child(call, from, constraint string) (*check.Result, error) {
	dirs, r, err := h.child(call, from, constraint)
	if len(dirs) > 0 {
		h.reads, h.copies = append(h.reads, dirs[0]), append(h.copies, dirs[1:]...)
	}
	h.questions = append(h.questions, func(later *host) bool {
		nowDirs, now, nowErr := later.child(call, from, constraint)
		return now == r && slices.Equal(dirs, nowDirs) && (err == nil) == (nowErr == nil) && (err == nil || err.Error() == nowErr.Error())
	})
	if err != nil {
		return nil, err
	}
	h.reads, h.copies = append(h.reads, r.reads...), append(h.copies, r.copies...)
	return r.result, nil
}

// child returns the folders that a call leads to, and the general run of its module.
func (h *host) child(call, from, constraint string) (dirs []string, r *run, err error) {
	request, isLocal := SourceRequest{Caller: h.dir, Name: call, Source: from, Version: constraint}, source.IsLocal(from)
	if isLocal {
		dirs = []string{h.snapshot.ResolveSource(request, h.setting).Dir}
	} else {
		dirs = h.download(request)
	}
	switch {
	case len(dirs) == 0:
		return nil, nil, check.ErrNotInstalled
	case isLocal && h.snapshot.leadsTo(dirs[0], h.id(), h.setting):
		return dirs, nil, check.ErrRecursive
	case h.snapshot.callDepth(dirs[0], h.setting) >= limit.ModuleDepth:
		return dirs, nil, check.ErrLongChain
	case h.isWithin(dirs[0]) || h.depth >= limit.ModuleDepth:
		return dirs, nil, check.ErrTooDeep
	}
	r, err = h.below(dirs[0]).general()
	if err != nil && !isLocal {
		err = check.ErrNotInstalled
	}
	return dirs, r, err
}

// Instance implements check.Host.
func (h *host) Instance(child *check.Result, given check.Given, fanOut int) *check.Result {
	r, err := h.belowModule(child.Module).instance(instanceOf(child, given, fanOut))
	// This is asked after the question about the child, so the child is known to be the same.
	h.questions = append(h.questions, func(later *host) bool {
		return r != nil && later.belowModule(child.Module).holds(r, child.Module, child)
	})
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
	role := source.KindOf(filepath.Base(path)).Role
	if role == source.Other && !source.IsNickel(path) && !source.IsHCL(path) || role == source.Template {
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
