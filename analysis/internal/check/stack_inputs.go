package check

import (
	"cmp"
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// inputsObject returns the value of the current block's inputs argument.
func (c *declChecker) inputsObject() *types.Type {
	if attribute := c.enter("inputs"); attribute != nil {
		return c.peek(attribute.Value)
	}
	return types.ObjectOf()
}

// stackInputValues is inputs for a block that gives them as one object. There, null stands for the default.
func (c *declChecker) stackInputValues(child *Result) map[string]*types.Type {
	object := c.inputsObject()
	fields, all := object.Fields()
	// A misspelt input leaves another at its default, which is the same mistake.
	all = all && !slices.ContainsFunc(fields, func(field types.Field) bool {
		return child.Variable(field.Name) == nil && c.meantInput(field.Name, object, child) != ""
	})
	values := map[string]*types.Type{}
	for name, arg := range child.Inputs().Args {
		switch field := object.Field(name); {
		case field == nil && all:
		case field == nil || field.Optional:
			values[name] = unknown
		case !field.Type.IsNull() || arg.Required:
			values[name] = field.Type.Mark(object.Marks() & carried)
		}
	}
	return values
}

// meantInput returns the unset variable that an undeclared input is a slip for, or "".
func (c *evaluator) meantInput(name string, object *types.Type, child *Result) string {
	c.unit.volatile = true // the answer depends on the budget
	if !c.mayCompare(len(child.Inputs().Args)) {
		return ""
	}
	return diag.Nearest(name, unsetInputs(object, child))
}

func unsetInputs(object *types.Type, child *Result) []string {
	return slices.DeleteFunc(child.Inputs().ArgNames(), func(name string) bool { return object.Field(name) != nil })
}

// inputEntries returns the entries that are written out in an inputs argument, as if each were an argument.
// A name that is written twice, as in the arms of a conditional, has no one place and maps to nil.
func inputEntries(inputs *syntax.Attribute) map[string]*syntax.Attribute {
	entries := map[string]*syntax.Attribute{}
	for _, item := range WrittenInputs(inputs.Value) {
		name, literal := syntax.StringOf(item.Key)
		if _, repeated := entries[name]; repeated {
			entries[name] = nil
		} else if literal {
			entries[name] = &syntax.Attribute{Span: item.Key.Range(), Name: resolve.Unquoted(item.Key, name), Value: item.Value}
		}
	}
	return entries
}

// enterInput is enter for the argument or the entry of inputs that sets a variable in the current call.
func (c *declChecker) enterInput(name string) *syntax.Attribute {
	if c.decl.Kind == module.Call {
		return c.enter(name)
	}
	if inputs := c.enter("inputs"); inputs != nil {
		return inputEntries(inputs)[name]
	}
	return nil
}

// stackInputs checks the inputs argument of a component, an embedded stack or a deployment.
func (c *bodyChecker) stackInputs(inputs *syntax.Attribute) {
	object, child := c.eval(inputs.Value), c.head(c.decl).child
	if kind := object.Kind(); kind.IsPrimitive() || kind.IsSequence() {
		c.reportIfReached(diag.TypeMismatch, inputs.Value.Range(), "inputs takes an object, not %s", object.Brief())
		return
	}
	if child == nil {
		return
	}
	if c.isRecording() {
		c.expect(inputs.Value, variablesObject(child, types.ObjectOf()))
	}
	entries := inputEntries(inputs)
	fields, _ := object.Fields()
	for _, field := range fields {
		entry, arg := entries[field.Name], child.Inputs().Args[field.Name]
		switch {
		case arg == nil && entry != nil && !isBad(entry.Value) && child.Inputs().Rest == nil:
			f := c.report(diag.UndeclaredInput, entry.Name.Span,
				"%s declares no variable %q, so this input is ignored", calledNoun(child), field.Name)
			if c.maySuggest() {
				f.meant = f.Suggest(entry.Name, unsetInputs(object, child))
			}
		case arg != nil && !field.Optional:
			whole := inputs.Value.Range()
			standIn := &syntax.Attribute{Span: whole, Name: syntax.Ident{Span: whole, Name: field.Name}, Value: &syntax.Bad{Span: whole}}
			c.stackInput(cmp.Or(entry, standIn), field.Type.Mark(object.Marks()&carried), *arg)
		}
	}
}

func calledNoun(child *Result) string {
	if child.Module.Language == lang.Stack {
		return "the stack"
	}
	return "the module"
}

func (c *bodyChecker) stackInput(entry *syntax.Attribute, value *types.Type, arg lang.Arg) {
	switch c.decl.Kind {
	case lang.EmbeddedStackKind, lang.StackRemovedKind:
		arg.TakesEphemeral = true
	case lang.DeploymentKind:
		if value.DeepMarks()&types.Ephemeral != 0 && !arg.TakesEphemeral {
			c.reportIfReached(diag.ExposedSecret, entry.Value.Range(),
				"the variable %q is given an ephemeral value, but is not marked ephemeral", entry.Name.Name).
				explain("Identity tokens are ephemeral, and so are the values of a store unless they are read through stable.").demote()
		}
		arg.Nullable, arg.TakesEphemeral = false, true
	}
	c.checkValue(entry, value, &arg, nil)
}

// variablesObject describes the variables of a module or stack as an object, for an editor. Those that are inherited are optional.
func variablesObject(general *Result, inherited *types.Type) *types.Type {
	var fields []types.Field
	for _, decl := range general.Module.Decls {
		if decl.Kind == module.Variable && !decl.Shadowed {
			variable := general.Variable(decl.Name)
			isOptional := variable.Default != nil || inherited.Field(decl.Name) != nil
			about := &types.About{
				Description: variable.Description, Deprecated: variable.Deprecated != "", Optional: isOptional, Required: !isOptional,
			}
			fields = append(fields, types.Field{
				Name: decl.Name, Type: variable.Constraint, Optional: isOptional, About: about, Site: siteOfName(decl),
			})
		}
	}
	return types.ObjectOf(fields...)
}

// checkMissingInputs reports the required variables that the current block leaves out, unless a finding already names them.
func (c *declChecker) checkMissingInputs(child *Result) {
	c.head(c.decl).repeat.bindAny(c)
	object, span := c.inputsObject(), headerOf(c.decl.Block)
	if _, all := object.Fields(); !all || object.IsNull() {
		return
	}
	if inputs := c.enter("inputs"); inputs != nil {
		span = inputs.Name.Span
	} else if slices.ContainsFunc(c.unit.findings, func(f finding) bool { return f.Code == diag.UnknownArgument || f.meant == "inputs" }) {
		return
	}
	for _, name := range child.Inputs().Required() {
		isMeant := slices.ContainsFunc(c.unit.findings, func(f finding) bool { return f.meant == name })
		if object.Field(name) != nil {
			continue
		}
		if !isMeant {
			variable := child.Module.Lookup(module.Address{Kind: module.Variable, Name: name})
			c.report(diag.MissingArgument, span, "the input %q is required", name).relate(variable.NameAt(), "declared here").Wanted = name
			continue
		}
		for i := range c.unit.findings {
			if f := &c.unit.findings[i]; f.meant == name {
				f.explain("That variable is required.").Severity = diag.Error
			}
		}
	}
}
