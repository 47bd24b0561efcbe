package lang

import (
	"tfls/analysis/types"
	"tfls/schema"
)

type (
	args   = map[string]*Arg
	blocks = map[string]*Block
)

var (
	anything = types.Any
	text     = types.AnyString
	number   = types.AnyNumber
	boolean  = types.AnyBool
	texts    = types.ListOf(types.AnyString)
)

// Module describes the top level of a module's file.
var Module = &Body{Blocks: blocks{
	"terraform": {Body: settings, Doc: "Settings of the module itself: versions, providers and where state is kept."},
	"provider": {Labels: []string{"name"}, Provided: true, Section: schema.Config, Ephemeral: true, Body: providerBody,
		Doc: "Configures a provider."},
	"variable": {Labels: []string{"name"}, Body: Variable, Doc: "An input of the module."},
	"locals":   {Body: &Body{Rest: &Arg{Type: anything, TakesEphemeral: true}}, Doc: "Names for values within the module."},
	"output":   {Labels: []string{"name"}, Body: output, Doc: "A result of the module."},
	"module":   {Labels: []string{"name"}, Body: call.With(unknownInputs), Doc: "Calls another module."},
	"resource": {Labels: typeAndName, Provided: true, Section: schema.Resource, Body: resource, Doc: "An object that a provider manages."},
	"data":     dataSource,
	"ephemeral": {Labels: typeAndName, Provided: true, Section: schema.Ephemeral, Ephemeral: true, Body: reader,
		Doc: "An object that exists only while Terraform runs, and is never stored."},
	"action": {Labels: typeAndName, Provided: true, Section: schema.Action, Flavor: Terraform, Body: action,
		Doc: "An operation of a provider that a resource's lifecycle can trigger."},
	"moved":   {Body: moved, Doc: "Records that an object has a new address, so that it is not destroyed."},
	"import":  {Body: imported, Doc: "Brings an existing object under a resource."},
	"removed": {Body: removed, Doc: "Records that a resource or module has left the configuration."},
	"check": {Labels: []string{"name"}, Doc: "Assertions that warn without stopping a run.", Body: &Body{Blocks: blocks{
		"data":   {Labels: typeAndName, Provided: true, Section: schema.DataSource, Max: 1, Body: &Body{Args: args{"provider": provider, "depends_on": dependsOn}}, Doc: "A data source that only this check can read."},
		"assert": {Body: Assertion, Min: 1, Doc: "A condition that should hold."},
	}}},
}}

var typeAndName = []string{"type", "name"}

var dataSource = &Block{Labels: typeAndName, Provided: true, Section: schema.DataSource, Body: reader, Doc: "Reads an object through a provider."}

var (
	count       = &Arg{Type: number, Use: Repetition, Doc: "How many instances to make. Each sees its own count.index."}
	forEach     = &Arg{Type: anything, Use: Repetition, Doc: "A map or a set of strings with one instance for each element, seen as each.key and each.value."}
	enabled     = &Arg{Type: boolean, Use: Repetition, Flavor: OpenTofu, Doc: "Whether the single instance exists."}
	provider    = &Arg{Type: anything, Use: ProviderRef, Doc: "The provider configuration to use, such as aws.west."}
	dependsOn   = &Arg{Type: anything, Use: DependsOn, Doc: "Objects that must be handled first, beyond those that it refers to."}
	description = &Arg{Type: text, Use: Constant, Doc: "What it is for."}
	deprecation = &Arg{Type: text, Use: Constant, Doc: "A message that callers get as a warning when they use it."}
	// escape holds a provider's arguments whose names Terraform would take for its own.
	escape = &Block{Body: Unknown, Max: 1}
)

// Assertion is the body of a validation, precondition, postcondition or assert block.
var Assertion = &Body{Args: args{
	"condition":     {Type: boolean, Use: Condition, Required: true, TakesEphemeral: true, Doc: "What must be true."},
	"error_message": {Type: text, Required: true, TakesEphemeral: true, Doc: "What to say when it is not."},
}}

var (
	precondition  = &Block{Body: Assertion, Doc: "A condition checked before the object is evaluated."}
	postcondition = &Block{Body: Assertion, Self: true, Doc: "A condition checked afterwards, which can read self."}
)

// Variable is the body of a variable block.
var Variable = &Body{
	Args: args{
		"type":        {Type: anything, Use: TypeExpr, Doc: "The type that values are converted to."},
		"default":     {Type: anything, Use: Constant, Doc: "The value when none is given. Without it the variable is required."},
		"description": description,
		"sensitive":   {Type: boolean, Use: Constant, Doc: "Hides the value, and all that is made from it, in output."},
		"nullable":    {Type: boolean, Use: Constant, Doc: "When false, null gives the default."},
		"ephemeral":   {Type: boolean, Use: Constant, Doc: "Keeps the value out of plans and state."},
		"const":       {Type: boolean, Use: Constant, Flavor: Terraform, Doc: "Makes the value usable in a module's source and version."},
		"deprecated":  deprecation,
	},
	Blocks: blocks{"validation": {Body: Assertion, Doc: "A rule that the value must meet."}},
}

