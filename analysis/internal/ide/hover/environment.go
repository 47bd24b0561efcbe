package hover

import (
	"fmt"
	"slices"
	"strings"

	"tfls/analysis/internal/check"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/ide/xref"
	"tfls/analysis/internal/module"
	"tfls/analysis/types"
)

const (
	environmentValuesShown = 8
	environmentBytesShown  = 120
)

// showEnvironments adds the value that a name has in each scenario of its root. Those that agree share a line.
func (q *describer) showEnvironments(hover *Hover, m *xref.Occurrence) {
	if q.Role != source.Config || !q.HasModule() || q.isSecret() {
		return
	}
	general := q.valueIn(q.Checker, m)
	if general == nil {
		return
	}
	if _, isConstant := general.Value(); isConstant || general.HoldsSecret() {
		return
	}
	var texts []string
	names := map[string][]string{}
	for _, environment := range q.environments() {
		value := q.valueIn(environment.Checker, m)
		if value == nil {
			continue
		}
		if text, ok := value.ValueText(environmentBytesShown); ok {
			if !slices.Contains(texts, text) {
				texts = append(texts, text)
			}
			names[text] = append(names[text], environment.Name)
		}
	}
	for i, text := range texts {
		if i == environmentValuesShown {
			hover.Signature += fmt.Sprintf("\n# and %d more values", len(texts)-i)
			break
		}
		hover.Signature += "\n# " + strings.Join(strings.Fields(strings.Join(names[text], ", ")), " ") + "\n= " + text
	}
}

// valueIn returns what a checker of the site's module makes of a name, or nil.
func (q *describer) valueIn(checker *check.Checker, m *xref.Occurrence) *types.Type {
	if checker.Module != q.Module {
		return nil
	}
	if m.Target.Class == xref.Declaration && m.Target.Dir == q.Module.Dir {
		decl := q.Module.Lookup(m.Target.Address)
		if decl == nil || decl.Kind != module.Variable && decl.Kind != module.Local && decl.Kind != module.Output {
			return nil
		}
		return checker.TypeOf(decl)
	}
	if m.Role != xref.Reads || q.place.Decl == nil {
		return nil
	}
	if checker == q.Checker {
		return q.Facts.Types[m.Expr]
	}
	facts := check.NewFacts()
	checker.Record(q.place.Decl, facts)
	return facts.Types[m.Expr]
}
