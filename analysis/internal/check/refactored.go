package check

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfls/analysis/diag"
	"tfls/analysis/internal/module"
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

// checkNumberAsKey warns of an index such as [0] on a block with for_each, which is left over from count.
func (c *evaluator) checkNumberAsKey(decl *module.Decl, step syntax.Expr) {
	index, ok := step.(*syntax.Index)
	if !ok || decl.Body == nil || c.isInstance() {
		return
	}
	key, literal := index.Key.(*syntax.Literal)
	if !literal || key.Value.Type() != cty.Number {
		return
	}
	forEach := decl.Body.Attribute("for_each")
	if _, keysKnown := c.head(decl).value.Length(); forEach == nil || keysKnown {
		return
	}
	// Whether the keys may be numbers is in the text of for_each, which the reader's digest does not cover.
	c.unit.volatile = true
	if !c.anyThroughLocals(forEach.Value, mayMakeNumericKeys) {
		c.reportIfReached(diag.InstanceKey, key.Span, "%s has for_each, so its instances have keys, not positions", decl.Address).
			explain("This fails unless one of the keys is this number.").relate(decl.NameAt(), "declared here").demote()
	}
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
		return text == "0" || text == "1"
	case *syntax.Object:
		return slices.ContainsFunc(node.Items, func(item syntax.Item) bool {
			key, ok := item.Key.(*syntax.Literal)
			return ok && key.Value.Type() == cty.Number
		})
	}
	return false
}
