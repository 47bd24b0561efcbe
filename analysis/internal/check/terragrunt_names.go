package check

import (
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/dialect/terragrunt"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// This file types the names of Terragrunt's files, which may be declared in another of the unit's files and may be used whole.

// terragruntReference types the start of a reference. It reports false for one that means what it would in a module.
func (c *evaluator) terragruntReference(r resolve.Reference, steps []syntax.Expr) (referent, bool) {
	t, kind := c.Terragrunt, c.scope.Language.Prefix(r.Root.Name)
	if r.Meaning == resolve.Bound || r.Meaning == resolve.TemplateVariable {
		return referent{}, false
	}
	switch refusal := c.scope.RefusesKind(kind); {
	case refusal == resolve.BeforeIncludes:
		c.report(diag.InvalidReference, r.Span(), "an include block cannot read %s, since it is evaluated first", r.Root.Name)
		return referent{value: failed}, true
	case refusal == resolve.BeforeDependencies:
		c.report(diag.InvalidReference, r.Span(), "a local cannot read dependency, since locals are evaluated first").
			explain("Use the output in inputs, or in another block.")
		return referent{value: failed}, true
	case r.Meaning == resolve.Object && t.Values != nil:
		return referent{value: c.record(r.Root, t.Values)}, true
	case r.Meaning == resolve.Object || kind == 0 && c.isExpanded():
		return referent{value: c.record(r.Root, unknown)}, true
	case kind == lang.IncludeKind:
		return c.includeReference(&r, steps), true
	case kind == lang.DependencyKind || kind == lang.FeatureKind:
		return c.sharedReference(&r, kind), true
	case kind != 0 && (r.Meaning == resolve.Incomplete || r.Decl == nil && kind != module.Local && t.open):
		return referent{value: unknown}, true
	}
	return referent{}, false
}

// isResolvedOnUse reports whether Terragrunt looks a name up only when it evaluates it, so that try or a condition can guard it.
// It orders locals by the names in them first, all but these three.
func (c *evaluator) isResolvedOnUse(root *syntax.Name) bool {
	return c.decl == nil || c.decl.Kind != module.Local || slices.Contains([]string{"include", "feature", "values"}, root.Name)
}

// deferSince makes the findings about a reference, after a mark, hold only where the code is reached.
func (c *frame) deferSince(mark int, root *syntax.Name) {
	// A shared file may well try a dependency or a flag that only some units have.
	kind := c.scope.Language.Prefix(root.Name)
	isFutile := kind == 0 || kind == module.Local
	for i := mark; i < len(c.unit.findings); i++ {
		c.unit.findings[i].static, c.unit.findings[i].declared = false, isFutile
	}
	if c.dead {
		c.discardSince(mark)
	}
}

// isExpanded reports whether the current block is repeated, which binds each or count.
func (c *frame) isExpanded() bool {
	return c.decl != nil && c.decl.Body != nil && c.decl.Body.Block("expansion") != nil
}

// sharedReference reads a dependency or a feature flag, which any of the merged files may declare.
func (c *evaluator) sharedReference(r *resolve.Reference, kind module.Kind) referent {
	t := c.Terragrunt
	if c.isRecording() || r.Last == nil {
		c.record(r.Root, t.sharedObject(c.Checker, kind))
	}
	if r.Last == nil {
		return referent{value: t.sharedObject(c.Checker, kind)}
	}
	value, names := failed, t.sharedNames(c.Checker, kind)
	switch {
	case slices.Contains(names, r.Address.Name):
		value = t.sharedValue(c.Checker, r.Address)
	case t.open || r.Address.Name == "":
		c.risks++
	default:
		f := c.reportIfReached(diag.UndeclaredName, r.Span(), "the %s %q is not declared", kind.Noun(), r.Address.Name)
		if f.Suggest(r.Last.Name, names) == "" && t.Template {
			f.explain("This works only if the stack that copies the file adds it, with autoinclude.").demote()
		}
	}
	if c.isRecording() && r.Decl != nil {
		c.facts.References[r.Last] = r.Address
	}
	return referent{value: c.record(r.Last, value), steps: r.Taken}
}

// sharedNames lists the declarations of a kind that a file sees: those of the merged files, and its own if it is only exposed.
func (t *Terragrunt) sharedNames(reader *Checker, kind module.Kind) []string {
	names := reader.Module.Names(kind, "")
	for _, file := range t.layers {
		names = append(names, file.Module.Names(kind, "")...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// sharedDeclarations returns the blocks that declare an address, those that win first.
func (t *Terragrunt) sharedDeclarations(reader *Checker, address module.Address) []written {
	blocks := slices.DeleteFunc(t.blocks(address.Kind.Prefix()), func(block written) bool { return block.decl.Name != address.Name })
	if decl := reader.Module.Lookup(address); len(blocks) == 0 && decl != nil {
		return []written{{reader, decl, decl.Body}}
	}
	return blocks
}

// HomeOf returns the file that an address in one of the unit's files belongs to. A block that overrides an inherited one belongs with that.
func (t *Terragrunt) HomeOf(reader *Checker, address module.Address) string {
	if address.Kind == lang.DependencyKind || address.Kind == lang.FeatureKind {
		if blocks := t.sharedDeclarations(reader, address); len(blocks) > 0 {
			return blocks[len(blocks)-1].checker.Module.ID
		}
	}
	return reader.Module.ID
}

func (t *Terragrunt) sharedObject(reader *Checker, kind module.Kind) *types.Type {
	var fields []types.Field
	for _, name := range t.sharedNames(reader, kind) {
		address := module.Address{Kind: kind, Name: name}
		site := siteOfName(t.sharedDeclarations(reader, address)[0].decl)
		fields = append(fields, types.Field{Name: name, Type: t.sharedValue(reader, address), Site: site})
	}
	if t.open {
		return terragrunt.Open(fields...)
	}
	return types.ObjectOf(fields...)
}

func siteOfName(decl *module.Decl) types.Site {
	return types.Site{Owner: decl.Owner(), Span: decl.NameAt().Span.Shift(-decl.Span().Start)}
}

func (t *Terragrunt) sharedValue(reader *Checker, address module.Address) *types.Type {
	key := address.String()
	if t.shared[key] != nil {
		return t.shared[key]
	}
	// This stands while the block's own arguments are typed.
	t.shared[key] = unknown
	blocks := t.sharedDeclarations(reader, address)
	switch {
	case len(blocks) == 0 || blocks[0].body.Block("expansion") != nil:
	case address.Kind == lang.FeatureKind:
		t.shared[key] = featureValue(blocks[0].value("default"))
	default:
		t.shared[key] = types.ObjectOf(
			types.Field{Name: "outputs", Type: t.dependencyOutputs(blocks), About: &types.About{Description: "The other unit's outputs."}},
			types.Field{Name: "inputs", Type: unknown, About: &types.About{Description: "Only early releases have it.", Deprecated: true}},
		).WithLabel(&types.Label{Name: key})
	}
	return t.shared[key]
}

// featureValue keeps only the kind of a flag's default, since the command line may set another value.
func featureValue(preset *types.Type) *types.Type {
	value := unknown
	if preset != nil && preset.Kind().IsPrimitive() {
		value = preset.Widen().NotNull()
	}
	return types.ObjectOf(types.Field{Name: "value", Type: value}, types.Field{Name: "name", Type: someString})
}

// includeReference reads an included file. It types only the part that is named, as a local may read its locals before any dependency is known.
func (c *evaluator) includeReference(r *resolve.Reference, steps []syntax.Expr) referent {
	t := c.Terragrunt
	if c.Module != t.Own.Module || len(t.includes) == 0 && (t.open || t.Dir == "") {
		return referent{value: unknown}
	}
	name, taken, last := r.Address.Name, r.Taken, syntax.Expr(r.Last)
	if len(t.includes) == 1 && t.includes[0].decl.Name == "" {
		name, taken, last = "", 0, r.Root
	} else {
		c.recordIncludes(r)
		if name == "" {
			c.risks++
			return referent{value: unknown}
		}
	}
	i := slices.IndexFunc(t.includes, func(included *include) bool { return included.decl.Name == name })
	switch {
	case i < 0:
		c.declared(r)
		return referent{value: failed}
	case t.includes[i].hidden:
		c.reportIfReached(diag.InvalidReference, last.Range(), "%s can be read only if it sets expose = true", t.includes[i].decl.Address).
			relate(t.includes[i].decl.NameAt(), "declared here")
		return referent{value: failed}
	case t.includes[i].checker == nil:
		c.risks++
		return referent{value: unknown}
	}
	files := []layer{{Checker: t.includes[i].checker}}
	if len(steps) > taken {
		if step, ok := steps[taken].(*syntax.GetAttr); ok && slices.Contains(configAttributes, step.Name.Name) {
			c.risks++
			value := t.configAttribute(files, step.Name.Name)
			c.record(last, types.ObjectOf(types.Field{Name: step.Name.Name, Type: value}))
			return referent{value: c.record(step, value), steps: taken + 1}
		}
	}
	return referent{value: c.record(last, t.configValue(files)), steps: taken}
}

func (c *evaluator) recordIncludes(r *resolve.Reference) {
	if !c.isRecording() {
		return
	}
	var fields []types.Field
	for _, included := range c.Terragrunt.includes {
		if !included.hidden {
			fields = append(fields, types.Field{Name: included.decl.Name, Type: unknown})
		}
	}
	c.record(r.Root, types.ObjectOf(fields...))
	if r.Decl != nil {
		c.facts.References[r.Last] = r.Address
	}
}
