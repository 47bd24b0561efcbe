package oracle

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"tfls/analysis"
)

var seed = flag.Uint64("seed", 1, "seeds the generated expressions")

// generator builds expressions from those that have evaluated, so a fault can only be at the top.
type generator struct {
	*rand.Rand
	pool  []string
	calls []string // formats with one verb for each argument
}

func newGenerator(calls []string) *generator {
	g := &generator{Rand: rand.New(rand.NewPCG(*seed, 0)), pool: append([]string(nil), literals...), calls: calls}
	for _, v := range variables {
		g.pool = append(g.pool, "var."+v.name, "var."+v.name)
	}
	return g
}

func (g *generator) pick(choices []string) string { return choices[g.IntN(len(choices))] }

// part favours the start of the pool, which keeps expressions short.
func (g *generator) part() string { return g.pool[g.IntN(1+g.IntN(len(g.pool)))] }

func (g *generator) fill(format string) string {
	parts := make([]any, strings.Count(format, "%s"))
	for i := range parts {
		parts[i] = g.part()
	}
	return fmt.Sprintf(format, parts...)
}

var (
	operations = []string{
		`(%s).a`, `(%s).b`, `(%s).c`, `(%s)[0]`, `(%s)[%s]`, `(%s)["a"]`, `-(%s)`, `!(%s)`, `(%s) + (%s)`, `(%s) < (%s)`, `(%s) == (%s)`,
		`(%s) != null`, `var.b && (%s)`, `[%s]`, `[%s, %s]`, `{ a = %s }`, `{ a = %s, b = %s }`, `{ (%s) = %s }`,
		`"${%s}"`, `"a${%s}"`, `"${%s}0"`, `"%%{if %s}1%%{endif}"`, `"${%s}${%s}" + 1`,
		`(var.b ? %s : %s)`, `(var.b ? %s : %s)`, `(!var.b ? %s : %s)`, `(true ? %s : %s)`, `(%s ? 1 : 2)`,
		`try((%s).a, %s)`, `try((%s)[0], %s)`, `can((%s).a)`, `(%s)[*]`,
	}
	loops = []string{
		`(@)[*].a`, `(@)[*].c[0]`, `[for v in @ : v]`, `[for v in @ : v.a]`, `[for k, v in @ : k]`, `[for v in @ : v + 1]`, `[for v in @ : "a${v}"]`,
		`{ for k, v in @ : k => v }`, `{ for k, v in @ : k => v if var.b }`, `{ for k, v in @ : "a" => v... }`, `[for v in @ : [v, %s] if var.b]`, `[for v in @ : v if v != null]`,
		`"%%{for v in @}${v}%%{endfor}"`, `merge(@...)`,
	}
)

func (g *generator) next() sample {
	switch n := g.IntN(10); {
	case n < 2:
		over := g.part()
		return sample{strings.Replace(g.fill(g.pick(loops)), "@", over, 1), over}
	case n < 6:
		return sample{text: g.fill(g.pick(g.calls))}
	}
	return sample{text: g.fill(g.pick(operations))}
}

// explore compares generations of expressions, each built on the sound ones before it.
func explore(t *testing.T, flavor analysis.Flavor, evaluate evaluator, calls []string, generations, size int) {
	g := newGenerator(calls)
	var count tally
	for range generations {
		samples := make([]sample, size)
		for i := range samples {
			samples[i] = g.next()
		}
		sound := compare(t, flavor, evaluate, samples, &count)
		for _, text := range sound {
			if len(text) < 120 {
				g.pool = append(g.pool, text)
			}
		}
	}
	t.Logf("%d expressions evaluate and %d fail, of which tfls reports %d", count.sound, count.failing, count.reported)
	if count.sound < count.failing/4 || count.reported < count.failing*2/3 {
		t.Errorf("the comparison shows too little: %+v", count)
	}
}

// libraryFunctions are those that Terraform takes unchanged from cty and HCL.
var libraryFunctions = map[string]function.Function{
	"try": tryfunc.TryFunc, "can": tryfunc.CanFunc, "concat": stdlib.ConcatFunc, "merge": stdlib.MergeFunc, "flatten": stdlib.FlattenFunc,
	"keys": stdlib.KeysFunc, "values": stdlib.ValuesFunc, "zipmap": stdlib.ZipmapFunc, "join": stdlib.JoinFunc, "element": stdlib.ElementFunc,
}

var libraryCalls = []string{
	"concat(%s, %s)", "merge(%s, %s)", "flatten(%s)", "keys(%s)", "values(%s)", `zipmap(["a", "b"], %s)`, `join("", %s)`, "element(%s, 0)",
}

func parseExpression(t *testing.T, text string) hcl.Expression {
	expr, diagnostics := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
	if diagnostics.HasErrors() {
		t.Fatalf("%.200s: %v", text[min(diagnostics[0].Subject.Start.Byte, len(text)):], diagnostics)
	}
	return expr
}

func evaluateWithHCL(t *testing.T, expressions []string, sparse bool) []cty.Value {
	given := map[string]cty.Value{}
	for _, v := range variables {
		constraint, defaults, _ := typeexpr.TypeConstraintWithDefaults(parseExpression(t, v.constraint))
		value, _ := parseExpression(t, map[bool]string{false: v.full, true: v.sparse}[sparse]).Value(nil)
		if defaults != nil {
			value = defaults.Apply(value)
		}
		var err error
		given[v.name], err = convert.Convert(value, constraint)
		if err != nil {
			t.Fatal(err)
		}
	}
	scope := &hcl.EvalContext{Variables: map[string]cty.Value{"var": cty.ObjectVal(given)}, Functions: libraryFunctions}
	values := make([]cty.Value, len(expressions))
	for i, text := range expressions {
		if value, diagnostics := parseExpression(t, text).Value(scope); !diagnostics.HasErrors() && value.IsWhollyKnown() {
			values[i] = value
		}
	}
	return values
}

func TestGeneratedExpressionsAgreeWithHCL(t *testing.T) {
	explore(t, analysis.Terraform, evaluateWithHCL, libraryCalls, 6, 1000)
}
