package analysis_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tfls/analysis/analysistest"
	"tfls/analysis/diag"
	"tfls/analysis/internal/lang/funcs"
	"tfls/analysis/syntax"
)

func expectNoSecret(t *testing.T, where string, shown ...any) {
	t.Helper()
	if text := fmt.Sprint(shown...); strings.Contains(strings.ToLower(text), "hunter2") {
		t.Errorf("%s shows the secret: %s", where, text)
	}
}

func expectNoSecretIn(t *testing.T, where string, diagnostics []diag.Diagnostic) {
	t.Helper()
	for _, d := range diagnostics {
		expectNoSecret(t, where, d.Summary, d.Detail, d.Related, d.Fixes)
	}
}

const secretLocals = `
variable "flag" { type = bool }
locals {
  text  = sensitive("hunter2")
  list  = sensitive(["hunter2", "hunter2"])
  keyed = { (local.text) = local.text }
  part  = { a = local.text }
}
`

func TestSecretsAreNotShownHoweverTheyTravel(t *testing.T) {
	for _, expression := range []string{
		`[for v in local.list : v + 1]`,
		`[for v in local.list : "x${upper(v)}" + 1]`,
		`[for k, v in local.keyed : k + 1]`,
		`[for v in local.list : { (v) = 1 }]`,
		`[for v in local.list : { (v) = 1 }.other]`,
		`[for v in local.list : { a = 1 }[v]]`,
		`[for v in local.list : [1][v]]`,
		`[for v in local.list : cidrhost(v, 1)]`,
		`[for v in local.list : file("${path.module}/${v}")]`,
		`{ for v in local.list : v => 1 }`,
		`{ for k, v in local.keyed : k => v }`,
		`"%{ for v in local.list }${v + 1}%{ endfor }"`,
		`sensitive([local.keyed])[*].other`,
		`local.keyed.hunter`,
		`local.keyed + 1`,
		`[local.keyed] + 1`,
		`var.flag ? local.keyed : 1`,
		`(var.flag ? [local.keyed] : [{}])[0]`,
		`[local.keyed, { a = 1 }][var.flag ? 0 : 1]`,
		`sum(local.list)`,
		`max(local.list...)`,
		`merge([local.keyed]...)`,
		`keys(local.keyed)[0] + 1`,
		`jsondecode(jsonencode(local.keyed))`,
		`try(local.keyed, {})`,
		`file("${path.module}/${local.text}")`,
		`templatestring(local.part.a, {})`,
	} {
		p := analysistest.Write(t, secretLocals+"locals {\n  x = «"+expression+"»\n}\n")
		snapshot, at := p.Snapshot(), p.Ranges[0]
		value, diagnostics, err := snapshot.TypeOf(t.Context(), p.Dir, expression)
		if err != nil {
			t.Fatal(err)
		}
		expectNoSecret(t, "the type of "+expression, value.Pretty(100))
		expectNoSecretIn(t, expression, diagnostics)
		hints, _ := snapshot.Hints(t.Context(), at.Path, syntax.Span{End: at.Span.End}, "all")
		expectNoSecret(t, "a hint in "+expression, hints)
		if len(hints) == 0 {
			t.Errorf("no hints beside %s", expression)
		}
		for offset := at.Span.Start; offset < at.Span.End; offset++ {
			if hover, _ := snapshot.Hover(t.Context(), at.Path, offset); hover != nil {
				expectNoSecret(t, "a hover in "+expression, *hover)
			}
		}
	}
}

