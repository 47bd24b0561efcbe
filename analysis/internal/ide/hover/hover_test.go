package hover_test

import (
	"fmt"
	"strings"
	"testing"

	"tfls/analysis/analysistest"
)

func hoverText(t *testing.T, archive string) string {
	t.Helper()
	p := analysistest.Write(t, archive)
	h, err := p.Snapshot().Hover(t.Context(), p.Cursor.Path, p.Cursor.Span.Start)
	if err != nil {
		t.Fatal(err)
	}
	if h == nil {
		return ""
	}
	if !h.Span.Touches(p.Cursor.Span.Start) {
		t.Errorf("%s\nthe span %v is not at the cursor", archive, h.Span)
	}
	return fmt.Sprintf("%s|%s|%s|%s|%s", h.Signature, strings.Join(h.Flags, ", "), h.Doc, strings.Join(h.Notes, " "), h.URL)
}

const (
	pet   = "resource \"random_pet\" \"a\" {}\n"
	size  = "variable \"size\" {\n type = number\n default = 2\n description = \"How big.\"\n}\n"
	child = "-- a/main.tf --\n" + size + "output \"o\" {\n value = { n = var.size }\n description = \"Result.\"\n}\n-- main.tf --\n"
)

func TestHover(t *testing.T) {
	for archive, wants := range map[string][]string{
		size + "locals { a = va‸r.size }":                                                                           {"var.size: number\ndefault = 2|optional|How big."},
		"locals {\n ‸a = upper(\"x\")\n}":                                                                           {`local.a: string = "X"`},
		"locals {\n a = { b = [1] }\n c = local.a.‸b\n}":                                                            {"local.a.b: tuple([number]) = [1]"},
		pet + "locals { a = random_pet.a.‸id }":                                                                     {"random_pet.a.id: string", "computed", "/docs/resources/pet"},
		pet + "locals { a = [for p in [random_pet.a] : p.‸length] }":                                                {"p.length: number", "/docs/resources/pet"},
		`resource "random_pet" "a" { len‸gth = 1 }`:                                                                 {"length: number|optional|||https:"},
		`resource "aws_sqs_queue" "a" { reg‸ion = "x" }`:                                                            {"added to hashicorp/aws in a later release than 5.100.0"},
		`resource "aws_s3_bucket" "a" { pol‸icy = "x" }`:                                                            {"deprecated", "Use aws_s3_bucket_policy instead."},
		"resource \"aws_sqs_queue\" \"a\" {}\nlocals { a = aws_sqs_queue.a.reg‸ion }":                               {"in a later release than 5.100.0"},
		`resource "aws_‸instance" "a" { monitoring = true }`:                                                        {"aws_instance: object({\n  monitoring = bool", " more\n})"},
		"resource \"aws_instance\" \"a\" {\n root_‸block_device {}\n}":                                              {"root_block_device block|at most 1", "/resources/instance"},
		"resource \"aws_instance\" \"a\" {\n dynamic \"ebs_‸block_device\" {}\n}":                                   {"ebs_block_device block"},
		`reso‸urce "random_pet" "a" {}`:                                                                             {"resource block||An object that a provider manages."},
		`resource "random_pet" "a" { co‸unt = 1 }`:                                                                  {"count: number", "How many instances"},
		"resource \"random_pet\" \"a\" {\n count = 2\n length = count.‸index\n}":                                    {"count.index: number", "from 0"},
		`provider "ran‸dom" {}`:                                                                                     {"provider.random: hashicorp/random", "built-in schema"},
		`resource "nobody_thing" "‸a" {}`:                                                                           {"unknown", "no schema"},
		size + `locals { a = "‸${var.size}" }`:                                                                      {"template: number", "is exactly one interpolation"},
		size + `locals { a = "n‸-${var.size}" }`:                                                                    {"template: string", "not exactly one"},
		size + `locals { a = "n-${var.‸size}" }`:                                                                    {"var.size: number", "not exactly one"},
		`locals { a = up‸per("x") }`:                                                                                {"upper(", `result: string = "X"`},
		`locals { a = [for ‸x in [1, 2] : x] }`:                                                                     {"x: number|"},
		size + "locals {\n a = max(var.‸size, \n":                                                                   {"var.size: number"},
		child + "module \"a\" {\n source = \"./a\"\n si‸ze = 1\n}":                                                  {"var.size: number", "How big."},
		child + "module \"a\" { source = \"./a\" }\nlocals { a = module.a.‸o }":                                     {"module.a.o: object({\n  n = number\n}) = {n = 2}", "Result."},
		"-- main.tf --\n" + size + "-- terraform.tfvars --\nsi‸ze = 1":                                              {"var.size: number"},
		"-- main.tf --\n" + size + "-- a.tf.json --\n" + `{"locals": {"a": "${var.‸size}"}}`:                        {"var.size: number", "is exactly one"},
		"-- a.tf.json --\n" + `{"resource": {"random_pet": {"a": {"len‸gth": 1}}}}`:                                 {"length: number"},
		"-- a.tf.json --\n" + `{"resource": {"random_‸pet": {"a": {}}}}`:                                            {"random_pet: object("},
		child + "-- a/a.tftest.hcl --\nrun \"a\" {\n assert {\n condition = output.o.‸n == 1\n }\n}":                {"output.o.n: number"},
		"-- main.tf --\nlocals { a = templatefile(\"${path.module}/a.tftpl\", { n = 1 }) }\n-- a.tftpl --\nx ${‸n}": {"n: number = 1"},
		"-- main.tf --\n" + size + "-- a.tf.j2 --\n{% if var.‸size > 1 %}\nlocals { a = 1 }\n{% endif %}":           {"var.size: number"},
		"-- main.tf --\n" + size + "-- a.tf.j2 --\n{% if var.size > 9 %}\nlocals { a = var.‸size }\n{% endif %}":    {"var.size: number"},
		"variable \"v\" {\n type = object({ a = optional(number, 3) })\n default = { ‸a = 1 }\n}":                   {"a: number\ndefault = 3|optional"},
		"-- a.tf --\n" + pet + "-- override.tf --\nresource \"random_pet\" \"a\" { len‸gth = 1 }":                   {"length: number|optional|"},
		"resource \"random_pet\" \"a\" {\n lifecycle { ignore_changes = [len‸gth] }\n}":                             {"length: number"},
		"-- a.tf --\n-- a.tofu --\nresource \"random_pet\" \"a\" { len‸gth = 1 }":                                   {"length: number"},
	} {
		got := hoverText(t, archive)
		for _, want := range wants {
			if !strings.Contains(got, want) {
				t.Errorf("%s\ngot %q\nwant %q", archive, got, want)
			}
		}
	}
}

