package types

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfls/analysis/internal/limit"
)

// Convert returns the type of a value after Terraform converts it to a constraint,
// with optional attributes filled in. With a fault, the result is any value of the constraint.
func Convert(value, want *Type) (*Type, *Fault) {
	c := converter{steps: limit.TypeSteps}
	result, fault := c.convert(value, want)
	if fault != nil {
		return Instance(want), fault
	}
	return result, nil
}

// Doubt returns the first conversion of a string to a number or bool that
// succeeds only if the string's content happens to be right, or nil.
func Doubt(value, want *Type) *Fault {
	c := converter{steps: limit.TypeSteps, strict: true}
	_, fault := c.convert(value, want)
	return fault
}

// Instance describes any value that has been converted to a constraint.
func Instance(constraint *Type) *Type {
	if !constraint.optional || constraint.label != nil {
		return constraint
	}
	next := constraint.mapParts(Instance)
	for i := range next.fields {
		field := &next.fields[i]
		if field.Default != nil && field.Default.IsNotNull() {
			field.Type = field.Type.NotNull()
		}
		field.Optional, field.Default = false, nil
	}
	return seal(next)
}

// Constraint returns the constraint that converts other values to the type of this one, which should be exact.
func (t *Type) Constraint() *Type { return t.Widen().anonymous().UnmarkDeep(secrets | AfterApply) }

type converter struct {
	steps  budget
	strict bool
	within *Type // the secret whose parts are being converted, or nil
}

// shown returns a part as a message may describe it.
func (c *converter) shown(part *Type) *Type {
	if c.within == nil {
		return part
	}
	return part.Beside(c.within)
}

func (c *converter) convert(value, want *Type) (*Type, *Fault) {
	switch {
	case want.kind == Unknown, value.shape == want.shape && (value.kind.IsPrimitive() || value.label != nil):
		return value, nil
	case !c.steps.spend():
		return unknowns[TooLarge], nil
	case value.kind == Unknown:
		return inherit(Instance(want), value), nil
	case value.kind == Null:
		return Instance(want).AsNull().Mark(value.marks), nil
	case value.kind == Union:
		return Distribute(value, func(choice *Type) (*Type, *Fault) { return c.convert(choice, want) })
	}
	var result *Type
	var fault *Fault
	if value.IsSecret() && c.within == nil {
		c.within = value
		defer func() { c.within = nil }()
	}
	switch {
	case want.kind.IsPrimitive() && value.kind.IsPrimitive():
		result, fault = c.primitive(value, want)
	case (want.kind == List || want.kind == Set) && value.kind.IsSequence():
		result, fault = c.toSequence(value, want)
	case want.kind == Tuple && value.kind.IsSequence():
		result, fault = c.toTuple(value, want)
	case want.kind == Map && value.kind.IsMapping():
		result, fault = c.toMap(value, want)
	case want.kind == Object && value.kind.IsMapping():
		result, fault = c.toObject(value, want)
	default:
		fault = mismatch(c.shown(value), want)
	}
	if fault != nil {
		fault.Have = fault.Have.Mark(value.marks)
		return nil, fault
	}
	if value.IsNull() {
		return result.AsNull().Mark(value.marks), nil
	}
	return inherit(result, value), nil
}

// inherit gives a converted value the marks and nullability of the original.
func inherit(result, value *Type) *Type {
	marks := value.marks
	if result.kind.IsPrimitive() {
		marks &^= Loose
	}
	return result.with(result.flags&^notNull|value.flags&notNull, result.marks|marks)
}

func mismatch(value, want *Type) *Fault {
	fault := faultf(Mismatch, value, "expected %s, found %s", want.Brief(), value.Brief())
	fault.Want = want
	return fault
}

func mismatchf(value, want *Type, format string, args ...any) *Fault {
	fault := faultf(Mismatch, value, format, args...)
	fault.Want = want
	return fault
}

func (c *converter) primitive(value, want *Type) (*Type, *Fault) {
	text, known := value.AsString()
	switch {
	case want.kind == String && known:
		return StringValue(text), nil
	case want.kind == String:
		return AnyString, nil
	case value.kind != String && value.marks&Loose != 0:
		return want, nil
	case value.kind != String:
		return nil, mismatch(value, want)
	case known && want.kind == Number:
		if number, ok := parseNumber(text); ok {
			return FromValue(number), nil
		}
	case known:
		if truth, ok := parseBool(text); ok {
			return BoolValue(truth), nil
		}
	case want.kind == Number && value.flags&neverNumber != 0, want.kind == Bool && value.flags&neverBool != 0:
		return nil, mismatchf(value, want, "expected %s, found a string that can never be a %[1]s", want.Brief()).byValue()
	case c.strict:
		return nil, mismatch(value, want)
	default:
		return want, nil
	}
	return nil, mismatchf(value, want, "expected %s, found %s", want.Brief(), c.shown(value).Describe()).byValue()
}

