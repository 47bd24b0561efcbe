package module

import (
	"hash/maphash"
	"maps"
	"slices"
	"strconv"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/parse"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/syntax"
	"tfls/schema"
)

// readSettings finds the providers and their schemas, which JSON files need before they can be read in full.
func (m *Module) readSettings(files []*parse.Result, env Environment) {
	m.Providers = map[string]*Provider{}
	seen := map[string]syntax.Location{}
	for _, file := range files {
		for _, block := range file.File.Body.Blocks {
			if block.Type.Name == "terraform" {
				m.readTerraformBlock(file.File, block.Body)
				m.checkUnique(file.File, block.Body, seen)
			}
			if m.Language.KindOf(block.Type.Name) == lang.RequirementsKind {
				m.requireAll(file.File, block.Body)
			}
		}
	}
	for _, file := range files {
		language := m.LanguageOf(file.File.Path)
		for _, block := range file.File.Body.Blocks {
			m.implyProviders(file.File, block, language)
			m.Root = m.Root || !env.Called && block.Type.Name == "provider" && hasSettings(block.Body)
		}
	}
	// Nothing in a stack's own files says whether it is deployed or embedded.
	m.Root = m.Root && m.Language != lang.Stack
	m.readReleases(files)
	constraints := map[schema.Address][]string{}
	for _, name := range slices.Sorted(maps.Keys(m.Providers)) {
		address := m.Providers[name].Request.Address
		constraints[address] = append(constraints[address], m.Providers[name].ConstraintTexts()...)
	}
	for _, provider := range m.Providers {
		request := &provider.Request
		request.Constraints = slices.Concat(constraints[request.Address], env.Constraints[request.Address])
		slices.Sort(request.Constraints)
		request.Constraints = slices.Compact(request.Constraints)
		request.Locked = schema.LockedVersion(env.Locks, request.Address)
		provider.Choice = m.doubtSchemas(env.Library.Choose(*request))
	}
}

// SchemasChanged reports whether a provider would now get another schema, as after a sync.
func (m *Module) SchemasChanged(library *schema.Library) bool {
	for _, provider := range m.Providers {
		if m.doubtSchemas(library.Choose(provider.Request)) != provider.Choice {
			return true
		}
	}
	return false
}

func (m *Module) readTerraformBlock(file *syntax.File, body *syntax.Body) {
	for _, block := range body.Blocks {
		switch block.Type.Name {
		case "backend", "cloud":
			m.Root = true
		case "required_providers":
			m.requireAll(file, block.Body)
		}
	}
}

func (m *Module) requireAll(file *syntax.File, requirements *syntax.Body) {
	for _, entry := range requirements.Attributes {
		m.require(file, entry)
	}
}

// onlyOne maps the blocks that a module may have once to what they are called in a message.
var onlyOne = map[string]string{
	"backend":            "backend or cloud",
	"cloud":              "backend or cloud",
	"required_providers": "required_providers",
	"encryption":         "encryption",
}

func (m *Module) checkUnique(file *syntax.File, body *syntax.Body, seen map[string]syntax.Location) {
	for _, block := range body.Blocks {
		what := onlyOne[block.Type.Name]
		if block.Type.Name == "provider_meta" {
			what = "provider_meta " + strconv.Quote(block.Label(0))
		}
		key := what
		// An override file replaces what came before it, so only a repeat within it counts.
		if overrideRank(file) > 0 {
			key = block.Type.Name + " in " + file.Path
		}
		mergesFreely := overrideRank(file) > 0 && (what == "required_providers" || block.Type.Name == "provider_meta")
		if what == "" || mergesFreely || block.Body.Partial {
			continue
		}
		if first, repeated := seen[key]; repeated {
			m.report(diag.DuplicateDeclaration, file, block.Type.Span, "a module can have only one %s block", what).Related =
				[]diag.Related{{Location: first, Message: "the first is here"}}
		} else {
			seen[key] = syntax.Location{Path: file.Path, Span: block.Type.Span}
		}
	}
}

