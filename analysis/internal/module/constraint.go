package module

import "tfls/analysis/syntax"

// Constraint is a version constraint on a provider, and where its string is written.
type Constraint struct {
	Text string
	At   syntax.Location
}

func (p *Provider) addConstraint(text string, file *syntax.File, expr syntax.Expr) {
	p.Constraints = append(p.Constraints, Constraint{text, syntax.Location{Path: file.Path, Span: expr.Range()}})
}

// ConstraintTexts returns the texts of the module's own constraints.
func (p *Provider) ConstraintTexts() (texts []string) {
	for _, constraint := range p.Constraints {
		texts = append(texts, constraint.Text)
	}
	return texts
}
