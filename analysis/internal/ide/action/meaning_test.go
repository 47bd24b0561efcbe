package action_test

import (
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"tfls/analysis/internal/parse"
	"tfls/analysis/syntax"
)

const tricky = `locals {
  sum    = 1 + 2
  minus  = -3
  choice = true ? 1 : 2
  word   = "a"
  dollar = "$"
  brace  = "{b}"
  none   = ""
  lines  = (local.sum
  + 1)
  pets   = [{ names = ["x", "y"] }, { names = ["z"] }]
  names  = local.pets[*].names
  key    = local.word
  text   = <<-E
    ${local.word}
      b ${local.word} ${"${local.sum}"}
    %{for n in local.names[0]~} ${n}${local.word} %{endfor}
  E
}
locals {
  result = [
    2 * local.sum, 4 - local.minus, -local.minus, local.choice * 5, 10 - "${local.sum - 1}", local.lines * 2,
    local.names[0], "${local.pets[*].names}"[1], local.pets[0].names[1], max(local.sum, [4, 5]...),
    { (local.key) = 1, "${local.word}b" = 2 }, { "${local.key}" = 1 }, { "${true}" = local.text },
    "${local.dollar}${local.brace}", "${local.dollar}{", "${local.sum}${local.none}", "a ${~local.word~} b", "$${${local.word}}",
    [for sum in [7] : sum + local.sum], try(local.pets[5], local.pets[0].absent, 0), false ? local.pets[9].names[0] : "${1}",
  ]
}
`

// evaluate returns local.result as HCL itself works it out. As in Terraform, every local must have a value.
func evaluate(text string) (cty.Value, hcl.Diagnostics) {
	file, faults := hclsyntax.ParseConfig([]byte(text), "main.tf", hcl.InitialPos)
	if faults.HasErrors() {
		return cty.NilVal, faults
	}
	values := map[string]cty.Value{}
	scope := &hcl.EvalContext{Functions: map[string]function.Function{"try": tryfunc.TryFunc, "max": stdlib.MaxFunc}}
	for range 6 { // more passes than the longest chain of locals
		faults = nil
		for _, block := range file.Body.(*hclsyntax.Body).Blocks {
			for name, attribute := range block.Body.Attributes {
				scope.Variables = map[string]cty.Value{"local": cty.ObjectVal(values)}
				value, more := attribute.Expr.Value(scope)
				values[name], faults = value, append(faults, more...)
			}
		}
	}
	return values["result"], faults
}

func TestRefactoringsKeepValues(t *testing.T) {
	want, faults := evaluate(tricky)
	if faults.HasErrors() {
		t.Fatal(faults)
	}
	s := start(t, tricky)
	snapshot, path, count := s.snapshot(), s.Path("main.tf"), 0
	seen := map[string]bool{}
	syntax.Walk(parse.Native(path, tricky, nil).File.Body, func(node syntax.Node) bool {
		actions, _ := snapshot.Actions(t.Context(), path, node.Range(), "refactor")
		for _, action := range actions {
			texts, err := applied(snapshot, action.Edits)
			if seen[texts[path]] || action.Later != nil { // package refactor tests the moves between files
				continue
			}
			seen[texts[path]], count = true, count+1
			if got, faults := evaluate(texts[path]); err != nil || faults.HasErrors() || !got.RawEquals(want) {
				t.Errorf("%s at %s changes the result (%v, %v): %+v", action.Title, tricky[node.Range().Start:node.Range().End], err, faults, action.Edits)
			}
		}
		return true
	})
	if count < 100 {
		t.Errorf("only %d refactorings were offered", count)
	}
}
