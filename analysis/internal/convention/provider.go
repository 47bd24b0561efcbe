package convention

import (
	"fmt"
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

// The rules about required_providers.

// providerReference names a provider configuration in an argument provider or providers.
type providerReference struct {
	name, alias string
	from        *module.Decl
}

func (p *pass) providerReferences() (references []providerReference) {
	for _, decl := range p.Decls {
		var exprs []syntax.Expr
		switch {
		case decl.Kind == module.Call && decl.Body.Attribute("providers") != nil:
			if passed, ok := decl.Body.Attribute("providers").Value.(*syntax.Object); ok {
				for _, item := range passed.Items {
					exprs = append(exprs, item.Value)
				}
			}
		case (decl.Kind.HasType() || decl.Kind == module.Import) && decl.Body.Attribute("provider") != nil:
			exprs = append(exprs, decl.Body.Attribute("provider").Value)
		}
		for _, expr := range exprs {
			if name, alias := module.ProviderRef(expr); name.Name != "" {
				references = append(references, providerReference{name.Name, alias.Name, decl})
			}
		}
	}
	return references
}

// providerUses returns, for each provider's local name, the declarations and function calls that need it.
func (p *pass) providerUses() map[string][]syntax.Location {
	if p.uses != nil {
		return p.uses
	}
	p.uses = map[string][]syntax.Location{}
	for _, decl := range p.Decls {
		if decl.Provider != nil {
			p.uses[decl.Provider.Name] = append(p.uses[decl.Provider.Name], decl.NameAt())
		}
	}
	for _, reference := range p.providerReferences() {
		p.uses[reference.name] = append(p.uses[reference.name], reference.from.NameAt())
	}
	p.walk(func(s site) {
		call, ok := s.node.(*syntax.Call)
		if !ok {
			return
		}
		if function, isProvided := strings.CutPrefix(call.Name.Name, "provider::"); isProvided {
			name, _, _ := strings.Cut(function, "::")
			p.uses[name] = append(p.uses[name], locate(s.file, call.Name))
		}
	})
	return p.uses
}

// requirement is an entry of required_providers.
type requirement struct {
	file *syntax.File
	*syntax.Attribute
}

func (p *pass) requirements() map[string]requirement {
	entries := map[string]requirement{}
	for _, part := range p.settingsBlocks() {
		for _, block := range part.Block.Body.Blocks {
			if block.Type.Name != "required_providers" {
				continue
			}
			for _, entry := range block.Body.Attributes {
				entries[entry.Name.Name] = requirement{part.File, entry}
			}
		}
	}
	return entries
}

func unusedProvider(p *pass) {
	for name, entry := range p.requirements() {
		if len(p.providerUses()[name]) == 0 {
			p.report(locate(entry.file, entry.Name), "the provider %q is required but never used", name)
		}
	}
}

func providerRequirement(p *pass) {
	for _, decl := range p.declarations(module.ProviderConfig) {
		if decl.Body.Attribute("version") != nil {
			p.report(decl.NameAt(), "the version of the provider %q belongs in required_providers", decl.Type)
		}
	}
	entries := p.requirements()
	for name, uses := range p.providerUses() {
		entry, isRequired := entries[name]
		switch {
		case name == "terraform": // it is built in
		case isRequired:
			p.checkRequirement(entry)
		// tflint reports at another of the uses, so a comment at any of them counts.
		case !slices.ContainsFunc(uses, func(at syntax.Location) bool { return p.isIgnored(p.rule.tflint, at) }):
			p.report(uses[0], "the provider %q is not in required_providers", name)
		}
	}
}

func (p *pass) checkRequirement(entry requirement) {
	name, at := entry.Name.Name, locate(entry.file, entry.Name)
	if _, isString := syntax.StringOf(entry.Value); isString {
		d := p.report(at, "the requirement of the provider %q is only a version, with no source", name)
		if canRewrite(entry.file, entry.Value, entry.Value) {
			object := fmt.Sprintf("{ source = %s, version = %s }", impliedSource(name), astutil.TextOf(entry.file, entry.Value))
			d.Fixes = replacement(addSourceTitle, entry.file, entry.Value, object, true)
		}
		return
	}
	object, ok := entry.Value.(*syntax.Object)
	if !ok {
		return
	}
	values := map[string]string{}
	for _, item := range object.Items {
		key, _ := syntax.StringOf(item.Key)
		values[key], _ = syntax.StringOf(item.Value)
	}
	source, hasSource := values["source"]
	if !hasSource {
		p.report(at, "the requirement of the provider %q has no source", name).Fixes = addSource(entry, object)
	}
	if _, hasVersion := values["version"]; !hasVersion && !strings.HasPrefix(source, "terraform.io/builtin/") {
		p.report(at, "the requirement of the provider %q has no version", name)
	}
}

const addSourceTitle = "Write the source that Terraform assumes"

func impliedSource(name string) string { return `"hashicorp/` + name + `"` }

// addSource writes the source before a requirement's first key, in line with it.
func addSource(entry requirement, object *syntax.Object) []diag.Fix {
	if len(object.Items) == 0 {
		return nil
	}
	text, first := entry.file.Text, object.Items[0].Key.Range()
	addition := "source = " + impliedSource(entry.Name.Name) + ", "
	if lexical.Indent(text, first.Start) >= 0 {
		width := lexical.SkipSpaces(text, first.End) - first.Start - 1
		addition = fmt.Sprintf("%-*s = %s", width, "source", impliedSource(entry.Name.Name))
		addition += lexical.Newline(text) + lexical.IndentAt(text, first.Start)
	}
	return replacement(addSourceTitle, entry.file, syntax.Span{}.Shift(first.Start), addition, true)
}
