package check

import (
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// referent is what the start of a reference names.
type referent struct {
	value *types.Type
	steps int // how many steps naming it took
	// direct means that Terraform checks the following steps against a schema.
	direct bool
}

// Prefixes maps the words that start a reference to the kind that they name.
// Any other word is a resource's type.
var Prefixes = map[string]module.Kind{
	"var": module.Variable, "local": module.Local, "module": module.Call,
	"resource": module.Resource, "data": module.Data, "ephemeral": module.Ephemeral, "action": module.Action,
}

func stringObject(names ...string) *types.Type {
	fields := make([]types.Field, len(names))
	for i, name := range names {
		fields[i] = types.Field{Name: name, Type: someString}
	}
	return types.ObjectOf(fields...)
}

var workspaceObject = types.ObjectOf(
	types.Field{Name: "workspace", Type: someString},
	types.Field{Name: "applying", Type: someBool.Mark(types.Ephemeral)},
)

// Globals are the objects that every module has. Only OpenTofu has tofu.
var Globals = map[string]*types.Type{"path": stringObject("cwd", "module", "root"), "terraform": workspaceObject, "tofu": workspaceObject}

// contextual says where each name that is not always in scope comes from.
var contextual = map[string]string{
	"each":  "in a block that has for_each, other than in for_each itself",
	"count": "in a block that has count, other than in count itself",
	"self":  "in a provisioner, a connection or a postcondition",
}

// AddressOf reads the declaration that a reference starts with, and how many steps that takes.
// It ignores bindings and globals. The address has no kind if the reference is too short.
func AddressOf(root *syntax.Name, steps []syntax.Expr) (address module.Address, taken int) {
	kind, prefixed := Prefixes[root.Name]
	names := [2]string{root.Name}
	wanted := 1
	if !prefixed {
		kind = module.Resource
	} else if kind.HasType() {
		wanted = 2
	}
	for i := range wanted {
		if i >= len(steps) {
			return address, i
		}
		step, ok := steps[i].(*syntax.GetAttr)
		if !ok {
			return address, i
		}
		names[2-wanted+i] = step.Name.Name
	}
	if !kind.HasType() {
		names[0] = ""
	}
	return module.Address{Kind: kind, Type: names[0], Name: names[1]}, wanted
}

func (c *evaluator) reference(root *syntax.Name, steps []syntax.Expr) referent {
	if c.isRecording() {
		c.facts.Scopes[root] = c.scope
	}
	binding := c.scope.Lookup(root.Name)
	switch {
	case binding != nil && (binding.At.Path != "" || root.Name == "self"):
		return referent{value: c.record(root, binding.Type)}
	case c.constant:
		c.report(diag.InvalidReference, wholeSpan(root, steps), "a reference is not allowed here, only a constant")
		return referent{value: failed}
	case c.templateVars != nil:
		return referent{value: c.record(root, c.templateVariable(root))}
	case binding != nil:
		return c.global(root, steps, binding.Type)
	case root.Name == "path" && c.isEarly() && c.early.paths != nil:
		return c.global(root, steps, c.early.paths)
	case Globals[root.Name] != nil && (root.Name != "tofu" || c.Module.Flavor != lang.Terraform):
		return c.global(root, steps, Globals[root.Name])
	case contextual[root.Name] != "":
		c.report(diag.InvalidReference, root.Span, "%s is available only %s", root.Name, contextual[root.Name])
		return referent{value: failed}
	}
	address, taken := AddressOf(root, steps)
	if address.Kind == 0 {
		c.incomplete(root, steps[:taken])
		return referent{value: failed, steps: taken}
	}
	last := steps[taken-1].(*syntax.GetAttr)
	if c.inTestFile() && address.Kind == module.Variable {
		if value, ok := c.testVariable(address, last); ok {
			return referent{value: c.record(last, value), steps: taken}
		}
	}
	decl := c.declared(address, root, last)
	if decl == nil {
		return referent{value: c.record(last, failed), steps: taken}
	}
	switch {
	case c.destroying:
		c.reportDestroyTimeRead(last.Span)
	case decl.Kind == module.Action && !c.triggering:
		c.report(diag.InvalidReference, last.Span, "an action has no value: only the actions of an action_trigger can name %s", address)
		return referent{value: c.record(last, failed), steps: taken}
	case c.inTestFile() && !c.test.inModule:
		c.report(diag.InvalidReference, last.Span, "only an assertion can read %s: elsewhere a test has var and run", address)
	}
	value := c.record(last, c.valueOf(decl))
	if decl.Kind.HasType() && taken < len(steps) && !c.hasRightKey(decl, value, steps[taken]) {
		value = failed
	}
	return referent{
		value:  value,
		steps:  taken,
		direct: decl.Kind.HasType() && decl.Type != "terraform_data" || c.endsAtOwnAttribute(decl, value, steps[taken:]),
	}
}

// endsAtOwnAttribute reports whether a reference to terraform_data fails before it reaches the values that have no schema.
func (c *evaluator) endsAtOwnAttribute(decl *module.Decl, value *types.Type, steps []syntax.Expr) bool {
	if !decl.Kind.HasType() {
		return false
	}
	if isInstances(value) {
		value = value.Elem()
	}
	for _, step := range steps {
		if attr, ok := step.(*syntax.GetAttr); ok {
			return value.Field(attr.Name.Name) == nil
		}
	}
	return false
}

func (c *evaluator) valueOf(decl *module.Decl) *types.Type {
	if decl == c.decl && c.assumed != nil {
		return c.assumed
	}
	if decl.Kind == module.Variable && c.isEarly() {
		c.early.variables = append(c.early.variables, decl)
	}
	return c.head(decl).value
}

func wholeSpan(root *syntax.Name, steps []syntax.Expr) syntax.Span {
	if len(steps) == 0 {
		return root.Span
	}
	return steps[len(steps)-1].Range()
}

// global reads from an object such as path or each, which cannot be used whole.
func (c *evaluator) global(root *syntax.Name, steps []syntax.Expr, object *types.Type) referent {
	c.record(root, object)
	var step *syntax.GetAttr
	if len(steps) > 0 {
		step, _ = steps[0].(*syntax.GetAttr)
	}
	if step == nil {
		if c.inTestFile() && len(steps) > 0 {
			return referent{value: object}
		}
		c.report(diag.InvalidReference, root.Span, "%s cannot be used whole: name one of its attributes after a dot", root.Name)
		return referent{value: failed}
	}
	if c.destroying && root.Name == "each" && step.Name.Name == "value" {
		c.reportDestroyTimeRead(step.Span)
	}
	if c.inTestFile() && root.Name == "run" && slices.Contains(c.test.later, step.Name.Name) {
		c.report(diag.InvalidReference, step.Span, "the run %q comes later, so it has no outputs yet", step.Name.Name)
	}
	if kind := lang.Config.KindOf(root.Name); c.isRecording() && (kind == module.Output || kind == module.Check) {
		c.facts.References[step] = module.Address{Kind: kind, Name: step.Name.Name}
	}
	value := failed
	if field := object.Field(step.Name.Name); field != nil {
		value = field.Type
	} else if step.Name.Name != "" && !c.Module.Newer && object.Kind() == types.Object {
		c.report(diag.UnknownAttribute, step.Name.Span, "%s has no attribute %q", root.Name, step.Name.Name).
			Suggest(step.Name, object.FieldNames())
	}
	return referent{value: c.record(step, value), steps: 1}
}

func (c *evaluator) incomplete(root *syntax.Name, steps []syntax.Expr) {
	span := wholeSpan(root, steps)
	if n := len(steps); n > 0 && steps[n-1].(*syntax.GetAttr).Name.Name == "" {
		c.risks++
		return
	}
	if kind, prefixed := Prefixes[root.Name]; prefixed {
		c.report(diag.InvalidReference, span, "%s cannot be used whole: name one %s after a dot", root.Name, kind.Noun())
		return
	}
	f := c.report(diag.UndeclaredName, span, "%q is not declared", root.Name)
	name := syntax.Ident{Span: root.Span, Name: root.Name}
	for _, kind := range [...]module.Kind{module.Variable, module.Local} {
		if address := (module.Address{Kind: kind, Name: root.Name}); c.Module.Lookup(address) != nil {
			f.Summary += "; did you mean " + address.String() + "?"
			f.Fixes = []diag.Fix{{Title: "Change to " + address.String(), Edits: []syntax.Edit{{Location: f.Location, Text: address.String()}}}}
			return
		}
	}
	if f.Suggest(name, append(c.boundNames(), "true", "false", "null")) == "" {
		f.explain("A bare word is the start of a reference; a string needs quotes.")
	}
}

func (c *frame) boundNames() (names []string) {
	for b := c.scope; b != nil; b = b.Outer {
		names = append(names, b.Name)
	}
	return names
}

// declared resolves an address, whose name is the last step, and reports it if nothing visible declares it.
func (c *evaluator) declared(address module.Address, root *syntax.Name, last *syntax.GetAttr) *module.Decl {
	if address.Name == "" {
		c.risks++
		return nil
	}
	if c.isRecording() {
		c.facts.References[last] = address
	}
	decl := c.read(address)
	switch {
	case decl == nil && c.Module.Partial:
		c.risks++
	case decl == nil:
		c.undeclared(address, root, last)
	case decl.Within != nil && c.decl != decl.Within && c.decl != decl:
		c.report(diag.InvalidReference, last.Span, "%s can be read only inside %s", address, decl.Within.Address).
			relate(decl.NameAt(), "declared here")
		return nil
	}
	return decl
}

func (c *evaluator) undeclared(address module.Address, root *syntax.Name, last *syntax.GetAttr) {
	var siblings []string
	maySuggest := c.maySuggest()
	if maySuggest {
		siblings = c.Module.Names(address.Kind, address.Type)
	}
	if c.decl != nil && c.decl.Kind == address.Kind {
		siblings = slices.DeleteFunc(siblings, func(name string) bool { return name == c.decl.Name && address.Type == c.decl.Type })
	}
	var f *finding
	_, prefixed := Prefixes[root.Name]
	switch {
	case !prefixed && len(siblings) == 0 && (address.Name == "key" || address.Name == "value"):
		f = c.report(diag.UndeclaredName, last.Span, "%s is not declared: no dynamic block around it has the iterator %q", address, root.Name)
	case address.Kind.HasType():
		f = c.report(diag.UndeclaredName, last.Span, "the %s %s is not declared", address.Kind.Noun(), address)
	default:
		f = c.report(diag.UndeclaredName, last.Span, "the %s %q is not declared", address.Kind.Noun(), address.Name)
	}
	if maySuggest && f.Suggest(last.Name, siblings) == "" && address.Kind.HasType() && len(siblings) == 0 {
		c.suggestType(f, address, root, last)
	}
	if c.Module.Generated {
		f.mayBeGenerated()
	}
	if c.Module.Newer && !prefixed && len(siblings) == 0 {
		f.withdraw()
	}
}

// mayBeGenerated tempers an undeclared name in a module that gets more files. Only a likely slip still warns.
func (f *finding) mayBeGenerated() {
	f.explain("Another tool may generate its declaration.").demote()
	if len(f.Fixes) == 0 {
		f.Severity = diag.Hint
	}
}

// suggestType looks for the slip in the word before a resource's name.
func (c *evaluator) suggestType(f *finding, address module.Address, root *syntax.Name, last *syntax.GetAttr) {
	word := syntax.Ident{Span: root.Span, Name: root.Name}
	var candidates []string
	if step, ok := last.Source.(*syntax.GetAttr); ok {
		word = step.Name
	} else {
		candidates = append(c.boundNames(), "var", "local", "module", "data", "path")
		if c.Module.Lookup(module.Address{Kind: module.Data, Type: address.Type, Name: address.Name}) != nil {
			f.Summary += "; did you mean data." + address.String() + "?"
			at := syntax.Location{Path: f.Path, Span: syntax.Span{Start: root.Start, End: root.Start}}
			f.Fixes = []diag.Fix{{Title: "Refer to the data source", Edits: []syntax.Edit{{Location: at, Text: "data."}}}}
			return
		}
	}
	for _, decl := range c.Module.Decls {
		if decl.Kind == address.Kind && decl.Name == address.Name {
			candidates = append(candidates, decl.Type)
		}
	}
	f.Suggest(word, candidates)
}

// hasRightKey checks that the step after a resource picks an instance exactly when it has several.
func (c *evaluator) hasRightKey(decl *module.Decl, value *types.Type, next syntax.Expr) bool {
	repeated := value.Kind() == types.Seq || value.Kind() == types.Dict
	switch next := next.(type) {
	case *syntax.GetAttr:
		// An attribute of a resource with for_each reads the instance with that key.
		mayBeKey := value.Kind() == types.Dict && value.Elem().Field(next.Name.Name) == nil || value.Field(next.Name.Name) != nil
		if repeated && next.Name.Name != "" && !mayBeKey {
			c.missingInstanceKey(value, next.Name, c.report)
			return false
		}
	case *syntax.Index:
		key, literal := next.Key.(*syntax.Literal)
		if single := decl.Body.Attribute("count") == nil && decl.Body.Attribute("for_each") == nil; single && literal && !decl.Body.Partial {
			if name, ok := syntax.StringOf(key); ok && (value.Kind() == types.Unknown || value.Field(name) != nil) {
				return true
			}
			c.report(diag.InstanceKey, syntax.Span{Start: next.Source.Range().End, End: next.End},
				"%s has neither count nor for_each, so it takes no index", decl.Address).relate(decl.NameAt(), "declared here")
			return false
		}
	}
	return true
}

// pointToOrigin relates a finding to the declaration that gave an expression its type.
func (c *evaluator) pointToOrigin(f *finding, expr syntax.Expr) {
	root, steps := Chain(unwrap(expr), nil)
	name, ok := root.(*syntax.Name)
	if !ok || f.withdrawn {
		return
	}
	if binding := c.scope.Lookup(name.Name); binding != nil || c.templateVars != nil {
		if binding != nil && binding.At.Path != "" {
			f.relate(binding.At, name.Name+" is introduced here")
		}
		return
	}
	address, _ := AddressOf(name, steps)
	if decl := c.Module.Lookup(address); decl != nil {
		f.relate(decl.Final().NameAt(), "the type comes from "+address.String())
	}
}

// unwrap looks through parentheses and lone interpolations, which change no value.
func unwrap(expr syntax.Expr) syntax.Expr {
	for {
		if paren, ok := expr.(*syntax.Paren); ok {
			expr = paren.Inner
		} else if template, ok := expr.(*syntax.Template); ok && template.Lone {
			expr = template.Parts[0]
		} else {
			return expr
		}
	}
}
