package engine

import (
	"errors"
	"slices"

	"tfls/analysis/internal/check"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/module"
)

// id returns the ID of the host's module. One that extends the folder's configuration makes its calls, and so stands for it.
func (h *host) id() string {
	if own := h.own.declaring; own != nil && own.language.Extends == nil {
		return own.id
	}
	return h.dir
}

// belowModule is below for a module or a stack that has been loaded.
func (h *host) belowModule(m *module.Module) *host {
	if m.Language == lang.Stack {
		return h.belowStack(m.Dir, m.ID)
	}
	return h.below(m.Dir)
}

func (h *host) belowStack(dir, id string) *host {
	below := h.below(dir)
	below.own = h.setting.declare(lang.Stack, id)
	return below
}

// resolveStack returns where the source of an embedded stack leads. Only a local one is followed.
func (s *Snapshot) resolveStack(caller, from string) ModuleFolder {
	if !source.IsLocal(from) {
		return ModuleFolder{ReadOnly: true}
	}
	dir := s.View.LocalDir(caller, from)
	return ModuleFolder{Dir: dir, Stack: s.ModuleID(dir, lang.Stack), Local: true, ReadOnly: s.IsReadOnly(dir)}
}

// Stack implements check.Host.
func (h *host) Stack(from string) (*check.Result, error) {
	dir, r, err := h.stack(from)
	h.reads = append(h.reads, dir)
	h.questions = append(h.questions, func(later *host) bool {
		nowDir, now, nowErr := later.stack(from)
		return now == r && nowDir == dir && errors.Is(nowErr, err)
	})
	if err != nil {
		return nil, err
	}
	h.reads, h.copies = append(h.reads, r.reads...), append(h.copies, r.copies...)
	return r.result, nil
}

func (h *host) stack(from string) (dir string, r *run, err error) {
	folder := h.snapshot.resolveStack(h.dir, from)
	switch {
	case folder.Stack == "":
		err = check.ErrNoStack
	case h.embeds(folder, h.id(), map[string]bool{}):
		err = check.ErrRecursive
	case h.isWithin(folder.Stack) || h.depth >= limit.ModuleDepth:
		err = check.ErrTooDeep
	default:
		r, err = h.belowStack(folder.Dir, folder.Stack).general()
	}
	return folder.Dir, r, err
}

// embeds reports whether the stack in a folder is the one with an ID, or embeds it at any depth.
// It reads only sources, so the answer does not depend on where a check began.
func (h *host) embeds(folder ModuleFolder, id string, seen map[string]bool) bool {
	if folder.Stack == "" || folder.Stack == id || seen[folder.Stack] {
		return folder.Stack == id
	}
	seen[folder.Stack] = true
	_, m, err := h.snapshot.load(folder.Dir, h.setting.declare(lang.Stack, folder.Stack))
	return err == nil && slices.ContainsFunc(m.Decls, func(decl *module.Decl) bool {
		return decl.CallsStack() && h.embeds(h.snapshot.resolveStack(m.Dir, decl.Source()), id, seen)
	})
}

// loadWithStack returns a folder's module, and its stack if it has one. What cannot be read is left out, and the check reports it.
func (s *Snapshot) loadWithStack(dir string, setting *Setting) (modules []*module.Module) {
	settings := []*Setting{setting}
	if id := s.ModuleID(dir, lang.Stack); id != "" {
		settings = append(settings, setting.declare(lang.Stack, id))
	}
	for _, setting := range settings {
		if _, m, err := s.load(dir, setting); err == nil {
			modules = append(modules, m)
		}
	}
	return modules
}
