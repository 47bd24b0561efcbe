package action

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/ide/edit"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// fromVariables is for values that no empty one can stand in for, such as a network that is then divided.
// It reads each from a new variable of its name. That must draw fewer new findings than the edits that it replaces.
func (s site) fromVariables(
	title string,
	drawn int,
	members []member,
	typeOf func(name string) *types.Type,
	write func([]member) []syntax.Edit,
) []diag.Fix {
	if drawn == 0 {
		return nil
	}
	members = slices.Clone(members)
	var declarations []syntax.Edit
	count := 0
	for i, m := range members {
		for _, fix := range declareVariable(s.Module, s.File, m.name, typeOf(m.name)) {
			members[i].value, declarations = valueIn(s.File, "var."+m.name), append(declarations, fix.Edits...)
			count++
		}
	}
	edits := append(write(members), declarations...)
	switch {
	case count == 0 || s.newFindings(edits) >= drawn:
		return nil
	case count == 1:
		return offer(title+", with a new variable", edits)
	}
	return offer(title+", with "+strconv.Itoa(count)+" new variables", edits)
}

// newFindings counts the errors and warnings that the module has only after the edits.
func (s site) newFindings(edits []syntax.Edit) (count int) {
	edited, byPath := s.snapshot, map[string][]syntax.Edit{}
	for _, edit := range edits {
		byPath[edit.Path] = append(byPath[edit.Path], edit)
	}
	for path, edits := range byPath {
		text, _ := s.snapshot.View.Read(path)
		edited = edited.WithText(path, edit.Apply(text, 0, edits))
	}
	dir := filepath.Dir(s.File.Path)
	before, err := s.snapshot.Check(s.ctx, dir)
	if err != nil {
		return 0
	}
	after, err := edited.Check(s.ctx, dir)
	if err != nil {
		return 0
	}
	// A suggestion may change with the names that are declared.
	identify := func(d diag.Diagnostic) finding {
		summary, _, _ := strings.Cut(d.Summary, "; did you mean")
		return finding{d.Code, summary}
	}
	had := map[finding]int{}
	for _, d := range before.Diagnostics {
		had[identify(d)]++
	}
	for _, d := range after.Diagnostics {
		had[identify(d)]--
		if had[identify(d)] < 0 && (d.Severity == diag.Error || d.Severity == diag.Warning) {
			count++
		}
	}
	return count
}
