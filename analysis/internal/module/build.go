package module

import (
	"hash/maphash"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfls/analysis/diag"
	"tfls/analysis/internal/dialect/jinja"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/parse"
	"tfls/analysis/syntax"
	"tfls/schema"
)

// Environment is what a module's meaning depends on, besides its files.
type Environment struct {
	Language *lang.Language
	// ID and Templates are as in Module.
	ID        string
	Templates *jinja.Module
	Flavor    lang.Flavor
	Library   *schema.Library
	Catalog   *lang.Catalog
	// Locks are the provider versions of the root that it runs under.
	Locks map[schema.Address]string
	// Constraints are those that its callers put on provider versions.
	Constraints map[schema.Address][]string

	HasLockFile, Generated, Extended, Legacy bool
	// Called means that another module calls it, so a provider block or lock file is no sign of a root.
	Called bool
}

var seed = maphash.MakeSeed()

// Build gathers parsed files, given in name order, into a module. JSON files must
// have been parsed with Guide(nil, body), for the body of their language. Previous may be nil.
func Build(dir string, files []*parse.Result, env Environment, previous *Module) *Module {
	m := &Module{
		Dir: dir, Flavor: env.Flavor, Root: env.HasLockFile && !env.Called,
		Generated: env.Generated, Legacy: env.Legacy, catalog: env.Catalog,
	}
	m.Language, m.ID, m.Templates = env.Language, env.ID, env.Templates
	m.Extended = env.Extended || env.Generated
	if m.Legacy {
		m.Language = lang.Legacy
	}
	files = slices.Clone(files)
	slices.SortStableFunc(files, func(a, b *parse.Result) int { return overrideRank(a.File) - overrideRank(b.File) })
	if !m.Language.IsTerragrunt() {
		m.readSettings(files, env)
	}
	size := 0
	for i, file := range files {
		files[i] = m.guide(file, previous)
		size += len(files[i].File.Body.Blocks)
	}
	m.Decls, m.byAddress = make([]*Decl, 0, size), make(map[Address]*Decl, size)
	for _, file := range files {
		m.Files = append(m.Files, file.File)
		m.Diagnostics = append(m.Diagnostics, file.Diagnostics...)
		m.Partial = m.Partial || file.File.Partial
		m.Broken = m.Broken || file.File.Partial || len(file.Diagnostics) > 0
		m.addFile(file.File)
	}
	m.assignProviders()
	m.Digest = maphash.Comparable(seed, [...]any{
		m.providersDigest(), m.Flavor, m.Releases, m.Partial, m.Newer, m.Root, m.Generated, m.Extended, m.Legacy,
	})
	return m
}

func overrideRank(file *syntax.File) int {
	if name := filepath.Base(file.Path); source.IsOverride(name) && source.KindOf(name).Role == source.Config {
		return 1
	}
	return 0
}

func (m *Module) report(code *diag.Code, file *syntax.File, span syntax.Span, format string, args ...any) *diag.Diagnostic {
	m.Diagnostics = append(m.Diagnostics, code.At(file.Path, span, format, args...))
	return &m.Diagnostics[len(m.Diagnostics)-1]
}

func (m *Module) addFile(file *syntax.File) {
	language, overriding := m.LanguageOf(file.Path), overrideRank(file) > 0
	for _, attribute := range file.Body.Attributes {
		if language.Body.Args[attribute.Name.Name] != nil || language.Body.Rest != nil {
			m.addArgument(file, language, attribute)
		} else if _, halfTyped := attribute.Value.(*syntax.Bad); !halfTyped && !m.Newer {
			code, what := diag.UnknownArgument, "an argument"
			if file.Dialect == syntax.JSON {
				code, what = diag.UnknownBlock, "a key"
			}
			m.report(code, file, attribute.Name.Span, "%s named %q is not expected at the top of %s", what, attribute.Name.Name, language.Name).
				Suggest(attribute.Name, append(language.Body.BlockNames(), language.Body.ArgNames()...))
		}
	}
	for _, block := range file.Body.Blocks {
		decl := Decl{Part: Part{File: file, Block: block}, Language: language, Def: language.Body.Blocks[block.Type.Name]}
		switch {
		case !m.isWellFormed(decl.Part, language):
		case decl.Def.Declares == Local:
			m.addLocals(decl, overriding)
		case decl.Def.Declares == Check:
			m.addCheck(decl, overriding)
		default:
			m.add(AddressOf(decl.Def.Declares, block), decl, block.Digest, overriding)
		}
	}
}

