package types

import (
	"math/big"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"tfls/analysis/internal/limit"
)

// FromCty returns the type of any value of a cty type. Optional attributes stay optional.
func FromCty(ty cty.Type) *Type { return fromCty(ty, true) }

// computed is FromCty for the type of a value, whose attribute names may have been computed.
func computed(ty cty.Type) *Type { return fromCty(ty, false) }

func fromCty(ty cty.Type, typed bool) *Type {
	switch {
	case ty == cty.String:
		return AnyString
	case ty == cty.Number:
		return AnyNumber
	case ty == cty.Bool:
		return AnyBool
	case ty.IsListType():
		return ListOf(fromCty(ty.ElementType(), typed))
	case ty.IsSetType():
		return SetOf(fromCty(ty.ElementType(), typed))
	case ty.IsMapType():
		return MapOf(fromCty(ty.ElementType(), typed))
	case ty.IsTupleType():
		var items []*Type
		for _, item := range ty.TupleElementTypes() {
			items = append(items, fromCty(item, typed))
		}
		return TupleOf(items...).Nullable()
	case ty.IsObjectType():
		var fields []Field
		for name, field := range ty.AttributeTypes() {
			fields = append(fields, Field{Name: name, Type: fromCty(field, typed), Optional: ty.AttributeOptional(name), typed: typed})
		}
		return ObjectOf(fields...).Nullable()
	}
	return Any
}

// FromValue returns the type of exactly this value, which must carry no cty marks.
func FromValue(value cty.Value) *Type {
	ty := value.Type()
	switch {
	case !value.IsKnown():
		return FromCty(ty)
	case value.IsNull():
		return FromCty(ty).AsNull()
	case ty.IsPrimitiveType():
		return primitive(value)
	case ty.IsCollectionType() && value.LengthInt() > limit.ConstantMembers:
		return computed(ty).NotNull()
	case ty.IsObjectType() || ty.IsMapType():
		var fields []Field
		for key, member := range value.Elements() {
			fields = append(fields, Field{Name: key.AsString(), Type: FromValue(member)})
		}
		if ty.IsMapType() {
			return computed(ty).WithFields(fields, true)
		}
		return ObjectOf(fields...)
	case value.CanIterateElements():
		var items []*Type
		for _, member := range value.Elements() {
			items = append(items, FromValue(member))
		}
		if ty.IsTupleType() {
			return TupleOf(items...)
		}
		return computed(ty).WithItems(items)
	}
	return unknowns[Dynamic]
}

// Cty returns the Terraform type, if it is known exactly. An untyped null is cty's dynamic type.
func (t *Type) Cty() (cty.Type, bool) {
	steps := budget(limit.TypeSteps)
	return t.cty(&steps)
}

func (t *Type) cty(steps *budget) (cty.Type, bool) {
	if !steps.spend() {
		return cty.NilType, false
	}
	switch t.kind {
	case Null:
		return cty.DynamicPseudoType, true
	case String:
		return cty.String, true
	case Number:
		return cty.Number, true
	case Bool:
		return cty.Bool, true
	case List, Set, Map:
		elem, ok := t.elem.cty(steps)
		if !ok {
			return cty.NilType, false
		}
		return map[Kind]func(cty.Type) cty.Type{List: cty.List, Set: cty.Set, Map: cty.Map}[t.kind](elem), true
	case Tuple, Seq:
		items, ok := mapItems(t, func(item *Type) (cty.Type, bool) { return item.cty(steps) })
		return cty.Tuple(items), ok
	case Object, Dict:
		fields, ok := mapFields(t, func(field *Type) (cty.Type, bool) { return field.cty(steps) })
		return cty.Object(fields), ok
	}
	return cty.NilType, false
}

