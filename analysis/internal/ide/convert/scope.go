package convert

import (
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse"
	"tfls/analysis/syntax"
)

// scope says what the names in one body mean. It is the guide that JSON is read with.
type scope struct {
	module *module.Module
	body   *lang.Body
	// path is the block types and resource type that lead here, as in "resource.aws_instance.".
	path string
	// guessed holds the paths of names that no schema knows and that are taken for blocks.
	guessed map[string]bool
}

func (in Input) scope() scope {
	return scope{module: in.Module, body: in.Outline, guessed: map[string]bool{}}
}

func (s scope) block(name string) *lang.Block {
	def, _ := s.body.Block(name)
	return def
}

func (s scope) isDynamic(name string) bool { return name == "dynamic" && s.body.Dynamic }

// isUnknown reports whether the name could be an argument or a block, for all that is known.
func (s scope) isUnknown(name string) bool {
	arg, _ := s.body.Arg(name)
	return arg == nil && s.block(name) == nil && !s.isDynamic(name) && (s.body.Open || s.body.Rest == nil)
}

// isSettings reports whether this is part of the terraform block, where spec lists every nested block.
func (s scope) isSettings() bool { return s.body.Open && !s.body.Dynamic }

func (s scope) use(name string) lang.Use {
	// The checker passes over opaque values, but Terraform reads the named ones as addresses and evaluates the rest.
	arg, _ := s.body.Arg(name)
	switch rest := s.body.Rest; {
	case arg != nil && arg.Use == lang.Opaque:
		return lang.Address
	case arg != nil:
		return arg.Use
	case rest != nil && rest.Use != lang.Opaque:
		return rest.Use
	}
	return lang.Value
}

func (s scope) Reading(name string) parse.Reading {
	return module.ReadingOf(s.use(name), s.module.Flavor)
}

func (s scope) Labels(name string) (int, bool) {
	switch def := s.block(name); {
	case def != nil:
		return len(def.Labels), !def.IsArgument
	case s.isDynamic(name):
		return 1, true
	case s.guessed[s.path+name]:
		return 0, true
	case s.isUnknown(name):
		return parse.UnknownKey, false
	}
	return 0, false
}

func (s scope) Inside(blockType string, labels []string, provider string) parse.Guide {
	return s.inside(blockType, append(labels[:len(labels):len(labels)], "")[0], provider)
}

func (s scope) inside(blockType, label, provider string) scope {
	inner := s
	inner.body = s.module.Inside(s.body, blockType, label, provider)
	switch def := s.block(blockType); {
	case s.isDynamic(blockType):
		inner.path += label + "."
	case def != nil && def.Provided:
		inner.path += blockType + "." + label + "."
	case blockType != "content" || s.body.Args["iterator"] == nil:
		inner.path += blockType + "."
	}
	return inner
}

func (s scope) enter(block *syntax.Block) scope {
	var provider syntax.Ident
	if attribute := block.Body.Attribute("provider"); attribute != nil {
		provider, _ = module.ProviderRef(attribute.Value)
	}
	return s.inside(block.Type.Name, block.Label(0), provider.Name)
}
