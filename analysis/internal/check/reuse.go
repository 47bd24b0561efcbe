package check

import "tfls/analysis/internal/module"

type read struct {
	address module.Address
	digest  uint64
	index   int32 // of the declaration in the module of that run, or -1
	by      items // those that made it
}

// reusable returns the previous run's unit if it still holds. One with findings
// is never reused, which spares moving their spans when the text shifts.
func (c *Checker) reusable(decl *module.Decl, given uint64, units func(*Result) []*unit) *unit {
	index, ok := c.previousIndex(decl)
	if !ok {
		return nil
	}
	old := units(c.Previous)[index]
	if old.volatile || len(old.findings) > 0 || old.given != given {
		return nil
	}
	for _, r := range old.reads {
		if !c.stillHolds(r) {
			return nil
		}
	}
	return old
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

func (c *Checker) previousIndex(decl *module.Decl) (int, bool) {
	switch {
	case c.Previous == nil:
		return 0, false
	case c.Previous.Module == c.Module:
		return decl.Index, true
	case c.earlier == nil:
		c.earlier = make(map[uint64]int, len(c.Previous.Module.Decls))
		for _, old := range c.Previous.Module.Decls {
			c.earlier[old.Digest] = old.Index
		}
	}
	index, ok := c.earlier[decl.Digest]
	return index, ok && decl.Digest != 0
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
