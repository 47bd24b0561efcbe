// Package module gathers the files of one module into declarations. It infers no types, and a Module is immutable once built.
package module

import (
	"cmp"
	"path/filepath"
	"slices"
	"sync"

	"tfls/analysis/diag"
	"tfls/analysis/internal/dialect/jinja"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/lang/release"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
	"tfls/schema"
)

// Kind is what a declaration declares.
type Kind = lang.Kind

// The kinds of declaration in a module's configuration.
const (
	Variable       = lang.VariableKind
	Local          = lang.LocalKind
	Output         = lang.OutputKind
	Call           = lang.CallKind
	Resource       = lang.ResourceKind
	Data           = lang.DataKind
	Ephemeral      = lang.EphemeralKind
	Action         = lang.ActionKind
	Check          = lang.CheckKind
	ProviderConfig = lang.ProviderKind // Type is the local name, and Name the alias or ""
	Settings       = lang.SettingsKind
	Language       = lang.LanguageKind
	Moved          = lang.MovedKind
	Import         = lang.ImportKind
	Removed        = lang.RemovedKind
)

// Address identifies a declaration within its module.
type Address struct {
	Kind       Kind
	Type, Name string
}

// String formats the address as a reference does.
func (a Address) String() string {
	text := a.Kind.Prefix()
	for _, part := range [...]string{a.Type, a.Name} {
		if text == "" {
			text = part
		} else if part != "" {
			text += "." + part
		}
	}
	return text
}

// Part is one place where a declaration is written.
type Part struct {
	File  *syntax.File
	Block *syntax.Block
	// Attribute is set for a local value, whose Block is its locals block.
	Attribute *syntax.Attribute
}

// Span is the whole text of the part.
func (p Part) Span() syntax.Span {
	if p.Attribute != nil {
		return p.Attribute.Span
	}
	return p.Block.Span
}

// NameAt is where the part's own name stands, or its block type if it has none.
func (p Part) NameAt() syntax.Location {
	span := p.Block.Type.Span
	if p.Attribute != nil {
		span = p.Attribute.Name.Span
	} else if n := len(p.Block.Labels); n > 0 {
		span = p.Block.Labels[n-1].Span
	}
	return syntax.Location{Path: p.File.Path, Span: span}
}

// Decl is one declaration.
type Decl struct {
	Address
	Part             // as first declared
	Overrides []Part // from override files, in order
	// Language is that of its file, and Def describes its block.
	Language *lang.Language
	Def      *lang.Block
	// Body is the block's body with overrides merged in. It is nil for a local value.
	Body *syntax.Body
	// Index is its place in Module.Decls.
	Index int
	// Digest is equal for declarations that differ only by where they stand in their file.
	// Zero promises nothing.
	Digest uint64
	// Provider is the one that defines a resource, action or provider configuration.
	Provider *Provider
	// Within is the check block that holds a scoped data source.
	Within *Decl
	// Shadowed marks a repeat, or an override with no base. It is checked, but cannot be referred to.
	Shadowed bool

	origins map[syntax.Node]*syntax.File
}

// FileOf returns the file of an attribute or block in Body, given the file of the body around it.
func (d *Decl) FileOf(node syntax.Node, outer *syntax.File) *syntax.File {
	if d.origins != nil {
		if file := d.origins[node]; file != nil {
			return file
		}
	}
	return outer
}

// Final returns the part that gives a local value its expression.
func (d *Decl) Final() Part {
	if n := len(d.Overrides); n > 0 {
		return d.Overrides[n-1]
	}
	return d.Part
}

// Configures reports whether it is a provider block with settings. An empty one is the old way to ask a caller for a provider.
func (d *Decl) Configures() bool { return d.Kind == ProviderConfig && hasSettings(d.Body) }

// Owner names the declaration for the sites of the fields that it writes.
func (d *Decl) Owner() *types.Owner { return &types.Owner{Path: d.File.Path, Address: d.String()} }

// Provider is a provider as one module knows it.
type Provider struct {
	Name    string // local to the module
	Request schema.Request
	Choice  schema.Choice
	// Constraints are those that the module itself states. Request also has those of other modules.
	Constraints []Constraint
	// Required is its entry in required_providers; the zero value if it has none.
	Required syntax.Location
	// Aliases are the configurations that callers must pass in.
	Aliases []string
	// FirstUse is the first declaration that needs its schema, or nil.
	FirstUse *Decl
}