// Value returns the value, without marks, if all of it is constant.
func (t *Type) Value() (cty.Value, bool) {
	switch {
	case t.flags&constant != 0:
		return t.value, true
	case t.IsNull():
		if ty, ok := t.Cty(); ok {
			return cty.NullVal(ty), true
		}
	case !t.IsNotNull() || t.size > limit.ConstantParts:
	case t.kind.IsSequence():
		if items, ok := mapItems(t, (*Type).Value); ok {
			return t.sequenceValue(items)
		}
	case t.kind.IsMapping():
		if fields, ok := mapFields(t, (*Type).Value); ok {
			return t.mappingValue(fields)
		}
	}
	return cty.NilVal, false
}

func (t *Type) sequenceValue(items []cty.Value) (cty.Value, bool) {
	switch {
	case t.kind == Tuple || t.kind == Seq:
		return cty.TupleVal(items), true
	case len(items) == 0:
		elem, ok := t.elem.Cty()
		if !ok {
			elem = cty.DynamicPseudoType
		}
		if t.kind == Set {
			return cty.SetValEmpty(elem), true
		}
		return cty.ListValEmpty(elem), true
	case !cty.CanListVal(items):
		return cty.NilVal, false
	case t.kind == Set:
		return cty.SetVal(items), true
	}
	return cty.ListVal(items), true
}

func (t *Type) mappingValue(fields map[string]cty.Value) (cty.Value, bool) {
	switch {
	case t.kind != Map:
		return cty.ObjectVal(fields), true
	case len(fields) == 0:
		elem, ok := t.elem.Cty()
		if !ok {
			elem = cty.DynamicPseudoType
		}
		return cty.MapValEmpty(elem), true
	case !cty.CanMapVal(fields):
		return cty.NilVal, false
	}
	return cty.MapVal(fields), true
}

func mapItems[T any](t *Type, each func(*Type) (T, bool)) ([]T, bool) {
	if t.flags&listed == 0 {
		return nil, false
	}
	var results []T
	for _, item := range t.items {
		result, ok := each(item)
		if !ok {
			return nil, false
		}
		results = append(results, result)
	}
	return results, true
}

func mapFields[T any](t *Type, each func(*Type) (T, bool)) (map[string]T, bool) {
	if t.flags&listed == 0 {
		return nil, false
	}
	var results map[string]T
	for i := range t.fields {
		result, ok := each(t.fields[i].Type)
		if !ok || t.fields[i].Optional {
			return nil, false
		}
		if results == nil {
			results = make(map[string]T, len(t.fields))
		}
		results[t.fields[i].Name] = result
	}
	return results, true
}

// AsString returns a constant primitive as Terraform would convert it to a string.
func (t *Type) AsString() (string, bool) {
	switch {
	case t.flags&constant == 0:
		return "", false
	case t.kind == Number:
		number := t.value.AsBigFloat()
		if small, accuracy := number.Int64(); number.IsInt() && accuracy == big.Exact && small != 0 && max(small, -small) < 1<<52 {
			return strconv.FormatInt(small, 10), true
		}
		return number.Text('f', -1), true
	case t.kind == Bool && isTrue(t.value):
		return "true", true
	case t.kind == Bool:
		return "false", true
	}
	return t.value.AsString(), true
}

// AsBool returns the value of a constant bool.
func (t *Type) AsBool() (value, ok bool) {
	if t.kind != Bool || t.flags&constant == 0 {
		return false, false
	}
	return isTrue(t.value), true
}

// AsInt returns the value of a constant whole number that fits an int.
func (t *Type) AsInt() (int, bool) {
	if t.kind != Number || t.flags&constant == 0 {
		return 0, false
	}
	number := t.value.AsBigFloat()
	value, accuracy := number.Int64()
	return int(value), accuracy == big.Exact && number.IsInt() && int64(int(value)) == value
}

// IsConstant reports whether the type is one string, number or bool.
func (t *Type) IsConstant() bool { return t.flags&constant != 0 }

// budget bounds a walk over types, some of which share parts and unfold to millions.
type budget int

func (b *budget) spend() bool {
	*b--
	return *b >= 0
}
