package lang

import (
	"tfls/analysis/internal/lang/funcs"
	"tfls/analysis/types"
)

// Deployment is the language of the files that say how the stack of their folder is deployed.
// The code that reads them is not public, so this table follows the documentation.
var Deployment = &Language{
	Name:     "a deployment file",
	Files:    []File{{Suffix: ".tfdeploy.hcl", Editor: "deploy"}, {Suffix: ".tfdeploy.json", JSON: true}},
	Body:     deploymentFile,
	Grouping: ByFolder,
	Roots: roots{
		"local":                   configRoots["local"],
		"deployment":              {Kind: DeploymentKind},
		"deployment_group":        {Kind: DeploymentGroupKind},
		"deployment_auto_approve": {Kind: AutoApproveKind},
		"identity_token":          {Kind: IdentityTokenKind},
		"store":                   {Kind: StoreKind},
		"upstream_input":          {Kind: UpstreamInputKind},
		"context":                 {Object: planContext},
	},
	Functions: funcs.Builtin,
}

// The kinds of declaration in a deployment file, besides locals.
var (
	DeploymentKind      = newKind(kindFacts{prefix: "deployment", noun: "deployment", call: true})
	DeploymentGroupKind = newKind(kindFacts{prefix: "deployment_group", noun: "deployment group"})
	AutoApproveKind     = newKind(kindFacts{prefix: "deployment_auto_approve", noun: "approval rule"})
	OrchestrateKind     = newKind(kindFacts{prefix: "orchestrate", noun: "orchestration rule", qualified: true})
	IdentityTokenKind   = newKind(kindFacts{prefix: "identity_token", noun: "identity token"})
	StoreKind           = newKind(kindFacts{prefix: "store", noun: "store", qualified: true})
	UpstreamInputKind   = newKind(kindFacts{prefix: "upstream_input", noun: "upstream input"})
	PublishOutputKind   = newKind(kindFacts{prefix: "publish_output", noun: "published output"})
)

var deploymentFile = &Body{Blocks: blocks{
	"deployment": {Declares: DeploymentKind, Labels: []string{"name"}, Doc: "One instance of the stack, with a state of its own.", Body: &Body{Args: args{
		"inputs":           StackInputs,
		"deployment_group": {Type: anything, Doc: "The group whose rules approve its plans."},
		"destroy":          {Type: boolean, Doc: "Destroys all that the deployment manages."},
		"import":           {Type: boolean, Doc: "Marks a deployment whose state is being brought in from a workspace."},
		"migrate":          {Type: boolean, Doc: "Marks a deployment whose state is being migrated."},
	}}},
	"deployment_group": {Declares: DeploymentGroupKind, Labels: []string{"name"}, Doc: "Rules that deployments share.", Body: &Body{Args: args{
		"auto_approve_checks": {Type: anything, Doc: "The deployment_auto_approve rules that a plan must pass to be applied unasked."},
		"failure_tolerance":   {Type: number, Doc: "How many deployments may fail before the rest are stopped."},
		"eager_plan":          {Type: text, Doc: `Whether plans start at once: "on" or "off".`},
	}}},
	"deployment_auto_approve": {Declares: AutoApproveKind, Labels: []string{"name"}, Body: planChecks,
		Doc: "Conditions under which a plan is approved."},
	"orchestrate": {Declares: OrchestrateKind, Labels: typeAndName, Body: &Body{}, Variants: map[string]*Body{"auto_approve": planChecks, "replan": planChecks},
		Doc: "A rule from the preview of Stacks, which deployment groups replace."},
	"identity_token": {Declares: IdentityTokenKind, Labels: []string{"name"}, Doc: "A token with which a provider can log in through OIDC.", Body: &Body{Args: args{
		"audience": {Type: texts, Required: true, Doc: "Those that the token is meant for."},
	}}},
	"store": {Declares: StoreKind, Labels: typeAndName, Body: &Body{}, Doc: "Values that are kept outside the configuration.", Variants: map[string]*Body{
		"varset": {Args: args{
			"id":       {Type: text, Doc: "The id of the variable set, in place of its name."},
			"name":     {Type: text, Doc: "The name of the variable set, in place of its id."},
			"category": {Type: text, Required: true, Doc: `Which of its variables to read: "terraform" or "env".`},
		}},
		"tfvars": {Args: args{"path": {Type: text, Required: true, Doc: "The variables file."}}},
	}},
	"upstream_input": {Declares: UpstreamInputKind, Labels: []string{"name"}, Doc: "Reads what another stack publishes.", Body: &Body{Args: args{
		"type":   {Type: text, Required: true, Doc: `What is read, which is "stack".`},
		"source": {Type: text, Required: true, Doc: "The other stack, as HOST/ORGANIZATION/PROJECT/NAME."},
	}}},
	"publish_output": {Declares: PublishOutputKind, Labels: []string{"name"}, Ephemeral: true, Doc: "A value that other stacks can read.", Body: &Body{Args: args{
		"value":       {Type: anything, Required: true, Nullable: true, Doc: "What to publish, such as an output of a deployment."},
		"description": {Type: text, Doc: description.Doc},
	}}},
	"locals": Module.Blocks["locals"],
}}

var planChecks = &Body{Blocks: blocks{"check": {Min: 1, Doc: "A condition on the plan.", Body: &Body{Args: args{
	"condition": {Type: boolean, Required: true, Doc: "What must be true. It can read context."},
	"reason":    {Type: text, Required: true, Doc: "What to say when it is not."},
}}}}}

var (
	planContext = openObject(
		textField("operation"),
		types.Field{Name: "success", Type: boolean},
		types.Field{Name: "errors", Type: planMessages},
		types.Field{Name: "warnings", Type: planMessages},
		types.Field{Name: "plan", Type: openObject(
			textField("mode"),
			types.Field{Name: "applyable", Type: boolean},
			types.Field{Name: "replans", Type: number},
			types.Field{Name: "changes", Type: planChanges},
			types.Field{Name: "component_changes", Type: types.MapOf(planChanges)},
			types.Field{Name: "deployment", Type: openObject(textField("deployment_name"))},
		)},
	)
	planMessages = types.SetOf(openObject(textField("summary"), textField("detail")))
	planChanges  = openObject(
		types.Field{Name: "add", Type: number},
		types.Field{Name: "change", Type: number},
		types.Field{Name: "import", Type: number},
		types.Field{Name: "remove", Type: number},
		types.Field{Name: "total", Type: number},
	)
)

// openObject has the documented attributes, and may have more.
func openObject(fields ...types.Field) *types.Type {
	return types.CollectionOf(types.Dict, types.UnknownBecause(types.Dynamic)).WithFields(fields, false).NotNull()
}
