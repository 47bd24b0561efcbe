package check

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfls/analysis/diag"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
)

// This file warns of two slips in refactoring that Terraform accepts, or refuses only for some values.

// checkDestination warns of a move to an address that looks misspelt, after which Terraform destroys the object.
// A destination that is merely gone is the usual trace of an old move.
func (c *bodyChecker) checkDestination(to resolve.Target, owner *module.Module) {
	movesOn := func(decl *module.Decl) bool {
		if decl.Kind != module.Moved && decl.Kind != module.Removed || decl.Body.Attribute("from") == nil {
			return false
		}
		from := readTarget(decl.Body.Attribute("from").Value)
		return from != nil && slices.ContainsFunc(to, func(h resolve.Hop) bool { return h.Address == from.Last().Address })
	}
	others := slices.DeleteFunc(slices.Concat(c.Module.Decls, owner.Decls), func(decl *module.Decl) bool { return decl == c.decl })
	if slices.ContainsFunc(others, movesOn) {
		return
	}
	f := c.undeclaredTarget(to, owner).explain("Terraform moves the object there, and then destroys it.")
	f.demote()
	if len(f.Fixes) == 0 {
		f.withdraw()
	}
}

// checkNumberAsKey warns of the index [0] on a block with for_each, which is left over from count.
func (c *evaluator) checkNumberAsKey(decl *module.Decl, step syntax.Expr) {
	index, ok := step.(*syntax.Index)
	if !ok || !isZero(index.Key) || decl.Body == nil || c.isInstance() {
		return
	}
	forEach := decl.Body.Attribute("for_each")
	if _, keysKnown := c.head(decl).value.Length(); forEach == nil || keysKnown {
		return
	}
	// Whether the keys may be numbers is in the text of for_each, which the reader's digest does not cover.
	c.unit.volatile = true
	if !c.mayHaveNumericKeys(forEach.Value) {
		c.reportIfReached(diag.InstanceKey, index.Key.Range(), "%s has for_each, so its instances have keys, not positions", decl.Address).
			explain("This fails unless one of the keys is this number.").relate(decl.NameAt(), "declared here").demote()
	}
}

// mayHaveNumericKeys looks in a for_each, and in the locals, defaults and other blocks' for_each that it is made from.
func (c *evaluator) mayHaveNumericKeys(forEach syntax.Expr) bool {
	seen := map[*module.Decl]bool{}
	for queue := []syntax.Expr{forEach}; len(queue) > 0; queue = queue[1:] {
		if astutil.Any(queue[0], mayMakeNumericKeys) {
			return true
		}
		c.eachReference(queue[0], func(r resolve.Reference) {
			if r.Decl == nil || seen[r.Decl] {
				return
			}
			seen[r.Decl] = true
			attribute := r.Decl.Final().Attribute
			if r.Decl.Body != nil {
				attribute = firstOf(r.Decl.Body, "default", "for_each")
			}
			if attribute != nil {
				queue = append(queue, attribute.Value)
			}
		})
	}
	return false
}

func isZero(expr syntax.Expr) bool {
	literal, ok := expr.(*syntax.Literal)
	return ok && literal.Value.RawEquals(cty.Zero)
}

func mayMakeNumericKeys(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.For:
		key, _ := unwrap(node.Key).(*syntax.Name)
		return key != nil && key.Name == node.KeyVar.Name
	case *syntax.Call:
		return slices.Contains([]string{"index", "range", "tostring", "zipmap"}, node.Name.Name)
	case *syntax.Literal:
		text, _ := syntax.StringOf(node)
		return text == "0"
	case *syntax.Tuple:
		return slices.ContainsFunc(node.Elements, isZero)
	case *syntax.Object:
		return slices.ContainsFunc(node.Items, func(item syntax.Item) bool { return isZero(item.Key) })
	}
	return false
}
