package rename

import (
	"fmt"
	"slices"

	"tfls/analysis/internal/ide/xref"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
)

// checkStackInputs refuses to rename a variable that a component or deployment may set by other means than a key in its inputs.
// An input that no variable takes is passed over, so one that is left behind in a local would be lost without a word.
func (r *renaming) checkStackInputs() error {
	if r.target.Class != xref.Declaration || r.target.Kind != module.Variable {
		return nil
	}
	for _, call := range r.StackCalls(r.target.Dir, r.file) {
		inputs := call.Body.Attribute("inputs")
		if inputs == nil {
			continue
		}
		at := syntax.Location{Path: call.File.Path, Span: inputs.Name.Span}
		object := r.Open(at.Path).FactsAt(at.Span.Start).Types[inputs.Value]
		if object == nil {
			continue
		}
		key, _ := r.Place(object.Field(r.target.Name))
		isRenamed := slices.ContainsFunc(r.found.Occurrences, func(m xref.Occurrence) bool { return m.Location == key.At })
		switch _, all := object.Fields(); {
		case object.Field(r.name) != nil:
			return fmt.Errorf("the inputs at %s have a %q that nothing takes today, and it would start to count", r.place(at), r.name)
		case !isRenamed && (!all || object.Field(r.target.Name) != nil):
			return fmt.Errorf("the inputs at %s may get %q from another value, where tfls cannot rename it", r.place(at), r.target.Name)
		}
	}
	return nil
}
