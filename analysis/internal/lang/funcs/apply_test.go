package funcs_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"tfls/analysis/internal/lang/funcs"
	"tfls/analysis/types"
)

// What each function makes of ordinary arguments is in the oracle package's testdata/calls.txt.

var (
	text   = types.StringValue
	number = types.IntValue
)

func object(name string, t *types.Type) *types.Type {
	return types.ObjectOf(types.Field{Name: name, Type: t})
}

func apply(t *testing.T, name string, args ...*types.Type) *types.Type {
	t.Helper()
	result, fault := funcs.Lookup(name).Apply(args, nil)
	if fault != nil {
		t.Fatalf("%s: %s", name, fault.Message)
	}
	return result
}

func TestFaultsNameTheArgumentAndWhatTheyRestOn(t *testing.T) {
	names := types.ListOf(types.AnyString)
	for _, row := range []struct {
		name           string
		args           []*types.Type
		rest           *types.Type
		arg            int
		arity, byValue bool
	}{
		{name: "upper", arg: -1, arity: true},
		{name: "upper", args: []*types.Type{text("a"), text("b")}, arg: 1, arity: true},
		{name: "upper", args: []*types.Type{types.NullValue}, byValue: true},
		{name: "split", args: []*types.Type{text(","), names}, arg: 1},
		{name: "max", args: []*types.Type{number(1)}, rest: names, arg: 1},
		{name: "substr", rest: types.AnyBool},
		{name: "keys", args: []*types.Type{types.Join(names, types.AnyBool)}},
		{name: "one", args: []*types.Type{types.Join(types.AnyBool, types.TupleOf(names, names))}, byValue: true},
		{name: "cidrhost", args: []*types.Type{text("10.0.0.0"), types.AnyNumber}, byValue: true},
		{name: "format", args: []*types.Type{text("%s"), names}, arg: 1},
	} {
		result, fault := funcs.Lookup(row.name).Apply(row.args, row.rest)
		if result == nil || fault == nil || fault.Arg != row.arg || fault.Arity != row.arity || fault.ByValue != row.byValue {
			t.Errorf("%+v gives %+v", row, fault)
		}
	}
}

func TestAUnionFailsOnlyIfEveryChoiceDoes(t *testing.T) {
	either := types.Join(types.AnyBool, types.MapOf(types.AnyNumber))
	if got := apply(t, "values", either).String(); got != "list(number)" {
		t.Errorf("got %s", got)
	}
}

func TestMergeKeepsWhereAFieldCameFrom(t *testing.T) {
	field := types.Field{Name: "a", Type: number(1), About: &types.About{Deprecated: true}, Site: types.Site{Owner: &types.Owner{Address: "local.x"}}}
	got := apply(t, "merge", object("a", text("old")), types.Any, types.ObjectOf(field).Nullable()).Field("a")
	if got.About != field.About || got.Site != field.Site {
		t.Errorf("got %+v", got)
	}
}

func TestDoubtsAboutASchemaReachWhatRestsOnIt(t *testing.T) {
	resource := object("id", types.AnyString).Mark(types.Inexact)
	for _, name := range []string{"merge", "keys", "values", "length", "tomap", "coalesce"} {
		if apply(t, name, resource).Marks()&types.Inexact == 0 {
			t.Errorf("%s drops the mark", name)
		}
	}
	if apply(t, "jsonencode", resource).Marks() != 0 {
		t.Error("jsonencode gives a string whatever the schema says")
	}
	if _, fault := funcs.Lookup("flatten").Apply([]*types.Type{resource}, nil); fault.Have.Marks()&types.Inexact == 0 {
		t.Error("the fault drops the mark")
	}
}

func TestEphemeralValues(t *testing.T) {
	holder := object("a", text("x").Mark(types.Ephemeral))
	if apply(t, "jsonencode", holder).Marks() != types.Ephemeral || apply(t, "keys", holder).DeepMarks() != 0 {
		t.Error("the mark does not travel as a sensitive one does")
	}
	if got := apply(t, "ephemeralasnull", holder); got.DeepMarks() != 0 || got.Field("a").Type.IsNotNull() {
		t.Errorf("ephemeralasnull gives %s with the marks %b", got, got.DeepMarks())
	}
}

