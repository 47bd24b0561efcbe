package check

import (
	"context"
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// This file finds the reads of a conditional block whose own condition does not imply that block's.
// It tries each combination of the values that the block's condition tests as a partial scenario,
// so a finding always comes with values for which the read is certain to fail.

// MissingInstances returns the reads of an instance that some inputs leave out. The result must be a general one.
// The inputs of each are the variables that decide it, or nil if the workspace has a part too.
func (r *Result) MissingInstances(ctx context.Context, host Host) []Failure {
	if found := r.missingInstances.Load(); found != nil {
		return *found
	}
	var found []Failure
	if m := r.Module; !m.Legacy && !m.Partial && m.Templates == nil {
		finder := newTermFinder(New(ctx, Input{Module: m, Host: host, Strict: r.strict, Previous: r, PreviousIsCurrent: true}))
		search := &caseSearch{
			termFinder: finder, general: r, instances: map[string]*Checker{},
			requirements: map[*module.Decl][]string{}, reported: map[syntax.Location]bool{},
		}
		for _, pair := range search.pairs() {
			search.try(pair)
		}
		found = search.found
	}
	if ctx.Err() == nil {
		r.missingInstances.Store(&found)
	}
	return found
}

type caseSearch struct {
	*termFinder
	general   *Result
	instances map[string]*Checker // by the description of their case
	// requirements holds the results of requirementsOf.
	requirements map[*module.Decl][]string
	tried        int
	reported     map[syntax.Location]bool
	found        []Failure
}

// guardedRead is a declaration that reads a block with a condition.
type guardedRead struct {
	reader, target *module.Decl
	spans          []syntax.Span // of the references
	tests          []tested
}

// assumption is one case: a value for each of some terms.
type assumption struct {
	*termFinder
	values []tested
}

// valueAt returns the assumed value of an expression, or nil.
func (a *assumption) valueAt(expr syntax.Expr) *types.Type {
	t := a.byNode[expr]
	if i := slices.IndexFunc(a.values, func(value tested) bool { return value.term == t }); i >= 0 {
		return a.values[i].value
	}
	return nil
}

func repetitionOf(decl *module.Decl) *syntax.Attribute {
	if decl.Body == nil || len(decl.Overrides) > 0 {
		return nil
	}
	return firstOf(decl.Body, "count", "for_each")
}

// isConditional reports whether a declaration may or may not have an instance.
func (s *caseSearch) isConditional(decl *module.Decl) bool {
	_, known := s.general.heads[decl.Index].repeat.presence()
	return !known && repetitionOf(decl) != nil
}

func (s *caseSearch) repetitionTests(decl *module.Decl) []tested {
	if !s.isConditional(decl) {
		return nil
	}
	return s.testsOf(decl, repetitionOf(decl).Value, false)
}

func (s *caseSearch) pairs() (pairs []guardedRead) {
	for _, reader := range s.Module.Decls {
		if len(reader.Overrides) > 0 || reader.Kind == module.Check || reader.Within != nil {
			continue
		}
		var targets []*module.Decl
		for _, u := range [...]*unit{s.general.heads[reader.Index], s.general.bodies[reader.Index]} {
			for _, r := range u.reads {
				if target := r.in(s.Module); target != nil && s.isConditional(target) && !slices.Contains(targets, target) {
					targets = append(targets, target)
				}
			}
		}
		targets = slices.DeleteFunc(targets, func(target *module.Decl) bool { return s.isImplied(target, reader) })
		if len(targets) == 0 || s.neverSettles(reader) {
			continue
		}
		for _, target := range targets {
			spans := s.referencesTo(target, reader)
			if len(spans) == 0 {
				continue
			}
			if cases := s.casesFor(reader, spans, s.repetitionTests(target), s.repetitionTests(reader)); len(cases) > 0 {
				pairs = append(pairs, guardedRead{reader, target, spans, cases})
			}
		}
	}
	return pairs
}

func nodeOf(decl *module.Decl) syntax.Node {
	if decl.Attribute != nil {
		return decl.Attribute
	}
	return decl.Block
}

// referencesTo returns where a reader names a block in a way that may fail, outside try and can.
func (s *caseSearch) referencesTo(target, reader *module.Decl) (spans []syntax.Span) {
	node := nodeOf(reader)
	resolve.InDecl(s.Module, reader).EachReference(reader.File.Path, node, func(r resolve.Reference, rest []syntax.Expr) {
		if r.Decl != target {
			return
		}
		span := r.Span()
		if len(rest) > 0 {
			span.End = rest[0].Range().End
		}
		path := syntax.PathTo(node, span.Start)
		isCaught := slices.ContainsFunc(path, func(node syntax.Node) bool {
			call, ok := node.(*syntax.Call)
			return ok && (call.Name.Name == "try" || call.Name.Name == "can")
		})
		if !isCaught && mayNeedInstance(path, r.Span()) {
			spans = append(spans, span)
		}
	})
	return spans
}

// casesFor returns the terms to vary, with their values. There are none unless the terms of one side include
// those of the other: a reader with a switch of its own is taken to be meant for use together with the target.
func (s *caseSearch) casesFor(reader *module.Decl, spans []syntax.Span, target, own []tested) []tested {
	for _, span := range spans {
		for _, node := range syntax.PathTo(nodeOf(reader), span.Start) {
			if choice, ok := node.(*syntax.Conditional); ok {
				own = union(own, s.testsOf(reader, choice.Condition, true))
			}
		}
	}
	if len(target) == 0 {
		return nil
	}
	isIn := func(tests []tested, t tested) bool {
		return slices.ContainsFunc(tests, func(other tested) bool { return other.term == t.term })
	}
	if slices.ContainsFunc(target, func(t tested) bool { return !isIn(own, t) }) &&
		slices.ContainsFunc(own, func(t tested) bool { return !isIn(target, t) }) {
		return nil
	}
	all := union(target, own)
	return slices.DeleteFunc(slices.Clone(all), func(t tested) bool {
		// Conditions that name several strings may name all that are in use.
		if text, _ := t.value.AsString(); text == anotherString {
			return valuesTried(all, t.term) > 2
		}
		// A case in which the reader has no instance shows nothing.
		holds, isBool := t.value.AsBool()
		return isBool && !holds && slices.Contains(s.requirementsOf(reader), t.text)
	})
}

func valuesTried(tests []tested, of *term) (count int) {
	for _, t := range tests {
		if t.term == of {
			count++
		}
	}
	return count
}

// combinations returns each way to give every term one of its values, or nil if they are too many or not independent.
func combinations(tests []tested) [][]tested {
	var terms []*term
	for _, t := range tests {
		if !slices.Contains(terms, t.term) {
			if slices.ContainsFunc(terms, t.dependsOnSame) {
				return nil
			}
			terms = append(terms, t.term)
		}
	}
	all := [][]tested{nil}
	for _, varied := range terms {
		var longer [][]tested
		for _, t := range tests {
			for i := 0; i < len(all) && t.term == varied; i++ {
				longer = append(longer, append(slices.Clip(all[i]), t))
			}
		}
		if len(longer) > limit.ConditionCases {
			return nil
		}
		all = longer
	}
	return all
}

func (s *caseSearch) try(pair guardedRead) {
	for _, values := range combinations(pair.tests) {
		s.tried++
		if s.tried > limit.ModuleCases {
			return
		}
		c := s.instance(values)
		if _, known := c.head(pair.target).repeat.presence(); !known {
			continue
		}
		for _, f := range c.failuresOf(pair.reader, pair.target) {
			i := slices.IndexFunc(pair.spans, func(span syntax.Span) bool { return f.Span.Start < span.End && span.Start < f.Span.End })
			if i >= 0 && f.Path == pair.reader.File.Path && !s.isKnown(f.Location) && !c.refusesCase(pair.reader) {
				s.report(pair, pair.spans[i], values)
			}
		}
	}
}

func (s *caseSearch) isKnown(at syntax.Location) bool {
	return slices.ContainsFunc(s.general.Diagnostics, func(d diag.Diagnostic) bool { return d.Location == at })
}

func (s *caseSearch) instance(values []tested) *Checker {
	key := describeCase(values)
	if c := s.instances[key]; c != nil {
		return c
	}
	given := Given{Partial: true, Values: map[string]*types.Type{}}
	for _, t := range values {
		if t.variable != nil {
			given.Values[t.variable.Name] = t.value
		} else if t.isWorkspace() {
			given.Workspace, _ = t.value.AsString()
		}
	}
	c := New(s.ctx, Input{Module: s.Module, Host: s.Host, Strict: s.Strict, Previous: s.general, General: s.general, Given: given})
	c.assumption = &assumption{s.termFinder, values}
	s.instances[key] = c
	return c
}

// failuresOf returns the certain errors in those parts of a declaration that read another.
func (c *Checker) failuresOf(reader, target *module.Decl) []finding {
	head, body := c.head(reader), &unit{}
	if some, known := head.repeat.presence(); some && known && reader.Kind != module.Local {
		d := c.newDeclChecker(reader, body, nil)
		d.unaffected = ^items(0)
		for _, r := range c.General.bodies[reader.Index].reads {
			if r.address == target.Address {
				d.unaffected &^= r.by
			}
		}
		d.checkBody(head)
	}
	return slices.DeleteFunc(slices.Concat(head.findings, body.findings), func(f finding) bool {
		return f.static || !f.isCertainAt(0) || f.Code != diag.InvalidIndex && f.Code != diag.UnknownAttribute && f.Code != diag.InvalidCall
	})
}

// refusesCase reports whether a validation, or a condition of the reader, may rule the assumed values out.
func (c *Checker) refusesCase(reader *module.Decl) bool {
	if reader.Body != nil {
		lifecycle := reader.Body.Block("lifecycle")
		if reader.Body.Block("precondition") != nil || lifecycle != nil && lifecycle.Body.Block("precondition") != nil {
			return true
		}
	}
	return slices.ContainsFunc(c.Module.Decls, func(decl *module.Decl) bool {
		if decl.Kind != module.Variable || decl.Body.Block("validation") == nil {
			return false
		}
		// A validation cannot be evaluated for a term that is only a part of a variable, or is computed from it.
		whole := &term{sources: []string{pathOf(decl.Address, nil)}}
		return slices.ContainsFunc(c.assumption.values, func(t tested) bool { return t.variable == nil && t.dependsOnSame(whole) }) ||
			anyCertain(c.body(decl).findings, 0)
	})
}

func (s *caseSearch) report(pair guardedRead, span syntax.Span, values []tested) {
	at := syntax.Location{Path: pair.reader.File.Path, Span: span}
	if s.reported[at] {
		return
	}
	s.reported[at] = true
	d := diag.MissingInstance.At(at.Path, span, "%s has no such instance when %s", pair.target.Address, describeCase(values))
	d.Detail = "Give this read the same condition, or use one() or try()."
	condition := repetitionOf(pair.target)
	d.Related = []diag.Related{{Location: syntax.Location{Path: pair.target.File.Path, Span: condition.Span}, Message: "its instances"}}
	s.found = append(s.found, Failure{Diagnostic: d, Inputs: variablesOf(values)})
}

func variablesOf(values []tested) (names []string) {
	for _, t := range values {
		for _, source := range t.sources {
			path, isVariable := strings.CutPrefix(source, "var.")
			if !isVariable {
				return nil
			}
			name, _, _ := strings.Cut(path, ".")
			names = append(names, name)
		}
	}
	return names
}

func describeCase(values []tested) string {
	parts := make([]string, len(values))
	for i, t := range values {
		value, known := t.value.ValueText(limit.ConstantBytes)
		if t.value.IsNull() {
			value = "null"
		} else if !known {
			value = "not null"
		} else if text, _ := t.value.AsString(); text == anotherString {
			value = "anything else"
		}
		parts[i] = t.name + " is " + value
	}
	return strings.Join(parts, " and ")
}
