package check

import (
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/lang/cloud"
	"tfls/analysis/internal/lazy"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// This file judges the statements of an aws_iam_policy_document by the use that the document is put to.

// statementFaults checks each document once for each kind of policy that it serves as.
func (c *Checker) statementFaults() (found []diag.Diagnostic) {
	type use struct {
		document  *module.Decl
		statement *cloud.Shape
	}
	seen := map[use]bool{}
	for _, user := range c.Module.Decls {
		if user.Kind != module.Resource {
			continue
		}
		attribute := firstOf(user.Body, "assume_role_policy", "policy")
		if attribute == nil {
			continue
		}
		scope := resolve.InDecl(c.Module, user)
		r, _ := scope.ResolveExpr(unwrap(attribute.Value))
		shape := cloud.ShapeOf(user.Type, user.Body, attribute.Name.Name)
		if r.Decl == nil || r.Decl.Type != "aws_iam_policy_document" || shape == nil || !c.mayReachCloud(user) || !c.mayReachCloud(r.Decl) {
			continue
		}
		next := use{r.Decl, shape.Encoded.Members["Statement"]}
		// Another document may replace its statements.
		if seen[next] || firstOf(r.Decl.Body, "override_policy_documents", "override_json") != nil {
			continue
		}
		seen[next] = true
		d := c.newDeclChecker(r.Decl, &unit{}, nil)
		c.head(r.Decl).repeat.bindAny(d)
		for _, block := range r.Decl.Body.Blocks {
			if block.Type.Name == "statement" && !block.Body.Partial {
				d.checkStatement(block, next.statement)
			}
		}
		for i := range d.unit.findings {
			d.unit.findings[i].relate(syntax.Location{Path: user.File.Path, Span: attribute.Name.Span}, "the document is used here")
		}
		found = appendFindings(found, d.unit.findings)
	}
	return found
}

func (c *declChecker) checkStatement(block *syntax.Block, shape *cloud.Shape) {
	body := block.Body
	needs := func(key string) bool {
		return slices.ContainsFunc(shape.Required, func(group []string) bool { return group[0] == key })
	}
	resources := c.itemsOf(body, "resources")
	noun := strings.TrimPrefix(shape.Keys.Noun, "key of ")
	switch {
	case needs("Principal") && !hasBlock(body, "principals") && !hasBlock(body, "not_principals") &&
		firstOf(body, "principals", "not_principals") == nil:
		c.report(diag.InvalidDocument, block.Type.Span, "%s needs principals", noun)
	case needs("Resource") && firstOf(body, "resources", "not_resources") == nil:
		c.report(diag.InvalidDocument, block.Type.Span, "%s needs resources", noun)
	case shape.Members["Principal"] == nil && body.Block("principals") != nil:
		c.report(diag.InvalidDocument, body.Block("principals").Type.Span, "%s cannot have principals", noun)
	case shape.Members["Resource"] == nil && len(resources) > 0:
		c.report(diag.InvalidDocument, body.Attribute("resources").Name.Span, "%s cannot have resources", noun)
	case allOf(resources, isBucketARN) && allOf(c.itemsOf(body, "actions"), isObjectAction):
		c.report(diag.InvalidDocument, body.Attribute("resources").Value.Range(), "these actions are on objects, so a bucket's ARN matches nothing").
			explain("Add /* to the ARN.")
	}
	if sid, form := body.Attribute("sid"), shape.Members["Sid"].Form; sid != nil && form != nil {
		if text, known := c.peek(sid.Value).AsString(); known && !form.Matches(text) {
			c.report(diag.InvalidDocument, sid.Value.Range(), "the sid of %s must be %s", noun, form.Noun)
		}
	}
}

// itemsOf returns the elements of an argument, if they are all known to be there.
func (c *evaluator) itemsOf(body *syntax.Body, name string) (items []*types.Type) {
	if attribute := body.Attribute(name); attribute != nil {
		items, _ = c.peek(attribute.Value).Items()
	}
	return items
}

func allOf(items []*types.Type, test func(*types.Type) bool) bool {
	return len(items) > 0 && !slices.ContainsFunc(items, func(item *types.Type) bool { return !test(item) })
}

var (
	bucketARN    = lazy.Regexp(`^arn:aws:s3:::[a-z0-9.-]+$`)
	objectAction = lazy.Regexp(`^s3:(Get|Put|Delete)Object(Version)?(Acl|Tagging)?$`)
)

func isBucketARN(value *types.Type) bool {
	text, _ := value.AsString()
	return lang.IdentityOf(value) == "aws_s3_bucket.arn" || bucketARN().MatchString(text)
}

func isObjectAction(value *types.Type) bool {
	text, _ := value.AsString()
	return objectAction().MatchString(text)
}

// checkDoubledARN reports a whole ARN that is put after the prefix of one.
func (c *bodyChecker) checkDoubledARN(template *syntax.Template) {
	prefix, ok := template.Parts[0].(*syntax.Text)
	if !ok || len(template.Parts) < 2 || !strings.HasPrefix(prefix.Value, "arn:") || !strings.HasSuffix(prefix.Value, ":") {
		return
	}
	if access, ok := template.Parts[1].(*syntax.GetAttr); ok && strings.HasSuffix("_"+access.Name.Name, "_arn") {
		c.reportIfReached(diag.InvalidDocument, access.Span, "by its name this is a whole ARN, but it follows the prefix of one")
	}
}
