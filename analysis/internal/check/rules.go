package check

import (
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/lang/release"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// checkRules checks what Terraform asks of a kind of block, beyond what its table says.
func (c *declChecker) checkRules(head *unit) {
	if c.isInstance() || c.decl.Body.Partial {
		return
	}
	switch c.decl.Kind {
	case module.Variable:
		c.checkDefault(head.variable)
	case module.Call:
		c.checkSource()
		c.checkPassedOnce()
		if head.child != nil {
			c.checkChildRules(head.child)
			c.checkPassedProviders(head.child)
		}
	case module.Import:
		c.checkImportKey()
	case module.Settings:
		c.checkEncryption()
		c.checkConstraint("required_version")
		c.withdrawInReplacedBackend()
	case module.ProviderConfig:
		c.demoteInUnusedProvider()
		if attribute := c.enter("for_each"); attribute != nil && c.decl.Name == "" {
			c.report(diag.InvalidArgument, attribute.Name.Span, "a provider block with for_each needs an alias")
		}
		if attribute := c.enter("alias"); attribute != nil && c.decl.Name != "" && !module.IsIdentifier(c.decl.Name) {
			c.report(diag.InvalidLabel, attribute.Value.Range(), "%q is not a valid name", c.decl.Name)
		}
	case module.Removed:
		for _, block := range c.decl.Body.Blocks {
			if block.Type.Name == "provisioner" && !resolve.RunsOnDestroy(block) && !block.Body.Partial {
				c.report(diag.InvalidArgument, headerOf(block), "a provisioner in a removed block needs when = destroy")
			}
		}
	}
	c.checkDecoding()
	c.file = c.decl.File
}

// checkDefault warns of a default that the variable's own rules reject. An empty one is a way to make
// the variable required, and so is a bool, which makes each caller opt in.
func (c *declChecker) checkDefault(variable *Variable) {
	attribute := c.enter("default")
	if attribute == nil || c.decl.Body.Block("validation") == nil || variable.Default.IsNull() || variable.Default.Kind() == types.Bool {
		return
	}
	if text, ok := variable.Default.AsString(); ok && text == "" {
		return
	}
	if length, known := variable.Default.Length(); known && length == 0 {
		return
	}
	for _, rejection := range c.rejections(c.decl, nil) {
		c.report(diag.FailedCondition, attribute.Value.Range(), "the default of %s", rejection.Summary).
			explain("The module fails unless it is given another value.").relate(rejection.Location, "the rule that it fails").demote()
	}
}

func (c *declChecker) checkConstraint(name string) {
	if attribute := c.enter(name); attribute != nil {
		if text, ok := syntax.StringOf(attribute.Value); ok && strings.TrimSpace(text) != "" && !module.IsConstraint(text) {
			c.report(diag.InvalidArgument, attribute.Value.Range(), `%q is not a version constraint such as ">= 1.2, < 2.0"`, text)
		}
	}
}

func (c *declChecker) checkSource() {
	c.checkConstraint("version")
	address := c.textArgument("source")
	if (address == "." || address == "..") && c.file.Dialect != syntax.Legacy {
		value := c.enter("source").Value
		c.report(diag.MissingModule, value.Range(), "a local path starts with ./ or ../, so write %q", address+"/")
	}
	switch attribute := c.enter("version"); {
	case c.textArgument("version") == "" || address == "":
	case source.IsLocal(address):
		c.report(diag.InvalidArgument, attribute.Name.Span, "a local module has no versions: version is for a module from a registry")
	case !isRegistrySource(address) && !lacksPathPrefix(address):
		c.reportIfRefused(release.All, diag.InvalidArgument, attribute.Name.Span,
			"version is for a module from a registry, and this source is no registry address").
			explain("A git source picks its version with ?ref=.")
	}
}

func (c *declChecker) checkPassedOnce() {
	first := map[module.Address]bool{}
	c.enter("providers")
	for _, item := range module.PassedProviders(c.decl.Body) {
		address := providerAddress(item.Key)
		if first[address] && address.Type != "" {
			c.report(diag.DuplicateArgument, item.Key.Range(), "%s is passed twice", address)
		}
		first[address] = true
	}
}

// lacksPathPrefix reports whether a source can only be meant as a folder, though it does not start as one must.
func lacksPathPrefix(source string) bool {
	address, _, _ := strings.Cut(source, "//")
	parts := strings.Split(address, "/")
	return source != "" && len(parts) != 3 && parts[0] != "" && !strings.ContainsAny(parts[0], `.:\~@`)
}

func (c *declChecker) checkImportKey() {
	id, identity := c.decl.Body.Attribute("id"), c.decl.Body.Attribute("identity")
	misspelt := slices.ContainsFunc(c.unit.findings, func(f finding) bool { return f.Code == diag.UnknownArgument })
	switch {
	case id != nil && identity != nil:
		c.report(diag.InvalidArgument, identity.Name.Span, "an import block takes id or identity, not both")
	case id == nil && identity == nil && !misspelt:
		c.report(diag.MissingArgument, headerOf(c.decl.Block), `the argument "id" is required`)
	}
}

// checkSubject checks that a condition tests something, as Terraform requires.
func (c *bodyChecker) checkSubject(condition syntax.Expr) {
	if c.isInstance() || c.repeated || astutil.Any(condition, astutil.Is[*syntax.Bad]) {
		return
	}
	if c.decl != nil && c.decl.Kind.HasType() && c.refersTo(condition, c.decl.Address) {
		c.report(diag.Cycle, condition.Range(), "a condition cannot name %s, in which it stands", c.decl.Address).
			explain("A postcondition can read self.")
	}
	if _, text := syntax.StringOf(condition); text && c.file.Dialect == syntax.JSON {
		c.report(diag.InvalidArgument, condition.Range(), "this condition is plain text, and refers to nothing").
			explain("In JSON an expression is written inside ${...}.")
	} else if c.decl != nil && c.decl.Kind == module.Variable && !c.isStack() {
		// A name that is not declared is most likely a slip for this one.
		slip := slices.ContainsFunc(
			c.unit.findings,
			func(f finding) bool { return f.Code == diag.UndeclaredName && condition.Range().Covers(f.Span) },
		)
		if !slip && !c.refersTo(condition, c.decl.Address) && !astutil.Any(condition, indexesVar) {
			c.report(diag.InvalidArgument, condition.Range(), "a validation's condition must refer to its own variable, %s", c.decl.Address)
		}
	} else if !astutil.Any(condition, astutil.Is[*syntax.Name]) {
		c.report(diag.InvalidArgument, condition.Range(), "a condition must refer to at least one object, or it checks nothing")
	}
}

func indexesVar(node syntax.Node) bool {
	index, ok := node.(*syntax.Index)
	if !ok {
		return false
	}
	name, ok := index.Source.(*syntax.Name)
	return ok && name.Name == "var"
}
