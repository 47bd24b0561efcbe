package types_test

import (
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfls/analysis/internal/limit"
	"tfls/analysis/types"
)

// read returns the type that a constraint names, or else that of a constant.
func read(t *testing.T, source string) *types.Type {
	t.Helper()
	expr, diags := hclsyntax.ParseExpression([]byte(source), "", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	if ty, diags := typeexpr.TypeConstraint(expr); !diags.HasErrors() {
		return types.FromCty(ty)
	}
	value, diags := expr.Value(nil)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	return types.FromValue(value)
}

// show formats an outcome: the fault with its path, or the type with any constant.
func show(result *types.Type, fault *types.Fault) string {
	if fault != nil && fault.ByValue {
		return fault.Where() + "! by value: " + fault.Message
	} else if fault != nil {
		return fault.Where() + "! " + fault.Message
	}
	if value, ok := result.ValueText(80); ok {
		return result.String() + " = " + value
	}
	return result.String()
}

func checkPairs(t *testing.T, rows [][3]string, operation func(a, b *types.Type) string) {
	t.Helper()
	for _, row := range rows {
		if got := operation(read(t, row[0]), read(t, row[1])); got != row[2] {
			t.Errorf("%s and %s:\n got %s\nwant %s", row[0], row[1], got, row[2])
		}
	}
}

func TestConvert(t *testing.T) {
	checkPairs(t, [][3]string{
		{`"1p3"`, `number`, `number = 8`},
		{`" 1"`, `number`, `! by value: expected number, found the string " 1"`},
		{`"True"`, `bool`, `! by value: expected bool, found the string "True"`},
		{`1`, `bool`, `! expected bool, found number`},
		{`any`, `list(string)`, `list(string)`},
		{`[1, "a", true]`, `list(any)`, `list(string) = ["1", "a", "true"]`},
		{`[2, 1, 2]`, `set(number)`, `set(number) = [1, 2]`},
		{`[1, true]`, `list(any)`, `! the elements of list(any) must share one type, but these have none in common`},
		{`{a = [{b = []}]}`, `map(list(map(string)))`, `.a[0].b! expected string, found tuple([])`},
		{`{a = 1, z = 2}`, `object({a = string, b = optional(bool)})`, `object({a = string, b = bool}) = {a = "1", b = null}`},
		{`{}`, `object({a = string, b = bool})`, `! the object lacks the required attributes "a", "b"`},
		{`map(number)`, `object({a = string})`, `object({a = string})`},
		{`list(string)`, `tuple([string])`, `! expected tuple([string]), found list(string)`},
	}, func(a, b *types.Type) string { return show(types.Convert(a, b)) })
}

func TestUnify(t *testing.T) {
	checkPairs(t, [][3]string{
		{`1`, `"a"`, `string`},
		{`1`, `true`, `none`},
		{`[1]`, `[]`, `list(number)`},
		{`{a = 1, b = true}`, `{}`, `none`},
		{`{a = 1, b = true, c = "x"}`, `{}`, `map(string)`},
		{`set(number)`, `["1"]`, `set(number)`},
		{`set(string)`, `list(string)`, `list(string)`},
		{`list(object({a = string}))`, `[{a = "x", extra = [1]}]`, `list(object({a = string}))`},
		{`map(string)`, `{a = []}`, `none`},
	}, func(a, b *types.Type) string {
		if unified, ok := types.Unify(a, b); ok {
			return unified.String()
		}
		return "none"
	})
}

func TestJoin(t *testing.T) {
	checkPairs(t, [][3]string{
		{`1`, `1`, `number = 1`},
		{`1`, `null`, `number`},
		{`1`, `[1]`, `number | tuple([number])`},
		{`[1]`, `[2, 3]`, `tuple([number, ...])`},
		{`{a = 1}`, `{a = 2, b = "x"}`, `object({a = number, b? = string})`},
		{`{a = 1}`, `any`, `any`},
	}, func(a, b *types.Type) string { return show(types.Join(a, b), nil) })
}

func TestIndex(t *testing.T) {
	checkPairs(t, [][3]string{
		{`["a", 1]`, `"1"`, `number = 1`},
		{`["a", 1]`, `number`, `string | number`},
		{`["a"]`, `1`, `! by value: the index is past the end of a tuple of length 1`},
		{`list(string)`, `-1`, `! by value: an index must be a whole number that is not negative`},
		{`set(string)`, `0`, `! set(string) cannot be indexed, because a set has no order`},
		{`map(bool)`, `80`, `bool`},
		{`{a = 1}`, `"b"`, `! object({a = number}) has no attribute "b"`},
	}, func(a, b *types.Type) string { return show(types.Index(a, b)) })
}

func TestTextThatRulesOutAConversion(t *testing.T) {
	for _, row := range []struct {
		before, part, after string
		number, truth       bool
	}{
		{"80", "number", "", true, false},
		{"srv-", "string", "", false, false},
		{"", "number", "e3", true, false},
		{"In", "string", "", true, false},
		{"t", "string", "", false, true},
		{"", "number", "\n", false, false},
		{"", "bool", "", false, true},
	} {
		text := types.Interpolate([]*types.Type{types.StringValue(row.before), read(t, row.part), types.StringValue(row.after)}, false)
		_, notNumber := types.Convert(text, types.AnyNumber)
		_, notBool := types.Convert(text, types.AnyBool)
		if (notNumber == nil) != row.number || (notBool == nil) != row.truth || !text.IsTemplated() {
			t.Errorf("%+v: as a number %v, as a bool %v", row, notNumber, notBool)
		}
	}
}

func TestChoicesOfANullableUnionAreNullable(t *testing.T) {
	for _, choice := range types.Join(types.IntValue(1), types.StringValue("a"), types.NullValue).Choices() {
		if choice.IsNotNull() || choice.IsConstant() {
			t.Errorf("%s cannot be null", choice.Describe())
		}
	}
}

func TestUncertainMarksAreHiddenButCanBeRemoved(t *testing.T) {
	secret := types.StringValue("hunter2").Mark(types.Sensitive)
	for _, holder := range []*types.Type{types.Join(secret, types.IntValue(1)), types.TupleOf(secret).Sparse()} {
		if text, _ := holder.ValueText(80); holder.DeepMarks()&^types.Private != 0 || text != "" {
			t.Errorf("%s has the marks %b and the text %q", holder, holder.DeepMarks(), text)
		}
		if holder.UnmarkDeep(types.Sensitive).Hash() == holder.Hash() {
			t.Errorf("%s keeps its mark", holder)
		}
	}
}

func TestHashTellsStatesApart(t *testing.T) {
	seen := map[uint64]bool{}
	for _, source := range []string{`string`, `number`, `bool`, `tuple([])`, `object({})`, `list(any)`, `set(any)`, `map(any)`} {
		base := read(t, source)
		for _, state := range []*types.Type{base, base.NotNull(), base.AsNull()} {
			for marks := range types.Outdated << 1 {
				if seen[state.Mark(marks).Hash()] {
					t.Fatalf("%s with the marks %b has another type's hash", source, marks)
				}
				seen[state.Mark(marks).Hash()] = true
			}
		}
	}
}

func TestTypesThatGrowTooLargeBecomeUnknown(t *testing.T) {
	doubled, nested := types.AnyString, types.AnyString
	for doubled.Kind() != types.Unknown {
		doubled = types.TupleOf(doubled, doubled)
	}
	for range limit.TypeDepth + 1 {
		nested = types.ListOf(nested)
	}
	if _, known := nested.WithItems(nil).Length(); known || nested.Reason() != types.TooLarge || doubled.Reason() != types.TooLarge {
		t.Errorf("got %s and %s", nested, doubled)
	}
	if types.StringValue(strings.Repeat("a", limit.ConstantBytes+1)).IsConstant() || read(t, `1e100000`).IsConstant() {
		t.Error("a huge constant is kept")
	}
}

func TestPrinting(t *testing.T) {
	wide := read(t, `{a = 1, b = 1, c = 1, d = 1, "e f" = {g = "$${x}"}}`)
	text, _ := wide.Field("e f").Type.ValueText(40)
	for got, want := range map[string]string{
		wide.Brief():   `object({a = number, b = number, c = number, d = number, … 1 more})`,
		wide.Pretty(1): "object({\n  a = number\n  … 4 more\n})",
		text:           `{g = "$${x}"}`,
		types.ListOf(wide.WithLabel(&types.Label{Name: "aws_vpc"})).String(): `list(aws_vpc)`,
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