// isWellFormed checks a top-level block's type and labels.
func (m *Module) isWellFormed(part Part, language *lang.Language) bool {
	block := part.Block
	def := language.Body.Blocks[block.Type.Name]
	switch {
	case def == nil && m.Newer:
		m.Partial = true
	case def == nil:
		d := m.report(diag.UnknownBlock, part.File, block.Type.Span,
			"a block of type %q is not expected at the top of %s", block.Type.Name, language.Name)
		// A misspelt block type hides a declaration, which is the same mistake.
		m.Partial = d.Suggest(block.Type, language.Body.BlockNames()) != "" || m.Partial
	case len(block.Labels) != len(def.Labels) && (len(block.Labels) > 0 || !def.OptionalLabel):
		if !block.Body.Partial {
			m.Diagnostics = append(m.Diagnostics, WrongLabels(part.File, block, def))
		}
	default:
		if m.Lacks(def.Releases) {
			m.report(diag.UnknownBlock, part.File, block.Type.Span, "%s", m.Unavailable("the "+block.Type.Name+" block", def.Releases))
		}
		for _, label := range block.Labels {
			if !IsIdentifier(label.Name) && !block.Body.Partial && !language.FreeLabels {
				m.report(diag.InvalidLabel, part.File, label.Span, "%q is not a valid name", label.Name).Detail = nameRule
			}
		}
		return true
	}
	return false
}

// WrongLabels reports a block with too few or too many labels.
func WrongLabels(file *syntax.File, block *syntax.Block, def *lang.Block) diag.Diagnostic {
	span, wanted := block.Type.Span, "no labels"
	if len(block.Labels) > len(def.Labels) {
		span = block.Labels[len(def.Labels)].Span
	}
	if len(def.Labels) > 0 {
		wanted = "a " + strings.Join(def.Labels, " and a ")
	}
	return diag.InvalidLabel.At(file.Path, span, "a %s block takes %s", block.Type.Name, wanted)
}

const nameRule = "A name starts with a letter or underscore, and holds only letters, digits, underscores and dashes."

// IsIdentifier reports whether a name can be written bare.
func IsIdentifier(name string) bool {
	for i := range len(name) {
		c := name[i]
		if letter := c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_'; !letter && (i == 0 || c != '-' && (c < '0' || c > '9')) {
			// Lexing is slow, so only unusual names get there.
			return hclsyntax.ValidIdentifier(name)
		}
	}
	return name != ""
}

// AddressOf returns the address of a block that declares something of a kind.
func AddressOf(kind Kind, block *syntax.Block) Address {
	switch {
	case kind.HasTwoLabels():
		return Address{kind, block.Label(0), block.Label(1)}
	case kind == ProviderConfig:
		return Address{kind, block.Label(0), StringArgument(block.Body, "alias")}
	}
	return Address{Kind: kind, Name: block.Label(0)}
}

// StringArgument returns the value of an argument that is a constant string, or "".
func StringArgument(body *syntax.Body, name string) string {
	if attribute := body.Attribute(name); attribute != nil {
		text, _ := syntax.StringOf(attribute.Value)
		return text
	}
	return ""
}

