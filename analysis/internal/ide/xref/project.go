package xref

import (
	"context"
	"path/filepath"
	"slices"

	"tfls/analysis/internal/check"
	"tfls/analysis/internal/engine"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// Project opens the files and modules that one query needs, each once. It is not safe for concurrent use.
// Once its context is done, its answers are meaningless.
type Project struct {
	Snapshot *engine.Snapshot
	ctx      context.Context
	checkers map[string]*check.Checker
	files    map[string]*File
	children map[*module.Decl]string
}

// NewProject starts a query.
func NewProject(ctx context.Context, snapshot *engine.Snapshot) *Project {
	return &Project{
		Snapshot: snapshot, ctx: ctx,
		checkers: map[string]*check.Checker{}, files: map[string]*File{}, children: map[*module.Decl]string{},
	}
}

// Checker returns the checker of a folder's module, or nil if the folder cannot be read.
func (p *Project) Checker(dir string) *check.Checker {
	checker, known := p.checkers[dir]
	if !known && dir != "" {
		checker, _ = p.Snapshot.Checker(p.ctx, dir) // checking the folder reports why
		p.checkers[dir] = checker
		if checker != nil && p.checkers[checker.Module.Dir] == nil {
			p.checkers[checker.Module.Dir] = checker
		}
	}
	return checker
}

// Lookup returns the declaration that a target is, or nil.
func (p *Project) Lookup(target Target) *module.Decl {
	if checker := p.Checker(target.Dir); checker != nil {
		return checker.Module.Lookup(target.Address)
	}
	return nil
}

// Child returns the folder of the module that a call names, or "".
func (p *Project) Child(call Target) string {
	decl := p.Lookup(call)
	if decl == nil {
		return ""
	}
	dir, known := p.children[decl]
	if !known {
		dir = p.Snapshot.ResolveCall(p.ctx, p.Checker(call.Dir).Module, decl).Dir
		p.children[decl] = dir
	}
	return dir
}

// File is a parsed file, and the module that its names belong to.
type File struct {
	*syntax.File
	Role source.Role
	// Module is nil for a file that belongs to none.
	Module *module.Module

	facts *check.Facts
	// checker records a module's own file a declaration at a time. Other files are recorded whole.
	checker  *check.Checker
	recorded map[*module.Decl]bool
}

// Open returns a file. One that cannot be read is empty.
func (p *Project) Open(path string) *File {
	if file := p.files[path]; file != nil {
		return file
	}
	file := &File{Role: source.KindOf(filepath.Base(path)).Role, facts: check.NewFacts()}
	if file.Role == source.Config {
		if checker := p.Checker(filepath.Dir(path)); checker != nil {
			file.join(checker, path)
		}
	}
	if file.File == nil {
		file.File = p.Snapshot.Parse(path).File
		if found, err := p.Snapshot.Inspect(p.ctx, path, syntax.Span{End: len(file.Text)}); err == nil {
			file.File, file.facts = found.File, found.Facts
			if len(found.Module.Files) > 0 {
				file.Module = found.Module
			}
		}
	}
	p.files[path] = file
	return file
}

func (f *File) join(checker *check.Checker, path string) {
	m := checker.Module
	if i := slices.IndexFunc(m.Files, func(file *syntax.File) bool { return file.Path == path }); i >= 0 {
		f.File, f.Module, f.checker, f.recorded = m.Files[i], m, checker, map[*module.Decl]bool{}
	}
}

// Root returns the top of the file's tree.
func (f *File) Root() syntax.Node {
	if f.Template != nil {
		return f.Template
	}
	return f.Body
}

// Facts returns the checker's facts, which hold at least those of the declarations at an offset.
func (f *File) Facts(offset int) *check.Facts {
	if f.checker == nil {
		return f.facts
	}
	holds := func(part module.Part) bool { return part.File == f.File && part.Span().Touches(offset) }
	for _, decl := range f.Module.Decls {
		if (holds(decl.Part) || slices.ContainsFunc(decl.Overrides, holds)) && !f.recorded[decl] {
			f.recorded[decl] = true
			f.checker.Record(decl, f.facts)
		}
	}
	return f.facts
}

// Unquoted returns a span without the quotes around it.
func Unquoted(text string, span syntax.Span) syntax.Span {
	if span.End-span.Start >= 2 && span.End <= len(text) && text[span.Start] == '"' && text[span.End-1] == '"' {
		return syntax.Span{Start: span.Start + 1, End: span.End - 1}
	}
	return span
}

// Place returns the target that a field was written as: an output or a key. The field may be nil.
func (p *Project) Place(field *types.Field) (Target, bool) {
	if field == nil || field.Site.Owner == nil {
		return Target{}, false
	}
	file := p.Open(field.Site.Owner.Path)
	if file.Module == nil {
		return Target{}, false
	}
	at, found := file.Module.Locate(field.Site)
	output := declared(file.Module.Dir, module.Output, field.Name)
	if decl := p.Lookup(output); decl != nil && decl.NameAt() == at {
		return output, true
	}
	at.Span = Unquoted(file.Text, at.Span)
	return introduced(Member, field.Name, at), found
}
