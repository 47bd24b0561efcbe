package check

import (
	"errors"
	"io/fs"
	"maps"
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// Opener returns a checker of the local module at a path from the module under test.
type Opener func(source string) (*Checker, error)

// testScope is what a test file adds to the names of the module that a run uses.
type testScope struct {
	// variables are those that the test file declares or sets.
	variables map[string]*types.Type
	// runs is the object of the outputs of each run.
	runs *types.Type
	// provider is the mock provider being configured, or "".
	provider string
	// validate means that no failure is expected.
	validate bool
}

// TestFile checks a test file against the checker's module. Facts may be nil.
func (c *Checker) TestFile(file *syntax.File, open Opener, facts *Facts) (diagnostics []diag.Diagnostic) {
	subjects := map[*syntax.Block]*Checker{}
	scope := &testScope{variables: map[string]*types.Type{}}
	f := c.newFileChecker(file, facts)
	scope.runs = f.findSubjects(open, subjects)
	f.enterTest(scope)
	f.testInputs(subjects)
	f.content(file.Body, lang.TestFile, syntax.Span{})
	f.checkTestProviderTypes(subjects)
	f.checkTestRules(file.Body)
	diagnostics = f.diagnostics()
	for block, subject := range subjects {
		if facts != nil {
			facts.Subjects[block] = subject.Module
		}
		run := subject.newFileChecker(file, facts)
		run.testRun(block, *scope)
		diagnostics = append(diagnostics, run.diagnostics()...)
	}
	return diagnostics
}

// MockFile checks a mock file. Any module may load it, so its targets are not looked up.
func (c *Checker) MockFile(file *syntax.File, facts *Facts) []diag.Diagnostic {
	f := c.newFileChecker(file, facts)
	f.test = &testScope{}
	f.content(file.Body, lang.MockFile, syntax.Span{})
	f.checkTestRules(file.Body)
	return f.diagnostics()
}

func (c *bodyChecker) enterTest(scope *testScope) {
	c.test, c.unstored = scope, true
	c.scope.BindImplicit("run", scope.runs)
}

// findSubjects finds the module of each run, and returns the object of their outputs.
func (c *bodyChecker) findSubjects(open Opener, subjects map[*syntax.Block]*Checker) *types.Type {
	var runs []types.Field
	first := map[string]syntax.Span{}
	for _, block := range c.file.Body.Blocks {
		if !resolve.IsRun(block) {
			continue
		}
		name := block.Labels[0]
		if earlier, repeated := first[name.Name]; repeated {
			c.report(diag.DuplicateDeclaration, name.Span, "the run %q is declared twice", name.Name).
				relate(syntax.Location{Path: c.file.Path, Span: earlier}, "first declared here")
		}
		first[name.Name], subjects[block] = name.Span, c.subjectOf(block, open)
		runs = append(runs, types.Field{Name: name.Name, Type: subjects[block].testedOutputs()})
	}
	return orAnyMember(types.ObjectOf(runs...), c.file.Partial)
}

func orAnyMember(object *types.Type, open bool) *types.Type {
	if !open {
		return object
	}
	fields, _ := object.Fields()
	return types.CollectionOf(types.Dict, failed).WithFields(fields, false)
}

func (c *bodyChecker) subjectOf(run *syntax.Block, open Opener) *Checker {
	call := run.Body.Block("module")
	if call == nil && !run.Body.Partial {
		return c.Checker
	}
	if call != nil && call.Body.Attribute("source") != nil {
		value := call.Body.Attribute("source").Value
		if address, _ := syntax.StringOf(value); source.IsLocal(address) {
			subject, err := open(address)
			if err == nil {
				return subject
			}
			if errors.Is(err, fs.ErrNotExist) && !c.Module.Partial {
				c.report(diag.MissingModule, value.Range(), "there is no folder %q", address).
					explain("The path starts at the module under test, not at the test file.")
			}
		}
	} else if call == nil {
		return c.Checker
	}
	return New(c.ctx, Input{Module: module.Unknown(c.Module.Dir), Host: c.Host})
}

// testedOutputs returns the module's outputs, without the marks that a test sees through.
func (c *Checker) testedOutputs() *types.Type {
	for _, decl := range c.Module.Decls {
		if decl.Kind == module.Output {
			c.head(decl)
		}
	}
	return c.outputs().UnmarkDeep(types.Ephemeral | types.AfterApply)
}

// testInputs types the file's own variables. A value must suit the module under test if a run passes it on.
func (c *bodyChecker) testInputs(subjects map[*syntax.Block]*Checker) {
	for _, block := range c.file.Body.Blocks {
		if block.Type.Name == "variable" && len(block.Labels) == 1 {
			c.test.variables[block.Label(0)] = unknown
			if attribute := block.Body.Attribute("type"); attribute != nil {
				c.test.variables[block.Label(0)] = types.Instance(c.declaredType(attribute.Value))
			}
		}
	}
	values := c.file.Body.Block("variables")
	if values == nil {
		return
	}
	inputs := c.Inputs(lang.Value)
	if c.isRecording() {
		c.facts.Bodies[values.Body] = inputs
	}
	for _, attribute := range values.Body.Attributes {
		name, value := attribute.Name.Name, c.eval(attribute.Value)
		c.test.variables[name] = value
		decl := c.Module.Lookup(module.Address{Kind: module.Variable, Name: name})
		if decl == nil {
			continue
		}
		if c.isRecording() {
			c.facts.Args[attribute] = inputs.Args[name]
		}
		c.expect(attribute.Value, inputs.Args[name].Type)
		for run, subject := range subjects {
			if own := run.Body.Block("variables"); subject == c.Checker && (own == nil || own.Body.Attribute(name) == nil) {
				c.giveInput(attribute, decl, value, false)
				break
			}
		}
	}
}

// testRun checks a run against the checker's module.
func (c *bodyChecker) testRun(run *syntax.Block, scope testScope) {
	scope.variables, scope.validate = maps.Clone(scope.variables), run.Body.Attribute("expect_failures") == nil
	c.enterTest(&scope)
	c.scope.Test = &resolve.Test{File: c.file, Run: run}
	if values := run.Body.Block("variables"); values != nil {
		c.runInputs(values.Body, run)
	}
	c.scope.Test = &resolve.Test{File: c.file, Run: run, InModule: true}
	c.scope.BindImplicit("output", c.testedOutputs())
	c.scope.BindImplicit("check", c.checkNames())
	mark := len(c.unit.findings)
	c.content(run.Body, lang.TestFile.Blocks["run"].Body, headerOf(run))
	if run.Body.Block("override_module") == nil && c.file.Body.Block("override_module") == nil {
		return
	}
	for i := mark; i < len(c.unit.findings); i++ {
		if f := &c.unit.findings[i]; !f.static && f.isError() {
			f.explain("This holds unless override_module gives an output another type.").demote()
		}
	}
}

func (c *Checker) checkNames() *types.Type {
	var fields []types.Field
	for _, name := range c.Module.Names(module.Check, "") {
		fields = append(fields, types.Field{Name: name, Type: unknown})
	}
	return orAnyMember(types.ObjectOf(fields...), c.Module.Partial)
}

func (c *bodyChecker) runInputs(body *syntax.Body, run *syntax.Block) {
	inputs := c.Inputs(lang.Value)
	if c.isRecording() {
		c.facts.Bodies[body] = inputs
	}
	given := map[string]*types.Type{}
	for _, attribute := range body.Attributes {
		value, mark := c.eval(attribute.Value), len(c.unit.findings)
		given[attribute.Name.Name] = value
		if decl := c.input(attribute, inputs); decl != nil {
			c.giveInput(attribute, decl, value, c.test.validate)
		} else if c.refersTo(run, module.Address{Kind: module.Variable, Name: attribute.Name.Name}) {
			// It is there for the assertions.
			c.discardSince(mark)
		}
	}
	maps.Copy(c.test.variables, given)
}

// testBlock checks the blocks that a test file treats in its own way, and reports whether this is one.
func (c *bodyChecker) testBlock(block *syntax.Block, def *lang.Block) bool {
	outer := *c.test
	defer func() { *c.test = outer }()
	switch def {
	case lang.TestFile.Blocks["run"], lang.TestFile.Blocks["variables"]:
		// These have been checked, or will be, against the right module.
	case lang.TestFile.Blocks["provider"]:
		provider := c.Module.Providers[block.Label(0)]
		if c.file.Dialect == syntax.JSON {
			// It was read with no schema to tell its blocks from its arguments.
			provider = nil
		}
		if block.Body.Attribute("for_each") != nil {
			c.scope.BindImplicit("each", entryObject(types.Entry{Key: someString, Value: unknown}))
		}
		c.content(block.Body, c.Module.Contents(def, block.Label(0), provider), headerOf(block))
	case lang.TestFile.Blocks["mock_provider"]:
		c.test.provider = block.Label(0)
		c.content(block.Body, def.Body, headerOf(block))
	case lang.MockFile.Blocks["mock_resource"], lang.MockFile.Blocks["mock_data"]:
		c.content(block.Body, def.Body, headerOf(block))
		provider := c.Module.Providers[c.test.provider]
		if c.test.provider == "" {
			provider = c.Module.Providers[module.ImpliedProvider(block.Label(0))]
		}
		c.standIn(block.Body.Attribute("defaults"), c.Module.ProvidedBy(provider, def.Section, block.Label(0)))
	default:
		return false
	}
	return true
}

// overrideTarget checks what an override block stands in for. Terraform only warns of one that is not there.
func (c *bodyChecker) overrideTarget(expr syntax.Expr, body *syntax.Body) {
	target, ok := c.target(expr)
	if !ok || c.test.runs == nil {
		return
	}
	owner, decl := c.findTarget(target)
	switch {
	case decl != nil && decl.Kind.HasType():
		c.standIn(body.Attribute("values"), owner.Provided(decl))
	case decl == nil && owner != nil && c.scope.Test.InModule:
		c.undeclaredTarget(target, owner).demote()
	}
}

// standIn warns of made-up values that have no effect.
func (c *bodyChecker) standIn(values *syntax.Attribute, provided *lang.Provided) {
	if values == nil || provided == nil {
		return
	}
	c.expect(values.Value, provided.Type)
	if provided.Body.Source.ListsKeys() {
		c.droppedLiteralKeys(values.Value, provided.Type)
		c.standInValues(values.Value, provided.Body)
	}
}

// standInValues checks what is given for attributes that only the provider sets. Terraform may pass over the rest.
func (c *bodyChecker) standInValues(values syntax.Expr, body *lang.Body) {
	object, ok := values.(*syntax.Object)
	if !ok {
		return
	}
	for _, item := range object.Items {
		name, _ := syntax.StringOf(item.Key)
		arg, _ := body.Arg(name)
		// One object may stand for all the elements of a collection of objects.
		if arg != nil && arg.ReadOnly && (arg.Type.Kind().IsPrimitive() || arg.Type.Elem() != nil && arg.Type.Elem().Kind().IsPrimitive()) {
			c.convert(item.Value, c.peek(item.Value), arg.Type, subject{"the attribute", name}, body.Source)
		}
	}
}

// testVariable types `var.name` where the test file, and not the module, decides what it is.
func (c *evaluator) testVariable(r *resolve.Reference) *types.Type {
	address, last, decl := r.Address, r.Last, r.Decl
	if !c.inTestFile() {
		// A query is typing one expression of the file alone.
		return unknown
	}
	if c.isRecording() {
		c.facts.References[last] = address
	}
	if value := c.test.variables[address.Name]; value != nil {
		return value
	}
	// The command line may set any variable, so only a likely slip is worth a word.
	known := slices.AppendSeq(c.Module.Names(module.Variable, ""), maps.Keys(c.test.variables))
	if decl == nil && address.Name != "" && diag.Nearest(address.Name, known) != "" {
		f := c.report(diag.UndeclaredName, last.Span, "the variable %q is not declared", address.Name)
		f.Suggest(last.Name, known)
		f.demote()
	}
	return unknown
}

// expectedFailure checks one entry of expect_failures.
func (c *bodyChecker) expectedFailure(expr syntax.Expr) {
	root, _ := resolve.Chain(expr, nil)
	if name, ok := root.(*syntax.Name); ok && c.scope.Lookup(name.Name) != nil {
		c.eval(expr)
	} else {
		c.namedObject(expr)
	}
}