// provider returns the provider with a local name, implying it if it is not required.
func (m *Module) provider(name string) *Provider {
	if m.Providers[name] == nil {
		implied := name
		if name == "terraform" {
			implied = "terraform.io/builtin/terraform"
		}
		address, err := schema.ParseAddress(implied)
		if err != nil {
			address = schema.Address{Name: name}
		}
		m.Providers[name] = &Provider{Name: name, Request: schema.Request{Address: address}}
	}
	return m.Providers[name]
}

func (m *Module) require(file *syntax.File, entry *syntax.Attribute) {
	delete(m.Providers, entry.Name.Name)
	provider := m.provider(entry.Name.Name)
	provider.Required = syntax.Location{Path: file.Path, Span: entry.Name.Span}
	if name := entry.Name.Name; !IsProviderName(name) && file.Dialect != syntax.Legacy && m.Language != lang.Stack {
		m.report(diag.InvalidLabel, file, entry.Name.Span, "%q is not a valid name for a provider", name).Detail = ProviderNameRule
	}
	object, ok := entry.Value.(*syntax.Object)
	if !ok {
		m.constrain(provider, file, entry.Value)
		return
	}
	for _, item := range object.Items {
		switch key, _ := syntax.StringOf(item.Key); key {
		case "version":
			m.constrain(provider, file, item.Value)
		case "source":
			m.setSource(provider, file, item.Value)
		case "configuration_aliases":
			m.setAliases(provider, file, item.Value)
		default:
			if !astutil.Is[*syntax.Bad](item.Value) {
				m.report(diag.UnknownArgument, file, item.Key.Range(), "a provider requirement takes only source, version and configuration_aliases").
					Suggest(syntax.Ident{Span: item.Key.Range(), Name: key}, []string{"source", "version", "configuration_aliases"})
			}
		}
	}
}

func (m *Module) constrain(provider *Provider, file *syntax.File, expr syntax.Expr) {
	text, ok := syntax.StringOf(expr)
	switch {
	case ok && IsConstraint(text):
		provider.addConstraint(text, file, expr)
	case ok && strings.TrimSpace(text) == "", astutil.Is[*syntax.Bad](expr):
	default:
		if _, isNumber := expr.(*syntax.Literal); ok || !isNumber {
			m.report(diag.InvalidArgument, file, expr.Range(), `a provider's version is a constant constraint such as "~> 1.2"`)
		}
	}
}

func (m *Module) setSource(provider *Provider, file *syntax.File, expr syntax.Expr) {
	text, _ := syntax.StringOf(expr)
	address, err := schema.ParseAddress(text)
	if err != nil {
		address = schema.Address{Name: provider.Name}
		if !astutil.Is[*syntax.Bad](expr) {
			m.report(diag.InvalidArgument, file, expr.Range(), `a provider's source is a constant address such as "hashicorp/aws"`)
		}
	}
	if err == nil && strings.HasPrefix(address.Name, "terraform-") {
		m.report(diag.InvalidArgument, file, expr.Range(), `a provider's type cannot start with "terraform-"`).Detail =
			"Leave out the terraform-provider- that starts the name of its repository."
	}
	provider.Request.Address = address
}

func (m *Module) setAliases(provider *Provider, file *syntax.File, expr syntax.Expr) {
	list, ok := expr.(*syntax.Tuple)
	if !ok {
		list = &syntax.Tuple{Elements: []syntax.Expr{&syntax.Paren{Span: expr.Range(), Inner: expr}}}
	}
	for _, element := range list.Elements {
		if name, alias := ProviderRef(element); name.Name == provider.Name {
			provider.Aliases = append(provider.Aliases, alias.Name)
		} else if !astutil.Is[*syntax.Bad](element) && !astutil.Is[*syntax.Bad](expr) {
			m.report(diag.InvalidArgument, file, element.Range(), "configuration_aliases is a list of names such as %s.other", provider.Name)
		}
	}
}

