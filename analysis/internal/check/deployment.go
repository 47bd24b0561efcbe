package check

import (
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/module"
	"tfls/analysis/types"
)

func init() {
	for kind, value := range map[module.Kind]*types.Type{
		lang.IdentityTokenKind:   identityToken,
		lang.StoreKind:           storeValues,
		lang.UpstreamInputKind:   anyValues,
		lang.DeploymentGroupKind: unknown,
		lang.AutoApproveKind:     unknown,
		lang.OrchestrateKind:     unknown,
		lang.PublishOutputKind:   unknown,
	} {
		rulesOf[kind] = kindRules{head: func(c *declChecker) { c.unit.value = value }, body: (*declChecker).allowUndocumented}
	}
	rulesOf[lang.DeploymentKind] = kindRules{head: (*declChecker).stackCallHead, body: (*declChecker).checkDeployment}
}

var (
	identityToken = types.ObjectOf(
		listField("jwt", someString.Mark(types.Ephemeral), "The token."),
		listField("jwt_filename", someString, "The path of a file that holds the token, in the preview of Stacks."),
	)
	anyValues   = types.CollectionOf(types.Dict, unknown).NotNull()
	storeValues = types.CollectionOf(types.Dict, unknown.Mark(types.Ephemeral)).NotNull().
			WithFields([]types.Field{listField("stable", anyValues, "The same values, to be kept in the state.")}, false)
)

func (c *declChecker) isPastDeploymentLimit() bool {
	return c.decl.Kind == lang.DeploymentKind && slices.Index(c.Module.Names(lang.DeploymentKind, ""), c.decl.Name) >= limit.Deployments
}

// checkDeployment checks a deployment, which is a call of the stack in its folder.
func (c *declChecker) checkDeployment() {
	c.allowUndocumented()
	if child := c.head(c.decl).child; child != nil {
		c.checkMissingInputs(child)
	}
}

// undocumented are the faults in a deployment file that only the documentation of its blocks proves.
var undocumented = []*diag.Code{diag.UnknownArgument, diag.UnknownBlock, diag.MissingArgument, diag.BlockCount}

func (c *declChecker) allowUndocumented() {
	for i := range c.unit.findings {
		switch f := &c.unit.findings[i]; {
		case slices.Contains(undocumented, f.Code):
			f.demote()
		case f.Code == diag.UndeclaredName && c.file.Text[f.Span.Start:f.Span.End] == "deployment_auto_approve.empty_plan":
			f.withdraw() // every stack has this rule
		}
	}
}
