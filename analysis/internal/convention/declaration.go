package convention

import (
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/internal/lang/release"
	"tfls/analysis/internal/lazy"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
)

// The rules about declarations, and the files that hold them.

func undocumented(kind module.Kind) func(*pass) {
	return func(p *pass) {
		for _, decl := range p.declarations(kind) {
			if description := decl.Body.Attribute("description"); description != nil {
				if text, isConstant := syntax.StringOf(description.Value); text != "" || !isConstant {
					continue
				}
			}
			p.report(decl.NameAt(), "the %s %q has no description", kind.Noun(), decl.Name)
		}
	}
}

func untypedVariable(p *pass) {
	for _, decl := range p.declarations(module.Variable) {
		if decl.Body.Attribute("type") == nil {
			p.report(decl.NameAt(), "the variable %q has no type", decl.Name)
		}
	}
}

var snakeCase = lazy.Regexp(`^[a-z][a-z0-9]*(_[a-z0-9]+)*$`)

func naming(p *pass) {
	named := p.declarations(module.Variable, module.Local, module.Output, module.Call, module.Resource, module.Data, module.Check)
	for _, decl := range named {
		if !snakeCase().MatchString(decl.Name) {
			p.report(decl.NameAt(), "the name of the %s %q is not in snake case", decl.Kind.Noun(), decl.Name)
		}
	}
}

// unusedDeclarations reports the data sources and aliased provider configurations that nothing refers to.
func unusedDeclarations(p *pass) {
	used := map[module.Address]bool{}
	for _, decl := range p.Decls {
		head, body := p.result.Reads(decl)
		for _, address := range slices.Concat(head, body) {
			used[address] = used[address] || address != decl.Address
		}
	}
	for _, reference := range p.providerReferences() {
		used[module.Address{Kind: module.ProviderConfig, Type: reference.name, Name: reference.alias}] = true
	}
	for _, decl := range p.declarations(module.Data, module.ProviderConfig) {
		if decl.Name != "" && !used[decl.Address] && !p.Newer {
			p.report(decl.NameAt(), "%s is never used", decl.Address)
		}
	}
}

// stem returns a file's name without the suffix that says which tool reads it.
func stem(file *syntax.File) string {
	name := filepath.Base(file.Path)
	return strings.TrimSuffix(name, filepath.Ext(name))
}

// topOfModule is where to report what a module lacks: at the start of the first of the named files that it has, or of any.
func (p *pass) topOfModule(stems ...string) syntax.Location {
	for _, wanted := range stems {
		if i := slices.IndexFunc(p.Files, func(file *syntax.File) bool { return stem(file) == wanted }); i >= 0 {
			return syntax.Location{Path: p.Files[i].Path}
		}
	}
	return syntax.Location{Path: p.Files[0].Path}
}

var standardFiles = []struct {
	stem  string
	holds module.Kind // zero for main.tf, which holds the rest
}{{"main", 0}, {"variables", module.Variable}, {"outputs", module.Output}}

func moduleStructure(p *pass) {
	// JSON is written by programs, which need no layout.
	if !slices.ContainsFunc(p.Files, func(file *syntax.File) bool { return file.Dialect == syntax.Native }) {
		return
	}
	for _, standard := range standardFiles {
		decls := p.declarations(standard.holds)
		if len(decls) == 0 && !slices.ContainsFunc(p.Files, func(file *syntax.File) bool { return stem(file) == standard.stem }) {
			p.report(p.topOfModule("main"), "the module has no %s.tf", standard.stem)
		}
		for _, decl := range decls {
			if decl.File.Dialect == syntax.Native && stem(decl.File) != standard.stem {
				p.report(decl.NameAt(), "the %s %q is not in %s.tf", decl.Kind.Noun(), decl.Name, standard.stem)
			}
		}
	}
}

// hasRequiredVersion also takes OpenTofu's language block, which replaces the argument.
func (p *pass) hasRequiredVersion() bool {
	return slices.ContainsFunc(p.Files, func(file *syntax.File) bool { return file.Body.Block("language") != nil }) ||
		slices.ContainsFunc(p.settingsBlocks(), func(part module.Part) bool { return part.Block.Body.Attribute("required_version") != nil })
}

func noRequiredVersion(p *pass) {
	if p.hasRequiredVersion() {
		return
	}
	at := p.topOfModule("terraform", "main")
	if blocks := p.settingsBlocks(); len(blocks) > 0 {
		at = blocks[0].NameAt()
	}
	p.report(at, "the module has no required_version")
}

// settingsBlocks lists the terraform blocks, those of override files last.
func (p *pass) settingsBlocks() (parts []module.Part) {
	for _, file := range p.Files {
		for _, block := range file.Body.Blocks {
			if block.Type.Name == "terraform" {
				parts = append(parts, module.Part{File: file, Block: block})
			}
		}
	}
	return parts
}

var terraform10 = release.Terraform("1.0").Without(release.Terraform("1.1"))

func remoteWorkspace(p *pass) {
	isRemote := slices.ContainsFunc(p.settingsBlocks(), func(part module.Part) bool {
		backend := part.Block.Body.Block("backend")
		return backend != nil && backend.Label(0) == "remote"
	})
	if !isRemote || !p.hasRequiredVersion() || !p.Has(terraform10) {
		return
	}
	p.walk(func(s site) {
		access, ok := s.node.(*syntax.GetAttr)
		if !ok || access.Name.Name != "workspace" {
			return
		}
		if root, ok := access.Source.(*syntax.Name); ok && root.Name == "terraform" {
			p.report(locate(s.file, access), `terraform.workspace is always "default" in remote runs of Terraform 1.0`)
		}
	})
}
