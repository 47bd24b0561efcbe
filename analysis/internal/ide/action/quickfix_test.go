package action_test

import (
	"slices"
	"testing"

	"tfls/analysis"
	"tfls/analysis/diag"
	"tfls/analysis/syntax"
)

func TestFixesThatDiagnosticsCarry(t *testing.T) {
	run(t, []testCase{
		{`Change to "length"`, "resource \"random_pet\" \"a\" {\n  ⟦len‸ght→length⟧ = 2\n}\n"},
		{`Change to "length"`, "-- main.tf.json --\n" + `{"resource": {"random_pet": {"a": {"⟦len‸ght→length⟧": 2}}}}` + "\n"},
		{`Change to "region"`, "-- main.tf --\nvariable \"region\" {}\n-- terraform.tfvars --\n⟦reg‸oin→region⟧ = 1\n"},
		{`Wrap in "${...}"`, "-- .tfls.hcl --\ndialect = \"0.11\"\n-- main.tf --\nvariable \"a\" {}\n" + output(`⟦‸var.a→"${var.a}"⟧`)},
		{"Print it with | tojson", "-- main.tf.j2 --\n{% set zones = ['a', 'b'] %}\noutput \"a\" {\n  value = {{ ‸zones⟦→ | tojson⟧ }}\n}\n"},
	})
}

func TestFixesInFilesOfASubfolder(t *testing.T) {
	run(t, []testCase{
		{"Put it in a list", "-- main.tf --\n" + inputs + "-- envs/prod.tfvars --\nlist = ⟦\"‸a\"→[\"a\"]⟧\n"},
		{"Add the index [0]", "-- main.tf --\n" + counted + "-- tests/a.tftest.hcl --\n" +
			"run \"a\" {\n  assert {\n    condition     = random_pet.a⟦→[0]⟧.‸id != \"\"\n    error_message = \"Empty.\"\n  }\n}\n"},
	})
}

func TestAddMissing(t *testing.T) {
	run(t, []testCase{
		{"Add the 2 missing arguments", "resource \"random_‸integer\" \"a\" {⟦→\n  max = 0\n  min = 0\n⟧}\n"},
		{`Add the argument "max"`, "resource \"random_‸integer\" \"a\" {⟦ min = 1 →\n  min = 1\n  max = 0\n⟧}\n"},
		{`Add the argument "max"`, "resource \"random_‸integer\" \"a\" {\n\tmin = 1 # least⟦→\n\tmax = 0⟧\n\n\tlifecycle {}\n}\n"},
		{`Add the argument "filename"`, "resource \"local_‸file\" \"a\" {\n  content⟦→ ⟧ = <<-E\n    é\n  E⟦→\n  filename = \"\"⟧\n}\n"},
		{`Add the argument "max"`, "variable \"max\" {\n  type = number\n}\nresource \"random_‸integer\" \"a\" {\n  min = 1⟦→\n  max = var.max⟧\n}\n"},
		{`Add the argument "max"`, "resource \"random_‸integer\" \"a\" {\n  min = 1⟦→\n  max = 0⟧\n}\nlocals {\n  half = [\n"},
		{`Add the argument "max"`, `
-- main.tf.json --
{
  "resource": {"random_integer": {"‸a": {
    "min": 1⟦→,
    "max": 0⟧
  }}}
}
`},
		{`Add the argument "db"`, `
-- main.tf --
module "‸app" {
  source = "./app"⟦→
  db     = { port = 0, tags = {} }⟧
}
-- app/main.tf --
variable "db" {
  type = object({ port = number, tags = map(string), user = optional(string) })
}
`},
		{`Add the argument "error_message"`, `
-- main.tf --
output "a" { value = 1 }
-- a.tftest.hcl --
run "a" {
  ass‸ert {
    condition⟦→    ⟧ = output.a == 1⟦→
    error_message = ""⟧
  }
}
`},
		{`Add the block "metadata"`, "resource \"kubernetes_namespace_v1\" \"‸a\" {\n  count = 1⟦→\n\n  metadata {}⟧\n}\n"},
		{`Add the block "metadata"`, "-- main.tf.json --\n" + `{"resource": {"kubernetes_namespace_v1": {"‸a": ⟦{}→{ "metadata": {} }⟧}}}` + "\n"},
		{"Add the 2 missing arguments", "variable \"a\" {\n  valid‸ation {⟦→\n    condition     = var.a != null\n    error_message = \"\"\n  ⟧}\n}\n"},
		{`Add the block "assert"`, "check \"‸a\" {⟦→\n  assert {\n    condition     = terraform.workspace != \"\"\n    error_message = \"\"\n  }\n⟧}\n"},
	})
}

