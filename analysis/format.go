package analysis

import (
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/dialect/legacy"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/parse/format"
	"tfls/analysis/syntax"
)

// Formats reports whether Format lays out a file: by its name, or because a Terragrunt unit includes or reads it.
func (s *Snapshot) Formats(path string) bool {
	kind := s.engine.KindOf(path)
	return kind.Role != source.Other && kind.Role != source.Template && !kind.JSON
}

// Format returns the edits, in order, that lay a file out as `terraform fmt` or `terragrunt hcl fmt` does.
// There are none for broken text, JSON, template files, and Jinja that has tags.
func (s *Snapshot) Format(path string) []syntax.Edit {
	kind := s.engine.KindOf(path)
	text, ok := s.textToFormat(path)
	if !ok {
		return nil
	}
	if (kind.Role == source.Config || kind.Role == source.Variables) && s.engine.IsLegacy(filepath.Dir(path)) {
		return legacy.Format(path, text)
	}
	layOut := format.Edits
	if kind.Language.IsTerragrunt() {
		layOut = format.Spacing
	}
	edits, _ := layOut(path, text)
	return edits
}

// FormatFault returns the first error that keeps Format from laying out a file, if there is one.
func (s *Snapshot) FormatFault(path string) (diag.Diagnostic, bool) {
	if _, ok := s.textToFormat(path); !ok {
		return diag.Diagnostic{}, false
	}
	for _, d := range s.engine.Parse(path).Diagnostics {
		if d.Severity != diag.Error {
			continue
		}
		// Formatting reads no module, so any value may be that of a sensitive variable.
		d.Secret = source.KindOf(filepath.Base(path)).Role == source.Variables
		return d, true
	}
	return diag.Diagnostic{}, false
}

// textToFormat reports false for a file that is not HCL.
func (s *Snapshot) textToFormat(path string) (string, bool) {
	if !s.Formats(path) {
		return "", false
	}
	text, _ := s.Text(path)
	return text, !hasTags(text) || !s.engine.Layout().IsTemplate(path)
}

func hasTags(text string) bool {
	return strings.Contains(text, "{{") || strings.Contains(text, "{%") || strings.Contains(text, "{#")
}

// FormatRange returns those edits of Format that lie within the lines of a span.
func (s *Snapshot) FormatRange(path string, span syntax.Span) []syntax.Edit {
	text, _ := s.Text(path)
	if span.Start < 0 || span.End < span.Start || span.End > len(text) {
		return nil
	}
	// A selection of whole lines ends at the start of the next.
	if span.End > span.Start && text[span.End-1] == '\n' {
		span.End--
	}
	rest, _, _ := strings.Cut(text[span.End:], "\n")
	lines := syntax.Span{Start: strings.LastIndexByte(text[:span.Start], '\n') + 1, End: span.End + len(rest)}
	return slices.DeleteFunc(s.Format(path), func(edit syntax.Edit) bool { return !lines.Covers(edit.Span) })
}
