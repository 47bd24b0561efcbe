package lang

import "tfls/analysis/types"

// The names of Terragrunt's own files. Any other file is Terragrunt's only if one of these includes or reads it.
const (
	TerragruntFile       = "terragrunt.hcl"
	TerragruntStackFile  = "terragrunt.stack.hcl"
	TerragruntValuesFile = "terragrunt.values.hcl"
)

// The kinds of declaration in Terragrunt's files.
var (
	IncludeKind    = newKind(kindFacts{prefix: "include", noun: "include"})
	DependencyKind = newKind(kindFacts{prefix: "dependency", noun: "dependency"})
	FeatureKind    = newKind(kindFacts{prefix: "feature", noun: "feature flag"})
	UnitKind       = newKind(kindFacts{prefix: "unit", noun: "unit"})
	SubstackKind   = newKind(kindFacts{prefix: "stack", noun: "stack"})
	// SectionKind is the kind of every block that no reference can name.
	SectionKind = newKind(kindFacts{noun: "block", unnamed: true})
)

// Terragrunt is the language of a unit's file, and of the files that it includes or reads.
var Terragrunt = &Language{
	Name:       "a Terragrunt file",
	Files:      []File{{Suffix: TerragruntFile, Whole: true}, {Suffix: TerragruntFile + ".json", Whole: true, JSON: true}},
	Body:       &Body{Args: unitArguments, Blocks: unitBlocks},
	Grouping:   ByFile,
	FreeLabels: true,
	Functions:  terragruntFunctions,
	Roots: roots{
		"local": {Kind: LocalKind}, "include": {Kind: IncludeKind}, "dependency": {Kind: DependencyKind}, "feature": {Kind: FeatureKind},
		"values": stackValues,
	},
}

// TerragruntStack is the language of the file that makes units from templates.
var TerragruntStack = &Language{
	Name:  "a Terragrunt stack",
	Files: []File{{Suffix: TerragruntStackFile, Whole: true}},
	Body: &Body{Blocks: blocks{
		"locals": unitBlocks["locals"],
		"unit":   {Declares: UnitKind, Labels: oneName, Body: stackMember, Doc: "Copies a unit's template into the stack."},
		"stack":  {Declares: SubstackKind, Labels: oneName, Body: stackMember, Doc: "Copies another stack's template into this one."},
		"include": {Declares: SectionKind, Labels: oneName, Doc: "Adds the units of another stack file.", Body: &Body{Args: args{
			"path": {Type: text, Required: true, Doc: "The file to include."},
		}}},
	}},
	Grouping:   ByFile,
	FreeLabels: true,
	Functions:  terragruntFunctions,
	Roots:      roots{"local": {Kind: LocalKind}, "unit": {Kind: UnitKind}, "stack": {Kind: SubstackKind}, "values": stackValues},
}

// TerragruntValues is the language of the file that gives the unit or stack beside it its values.
var TerragruntValues = &Language{
	Name:      "a Terragrunt values file",
	Files:     []File{{Suffix: TerragruntValuesFile, Whole: true}},
	Body:      &Body{Rest: &Arg{Type: anything}},
	Grouping:  ByFile,
	Functions: terragruntFunctions,
}

// IsTerragrunt reports whether a language, which may be nil, is one of Terragrunt's.
func (l *Language) IsTerragrunt() bool { return l != nil && l.Functions == terragruntFunctions }

// RetiredIn is the first release of Terragrunt that lacks the arguments which its table marks as deprecated.
const RetiredIn = "0.93"

var (
	oneName     = []string{"name"}
	stackValues = &Root{Object: types.UnknownBecause(types.Dynamic)}
	// unread stands for the blocks of Terragrunt's experiments, which bind names of their own.
	unread = &Block{Body: &Body{Rest: &Arg{Type: anything, Use: Opaque}, Open: true}, Max: 1}

	useRetry  = "Terragrunt " + RetiredIn + " removed it. Use a retry block inside errors."
	commands  = &Arg{Type: texts, Required: true, Doc: "The commands that it applies to, such as plan and apply."}
	mutable   = &Arg{Type: boolean, Doc: "Makes copies that can be edited, in place of links into the content store."}
	fromStore = &Arg{Type: boolean, Doc: "Rewrites a relative source to point into the content store."}
)

