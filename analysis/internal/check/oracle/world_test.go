package oracle

import (
	"fmt"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"tfls/analysis"
	"tfls/analysis/analysistest"
	"tfls/analysis/diag"
)

// variables are known to tfls by type alone. Evaluation gives them each value in turn.
var variables = []struct{ name, constraint, full, sparse string }{
	{"s", "string", `"ab"`, `""`},
	{"digits", "string", `"1"`, `null`},
	{"n", "number", `1`, `0`},
	{"b", "bool", `true`, `false`},
	{"ls", "list(string)", `["a", "b"]`, `[]`},
	{"ln", "list(number)", `[1, 2]`, `[null]`},
	{"ss", "set(string)", `["a"]`, `[]`},
	{"ms", "map(string)", `{ a = "x", b = "y" }`, `{}`},
	{"ml", "map(list(string))", `{ a = ["x"] }`, `null`},
	{"t", "tuple([string, number])", `["a", 1]`, `[null, null]`},
	{"o", "object({ a = string, b = optional(number, 2) })", `{ a = "x" }`, `null`},
	{"lo", "list(object({ a = string, c = list(number) }))", `[{ a = "x", c = [1] }, { a = "y", c = [2, 3] }]`, `[]`},
	{"so", "set(object({ a = bool }))", `[{ a = true }]`, `[]`},
	{"mo", "map(object({ b = number }))", `{ a = { b = 1 } }`, `{}`},
	{"la", "list(any)", `[1, "a"]`, `[]`},
	{"x", "any", `{ a = [1] }`, `"a"`},
}

var literals = []string{
	`"a"`, `"b"`, `""`, `"2"`, `"true"`, `0`, `1`, `2`, `-1`, `1.5`, `true`, `false`, `null`,
	`[]`, `{}`, `["a", "b"]`, `[1, "a"]`, `[[1], []]`, `{ a = 1 }`, `{ a = "x", b = [true] }`,
}

// evaluator returns each expression's real value, or cty.NilVal where it fails.
type evaluator func(t *testing.T, expressions []string, sparse bool) []cty.Value

// sample is an expression whose parts are all known to be sound.
type sample struct {
	text string
	// over is the collection that its body runs over, or "". With no element, a fault in the body is never met.
	over string
}

func declarations(sparse bool) string {
	var text strings.Builder
	for _, v := range variables {
		value := v.full
		if sparse {
			value = v.sparse
		}
		fmt.Fprintf(&text, "variable %q {\n  type = %s\n  default = %s\n}\n", v.name, v.constraint, value)
	}
	return text.String()
}

// tally says how much a comparison showed.
type tally struct{ sound, failing, reported int }

// compare holds tfls to real evaluation, and returns the samples that evaluate.
func compare(t *testing.T, flavor analysis.Flavor, evaluate evaluator, samples []sample, count *tally) (sound []string) {
	t.Helper()
	p := analysistest.Write(t, declarations(false))
	p.Options.Flavor = flavor
	snapshot := p.Snapshot()
	texts := make([]string, 2*len(samples))
	for i, s := range samples {
		texts[i], texts[len(samples)+i] = s.text, "[0]"
		if s.over != "" {
			texts[len(samples)+i] = s.over
		}
	}
	full, sparse := evaluate(t, texts, false), evaluate(t, texts[:len(samples)], true)
	for i, s := range samples {
		inferred, diagnostics, err := snapshot.TypeOf(t.Context(), p.Dir, s.text)
		if err != nil {
			t.Fatal(err)
		}
		fault := firstError(diagnostics)
		switch {
		case full[i] == cty.NilVal:
			count.failing++
			if fault != "" {
				count.reported++
			}
		case fault != "" && !isEmpty(full[len(samples)+i]):
			t.Errorf("%s is %#v, but tfls says: %s", s.text, full[i], fault)
		case fault == "":
			count.sound++
			sound = append(sound, s.text)
		}
		// With sparse values an untaken result may fail, and then the other is not converted to its type.
		if strings.Contains(s.text, " ? ") {
			sparse[i] = cty.NilVal
		}
		for _, value := range []cty.Value{full[i], sparse[i]} {
			if value != cty.NilVal && fault == "" {
				if err := Agree(inferred, value); err != nil {
					t.Errorf("%s: %v", s.text, err)
				}
			}
		}
	}
	return sound
}

func isEmpty(value cty.Value) bool {
	return value.IsNull() || !value.IsKnown() || value.CanIterateElements() && value.LengthInt() == 0
}

func firstError(diagnostics []diag.Diagnostic) string {
	for _, d := range diagnostics {
		if d.Severity == diag.Error {
			return d.Summary
		}
	}
	return ""
}
