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
	// Stack is Child for the stack in a local folder. It returns ErrNoStack if the folder has none.
	Stack(source string) (*Result, error)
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
	ErrNoStack      = errors.New("there is no stack to read")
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
	// IsScenario means that no call gives it, so the result lacks what only a caller needs.
	IsScenario bool
	// Recurs makes the result of an instance keep its work, so that it can be the Earlier of the next.
	Recurs bool
	// Earlier is such a result for the same scenario, or nil.
	Earlier *Result
	// FanOut is how many more instances may be made below an instance.
	FanOut int
}

// Checker types one module on demand. It is not safe for concurrent use.
type Checker struct {
	Input
	ctx     context.Context
	heads   []*unit
	unnamed map[*module.Module]map[uint64]int // the places of such declarations in earlier versions of the module, by digest
	spare   []*declChecker
	depth   int
	early   *earlyMode
	// assumption is set for an instance that tries one case of a condition.
	assumption *assumption

	// These are made on first use.
	pathChecker *Checker
	written     *writtenFiles
	decoded     map[decoding]*types.Type
	shaped      shapedInputs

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
	child    *Result                // the general result of a call's module
	given    uint64                 // a digest of what it was handed, beyond what it read
	passed   map[string]*types.Type // the inputs of a call, if they depend only on what it read
	reads    []read
	varying  items // those that read count or each
	skipped  items // those that an instance took from the general run
	findings []finding
	claims   []nameClaim // those of a call's module, with the call's inputs
	compared []comparison
	stats    Stats
	// volatile means that it depends on more than its text and its readings.
	volatile bool
	// readsText means that it depends on the text of the declarations that it read, and not only on their types.
	readsText bool
}

// New returns a checker. Once the context is done, its answers are meaningless.
func New(ctx context.Context, input Input) *Checker {
	c := &Checker{Input: input, ctx: ctx, heads: make([]*unit, len(input.Module.Decls))}
	if input.General == nil {
		c.FanOut = limit.InstanceFanOut
	}
	c.Previous, c.Earlier = c.ifComparable(c.Previous), c.ifComparable(c.Earlier)
	if c.Earlier != nil && c.Earlier.general == nil {
		c.Earlier = nil // it was made for a call, and kept nothing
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
	given := c.inputDigest(decl)
	c.heads[decl.Index] = provisional
	if old := c.reusable(decl, given, headsOf); old != nil {
		c.heads[decl.Index] = old
	} else {
		u := &unit{value: failed, variable: untypedVariable, given: given}
		c.heads[decl.Index] = u
		d := c.newDeclChecker(decl, u, nil)
		d.typeHead()
		c.recycle(d)
	}
	c.depth--
	return c.heads[decl.Index]
}

// provisional stands for a head while it is decided whether an earlier one still holds.
var provisional = &unit{value: failed, variable: untypedVariable}

func (c *Checker) body(decl *module.Decl) *unit {
	if c.PreviousIsCurrent && c.Previous != nil {
		return c.Previous.bodies[decl.Index]
	}
	head := c.head(decl)
	given := head.value.Hash() ^ head.repeat.digest()
	if head.child != nil {
		given ^= maphash.Comparable(seed, head.child.serial)
	}
	if old := c.reusable(decl, given, bodiesOf); old != nil {
		return old
	}
	u := &unit{given: given}
	d := c.newDeclChecker(decl, u, nil)
	u.skipped = d.unaffectedItems(head)
	d.unaffected = u.skipped
	d.checkBody(head)
	c.recycle(d)
	return u
}

// Run checks the whole module.
func (c *Checker) Run() (*Result, error) {
	result := &Result{Module: c.Module, serial: serials.Add(1), strict: c.Strict, heads: c.heads, bodies: make([]*unit, len(c.heads))}
	for _, decl := range c.Module.Decls {
		result.bodies[decl.Index] = c.body(decl)
	}
	if err := c.ctx.Err(); err != nil {
		return nil, err
	}
	result.Outputs = c.outputs()
	if c.isInstance() {
		result.Failures, result.general = append(c.failures(result), c.apiFailures(result)...), c.General
		if !c.IsScenario {
			result.claims = c.certainClaims()
		}
		if !c.Recurs {
			result.heads, result.bodies, result.general = nil, nil, nil
		}
		return result, nil
	}
	result.collect()
	result.Diagnostics = append(result.Diagnostics, cycles(result)...)
	result.Diagnostics = append(result.Diagnostics, conflicts(c.Module)...)
	result.Diagnostics = append(result.Diagnostics, unused(result)...)
	result.Diagnostics = append(result.Diagnostics, misspeltComparisons(result)...)
	c.addCloudFaults(result)
	result.Diagnostics = append(result.Diagnostics, schemaNotices(c.Module)...)
	result.Diagnostics = append(result.Diagnostics, lowerBoundHints(result, c.Previous)...)
	result.Requirements = requirementsOf(result)
	result.Diagnostics = oncePerSubmodule(diag.Normalize(result.Diagnostics))
	return result, nil
}
