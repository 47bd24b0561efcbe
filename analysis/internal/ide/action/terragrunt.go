package action

import (
	"slices"
	"strconv"

	"tfls/analysis/diag"
	"tfls/analysis/internal/check"
	"tfls/analysis/internal/ide/edit"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
)

// unitModule returns the module of the Terragrunt unit whose own file holds the site, or nil.
func (s site) unitModule() *check.Result {
	if t := s.Checker.Terragrunt; t != nil && t.Own == s.Checker && s.Module.Language == lang.Terragrunt {
		return t.Module()
	}
	return nil
}

// declareInput declares the variable that an ignored input of a unit is for.
func declareInput(s site, _ diag.Diagnostic) []diag.Fix {
	object, _ := nearest[*syntax.Object](s)
	general := s.unitModule()
	if object == nil || general == nil || s.Snapshot.IsReadOnly(general.Module.Dir) {
		return nil
	}
	// The other files of the module are generated, or belong to one unit.
	own, err := s.Snapshot.WithIndex(nil).Module(general.Module.Dir)
	if err != nil {
		return nil
	}
	return s.declareKey(object, own)
}

// declareKey declares a variable of a module for the key of an object that is at the site.
func (s site) declareKey(object *syntax.Object, m *module.Module) []diag.Fix {
	for _, item := range object.Items {
		if name, ok := syntax.StringOf(item.Key); ok && item.Key.Range().Covers(s.span()) {
			return declareVariable(m, s.File, name, s.typeOf(item.Value))
		}
	}
	return nil
}

// addMissingInputs gives a first value to each variable that a unit's module requires and does not get.
func addMissingInputs(s site, d diag.Diagnostic) []diag.Fix {
	general := s.unitModule()
	if general == nil || d.Severity != diag.Warning || s.Dialect != syntax.Native {
		return nil
	}
	set := s.Snapshot.StateOfUnit(s.Ctx, s.File.Path).Set
	var inputs []edit.Member
	for _, name := range general.Module.Names(module.Variable, "") {
		if variable := general.Variable(name); variable.Default == nil && !slices.Contains(set, name) {
			inputs = append(inputs, edit.Member{Name: name, Value: emptyValue(s.File, variable.Constraint)})
		}
	}
	if len(inputs) == 0 {
		return nil
	}
	attribute := s.Body.Attribute("inputs")
	if attribute == nil {
		return offer(titleOfInputs(inputs), edit.AppendBlock(s.File, edit.BlockLines("inputs =", edit.ArgumentLines(inputs))))
	}
	return s.addEntries(attribute, inputs)
}

func titleOfInputs(inputs []edit.Member) string {
	if len(inputs) == 1 {
		return "Add the input " + strconv.Quote(inputs[0].Name)
	}
	return "Add the " + strconv.Itoa(len(inputs)) + " missing inputs"
}

// addEntries adds inputs to the object that an argument writes out.
func (s site) addEntries(attribute *syntax.Attribute, inputs []edit.Member) []diag.Fix {
	object := lastObject(attribute.Value)
	if object == nil {
		return nil
	}
	// An object is laid out as a block is.
	block := &syntax.Block{Span: object.Span, Body: &syntax.Body{Span: object.Span}}
	var after syntax.Node
	for _, item := range object.Items {
		span := syntax.Span{Start: item.Key.Range().Start, End: item.Value.Range().End}
		block.Body.Attributes = append(block.Body.Attributes, &syntax.Attribute{Span: span})
		after = &syntax.Attribute{Span: span}
	}
	if after != nil && edit.LineEnd(s.Text, after.Range().End) >= object.End {
		after = nil // the closing brace shares its line
	}
	return offer(titleOfInputs(inputs), edit.AddLines(s.File, block, after, edit.ArgumentLines(inputs)))
}

// lastObject returns the object that a value is, or the last one that it merges, or nil.
func lastObject(expr syntax.Expr) *syntax.Object {
	if call, ok := expr.(*syntax.Call); ok && call.Name.Name == "merge" {
		for _, arg := range slices.Backward(call.Args) {
			if object := lastObject(arg); object != nil {
				return object
			}
		}
	}
	object, _ := expr.(*syntax.Object)
	return object
}
