// Package check infers the type of every expression in a module and reports what must fail.
//
// Each declaration is two units of work. Its head is what others read: a
// variable's type, a local's value, a resource's instances. It is typed on
// demand. Its body is everything else. A unit records what it read, and a later
// run reuses it if its text and those readings are unchanged.
//
// A module is checked once in general, with its variables unknown within their
// types, and again for each call or other scenario, with what that gives it.
// Such an instance reports only what is certain to be evaluated.
//
// The work is divided among types, each of which builds on the one before:
//
//   - Checker holds what is known of the module, and decides which units to reuse.
//   - evaluator infers the types of the expressions of one unit. Its frame collects the findings.
//   - bodyChecker checks arguments and nested blocks against their schema.
//   - declChecker types the head of a declaration, and applies the rules of its kind.
package check

import (
	"context"
	"errors"
	"hash/maphash"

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
	Instance(child *Result, given Given, fanOut int) *Result
	// Template returns a parsed template file, or nil if it cannot be read.
	Template(path string) *parse.Result
	FileHost
	// StateWriter returns the root module that writes a state, or nil. The result is nil too if that root is being checked.
	StateWriter(StateRequest) (*module.Module, *Result)
	// WhyAbsent says why the folder of a local source may be missing or empty.
	WhyAbsent(source string) Absence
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
	// Terragrunt is set for one of the files of a Terragrunt unit.
	Terragrunt *Terragrunt
	// Previous is an earlier result for the same folder whose work may be reused, or nil.
	Previous *Result
	// PreviousIsCurrent means that checking the module now would give Previous again.
	PreviousIsCurrent bool

	// General is set for an instance: the module's general result.
	General *Result
	// Given is what an instance runs with.
	Given
	// FanOut is how many more instances may be made below an instance.
	FanOut int
}

// Checker types one module on demand. It is not safe for concurrent use.
type Checker struct {
	Input
	ctx     context.Context
	heads   []*unit
	earlier map[uint64]int // the previous result's declarations, by digest
	depth   int
	early   *earlyMode
	// assumption is set for an instance that tries one case of a condition.
	assumption *assumption

	// These are made on first use.
	pathChecker *Checker
	written     *writtenFiles
	decoded     map[decoding]*types.Type

	compared int // names, against limit.Suggestions
}

// isInstance reports whether the module is being checked for one set of inputs, and not in general.
func (c *Checker) isInstance() bool { return c.General != nil }

// isEarly reports whether this checker only works out a path or a module's source for another.
func (c *Checker) isEarly() bool { return c.early != nil }

// unit is the outcome of a declaration's head or body.
type unit struct {
	value    *types.Type
	variable *Variable
	repeat   repetition
	child    *Result // the general result of a call's module
	given    uint64  // a digest of what it was handed, beyond what it read
	reads    []read
	varying  items // those that read count or each
	findings []finding
	stats    Stats
	// volatile means that it depends on more than its text and its readings.
	volatile bool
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
	if c.PreviousIsCurrent && c.Previous != nil {
		return c.Previous.heads[decl.Index]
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
		c.newDeclChecker(decl, u, nil).typeHead()
	}
	c.depth--
	return c.heads[decl.Index]
}

var childSeed = maphash.MakeSeed()

func (c *Checker) body(decl *module.Decl) *unit {
	head := c.head(decl)
	given := head.value.Hash() ^ head.repeat.digest()
	if head.child != nil {
		given ^= maphash.Comparable(childSeed, head.child)
	}
	if old := c.reusable(decl, given, func(r *Result) []*unit { return r.bodies }); old != nil {
		return old
	}
	u := &unit{given: given}
	d := c.newDeclChecker(decl, u, nil)
	d.unaffected = d.unaffectedItems(head)
	d.checkBody(head)
	return u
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
	if c.isInstance() {
		return &Result{Module: c.Module, Outputs: result.Outputs, Failures: c.failures(result)}, nil
	}
	result.collect()
	result.Diagnostics = append(result.Diagnostics, cycles(result)...)
	result.Diagnostics = append(result.Diagnostics, conflicts(c.Module)...)
	result.Diagnostics = append(result.Diagnostics, unused(result)...)
	result.Diagnostics = append(result.Diagnostics, c.cloudFaults()...)
	result.Diagnostics = append(result.Diagnostics, schemaNotices(c.Module)...)
	result.Diagnostics = append(result.Diagnostics, lowerBoundHints(result, c.Previous)...)
	result.Requirements = requirementsOf(result)
	result.Diagnostics = oncePerSubmodule(diag.Normalize(result.Diagnostics))
	return result, nil
}
