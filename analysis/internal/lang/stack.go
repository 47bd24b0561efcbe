package lang

import (
	"tfls/analysis/internal/lang/funcs"
	"tfls/analysis/types"
	"tfls/schema"
)

// Stack is the language of the component configuration of Terraform Stacks.
var Stack = &Language{
	Name: "a stack",
	Files: []File{
		{Suffix: ".tfcomponent.hcl", Editor: "stack"},
		{Suffix: ".tfcomponent.json", JSON: true},
		{Suffix: ".tfstack.hcl", Former: true},
		{Suffix: ".tfstack.json", JSON: true, Former: true},
	},
	Body:     stackFile,
	Grouping: ByFolder,
	Roots: roots{
		"var":       configRoots["var"],
		"local":     configRoots["local"],
		"each":      configRoots["each"],
		"component": {Kind: ComponentKind},
		"stack":     {Kind: EmbeddedStackKind},
		"provider":  {Kind: StackProviderKind},
		"terraform": {Object: types.ObjectOf(*workspace.Field("applying"))},
	},
	Functions: funcs.Builtin,
}

// IsStacks reports whether a language is one of the two of Terraform Stacks.
func (l *Language) IsStacks() bool { return l == Stack || l == Deployment }

// The kinds of a stack's declarations, besides variables, locals and outputs.
var (
	ComponentKind     = newKind(kindFacts{prefix: "component", noun: "component", call: true})
	EmbeddedStackKind = newKind(kindFacts{prefix: "stack", noun: "embedded stack", call: true})
	StackRemovedKind  = newKind(kindFacts{prefix: "removed", noun: "removed block", call: true, unnamed: true})
	StackProviderKind = newKind(kindFacts{prefix: "provider", noun: "provider configuration", qualified: true})
	RequirementsKind  = newKind(kindFacts{prefix: "required_providers", noun: "required_providers block", unnamed: true})
)

// The arguments whose keys are names in what a component, an embedded stack or a deployment calls.
var (
	StackInputs    = &Arg{Type: anything, Doc: "The values of the variables, as an object."}
	StackProviders = &Arg{Type: anything, Doc: "A configuration for each provider that the module uses, such as { aws = provider.aws.main }."}
)

var stackFile = &Body{
	Args: args{"language": {Type: anything, Use: Keyword, Keywords: []string{"TFStack2023"}, Doc: "The edition of the language."}},
	Blocks: blocks{
		"component": {Declares: ComponentKind, Labels: []string{"name"}, Doc: "A module that is planned and applied as one part of the stack.",
			Body: stackCall(args{"providers": StackProviders, "depends_on": stackDependsOn})},
		"stack": {Declares: EmbeddedStackKind, Labels: []string{"name"}, Doc: "Embeds another stack.",
			Body: stackCall(args{"depends_on": stackDependsOn})},
		"removed": {Declares: StackRemovedKind, Body: stackRemoved(),
			Doc: "Records that a component or an embedded stack has left the configuration."},
		"provider": {Declares: StackProviderKind, Labels: typeAndName, Provided: true, Section: schema.Config, Body: stackProvider, Wrap: stackProviderWith,
			Doc: "Configures a provider, for components to use."},
		"required_providers": {Declares: RequirementsKind, Body: settings.Blocks["required_providers"].Body,
			Doc: "The source and versions of each provider."},
		"variable": {Declares: VariableKind, Labels: []string{"name"}, Body: stackVariable, Doc: "An input of the stack."},
		"output":   {Declares: OutputKind, Labels: []string{"name"}, Body: stackOutput, Doc: "A result of the stack."},
		"locals":   Module.Blocks["locals"],
	},
}

var stackDependsOn = &Arg{Type: anything, Use: DependsOn, Doc: "Components and embedded stacks that must be applied first."}

// stackCall describes a block that has a source and inputs, and some more arguments.
func stackCall(more args) *Body {
	more["source"] = &Arg{Type: text, Use: Constant, Required: true, Doc: call.Args["source"].Doc}
	more["version"] = &Arg{Type: text, Use: Constant, Doc: "The versions to accept. A source in a registry needs it."}
	more["for_each"], more["inputs"] = forEach, StackInputs
	return &Body{Args: more}
}

func stackRemoved() *Body {
	body := stackCall(args{
		"from":      {Type: anything, Use: Opaque, Required: true, Doc: "The component or embedded stack, or the instance of one, that is gone."},
		"providers": StackProviders,
	})
	body.Blocks = blocks{"lifecycle": {Body: removed.Blocks["lifecycle"].Body, Doc: "What happens to the real objects."}}
	return body
}

var stackProvider = &Body{Args: args{"for_each": forEach}}

// stackProviderWith describes a provider block whose config block has the given content.
func stackProviderWith(content *Body) *Body {
	// Environment variables can supply a provider's required arguments.
	lenient := (&Body{Lenient: true}).With(content)
	return stackProvider.With(&Body{Blocks: blocks{"config": {Body: lenient, Ephemeral: true, Doc: "The provider's own arguments."}}})
}

var stackVariable = &Body{
	Args: args{
		"type":        {Type: anything, Use: TypeExpr, Required: true, Doc: Variable.Args["type"].Doc},
		"default":     Variable.Args["default"],
		"description": description,
		"sensitive":   Variable.Args["sensitive"],
		"ephemeral":   Variable.Args["ephemeral"],
	},
	Blocks: Variable.Blocks,
}

var stackOutput = &Body{Args: args{
	"type":        {Type: anything, Use: TypeExpr, Required: true, Doc: output.Args["type"].Doc},
	"value":       output.Args["value"],
	"description": description,
	"sensitive":   output.Args["sensitive"],
	"ephemeral":   {Type: boolean, Use: Constant, Doc: "Lets an embedded stack return an ephemeral value."},
}}
