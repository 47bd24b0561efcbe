package types_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"tfls/analysis/internal/check/oracle"
	"tfls/analysis/types"
)

var rounds = flag.Int("rounds", 3000, "cases for each differential test")

// sample is a real value and something that tfls might know of it.
type sample struct {
	value cty.Value
	known *types.Type
}

type sampler struct{ *rand.Rand }

var names = []string{"a", "b", "c"}

func (s sampler) ctyType(depth int, constraint bool) cty.Type {
	if depth == 0 || s.IntN(4) == 0 {
		if constraint && s.IntN(3) == 0 {
			return cty.DynamicPseudoType
		}
		return []cty.Type{cty.String, cty.String, cty.Number, cty.Bool}[s.IntN(4)]
	}
	part := func() cty.Type { return s.ctyType(depth-1, constraint) }
	switch n := s.IntN(7); n {
	case 0, 1, 2:
		return []func(cty.Type) cty.Type{cty.List, cty.Set, cty.Map}[n](part())
	case 3, 4:
		items := make([]cty.Type, s.IntN(4))
		for i := range items {
			items[i] = part()
		}
		return cty.Tuple(items)
	}
	attributes := map[string]cty.Type{}
	var optional []string
	for _, name := range names {
		if s.IntN(2) == 0 {
			attributes[name] = part()
			if constraint && s.IntN(2) == 0 {
				optional = append(optional, name)
			}
		}
	}
	return cty.ObjectWithOptionalAttrs(attributes, optional)
}

func (s sampler) value(ty cty.Type, untypedNull bool) cty.Value {
	switch n := s.IntN(30); {
	case n == 0 || ty == cty.DynamicPseudoType:
		return cty.NullVal(ty)
	case n == 1 && untypedNull:
		return cty.NullVal(cty.DynamicPseudoType)
	case ty == cty.String:
		return cty.StringVal([]string{"a", "b", "0", "1", "true", "1.5", ""}[s.IntN(7)])
	case ty == cty.Number:
		return cty.NumberFloatVal([]float64{0, 1, 2, -1, 1.5}[s.IntN(5)])
	case ty == cty.Bool:
		return cty.BoolVal(s.IntN(2) == 0)
	case ty.IsCollectionType():
		return s.collection(ty)
	case ty.IsTupleType():
		var items []cty.Value
		for _, item := range ty.TupleElementTypes() {
			items = append(items, s.value(item, untypedNull))
		}
		return cty.TupleVal(items)
	}
	attributes := map[string]cty.Value{}
	for _, name := range names {
		if ty.HasAttribute(name) {
			attributes[name] = s.value(ty.AttributeType(name), untypedNull)
		}
	}
	return cty.ObjectVal(attributes)
}

func (s sampler) collection(ty cty.Type) cty.Value {
	var items []cty.Value
	entries := map[string]cty.Value{}
	for i := range s.IntN(4) {
		items = append(items, s.value(ty.ElementType(), false))
		entries[names[i]] = items[i]
	}
	whole := cty.TupleVal(items)
	if ty.IsMapType() {
		whole = cty.ObjectVal(entries)
	}
	converted, err := convert.Convert(whole, ty)
	if err != nil {
		panic(err)
	}
	return converted
}

// blur forgets some of what is known of a value.
func (s sampler) blur(value cty.Value) *types.Type {
	ty := value.Type()
	switch n := s.IntN(16); {
	case n == 0:
		return types.Any
	case n < 3:
		return types.FromCty(ty)
	case n == 3:
		return types.Join(s.blur(value), types.FromValue(s.value(s.ctyType(1, false), true)))
	case n == 4:
		return types.Join(types.FromValue(s.value(ty, true)), s.blur(value))
	case n < 9 || value.IsNull() || !ty.IsTupleType() && !ty.IsObjectType():
		return types.FromValue(value)
	}
	var items []*types.Type
	var fields []types.Field
	for key, member := range value.Elements() {
		items = append(items, s.blur(member))
		if ty.IsObjectType() {
			fields = append(fields, types.Field{Name: key.AsString(), Type: items[len(items)-1]})
		}
	}
	switch open := s.IntN(3) == 0; {
	case ty.IsTupleType() && open:
		return types.CollectionOf(types.Seq, types.Join(items...))
	case ty.IsTupleType():
		return types.TupleOf(items...)
	case open:
		return types.CollectionOf(types.Dict, types.Join(items...))
	}
	return types.ObjectOf(fields...)
}

func (s sampler) sample(depth int) sample {
	value := s.value(s.ctyType(depth, false), true)
	return sample{value, s.blur(value)}
}

// outcome is what really came of an operation, and what tfls made of it.
type outcome struct {
	about    string
	operands []sample
	real     func() (cty.Value, bool)
	inferred *types.Type
	faulted  bool
}