func TestNoFunctionShowsASecret(t *testing.T) {
	p := analysistest.Write(t, secretLocals)
	snapshot := p.Snapshot()
	secrets := []string{"local.text", `"%${local.text}("`, "local.list", "local.keyed", "local.part", "[local.keyed]", "[local.text]"}
	for _, function := range funcs.All() {
		for count := max(1, len(function.Params)); count <= len(function.Params)+1; count++ {
			for position := range count {
				for _, other := range []string{`"a"`, "1", "{ a = 1 }"} {
					for _, secret := range secrets {
						args := slices.Repeat([]string{other}, count)
						args[position] = secret
						call := function.Name + "(" + strings.Join(args, ", ") + ")"
						value, diagnostics, _ := snapshot.TypeOf(t.Context(), p.Dir, call)
						if text, _ := value.ValueText(1000); function.Name != "nonsensitive" {
							expectNoSecret(t, call, text, value.Pretty(100))
						}
						expectNoSecretIn(t, call, diagnostics)
					}
				}
			}
		}
	}
}

func TestValuesGivenToSecretVariablesAreNotShown(t *testing.T) {
	for _, c := range []struct{ constraint, value string }{
		{"number", `"hunter2"`},
		{"list(number)", `["hunter2"]`},
		{"object({ a = bool })", `{ a = "hunter2" }`},
		{"map(number)", `{ a = "hunter2" }`},
	} {
		for _, flag := range []string{"sensitive", "ephemeral"} {
			variable := fmt.Sprintf("variable \"v\" {\n  type = %s\n  %s = true\n  default = %s\n}\n", c.constraint, flag, c.value)
			p := analysistest.Write(t, "-- main.tf --\n"+variable+
				"module \"m\" {\n  source = \"./m\"\n  v = "+c.value+"\n}\n-- m/main.tf --\n"+variable+
				"-- terraform.tfvars --\nv = "+c.value+"\n-- a.tftest.hcl --\nrun \"r\" {\n  variables { v = "+c.value+" }\n}\n")
			report, err := p.Snapshot().Check(t.Context(), p.Dir)
			if err != nil {
				t.Fatal(err)
			}
			expectNoSecretIn(t, flag+" "+c.constraint, report.Diagnostics)
			if faults := slices.DeleteFunc(report.Diagnostics, func(d diag.Diagnostic) bool { return d.Code != diag.TypeMismatch }); len(faults) != 4 {
				t.Errorf("%s %s: want a mismatch for the default, the call, the values and the test, got %v", flag, c.constraint, faults)
			}
		}
	}
}

func TestSecretsByNameAreNotShown(t *testing.T) {
	const secrets = "-- secrets.json --\n[\"hunter2\"]\n-- main.tf --\nlocals { all = jsondecode(file(\"${path.module}/secrets.json\")) }\n"
	const module = "-- main.tf --\nvariable \"db\" { type = any }\nvariable \"token\" { type = number }\n"
	for _, archive := range []string{
		secrets + "resource \"terraform_data\" \"a\" {\n  for_each = toset(local.all)\n  input = { a = 1 }[each.key]\n}\n",
		secrets + `output "a" { value = [for k in keys(zipmap([local.all[0]], [1])) : { a = 1 }[k]] }`,
		module + "-- terragrunt.hcl --\ninputs = { db = {}, token = \"hunter2\" }\n",
		module + "output \"a\" { value = var.db.password + 1 }\n-- terragrunt.hcl --\ninputs = { db = { password = \"hunter2\" }, token = 1 }\n",
	} {
		p := analysistest.Write(t, archive)
		report, err := p.Snapshot().Check(t.Context(), p.Dir)
		if err != nil {
			t.Fatal(err)
		}
		expectNoSecretIn(t, archive, report.Diagnostics)
		if !slices.ContainsFunc(report.Diagnostics, func(d diag.Diagnostic) bool { return d.Severity == diag.Error }) {
			t.Errorf("no error in %s", archive)
		}
	}
}

func TestTheCommentKeyOfJSONIsNoSecret(t *testing.T) {
	p := analysistest.Write(t, "-- main.tf --\n-- terraform.tfvars.json --\n{ // hunter2\n}\n")
	report, err := p.Snapshot().Check(t.Context(), p.Dir)
	if err != nil {
		t.Fatal(err)
	}
	if len(report.Diagnostics) != 1 || !strings.HasSuffix(report.Diagnostics[0].Summary, `a key named "//"`) {
		t.Errorf("got %v", report.Diagnostics)
	}
}