// element returns the one element type that the members of a collection are converted to.
func (c *converter) element(value, want *Type, members []*Type) (*Type, *Fault) {
	if !want.elem.hasAny() || len(members) < 2 {
		return want.elem, nil
	}
	if want.elem.kind != Unknown {
		// The members are unified where the constraint says `any`, which is not modelled.
		return want.elem, nil
	}
	unified, ok := Unify(members...)
	if !ok {
		return nil, mismatchf(value, want, "the elements of %s must share one type, but these have none in common", want.Brief())
	}
	return unified, nil
}

func (t *Type) hasAny() bool {
	return t.kind == Unknown || t.label == nil && (t.elem != nil && t.elem.hasAny() ||
		slices.ContainsFunc(t.items, (*Type).hasAny) ||
		slices.ContainsFunc(t.fields, func(f Field) bool { return f.Type.hasAny() }))
}

// members converts the known members of a collection, and describes any one of the results.
func (c *converter) members(value, want *Type, members []*Type, step func(int) Step) ([]*Type, *Type, *Fault) {
	elem, fault := c.element(value, want, members)
	if fault != nil {
		return nil, nil, fault
	}
	converted := make([]*Type, len(members))
	for i, member := range members {
		converted[i], fault = c.convert(member, elem)
		if fault != nil {
			if elem == want.elem {
				return nil, nil, fault.under(step(i))
			}
			converted[i] = unknowns[Dynamic]
		}
	}
	if !want.elem.hasAny() || len(members) == 0 {
		return converted, Instance(want.elem).identifying(identityOf(converted)), nil
	}
	if elem.hasAny() && len(members) > 1 {
		for i, member := range converted {
			converted[i] = settle(member, elem, converted)
		}
	}
	return converted, Join(converted...).Widen(), nil
}

// settle accounts for Terraform unifying the `any` parts of siblings in a collection.
func settle(member, elem *Type, siblings []*Type) *Type {
	for _, sibling := range siblings {
		if sibling.shape != member.shape {
			return inherit(Instance(elem), member)
		}
	}
	return member.loosen()
}

// anyMember converts the description of members that are not listed.
func (c *converter) anyMember(value, want *Type) (*Type, *Fault) {
	elem, fault := c.convert(value.Elem(), want.elem)
	if fault != nil {
		return nil, fault.under(Step{Index: -1})
	}
	if (value.kind == Seq || value.kind == Dict || value.kind == Object) && want.elem.hasAny() {
		return elem.loosen(), nil
	}
	return elem, nil
}

// loosen marks a value as open to conversion, if others with the same description may have another type.
func (t *Type) loosen() *Type {
	if t.vague && t.kind != Unknown {
		return t.Mark(Loose)
	}
	return t
}

func (c *converter) toSequence(value, want *Type) (*Type, *Fault) {
	items, known := value.Items()
	if !known || len(items) == 0 && value.kind != Tuple && value.kind != Seq {
		elem, fault := c.anyMember(value, want)
		if fault != nil {
			return nil, fault
		}
		if known {
			return CollectionOf(want.kind, elem).WithItems(nil), nil
		}
		return setMarks(CollectionOf(want.kind, elem)), nil
	}
	items, elem, fault := c.members(value, want, items, func(i int) Step { return Step{Index: i} })
	if fault != nil {
		return nil, fault
	}
	if want.kind == List {
		return ListOf(elem).WithItems(items), nil
	}
	return setOf(elem, items), nil
}

// setMarks lifts marks to a set as a whole, since its elements cannot carry any.
func setMarks(t *Type) *Type {
	if t.kind != Set {
		return t
	}
	lifted := t.elem.deep & (Sensitive | Ephemeral)
	if t.elem.kind.IsPrimitive() {
		lifted |= t.elem.marks & AfterApply
	}
	return t.Mark(lifted)
}

// setOf keeps a set's members only when their order and repeats can be told: they are constants, or there is one.
func setOf(elem *Type, items []*Type) *Type {
	list := ListOf(elem).WithItems(items)
	marks := list.deep & (Sensitive | Ephemeral | AfterApply)
	if list.HoldsSecret() && marks&secrets == 0 {
		marks |= Private
	}
	if len(items) == 0 {
		return SetOf(elem).WithItems(nil)
	}
	if len(items) <= limit.ConstantMembers && list.depth <= limit.SetDepth {
		if set := setOfStrings(items); set != nil {
			return set.Mark(marks)
		}
		if value, ok := list.Value(); ok {
			return FromValue(cty.SetVal(value.AsValueSlice())).Mark(marks)
		}
	}
	if len(items) == 1 && list.depth <= limit.SetDepth {
		return SetOf(elem).WithItems(items).Mark(marks)
	}
	return SetOf(elem).Mark(marks)
}