func TestDescriptionFromASchemaFile(t *testing.T) {
	p := analysistest.Write(t, `-- main.tf --
resource "acme_box" "a" {}
locals { a = acme_box.a.‸size }
-- schema.json --
{"format_version": "1.0", "provider_schemas": {"example.com/hashicorp/acme": {"resource_schemas": {"acme_box": {"block": {"attributes": {
  "size": {"type": "number", "optional": true, "deprecated": true, "description": "How *big*."}}}}}}}}`)
	p.Options.Schemas = []string{p.Path("schema.json")}
	h, err := p.Snapshot().Hover(t.Context(), p.Cursor.Path, p.Cursor.Span.Start)
	if err != nil || h.Doc != "How *big*." || h.Plain || strings.Join(h.Flags, " ") != "optional deprecated" {
		t.Errorf("got %+v, %v", h, err)
	}
}

func TestNothingToSay(t *testing.T) {
	for _, archive := range []string{"‸", "# ‸a\n", "locals {\n ‸ \n}", "locals { a = var.‸nothing }", `locals { a = "te‸xt" }`} {
		if got := hoverText(t, archive); got != "" {
			t.Errorf("%s: got %q", archive, got)
		}
	}
}

// No place in these files may show the secret.
func TestSensitiveValuesAreNeverShown(t *testing.T) {
	p := analysistest.Write(t, `-- main.tf --
variable "key" {
  type      = object({ a = optional(string, "hunter2") })
  default   = { a = "hunter2" }
  sensitive = true
}
variable "loose" {
  default   = { a = "hunter2" }
  ephemeral = true
}
locals {
  marked = sensitive({ a = "hunter2" })
  made   = [for k, v in local.marked : "x${upper(v)}${lower(v)}"]
  keyed  = [{ for v in local.marked : v => 1 }, { (local.marked.a) = 1 }, sensitive([{ a = "hunter2" }])[*].a]
  text   = "%{ for v in local.marked }${v}%{ endfor }"
  read   = [local.marked.a, var.key.a, var.loose, module.a.o, module.a, { b = local.marked }]
}
module "a" {
  source = "./a"
  in     = { a = lower("HUNTER2") }
}
resource "aws_db_instance" "a" {
  dynamic "s3_import" {
    for_each = local.marked
    content { bucket_name = s3_import.value }
  }
  password    = "${lower("HUNTER2")}"
  password_wo = "${lower("HUNTER2")}"
}
output "o" {
  value     = { a = "hunter2" }
  sensitive = true
}
-- terraform.tfvars --
key   = { a = "hunter2" }
loose = { a = "hunter2" }
-- a/main.tf --
variable "in" { sensitive = true }
output "o" { value = var.in }
`)
	snapshot, shown := p.Snapshot(), 0
	for _, name := range []string{"main.tf", "terraform.tfvars"} {
		text, _ := snapshot.Text(p.Path(name))
		for offset := range len(text) + 1 {
			if h, _ := snapshot.Hover(t.Context(), p.Path(name), offset); h != nil {
				shown++
				if strings.Contains(strings.ToLower(fmt.Sprint(*h)), "hunter2") {
					t.Fatalf("at %q: %+v", text[offset:min(offset+20, len(text))], *h)
				}
			}
		}
	}
	if shown == 0 {
		t.Error("no hover at all")
	}
}
