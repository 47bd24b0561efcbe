package action

import (
	"iter"
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
)

// removeUnused deletes a variable or local, with its overrides and the values that are given to it.
func removeUnused(s site, d diag.Diagnostic) []diag.Fix {
	decl := s.declarationAt(d.Span)
	if decl == nil || s.isInTests(decl.Name) {
		return nil
	}
	var changes changeSet
	for _, part := range append([]module.Part{decl.Part}, decl.Overrides...) {
		changes.add(part.File, removePart(part))
	}
	title := "Remove " + decl.String()
	if decl.Kind == module.Variable {
		for file, attribute := range s.inputsOf(decl.Name) {
			changes.add(file, remove(file, attribute.Span))
			title = "Remove " + decl.String() + " and the values given to it"
		}
	}
	return offer(title, changes.edits())
}

// removePart deletes one place where a declaration is written. A locals block goes with its last value.
func removePart(part module.Part) []syntax.Edit {
	span := part.Span()
	if part.Attribute != nil && part.File.Dialect == syntax.Native && len(part.Block.Body.Attributes) == 1 &&
		!hasComment(part.File, part.Block.Span, span) {
		span = part.Block.Span
	}
	return remove(part.File, span)
}

// inputsOf yields where the module's tfvars files and its known callers set a variable.
func (s site) inputsOf(name string) iter.Seq2[*syntax.File, *syntax.Attribute] {
	return func(yield func(*syntax.File, *syntax.Attribute) bool) {
		dir := s.Module.Dir
		for _, file := range s.filesIn(dir, source.Variables) {
			if attribute := file.Body.Attribute(name); attribute != nil && !yield(file, attribute) {
				return
			}
		}
		for _, caller := range s.snapshot.IndexFor(dir).Callers(dir) {
			m, err := s.snapshot.Module(caller)
			if err != nil {
				continue
			}
			for _, call := range m.Decls {
				if call.Kind != module.Call || s.snapshot.ResolveCall(s.ctx, m, call).Dir != s.snapshot.View.Resolve(dir) {
					continue
				}
				for _, part := range append([]module.Part{call.Part}, call.Overrides...) {
					if attribute := part.Block.Body.Attribute(name); attribute != nil && !yield(part.File, attribute) {
						return
					}
				}
			}
		}
	}
}

// changeSet gathers the steps of a change to several files. If one step cannot be written, none is.
type changeSet struct {
	files  []*syntax.File
	steps  [][]syntax.Edit // for each file
	failed bool
}

func (c *changeSet) add(file *syntax.File, edits []syntax.Edit) {
	c.failed = c.failed || len(edits) == 0 || !isEditable(file)
	if i := slices.IndexFunc(c.files, func(other *syntax.File) bool { return other.Path == file.Path }); i >= 0 {
		c.steps[i] = append(c.steps[i], edits...)
	} else {
		c.files, c.steps = append(c.files, file), append(c.steps, edits)
	}
}

func (c *changeSet) edits() (edits []syntax.Edit) {
	if c.failed {
		return nil
	}
	for i, file := range c.files {
		edits = append(edits, tidy(file, c.steps[i])...)
	}
	return edits
}
