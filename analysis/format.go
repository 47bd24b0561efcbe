package analysis

import (
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/internal/dialect/legacy"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/parse/format"
	"tfls/analysis/syntax"
)

// Format returns the edits, in order, that lay a file out as `terraform fmt` does.
// There are none for broken text, JSON, template files, and Jinja that has tags.
func (s *Snapshot) Format(path string) []syntax.Edit {
	kind := source.KindOf(filepath.Base(path))
	if kind.Role == source.Other || kind.Role == source.Template || kind.JSON {
		return nil
	}
	text, _ := s.Text(path)
	if hasTags(text) && s.engine.Layout().IsTemplate(path) {
		return nil
	}
	if (kind.Role == source.Config || kind.Role == source.Variables) && s.engine.IsLegacy(filepath.Dir(path)) {
		return legacy.Format(path, text)
	}
	edits, _ := format.Edits(path, text)
	return edits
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
