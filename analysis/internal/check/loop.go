package check

import (
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// A collection with at most this many known elements is typed element by element.
// A larger one is typed once for each shape that its elements have.
const (
	maxForElements   = 128
	maxBlockElements = 4
	maxShapes        = 8
)

// iterate runs a pass for the entries of a collection, and reports whether there was
// exactly one for each. An empty collection gets one dead pass, so that its references are checked.
func (c *evaluator) iterate(collection *types.Type, most int, pass func(types.Entry)) (exact bool) {
	outer := c.place
	defer func() { c.place = outer }()
	length, known := collection.Length()
	if !known || !collection.IsNotNull() {
		c.risks++
	}
	if known && length > 0 {
		entries, _ := types.Entries(collection)
		exact = length <= most && (length == 1 || length <= c.fuel)
		if !exact {
			entries = byShape(entries, min(maxShapes, c.fuel))
		}
		c.fuel -= len(entries)
		c.passes(entries, pass)
		return exact
	}
	entry, _ := types.AnyEntry(collection)
	if entry.Value == nil {
		entry = types.Entry{Key: unknown, Value: unknown}
	}
	c.level++
	c.dead = c.dead || known
	pass(entry)
	return known
}

// byShape joins the entries whose values have one shape, or all of them if that leaves too many.
func byShape(entries []types.Entry, most int) []types.Entry {
	var shapes []uint64
	var keys, values [][]*types.Type
	for _, entry := range entries {
		i := slices.Index(shapes, entry.Value.Shape())
		if i < 0 && len(shapes) < max(most, 1) {
			shapes, keys, values = append(shapes, entry.Value.Shape()), append(keys, nil), append(values, nil)
		}
		if i < 0 {
			i = len(shapes) - 1
		}
		keys[i], values[i] = append(keys[i], entry.Key), append(values[i], entry.Value)
	}
	groups := make([]types.Entry, len(shapes))
	for i := range groups {
		groups[i] = types.Entry{Key: types.Join(keys[i]...), Value: types.Join(values[i]...)}
	}
	return groups
}

// passes keeps the findings that are certain for some entry, or that every entry has.
// Any other may lie behind a guard that tells the entries apart.
func (c *evaluator) passes(entries []types.Entry, pass func(types.Entry)) {
	type tally struct {
		finding
		passes, lastPass int
	}
	type key struct {
		syntax.Location
		code *diag.Code
	}
	var tallies []tally
	index := map[key]int{}
	outer, mark := c.place, len(c.unit.findings)
	for i, entry := range entries {
		c.repeated = c.repeated || i > 0
		pass(entry)
		c.place = outer
		for _, f := range c.unit.findings[mark:] {
			at, seen := index[key{f.Location, f.Code}]
			switch {
			case f.withdrawn:
			case !seen:
				index[key{f.Location, f.Code}] = len(tallies)
				tallies = append(tallies, tally{f, 1, i})
			case tallies[at].lastPass < i:
				tallies[at].passes++
				tallies[at].lastPass = i
				if f.level < tallies[at].level {
					tallies[at].finding = f
				}
			}
		}
		c.discardSince(mark)
	}
	for _, t := range tallies {
		if t.static || t.isCertainAt(c.level) || t.passes == len(entries) {
			c.unit.findings = append(c.unit.findings, t.finding)
		}
	}
}

// collection types what a loop runs over.
func (c *evaluator) collection(expr syntax.Expr) *types.Type {
	value := c.eval(expr)
	if _, fault := types.AnyEntry(value); fault != nil {
		f := c.reportFault(fault, diag.NotIterable, expr.Range(), "%s", fault.Message).explain(whyString(value))
		f.basedOnValue(value.Marks(), wrongKind)
		c.pointToOrigin(f, expr)
		return failed
	}
	return value
}

// produced is what one pass of a for expression yields.
type produced struct {
	key, value *types.Type
	optional   bool // the filter may drop it
}

func (c *evaluator) forExpr(expr *syntax.For) *types.Type {
	collection := c.collection(expr.Collection)
	marks := collection.Marks() & carried
	var results []produced
	filtered := false
	exact := c.iterate(collection, maxForElements, func(entry types.Entry) {
		c.bind(expr.KeyVar, entry.Key)
		c.bind(expr.ValueVar, entry.Value)
		var result produced
		kept := !c.isSkipped(collection)
		if expr.Filter != nil {
			filter := c.require(expr.Filter, types.AnyBool, subject{noun: "a filter"})
			value, known := filter.AsBool()
			kept, result.optional = kept && (value || !known), !known
			filtered = filtered || kept && !known
			marks |= filter.Marks() & carried
			c.guard(filter, true)
		}
		if expr.Key != nil {
			result.key = c.require(expr.Key, types.AnyString, subject{noun: "an object's key"})
		}
		result.value = c.eval(expr.Value)
		if kept {
			results = append(results, result)
		}
	})
	if expr.Key != nil {
		return c.forObject(expr, results, exact && (!filtered || !expr.Group && haveDistinctKeys(results))).Mark(marks)
	}
	exact = exact && !filtered
	values := make([]*types.Type, len(results))
	for i, result := range results {
		values[i] = result.value
	}
	if exact {
		return types.TupleOf(values...).Mark(marks)
	}
	return types.CollectionOf(types.Seq, types.Join(values...)).NotNull().Mark(marks)
}

func haveDistinctKeys(results []produced) bool {
	seen := make(map[string]bool, len(results))
	for _, result := range results {
		name, _ := result.key.AsString()
		seen[name] = true
	}
	return len(seen) == len(results)
}

func (c *evaluator) forObject(expr *syntax.For, results []produced, exact bool) *types.Type {
	var marks types.Marks
	var anyValue *types.Type
	for _, result := range results {
		marks |= result.key.Marks() & carried
		exact = exact && result.key.IsConstant()
	}
	if !exact {
		for _, result := range results {
			anyValue = types.Join(anyValue, result.value)
		}
		if expr.Group && anyValue != nil {
			anyValue = types.CollectionOf(types.Seq, anyValue).NotNull()
		}
		c.risks++
		return types.CollectionOf(types.Dict, anyValue).NotNull().Mark(marks)
	}
	var fields []types.Field
	groups := make(map[string][]*types.Type, len(results))
	for _, result := range results {
		name, _ := result.key.AsString()
		groups[name] = append(groups[name], result.value)
		if len(groups[name]) == 1 {
			fields = append(fields, types.Field{Name: name, Type: result.value, Optional: result.optional})
		} else if !expr.Group {
			c.reportIfInstantiated(diag.DuplicateKey, expr.Key.Range(), "two elements give the same key, %s", result.key.Describe()).
				explain("Put ... after the value to group them.").Severity = diag.Error
			return failed
		}
	}
	for i := range fields {
		if expr.Group {
			fields[i].Type = types.TupleOf(groups[fields[i].Name]...)
		}
	}
	return types.ObjectOf(fields...).Mark(marks)
}
