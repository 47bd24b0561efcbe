package check

import (
	"slices"
	"strings"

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

// dependencyOutputs types the outputs of a dependency, given the blocks that declare it.
func (t *Terragrunt) dependencyOutputs(blocks []written) *types.Type {
	outputs := t.moduleOutputs(blocks)
	if outputs == nil {
		return types.UnknownBecause(types.NotInstalled)
	}
	// With no outputs in the state, Terragrunt takes the mocks.
	if fields, _ := outputs.Fields(); len(fields) == 0 || slices.ContainsFunc(blocks, mocksOutlastApply) {
		for _, block := range blocks {
			if mocks := block.value("mock_outputs"); mocks != nil {
				outputs = withMocks(outputs, mocks, slices.ContainsFunc(blocks, maySkipOutputs))
			}
		}
	}
	return outputs.WithLabel(&types.Label{Name: blocks[0].decl.String() + ".outputs"})
}

// moduleOutputs returns the outputs of the module that a dependency leads to, or nil. A stack may replace the block.
func (t *Terragrunt) moduleOutputs(blocks []written) *types.Type {
	block, found := setter(blocks, "config_path")
	if !found || t.Extended {
		return nil
	}
	if dir := t.locate(block.value("config_path")); dir != "" {
		return t.host.Outputs(dir)
	}
	return nil
}

// mocksConstraint describes the outputs that a dependency can mock, for an editor. It is nil if they are not known.
func (t *Terragrunt) mocksConstraint(blocks []written) *types.Type {
	outputs := t.moduleOutputs(blocks)
	if outputs == nil {
		return nil
	}
	fields, _ := outputs.Fields()
	fields = slices.Clone(fields)
	for i, field := range fields {
		fields[i].Type, fields[i].Optional = field.Type.Widen(), true
		if field.About != nil {
			fields[i].About = &types.About{Description: field.About.Description, Optional: true}
		}
	}
	return types.ObjectOf(fields...)
}

func maySkipOutputs(block written) bool {
	return !block.isOff("skip_outputs") || !block.is("enabled", true, true)
}

// mocksOutlastApply reports whether a dependency's mocks may be seen even after the other unit has been applied.
func mocksOutlastApply(block written) bool {
	strategy := "no_merge"
	if value := block.value("mock_outputs_merge_strategy_with_state"); value != nil {
		strategy, _ = value.AsString()
	}
	return strategy != "no_merge" || !block.isOff("mock_outputs_merge_with_state") || maySkipOutputs(block)
}

// withMocks adds the keys of mocks to outputs. A mock that may replace an output, or add keys within it, makes it unknown.
func withMocks(outputs, mocks *types.Type, replaces bool) *types.Type {
	mocked, all := mocks.Fields()
	fields, complete := outputs.Fields()
	fields = slices.Clone(fields)
	for i, field := range fields {
		if (!all || mocks.Field(field.Name) != nil) && (replaces || field.Type.Kind().IsMapping()) {
			fields[i].Type = unknown
		}
	}
	for _, field := range mocked {
		if outputs.Field(field.Name) == nil {
			fields = append(fields, field)
		}
	}
	if all && complete {
		return types.ObjectOf(fields...)
	}
	return terragrunt.Open(fields...)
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

// configAttributes are those of a file as a value, in any release.
var configAttributes = strings.Fields(`locals inputs dependency dependencies terraform remote_state generate feature exclude errors engine catalog
	download_dir prevent_destroy iam_role iam_assume_role_duration iam_assume_role_session_name iam_web_identity_token terraform_binary
	terraform_version_constraint terragrunt_version_constraint skip retryable_errors retry_max_attempts retry_sleep_interval_sec`)

// Value returns the file as read_terragrunt_config gives it.
func (t *Terragrunt) Value() *types.Type {
	switch t.Own.Module.Language {
	case lang.TerragruntValues:
		return t.Own.declaredObject(lang.ArgumentKind)
	case lang.TerragruntStack:
		return unknown
	}
	if t.open {
		return terragrunt.Open(types.Field{Name: "locals", Type: t.Own.declaredObject(module.Local)})
	}
	return t.configValue(t.layers)
}

func (t *Terragrunt) configValue(files []layer) *types.Type {
	fields := make([]types.Field, len(configAttributes))
	for i, name := range configAttributes {
		fields[i] = types.Field{Name: name, Type: t.configAttribute(files, name)}
	}
	return types.ObjectOf(fields...).WithLabel(&types.Label{Name: "a Terragrunt file"})
}

func (t *Terragrunt) configAttribute(files []layer, name string) *types.Type {
	own := files[len(files)-1].Checker
	switch name {
	case "locals":
		return own.declaredObject(module.Local)
	case "inputs":
		return mergedInputs(files)
	case "dependency":
		// Here a dependency has its arguments too.
		fields, _ := t.sharedObject(own, lang.DependencyKind).Fields()
		fields = slices.Clone(fields)
		for i, field := range fields {
			fields[i].Type = unknown
			if outputs := field.Type.Field("outputs"); outputs != nil {
				fields[i].Type = terragrunt.Open(*outputs)
			}
		}
		return terragrunt.Open(fields...)
	}
	return unknown
}

// declaredObject returns an object with an attribute for each declaration of a kind.
func (c *Checker) declaredObject(kind module.Kind) *types.Type {
	var fields []types.Field
	for _, decl := range c.Module.Decls {
		if decl.Kind == kind && !decl.Shadowed {
			fields = append(fields, types.Field{Name: decl.Name, Type: c.TypeOf(decl), Site: siteOfName(decl)})
		}
	}
	if c.Module.Broken {
		return terragrunt.Open(fields...)
	}
	return types.ObjectOf(fields...)
}

// mergedInputs merges the inputs of some files. Terragrunt merges the last include first, each by its own strategy.
func mergedInputs(files []layer) *types.Type {
	merged := types.ObjectOf()
	for _, file := range slices.Backward(files) {
		inputs := types.ObjectOf()
		if decl := file.topArgument("inputs"); decl != nil {
			inputs = file.TypeOf(decl)
		} else if file.Module.Partial {
			inputs = unknown
		}
		if inputs.IsSecret() {
			inputs = unknown
		}
		merged = terragrunt.Merge(inputs, merged, file.deep)
	}
	return merged
}