// differ checks that a fault means a failure, and that a result agrees with its type.
func differ(t *testing.T, leastCaught float64, next func(sampler) outcome) {
	failures, caught, reported := 0, 0, 0
	for seed := range uint64(*rounds) {
		o := next(sampler{rand.New(rand.NewPCG(seed, 1))})
		value, ok := withoutPanic(o.real)
		var err error
		switch {
		case !ok && o.faulted:
			failures, caught = failures+1, caught+1
		case !ok:
			failures++
		case o.faulted && !excused(o.operands):
			err = fmt.Errorf("a fault, but the result is %#v", value)
		case !o.faulted && value.IsWhollyKnown():
			err = oracle.Agree(o.inferred, value)
		}
		if err != nil {
			t.Errorf("seed %d: %s%s\n\t%v", seed, o.about, describe(o.operands), err)
			reported++
			if reported == 5 {
				t.FailNow()
			}
		}
	}
	t.Logf("%d cases, %d real failures, %d caught", *rounds, failures, caught)
	if float64(caught) < leastCaught*float64(failures) {
		t.Errorf("only %d of %d failures were caught", caught, failures)
	}
}

func withoutPanic(evaluate func() (cty.Value, bool)) (value cty.Value, ok bool) {
	defer func() { ok = recover() == nil && ok }()
	return evaluate()
}

func excused(operands []sample) bool {
	for _, operand := range operands {
		if _, constant := operand.known.Value(); !constant && oracle.HasEmptyPart(operand.value) {
			return true
		}
	}
	return false
}

func describe(operands []sample) (text string) {
	for _, operand := range operands {
		text += fmt.Sprintf("\n\t%#v\n\t  known as %s", operand.value, operand.known)
	}
	return text
}

func evaluate(source string, operands ...sample) func() (cty.Value, bool) {
	return func() (cty.Value, bool) {
		expr, _ := hclsyntax.ParseExpression([]byte(source), "", hcl.InitialPos)
		variables := map[string]cty.Value{}
		for i, operand := range operands {
			variables[names[i]] = operand.value
		}
		value, diags := expr.Value(&hcl.EvalContext{Variables: variables})
		return value, !diags.HasErrors()
	}
}

func TestJoinDescribesBothValues(t *testing.T) {
	differ(t, 0, func(s sampler) outcome {
		a, b := s.sample(2), s.sample(2)
		return outcome{"join", []sample{a, b}, evaluate(names[s.IntN(2)], a, b), types.Join(a.known, b.known), false}
	})
}

func TestConvertAgreesWithCty(t *testing.T) {
	differ(t, 0.7, func(s sampler) outcome {
		a, want := s.sample(3), s.ctyType(3, true)
		switch s.IntN(4) {
		case 0:
			want = cty.List(s.ctyType(1, true))
		case 1:
			want = cty.Map(s.ctyType(1, true))
		}
		result, fault := types.Convert(a.known, types.FromCty(want))
		real := func() (cty.Value, bool) {
			value, err := convert.Convert(a.value, want)
			return value, err == nil
		}
		return outcome{fmt.Sprintf("to %#v", want), []sample{a}, real, result, fault != nil}
	})
}

func TestChooseAgreesWithHCL(t *testing.T) {
	differ(t, 0.5, func(s sampler) outcome {
		a, b := s.sample(2), s.sample(2)
		source, taken := "true ? a : b", a.known
		if s.IntN(2) == 0 {
			source, taken = "false ? a : b", b.known
		}
		real := evaluate(source, a, b)
		if s.IntN(2) == 0 {
			taken, source = nil, source+" with an unknown condition"
		}
		result, ok := types.Choose(a.known, b.known, taken)
		return outcome{source, []sample{a, b}, real, result, !ok}
	})
}

func TestIndexAgreesWithHCL(t *testing.T) {
	differ(t, 0.6, func(s sampler) outcome {
		a, b := s.sample(2), s.sample(0)
		result, fault := types.Index(a.known, b.known)
		return outcome{"a[b]", []sample{a, b}, evaluate("a[b]", a, b), result, fault != nil}
	})
}

func TestAttrAgreesWithHCL(t *testing.T) {
	differ(t, 0.7, func(s sampler) outcome {
		a := s.sample(2)
		result, fault := types.Attr(a.known, "b")
		return outcome{"a.b", []sample{a}, evaluate("a.b", a), result, fault != nil}
	})
}

func TestInterpolateAgreesWithHCL(t *testing.T) {
	differ(t, 0, func(s sampler) outcome {
		all := []sample{s.sample(0), s.sample(0), s.sample(0)}
		result := types.Interpolate([]*types.Type{all[0].known, all[1].known, all[2].known}, false)
		return outcome{"template", all, evaluate(`"${a}${b}${c}"`, all...), result, false}
	})
}