func TestDeclare(t *testing.T) {
	run(t, []testCase{
		{`Declare variable "n" as number`, "resource \"random_pet\" \"a\" {\n  prefix = var.‸n\n  length = \"${var.n}\"\n}⟦→\n\nvariable \"n\" {\n  type = number\n}\n⟧"},
		{`Declare variable "n"`, "output \"a\" {\n\tvalue = var.‸n\n}\n⟦→\nvariable \"n\" {\n\ttype = any\n}\n⟧"},
		{`Declare variable "n" as list(string) in variables.tf`, "-- main.tf --\nresource \"random_pet\" \"a\" {\n  prefix = var.‸n[0]\n}\n-- variables.tf --\n# inputs\n⟦→\nvariable \"n\" {\n  type = list(string)\n}\n⟧"},
		{`Declare variable "db" as object({ name = string, size = number })`, `
-- a.tf --
resource "random_pet" "a" {
  prefix = var.‸db.name
}
⟦→
variable "db" {
  type = object({ name = string, size = number })
}
⟧-- b.tf --
resource "random_pet" "b" {
  length = var.db.size
}
`},
		{`Declare variable "n" as number`, "-- main.tf.json --\n" + `{"variable": {"m": {}⟦→, "n": { "type": "number" }⟧}, "resource": {"random_pet": {"a": {"length": "${var.‸n}"}}}}` + "\n"},
		{`Declare variable "zones" as list(string) in main.tf`, "-- main.tf --\nlocals {}\n⟦→\nvariable \"zones\" {\n  type = list(string)\n}\n⟧-- terraform.tfvars --\n‸zones = [\"a\"]\n"},
		{`Declare variable "size" as number in app/main.tf`, "-- main.tf --\nmodule \"app\" {\n  source = \"./app\"\n  ‸size = 1\n}\n-- app/main.tf --\nlocals {}\n⟦→\nvariable \"size\" {\n  type = number\n}\n⟧"},
		{"Declare local.all", "⟦→locals {\n  all = {}\n}\n\n⟧" + pet("for_each = local.‸all")},
		{`Change to "size"`, "variable \"size\" {\n  validation {\n    condition     = ⟦var.‸n→var.size⟧ > 0\n    error_message = \"No.\"\n  }\n}\n"},
		{"Declare local.n", "⟦→locals {\n  n = 0\n}\n\n⟧# A pet.\nresource \"random_pet\" \"a\" {\n  length = local.‸n\n}\n"},
	})
}

const (
	counted = "resource \"random_pet\" \"a\" {\n  count = var.n\n}\nvariable \"n\" {}\n"
	keyed   = "resource \"random_pet\" \"a\" {\n  for_each = toset([\"x\"])\n}\n"
	inputs  = `variable "list" { type = list(string) }
variable "set" { type = set(string) }
variable "n" { type = number }
variable "users" { type = list(object({ name = string })) }
`
)

func pet(arguments string) string { return "resource \"random_pet\" \"b\" {\n  " + arguments + "\n}\n" }

func output(value string) string { return "output \"o\" {\n  value = " + value + "\n}\n" }

func jsonPet(arguments string) string {
	return "-- main.tf --\n" + inputs + keyed + "-- b.tf.json --\n" + `{"resource": {"random_pet": {"b": {` + arguments + "}}}}\n"
}

