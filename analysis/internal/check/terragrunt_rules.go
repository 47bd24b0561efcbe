package check

import (
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

func init() {
	rulesOf[lang.ArgumentKind] = kindRules{head: (*declChecker).argumentHead}
	rulesOf[lang.IncludeKind] = kindRules{body: (*declChecker).checkInclude}
	rulesOf[lang.DependencyKind] = kindRules{head: (*declChecker).sharedHead, body: (*declChecker).checkDependency}
	rulesOf[lang.FeatureKind] = kindRules{head: (*declChecker).sharedHead}
	rulesOf[lang.SectionKind] = kindRules{body: (*declChecker).checkSection}
	rulesOf[lang.UnitKind] = kindRules{body: (*declChecker).checkStackMember}
	rulesOf[lang.SubstackKind] = rulesOf[lang.UnitKind]
}

// sharedHead types a dependency or a feature flag, with the blocks of the same name in the unit's other files.
func (c *declChecker) sharedHead() {
	t := c.Terragrunt
	c.unit.value = t.sharedValue(c.Checker, c.decl.Address)
	if mocks := c.decl.Body.Attribute("mock_outputs"); mocks != nil && c.isRecording() {
		c.expect(mocks.Value, t.mocksConstraint(t.sharedDeclarations(c.Checker, c.decl.Address)))
	}
}

// argumentHead types a top-level argument.
func (c *declChecker) argumentHead() {
	attribute := c.decl.Body.Attributes[0]
	arg, _ := c.decl.Def.Body.Arg(c.decl.Name)
	if arg != nil && arg.Use == lang.Keyword {
		c.keyword(attribute.Value, arg)
		return
	}
	c.unit.value = c.eval(attribute.Value)
	if arg == nil {
		return
	}
	what := subject{"the argument", c.decl.Name}
	if arg.Deprecated != "" {
		c.report(diag.Deprecated, attribute.Name.Span, "%s is deprecated", what).explain(arg.Deprecated)
	}
	if arg.Sensitive {
		c.unit.value = c.unit.value.Mark(types.Private)
	}
	c.convert(attribute.Value, c.unit.value, arg.Type, what, nil)
	if c.Terragrunt != nil && c.decl.Name == "inputs" && c.isRecording() {
		c.expect(attribute.Value, c.Terragrunt.inputsConstraint(c.Checker))
	}
}

// checkChoices checks the strings that must be one of a few.
func (c *declChecker) checkChoices() {
	for _, attribute := range c.decl.Body.Attributes {
		arg, _ := c.decl.Def.Body.Arg(attribute.Name.Name)
		if arg == nil || arg.Choices == nil {
			continue
		}
		if text, known := c.peek(attribute.Value).AsString(); known && !slices.Contains(arg.Choices, text) {
			f := c.report(diag.InvalidArgument, attribute.Value.Range(), "%s must be one of %s", attribute.Name.Name, strings.Join(arg.Choices, ", "))
			if c.decl.Kind == lang.DependencyKind {
				f.explain("Terragrunt fails once it has both outputs and mocks to merge.").demote()
			}
		}
	}
}

func (c *declChecker) checkInclude() {
	c.checkChoices()
	t, path := c.Terragrunt, c.decl.Body.Attribute("path")
	if c.Module != t.Own.Module {
		c.report(diag.UnknownBlock, headerOf(c.decl.Block), "an included file cannot include another").
			explain("Include both files from the unit.")
		return
	}
	for _, included := range t.includes {
		if included.decl == c.decl && included.path != "" && !c.Host.Exists(included.path) {
			c.reportAbsent(diag.MissingFile, path.Value.Range(), "file", included.path)
		}
	}
}

func (c *declChecker) checkDependency() {
	c.checkChoices()
	t := c.Terragrunt
	blocks := t.sharedDeclarations(c.Checker, c.decl.Address)
	if len(blocks) == 0 || t.open {
		return
	}
	block, found := setter(blocks, "config_path")
	switch {
	case !isEnabled(blocks):
	case !found && len(c.unit.findings) == 0:
		c.report(diag.MissingArgument, headerOf(c.decl.Block), `the argument "config_path" is required`)
	case block.decl == c.decl:
		mark := len(c.unit.findings)
		c.checkUnitPath(block.body.Attribute("config_path").Value, block.value("config_path"))
		if c.hasFindingsSince(mark) && slices.ContainsFunc(blocks, maySkipOutputs) {
			c.unit.findings[mark].explain("With skip_outputs, the unit still runs by itself.").demote()
		}
	}
}

// isEnabled reports whether a dependency is certain to count.
func isEnabled(blocks []written) bool {
	return !slices.ContainsFunc(blocks, func(block written) bool { return !block.is("enabled", true, true) })
}

// checkUnitPath checks that a path leads to a unit or a stack.
func (c *declChecker) checkUnitPath(expr syntax.Expr, value *types.Type) {
	t := c.Terragrunt
	switch path := t.locate(value); {
	case path == "":
	case !c.Host.Exists(path):
		c.reportAbsent(diag.MissingModule, expr.Range(), "folder", path)
	case t.host.IsDir(path) && t.host.ConfigIn(path) == "" && !t.Template:
		c.report(diag.MissingModule, expr.Range(), "the folder %q holds no %s", c.relativePath(path), lang.TerragruntFile).
			explain("This works only where Terragrunt is told to read a file of another name.").demote()
	}
}

func (c *declChecker) checkSection() {
	c.checkChoices()
	if c.Terragrunt.Read {
		return
	}
	switch c.decl.Block.Type.Name {
	case "terraform":
		c.checkUnitSource()
	case "dependencies":
		if paths := c.decl.Body.Attribute("paths"); paths != nil {
			items, _ := c.peek(paths.Value).Items()
			for i, item := range items {
				c.checkUnitPath(narrow(paths.Value, []types.Step{{Index: i}}), item)
			}
		}
	}
}

func (c *declChecker) checkUnitSource() {
	t := c.Terragrunt
	block, found := setter(t.blocks("terraform"), "source")
	if !found || block.decl != c.decl || t.open && c.Module != t.Own.Module {
		return
	}
	source := t.Source()
	if source.Dir == "" || source.Guessed {
		return
	}
	if !c.Host.Exists(source.Dir) {
		c.reportAbsent(diag.MissingModule, source.At.Span, "folder", source.Dir)
	}
	if version := c.decl.Body.Attribute("version"); version != nil && block.value("version") != nil {
		c.report(diag.UnknownArgument, version.Name.Span, "a local module has no versions: version is for a tfr:// source")
	}
}

func (c *declChecker) checkStackMember() {
	for i := range c.unit.findings {
		f := &c.unit.findings[i]
		meant, _ := c.decl.Def.Body.Arg(f.meant)
		if (f.Code == diag.UnknownArgument || f.Code == diag.UnknownBlock) && (meant == nil || !meant.Required) {
			f.explain("Terragrunt ignores it.").demote()
		}
	}
	member := c.Terragrunt.member(c.decl)
	if member.Source.Dir != "" && !c.Host.Exists(member.Source.Dir) {
		c.reportAbsent(diag.MissingModule, member.Source.At.Span, "folder", member.Source.Dir)
	}
}
