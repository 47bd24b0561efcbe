package check

import (
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/lang/release"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// This file holds rules that the tools apply as they decode a block, so they hold whether or not it is ever evaluated.

// reportIfRefused reports what only some releases refuse. A module runs under the newest release that it
// allows, so this is an error if that refuses it, and a warning if just one of the two tools does.
func (c *evaluator) reportIfRefused(refusedBy release.Set, code *diag.Code, span syntax.Span, format string, args ...any) *finding {
	f := c.report(code, span, format, args...)
	switch newest := c.Module.Releases.Newest(); {
	case c.Module.Legacy || !newest.Overlaps(refusedBy):
		f.withdraw()
	case !newest.Within(refusedBy):
		f.explain("It is refused by " + refusedBy.String() + ".").demote()
	}
	return f
}

// requireFeature reports the use of a feature that the module's releases lack.
func (c *evaluator) requireFeature(feature release.Set, code *diag.Code, span syntax.Span, what string) {
	if c.Module.Lacks(feature) {
		c.report(code, span, "%s", c.Module.Unavailable(what, feature))
	}
}

// Features and rules that have no row of their own in a table of package lang.
var (
	providerFunctions     = release.Since("1.8", "1.7")
	optionalAttributes    = release.Inherited("0.14") // an experiment until 1.3
	sensitiveAttributes   = release.Inherited("0.15") // those that a provider marks
	optionalDefaults      = release.Inherited("1.3")
	wideValidations       = release.Since("1.9", "1.9")
	uniqueTypeAttributes  = release.Since("1.13", "1.11")
	ignoredByOpenTofu     = release.OpenTofu("1.12") // the settings in a terraform block that are taken to be Terraform's
	optionalAttrsTrial    = release.Terraform("0.14").Without(release.Terraform("1.3"))
	releasesOfExperiments = map[string]release.Set{
		"variable_validation":            release.OnlyTerraform.Without(release.Terraform("0.13")),
		"provider_sensitive_attrs":       release.Terraform("0.14").Without(release.Terraform("0.15")),
		"module_variable_optional_attrs": optionalAttrsTrial,
	}
)

// checkDecoding applies the rules of the current declaration's kind.
func (c *declChecker) checkDecoding() {
	switch decl := c.decl; decl.Kind {
	case module.Variable:
		c.checkConstVariable()
		c.checkDeprecation()
		c.checkValidationScope()
	case module.Output:
		c.checkDeprecation()
	case module.ProviderConfig:
		c.checkProviderName(decl.Block.Labels[0])
		c.checkReserved([]string{"count", "depends_on", "source"}, []string{"lifecycle", "locals"})
	case module.Resource, module.Data, module.Ephemeral:
		c.checkResourceDecoding()
	case module.Import:
		c.checkImportProvider()
	case module.Removed:
		c.checkRemovedModule()
	case module.Settings:
		c.checkExperiments(ignoredByOpenTofu)
		c.checkPrerelease()
		c.allowRemovedBackend()
		c.checkProviderMeta()
	case module.Language:
		c.checkExperiments(release.None)
	}
}

// checkReserved reports the arguments and blocks whose names Terraform keeps for itself, in place of what a schema made of them.
func (c *declChecker) checkReserved(arguments, blocks []string) {
	reserve := func(node syntax.Node, name syntax.Ident, code *diag.Code) {
		c.file = c.decl.FileOf(node, c.decl.File)
		c.unit.findings = slices.DeleteFunc(c.unit.findings, func(f finding) bool { return f.Path == c.file.Path && f.Span == name.Span })
		c.reportIfRefused(release.All, code, name.Span, "the name %q is reserved in a %s block", name.Name, c.decl.Block.Type.Name)
	}
	for _, attribute := range c.decl.Body.Attributes {
		if slices.Contains(arguments, attribute.Name.Name) {
			reserve(attribute, attribute.Name, diag.UnknownArgument)
		}
	}
	for _, block := range c.decl.Body.Blocks {
		if slices.Contains(blocks, block.Type.Name) {
			reserve(block, block.Type, diag.UnknownBlock)
		}
	}
}

func (c *evaluator) checkProviderName(name syntax.Ident) {
	// A label that is no identifier has its error already.
	if module.IsIdentifier(name.Name) && !module.IsProviderName(name.Name) {
		c.reportIfRefused(providerSources, diag.InvalidLabel, name.Span, "%q is not a valid name for a provider", name.Name).
			explain(module.ProviderNameRule)
	}
}

func (c *declChecker) checkConstVariable() {
	for _, other := range [...]string{"sensitive", "ephemeral"} {
		if c.flag("const", false) && c.flag(other, false) {
			c.reportIfRefused(release.OnlyTerraform, diag.InvalidArgument, c.enter(other).Name.Span, "a const variable cannot be %s", other)
		}
	}
}

func (c *declChecker) checkDeprecation() {
	attribute := c.enter("deprecated")
	if attribute == nil {
		return
	}
	if text, ok := syntax.StringOf(attribute.Value); ok && strings.TrimSpace(text) == "" {
		c.reportIfRefused(release.OnlyOpenTofu, diag.InvalidArgument, attribute.Value.Range(),
			"deprecated takes a message that is not empty")
	}
}

// checkValidationScope checks that a validation reads only its own variable, where the releases ask for that.
func (c *declChecker) checkValidationScope() {
	if !c.Module.Lacks(wideValidations) {
		return
	}
	for _, block := range c.decl.Body.Blocks {
		c.file = c.decl.FileOf(block, c.decl.File)
		c.eachReference(block, func(m resolve.Reference) {
			if m.Address != c.decl.Address && m.Decl != nil {
				c.requireFeature(wideValidations, diag.InvalidReference, m.Span(), "a validation that reads "+m.Address.String())
			}
		})
	}
}

func (c *declChecker) checkResourceDecoding() {
	if c.decl.Within != nil {
		c.checkReserved([]string{"count", "for_each"}, []string{"lifecycle", "locals"})
		return
	}
	c.checkReserved(nil, []string{"locals"})
	lifecycle := c.decl.Body.Block("lifecycle")
	if lifecycle == nil {
		return
	}
	file := c.decl.FileOf(lifecycle, c.decl.File)
	if attribute := lifecycle.Body.Attribute("replace_triggered_by"); attribute != nil {
		c.file = c.decl.FileOf(attribute, file)
		c.checkTriggerList(attribute, module.Resource)
	}
	for _, block := range lifecycle.Body.Blocks {
		c.file = c.decl.FileOf(block, file)
		if block.Type.Name == "action_trigger" {
			c.checkActionTrigger(block.Body)
		} else if message := block.Body.Attribute("error_message"); message != nil && c.refersTo(message.Value, c.decl.Address) {
			c.report(diag.Cycle, message.Value.Range(), "a condition's message cannot name %s, in which it stands", c.decl.Address).
				explain("A postcondition can read self.")
		}
	}
}

// elementsOf returns the elements of an argument that is a list written out in brackets.
func elementsOf(attribute *syntax.Attribute) (elements []syntax.Expr, isList bool) {
	if attribute == nil {
		return nil, false
	}
	list, ok := attribute.Value.(*syntax.Tuple)
	if !ok {
		return nil, false
	}
	return list.Elements, true
}

// checkTriggerList checks that each entry names one object of a kind, with keys made of constants, count.index and each.key.
func (c *declChecker) checkTriggerList(attribute *syntax.Attribute, kind module.Kind) {
	elements, _ := elementsOf(attribute)
	for _, element := range elements {
		first := true
		c.scope.EachReference(c.file.Path, element, func(m resolve.Reference, rest []syntax.Expr) {
			switch {
			case first && (m.Address.Kind == module.Resource || m.Address.Kind == module.Action) && m.Address.Kind != kind && m.Decl != nil:
				c.report(diag.InvalidReference, m.Span(), "%s takes only %ss, not %s", attribute.Name.Name, kind.Noun(), m.Address)
			case !first && !isInstanceKey(m.Root, rest):
				c.report(diag.InvalidReference, m.Span(), "a key in %s can read only count.index and each.key", attribute.Name.Name)
			}
			first = false
		})
	}
}

// isInstanceKey reports whether a reference is count.index or each.key, or may become one as it is typed.
func isInstanceKey(root *syntax.Name, steps []syntax.Expr) bool {
	wanted := map[string]string{"count": "index", "each": "key"}[root.Name]
	if wanted == "" || len(steps) == 0 {
		return wanted != ""
	}
	step, ok := steps[0].(*syntax.GetAttr)
	return ok && (step.Name.Name == wanted || step.Name.Name == "")
}

func (c *declChecker) checkActionTrigger(body *syntax.Body) {
	for _, name := range [...]string{"events", "actions"} {
		if elements, isList := elementsOf(body.Attribute(name)); isList && len(elements) == 0 {
			c.report(diag.InvalidArgument, body.Attribute(name).Value.Range(), "%s cannot be empty", name)
		}
	}
	if actions := body.Attribute("actions"); actions != nil {
		c.checkTriggerList(actions, module.Action)
	}
	events, _ := elementsOf(body.Attribute("events"))
	seen := map[string]bool{}
	for _, event := range events {
		if name, ok := event.(*syntax.Name); ok && seen[name.Name] {
			c.report(diag.InvalidArgument, name.Span, "the event %s is listed twice", name.Name)
		} else if ok {
			seen[name.Name] = true
		}
	}
}

// checkImportProvider checks that an import block names a provider only where its target cannot, or names the same one.
func (c *declChecker) checkImportProvider() {
	own, to := c.enter("provider"), c.decl.Body.Attribute("to")
	if own == nil || to == nil {
		return
	}
	c.unit.volatile = true
	t := readTarget(to.Value)
	if len(t) > 1 {
		c.report(diag.InvalidArgument, own.Name.Span, "an import into a module cannot name a provider").
			explain("The module's providers argument decides it.")
	}
	if len(t) != 1 {
		return
	}
	resource := c.Module.Lookup(t[0].Address)
	if resource == nil || resource.Kind != module.Resource || resource.Body.Partial {
		return
	}
	if theirs := resource.Body.Attribute("provider"); theirs == nil || providerAddress(theirs.Value) != providerAddress(own.Value) {
		c.report(diag.InvalidArgument, own.Name.Span,
			"an import block can name a provider only if %s names the same one", resource.Address).
			explain("The resource's own provider is used, so this argument can go.").
			relate(resource.NameAt(), "declared here")
	}
}

func (c *declChecker) checkRemovedModule() {
	from := c.enter("from")
	if from == nil {
		return
	}
	t := readTarget(from.Value)
	if t == nil || t.Last().Kind == module.Resource {
		return
	}
	if kind := t.Last().Kind; kind != module.Call {
		c.report(diag.InvalidReference, from.Value.Range(), "a removed block takes a resource or a module, not a %s", kind.Noun())
		return
	}
	for _, block := range c.decl.Body.Blocks {
		if name := block.Type.Name; name == "provisioner" || name == "connection" {
			c.report(diag.UnknownBlock, block.Type.Span, "a removed block can have a %s only if it removes a resource", name)
		}
	}
}

// checkExperiments reports the experiments that have ended or never were. Some releases may ignore the argument.
func (c *declChecker) checkExperiments(ignoredBy release.Set) {
	elements, _ := elementsOf(c.enter("experiments"))
	for _, element := range elements {
		name, ok := element.(*syntax.Name)
		if !ok || c.Module.Newer {
			continue
		}
		trial, known := releasesOfExperiments[name.Name]
		if !known {
			trial = release.None
		}
		refusedBy := release.All.Without(trial).Without(ignoredBy)
		f := c.reportIfRefused(refusedBy, diag.InvalidArgument, name.Span,
			"current releases of Terraform refuse the experiment %s", name.Name)
		// The module may well be for the old release that had the experiment.
		if c.Module.Has(trial) {
			f.demote()
		}
	}
}

// allowRemovedBackend accepts a type of backend that the module's releases still have.
func (c *declChecker) allowRemovedBackend() {
	backend := c.decl.Body.Block("backend")
	if backend != nil && slices.Contains(lang.RemovedBackends, backend.Label(0)) && !c.Module.Has(release.Inherited("1.3")) {
		c.unit.findings = slices.DeleteFunc(c.unit.findings, func(f finding) bool { return f.Span == backend.Labels[0].Span })
	}
}

func (c *declChecker) checkPrerelease() {
	attribute := c.enter("required_version")
	if text := c.textArgument("required_version"); strings.Contains(text, "-") && module.IsConstraint(text) {
		c.reportIfRefused(release.Terraform("1.3"), diag.InvalidArgument, attribute.Value.Range(),
			"required_version cannot name a prerelease")
	}
}

func (c *declChecker) checkProviderMeta() {
	for _, block := range c.decl.Body.Blocks {
		if block.Type.Name != "provider_meta" || len(block.Labels) != 1 {
			continue
		}
		c.checkProviderName(block.Labels[0])
		for _, attribute := range block.Body.Attributes {
			if !astutil.Any(attribute.Value, astutil.Is[*syntax.Bad]) {
				c.constantValue(attribute.Value, types.Any, subject{"the argument", attribute.Name.Name})
			}
		}
	}
}

// isRegistrySource reports whether a module's source has the form [host/]namespace/name/system, with any folder after two slashes.
func isRegistrySource(source string) bool {
	address, _, _ := strings.Cut(source, "//")
	parts := strings.Split(address, "/")
	if len(parts) == 4 {
		host := parts[0]
		isHostname := strings.Contains(host, ".") && !strings.ContainsAny(host, "@?") && !strings.Contains(host, "::") &&
			host[0] != '-' && host[0] != '.'
		if !isHostname || host == "github.com" || host == "bitbucket.org" {
			return false
		}
		parts = parts[1:]
	}
	return len(parts) == 3 && !slices.ContainsFunc(parts, func(part string) bool { return part == "" || strings.ContainsAny(part, ".:?@") })
}