var unitArguments = args{
	"inputs":                        {Type: anything, Doc: "Values for the module's variables. They are passed as TF_VAR_ text."},
	"download_dir":                  {Type: text, Doc: "The folder that the module is copied to, in place of .terragrunt-cache."},
	"prevent_destroy":               {Type: boolean, Doc: "Refuses to destroy the unit."},
	"iam_role":                      {Type: text, Doc: "An AWS role to assume first."},
	"iam_assume_role_duration":      {Type: number, Doc: "How many seconds the role's session lasts."},
	"iam_assume_role_session_name":  {Type: text, Doc: "The name of the role's session."},
	"iam_web_identity_token":        {Type: text, Sensitive: true, Doc: "A token to assume the role with, or the path of one."},
	"terraform_binary":              {Type: text, Doc: "The program to run, such as tofu."},
	"terraform_version_constraint":  {Type: text, Doc: "The releases of Terraform or OpenTofu that may run the unit."},
	"terragrunt_version_constraint": {Type: text, Doc: "The releases of Terragrunt that may run the unit."},
	"remote_state":                  {Type: anything, Doc: "The remote_state block, as an object."},
	"generate":                      {Type: anything, Doc: "The generate blocks, as an object with one attribute for each."},

	"skip":                     {Type: boolean, Deprecated: "Terragrunt " + RetiredIn + " removed it. Use an exclude block."},
	"retryable_errors":         {Type: texts, Deprecated: useRetry},
	"retry_max_attempts":       {Type: number, Deprecated: useRetry},
	"retry_sleep_interval_sec": {Type: number, Deprecated: useRetry},
}

var unitBlocks = blocks{
	"locals": {Declares: LocalKind, Max: 1, Body: Unknown, Doc: "Names for values. A file that includes this one does not inherit them."},
	"include": {Declares: IncludeKind, Labels: oneName, OptionalLabel: true, Doc: "Inherits another file's configuration.", Body: &Body{Args: args{
		"path":           {Type: text, Required: true, Doc: "The file to include."},
		"expose":         {Type: boolean, Doc: "Lets this file read the other as include.NAME."},
		"merge_strategy": {Type: text, Choices: []string{"shallow", "deep", "no_merge"}, Doc: "How the two files are merged."},
	}}},
	"dependency": {Declares: DependencyKind, Labels: oneName, Body: dependency, Doc: "Reads the outputs of another unit, which runs first."},
	"dependencies": section("Names units that run first, without reading their outputs.", &Body{Args: args{
		"paths": {Type: texts, Required: true, Doc: "The folders of the units."},
	}}),
	"feature": {Declares: FeatureKind, Labels: oneName, Doc: "A flag that the command line can set.", Body: &Body{Args: args{
		"default": {Type: anything, Doc: "Its value when nothing sets it."},
	}}},
	"generate":  {Declares: SectionKind, Labels: oneName, Body: generate, Doc: "Writes a file into the module before it runs."},
	"terraform": section("Says which module to run, and how.", unitModule),
	"remote_state": section("Configures the module's backend.", &Body{Args: args{
		"backend":                         {Type: text, Required: true, Doc: "The type of backend, such as s3."},
		"config":                          {Type: anything, Doc: "The backend's settings."},
		"generate":                        {Type: anything, Doc: "The path and if_exists of a file to write the backend block to."},
		"encryption":                      {Type: anything, Doc: "OpenTofu's settings for encrypting the state."},
		"disable_init":                    {Type: boolean, Doc: "Does not create the backend's storage."},
		"disable_dependency_optimization": {Type: boolean, Doc: "Evaluates the whole unit when another reads its outputs."},
	}}),
	"exclude": section("Leaves the unit out of some runs.", &Body{Args: args{
		"if":                   {Type: boolean, Required: true, Doc: "Whether to leave it out."},
		"actions":              commands,
		"exclude_dependencies": {Type: boolean, Doc: "Leaves out its dependencies too."},
		"no_run":               {Type: boolean, Doc: "Also stops a run of this unit alone."},
	}}),
	"errors": section("Says which errors to retry or ignore.", &Body{Blocks: blocks{
		"retry": {Labels: oneName, Doc: "Runs the command again after some errors.", Body: &Body{Args: args{
			"retryable_errors":   {Type: texts, Required: true, Doc: "Patterns of the errors."},
			"max_attempts":       {Type: number, Required: true, Doc: "How many times to try."},
			"sleep_interval_sec": {Type: number, Required: true, Doc: "How many seconds to wait in between."},
		}}},
		"ignore": {Labels: oneName, Doc: "Goes on after some errors.", Body: &Body{Args: args{
			"ignorable_errors": {Type: texts, Required: true, Doc: "Patterns of the errors."},
			"message":          {Type: text, Doc: "What to print instead."},
			"signals":          {Type: anything, Doc: "Values to write to a file, for other programs."},
		}}},
	}}),
	"engine": section("Runs the module through a plugin.", &Body{Args: args{
		"source":  {Type: text, Required: true, Doc: "Where the plugin is."},
		"version": {Type: text, Doc: "Its release."},
		"type":    {Type: text, Doc: "Its protocol."},
		"meta":    {Type: anything, Doc: "Its settings."},
	}}),
	"catalog": section("Lists the repositories that terragrunt catalog offers.", &Body{Args: args{
		"urls":             {Type: texts, Doc: "The repositories."},
		"default_template": {Type: text, Doc: "The template to scaffold with."},
		"no_shell":         {Type: boolean, Doc: "Does not run the commands in templates."},
		"no_hooks":         {Type: boolean, Doc: "Does not run the hooks in templates."},
	}}),
}

