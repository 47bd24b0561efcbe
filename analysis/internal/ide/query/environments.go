package query

import (
	"tfls/analysis/internal/check"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// InEnvironments returns the types that an expression at the site has in the scenarios of its root.
// They tell what the general check cannot, such as the keys of a file that is named after the workspace.
func (s Site) InEnvironments(expr syntax.Expr) (found []*types.Type) {
	decl := s.Place().Decl
	if s.Role != source.Config || decl == nil {
		return nil
	}
	for _, environment := range s.Snapshot.Environments(s.Ctx, s.Module.Dir) {
		if environment.Checker.Module != s.Module {
			continue
		}
		facts := check.NewFacts()
		environment.Checker.Record(decl, facts)
		if value := facts.Types[expr]; value != nil {
			found = append(found, value)
		}
	}
	return found
}
