package check

import (
	"hash/maphash"

	"tfls/analysis/internal/module"
)

// Basis is a digest of a declaration's text, and of the schemas, modules and declarations that its facts come from.
// It leaves out the files that functions read. Zero promises nothing.
func (c *Checker) Basis(decl *module.Decl) uint64 {
	if decl.Digest == 0 {
		return 0
	}
	body := c.body(decl)
	basis := maphash.Comparable(seed, [...]uint64{decl.Digest, c.Module.Digest, body.given})
	for _, u := range [...]*unit{c.head(decl), body} {
		for _, r := range u.reads {
			basis = maphash.Comparable(seed, [...]uint64{basis, r.digest})
		}
	}
	return basis
}
