package lang

import (
	"tfls/analysis/internal/lang/funcs"
	"tfls/schema"
)

// Query is the language of the files that terraform query reads, together with the configuration of their folder.
var Query = &Language{
	Name:  "a query file",
	Files: []File{{Suffix: ".tfquery.hcl", Editor: "search"}, {Suffix: ".tfquery.json", JSON: true}},
	Body: &Body{Blocks: blocks{
		"list": {
			Declares: ListKind, Labels: typeAndName, Provided: true, Section: schema.ListResource, Body: list, Wrap: listWith,
			Doc: "Finds the existing objects of a resource type.",
		},
		"provider": Module.Blocks["provider"],
		"variable": Module.Blocks["variable"],
		"locals":   Module.Blocks["locals"],
	}},
	Grouping:  ByFolder,
	Extends:   Config,
	Roots:     with(configRoots, roots{"list": {Kind: ListKind}}),
	Bare:      ResourceKind,
	Functions: funcs.Builtin,
}

// ListKind is the kind of a list block.
var ListKind = newKind(kindFacts{prefix: "list", noun: "list resource", typed: true})

var list = &Body{Args: args{
	"provider":         {Type: anything, Use: ProviderRef, Required: true, Doc: provider.Doc},
	"count":            count,
	"for_each":         forEach,
	"include_resource": {Type: boolean, Doc: "Whether each result has the whole state of its object, and not only its identity."},
	"limit":            {Type: number, Doc: "The most results to return. By default it is 100."},
}}

// listWith describes a list block whose config block has the given content.
func listWith(content *Body) *Body {
	config := &Block{Body: content, Max: 1, Ephemeral: true, Doc: "The provider's arguments, which choose the objects to list."}
	// Another release of the provider may not require the same arguments.
	if len(content.Required()) > 0 && content.Source.Marks() == 0 {
		config.Min = 1
	}
	return list.With(&Body{Blocks: blocks{"config": config}})
}
