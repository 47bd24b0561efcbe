package check

import (
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/lang/release"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/resolve"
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

func (c *evaluator) reference(root *syntax.Name, steps []syntax.Expr) referent {
	if c.isRecording() {
		c.facts.Scopes[root] = c.scope.Bindings
	}
	r := c.scope.Resolve(root, steps)
	if r.Refusal == resolve.NotConstant {
		c.reportRefusal(&r, wholeSpan(root, steps))
		return referent{value: failed}
	}
	if c.Terragrunt != nil {
		if c.isResolvedOnUse(root) {
			defer c.deferSince(len(c.unit.findings), root)
		}
		if found, isSpecial := c.terragruntReference(r, steps); isSpecial {
			return found
		}
	}
	switch r.Meaning {
	case resolve.Bound:
		return referent{value: c.record(root, r.Binding.Type)}
	case resolve.TemplateVariable:
		return referent{value: c.record(root, c.templateVariable(root))}
	case resolve.Object:
		return c.objectAttribute(&r, steps)
	case resolve.TestVariable:
		return referent{value: c.record(r.Last, c.testVariable(&r)), steps: r.Taken}
	case resolve.Incomplete:
		c.incomplete(&r)
		return referent{value: failed, steps: r.Taken}
	}
	decl, rest := c.declared(&r), steps[r.Taken:]
	if decl != nil {
		c.reportRefusal(&r, r.Span())
	}
	if decl == nil || r.Refusal == resolve.OutsideTrigger {
		return referent{value: c.record(r.Last, failed), steps: r.Taken}
	}
	value := c.record(r.Last, c.valueOf(decl))
	if decl.Kind.HasType() && len(rest) > 0 && !c.hasRightKey(decl, value, rest[0]) {
		value = failed
	}
	if len(rest) > 0 {
		c.checkNumberAsKey(decl, rest[0])
	}
	direct := decl.Kind.HasType() && decl.Type != "terraform_data" || c.endsAtOwnAttribute(decl, value, rest)
	return referent{value: value, steps: r.Taken, direct: direct}
}

// reportRefusal says why a reference cannot stand where it does, if it cannot.
func (c *evaluator) reportRefusal(r *resolve.Reference, span syntax.Span) {
	switch r.Refusal {
	case resolve.NotConstant:
		c.report(diag.InvalidReference, span, "a reference is not allowed here, only a constant")
	case resolve.NotBound:
		c.report(diag.InvalidReference, span, "%s is available only %s", r.Root.Name, c.scope.Language.Roots[r.Root.Name].Where)
	case resolve.OutsideCheck:
		c.report(diag.InvalidReference, span, "%s can be read only inside %s", r.Address, r.Decl.Within.Address).
			relate(r.Decl.NameAt(), "declared here")
	case resolve.WhileDestroying:
		c.reportIfRefused(release.Inherited("0.13"), diag.InvalidReference, span,
			"a destroy-time provisioner and its connection can read only self, count.index, each.key and path").
			explain("Other objects may be gone by then. Store the value in the resource, and read it through self.")
	case resolve.OutsideTrigger:
		c.report(diag.InvalidReference, span, "an action has no value: only the actions of an action_trigger can name %s", r.Address)
	case resolve.OutsideAssertion:
		c.report(diag.InvalidReference, span, "only an assertion can read %s: elsewhere a test has var and run", r.Address)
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

// objectAttribute reads from an object such as path or each, which cannot be used whole.
func (c *evaluator) objectAttribute(r *resolve.Reference, steps []syntax.Expr) referent {
	root, object := r.Root, r.Object
	switch {
	case r.Refusal == resolve.NotBound:
		c.reportRefusal(r, root.Span)
		return referent{value: failed}
	case r.Binding != nil:
		object = r.Binding.Type
		if root.Name == "count" || root.Name == "each" {
			c.unit.varying |= c.item
		}
	case root.Name == "path" && c.isEarly() && c.early.paths != nil:
		object = c.early.paths
	case object.Field("workspace") != nil:
		object = c.inWorkspace(object)
	}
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
	c.reportRefusal(r, step.Span)
	if r.Refusal == resolve.LaterRun {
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

func (c *evaluator) incomplete(r *resolve.Reference) {
	root, span := r.Root, r.Span()
	if r.Last != nil && r.Last.Name.Name == "" {
		c.risks++
		return
	}
	if kind := c.scope.Language.Prefix(root.Name); kind != 0 {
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
	for b := c.scope.Bindings; b != nil; b = b.Outer {
		names = append(names, b.Name)
	}
	return names
}

// declared notes a reference to a declaration, and reports it if nothing visible declares it.
func (c *evaluator) declared(r *resolve.Reference) *module.Decl {
	if r.Address.Name == "" {
		c.risks++
		return nil
	}
	if c.isRecording() {
		c.facts.References[r.Last] = r.Address
	}
	decl := c.noteRead(r.Address, r.Decl)
	switch {
	case decl == nil && c.Module.Partial:
		c.risks++
	case decl == nil:
		c.undeclared(r.Address, r.Root, r.Last)
	case r.Refusal == resolve.OutsideCheck:
		c.reportRefusal(r, r.Span())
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
	prefixed := c.scope.Language.Prefix(root.Name) != 0
	switch {
	case !prefixed && len(siblings) == 0 && (address.Name == "key" || address.Name == "value"):
		f = c.report(diag.UndeclaredName, last.Span, "%s is not declared: no dynamic block around it has the iterator %q", address, root.Name)
	case address.Kind.HasTwoLabels():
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
	switch r, _ := c.scope.ResolveExpr(unwrap(expr)); {
	case r.Binding != nil && !r.Binding.IsImplicit():
		f.relate(r.Binding.At, r.Root.Name+" is introduced here")
	case r.Decl != nil:
		f.relate(r.Decl.Final().NameAt(), "the type comes from "+r.Address.String())
	}
}

// refersTo reports whether there is a reference to an address under a node.
func (c *frame) refersTo(node syntax.Node, address module.Address) (found bool) {
	c.scope.EachReference(c.file.Path, node, func(r resolve.Reference, _ []syntax.Expr) { found = found || r.Address == address })
	return found
}

func (c *frame) eachReference(node syntax.Node, visit func(resolve.Reference)) {
	c.scope.EachReference(c.file.Path, node, func(r resolve.Reference, _ []syntax.Expr) { visit(r) })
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