// Module is the declarations of one folder.
type Module struct {
	Dir      string
	Language *lang.Language
	// ID is the folder for a module of configuration, and the path of its first file for one of another language.
	ID    string
	Files []*syntax.File // override files last
	Decls []*Decl        // in source order
	// Diagnostics holds syntax errors and faults in the module's outline.
	Diagnostics []diag.Diagnostic
	Providers   map[string]*Provider
	Calls       int // how many module blocks it has
	Outputs     int // and how many outputs
	Flavor      lang.Flavor
	// Releases are those that may run it, by its flavor and its version constraints.
	Releases release.Set

	// Partial means that declarations may be missing, so an undeclared name proves nothing.
	Partial bool
	// Broken means that some text did not parse.
	Broken bool
	// Newer means that it requires a later release than tfls knows.
	Newer bool
	// Legacy means that it is judged as Terraform 0.11.
	Legacy bool
	// Root means that there is a sign that it is run directly.
	Root bool
	// Generated means that Terragrunt may add declarations to it which tfls cannot see.
	Generated bool
	// Extended means that Terragrunt runs it in a copy of its folder that has other files too.
	Extended bool
	// Digest covers all that checking a declaration depends on, besides declarations.
	Digest uint64

	// Templates is nil unless Jinja has a part in the module.
	Templates *jinja.Module

	byAddress map[Address]*Decl
	catalog   *lang.Catalog
	guided    map[string]guidedFile
	namesOnce sync.Once
	names     map[Address][]string // by kind and type
}

// Unknown returns a module of which nothing is known.
func Unknown(dir string) *Module {
	return &Module{Dir: dir, ID: dir, Language: lang.Config, Partial: true}
}

// LanguageOf returns the language of a file that is one of the module's, or is checked against it.
func (m *Module) LanguageOf(path string) *lang.Language {
	language := cmp.Or(source.KindOf(filepath.Base(path)).Language, m.Language)
	if language == lang.Config && m.Legacy {
		return lang.Legacy
	}
	return language
}

// Lookup returns the declaration with the address, or nil.
func (m *Module) Lookup(address Address) *Decl { return m.byAddress[address] }

// HomeOf returns the ID of the module that an address belongs to: this one, or the one that it extends.
func (m *Module) HomeOf(address Address) string {
	if decl := m.Lookup(address); m.Language.Extends != nil && (decl == nil || decl.Language != m.Language) {
		return m.Dir
	}
	return m.ID
}

// DeclOf returns the declaration that a block of a kind writes or overrides. It is nil for a locals block.
func (m *Module) DeclOf(kind Kind, block *syntax.Block) *Decl {
	writes := func(decl *Decl) bool {
		return decl.Block == block || slices.ContainsFunc(decl.Overrides, func(part Part) bool { return part.Block == block })
	}
	if kind == Local {
		return nil
	}
	if decl := m.Lookup(AddressOf(kind, block)); decl != nil && writes(decl) {
		return decl
	}
	if i := slices.IndexFunc(m.Decls, writes); i >= 0 {
		return m.Decls[i]
	}
	return nil
}

// Names returns the names declared with a kind and type, in source order.
func (m *Module) Names(kind Kind, typeName string) []string {
	m.namesOnce.Do(func() {
		m.names = map[Address][]string{}
		for _, decl := range m.Decls {
			if group := (Address{Kind: decl.Kind, Type: decl.Type}); !decl.Shadowed {
				m.names[group] = append(m.names[group], decl.Name)
			}
		}
	})
	return slices.Clone(m.names[Address{Kind: kind, Type: typeName}])
}

// Locate turns a site in this module into a location.
func (m *Module) Locate(site types.Site) (syntax.Location, bool) {
	for _, decl := range m.Decls {
		if site.Owner != nil && decl.File.Path == site.Owner.Path && decl.String() == site.Owner.Address {
			return syntax.Location{Path: decl.File.Path, Span: site.Span.Shift(decl.Span().Start)}, true
		}
	}
	return syntax.Location{}, false
}

// Provided returns the schema of a declaration that a provider defines, or nil.
func (m *Module) Provided(decl *Decl) *lang.Provided {
	if decl.Provider == nil {
		return nil
	}
	return m.ProvidedBy(decl.Provider, decl.Def.Section, decl.Type)
}

// ProvidedBy returns one block type of a provider's schema, or nil.
func (m *Module) ProvidedBy(provider *Provider, section schema.Kind, typeName string) *lang.Provided {
	if provider == nil {
		return nil
	}
	if section == schema.Config {
		typeName = ""
	}
	provided := m.catalog.Lookup(provider.Choice, section, typeName)
	if provided != nil && typeName == "terraform_data" && section == schema.Resource {
		return m.catalog.WithStore(provided)
	}
	return provided
}

// Contents describes the body of a block, given its type, its first label and its provider.
func (m *Module) Contents(def *lang.Block, label string, provider *Provider) *lang.Body {
	rest := lang.Unknown
	switch {
	case def.Variants != nil:
		if variant := def.Variants[label]; variant != nil {
			rest = variant
		}
	case def.Provided:
		if provided := m.ProvidedBy(provider, def.Section, label); provided != nil {
			rest = provided.Body
		}
		if def.Wrap != nil {
			return def.Wrap(rest)
		}
	default:
		return def.Body
	}
	return def.Body.With(rest)
}
