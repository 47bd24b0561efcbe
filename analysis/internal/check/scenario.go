package check

import (
	"hash/maphash"
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// Given is what one instance of a module runs with: the inputs of a call, a variables file or a named workspace.
type Given struct {
	Values map[string]*types.Type
	// Partial means that a variable left out of Values is unknown. Otherwise it takes its default.
	Partial bool
	// Workspace is the value of terraform.workspace, or "" if that is unknown.
	Workspace string
	// Deferred means that the call depends on a resource, so its data sources are read only during apply.
	Deferred bool
}

var seed = maphash.MakeSeed()

// Digest is equal for two that give the same.
func (g Given) Digest() uint64 {
	digest := maphash.Comparable(seed, struct {
		partial, deferred bool
		workspace         string
	}{g.Partial, g.Deferred, g.Workspace})
	for name, value := range g.Values {
		digest += maphash.Comparable(seed, struct {
			name  string
			value uint64
		}{name, value.Hash()})
	}
	return digest
}

// Failure is a fault that an instance is certain to meet and the general result lacks.
type Failure struct {
	diag.Diagnostic
	// Inputs are the given inputs that it may depend on, the most direct first.
	Inputs []string

	correction correction
}

// AtCaller returns the failure as it is reported where the inputs are given.
func (f Failure) AtCaller(at syntax.Location, subject string) diag.Diagnostic {
	code, verb := diag.ModuleFault, "fails with these inputs"
	if f.Code == diag.FailedCondition || f.Code == diag.KnownAfterApply || f.Code == diag.APIRule {
		code, verb = f.Code, "cannot take these inputs"
	}
	d := code.At(at.Path, at.Span, "%s %s: %s", subject, verb, f.Summary)
	d.Detail, d.Related = f.Detail, []diag.Related{{Location: f.Location, Message: f.Summary}}
	if f.Code == diag.ModuleFault || f.Code == diag.APIRule {
		d.Related = append(d.Related, f.Related...)
	}
	return d
}

func (c *Checker) failures(result *Result) (failures []Failure) {
	var known map[syntax.Location]bool
	for i, u := range slices.Concat(result.heads, result.bodies) {
		for _, f := range u.findings {
			if f.level > 0 || f.static || f.withdrawn || !f.isError() && f.Code != diag.KnownAfterApply && f.Code != diag.APIRule {
				continue
			}
			if known == nil {
				known = map[syntax.Location]bool{}
				for _, d := range c.General.Diagnostics {
					known[d.Location] = known[d.Location] || d.Severity <= f.Severity || d.Code == f.Code
				}
			}
			if !known[f.Location] {
				known[f.Location] = true
				failures = append(failures, c.failure(f, c.Module.Decls[i%len(result.heads)], u))
			}
		}
	}
	return failures
}

func (c *Checker) failure(f finding, decl *module.Decl, u *unit) Failure {
	isData := func(decl *module.Decl) bool { return decl.Kind == module.Data }
	if f.Code == diag.KnownAfterApply && c.Deferred && slices.ContainsFunc(c.declsBehind(u.reads), isData) {
		f.explain("With depends_on, a module's data sources are read only during apply.")
	}
	return Failure{f.Diagnostic, c.inputsBehind(decl, u, f.Location), f.correction}
}

// inputsBehind returns the given inputs that a place in a unit may depend on.
// If it reads none, they are those that give its block an instance.
func (c *Checker) inputsBehind(decl *module.Decl, u *unit, at syntax.Location) []string {
	reads, head := u.reads, c.heads[decl.Index]
	if item := itemCovering(decl, at); item != 0 && u != head {
		reads = slices.DeleteFunc(slices.Clone(reads), func(r read) bool { return r.by&item == 0 })
	}
	inputs := c.inputsRead(reads)
	if len(inputs) == 0 || head.repeat.forEach != nil {
		return c.inputsRead(slices.Concat(reads, head.reads))
	}
	return inputs
}

// itemCovering returns the argument or block of a declaration that holds a place, or none.
func itemCovering(decl *module.Decl, at syntax.Location) items {
	if decl.Body == nil || len(decl.Overrides) > 0 || at.Path != decl.File.Path {
		return 0
	}
	for i, attribute := range decl.Body.Attributes {
		if attribute.Covers(at.Span) {
			return itemAt(i)
		}
	}
	for i, block := range decl.Body.Blocks {
		if block.Covers(at.Span) {
			return itemAt(len(decl.Body.Attributes) + i)
		}
	}
	return 0
}

func (c *Checker) inputsRead(reads []read) (inputs []string) {
	for _, decl := range c.declsBehind(reads) {
		if decl.Kind == module.Variable && c.Values[decl.Name] != nil {
			inputs = append(inputs, decl.Name)
		}
	}
	return inputs
}

// declsBehind returns the declarations that were read, and those that their values depend on, the nearest first.
func (c *Checker) declsBehind(reads []read) (decls []*module.Decl) {
	seen := map[*module.Decl]bool{}
	for queue := slices.Clone(reads); len(queue) > 0; queue = queue[1:] {
		if decl := c.Module.Lookup(queue[0].address); decl != nil && !seen[decl] {
			seen[decl] = true
			decls, queue = append(decls, decl), append(queue, c.head(decl).reads...)
		}
	}
	return decls
}

// dependsOnResource reports whether the current block's depends_on names what is certain to create a resource.
func (c *declChecker) dependsOnResource() (depends bool) {
	if attribute := c.enter("depends_on"); attribute != nil {
		c.unit.volatile = true
		c.eachReference(attribute.Value, func(r resolve.Reference) {
			if r.Decl != nil && (r.Decl.Kind == module.Resource || r.Decl.Kind == module.Call) {
				depends = depends || createsResource(r.Decl, c.head(r.Decl))
			}
		})
	}
	return depends
}

// createsResource reports whether a block is a resource with an instance, or calls a module that itself declares one.
func createsResource(decl *module.Decl, head *unit) bool {
	if some, known := head.repeat.presence(); !some || !known {
		return false
	}
	if head.child == nil {
		return decl.Kind == module.Resource
	}
	return slices.ContainsFunc(head.child.Module.Decls, func(inner *module.Decl) bool {
		return inner.Kind == module.Resource && createsResource(inner, head.child.heads[inner.Index])
	})
}

// FileValues returns the value that a variables file gives each variable. One that
// the file's own check refuses is unknown, so that it is reported only there.
func (c *Checker) FileValues(file *syntax.File) map[*syntax.Attribute]*types.Type {
	values := map[*syntax.Attribute]*types.Type{}
	f := c.newFileChecker(file, nil)
	for _, attribute := range file.Body.Attributes {
		decl := c.Module.Lookup(module.Address{Kind: module.Variable, Name: attribute.Name.Name})
		if decl == nil {
			continue
		}
		f.discardSince(0)
		values[attribute] = f.fileValue(attribute, decl)
		if slices.ContainsFunc(f.unit.findings, func(f finding) bool { return f.isError() }) {
			values[attribute] = failed
		}
	}
	return values
}
