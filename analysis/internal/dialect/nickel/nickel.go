// Package nickel serves the Terraform interpolations in the strings of a Nickel file
// that stands beside its exported .tf.json. It evaluates no Nickel and reports nothing.
package nickel

import (
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/internal/engine"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/syntax"
)

// Excerpt is one interpolation, placed in a Terraform file of the export's module so that any query can answer for it.
type Excerpt struct {
	Snapshot *engine.Snapshot
	Path     string
	// Shift turns an offset in the Nickel file into one in Path.
	Shift int
	// Span is the interpolation's expression in the Nickel file.
	Span syntax.Span
}

// ExcerptAt returns the interpolation around an offset of a Nickel file, or nil.
func ExcerptAt(snapshot *engine.Snapshot, path string, offset int) *Excerpt {
	text, l, ok := plainLiteralAt(snapshot, path, offset)
	if !ok {
		return nil
	}
	span, ok := l.interpolationAt(text, offset)
	if !ok {
		return nil
	}
	// An output is the one declaration that nothing can refer to. A plain string has JSON's escapes, and a multiline one has none.
	suffix, before, after := ".tf.json", `{"output": {"tfls-nickel": {"value": "${`, `}"}}}`
	expression := text[span.Start:span.End]
	if l.percents > 0 {
		suffix, before, after = ".tf", "output \"tfls-nickel\" {\n  value = \"${", "}\"\n}\n"
	} else {
		expression = flatten(expression)
	}
	path = filepath.Join(filepath.Dir(path), "tfls-nickel"+suffix)
	return &Excerpt{Snapshot: snapshot.WithText(path, before+expression+after), Path: path, Shift: len(before) - span.Start, Span: span}
}

// flatten replaces the characters that a Nickel string may hold and a JSON string may not.
var flatten = strings.NewReplacer("\n", " ", "\r", " ", "\t", " ").Replace

// plainLiteralAt returns the string at an offset, if its text is its value and its file stands beside an export.
func plainLiteralAt(snapshot *engine.Snapshot, path string, offset int) (text string, l literal, ok bool) {
	if !source.IsNickel(path) {
		return "", l, false
	}
	names, _ := snapshot.View.List(filepath.Dir(path))
	text, err := snapshot.View.Read(path)
	if err != nil || offset < 0 || offset > len(text) || !slices.ContainsFunc(names, isExport) {
		return "", l, false
	}
	l, ok = literalAt(text, offset)
	return text, l, ok && !l.opaque
}

func isExport(name string) bool {
	kind := source.KindOf(name)
	return kind.Role == source.Config && kind.JSON
}
