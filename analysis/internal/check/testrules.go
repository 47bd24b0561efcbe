package check

import (
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/lang/release"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
	"tfls/schema"
)

// overriddenKinds says what each type of override block stands in for.
var overriddenKinds = map[string]module.Kind{
	"override_resource": module.Resource,
	"override_data":     module.Data,
	"override_module":   module.Call,
}

// checkTestRules applies the rules of decoding to the blocks in a body of a test or mock file, and to those within them.
func (c *evaluator) checkTestRules(body *syntax.Body) {
	first := map[string]syntax.Span{}
	for _, block := range body.Blocks {
		if name := uniqueName(block); name != "" {
			if earlier, repeated := first[name]; repeated {
				c.report(diag.DuplicateDeclaration, headerOf(block), "%s is declared twice", name).
					relate(syntax.Location{Path: c.file.Path, Span: earlier}, "first declared here")
			} else {
				first[name] = headerOf(block)
			}
		}
		switch block.Type.Name {
		case "run":
			c.checkRunRules(block)
			c.checkTestRules(block.Body)
		case "provider", "mock_provider":
			c.checkTestProvider(block)
		case "override_resource", "override_data", "override_module":
			c.checkOverriddenKind(block)
		}
	}
}

// uniqueName names what a block declares, if a body may declare that only once.
func uniqueName(block *syntax.Block) string {
	if block.Body.Partial {
		return ""
	}
	switch kind := block.Type.Name; kind {
	case "provider", "mock_provider":
		return module.AddressOf(module.ProviderConfig, block).String()
	case "variable", "mock_resource", "mock_data":
		return "the " + kind + " " + block.Label(0)
	case "override_resource", "override_data", "override_module":
		if target := constantTarget(block.Body.Attribute("target")); target != "" {
			return "the " + kind + " of " + target
		}
	}
	return ""
}

func (c *evaluator) checkTestProvider(block *syntax.Block) {
	if len(block.Labels) == 1 {
		c.checkProviderName(block.Labels[0])
	}
	alias := module.StringArgument(block.Body, "alias")
	if alias != "" && !module.IsIdentifier(alias) {
		c.report(diag.InvalidLabel, block.Body.Attribute("alias").Value.Range(), "%q is not a valid name", alias)
	}
	if forEach := block.Body.Attribute("for_each"); forEach != nil && block.Body.Attribute("alias") == nil && !block.Body.Partial {
		c.report(diag.InvalidArgument, forEach.Name.Span, "a provider block with for_each needs an alias")
	}
	if block.Type.Name == "mock_provider" {
		c.checkTestRules(block.Body)
	} else if version := block.Body.Attribute("version"); version != nil {
		c.reportIfRefused(release.Terraform("1.9"), diag.InvalidArgument, version.Name.Span,
			"a provider block in a test file takes no version").
			explain("The module under test decides it.")
	}
}

func (c *evaluator) checkOverriddenKind(block *syntax.Block) {
	attribute := block.Body.Attribute("target")
	if attribute == nil {
		return
	}
	wanted := overriddenKinds[block.Type.Name]
	if t := readTarget(attribute.Value); t != nil && t.Last().Name != "" && t.Last().Kind != wanted {
		c.report(diag.InvalidReference, attribute.Value.Range(),
			"%s stands in for a %s, not a %s", block.Type.Name, wanted.Noun(), t.Last().Kind.Noun())
	}
}

func (c *evaluator) checkRunRules(run *syntax.Block) {
	if len(run.Labels) == 1 && !module.IsIdentifier(run.Label(0)) && !run.Body.Partial {
		c.report(diag.InvalidLabel, run.Labels[0].Span, "%q is not a valid name", run.Label(0)).
			explain("Later runs read its outputs by this name, so it must be an identifier.")
	}
	if call := run.Body.Block("module"); call != nil {
		address := module.StringArgument(call.Body, "source")
		if address != "" && !source.IsLocal(address) && !isRegistrySource(address) {
			c.report(diag.InvalidArgument, call.Body.Attribute("source").Value.Range(), "a run takes only a local or a registry module")
		}
	}
	if options := run.Body.Block("plan_options"); options != nil {
		c.checkRefresh(options.Body)
	}
	failures, _ := elementsOf(run.Body.Attribute("expect_failures"))
	for _, failure := range failures {
		c.eachReference(failure, func(m resolve.Reference) {
			if m.Address.Kind == module.Local || m.Address.Kind == module.Call {
				c.report(diag.InvalidReference, m.Span(),
					"a %s has no conditions, so no failure can be expected of it", m.Address.Kind.Noun())
			}
		})
	}
	for _, item := range module.PassedProviders(run.Body) {
		c.checkRunProvider(item)
	}
}

func (c *evaluator) checkRefresh(options *syntax.Body) {
	mode, refresh := options.Attribute("mode"), options.Attribute("refresh")
	if mode == nil || refresh == nil {
		return
	}
	keyword, _ := mode.Value.(*syntax.Name)
	if refreshes, known := c.peekConstant(refresh.Value).AsBool(); known && !refreshes && keyword != nil && keyword.Name == "refresh-only" {
		c.report(diag.InvalidArgument, refresh.Value.Range(), "refresh cannot be false in the mode refresh-only")
	}
}

// checkRunProvider checks that the test file declares a provider that a run passes on.
func (c *evaluator) checkRunProvider(item syntax.Item) {
	given := providerAddress(item.Value)
	declares := func(block *syntax.Block) bool { return uniqueName(block) == given.String() || block.Body.Partial }
	if given.Type != "" && !c.file.Partial && !slices.ContainsFunc(c.file.Body.Blocks, declares) {
		c.reportIfRefused(release.OnlyTerraform, diag.UndeclaredName, item.Value.Range(), "the test file does not declare %s", given)
	}
}

// checkTestProviderTypes checks that all runs take each of the file's providers for the same one. Its first use decides which it is.
func (c *evaluator) checkTestProviderTypes(subjects map[*syntax.Block]*Checker) {
	decided := map[string]schema.Address{}
	use := func(name string, as schema.Address, at syntax.Span, mustAgree bool) {
		if first, used := decided[name]; !used {
			decided[name] = as
		} else if mustAgree && areDifferentProviders(first, as) {
			c.report(diag.InvalidArgument, at, "the provider %s is used as %s here, but as %s before", name, as, first)
		}
	}
	for _, run := range c.file.Body.Blocks {
		subject := subjects[run]
		if subject == nil || subject.Module.Partial || subject.Module.Generated {
			continue
		}
		passed := module.PassedProviders(run.Body)
		for _, item := range passed {
			if inModule, given := providerAddress(item.Key), providerAddress(item.Value); inModule.Type != "" && given.Type != "" {
				use(given.Type, sourceOfProvider(subject.Module, inModule.Type), item.Value.Range(), true)
			}
		}
		if len(passed) > 0 {
			continue
		}
		// With no list, the providers are matched by name.
		for _, block := range c.file.Body.Blocks {
			provider := subject.Module.Providers[block.Label(0)]
			if strings.HasSuffix(block.Type.Name, "provider") && provider != nil && provider.Required.Path != "" {
				use(provider.Name, provider.Request.Address, headerOf(run), subject == c.Checker)
			}
		}
	}
}
