package funcs_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"tfls/analysis/internal/lang/funcs"
	"tfls/analysis/types"
	"tfls/schema"
)

func TestTableIsSortedAndDocumented(t *testing.T) {
	all := funcs.All()
	if !slices.IsSortedFunc(all, func(a, b *funcs.Function) int { return strings.Compare(a.Name, b.Name) }) {
		t.Error("All is not sorted")
	}
	for _, f := range all {
		if funcs.Lookup(f.Name) != f || funcs.Lookup("core::"+f.Name) != f {
			t.Errorf("Lookup does not find %s", f.Name)
		}
		if !strings.HasSuffix(f.Doc, ".") {
			t.Errorf("%s has no sentence to describe it", f.Name)
		}
	}
	for _, name := range []string{"list", "map", "core::core::abs", ""} {
		if funcs.Lookup(name) != nil {
			t.Errorf("Lookup finds %q", name)
		}
	}
}

func TestSignature(t *testing.T) {
	for name, want := range map[string]string{
		"join":      "join(separator string, lists ...list(string)) string",
		"lookup":    "lookup(inputMap any, key string, default? any) any",
		"transpose": "transpose(values map(list(string))) map(list(string))",
		"uuid":      "uuid() string",
	} {
		if got := funcs.Lookup(name).Signature(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestProviderFunction(t *testing.T) {
	f := funcs.FromProvider("provider::x::parse", &schema.Function{
		Parameters: []schema.Parameter{{Name: "text", Type: cty.String}},
		Returns:    cty.Object(map[string]cty.Type{"day": cty.Number}),
	})
	result, fault := f.Apply([]*types.Type{types.AnyNumber.Mark(types.Sensitive)}, nil)
	if fault != nil || result.String() != "object({day = number})" || result.Marks() != types.Sensitive {
		t.Errorf("got %s with marks %b and fault %v", result, result.Marks(), fault)
	}
	if _, fault := f.Apply([]*types.Type{types.TupleOf()}, nil); fault == nil || fault.Arg != 0 {
		t.Errorf("a tuple for a string gives the fault %v", fault)
	}
}