func TestReshape(t *testing.T) {
	run(t, []testCase{
		{"Add the index [0]", counted + pet("prefix = random_pet.a⟦→[0]⟧.‸id")},
		{"Add the index [count.index]", counted + pet("count = var.n\n  prefix = random_pet.a⟦→[count.index]⟧.‸id")},
		{"Add the index [each.key]", keyed + pet("for_each = random_pet.a\n  prefix = random_pet.a⟦→[each.key]⟧.‸id")},
		{`Add the index ["x"]`, jsonPet(`"prefix": "${random_pet.a⟦→[\"x\"]⟧.‸id}"`)},
		{"Read it from every element with [*]", counted + output("random_pet.a⟦→[*]⟧.‸id")},
		{"Read it from every element with [*]", inputs + output("var.users⟦→[*]⟧.‸name")},
		{"Read it from the only element with one()", counted + output("⟦random_pet.a.‸id→one(random_pet.a[*].id)⟧")},
		{"Read it from every instance with values()[*]", keyed + output("⟦random_pet.a→values(random_pet.a)[*]⟧.‸id")},
		{"Apply the splat to values()", keyed + output("⟦random_pet.a→values(random_pet.a)⟧[*].‸id")},
		{"Remove the index", pet("") + output("random_pet.b⟦[‸0]→⟧.id")},
		{"Take the only element with one()", inputs + output("⟦var.set[‸0]→one(var.set)⟧")},
		{"Make it a list with tolist()", inputs + output("⟦var.set→tolist(var.set)⟧[‸1]")},
		{"Take the only element with one()", inputs + pet("prefix = ⟦var.‸set→one(var.set)⟧ # why")},
		{"Take the first element with [0]", inputs + pet("prefix = ⟦var.‸users[*].name→(var.users[*].name)[0]⟧")},
		{"Take the first element with [0]", jsonPet(`"prefix": "${var.‸list⟦→[0]⟧}"`)},
		{"Join the elements with commas", inputs + pet(`prefix = "a-${⟦var.‸list→join(",", var.list)⟧}"`)},
		{"Encode it with jsonencode()", pet("prefix = ⟦‸{ a = 1 }→jsonencode({ a = 1 })⟧")},
		{"Read its json", "data \"aws_iam_policy_document\" \"d\" {}\nresource \"aws_iam_policy\" \"p\" {\n  policy = data.aws_iam_policy_document.‸d⟦→.json⟧\n}\n"},
		{"Remove the brackets", inputs + "resource \"aws_lb\" \"l\" {\n  subnets = ⟦[var.‸list]→var.list⟧\n}\n"},
		{"Read its id", counted + pet("prefix = random_pet.‸a[0]⟦→.id⟧")},
		{"Put it in a list", "-- main.tf --\n" + inputs + "-- terraform.tfvars --\nlist = ⟦\"‸a\"→[\"a\"]⟧\n"},
		{"Put it in a list", "-- main.tf --\n" + inputs + "-- terraform.tfvars.json --\n{\"list\": ⟦\"‸a\"→[\"a\"]⟧}\n"},
		{"Make it a set with toset()", inputs + pet("for_each = ⟦var.‸list→toset(var.list)⟧")},
		{"Make it a set with toset()", jsonPet(`"for_each": ⟦["‸a", "b-${var.n}"]→"${toset([\"a\", \"b-${var.n}\"])}"⟧`)},
		{"Make it a set of strings", pet("for_each = ⟦[‸1]→toset([for item in [1] : tostring(item)])⟧")},
		{"Key the elements by name", inputs + pet("for_each = ⟦var.‸users→{ for item in var.users : item.name => item }⟧")},
		{"Drop the text around the interpolation", inputs + pet(`length = ⟦"‸${var.n} words"→var.n⟧`)},
		{"Drop the text around the interpolation", inputs + pet(`length = 2 * ⟦"${var.‸n + 1} words"→(var.n + 1)⟧`)},
		{"Drop the text around the interpolation", inputs + pet(`for_each = ⟦"${var.‸set} "→var.set⟧`)},
		{"Drop the text around the interpolation", jsonPet(`"length": "${var.‸n}⟦ words→⟧"`)},
		{"Test its length", inputs + output("⟦var.list ‸== []→length(var.list) == 0⟧")},
		{"Remove the quotes", "variable \"a\" {\n  type = ⟦\"‸number\"→number⟧\n}\n"},
		{"Add the equals sign", pet("‸keepers⟦→ =⟧ {\n    a = 1\n  }")},
		{"Write it as a block", pet("‸lifecycle⟦ =→⟧ {\n    prevent_destroy = true\n  }")},
		{"Write it as a block", "-- main.tf --\n" + inputs + "-- a.tftest.hcl --\nrun \"a\" {\n  ‸plan_options⟦ =→⟧ {\n    refresh = false\n  }\n}\n"},
	})
	refuse(t, []testCase{
		{"Read it from every element", counted + pet("prefix = random_pet.a.‸id")},
		{"Add the index [count.index]", counted + pet("prefix = random_pet.a.‸id")},
		{"Add the index", inputs + output("var.users.‸absent")},
		{"Drop the text", inputs + pet(`length = "${var.n}-‸${var.n}x"`)},
		{"Take the", "-- main.tf --\n" + inputs + "-- terraform.tfvars.json --\n{\"n\": ‸[1]}\n"},
	})
}

