package lang

import (
	"tfls/analysis/internal/lang/funcs"
	"tfls/analysis/internal/lang/release"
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

// Config is the language of a module's own files.
var Config = &Language{
	Name: "a module",
	Files: []File{
		{Suffix: ".tf"},
		{Suffix: ".tf.json", JSON: true, Editor: "json"},
		{Suffix: ".tf.j2", Jinja: true, Editor: "jinja"},
		{Suffix: ".tofu", Hides: ".tf"},
		{Suffix: ".tofu.json", JSON: true, Hides: ".tf.json"},
	},
	Body:      Module,
	Grouping:  ByFolder,
	Roots:     configRoots,
	Bare:      ResourceKind,
	Functions: funcs.Builtin,
}

var configRoots = roots{
	"var":       {Kind: VariableKind},
	"local":     {Kind: LocalKind},
	"module":    {Kind: CallKind},
	"resource":  {Kind: ResourceKind},
	"data":      {Kind: DataKind},
	"ephemeral": {Kind: EphemeralKind},
	"action":    {Kind: ActionKind},
	"path":      {Object: types.ObjectOf(textField("cwd"), textField("module"), textField("root"))},
	"terraform": {Object: workspace},
	"tofu":      {Object: workspace, Releases: release.OnlyOpenTofu},
	"each":      {Where: "in a block that has for_each, other than in for_each itself"},
	"count":     {Where: "in a block that has count, other than in count itself"},
	"self":      {Where: "in a provisioner, a connection or a postcondition"},
}

var workspace = types.ObjectOf(textField("workspace"), types.Field{Name: "applying", Type: boolean.NotNull().Mark(types.Ephemeral)})

func textField(name string) types.Field { return types.Field{Name: name, Type: text.NotNull()} }

// Module describes the top level of a module's file.
var Module = &Body{Blocks: blocks{
	"terraform": {Declares: SettingsKind, Body: settings, Doc: "Settings of the module itself: versions, providers and where state is kept."},
	"language": {Declares: LanguageKind, Body: languageSettings, Releases: release.OpenTofu("1.12"),
		Doc: "The edition of the language, and the tools that may run the module."},
	"provider": {Declares: ProviderKind, Labels: []string{"name"}, Provided: true, Section: schema.Config, Ephemeral: true, Body: providerBody,
		Doc: "Configures a provider."},
	"variable": {Declares: VariableKind, Labels: []string{"name"}, Body: Variable, Doc: "An input of the module."},
	"locals":   {Declares: LocalKind, Body: &Body{Rest: &Arg{Type: anything, TakesEphemeral: true}}, Doc: "Names for values within the module."},
	"output":   {Declares: OutputKind, Labels: []string{"name"}, Body: output, Doc: "A result of the module."},
	"module":   {Declares: CallKind, Labels: []string{"name"}, Body: call.With(unknownInputs), Doc: "Calls another module."},
	"resource": {Declares: ResourceKind, Labels: typeAndName, Provided: true, Section: schema.Resource, Body: resource,
		Doc: "An object that a provider manages."},
	"data": dataSource,
	"ephemeral": {Declares: EphemeralKind, Labels: typeAndName, Provided: true, Section: schema.Ephemeral, Ephemeral: true, Body: reader,
		Releases: release.Since("1.10", "1.11"), Doc: "An object that exists only while Terraform runs, and is never stored."},
	"action": {Declares: ActionKind, Labels: typeAndName, Provided: true, Section: schema.Action, Releases: release.Terraform("1.14"), Body: action, Wrap: actionWith,
		Doc: "An operation of a provider that a resource's lifecycle can trigger."},
	"moved": {Declares: MovedKind, Body: moved, Releases: release.Inherited("1.1"),
		Doc: "Records that an object has a new address, so that it is not destroyed."},
	"import": {Declares: ImportKind, Body: imported, Releases: release.Inherited("1.5"), Doc: "Brings an existing object under a resource."},
	"removed": {Declares: RemovedKind, Body: removed, Releases: release.Since("1.7", "1.7"),
		Doc: "Records that a resource or module has left the configuration."},
	"check": {Declares: CheckKind, Labels: []string{"name"}, Releases: release.Inherited("1.5"), Doc: "Assertions that warn without stopping a run.", Body: &Body{Blocks: blocks{
		"data": {Declares: DataKind, Labels: typeAndName, Provided: true, Section: schema.DataSource, Max: 1, Body: &Body{Args: args{"provider": provider, "depends_on": dependsOn}},
			Doc: "A data source that only this check can read."},
		"assert": {Body: Assertion, Min: 1, Doc: "A condition that should hold."},
	}}},
}}

var typeAndName = []string{"type", "name"}

var dataSource = &Block{Declares: DataKind, Labels: typeAndName, Provided: true, Section: schema.DataSource, Body: reader,
	Doc: "Reads an object through a provider."}

var (
	count   = &Arg{Type: number, Use: Repetition, Doc: "How many instances to make. Each sees its own count.index."}
	forEach = &Arg{Type: anything, Use: Repetition,
		Doc: "A map or a set of strings with one instance for each element, seen as each.key and each.value."}
	enabled     = &Arg{Type: boolean, Use: Repetition, Releases: release.OpenTofu("1.11"), Doc: "Whether the single instance exists."}
	provider    = &Arg{Type: anything, Use: ProviderRef, Doc: "The provider configuration to use, such as aws.west."}
	dependsOn   = &Arg{Type: anything, Use: DependsOn, Doc: "Objects that must be handled first, beyond those that it refers to."}
	description = &Arg{Type: text, Use: Constant, Doc: "What it is for."}
	deprecation = &Arg{Type: text, Use: Constant, Releases: release.Since("1.15", "1.10"),
		Doc: "A message that callers get as a warning when they use it."}
	// escape holds a provider's arguments whose names Terraform would take for its own.
	escape = &Block{Body: Unknown, Max: 1}
)

// Assertion is the body of a validation, precondition, postcondition or assert block.
var Assertion = &Body{Args: args{
	"condition":     {Type: boolean, Use: Condition, Required: true, TakesEphemeral: true, Doc: "What must be true."},
	"error_message": {Type: text, Required: true, TakesEphemeral: true, Doc: "What to say when it is not."},
}}

var (
	precondition  = &Block{Body: Assertion, Releases: release.Inherited("1.2"), Doc: "A condition checked before the object is evaluated."}
	postcondition = &Block{Body: Assertion, Self: true, Releases: release.Inherited("1.2"),
		Doc: "A condition checked afterwards, which can read self."}
)

// Variable is the body of a variable block.
var Variable = &Body{
	Args: args{
		"type":        {Type: anything, Use: TypeExpr, Doc: "The type that values are converted to."},
		"default":     {Type: anything, Use: Constant, Doc: "The value when none is given. Without it the variable is required."},
		"description": description,
		"sensitive": {Type: boolean, Use: Constant, Releases: release.Inherited("0.14"),
			Doc: "Hides the value, and all that is made from it, in output."},
		"nullable":  {Type: boolean, Use: Constant, Releases: release.Inherited("1.1"), Doc: "When false, null gives the default."},
		"ephemeral": {Type: boolean, Use: Constant, Releases: release.Since("1.10", "1.11"), Doc: "Keeps the value out of plans and state."},
		"const": {Type: boolean, Use: Constant, Releases: release.Since("1.15", "1.12"),
			Doc: "Makes the value usable in a module's source and version."},
		"deprecated": deprecation,
	},
	Blocks: blocks{"validation": {Body: Assertion, Doc: "A rule that the value must meet."}},
}

var output = &Body{
	Args: args{
		"value":       {Type: anything, Required: true, Nullable: true, Doc: "The result."},
		"type":        {Type: anything, Use: TypeExpr, Releases: release.Terraform("1.15"), Doc: "The type that the value is converted to."},
		"description": description,
		"sensitive":   {Type: boolean, Use: Constant, Doc: "Hides the value in output."},
		"ephemeral":   {Type: boolean, Use: Constant, Releases: release.Since("1.10", "1.11"), Doc: "Lets a child module return an ephemeral value."},
		"deprecated":  deprecation,
		"depends_on":  dependsOn,
	},
	Blocks: blocks{"precondition": precondition},
}

var call = &Body{
	Args: args{
		"source": {Type: text, Use: Early, Required: true,
			Doc: "Where the module is: a path that starts with ./ or ../, or a registry or remote address."},
		"version":    {Type: text, Use: Early, Doc: "The versions to accept, for a module from a registry."},
		"providers":  {Type: anything, Use: ProviderMap, Doc: "The provider configurations to pass to the module."},
		"count":      count.in(release.Inherited("0.13")),
		"for_each":   forEach.in(release.Inherited("0.13")),
		"depends_on": dependsOn.in(release.Inherited("0.13")),

		"ignore_nested_deprecations": {Type: boolean, Use: Constant, Releases: release.Terraform("1.15"),
			Doc: "Hides warnings of deprecated values within the module."},
	},
	Blocks: blocks{
		"lifecycle": {Releases: release.OpenTofu("1.11"), Max: 1, Body: &Body{Args: args{"enabled": enabled}}, Doc: "Whether the module is called."},
		"_":         escape,
	},
}

var unknownInputs = &Body{Rest: Unknown.Rest}

var providerBody = &Body{
	Args: args{
		"alias":    {Type: text, Use: Constant, Doc: "Names this configuration, so that a provider can have several."},
		"version":  {Type: text, Use: Constant, Deprecated: "Move the constraint to required_providers in the terraform block."},
		"for_each": {Type: anything, Use: Repetition, Releases: release.OpenTofu("1.9"), Doc: forEach.Doc},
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
			"prevent_destroy": {Type: boolean, Use: Constant, Evaluated: new(release.OpenTofu("1.12")),
				Doc: "Rejects any plan that would destroy the object."},
			"destroy": {Type: boolean, Use: Constant, Releases: release.Since("1.16", "1.12"),
				Doc: "When false, the object is forgotten where it would be destroyed."},
			"ignore_changes": {Type: anything, Use: OwnPaths, Doc: "Attributes whose changes cause no update, or all."},
			"replace_triggered_by": {Type: anything, Use: References, Releases: release.Inherited("1.2"),
				Doc: "Resources or attributes whose change replaces this one."},
			"enabled": enabled,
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

// actionWith describes an action block whose config block has the given content.
func actionWith(config *Body) *Body {
	return action.With(&Body{Blocks: blocks{"config": {Body: config, Max: 1, Ephemeral: true, Doc: "The action's own arguments."}}})
}

var actionTrigger = &Block{Releases: release.Terraform("1.14"), Doc: "Runs actions around changes to the resource.", Body: &Body{Args: args{
	"events": {Type: anything, Use: Keywords, Required: true, Doc: "When to run them.",
		Keywords:        []string{"before_create", "after_create", "before_update", "after_update", "before_destroy", "after_destroy"},
		KeywordReleases: map[string]release.Set{"before_destroy": release.Terraform("1.16"), "after_destroy": release.Terraform("1.16")}},
	"on_failure": {Type: anything, Use: Keyword, Keywords: []string{"halt", "taint", "continue"}, Releases: release.Terraform("1.16"),
		Doc: "What follows when an action fails."},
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
	"identity": {Type: anything, Releases: release.Since("1.12", "1.12"), Doc: "The attributes that identify the existing object, in place of id."},
	"for_each": forEach.in(release.Since("1.7", "1.7")),
	"provider": provider,
}}

var removed = &Body{
	Args: args{"from": {Type: anything, Use: Address, Required: true, Doc: "The address that is no longer declared."}},
	Blocks: blocks{
		"lifecycle": {Max: 1, Releases: release.Since("1.7", "1.10"), Doc: "What happens to the real object.", Body: &Body{Args: args{
			"destroy": {Type: boolean, Use: Constant, Doc: "When false, the object is forgotten but left in place."},
		}}},
		"connection":  connection.in(release.Terraform("1.9")),
		"provisioner": provisioner.in(release.Since("1.9", "1.10")),
	},
}