var output = &Body{
	Args: args{
		"value":       {Type: anything, Required: true, Nullable: true, Doc: "The result."},
		"type":        {Type: anything, Use: TypeExpr, Flavor: Terraform, Doc: "The type that the value is converted to."},
		"description": description,
		"sensitive":   {Type: boolean, Use: Constant, Doc: "Hides the value in output."},
		"ephemeral":   {Type: boolean, Use: Constant, Doc: "Lets a child module return an ephemeral value."},
		"deprecated":  deprecation,
		"depends_on":  dependsOn,
	},
	Blocks: blocks{"precondition": precondition},
}

var call = &Body{
	Args: args{
		"source":     {Type: text, Use: Early, Required: true, Doc: "Where the module is: a path that starts with ./ or ../, or a registry or remote address."},
		"version":    {Type: text, Use: Early, Doc: "The versions to accept, for a module from a registry."},
		"providers":  {Type: anything, Use: ProviderMap, Doc: "The provider configurations to pass to the module."},
		"count":      count,
		"for_each":   forEach,
		"depends_on": dependsOn,
	},
	Blocks: blocks{
		"lifecycle": {Flavor: OpenTofu, Max: 1, Body: &Body{Args: args{"enabled": enabled}}, Doc: "Whether the module is called."},
		"_":         escape,
	},
}

var unknownInputs = &Body{Rest: Unknown.Rest}

var providerBody = &Body{
	Args: args{
		"alias":    {Type: text, Use: Constant, Doc: "Names this configuration, so that a provider can have several."},
		"version":  {Type: text, Use: Constant, Deprecated: "Move the constraint to required_providers in the terraform block."},
		"for_each": {Type: anything, Use: Repetition, Flavor: OpenTofu, Doc: forEach.Doc},
	},
	Blocks: blocks{"_": escape},
	// Environment variables and prompts can supply a provider's required arguments.
	Lenient: true,
}

var resourceArgs = args{"count": count, "for_each": forEach, "provider": provider, "depends_on": dependsOn}

var resource = &Body{Args: resourceArgs, Blocks: blocks{
	"lifecycle": {Max: 1, Doc: "How changes to the resource are made.", Body: &Body{
		Args: args{
			"create_before_destroy": {Type: boolean, Use: Constant, Doc: "Creates a replacement before destroying the old object."},
			"prevent_destroy":       {Type: boolean, Use: Constant, Doc: "Rejects any plan that would destroy the object."},
			"ignore_changes":        {Type: anything, Use: OwnPaths, Doc: "Attributes whose changes cause no update, or all."},
			"replace_triggered_by":  {Type: anything, Use: References, Doc: "Resources or attributes whose change replaces this one."},
			"enabled":               enabled,
		},
		Blocks: blocks{"precondition": precondition, "postcondition": postcondition, "action_trigger": actionTrigger},
	}},
	"connection":  connection,
	"provisioner": provisioner,
	"_":           escape,
}}

var reader = &Body{Args: resourceArgs, Blocks: blocks{
	"lifecycle": {Max: 1, Doc: "Conditions on the object.", Body: &Body{
		Args:   args{"enabled": enabled},
		Blocks: blocks{"precondition": precondition, "postcondition": postcondition},
	}},
	"_": escape,
}}

var action = &Body{Args: args{"count": count, "for_each": forEach, "provider": provider}}

// Action describes an action block whose config block has the given content.
func Action(config *Body) *Body {
	return action.With(&Body{Blocks: blocks{"config": {Body: config, Max: 1, Ephemeral: true, Doc: "The action's own arguments."}}})
}

var actionTrigger = &Block{Flavor: Terraform, Doc: "Runs actions around changes to the resource.", Body: &Body{Args: args{
	"events": {Type: anything, Use: Keywords, Required: true, Doc: "When to run them.",
		Keywords: []string{"before_create", "after_create", "before_update", "after_update"}},
	"actions":   {Type: anything, Use: References, Required: true, Doc: "The actions to run, in order."},
	"condition": {Type: boolean, Doc: "Whether to run them."},
}}}

var moved = &Body{Args: args{
	"from": {Type: anything, Use: Address, Required: true, Doc: "The old address."},
	"to":   {Type: anything, Use: Address, Required: true, Doc: "The new address."},
}}

var imported = &Body{Args: args{
	"to":       {Type: anything, Use: Address, Required: true, Doc: "The resource instance to import into."},
	"id":       {Type: text, Doc: "The provider's id of the existing object."},
	"identity": {Type: anything, Flavor: Terraform, Doc: "The attributes that identify the existing object, in place of id."},
	"for_each": forEach,
	"provider": provider,
}}

var removed = &Body{
	Args: args{"from": {Type: anything, Use: Address, Required: true, Doc: "The address that is no longer declared."}},
	Blocks: blocks{
		"lifecycle": {Max: 1, Doc: "What happens to the real object.", Body: &Body{Args: args{
			"destroy": {Type: boolean, Use: Constant, Doc: "When false, the object is forgotten but left in place."},
		}}},
		"connection":  connection,
		"provisioner": provisioner,
	},
}