func TestConvertExplicitly(t *testing.T) {
	const archive = "variable \"n\" { type = string }\nresource \"random_pet\" \"a\" {\n  length = ⟦var.‸n→tonumber(var.n)⟧\n}\n"
	s := start(t, change.ReplaceAllString(archive, "$1"))
	s.Options.Strict = true
	s.workspace, _ = analysis.NewWorkspace(s.Options)
	action := s.actions()[0]
	s.apply(action.Edits, action.Diagnostics, change.ReplaceAllString(archive, "$2"))
}

func TestRemoveUnused(t *testing.T) {
	run(t, []testCase{
		{"Remove local.longer", "locals {\n  a⟦     →⟧ = 1\n⟦  ‸longer = 2\n→⟧}\n" + output("local.a")},
		{"Remove local.b", "locals {\n  # above\n  ⟦‸b = 2 →⟧# beside\n}\n"},
		{"Remove local.b", pet("") + "\n⟦locals {\n  ‸b = <<E\nx\nE\n}\n\n→⟧" + output("1")},
		{"Remove var.b", output("1") + "⟦\nvariable \"‸b\" {\n  default = 1\n}\n→⟧"},
		{"Remove var.b", "\ufeff⟦variable \"‸b\" {}\n\n→⟧" + output("1")},
		{"Remove var.b", "-- main.tf.json --\n" + `{⟦"variable": {"‸b": {}}, →⟧"output": {"o": {"value": 1}}}` + "\n"},
		{"Remove local.b", "-- main.tf.json --\n" + `{"locals": {"a": 1⟦, "‸b": 2→⟧}}` + "\n"},
		{"Remove var.b and the values given to it", `
-- main.tf --
module "app" {
  source = "./app"
⟦  b      = 1
→⟧}
-- app/main.tf --
⟦variable "‸b" {}
→⟧locals {}
-- app/override.tf --
⟦variable "b" { type = number }
→⟧locals {}
-- app/terraform.tfvars --
# values
⟦b = 2
→⟧`},
	})
	refuse(t, []testCase{
		{"Remove", "-- main.tf --\nvariable \"‸b\" {}\n-- tests/a.tftest.hcl --\nvariables {\n  b = 1\n}\n"},
	})
}