// ProviderRef reads `name`, `name.alias` or `name.alias[key]`, quoted or not. Name is empty for anything else.
func ProviderRef(expr syntax.Expr) (name, alias syntax.Ident) {
	switch expr := expr.(type) {
	case *syntax.Name:
		return syntax.Ident{Span: expr.Span, Name: expr.Name}, alias
	case *syntax.GetAttr:
		if root, ok := expr.Source.(*syntax.Name); ok {
			return syntax.Ident{Span: root.Span, Name: root.Name}, expr.Name
		}
	case *syntax.Index:
		if _, ok := expr.Source.(*syntax.GetAttr); ok {
			return ProviderRef(expr.Source)
		}
	case *syntax.Literal:
		if expr.Value.IsNull() {
			return syntax.Ident{Span: expr.Span, Name: "null"}, alias // the keyword is also the name of a provider
		}
		if text, ok := syntax.StringOf(expr); ok {
			name.Name, alias.Name, _ = strings.Cut(text, ".")
			name.Span, alias.Span = expr.Span, expr.Span
			if expr.End-expr.Start == len(text)+2 {
				name.Span = syntax.Span{Start: expr.Start + 1, End: expr.Start + 1 + len(name.Name)}
				alias.Span = syntax.Span{Start: expr.End - 1 - len(alias.Name), End: expr.End - 1}
			}
		}
	}
	return name, alias
}

// ProviderName returns the local name of the provider that a resource's type and body select.
func ProviderName(typeName string, body *syntax.Body) string {
	if attribute := body.Attribute("provider"); attribute != nil {
		if name, _ := ProviderRef(attribute.Value); name.Name != "" {
			return name.Name
		}
	}
	return ImpliedProvider(typeName)
}

// ImpliedProvider returns the local name of the provider that a resource type implies.
func ImpliedProvider(typeName string) string {
	prefix, _, _ := strings.Cut(typeName, "_")
	return prefix
}

func (m *Module) implyProviders(file *syntax.File, block *syntax.Block, language *lang.Language) {
	switch kind := language.KindOf(block.Type.Name); {
	case len(block.Labels) == 0:
	case kind.HasType():
		m.provider(ProviderName(block.Label(0), block.Body))
	case kind == Check:
		for _, nested := range block.Body.Blocks {
			m.implyProviders(file, nested, language)
		}
	case kind == lang.StackProviderKind:
		m.provider(block.Label(0))
	case kind == ProviderConfig:
		provider := m.provider(block.Label(0))
		if constraint := StringArgument(block.Body, "version"); IsConstraint(constraint) {
			if overrideRank(file) > 0 {
				provider.Constraints = nil
			}
			provider.addConstraint(constraint, file, block.Body.Attribute("version").Value)
		}
	}
}

func hasSettings(provider *syntax.Body) bool {
	return len(provider.Blocks) > 0 || slices.ContainsFunc(provider.Attributes, func(a *syntax.Attribute) bool {
		return a.Name.Name != "alias" && a.Name.Name != "version"
	})
}

func (m *Module) assignProviders() {
	for _, decl := range m.Decls {
		switch {
		case decl.Kind.HasType():
			decl.Provider = m.Providers[ProviderName(decl.Type, decl.Body)]
		case decl.Kind == ProviderConfig, decl.Kind == lang.StackProviderKind:
			decl.Provider = m.Providers[decl.Type]
		}
		if decl.Provider != nil && decl.Provider.FirstUse == nil {
			decl.Provider.FirstUse = decl
		}
	}
}

func (m *Module) providersDigest() (digest uint64) {
	for name, provider := range m.Providers {
		digest += maphash.Comparable(seed, [...]any{
			name, provider.Request.Address, provider.Choice, provider.Required.Path != "", strings.Join(provider.Aliases, " "),
		})
	}
	return digest
}

// PassedProviders returns the entries of a body's providers argument.
func PassedProviders(body *syntax.Body) []syntax.Item {
	if attribute := body.Attribute("providers"); attribute != nil {
		if object, ok := attribute.Value.(*syntax.Object); ok {
			return object.Items
		}
	}
	return nil
}
