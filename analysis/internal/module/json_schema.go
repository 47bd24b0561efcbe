package module

import (
	"strings"

	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/parse"
	"tfls/analysis/syntax"
)

// Guide tells the JSON parser what the keys of a body mean. Without a module,
// only Terraform's own blocks are known.
func Guide(m *Module, body *lang.Body) parse.Guide {
	if m == nil {
		m = &Module{}
	}
	return guide{module: m, body: body}
}

type guide struct {
	module *Module
	body   *lang.Body
	// bare means that a block whose label is optional has none.
	bare bool
}

func (g guide) Labels(key string) (int, bool) {
	if def, _ := g.body.Block(key); def != nil && !def.IsArgument {
		if def.OptionalLabel && g.bare {
			return 0, true
		}
		return len(def.Labels), true
	}
	if key == "dynamic" && g.body.Dynamic {
		return 1, true
	}
	if arg, _ := g.body.Arg(key); arg == nil && g.body.Open {
		return parse.UnknownKey, false
	}
	return 0, false
}

func (g guide) Inside(key string, labels []string, provider string) parse.Guide {
	label := ""
	if len(labels) > 0 {
		label = labels[0]
	}
	return guide{module: g.module, body: g.module.Inside(g.body, key, label, provider)}
}

// Inside describes the body of a block within another, given the block's type, its
// first label and its provider argument.
func (m *Module) Inside(outer *lang.Body, blockType, label, provider string) *lang.Body {
	def, _ := outer.Block(blockType)
	if def == nil && blockType != "dynamic" {
		if outer.Open && !outer.Dynamic {
			return outer // settings, whose nested blocks are read in the same way
		}
		return lang.Unknown
	}
	if def == nil {
		content := lang.Unknown
		if generated, _ := outer.Block(label); generated != nil {
			content = generated.Body
		}
		return lang.Dynamic(content)
	}
	name, _, _ := strings.Cut(provider, ".")
	if blockType == "provider" {
		name = label
	} else if name == "" {
		name = ImpliedProvider(label)
	}
	return m.Contents(def, label, m.Providers[name])
}

// InsideBlock is Inside for a block whose body has been read.
func (m *Module) InsideBlock(outer *lang.Body, blockType, label string, body *syntax.Body) *lang.Body {
	return m.Inside(outer, blockType, label, ProviderName(label, body))
}

func (g guide) Reading(key string) parse.Reading {
	arg, _ := g.body.Arg(key)
	if arg == nil {
		arg = g.body.Rest
	}
	if arg == nil {
		return parse.AsTemplate
	}
	return ReadingOf(arg.Use, g.module.Flavor)
}

// ReadingOf says how a JSON string is read in an argument with the given use.
func ReadingOf(use lang.Use, flavor lang.Flavor) parse.Reading {
	switch use {
	case lang.Value, lang.Early, lang.Repetition, lang.Condition:
		return parse.AsTemplate
	case lang.Setting:
		if flavor == lang.OpenTofu {
			return parse.AsTemplate
		}
		return parse.AsLiteral
	case lang.Constant, lang.Opaque:
		return parse.AsLiteral
	case lang.Requirement:
		return parse.AsRequirement
	}
	return parse.AsExpression
}

// guidedFile is a JSON file as read with provider schemas.
type guidedFile struct {
	from, result *parse.Result
	providers    uint64
	flavor       lang.Flavor
}

// guide reads a JSON file again, now that schemas can tell nested blocks from arguments.
func (m *Module) guide(file *parse.Result, previous *Module) *parse.Result {
	if m.Legacy && file.File.Dialect != syntax.JSON {
		return m.reshape(file)
	}
	if file.File.Dialect != syntax.JSON {
		return file
	}
	path := file.File.Path
	guided := guidedFile{from: file, providers: m.providersDigest(), flavor: m.Flavor}
	if previous != nil {
		guided.result = previous.guided[path].result
		if previous.guided[path] != guided {
			guided.result = nil
		}
	}
	if guided.result == nil {
		guided.result = parse.JSON(path, file.File.Text, Guide(m, m.LanguageOf(path).Body))
	}
	if len(guided.result.Diagnostics) > 0 && m.Language.IsTerragrunt() {
		// JSON does not show whether a key is a label, so only the outcome can tell.
		if bare := parse.JSON(path, file.File.Text, guide{m, m.Language.Body, true}); len(bare.Diagnostics) == 0 {
			guided.result = bare
		}
	}
	if m.guided == nil {
		m.guided = map[string]guidedFile{}
	}
	m.guided[path] = guided
	return guided.result
}
