package action

import (
	"iter"

	"tfls/analysis/diag"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/ide/edit"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
)

// removeUnused deletes a variable or local, with its overrides and the values that are given to it.
func removeUnused(s site, d diag.Diagnostic) []diag.Fix {
	decl := s.Module.DeclNamedAt(s.File, d.Span.Start)
	if decl == nil || decl.Kind != module.Variable && decl.Kind != module.Local || s.isInTests(decl.Name) {
		return nil
	}
	var changes edit.Builder
	for _, part := range decl.Parts() {
		changes.Add(part.File, removePart(part))
	}
	title := "Remove " + decl.String()
	if decl.Kind == module.Variable {
		for file, attribute := range s.inputsOf(decl.Name) {
			changes.Add(file, edit.Remove(file, attribute.Span))
			title = "Remove " + decl.String() + " and the values given to it"
		}
	}
	return offer(title, changes.Edits())
}

// removePart deletes one place where a declaration is written. A locals block goes with its last value.
func removePart(part module.Part) []syntax.Edit {
	span := part.Span()
	if part.Attribute != nil && part.File.Dialect == syntax.Native && len(part.Block.Body.Attributes) == 1 &&
		!edit.HasComment(part.File, part.Block.Span, span) {
		span = part.Block.Span
	}
	return edit.Remove(part.File, span)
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
		for _, caller := range s.Snapshot.IndexFor(dir).Callers(dir) {
			m, err := s.Snapshot.Module(caller)
			if err != nil {
				continue
			}
			for _, call := range m.Decls {
				if call.Kind != module.Call || s.FolderOf(m, call).Dir != s.Snapshot.View.Resolve(dir) {
					continue
				}
				for _, part := range call.Parts() {
					if attribute := part.Block.Body.Attribute(name); attribute != nil && !yield(part.File, attribute) {
						return
					}
				}
			}
		}
	}
}