func TestSuppress(t *testing.T) {
	run(t, []testCase{
		{"Ignore undeclared-name here", pet("⟦→# tfls:ignore undeclared-name\n  ⟧prefix = var.‸x")},
		{"Ignore undeclared-name here", pet("# tfls:ignore deprecated\n  ⟦→# tfls:ignore undeclared-name\n  ⟧prefix = <<E\n${var.‸x}\nE")},
		{"Ignore undeclared-name in this file", "\ufeff⟦→# tfls:ignore-file undeclared-name\n⟧" + pet("prefix = var.‸x")},
		{"Ignore undeclared-name in this block", jsonPet(`"prefix": "${var.‸x}"⟦→, "//": "tfls:ignore undeclared-name"⟧`)},
		{"Ignore undeclared-name in this block", jsonPet(`"//": ⟦"why"→["why", "tfls:ignore undeclared-name"]⟧, "prefix": "${var.‸x}"`)},
		{"Ignore undeclared-input here", "-- main.tf --\nlocals {}\n-- terraform.tfvars --\n⟦→# tfls:ignore undeclared-input\n⟧‸b = 1\n"},
		{"Ignore undeclared-name here", "-- main.tf.j2 --\n" + pet("⟦→# tfls:ignore undeclared-name\n  ⟧prefix = \"{{ 1 }}${var.‸x}\"")},
	})
	refuse(t, []testCase{{"Ignore", "locals {\n  a = ‸=\n}\n"}})
}

func TestSafeFixes(t *testing.T) {
	archive := inputs + `
variable "old" { type = ⟦"string"→string⟧ }
resource "random_pet" "a" {
  for_each   = ⟦var.list→toset(var.list)⟧
  prefix     = random_pet.b⟦[0]→⟧.id
  depends_on = [⟦"random_pet.b"→random_pet.b⟧]
}
resource "random_pet" "b" {
  lengt     = 1
  prefix    = var.set
  separator = "${var.absent}"
}
output "valid" { value = ‸var.list == [] }
`
	want := change.ReplaceAllString(archive, "$2")
	s := start(t, change.ReplaceAllString(archive, "$1"))
	var edits []syntax.Edit
	for _, fix := range s.snapshot().SafeFixes(t.Context(), s.diagnostics()) {
		edits = append(edits, fix.Edits...)
	}
	if onSave := s.actions("source.fixAll"); len(onSave) != 1 || !slices.Equal(onSave[0].Edits, edits) {
		t.Errorf("source.fixAll gives %v, and SafeFixes %v", onSave, edits)
	}
	isFixed := func(d diag.Diagnostic) bool {
		return len(s.snapshot().SafeFixes(t.Context(), []diag.Diagnostic{d})) > 0
	}
	s.apply(edits, slices.DeleteFunc(s.diagnostics(), func(d diag.Diagnostic) bool { return !isFixed(d) }), want)
}

func TestFixesKeepFormattedCodeAligned(t *testing.T) {
	run(t, []testCase{
		{`Change to "length"`, "resource \"random_pet\" \"a\" {\n  ⟦len‸gt→length⟧ ⟦ →⟧= 2\n  prefix = \"a\"\n}\n"},
		{`Change to "size"`, "-- main.tf --\nvariable \"size\" {}\nvariable \"zones\" {}\n-- terraform.tfvars --\n⟦si‸zee→size ⟧ = 1\nzones = 2\n"},
	})
}

func TestAVariableStandsInWhereAnEmptyValueFails(t *testing.T) {
	run(t, []testCase{
		{"Declare local.net, with a new variable", "⟦→locals {\n  net = var.net\n}\n\n⟧" + output("cidrsubnet(local.‸net, 8, 1)") + "⟦→\nvariable \"net\" {\n  type = string\n}\n⟧"},
		{`Add the argument "net", with a new variable`, `
-- main.tf --
module "‸m" {
  source = "./m"⟦→
  net    = var.net⟧
}
-- variables.tf --
variable "other" {}⟦→

variable "net" {
  type = string
}⟧
-- m/main.tf --
variable "net" { type = string }
output "o" { value = cidrsubnet(var.net, 8, 1) }
`},
	})
}
