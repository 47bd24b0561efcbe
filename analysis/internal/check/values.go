package check

import (
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// Inputs describes the module's variables as arguments, none of them required.
func (c *Checker) Inputs(use lang.Use) *lang.Body {
	inputs := &lang.Body{Args: map[string]*lang.Arg{}, Lenient: true}
	for _, decl := range c.Module.Decls {
		if decl.Kind == module.Variable && !decl.Shadowed {
			arg := c.head(decl).variable.asInput()
			arg.Use, arg.TakesEphemeral = use, true
			inputs.Args[decl.Name] = arg
		}
	}
	return inputs
}

// TakesSecrets reports whether any variable is sensitive or ephemeral, or may be so in a module that is not fully known.
func (c *Checker) TakesSecrets() bool {
	return c.Module.Partial || slices.ContainsFunc(c.Module.Decls, func(decl *module.Decl) bool {
		return decl.Kind == module.Variable && c.head(decl).value.IsSecret()
	})
}

// ValuesFile checks a variables file against the module. Terraform does not convert or
// validate a value that a later file replaces, which replaced reports. Facts may be nil.
func (c *Checker) ValuesFile(file *syntax.File, replaced func(name string) bool, facts *Facts) []diag.Diagnostic {
	f := c.newFileChecker(file, facts)
	f.values(replaced)
	return f.diagnostics()
}

func (c *bodyChecker) values(replaced func(name string) bool) {
	inputs := c.Inputs(lang.Constant)
	if c.isRecording() {
		c.facts.Bodies[c.file.Body] = inputs
	}
	for _, block := range c.file.Body.Blocks {
		if !block.Body.Partial {
			c.report(diag.UnknownBlock, block.Type.Span, "a variables file holds no blocks: write %s = { ... }", block.Type.Name)
		}
	}
	for _, attribute := range c.file.Body.Attributes {
		decl := c.input(attribute, inputs)
		if decl == nil || replaced(decl.Name) {
			c.constantValue(attribute.Value, types.Any, subject{})
			continue
		}
		value := c.fileValue(attribute, decl)
		if !c.head(decl).value.IsSecret() {
			c.checkNamesInValue(attribute, value)
		}
	}
}

// fileValue checks and returns the value that a variables file gives to a variable.
func (c *bodyChecker) fileValue(attribute *syntax.Attribute, decl *module.Decl) *types.Type {
	c.scope.Constant = true
	value := c.eval(attribute.Value)
	c.scope.Constant = false
	c.giveInput(attribute, decl, value, true)
	return value
}

// input returns the variable that an attribute sets, and warns if there is none.
func (c *bodyChecker) input(attribute *syntax.Attribute, inputs *lang.Body) *module.Decl {
	name := attribute.Name
	decl := c.Module.Lookup(module.Address{Kind: module.Variable, Name: name.Name})
	switch {
	case decl != nil && c.isRecording():
		c.facts.Args[attribute] = inputs.Args[name.Name]
	case decl == nil && !c.Module.Partial && !c.Module.Generated && !isBad(attribute.Value):
		f := c.report(diag.UndeclaredInput, name.Span, "the module declares no variable %q, so this value is ignored", name.Name)
		if c.maySuggest() {
			f.Suggest(name, inputs.ArgNames())
		}
	}
	return decl
}

// giveInput checks a value that a variables file or a test gives to a variable.
func (c *bodyChecker) giveInput(attribute *syntax.Attribute, decl *module.Decl, value *types.Type, validate bool) {
	variable, mark, span := c.head(decl).variable, len(c.unit.findings), attribute.Value.Range()
	if variable.Sensitive {
		value = value.Mark(types.Sensitive)
	} else if variable.Ephemeral {
		value = value.Mark(types.Private)
	}
	c.assign(attribute.Value, value, variable.Constraint, subject{"the variable", decl.Name}, nil)
	if value.IsNull() && !variable.Nullable && variable.Default == nil {
		c.reportIfReached(diag.NullValue, span, "the variable %q is not nullable and has no default, so it cannot be null", decl.Name)
	}
	if validate && !anyCertain(c.unit.findings[mark:], c.level) {
		for _, rejection := range c.rejections(decl, value) {
			c.reportIfReached(diag.FailedCondition, span, "%s", rejection.Summary).relate(rejection.Location, "the rule that it fails")
		}
	}
	for i := mark; i < len(c.unit.findings); i++ {
		if f := &c.unit.findings[i]; len(f.Related) == 0 {
			f.relate(decl.NameAt(), "declared here")
		}
	}
}

// Unbound types a file that belongs to no module, for an editor's sake.
func (c *Checker) Unbound(file *syntax.File, facts *Facts) {
	f := c.newFileChecker(file, facts)
	if file.Template != nil {
		f.eval(file.Template)
		return
	}
	f.content(file.Body, lang.Unknown, syntax.Span{})
}
