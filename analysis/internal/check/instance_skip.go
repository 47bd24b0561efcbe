package check

import "tfls/analysis/syntax"

// items is a set of the arguments and blocks that stand directly in a declaration's body.
// The last bit stands for all from there on.
type items uint32

func itemAt(position int) items { return 1 << min(position, 31) }

// unaffectedItems returns the items of a resource that an instance need not type: the general
// run found nothing in them, and they read nothing that the call's inputs have changed.
func (c *declChecker) unaffectedItems(head *unit) items {
	if !c.isInstance() || !c.decl.Kind.HasType() {
		return 0
	}
	general, repeat := c.General.bodies[c.decl.Index], c.General.heads[c.decl.Index].repeat
	// Unlike count, for_each changes the types in the body.
	if general.volatile || len(general.findings) > 0 || repeat.forEach != nil && repeat.digest() != head.repeat.digest() {
		return 0
	}
	unaffected := ^items(0)
	if repeat.digest() != head.repeat.digest() {
		unaffected &^= general.varying
	}
	for _, r := range general.reads {
		if unaffected&r.by != 0 && !c.stillHolds(r) {
			unaffected &^= r.by
		}
	}
	for i, block := range c.decl.Body.Blocks {
		// A false condition is reported only once the block is certain to have an instance.
		if block.Type.Name == "lifecycle" {
			unaffected &^= itemAt(len(c.decl.Body.Attributes) + i)
		}
	}
	return unaffected
}

// enterItem reports whether the item at a position in a body must be typed.
func (c *frame) enterItem(body *syntax.Body, position int) bool {
	if c.decl == nil || body != c.decl.Body {
		return true
	}
	c.item = itemAt(position)
	return c.unaffected&c.item == 0
}
