// Package edit builds edits that keep a file's layout and comments, applies them in memory, and verifies the outcome.
package edit

import (
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/syntax"
)

// Apply returns a text, which starts at an offset of its file, with edits made. It panics if they overlap, which is a bug.
func Apply(text string, base int, edits []syntax.Edit) string {
	edits = slices.Clone(edits)
	for i := range edits {
		edits[i].Span = edits[i].Span.Shift(-base)
	}
	edited, err := syntax.ApplyEdits(text, edits)
	if err != nil {
		panic(err)
	}
	return edited
}

// Texts returns the new text of each file that the edits change. A file that does not exist starts empty.
func Texts(view *source.View, edits []syntax.Edit) map[string]string {
	byPath := map[string][]syntax.Edit{}
	for _, edit := range edits {
		byPath[edit.Path] = append(byPath[edit.Path], edit)
	}
	texts := make(map[string]string, len(byPath))
	for path, edits := range byPath {
		text, _ := view.Read(path)
		texts[path] = Apply(text, 0, edits)
	}
	return texts
}

// NewFindings returns the errors and warnings that a change has added. An edit can move a finding or reword it,
// so they are counted by code and severity, and those that stand where they stood are taken to be the old ones.
func NewFindings(before, after []diag.Diagnostic) (added []diag.Diagnostic) {
	type kind struct {
		code     *diag.Code
		severity diag.Severity
	}
	surplus, stood := map[kind]int{}, map[syntax.Location]bool{}
	for _, d := range before {
		surplus[kind{d.Code, d.Severity}]--
		stood[d.Location] = true
	}
	for _, d := range after {
		surplus[kind{d.Code, d.Severity}]++
	}
	for _, old := range [...]bool{false, true} {
		for _, d := range after {
			k := kind{d.Code, d.Severity}
			if stood[d.Location] == old && surplus[k] > 0 && (d.Severity == diag.Error || d.Severity == diag.Warning) {
				surplus[k]--
				added = append(added, d)
			}
		}
	}
	return added
}