// setOfStrings makes the commonest set as cty would, at a fraction of the cost. It is nil unless all are constant strings.
func setOfStrings(items []*Type) *Type {
	if slices.ContainsFunc(items, func(item *Type) bool { return item.kind != String || !item.IsConstant() }) {
		return nil
	}
	members := slices.Clone(items)
	for i, member := range members {
		if member.flags != constant|notNull || member.marks != 0 || member.identity != (identity{}) {
			members[i] = primitive(member.value)
		}
	}
	compare := func(a, b *Type) int { return strings.Compare(a.value.AsString(), b.value.AsString()) }
	slices.SortFunc(members, compare)
	return SetOf(AnyString).WithItems(slices.CompactFunc(members, func(a, b *Type) bool { return compare(a, b) == 0 }))
}

func (c *converter) toTuple(value, want *Type) (*Type, *Fault) {
	if (value.kind == List || value.kind == Set) && value.marks&Loose == 0 {
		return nil, mismatch(c.shown(value), want)
	}
	items, known := value.Items()
	if !known {
		return Instance(want), nil
	}
	if len(items) != len(want.items) {
		return nil, mismatchf(value, want, "expected a tuple of length %d, found one of length %d", len(want.items), len(items))
	}
	converted := make([]*Type, len(items))
	for i, item := range items {
		var fault *Fault
		converted[i], fault = c.convert(item, want.items[i])
		if fault != nil {
			return nil, fault.under(Step{Index: i})
		}
	}
	return TupleOf(converted...), nil
}

func (c *converter) toMap(value, want *Type) (*Type, *Fault) {
	fields := make([]Field, 0, len(value.fields))
	members := make([]*Type, 0, len(value.fields))
	for _, field := range value.fields {
		if !field.Optional {
			fields, members = append(fields, field), append(members, field.Type)
		}
	}
	members, elem, fault := c.members(value, want, members, func(i int) Step {
		return Step{Name: fields[i].Name, Secret: c.within != nil && fields[i].IsComputed()}
	})
	if fault != nil {
		return nil, fault
	}
	if all := value.flags&listed != 0 && len(fields) == len(value.fields); !all || value.kind == Map && len(fields) == 0 {
		elem, fault = c.anyMember(value, want)
		if fault != nil {
			return nil, fault
		}
		if all {
			return MapOf(elem).WithFields(nil, true), nil
		}
		return MapOf(elem), nil
	}
	for i := range fields {
		fields[i].Type = members[i]
	}
	return MapOf(elem).WithFields(fields, true), nil
}

func (c *converter) toObject(value, want *Type) (*Type, *Fault) {
	fields := slices.Clone(want.fields)
	var missing []string
	for i := range fields {
		field := &fields[i]
		given, certain := value.Rest(), false
		if own := value.Field(field.Name); own != nil {
			given, certain = own.Type, !own.Optional
		}
		if given == nil && !field.Optional {
			missing = append(missing, field.Name)
			continue
		}
		converted, fault := c.attribute(given, certain, field)
		if fault != nil {
			return nil, fault.under(Step{Name: field.Name})
		}
		field.Type, field.Optional, field.Default = converted, false, nil
	}
	if len(missing) > 0 {
		fault := mismatchf(value, want, "the object lacks the required %s", attributeList(missing))
		fault.ByValue = value.kind != Object
		return nil, fault
	}
	return ObjectOf(fields...), nil
}

// attribute converts what an object holds for one attribute of a constraint. Given is nil if it is absent.
func (c *converter) attribute(given *Type, certain bool, want *Field) (*Type, *Fault) {
	fallback := want.Default
	if given == nil || given.IsNull() && fallback != nil {
		if fallback == nil {
			return Instance(want.Type).AsNull(), nil
		}
		return fallback, nil
	}
	converted, fault := c.convert(given, want.Type)
	switch {
	case fault != nil && (certain || !want.Optional):
		return nil, fault
	case fault != nil:
		return Instance(want.Type), nil
	case !want.Optional || certain && (fallback == nil || given.IsNotNull()):
		return converted, nil
	case fallback == nil:
		return converted.Nullable(), nil
	}
	return Join(converted.NotNull(), fallback), nil
}
