package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfls/analysis/diag"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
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
	if len(f.Fixes) > 0 {
		return
	}
	last := to.Last().Address
	names := owner.Names(last.Kind, last.Type)
	i := slices.IndexFunc(names, func(name string) bool { return name != last.Name && hasSameWords(name, last.Name) })
	if i < 0 {
		f.withdraw()
		return
	}
	f.Summary += fmt.Sprintf("; did you mean %q?", names[i])
}

func hasSameWords(a, b string) bool {
	wordsOf := func(name string) []string {
		return slices.Sorted(strings.FieldsFuncSeq(name, func(r rune) bool { return r == '_' || r == '-' }))
	}
	return slices.Equal(wordsOf(a), wordsOf(b))
}

// checkNumberAsKey warns of the index [0] on a block with for_each, which is left over from count,
// or on a map variable, which is left over from a list.
func (c *evaluator) checkNumberAsKey(decl *module.Decl, step syntax.Expr) {
	index, ok := step.(*syntax.Index)
	if !ok || !isZero(index.Key) || decl.Body == nil || c.isInstance() {
		return
	}
	if decl.Kind == module.Variable {
		c.checkNumberAsMapKey(decl, index)
		return
	}
	forEach := decl.Body.Attribute("for_each")
	if _, keysKnown := c.head(decl).value.Length(); forEach == nil || keysKnown {
		return
	}
	// Whether the keys may be numbers is in the text of for_each, which the reader's digest does not cover.
	c.unit.volatile = true
	if !c.mayHaveNumericKeys(forEach.Value) && !astutil.Any(decl.Block, computesWithKey) {
		c.reportIfReached(diag.InstanceKey, index.Key.Range(), "%s has for_each, so its instances have keys, not positions", decl.Address).
			explain("This fails unless one of the keys is this number.").relate(decl.NameAt(), "declared here").demote()
	}
}

// checkNumberAsMapKey takes a variable's default as the sign of what its keys are like.
func (c *evaluator) checkNumberAsMapKey(decl *module.Decl, index *syntax.Index) {
	variable := c.head(decl).variable
	if variable.Constraint.Kind() != types.Map || variable.Default == nil {
		return
	}
	c.unit.volatile = true
	keys := variable.Default.FieldNames()
	if len(keys) > 0 && !slices.ContainsFunc(keys, isNumber) {
		c.reportIfReached(diag.InvalidIndex, index.Key.Range(), "%s is a map, so its elements have keys, not positions", decl.Address).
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

// computesWithKey reports whether a node takes each.key for a number.
func computesWithKey(node syntax.Node) bool {
	var operands []syntax.Expr
	switch node := node.(type) {
	case *syntax.Call:
		if slices.Contains([]string{"cidrhost", "cidrsubnet", "element", "parseint", "tonumber"}, node.Name.Name) {
			operands = node.Args
		}
	case *syntax.Binary:
		if _, isArithmetic := numberOperators[node.Op]; isArithmetic {
			operands = []syntax.Expr{node.Left, node.Right}
		}
	}
	return slices.ContainsFunc(operands, func(operand syntax.Expr) bool {
		attr, ok := operand.(*syntax.GetAttr)
		if !ok {
			return false
		}
		root, isName := attr.Source.(*syntax.Name)
		return isName && root.Name == "each" && attr.Name.Name == "key"
	})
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
