package lang

import (
	"tfls/analysis/internal/lang/funcs"
	"tfls/analysis/internal/lang/release"
	"tfls/schema"
)

// Tfvars is the language of variables files. It has a module's names only so as to say that they cannot be used.
var Tfvars = &Language{
	Name:  "a variables file",
	Files: []File{{Suffix: ".tfvars", Editor: "vars"}, {Suffix: ".tfvars.json", JSON: true}},
	Body:  Values, Roots: configRoots, Bare: ResourceKind, Functions: funcs.Builtin,
}

// Test is the language of test files.
var Test = &Language{
	Name: "a test file",
	Files: []File{
		{Suffix: ".tftest.hcl", Editor: "test"},
		{Suffix: ".tftest.json", JSON: true},
		{Suffix: ".tofutest.hcl", Hides: ".tftest.hcl"},
		{Suffix: ".tofutest.json", JSON: true, Hides: ".tftest.json"},
	},
	Body: TestFile,
	Roots: with(configRoots, roots{
		"run":    {Where: "in a test file"},
		"output": {Where: "in a run, other than in its variables"},
		"check":  {Where: "in a run, other than in its variables"},
	}),
	Bare:      ResourceKind,
	Functions: funcs.Builtin,
}

// Mock is the language of mock files.
var Mock = &Language{
	Name:  "a mock file",
	Files: []File{{Suffix: ".tfmock.hcl", Editor: "mock"}, {Suffix: ".tfmock.json", JSON: true}},
	Body:  MockFile, Roots: configRoots, Bare: ResourceKind, Functions: funcs.Builtin,
}

// Values describes a variables file whose module is not known.
var Values = &Body{Rest: &Arg{Type: anything, Use: Constant}}

// TestFile describes the top level of a test file.
var TestFile = &Body{Blocks: withOverrides(blocks{
	"test": {Max: 1, Body: &Body{Args: args{"parallel": parallel}}, Releases: release.Terraform("1.12"),
		Doc: "Settings for every run in the file."},
	"run":       {Labels: []string{"name"}, Body: run, Doc: "Plans or applies a module, and then checks assertions."},
	"variables": testValues,
	"variable":  {Labels: []string{"name"}, Body: Variable, Releases: release.Terraform("1.13"), Doc: "An input of the test file itself."},
	"provider": {Labels: []string{"name"}, Provided: true, Section: schema.Config, Ephemeral: true, Body: providerBody,
		Doc: "Configures a provider for the runs."},
	"mock_provider": {Labels: []string{"name"}, Doc: "Replaces a provider with one that makes up its results.", Body: &Body{
		Args: args{
			"alias":           providerBody.Args["alias"],
			"source":          {Type: text, Use: Constant, Releases: release.Terraform("1.7"), Doc: "A folder of mock files to load."},
			"for_each":        {Type: anything, Releases: release.OpenTofu("1.11"), Doc: forEach.Doc},
			"override_during": overrideDuring,
		},
		Blocks: MockFile.Blocks,
	}},
})}

// MockFile describes the top level of a mock file.
var MockFile = &Body{Blocks: blocks{
	"mock_resource": {Labels: []string{"type"}, Section: schema.Resource, Body: mock,
		Doc: "Values for the computed attributes of every resource of a type."},
	"mock_data": {Labels: []string{"type"}, Section: schema.DataSource, Body: mock,
		Doc: "Values for the computed attributes of every data source of a type."},
	"override_resource": overrideResource,
	"override_data":     overrideData,
}}

var (
	parallel       = &Arg{Type: boolean, Use: Constant, Releases: release.Terraform("1.12"), Doc: "Lets runs that share no state go at once."}
	overrideDuring = &Arg{Type: anything, Use: Keyword, Keywords: []string{"plan", "apply"}, Releases: release.Terraform("1.11"),
		Doc: "When the values become known."}
	target     = &Arg{Type: anything, Use: Address, Required: true, Doc: "The object to stand in for."}
	testValues = &Block{Max: 1, Body: &Body{Rest: Unknown.Rest}, Doc: "Values for input variables."}

	mock = &Body{Args: args{
		"defaults":        {Type: anything, Doc: "The values, by attribute."},
		"override_during": overrideDuring,
	}}
	override = &Body{Args: args{
		"target":          target,
		"values":          {Type: anything, Doc: "Values for its computed attributes."},
		"override_during": overrideDuring,
	}}
	overrideResource = &Block{Body: override, Doc: "Stands in for one resource."}
	overrideData     = &Block{Body: override, Doc: "Stands in for one data source."}
)

var run = &Body{
	Args: args{
		"command":         {Type: anything, Use: Keyword, Keywords: []string{"plan", "apply"}, Doc: "Whether to plan only, or to apply."},
		"providers":       {Type: anything, Use: Opaque, Doc: "The provider configurations to pass to the module."},
		"expect_failures": {Type: anything, Use: Failures, Doc: "The objects whose conditions are meant to fail."},
		"state_key":       {Type: text, Use: Constant, Releases: release.Terraform("1.11"), Doc: "Names the state that this run shares with others."},
		"parallel":        parallel,
	},
	Blocks: withOverrides(blocks{
		"assert":    {Body: Assertion, Doc: "A condition that must hold after the run."},
		"variables": testValues,
		"module": {Max: 1, Doc: "Runs another module than the one under test.", Body: &Body{Args: args{
			"source":  {Type: text, Use: Constant, Required: true, Doc: "A path from the module under test, or a registry address."},
			"version": {Type: text, Use: Constant, Doc: call.Args["version"].Doc},
		}}},
		"plan_options": {Max: 1, Doc: "Options for the plan.", Body: &Body{Args: args{
			"mode":    {Type: anything, Use: Keyword, Keywords: []string{"normal", "refresh-only"}, Doc: "The planning mode."},
			"refresh": {Type: boolean, Use: Constant, Doc: "Whether to read the real objects first."},
			"replace": {Type: anything, Use: Opaque, Doc: "Resource instances to replace."},
			"target":  {Type: anything, Use: Opaque, Doc: "Objects to limit the plan to."},
		}}},
	}),
}

func withOverrides(others blocks) blocks {
	others["override_resource"], others["override_data"] = overrideResource, overrideData
	others["override_module"] = &Block{Doc: "Stands in for a module call.", Body: &Body{Args: args{
		"target":          target,
		"outputs":         {Type: anything, Doc: "Values for its outputs."},
		"override_during": overrideDuring,
	}}}
	return others
}
