package action

import (
	"path/filepath"
	"slices"
	"strconv"

	"tfls/analysis/diag"
	"tfls/analysis/internal/ide/edit"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// fromVariables is for values that no empty one can stand in for, such as a network that is then divided.
// It reads each from a new variable of its name. That must cause fewer new findings than the edits that it replaces.
func (s site) fromVariables(
	title string,
	toBeat int,
	members []edit.Member,
	typeOf func(name string) *types.Type,
	write func([]edit.Member) []syntax.Edit,
) []diag.Fix {
	if toBeat == 0 {
		return nil
	}
	members = slices.Clone(members)
	var declarations []syntax.Edit
	count := 0
	for i, m := range members {
		for _, fix := range declareVariable(s.Module, s.File, m.Name, typeOf(m.Name)) {
			members[i].Value, declarations = valueIn(s.File, "var."+m.Name), append(declarations, fix.Edits...)
			count++
		}
	}
	edits := append(write(members), declarations...)
	switch {
	case count == 0 || s.newFindings(edits) >= toBeat:
		return nil
	case count == 1:
		return offer(title+", with a new variable", edits)
	}
	return offer(title+", with "+strconv.Itoa(count)+" new variables", edits)
}

// newFindings counts the errors and warnings that the module has only after the edits.
func (s site) newFindings(edits []syntax.Edit) int {
	dir := filepath.Dir(s.Path)
	before, err := s.Snapshot.Check(s.Ctx, dir)
	if err != nil {
		return 0
	}
	after, err := s.Snapshot.WithTexts(edit.Texts(s.Snapshot.View, edits)).Check(s.Ctx, dir)
	if err != nil {
		return 0
	}
	return len(edit.NewFindings(before.Diagnostics, after.Diagnostics))
}
