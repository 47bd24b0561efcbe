package check

import (
	"fmt"
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

func (c *evaluator) access(expr syntax.Expr) *types.Type {
	var buffer [6]syntax.Expr
	root, steps := resolve.Chain(expr, buffer[:0])
	name, isReference := root.(*syntax.Name)
	var start referent
	if isReference {
		start = c.reference(name, steps)
	} else {
		start = referent{value: c.eval(root)}
	}
	value, direct := start.value, start.direct
	for _, step := range steps[start.steps:] {
		mark, dead := len(c.unit.findings), c.dead
		if index, ok := step.(*syntax.Index); ok {
			_, literal := index.Key.(*syntax.Literal)
			direct = direct && literal
		}
		// Terraform checks a resource's own attributes against the schema before it evaluates anything.
		direct = direct && (value.Kind() != types.Object || value.Label() != nil) && !isStateOutputs(value)
		c.dead = dead && !direct
		var fault *types.Fault
		value, fault = c.step(value, step)
		c.dead = dead
		if direct {
			c.settleDirect(mark, fault)
		}
		c.record(step, value)
	}
	if isReference || isSplatItem(root) {
		c.countReference(value)
	}
	return value
}

func isSplatItem(expr syntax.Expr) bool {
	_, ok := expr.(*syntax.SplatItem)
	return ok
}

// settleDirect puts the findings of a direct step beyond the reach of guards, unless they are based on values.
func (c *frame) settleDirect(mark int, fault *types.Fault) {
	if fault != nil && fault.ByValue {
		if c.dead {
			c.discardSince(mark)
		}
		return
	}
	for i := mark; i < len(c.unit.findings); i++ {
		c.unit.findings[i].static = true
	}
}

func (c *frame) countReference(value *types.Type) {
	if c.repeated {
		return
	}
	c.unit.stats.References++
	if value.Kind() == types.Unknown {
		c.unit.stats.Unknown[value.Reason()]++
	}
}

// step applies one GetAttr or Index.
func (c *evaluator) step(source *types.Type, step syntax.Expr) (value *types.Type, fault *types.Fault) {
	switch step := step.(type) {
	case *syntax.GetAttr:
		if step.Name.Name == "" {
			c.risks++
			return failed, nil
		}
		value, fault = types.Attr(source, step.Name.Name)
		c.afterRead(source, step.Name, step.Source, fault)
	case *syntax.Index:
		key := c.eval(step.Key)
		value, fault = types.Index(source, key)
		c.afterIndex(source, key, step, fault)
	}
	// What was probably meant serves completion, but must not lead to more findings.
	if fault != nil && !c.isRecording() {
		value = failed
	}
	return value, fault
}

func (c *evaluator) afterIndex(source, key *types.Type, step *syntax.Index, fault *types.Fault) {
	name, named := key.AsString()
	if source.Kind().IsSequence() {
		c.expect(step.Key, types.AnyNumber)
	} else if source.Kind().IsMapping() {
		c.expect(step.Key, types.AnyString)
	}
	if length, known := source.Length(); !known || length == 0 {
		c.picks++
	}
	span := step.Key.Range()
	switch {
	case fault != nil && fault.Kind != types.MissingAttribute:
		f := c.reportFault(fault, diag.InvalidIndex, syntax.Span{Start: step.Source.Range().End, End: step.End}, "%s", fault.Message)
		f.basedOnValue(source.Marks()|key.Marks(), claimOfType(source.Kind().IsPrimitive()))
		c.pointToOrigin(f, step.Source)
	case named && source.Kind().IsMapping() || fault != nil:
		if _, literal := step.Key.(*syntax.Literal); literal && span.End-span.Start == len(name)+2 && key.Kind() == types.String {
			span = syntax.Span{Start: span.Start + 1, End: span.End - 1}
		} else if span.End-span.Start == len(name) {
			span = syntax.Span{Start: step.Source.Range().End, End: step.End}
		}
		c.afterRead(source, syntax.Ident{Span: span, Name: name}, step.Source, fault)
	default:
		c.checkCountBound(source, key, step)
		if _, listed := source.Items(); !listed || !key.IsConstant() || !source.IsNotNull() {
			c.risks++
		}
	}
}

// afterRead reports on reading a named member.
func (c *evaluator) afterRead(source *types.Type, name syntax.Ident, from syntax.Expr, fault *types.Fault) {
	if fault != nil {
		c.reportBadRead(source, name, from, fault)
		return
	}
	field := source.Field(name.Name)
	if field == nil && isStateOutputs(source) {
		c.reportMissingOutput(source, name)
	}
	if field == nil || field.Optional || !source.IsNotNull() {
		c.risks++
	}
	if field != nil && field.About != nil && field.About.Deprecated {
		risks := c.risks
		c.reportIfReached(diag.Deprecated, name.Span, "the attribute %q is deprecated", name.Name).
			basedOnValue(source.Marks(), deprecation).basedOnDeprecation(lang.SourceOfType(source).Member(name.Name))
		c.risks = risks
	}
}

func (c *evaluator) reportBadRead(source *types.Type, name syntax.Ident, from syntax.Expr, fault *types.Fault) {
	if isInstances(source) && source.Elem().Field(name.Name) != nil || source.Kind() == types.Seq && c.isCall(from) {
		c.missingInstanceKey(source, name, c.reportIfReached)
		return
	}
	f := c.reportFault(fault, diag.UnknownAttribute, name.Span, "%s", fault.Message)
	if f.withdrawn {
		return
	}
	switch have := fault.Have; {
	case fault.Kind == types.MissingAttribute:
		f.declared = isDeclared(have)
		c.nameSubject(f, have, name, from)
		near := ""
		if !have.IsSecret() || f.declared {
			near = f.suggestMember(name, have.FieldNames())
		}
		// One of several shapes may be declared, and the name a slip for one of its attributes.
		f.declared = f.declared || near != "" && have.Field(near).About != nil
		if holder := lang.SourceOfType(have); holder != nil {
			f.basedOnAbsence(holder.Member(name.Name), name.Name, near)
		} else {
			f.basedOnValue(have.Marks(), claimOfName(name.Name, near))
		}
		if !f.declared && have.Label() == nil && c.isGuarded(name) {
			f.withdraw()
		}
	case have.Kind().IsSequence():
		f.explain("Pick one element first, or read it from all of them with [*].")
		f.basedOnValue(have.Marks(), constraint)
	default:
		f.explain(whyString(have))
		f.basedOnValue(have.Marks(), wrongKind)
	}
	c.pointToOrigin(f, from)
}

// nameSubject words a missing attribute by what was written, where the type alone would not help.
func (c *evaluator) nameSubject(f *finding, have *types.Type, name syntax.Ident, from syntax.Expr) {
	const longestType, longestText, mostNames = 60, 100, 12
	if from == nil || have.Kind() != types.Object || have.Marks()&types.Sensitive != 0 && !f.declared {
		return
	}
	names := have.FieldNames()
	if iterator, ok := from.(*syntax.Name); ok && slices.Equal(names, []string{"key", "value"}) &&
		have.Field("value").Type.Field(name.Name) != nil {
		f.explain(fmt.Sprintf("To read it from the element, write %s.value.%s.", iterator.Name, name.Name))
	}
	if len(have.Brief()) <= longestType || have.Label() != nil {
		return
	}
	subject := "this object"
	if span := from.Range(); isPlainReference(from) && span.End-span.Start <= longestText {
		subject = strings.Join(strings.Fields(c.file.Text[span.Start:span.End]), "")
	}
	f.Summary = fmt.Sprintf("%s has no attribute %q", subject, name.Name)
	if len(names) > mostNames {
		names = append(names[:mostNames:mostNames], fmt.Sprintf("and %d more", len(names)-mostNames))
	}
	f.explain("It has " + strings.Join(names, ", ") + ".")
}

// isPlainReference reports whether an expression is names joined by dots.
func isPlainReference(expr syntax.Expr) bool {
	root, steps := resolve.Chain(expr, nil)
	return astutil.Is[*syntax.Name](root) &&
		!slices.ContainsFunc(steps, func(step syntax.Expr) bool { return astutil.Is[*syntax.Index](step) })
}

// isCall reports whether an expression is the name of a module call.
func (c *evaluator) isCall(expr syntax.Expr) bool {
	r, rest := c.scope.ResolveExpr(expr)
	return r.Address.Kind.IsCall() && len(rest) == 0
}

// isInstances reports whether a value is a resource or module with count or for_each.
func isInstances(t *types.Type) bool {
	if t.Kind() != types.Seq && t.Kind() != types.Dict {
		return false
	}
	label := t.Elem().Label()
	return label != nil && label.Name != ""
}

type reporter func(*diag.Code, syntax.Span, string, ...any) *finding

func (c *evaluator) missingInstanceKey(instances *types.Type, name syntax.Ident, report reporter) {
	argument, example := "count", "[0] or [count.index] for one, or [*] for all"
	if instances.Kind() == types.Dict {
		argument, example = "for_each", `["key"] or [each.key] for one, or a for expression for all`
	}
	report(diag.InstanceKey, name.Span, "cannot read %q before picking an instance, because the block has %s", name.Name, argument).
		explain("Use " + example + ".")
}

func (c *evaluator) splat(expr *syntax.Splat) *types.Type {
	source := c.eval(expr.Source)
	if source.IsNull() && source.Kind().IsSequence() {
		c.reportIfInstantiated(diag.NullValue, expr.Source.Range(), "cannot apply a splat to a null %s", source.Brief())
		source = failed
	}
	kind := source.Kind()
	if c.isSplatOverKeys(source, expr.Each) {
		source, kind = failed, types.Unknown
	}
	items := splatItems(source)
	var results []*types.Type
	exact := c.iterate(items, maxForElements, func(entry types.Entry) {
		c.splatItem = entry.Value
		if result := c.eval(expr.Each); !c.isSkipped(items) {
			results = append(results, result)
		}
	})
	marks := source.Marks() & (carried | types.Loose)
	elem := types.Join(results...)
	switch {
	case kind != types.List && kind != types.Set && exact:
		return types.TupleOf(results...).Mark(marks)
	case kind != types.List && kind != types.Set:
		if kind == types.Unknown || kind == types.Union {
			marks |= types.Loose
		}
		return types.CollectionOf(types.Seq, elem).NotNull().Mark(marks)
	case exact && len(results) > 0:
		return types.ListOf(elem.Widen()).WithItems(results).Mark(marks)
	}
	return types.CollectionOf(types.List, elem).NotNull().Mark(marks)
}

// isSkipped reports whether a pass over the collection is only the one made for an empty collection.
func (c *evaluator) isSkipped(collection *types.Type) bool {
	length, known := collection.Length()
	return known && length == 0
}

// splatItems returns the sequence that a splat reads from. Anything else is wrapped in one.
func splatItems(source *types.Type) *types.Type {
	switch kind := source.Kind(); {
	case kind.IsSequence():
		return source
	case source.IsNull():
		return types.TupleOf()
	case kind == types.Union:
		var joined *types.Type
		for _, choice := range source.Choices() {
			joined = types.Join(joined, splatItems(choice).Elem())
		}
		return types.CollectionOf(types.Seq, joined)
	case kind != types.Unknown && source.IsNotNull():
		return types.TupleOf(source)
	case kind == types.Unknown:
		return types.CollectionOf(types.Seq, source)
	}
	return types.CollectionOf(types.Seq, source.NotNull())
}

// isSplatOverKeys reports a splat that is meant to read from a map's values, which it does not do.
func (c *evaluator) isSplatOverKeys(source *types.Type, each syntax.Expr) bool {
	if source.Kind() != types.Map && source.Kind() != types.Dict || source.IsNull() {
		return false
	}
	_, steps := resolve.Chain(each, nil)
	if len(steps) == 0 {
		return false
	}
	first, ok := steps[0].(*syntax.GetAttr)
	if !ok || source.Field(first.Name.Name) != nil || !isDeclared(source.Elem()) || source.Elem().Field(first.Name.Name) == nil {
		return false
	}
	c.reportIfReached(diag.InstanceKey, each.Range(),
		"a splat does not iterate over %s, so it cannot read %q from the elements", source.Brief(), first.Name.Name).
		explain("Apply it to values(...) instead.")
	return true
}
