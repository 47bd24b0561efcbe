// Package query is what every editor query works from: a Context, which opens files and modules, and a Site in one file.
package query

import (
	"context"
	"path/filepath"

	"tfls/analysis/internal/check"
	"tfls/analysis/internal/engine"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
)

// Context opens the files and modules that one query needs, each once. It is not safe for concurrent use.
// Once Ctx is done, its answers are meaningless.
type Context struct {
	Ctx      context.Context
	Snapshot *engine.Snapshot

	checkers map[string]*check.Checker
	files    map[string]*engine.Inspection
	folders  map[*module.Decl]engine.ModuleFolder
}

// New starts a query.
func New(ctx context.Context, snapshot *engine.Snapshot) *Context {
	return &Context{
		Ctx: ctx, Snapshot: snapshot,
		checkers: map[string]*check.Checker{}, files: map[string]*engine.Inspection{}, folders: map[*module.Decl]engine.ModuleFolder{},
	}
}

// CheckerOf returns the checker of a folder's module, or nil if the folder cannot be read.
func (c *Context) CheckerOf(dir string) *check.Checker {
	checker, known := c.checkers[dir]
	if !known && dir != "" {
		checker, _ = c.Snapshot.Checker(c.Ctx, dir) // checking the folder reports why
		c.checkers[dir] = checker
		if checker != nil && c.checkers[checker.Module.ID] == nil {
			c.checkers[checker.Module.ID] = checker
		}
	}
	return checker
}

// FolderOf returns where a call of a module leads.
func (c *Context) FolderOf(m *module.Module, call *module.Decl) engine.ModuleFolder {
	folder, known := c.folders[call]
	if !known {
		folder = c.Snapshot.ResolveCall(c.Ctx, m, call)
		c.folders[call] = folder
	}
	return folder
}

// Open returns a file. One that cannot be read is empty. Ask FactsAt for its facts, as they are recorded on demand.
func (c *Context) Open(path string) *engine.Inspection {
	if c.files[path] == nil {
		c.files[path] = c.open(path)
	}
	return c.files[path]
}

func (c *Context) open(path string) *engine.Inspection {
	dir, role := filepath.Dir(path), source.KindOf(filepath.Base(path)).Role
	if role == source.Config && c.CheckerOf(dir) != nil {
		if file := engine.InspectIn(c.CheckerOf(dir), path); file != nil {
			return file
		}
	}
	parsed := c.Snapshot.Parse(path).File
	file, err := c.Snapshot.Inspect(c.Ctx, path, syntax.Span{End: len(parsed.Text)})
	if err != nil {
		return &engine.Inspection{File: parsed, Role: role, Module: module.Unknown(dir), Facts: check.NewFacts()}
	}
	return file
}