func TestCostlyCallsAreNotFolded(t *testing.T) {
	long := text(strings.Repeat("a", 60_000))
	wide := long
	for range 12 {
		wide = types.TupleOf(wide, wide)
	}
	hundred := apply(t, "range", number(100))
	aliases := "a0: &a0 [x, x]\n"
	for i := range 40 {
		aliases += strings.NewReplacer("N", "a"+strings.Repeat("0", i+2), "P", "a"+strings.Repeat("0", i+1)).Replace("N: &N [*P, *P]\n")
	}
	for _, row := range []struct {
		name string
		args []*types.Type
	}{
		{"format", []*types.Type{text("%999999999999d"), number(1)}},
		{"format", []*types.Type{text("%.999999999f"), number(1)}},
		{"format", []*types.Type{text("%d"), text("1e99999999")}},
		{"formatlist", []*types.Type{text("%d"), types.TupleOf(text("1e99999999"))}},
		{"indent", []*types.Type{number(1 << 30), text("a\nb")}},
		{"jsondecode", []*types.Type{text(strings.Repeat("[", 30_000) + strings.Repeat("]", 30_000))}},
		{"jsondecode", []*types.Type{text("1e99999999")}},
		{"jsonencode", []*types.Type{wide}},
		{"pow", []*types.Type{number(10), number(1 << 30)}},
		{"regexall", []*types.Type{text("a*b|a"), long}},
		{"replace", []*types.Type{long, text(""), long}},
		{"setproduct", []*types.Type{hundred, hundred, hundred, hundred, hundred}},
		{"sum", []*types.Type{types.TupleOf(text("1e99999999"), number(1))}},
		{"yamldecode", []*types.Type{text(aliases)}},
		{"yamldecode", []*types.Type{text(strings.Repeat("- ", 30_000))}},
	} {
		if _, folded := apply(t, row.name, row.args...).Value(); folded {
			t.Errorf("%s is folded", row.name)
		}
	}
}

// TestAnyArgumentsGiveAType also covers the types that no small expression has.
func TestAnyArgumentsGiveAType(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	pool := []*types.Type{
		types.Any, types.NullValue, types.AnyString, text("a"), text("%s"), number(0), number(1), types.AnyBool,
		types.TupleOf(), types.ObjectOf(), types.TupleOf().AsNull(), types.ObjectOf().AsNull(), types.CollectionOf(types.List, nil),
	}
	pick := func() *types.Type { return pool[random.IntN(len(pool))] }
	deep := types.AnyString
	for next := deep; next.Kind() != types.Unknown; next = types.ListOf(deep) {
		deep = next
	}
	for range 20 {
		pool = append(pool, types.Join(pick(), pick()), types.TupleOf(pick(), pick()), object("a", pick()), pick().Mark(types.Loose), pick().AsNull(),
			types.CollectionOf([]types.Kind{types.List, types.Set, types.Map, types.Seq, types.Dict}[random.IntN(5)], pick()))
	}
	pool = append(pool, deep, deep.Elem(), types.MapOf(deep.Elem()))
	for _, f := range funcs.All() {
		for range 2000 {
			args := []*types.Type{pick(), pick(), pick()}[:random.IntN(4)]
			rest := []*types.Type{nil, nil, pick()}[random.IntN(3)]
			result, fault := f.Apply(args, rest)
			if result == nil || fault != nil && (fault.Have == nil || fault.Message == "" || fault.Arg > len(args)) {
				t.Fatalf("%s of %v and %v gives %v and %+v", f.Name, args, rest, result, fault)
			}
		}
	}
}

func BenchmarkApply(b *testing.B) {
	tags, ids := types.MapOf(types.AnyString), types.ListOf(types.AnyString)
	for name, args := range map[string][]*types.Type{
		"concat":  {ids, types.TupleOf(text(""))},
		"element": {ids, types.AnyNumber},
		"format":  {text("%s-public-%s"), types.AnyString, types.AnyString},
		"length":  {ids},
		"lookup":  {tags, text("a"), types.NullValue},
		"merge":   {object("Name", types.AnyString), tags, tags},
		"upper":   {types.AnyString},
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for f := funcs.Lookup(name); b.Loop(); {
				_, _ = f.Apply(args, nil)
			}
		})
	}
}
