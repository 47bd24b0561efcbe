// Package check infers the type of every expression in a module and reports what must fail.
//
// Each declaration is two units of work. Its head is what others read: a
// variable's type, a local's value, a resource's instances. It is typed on
// demand. Its body is everything else. A unit records what it read, and a later
// run reuses it if its text and those readings are unchanged.
//
// A module is checked once in general, with its variables unknown within their
// types, and again for each call, with that call's inputs. Such an instance
// reports only what is certain to be evaluated.
package check

import (
	"context"
	"errors"

	"tfls/analysis/diag"
	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse"
	"tfls/analysis/types"
)

// Host gives a checker what lies outside its module.
type Host interface {
	// Child returns the general result of the module that a call names.
	// Its error is one of those below, or says why the folder cannot be read.
	Child(call, source, version string) (*Result, error)
	// Instance types a child for one call's inputs.
	Instance(child *Result, inputs map[string]*types.Type, fanOut int) *Result
	// Template returns a parsed template file, or nil if it cannot be read.
	Template(path string) *parse.Result
	Exists(path string) bool
}

// The reasons why a call has no child.
var (
	ErrNotInstalled = errors.New("the module is not installed")
	ErrRecursive    = errors.New("the module calls itself")
	ErrTooDeep      = errors.New("module calls nest too deeply")
	// ErrLongChain, unlike ErrTooDeep, holds wherever the check began, so it can be reported.
	ErrLongChain = errors.New("the calls below the module nest too deeply")
)

// Input is what one run of the checker works from.
type Input struct {
	Module *module.Module
	Host   Host
	Strict bool
	// Previous is an earlier result for the same folder whose work may be reused, or nil.
	Previous *Result

	// General is set for an instance: the module's general result.
	General *Result
	// Values are an instance's inputs. One that is left out takes its default.
	Values map[string]*types.Type
	// FanOut is how many more instances may be made below an instance.
	FanOut int
}

// Checker types one module on demand. It is not safe for concurrent use.
type Checker struct {
	Input
	frame
	ctx     context.Context
	heads   []*unit
	earlier map[uint64]int // the previous result's declarations, by digest
	depth   int
	early   *earlyMode

	compared int // names, against limit.Suggestions
}

// unit is the outcome of a declaration's head or body.
type unit struct {
	value    *types.Type
	variable *Variable
	repeat   repetition
	child    *Result // the general result of a call's module
	given    uint64  // a digest of what it was handed, beyond what it read
	reads    []read
	findings []finding
	stats    Stats
	// volatile means that it depends on more than its text and its readings.
	volatile bool
}

type read struct {
	address module.Address
	digest  uint64
	index   int32 // of the declaration in the module of that run, or -1
	by      items // those that made it
}

// New returns a checker. Once the context is done, its answers are meaningless.
func New(ctx context.Context, input Input) *Checker {
	c := &Checker{Input: input, ctx: ctx, heads: make([]*unit, len(input.Module.Decls))}
	if input.General == nil {
		c.FanOut = limit.InstanceFanOut
	}
	if p := input.Previous; p != nil && (p.Module.Digest != input.Module.Digest || p.strict != input.Strict) {
		c.Previous = nil
	}
	return c
}

var (
	unknown = types.UnknownBecause(types.Dynamic)
	failed  = types.UnknownBecause(types.Failed)
)

// head returns a declaration's head, typing it if need be. In a cycle it is provisional.
func (c *Checker) head(decl *module.Decl) *unit {
	if u := c.heads[decl.Index]; u != nil {
		return u
	}
	if c.depth > limit.DependencyDepth || c.ctx.Err() != nil {
		return &unit{value: types.UnknownBecause(types.TooLarge), variable: untypedVariable}
	}
	c.depth++
	u := &unit{value: failed, variable: untypedVariable, given: c.inputDigest(decl)}
	c.heads[decl.Index] = u
	if old := c.reusable(decl, u.given, func(r *Result) []*unit { return r.heads }); old != nil {
		c.heads[decl.Index] = old
	} else {
		c.within(decl, u, nil, c.typeHead)
	}
	c.depth--
	return c.heads[decl.Index]
}

func (c *Checker) body(decl *module.Decl) *unit {
	head := c.head(decl)
	given := head.value.Hash() ^ head.repeat.digest()
	if old := c.reusable(decl, given, func(r *Result) []*unit { return r.bodies }); old != nil {
		return old
	}
	u := &unit{given: given}
	c.within(decl, u, nil, func() {
		c.unaffected = c.unaffectedItems(head)
		c.checkBody(head)
	})
	return u
}

// within runs work on a declaration in a frame of its own.
func (c *Checker) within(decl *module.Decl, u *unit, facts *Facts, work func()) {
	outer := c.frame
	c.frame = frame{decl: decl, file: decl.File, unit: u, facts: facts, fuel: limit.LoopPasses}
	work()
	c.frame = outer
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
func (c *Checker) read(address module.Address) *module.Decl {
	decl := c.Module.Lookup(address)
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

func (c *Checker) typeHead() {
	switch c.decl.Kind {
	case module.Variable:
		c.variableHead()
	case module.Local:
		c.localHead()
	case module.Output:
		c.outputHead()
	case module.Call:
		c.callHead()
	case module.Resource, module.Data, module.Ephemeral, module.Action:
		c.resourceHead()
	case module.ProviderConfig, module.Import:
		c.unit.repeat = c.repetition()
		c.unit.value = c.unit.repeat.instances(unknown)
	default:
		c.unit.value = unknown
	}
}

func (c *Checker) localHead() {
	part := c.decl.Final()
	c.file = part.File
	c.unit.value = c.eval(part.Attribute.Value)
}

// Run checks the whole module.
func (c *Checker) Run() (*Result, error) {
	result := &Result{Module: c.Module, strict: c.Strict, heads: c.heads, bodies: make([]*unit, len(c.heads))}
	for _, decl := range c.Module.Decls {
		result.bodies[decl.Index] = c.body(decl)
	}
	if err := c.ctx.Err(); err != nil {
		return nil, err
	}
	result.Outputs = c.outputs()
	if c.General != nil {
		return &Result{Module: c.Module, Outputs: result.Outputs, Failures: c.failures(result)}, nil
	}
	result.collect()
	result.Diagnostics = append(result.Diagnostics, cycles(result)...)
	result.Diagnostics = append(result.Diagnostics, conflicts(c.Module)...)
	result.Diagnostics = append(result.Diagnostics, unused(result)...)
	result.Diagnostics = append(result.Diagnostics, schemaNotices(c.Module)...)
	result.Diagnostics = diag.Normalize(result.Diagnostics)
	return result, nil
}