// addArgument declares a top-level argument as a block that holds nothing else, so that all declarations have one shape.
func (m *Module) addArgument(file *syntax.File, language *lang.Language, attribute *syntax.Attribute) {
	address := Address{Kind: lang.ArgumentKind, Name: attribute.Name.Name}
	if m.Lookup(address) != nil {
		return // the parser has reported the repeat
	}
	body := &syntax.Body{Span: attribute.Span, Attributes: []*syntax.Attribute{attribute}}
	part := Part{File: file, Block: &syntax.Block{Span: attribute.Span, Type: attribute.Name, Body: body}}
	def := &lang.Block{Body: &lang.Body{Args: language.Body.Args, Rest: language.Body.Rest, Lenient: true}}
	m.add(address, Decl{Part: part, Language: language, Def: def}, 0, false)
}

func (m *Module) addLocals(decl Decl, overriding bool) {
	part := decl.Part
	for _, nested := range part.Block.Body.Blocks {
		m.report(diag.UnknownBlock, part.File, nested.Type.Span, "a locals block holds no blocks: write %s = { ... }", nested.Type.Name)
		m.Partial = true
	}
	for _, attribute := range part.Block.Body.Attributes {
		if name := attribute.Name; part.File.Dialect == syntax.JSON && !IsIdentifier(name.Name) && !part.Block.Body.Partial {
			m.report(diag.InvalidLabel, part.File, name.Span, "%q is not a valid name", name.Name).Detail = nameRule
		}
		decl.Attribute = attribute
		digest := uint64(0)
		if part.Block.Digest != 0 {
			digest = maphash.String(seed, part.File.Text[attribute.Start:attribute.End])
		}
		m.add(Address{Kind: Local, Name: attribute.Name.Name}, decl, digest, overriding)
	}
}

func (m *Module) addCheck(decl Decl, overriding bool) {
	check := m.add(AddressOf(Check, decl.Block), decl, 0, overriding)
	for _, nested := range decl.Block.Body.Blocks {
		if nested.Type.Name == "data" && len(nested.Labels) == 2 && !overriding {
			scoped := Decl{Part: Part{File: decl.File, Block: nested}, Language: decl.Language, Def: decl.Def.Body.Blocks["data"], Within: check}
			m.add(AddressOf(Data, nested), scoped, 0, false)
		}
	}
}

// add declares a copy of written under an address.
func (m *Module) add(address Address, written Decl, digest uint64, overriding bool) *Decl {
	first, part := m.byAddress[address], written.Part
	if overriding && first != nil {
		m.override(first, part)
		return first
	}
	decl := new(written)
	decl.Address, decl.Index = address, len(m.Decls)
	m.Decls = append(m.Decls, decl)
	switch {
	case address.Kind.IsCall():
		m.Calls++
	case address.Kind == Output:
		m.Outputs++
	}
	if part.Attribute == nil {
		decl.Body = part.Block.Body
	}
	if digest != 0 {
		decl.Digest = digest ^ maphash.Comparable(seed, struct {
			Address
			path string
		}{address, part.File.Path})
	}
	switch {
	case !address.Kind.IsNamed() && address.Kind != Settings && overriding:
		m.report(diag.InvalidOverride, part.File, part.Block.Type.Span, "a %s cannot stand in an override file", address.Kind.Noun())
	case !address.Kind.IsNamed():
	case overriding && (address.Kind != ProviderConfig || address.Name != "") && !m.Partial && !m.Generated:
		decl.Shadowed, decl.Digest = true, 0
		m.report(diag.InvalidOverride, part.File, part.NameAt().Span, "there is no %s %s to override", address.Kind.Noun(), address)
	case first != nil:
		decl.Shadowed, decl.Digest = true, 0
		// The parser has reported a name that is repeated within one locals block.
		if first.Block != part.Block {
			m.report(diag.DuplicateDeclaration, part.File, part.NameAt().Span, "%s is declared twice", address).Related =
				[]diag.Related{{Location: first.NameAt(), Message: "first declared here"}}
		}
	default:
		m.byAddress[address] = decl
	}
	return decl
}
