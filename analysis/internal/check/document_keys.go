package check

import (
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang/cloud"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
)

// checkNamesInDecl looks for slips in the values that a declaration holds for others, who may be out of sight.
func (c *declChecker) checkNamesInDecl(head *unit) {
	decl := c.decl
	switch {
	case c.isInstance():
	case decl.Kind == module.Call && (c.usesAWS() || isKnownToUse(decl, nil, "aws")):
		for _, attribute := range decl.Body.Attributes {
			c.checkNamesByKey(attribute.Name.Name, attribute.Value)
		}
	case !c.usesAWS() || head.value.IsSecret():
	case decl.Kind == module.Local && len(decl.Overrides) == 0:
		c.checkNamesByKey(decl.Name, decl.Final().Attribute.Value)
	case decl.Kind == module.Variable && decl.Body.Attribute("default") != nil:
		c.checkNamesByKey(decl.Name, decl.Body.Attribute("default").Value)
	}
}

// usesAWS keeps out the names of other clouds, some of which are near those of AWS.
func (c *Checker) usesAWS() bool { return c.Module.Providers["aws"] != nil }

// checkNamesByKey checks each string whose nearest key and own form both point to a list of names.
func (c *bodyChecker) checkNamesByKey(key string, expr syntax.Expr) {
	syntax.Walk(expr, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Object:
			for _, item := range node.Items {
				inner, _ := syntax.StringOf(item.Key)
				c.checkNamesByKey(inner, item.Value)
			}
			return false
		case *syntax.Call:
			return node.Name.Name != "sensitive"
		case *syntax.Literal:
			text, _ := syntax.StringOf(node)
			if names := cloud.NamesByKey(key, text); names != nil {
				c.checkName(node, text, names)
			}
		}
		return true
	})
}

// oncePerSlip drops the report of a slip where it is used, if there is one where it is written.
func oncePerSlip(diagnostics []diag.Diagnostic) []diag.Diagnostic {
	written := map[string]bool{}
	for _, d := range diagnostics {
		if d.Code == diag.MisspeltName && d.Fixes != nil {
			written[d.Summary] = true
		}
	}
	return slices.DeleteFunc(diagnostics, func(d diag.Diagnostic) bool { return d.Fixes == nil && written[d.Summary] })
}
