package action

import (
	"tfls/analysis/diag"
	"tfls/analysis/internal/check"
	"tfls/analysis/internal/ide/edit"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// stackCall returns the component, embedded stack or deployment around the site, and what it calls. The latter may be nil.
func (s site) stackCall() (*module.Decl, *check.Result) {
	for call, callee := range s.Facts.Children {
		if call.Kind != module.Call && call.Block == s.topBlock() {
			return call, callee
		}
	}
	return nil, nil
}

// declareStackInput declares the variable that an ignored input of a component or deployment is for.
func declareStackInput(s site, _ diag.Diagnostic) []diag.Fix {
	object, _ := nearest[*syntax.Object](s)
	_, callee := s.stackCall()
	if object == nil || callee == nil || s.Snapshot.IsReadOnly(callee.Module.Dir) {
		return nil
	}
	return s.declareKey(object, callee.Module)
}

// addStackInputs gives a first value to each required variable that a component or deployment leaves out.
func addStackInputs(s site, d diag.Diagnostic) []diag.Fix {
	call, callee := s.stackCall()
	if callee == nil || callee.Variable(d.Wanted) == nil || s.Dialect != syntax.Native {
		return nil
	}
	written, set := call.Body.Attribute("inputs"), types.ObjectOf()
	if written != nil {
		set = s.typeOf(written.Value)
	}
	var inputs []edit.Member
	for _, name := range callee.Inputs().Required() {
		if set.Field(name) == nil {
			inputs = append(inputs, edit.Member{Name: name, Value: s.firstValue(name, callee.Inputs().Args[name])})
		}
	}
	if written != nil {
		return s.addEntries(written, inputs)
	}
	var last syntax.Node
	if arguments := call.Body.Attributes; len(arguments) > 0 {
		last = arguments[len(arguments)-1]
	}
	lines := edit.BlockLines("inputs =", edit.ArgumentLines(inputs))
	return offer(titleOfInputs(inputs), edit.AddLines(s.File, call.Block, last, lines))
}
