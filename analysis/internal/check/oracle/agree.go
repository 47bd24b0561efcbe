// Package oracle compares what tfls infers with what really happens. Only tests import it.
//
// Its own tests evaluate expressions with HCL and cty and, under the build tag
// `oracle`, with terraform and tofu.
package oracle

import (
	"fmt"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"tfls/analysis/types"
)

// Agree returns an error unless the type describes the value. Its marks and unknown parts are not compared.
func Agree(t *types.Type, value cty.Value) error {
	value, _ = value.UnmarkDeep()
	return agree(t, value)
}

func agree(t *types.Type, value cty.Value) error {
	differs := func(how string) error { return fmt.Errorf("%s %s, but the value is %#v", t, how, value) }
	switch ty, kind := value.Type(), t.Kind(); {
	case !value.IsKnown():
		return nil
	case value.IsNull() && t.IsNotNull():
		return differs("is never null")
	case value.IsNull():
		return nil
	case t.IsNull():
		return differs("is null")
	case kind == types.Unknown:
		return nil
	case kind == types.Union:
		for _, choice := range t.Choices() {
			if agree(choice, value) == nil {
				return nil
			}
		}
		return differs("has no fitting choice")
	case !sameKind(t, ty):
		return differs("is another kind")
	case kind.IsPrimitive():
		return agreePrimitive(t, value)
	case ty.IsCollectionType() && value.LengthInt() == 0 && t.IsExact() && !ty.HasDynamicTypes():
		if exact, ok := t.Cty(); ok && !exact.Equals(ty) {
			return differs("has other elements")
		}
	}
	if t.Kind().IsSequence() {
		return agreeSequence(t, value)
	}
	return agreeMapping(t, value)
}

func sameKind(t *types.Type, ty cty.Type) bool {
	var kind types.Kind
	switch {
	case ty.IsTupleType():
		kind = types.Tuple
	case ty.IsObjectType():
		kind = types.Object
	default:
		kind = types.FromCty(ty).Kind()
	}
	if t.Marks()&types.Loose != 0 {
		return kind.IsPrimitive() == t.Kind().IsPrimitive() && kind.IsSequence() == t.Kind().IsSequence()
	}
	return kind == t.Kind() || kind == types.Tuple && t.Kind() == types.Seq || kind == types.Object && t.Kind() == types.Dict
}

func agreePrimitive(t *types.Type, value cty.Value) error {
	if constant, ok := t.Value(); ok && !sameConstant(constant, value) {
		return fmt.Errorf("the constant is %#v, but the value is %#v", constant, value)
	}
	for _, target := range []cty.Type{cty.Number, cty.Bool} {
		_, fault := types.Convert(t, types.FromCty(target))
		if _, err := convert.Convert(value, target); fault != nil && err == nil {
			return fmt.Errorf("%s, but the value %#v converts", fault.Message, value)
		}
	}
	return nil
}

// sameConstant allows for converting a loose value, and for the precision that a number loses in JSON.
func sameConstant(constant, value cty.Value) bool {
	constant, err := convert.Convert(constant, value.Type())
	if err != nil || value.Type() != cty.Number {
		return err == nil && constant.RawEquals(value)
	}
	a, _ := constant.AsBigFloat().Float64()
	b, _ := value.AsBigFloat().Float64()
	return a == b || constant.Equals(value).True()
}

func agreeSequence(t *types.Type, value cty.Value) error {
	items, known := t.Items()
	// A loose list that became a set has lost its order and its repeats.
	known = known && (t.Marks()&types.Loose == 0 || !value.Type().IsSetType())
	if known && len(items) != value.LengthInt() {
		return fmt.Errorf("%s has length %d, but the value is %#v", t, len(items), value)
	}
	for i, member := range value.AsValueSlice() {
		candidates := []*types.Type{t.Elem()}
		if known {
			candidates = append(candidates, items[i])
		}
		if err := agreeAll(t, candidates, member); err != nil {
			return fmt.Errorf("[%d]: %w", i, err)
		}
	}
	return nil
}

func agreeMapping(t *types.Type, value cty.Value) error {
	members := value.AsValueMap()
	fields, _ := t.Fields()
	for _, field := range fields {
		// Unifying can drop attributes.
		if _, present := members[field.Name]; !present && !field.Optional && t.Marks()&types.Loose == 0 {
			return fmt.Errorf("%s has %q, but the value is %#v", t, field.Name, value)
		}
	}
	for name, member := range members {
		candidates := []*types.Type{t.Elem(), t.Rest()}
		if field := t.Field(name); field != nil {
			candidates[1] = field.Type
		}
		if err := agreeAll(t, candidates, member); err != nil {
			return fmt.Errorf(".%s: %w", name, err)
		}
	}
	return nil
}

func agreeAll(whole *types.Type, descriptions []*types.Type, member cty.Value) error {
	for _, description := range descriptions {
		if description == nil {
			return fmt.Errorf("%s has no such member", whole)
		}
		if err := agree(description.Mark(whole.Marks()&types.Loose), member); err != nil {
			return err
		}
	}
	return nil
}

// HasEmptyPart reports whether a value holds a null or an empty collection.
// An operation that tfls proves wrong may still succeed on those.
func HasEmptyPart(value cty.Value) bool {
	value, _ = value.UnmarkDeep()
	for _, part := range cty.DeepValues(value) {
		if part.IsNull() || part.CanIterateElements() && part.LengthInt() == 0 {
			return true
		}
	}
	return false
}
