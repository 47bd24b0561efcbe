package check

import (
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// repetition says how many instances a block has. At most one of its fields is set, unless that is a fault.
type repetition struct {
	count, forEach, enabled *types.Type
	// unsure means that part of the block did not parse, and may have held count or for_each.
	unsure bool
}

func (r repetition) digest() (digest uint64) {
	for i, value := range [...]*types.Type{r.count, r.forEach, r.enabled} {
		if value != nil {
			digest ^= value.Hash() * uint64(2*i+3)
		}
	}
	return digest
}

// repetition types the current declaration's count, for_each or enabled.
func (c *declChecker) repetition() (r repetition) {
	r.unsure = c.decl.Body.Partial
	countAttribute := c.enter("count")
	if countAttribute != nil && c.decl.Kind != module.ProviderConfig && c.decl.Kind != module.Import {
		r.count = c.count(countAttribute.Value)
	}
	if attribute := c.enter("for_each"); attribute != nil {
		r.forEach = c.forEach(attribute.Value)
		if r.count != nil {
			c.report(diag.InvalidArgument, attribute.Name.Span, "a block cannot have both count and for_each")
			r.count, r.forEach, r.unsure = nil, nil, true
		}
	}
	if lifecycle := c.decl.Body.Block("lifecycle"); lifecycle != nil {
		if attribute := lifecycle.Body.Attribute("enabled"); attribute != nil {
			c.file = c.decl.FileOf(attribute, c.decl.FileOf(lifecycle, c.decl.File))
			r.enabled = c.require(attribute.Value, types.AnyBool, subject{"the argument", "enabled"})
			c.checkPlannable(attribute.Value, r.enabled, "enabled")
			if other := firstOf(c.decl.Body, "count", "for_each"); other != nil {
				c.file = c.decl.FileOf(other, c.decl.File)
				c.report(diag.InvalidArgument, other.Name.Span, "a block cannot have both %s and enabled", other.Name.Name)
			}
		}
	}
	c.file = c.decl.File
	return r
}

func firstOf(body *syntax.Body, names ...string) *syntax.Attribute {
	for _, attribute := range body.Attributes {
		if slices.Contains(names, attribute.Name.Name) {
			return attribute
		}
	}
	return nil
}

func (c *declChecker) count(expr syntax.Expr) *types.Type {
	count := c.require(expr, types.AnyNumber, subject{"the argument", "count"})
	if n, whole := count.AsInt(); count.IsConstant() && (!whole || n < 0) {
		c.reportIfInstantiated(diag.InvalidRepetition, expr.Range(),
			"count must be a whole number that is not negative, not %s", count.Describe())
		return someNumber
	}
	c.checkPlannable(expr, count, "count")
	return count
}

func (c *declChecker) forEach(expr syntax.Expr) *types.Type {
	value := c.eval(expr)
	switch {
	case value.IsNull():
		c.pointToOrigin(c.reportIfInstantiated(diag.NullValue, expr.Range(), "for_each cannot be null"), expr)
		return failed
	case !slices.ContainsFunc(value.Choices(), c.suitsForEach):
		f := c.reportIfReached(diag.InvalidRepetition, expr.Range(), "for_each takes a map or a set of strings, not %s", value.Brief()).
			explain(whyString(value))
		if kind := value.Kind(); kind.IsSequence() && kind != types.Set {
			f.explain("Use toset() for strings, or a for expression that gives each element a key.")
		}
		f.basedOnValue(value.Marks(), claimOfType(value.Kind().IsPrimitive()))
		c.pointToOrigin(f, expr)
		return failed
	case value.Kind() == types.Set && holdsNull(value) && c.decl.Kind != module.Import:
		c.reportIfInstantiated(diag.NullValue, expr.Range(), "for_each cannot take a set that holds null")
	case value.Marks()&types.Sensitive != 0:
		f := c.reportIfReached(diag.InvalidRepetition, expr.Range(),
			"for_each cannot take a sensitive value, because its keys show in addresses")
		f.basedOnValue(value.Marks(), constraint)
		c.pointToOrigin(f, expr)
	}
	c.checkPlannable(expr, value, "for_each")
	return value
}

func holdsNull(collection *types.Type) bool {
	items, _ := collection.Items()
	return slices.ContainsFunc(items, (*types.Type).IsNull)
}

func (c *declChecker) suitsForEach(value *types.Type) bool {
	kind := value.Kind()
	if kind == types.Unknown || kind.IsMapping() || kind.IsSequence() && c.decl.Kind == module.Import {
		return true
	}
	if kind != types.Set {
		return false
	}
	length, known := value.Length()
	elem := value.Elem()
	return known && length == 0 || elem.Kind() == types.String || elem.Kind() == types.Unknown || elem.Kind() == types.Union ||
		elem.Kind().IsPrimitive() && (value.Marks()|elem.Marks())&types.Loose != 0
}

// checkPlannable checks that Terraform can settle a block's instances when it plans.
func (c *declChecker) checkPlannable(expr syntax.Expr, value *types.Type, argument string) {
	switch marks := value.Marks(); {
	case c.isStack():
	case marks&types.Ephemeral != 0 && c.decl.Kind != module.Ephemeral:
		c.reportIfReached(diag.ExposedSecret, expr.Range(), "%s cannot take an ephemeral value", argument)
	case marks&types.AfterApply != 0 && !value.IsConstant() && c.decl.Kind != module.Ephemeral:
		c.pointToOrigin(c.reportIfReached(diag.KnownAfterApply, expr.Range(), "%s depends on a value that is known only after apply", argument).
			explain("Planning fails until the resource that it comes from exists."), expr)
	}
}

// instances returns what a reference to the block gives.
func (r repetition) instances(instance *types.Type) *types.Type {
	switch {
	case r.count != nil:
		all := types.CollectionOf(types.Seq, instance).NotNull()
		if n, known := r.count.AsInt(); known && n <= maxForElements {
			return all.WithItems(slices.Repeat([]*types.Type{instance}, n))
		}
		return all
	case r.forEach != nil:
		return r.keyed(instance)
	case r.unsure:
		// Completion goes on working, and no use of it is a fault.
		return types.Join(instance, types.CollectionOf(types.Seq, instance))
	case r.enabled != nil:
		if enabled, known := r.enabled.AsBool(); known && !enabled {
			return instance.AsNull()
		}
		return instance.Nullable()
	}
	return instance
}

func (r repetition) keyed(instance *types.Type) *types.Type {
	all := types.CollectionOf(types.Dict, instance).NotNull()
	if length, known := r.forEach.Length(); !known || length > limit.ConstantMembers {
		return all
	}
	entries, _ := types.Entries(r.forEach)
	fields := make([]types.Field, len(entries))
	for i, entry := range entries {
		name, known := entry.Key.AsString()
		if !known || entry.Key.IsSecret() {
			return all
		}
		fields[i] = types.Field{Name: name, Type: instance}
	}
	return all.WithFields(fields, true)
}

// one returns a single instance of what instances gave.
func (r repetition) one(all *types.Type) *types.Type {
	if r.count != nil || r.forEach != nil {
		if elem := all.Elem(); elem != nil {
			return elem
		}
		return unknown
	}
	choices := all.Choices()
	if i := slices.IndexFunc(choices, func(t *types.Type) bool { return t.Kind() != types.Seq }); i >= 0 {
		return choices[i].NotNull()
	}
	return unknown
}

var countObject = types.ObjectOf(types.Field{Name: "index", Type: someNumber})

func entryObject(entry types.Entry) *types.Type {
	return types.ObjectOf(types.Field{Name: "key", Type: entry.Key}, types.Field{Name: "value", Type: entry.Value})
}

// eachObject describes `each`. Whatever a set holds, its keys and values are strings.
func (r repetition) eachObject(entry types.Entry) *types.Type {
	if entry.Key == nil || entry.Value == nil {
		entry = types.Entry{Key: unknown, Value: unknown}
	}
	if entry.Key.Kind() == types.Unknown && !r.forEach.Kind().IsSequence() ||
		r.forEach.Kind() == types.Set && entry.Key.Kind() == types.Unknown {
		entry.Key = someString
	}
	entry.Key = entry.Key.Unmark(carried).Beside(entry.Key).NotNull()
	return entryObject(entry)
}

// bindAny brings count or each into scope for any one instance.
func (r repetition) bindAny(c *declChecker) {
	switch {
	case r.count != nil:
		c.scope.BindImplicit("count", countObject)
	case r.forEach != nil:
		entry, _ := types.AnyEntry(r.forEach)
		c.scope.BindImplicit("each", r.eachObject(entry))
	case r.unsure:
		c.scope.BindImplicit("count", countObject)
		c.scope.BindImplicit("each", entryObject(types.Entry{Key: someString, Value: failed}))
	}
}

// presence says whether the block has any instance, if that is known.
func (r repetition) presence() (some, known bool) {
	switch {
	case r.count != nil:
		n, known := r.count.AsInt()
		return n > 0, known
	case r.forEach != nil:
		n, known := r.forEach.Length()
		return n > 0, known
	case r.enabled != nil:
		return r.enabled.AsBool()
	}
	return true, !r.unsure
}

// run makes passes over the block's content for its instances.
func (r repetition) run(c *declChecker, pass func()) {
	outer := c.place
	defer func() { c.place = outer }()
	some, known := r.presence()
	if some && r.forEach != nil {
		exact := c.iterate(r.forEach, maxBlockElements, func(entry types.Entry) {
			c.scope.BindImplicit("each", r.eachObject(entry))
			pass()
		})
		if !exact {
			r.runByInstance(c, pass)
		}
		return
	}
	if !some || !known {
		c.level++
	}
	c.noInstances = known && !some
	// Nothing that an instance of the module finds here could be certain.
	if !c.isInstance() || c.level == 0 {
		r.bindAny(c)
		mark := len(c.unit.findings)
		pass()
		if c.noInstances {
			c.demoteWithoutInstances(mark)
		}
		if some && r.count != nil {
			r.runByInstance(c, pass)
		}
	}
}
