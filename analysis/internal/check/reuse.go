package check

import (
	"slices"

	"tfls/analysis/internal/module"
	"tfls/analysis/types"
)

type read struct {
	address module.Address
	digest  uint64
	index   int32 // of the declaration in the module of that run, or -1
	by      items // those that made it
}

func headsOf(r *Result) []*unit  { return r.heads }
func bodiesOf(r *Result) []*unit { return r.bodies }

// ifComparable returns an earlier result, which may be nil, unless more than declarations have changed since.
func (c *Checker) ifComparable(r *Result) *Result {
	if r == nil || r.Module.Digest != c.Module.Digest || r.strict != c.Strict {
		return nil
	}
	return r
}

// reusable returns a unit of an earlier run that still holds, or nil.
func (c *Checker) reusable(decl *module.Decl, given uint64, units func(*Result) []*unit) *unit {
	if index, ok := c.indexIn(c.Previous, decl); ok && c.holds(units(c.Previous)[index], given, c.Previous) {
		return units(c.Previous)[index]
	}
	index, ok := c.indexIn(c.Earlier, decl)
	if !ok {
		return nil
	}
	// An instance's unit builds on the general one, and did not read what its skipped items do.
	old, general := units(c.Earlier)[index], units(c.General)[decl.Index]
	isChanged := func(r read) bool { return r.by&old.skipped != 0 && !c.stillHolds(r) }
	if general != units(c.Earlier.general)[index] || !c.holds(old, given, c.Earlier) || slices.ContainsFunc(general.reads, isChanged) {
		return nil
	}
	return old
}

// holds reports whether typing a unit again would give the same. One with findings
// never holds, which spares moving their spans when the text shifts.
func (c *Checker) holds(old *unit, given uint64, from *Result) bool {
	return !old.volatile && len(old.findings) == 0 && old.given == given && c.readsHold(old, from)
}

func (c *Checker) readsHold(old *unit, from *Result) bool {
	for _, r := range old.reads {
		decl := r.in(c.Module)
		if c.digestOf(decl) != r.digest {
			return false
		}
		if old.readsText && decl != nil {
			if _, isSame := c.indexIn(from, decl); !isSame {
				return false
			}
		}
	}
	return true
}

// passedValues is inputs, taken from an earlier run if it can be. The rest of a call's head
// is never reused, since only the host can tell whether the module has changed.
func (c *declChecker) passedValues(child *Result) map[string]*types.Type {
	for _, earlier := range [...]*Result{c.Previous, c.Earlier} {
		index, ok := c.indexIn(earlier, c.decl)
		if !ok {
			continue
		}
		old := earlier.heads[index]
		if old.passed != nil && old.child == child && old.given == c.unit.given &&
			old.repeat.digest() == c.unit.repeat.digest() && c.readsHold(old, earlier) {
			c.unit.passed, c.unit.reads = old.passed, slices.Clone(old.reads)
			return old.passed
		}
	}
	c.unit.volatile = false
	values := c.inputs(child)
	if !c.unit.volatile && !c.unit.readsText {
		c.unit.passed = values
	}
	c.unit.volatile = true
	return values
}

func (c *Checker) stillHolds(r read) bool { return c.digestOf(r.in(c.Module)) == r.digest }

// in returns the declaration that was read, as it is in a module, or nil.
func (r read) in(m *module.Module) *module.Decl {
	// Most declarations keep their place, and that is quicker to test than to look one up.
	if decls := m.Decls; r.index >= 0 && int(r.index) < len(decls) && decls[r.index].Address == r.address && !decls[r.index].Shadowed {
		return decls[r.index]
	}
	return m.Lookup(r.address)
}

// indexIn finds a declaration with the same text in the module of an earlier result, which may be nil.
func (c *Checker) indexIn(earlier *Result, decl *module.Decl) (int, bool) {
	if earlier == nil {
		return 0, false
	}
	m := earlier.Module
	switch {
	case m == c.Module:
		return decl.Index, true
	case decl.Digest == 0:
		return 0, false
	case decl.Index < len(m.Decls) && m.Decls[decl.Index].Digest == decl.Digest:
		return decl.Index, true
	case decl.Kind.IsNamed():
		old := m.Lookup(decl.Address)
		if old == nil {
			return 0, false
		}
		return old.Index, old.Digest == decl.Digest
	}
	if c.unnamed[m] == nil {
		c.indexUnnamed(m)
	}
	index, ok := c.unnamed[m][decl.Digest]
	return index, ok
}

func (c *Checker) indexUnnamed(m *module.Module) {
	if c.unnamed == nil {
		c.unnamed = map[*module.Module]map[uint64]int{}
	}
	c.unnamed[m] = map[uint64]int{}
	for _, decl := range m.Decls {
		if !decl.Kind.IsNamed() {
			c.unnamed[m][decl.Digest] = decl.Index
		}
	}
}

func (c *Checker) digestOf(decl *module.Decl) uint64 {
	switch {
	case decl == nil:
		return 0
	case decl.Within != nil:
		return ^c.head(decl).value.Hash()
	}
	return c.head(decl).value.Hash()
}

// read looks up a declaration on behalf of the current unit.
func (c *evaluator) read(address module.Address) *module.Decl {
	return c.noteRead(address, c.Module.Lookup(address))
}

// noteRead records that the current unit depends on an address, whose declaration may be nil.
func (c *evaluator) noteRead(address module.Address, decl *module.Decl) *module.Decl {
	digest := c.digestOf(decl)
	index, reads := int32(-1), c.unit.reads
	if decl != nil {
		index = int32(decl.Index)
	}
	for i := max(0, len(reads)-8); i < len(reads); i++ {
		if reads[i].digest == digest && reads[i].address == address {
			reads[i].by |= c.item
			return decl
		}
	}
	c.unit.reads = append(reads, read{address, digest, index, c.item})
	return decl
}