func section(doc string, body *Body) *Block {
	return &Block{Declares: SectionKind, Max: 1, Body: body, Doc: doc}
}

// A deep merge lets an included file supply config_path, so the table does not require it.
var dependency = &Body{Blocks: blocks{"expansion": unread}, Args: args{
	"config_path":  {Type: text, Doc: "The other unit's folder."},
	"enabled":      {Type: boolean, Doc: "Whether the dependency counts."},
	"skip_outputs": {Type: boolean, Doc: "Does not read the outputs, so only the mocks are seen."},
	"mock_outputs": {Type: anything, Doc: "The outputs to use while the other unit has none."},

	"mock_outputs_allowed_terraform_commands": {Type: texts, Doc: "The commands that may use the mocks."},
	"mock_outputs_merge_with_state":           {Type: boolean, Doc: "The older way to ask for a shallow merge with the mocks."},
	"mock_outputs_merge_strategy_with_state": {
		Type: text, Choices: []string{"no_merge", "shallow", "deep_map_only"}, Doc: "How mocks fill the gaps in real outputs.",
	},
}}

var generate = &Body{Args: args{
	"path":     {Type: text, Required: true, Doc: "The file to write, from the module's folder."},
	"contents": {Type: text, Required: true, Doc: "Its text."},
	"if_exists": {
		Type: text, Required: true, Choices: []string{"overwrite", "overwrite_terragrunt", "skip", "error"}, Doc: "What to do if the file is there.",
	},
	"if_disabled": {Type: text, Choices: []string{"remove", "remove_terragrunt", "skip"},
		Doc: "What to do with the file once this is disabled."},
	"comment_prefix":    {Type: text, Doc: "What starts the comment that signs the file."},
	"disable_signature": {Type: boolean, Doc: "Leaves out that comment."},
	"disable":           {Type: boolean, Doc: "Does not write the file."},
	"hcl_fmt":           {Type: boolean, Doc: "Whether to format the text."},
	"mutable":           mutable,
}}

var unitModule = &Body{
	Args: args{
		"source":                   {Type: text, Doc: "The module. All that stands before a double slash is copied."},
		"version":                  {Type: text, Doc: "The releases to accept for a tfr:// source."},
		"include_in_copy":          {Type: texts, Doc: "Patterns of hidden files to copy too."},
		"exclude_from_copy":        {Type: texts, Doc: "Patterns of files not to copy."},
		"copy_terraform_lock_file": {Type: boolean, Doc: "Whether to copy the lock file back to the unit."},
		"update_source_with_cas":   fromStore,
		"mutable":                  mutable,
	},
	Blocks: blocks{
		"extra_arguments": {Labels: oneName, Doc: "Adds arguments to some commands.", Body: &Body{Args: args{
			"commands":           commands,
			"arguments":          {Type: texts, Doc: "The arguments."},
			"required_var_files": {Type: texts, Doc: "Variables files that must exist."},
			"optional_var_files": {Type: texts, Doc: "Variables files to pass if they exist."},
			"env_vars":           {Type: types.MapOf(text), Doc: "Environment variables to set."},
		}}},
		"before_hook": {Labels: oneName, Body: hook.With(conditionalHook), Doc: "Runs a program before some commands."},
		"after_hook":  {Labels: oneName, Body: hook.With(conditionalHook), Doc: "Runs a program after some commands."},
		"error_hook": {Labels: oneName, Doc: "Runs a program after some errors.", Body: hook.With(&Body{Args: args{
			"on_errors": {Type: texts, Required: true, Doc: "Patterns of the errors."},
		}})},
	},
}

var hook = &Body{Args: args{
	"commands":        commands,
	"execute":         {Type: texts, Required: true, Doc: "The program and its arguments."},
	"working_dir":     {Type: text, Doc: "The folder to run it in."},
	"suppress_stdout": {Type: boolean, Doc: "Hides what it prints."},
}}

var conditionalHook = &Body{Args: args{
	"if":           {Type: boolean, Doc: "Whether to run it."},
	"run_on_error": {Type: boolean, Doc: "Runs it even after a failure."},
}}

var stackMember = &Body{Blocks: blocks{"autoinclude": unread, "expansion": unread}, Args: args{
	"source":                  {Type: text, Required: true, Doc: "The template to copy."},
	"path":                    {Type: text, Required: true, Doc: "Where the copy goes, under .terragrunt-stack."},
	"values":                  {Type: anything, Doc: "What the template reads as values."},
	"enabled":                 {Type: boolean, Doc: "Whether to make the copy."},
	"no_dot_terragrunt_stack": {Type: boolean, Doc: "Puts the copy beside this file instead."},
	"no_validation":           {Type: boolean, Doc: "Accepts a template that lacks the usual file."},
	"update_source_with_cas":  fromStore,
	"mutable":                 mutable,
}}
