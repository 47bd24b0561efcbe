package check

import (
	"slices"
	"sync"
	"sync/atomic"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// Result is a checked module. It is immutable.
type Result struct {
	Module *module.Module
	// Outputs is the object that a caller reads.
	Outputs *types.Type
	// Diagnostics and Stats belong to a general result. They leave out Module.Diagnostics.
	Diagnostics []diag.Diagnostic
	Stats       Stats
	// Requirements are the constraints on providers in the module and below it. They belong to a general result too.
	Requirements []Requirement
	// Failures belong to an instance.
	Failures []Failure

	serial        uint64  // tells it from every other result
	general       *Result // of an instance that keeps its work
	strict        bool
	heads, bodies []*unit
	lowerBounds   lowerBounds
	shaped        shapedInputs
	claims        []nameClaim       // of an instance
	claimed       int               // how many claims a general result has
	clashes       []syntax.Location // the claims that a general result reports
	takes         sync.Map          // path → identity.Wanted
	inputsOnce    sync.Once
	inputs        *lang.Body
	useOnce       sync.Once
	use           *providerUse

	missingInstances atomic.Pointer[[]Failure]
}

var serials atomic.Uint64

// Stats counts references by whether their type is known.
type Stats struct {
	References int32
	Unknown    [types.TooLarge + 1]int32 // by reason
}

// TypeOf returns the type of a declaration in a general result.
func (r *Result) TypeOf(decl *module.Decl) *types.Type { return r.heads[decl.Index].value }

// Variable returns the variable with the name in a general result, or nil.
func (r *Result) Variable(name string) *Variable {
	if decl := r.Module.Lookup(module.Address{Kind: module.Variable, Name: name}); decl != nil {
		return r.heads[decl.Index].variable
	}
	return nil
}

// Reads returns the addresses that a declaration refers to in a general result, with repeats:
// those that its value depends on, and those in the rest of its body.
func (r *Result) Reads(decl *module.Decl) (head, body []module.Address) {
	addresses := func(u *unit) []module.Address {
		all := make([]module.Address, len(u.reads))
		for i, read := range u.reads {
			all[i] = read.address
		}
		return all
	}
	return addresses(r.heads[decl.Index]), addresses(r.bodies[decl.Index])
}

// Inputs describes the arguments that a call may pass to a general result's module.
func (r *Result) Inputs() *lang.Body {
	r.inputsOnce.Do(func() {
		r.inputs = &lang.Body{Args: map[string]*lang.Arg{}}
		if r.Module.Partial || r.Module.Generated {
			r.inputs.Rest = lang.Unknown.Rest
		}
		for _, decl := range r.Module.Decls {
			if decl.Kind == module.Variable && !decl.Shadowed {
				r.inputs.Args[decl.Name] = r.heads[decl.Index].variable.asInput()
			}
		}
	})
	return r.inputs
}

func (r *Result) collect() {
	for _, u := range slices.Concat(r.heads, r.bodies) {
		r.Diagnostics = appendFindings(r.Diagnostics, u.findings)
		r.Stats.References += u.stats.References
		for reason, count := range u.stats.Unknown {
			r.Stats.Unknown[reason] += count
		}
	}
}
