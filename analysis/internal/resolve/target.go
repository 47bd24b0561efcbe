package resolve

import (
	"slices"

	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
)

// Target is an absolute address, such as module.app["a"].aws_vpc.main[0]: the calls on the way, then the object.
type Target []Hop

// Hop is one declaration in a target.
type Hop struct {
	module.Address
	Start int             // where its first word starts
	Step  *syntax.GetAttr // its last step
	Key   syntax.Expr     // nil without an instance key
}

// Last returns the object itself.
func (t Target) Last() Hop { return t[len(t)-1] }

// HasKeys reports whether any hop picks an instance.
func (t Target) HasKeys() bool {
	return slices.ContainsFunc(t, func(h Hop) bool { return h.Key != nil })
}

// ReadTarget reads as much of an expression as is an address, and reports whether that is all of it.
// Rest holds the words of a last hop that is too short to name anything.
func ReadTarget(expr syntax.Expr) (t Target, rest []string, whole bool) {
	root, steps := Chain(expr, nil)
	word, ok := root.(*syntax.Name)
	for ok {
		address, taken := AddressOf(lang.Config, word, steps)
		if address.Kind != module.Call && !address.Kind.HasType() {
			rest = []string{word.Name}
			for _, step := range steps[:taken] {
				rest = append(rest, step.(*syntax.GetAttr).Name.Name)
			}
			break
		}
		next := Hop{Address: address, Start: word.Start, Step: steps[taken-1].(*syntax.GetAttr)}
		steps = steps[taken:]
		if len(steps) > 0 {
			if index, keyed := steps[0].(*syntax.Index); keyed {
				next.Key, steps = index.Key, steps[1:]
			}
		}
		t = append(t, next)
		if len(steps) == 0 {
			return t, nil, true
		}
		step, isName := steps[0].(*syntax.GetAttr)
		if !isName || address.Kind != module.Call {
			break
		}
		word, steps = &syntax.Name{Span: step.Name.Span, Name: step.Name.Name}, steps[1:]
	}
	return t, rest, false
}
