package completion_test

import (
	"strings"
	"testing"
)

func TestReferences(t *testing.T) {
	offers(t, [][2]string{
		{inLocal("‸"), "var.region local.tags aws_vpc.main data.aws_region.current module.net path.module upper true provider::aws::arn_parse -local.x -each.key -count.index -self"},
		{inLocal("var.‸"), "= region size zones on server rules"},
		{inLocal("var.re‸"), "^region -size"},
		{inLocal("local.‸"), "= tags"},
		{inLocal("data.‸"), "= aws_region"},
		{inLocal("data.aws_region.‸"), "= current"},
		{inLocal("resource.aws_vpc.‸"), "= main"},
		{inLocal("path.‸"), "= cwd module root"},
		{inLocal("aws_vpc.main.‸"), "id arn cidr_block"},
		{inLocal("aws_subnet.counted[0].‸"), "id vpc_id"},
		{inLocal("aws_subnet.counted[*].‸"), "id"},
		{inLocal("aws_subnet.counted.*.‸"), "id"},
		{inLocal(`aws_eip.keyed["a"].‸`), "public_ip"},
		{inLocal("var.server.tls.‸"), "= cert"},
		{inLocal("var.server.‸.cert"), "= host port tls"},
		{inLocal("module.net.‸"), "= vpc summary"},
		{inLocal("module.net.vpc.‸"), "cidr_block"},
		{inLocal("values(var.rules)[0].‸"), "= port peers"},
		{inLocal("merge(var.server, { more = 1 }).‸"), "host more"},
		{inLocal("try(var.server.‸, null)"), "host"},
		{inLocal("[for k, v in var.rules : ‸]"), "k v"},
		{inLocal("[for k, v in var.rules : [for p in v.peers : p.‸"), "= cidr"},
		{inLocal("[for path in var.rules : path.‸]"), "= port peers"},
		{inLocal(`"a-${var.server.‸}"`), "host"},
		{inLocal(`"a-${var.server.‸`), "host"},
		{inLocal("<<EOT\n%{ for r in var.rules }${r.‸}%{ endfor }\nEOT"), "= port peers"},
		{inLocal("upper(var.‸"), "^region"},
		{inLocal("provider::aws::‸"), "provider::aws::arn_parse -upper"},
		{inLocal("low‸(1)"), "^lower"},
		{inLocal(`local.tags["‸"]`), "team"},
		{inLocal(`lookup(var.server, "‸")`), "= host port tls"},
		{inResource("for_each = var.rules\n  ami = each.value.‸"), "= port peers"},
		{inResource("count = 2\n  ami = ‸"), "count.index -each.key -aws_instance.web"},
		{inResource("count = ‸"), "-count.index"},
		{inResource("tags =\n  ami = ‸"), "var.region -count.index -each.key"},
		{inResource("provisioner \"local-exec\" {\n command = self.‸\n}"), "private_ip"},
		{inResource("dynamic \"ebs_block_device\" {\n for_each = var.rules\n iterator = it\n content {\n dynamic \"x\" {\n for_each = it.value.peers\n content { a = x.value.‸ }\n}\n}\n}"), "= cidr"},
		{"variable \"v\" {\n validation {\n condition = length(var.‸\n}\n}", "v"},
		{"variable \"v\" {\n default = ‸\n}", "= true false null"},
		{"\ufefflocals {\r\n  é = \"😀${var.‸}\"\r\n}", "region"},
	})
}

func TestUnknownValuesOfferWhatTheCodeSuggests(t *testing.T) {
	offers(t, [][2]string{
		{"variable \"v\" { default = { a = { b = 1 } } }\n" + inLocal("var.v.a.‸"), "= b"},
		{"module \"m\" { source = \"a/b/c\" }\n" + inLocal("[module.m.seen, module.m.‸]"), "= seen"},
		{inLocal(`[for s in jsondecode(var.region) : [s.host, s.‸]]`), "= host port tls"},
		{inLocal(`jsondecode(var.region).tls.‸`), "= cert"},
		{inLocal(`jsondecode(var.region).other.‸`), "="},
	})
}

func TestNothingIsOfferedInTextOrNewNames(t *testing.T) {
	offers(t, [][2]string{
		{"# var.‸", "="},
		{inResource("/* ‸ */"), "="},
		{inLocal(`"var.‸"`), "="},
		{inLocal("<<EOT\nvar.‸\nEOT"), "="},
		{inLocal("1.‸"), "="},
		{inLocal("[for ‸ in var.zones : 1]"), "="},
		{"locals {\n ‸\n}", "="},
		{`variable "‸" {}`, "="},
		{`resource "aws_vpc" "‸" {}`, "="},
		{inJSONResource(`"ami": "a"‸`), "="},
		{inJSONResource(`"ami": "var.‸"`), "="},
	})
}

func TestWhatFitsRanksFirst(t *testing.T) {
	offers(t, [][2]string{
		{inResource("ami = var.‸"), "^region"},
		{inResource("count = var.‸"), "^size"},
		{inResource("monitoring = var.‸"), "^on"},
		{inResource("security_groups = var.‸"), "^zones"},
		{inResource(`count = "${var.server.‸}"`), "^port"},
		{inResource(`ami = "a${var.server.‸}"`), "^host"},
		{inResource("subnet_id = aws_subnet.counted[0].‸"), "^id"},
		{inResource("security_groups = [var.‸]"), "^region"},
		{inJSONResource(`"count": "${var.‸}"`), "^size"},
		{`output "cidr_block" { value = aws_vpc.main.‸ }`, "^cidr_block"},
	})
}

func TestArgumentsAndBlocks(t *testing.T) {
	offers(t, [][2]string{
		{"‸", "resource variable locals module"},
		{"reso‸", "^resource"},
		{inResource("‸"), "ami count lifecycle root_block_device dynamic -arn -id -_"},
		{inResource("ami = \"a\"\n  count = 1\n  lifecycle {}\n  ‸"), "tags -ami -count -for_each -lifecycle"},
		{inResource("am‸i = 1"), "^ami"},
		{inResource("root_block_device {\n ‸\n}"), "volume_size -volume_id -count"},
		{inResource("dynamic \"‸\" {}"), "ebs_block_device -lifecycle"},
		{inResource("dynamic \"ebs_block_device\" {\n for_each = []\n content {\n ‸\n}\n}"), "^device_name"},
		{inResource("provisioner \"‸"), "= file local-exec remote-exec"},
		{"resource \"aws_subnet\" \"s\" {\n  ‸", "^vpc_id"},
		{"provider \"aws\" {\n ‸\n}", "region alias"},
		{`provider "‸"`, "^aws google"},
		{`resource "aws_vp‸"`, "^aws_vpc"},
		{`data "aws_am‸" "a" {}`, "^aws_ami"},
		{`resource "random_p‸`, "random_pet"},
		{"terraform {\n backend \"‸\"\n}", "s3"},
		{"terraform {\n required_providers {\n google = {\n source = \"a/b\"\n ‸\n}\n}\n}", "= version configuration_aliases"},
		{"module \"m\" {\n source = \"./modules/net\"\n cidr = 1\n ‸\n}", "^ports limits count -cidr -source"},
		{"module \"m\" {\n source = \"./modules/net\"\n limits = { cpu = 1, ‸ }\n}", "= memory"},
		{"variable \"v\" {\n type = list(object({ a = string }))\n default = [{ ‸ }]\n}", "= a"},
	})
}

func TestStaticArguments(t *testing.T) {
	offers(t, [][2]string{
		{"variable \"v\" {\n type = ‸\n}", "string list object -optional -var.region"},
		{"variable \"v\" {\n type = list(object({ a = ‸ }))\n}", "string optional"},
		{"variable \"v\" {\n type = object({ ‸ })\n}", "="},
		{"variable \"v\" {\n type = object({ a = optional(bool, ‸) })\n}", "true -string"},
		{inResource("provider = ‸"), "= aws aws.west aws.passed"},
		{inResource("provider = aws.‸"), "= west passed"},
		{"module \"m\" {\n source = \"./modules/net\"\n providers = { ‸ }\n}", "= aws"},
		{"module \"m\" {\n source = \"./modules/net\"\n providers = { aws = aws.‸ }\n}", "= west passed"},
		{inResource("depends_on = [aws_vpc.main, ‸]"), "= aws_subnet.counted aws_eip.keyed data.aws_region.current module.net"},
		{inResource("depends_on = [aws_vpc.main.‸]"), "="},
		{inResource("ami = 1\n lifecycle {\n ignore_changes = [tags, ‸]\n}"), "^ami -tags -arn -var.region"},
		{inResource("lifecycle {\n ignore_changes = [root_block_device[0].‸]\n}"), "volume_size"},
		{inResource("lifecycle {\n ignore_changes = ‸\n}"), "= all"},
		{inResource("lifecycle {\n replace_triggered_by = [aws_vpc.main.‸]\n}"), "id"},
		{inResource("provisioner \"local-exec\" {\n when = ‸\n}"), "= create destroy"},
		{"moved {\n to = ‸\n}", "aws_vpc.main module.net -var.region -data.aws_region.current"},
		{"moved {\n to = module.net.‸\n}", "= aws_vpc.inner"},
		{"import {\n to = module.net.aws_vpc.‸\n}", "= inner"},
		{"module \"m\" {\n source = \"‸\"\n}", "./modules/net ../"},
		{"module \"m\" {\n source = \"./‸\"\n}", "= modules/"},
		{"module \"m\" {\n source = \"./modules/‸\"\n}", "= net"},
	})
}

func TestJSON(t *testing.T) {
	offers(t, [][2]string{
		{inJSON(`{"‸"}`), "resource variable"},
		{inJSON(`{"resource": {"aws_vp‸"}}`), "^aws_vpc"},
		{inJSON(`{"resource": {"aws_vp‸": {"a": {}}}}`), "^aws_vpc"},
		{inJSON(`{"variable": {"v": {"type": "list(‸)"}}}`), "string"},
		{inJSON(`{"locals": {"x": "a\n${lookup(var.rules, \"k\").‸}"}}`), "= port peers"},
		{inJSON(`{"module": {"m": {"source": "./modules/net", "limits": {"‸"}}}}`), "= cpu memory"},
		{inJSON(`{"module": {"m": {"source": "./modules/‸"}}}`), "= net"},
		{inJSONResource(`"ami": "a", "‸"`), "tags root_block_device -ami -arn"},
		{inJSONResource(`"root_block_device": [{‸}]`), "volume_size"},
		{inJSONResource(`"ami": "${aws_vpc.main.‸}"`), "id"},
		{inJSONResource(`"ami": "${aws_vpc.main.‸"`), "id"},
		{inJSONResource(`"depends_on": ["‸"]`), "aws_vpc.main -var.region"},
		{inJSONResource(`"provider": "aws.‸"`), "= west passed"},
	})
}

func TestOtherFiles(t *testing.T) {
	const rendering = "\n-- main.tf --\nlocals {\n x = templatefile(\"${path.module}/t/a.tftpl\", { server = var.server, n = 1 })\n}"
	offers(t, [][2]string{
		{"-- terraform.tfvars --\nsize = 1\n‸", "region server -size -resource"},
		{"-- terraform.tfvars --\nserver = {\n host = \"h\"\n ‸\n}", "= ^port tls"},
		{"-- env/a.tfvars --\nrules = { a = { peers = [{ ‸ }] } }", "= cidr"},
		{"-- terraform.tfvars --\non = ‸", "= true false null"},
		{"-- terraform.tfvars.json --\n{\"size\": 1, \"‸\"}", "region -size"},
		{"-- a.tftest.hcl --\n‸", "run variables mock_provider -resource"},
		{"-- tests/a.tftest.hcl --\nrun \"a\" {\n ‸\n}", "command assert"},
		{"-- a.tftest.hcl --\nrun \"a\" {\n command = ‸\n}", "= plan apply"},
		{"-- a.tftest.hcl --\nrun \"a\" {\n variables {\n ‸\n}\n}", "region size"},
		{"-- a.tftest.hcl --\nvariables { own = 1 }\nrun \"a\" {\n variables {\n size = ‸\n}\n}", "var.own -aws_vpc.main"},
		{"-- a.tftest.hcl --\nrun \"a\" {\n assert {\n condition = aws_vpc.main.‸\n}\n}", "id"},
		{"-- a.tftest.hcl --\nrun \"a\" {\n module { source = \"./modules/net\" }\n assert {\n condition = output.‸\n}\n}", "= vpc summary"},
		{"-- a.tftest.hcl --\nrun \"a\" {\n module { source = \"./modules/net\" }\n}\nrun \"b\" {\n variables {\n region = run.a.summary.‸\n}\n}", "= cidr"},
		{"-- a.tftest.hcl --\nrun \"a\" {\n expect_failures = [‸]\n}", "var.size -upper"},
		{"-- a.tftest.hcl --\noverride_data {\n target = data.‸\n}", "= aws_region"},
		{"-- a.tftest.hcl --\nmock_provider \"aws\" { alias = \"fake\" }\nrun \"a\" {\n providers = { aws = aws.‸ }\n}", "= fake"},
		{"-- a.tftest.hcl --\nrun \"a\" {\n plan_options {\n target = [‸]\n}\n}", "aws_vpc.main"},
		{"-- a.tfmock.hcl --\nmock_resource \"aws_vp‸\"", "^aws_vpc"},
		{"-- t/a.tftpl --\n${‸}" + rendering, "server n upper -var.region"},
		{"-- t/a.tftpl --\nhost ${server.‸" + rendering, "= host port tls"},
		{"-- t/a.tftpl --\nserver.‸" + rendering, "="},
		{"-- lone.tftpl --\n${seen} %{ for x in xs }${‸}%{ endfor }", "seen x xs"},
		{"-- a.tftpl --\n${a} ${b}\n-- main.tf --\n" + inLocal(`templatefile("${path.module}/a.tftpl", { a = 1, ‸ })`), "= b"},
	})
}

func TestJinja(t *testing.T) {
	const file = "-- main.tf.j2 --\n"
	offers(t, [][2]string{
		{file + "{% for n in [1, 2] %}\nresource \"aws_eip\" \"e{{ n }}\" {\n instance = aws_vpc.main.‸\n}\n{% endfor %}", "id"},
		{file + "{% if false %}\n" + inResource("‸") + "\n{% endif %}", "ami"},
		{file + "variable \"own\" {}\n{% if var.‸ %}{% endif %}", "= region size zones on server rules"},
		{file + inLocal(`"{{ var.server.‸`), "= host port tls"},
		{file + inLocal("{{ va‸ }}"), "var.region"},
		{file + "{# var.‸ #}", "="},
		{file + inLocal(`{{ "var.‸" }}`), "="},
		{file + inLocal(`{% raw %}"{{ var.‸ }}"{% endraw %}`), "="},
	})
}

func TestLoneFileGetsBuiltInTypes(t *testing.T) {
	r := completeAlone(t, `resource "‸`)
	if !r.Incomplete || len(r.Candidates) == 0 || len(r.Candidates) > 50 {
		t.Errorf("got %d candidates, incomplete %v", len(r.Candidates), r.Incomplete)
	}
	completeAlone(t, `resource "google_storage_b‸`).expect("^google_storage_bucket")
}

func TestCandidatesShowTheirType(t *testing.T) {
	r := complete(t, inLocal("var.‸"))
	if c := r.find("zones"); c.Detail != "list(string)" {
		t.Errorf("got %q", c.Detail)
	}
	if c := r.find("server"); !strings.Contains(c.Type(), "\n  host = string\n") {
		t.Errorf("got %q", c.Type())
	}
}

func TestSecretsStayHidden(t *testing.T) {
	const secrets = `
variable "token" {
  sensitive = true
  default   = { hunter2 = "hunter2" }
}
variable "login" {
  sensitive = true
  type      = object({ user = string })
  default   = { user = "hunter2" }
}
locals {
  word   = sensitive("hunter2")
  keyed  = { (local.word) = 1 }
  hidden = sensitive({ hunter2 = 1 })
  nested = { inner = [local.hidden] }
}
`
	for _, expr := range []string{"‸", "local.‸", "var.token.‸", "var.login.‸", "local.keyed.‸", "local.hidden[‸]", `local.hidden["‸"]`, "local.nested.‸", "local.nested.inner.‸"} {
		for _, c := range complete(t, secrets+inLocal(expr)).Candidates {
			if shown := c.Label + c.Detail + c.Doc + c.Insert + c.Type(); strings.Contains(shown, "hunter2") {
				t.Errorf("%s shows %q", expr, shown)
			}
		}
	}
	complete(t, secrets+inLocal("var.login.‸")).expect("= user")
}

func TestTerraform011(t *testing.T) {
	const module = `
terraform { required_version = "~> 0.11.0" }
variable "size" { type = "string" }
resource "aws_eip" "counted" { count = "${var.size}" }
`
	completeAlone(t, module+inResource(`ami = "${var.‸}"`)).expect("= size")
	completeAlone(t, module+inResource(`ami = "${aws_eip.counted.0.‸}"`)).expect("id public_ip")
	completeAlone(t, module+inResource("‸")).expect("ami")
	completeAlone(t, module+`resource "aws_vp‸"`).expect("^aws_vpc")
	if got := completeAlone(t, module+inResource(`ami = "${aws_eip.counted.‸}"`)).accept("id"); strings.Contains(got, "[") {
		t.Errorf("got %s", got)
	}
}

func TestKeywords(t *testing.T) {
	offers(t, [][2]string{
		{inLocal("[‸]"), "for var.zones"},
		{inLocal("[fo‸"), "^for format"},
		{inLocal("{\n f‸\n}"), "= for"},
		{inLocal("var.zones[‸]"), "-for"},
		{inLocal("[1, ‸]"), "-for -if"},
		{inLocal("[for ‸]"), "-in"},
		{inLocal("[for z ‸]"), "= in"},
		{inLocal("{ for k, v i‸ }"), "= in"},
		{inLocal("[for z in ‸]"), "var.zones -in"},
		{inLocal("[for z in [‸]]"), "for"},
		{inLocal("[for z in var.zones ‸]"), "-in -if"},
		{inLocal("[for z in var.zones : upper(z) ‸]"), "= if"},
		{inLocal("[for z in var.zones : z‸]"), "z -if"},
		{inLocal("{\n for k, v in var.rules : k => v\n i‸\n}"), "= if"},
		{inLocal("[for z in var.zones : z if var.on ‸]"), "-if"},
		{inLocal("[for z in var.zones : z # ‸\n]"), "="},
		{inLocal(`"[‸"`), "="},
		{inLocal(`"%%{ ‸"`), "="},
		{inLocal(`"%{ ‸ }"`), "= if for"},
		{inLocal(`"%{ if var.on }a%{~ e‸ }"`), "= else endif"},
		{inLocal(`"%{ if var.on }a%{ else }b%{ ‸ }"`), "= endif if for"},
		{inLocal("<<E\n%{ for z in var.zones }%{ if true }%{ endif }\n%{ end‸\nE"), "= endfor"},
		{"-- t.tftpl --\né%{ for z ‸", "= in"},
		{"-- t.tftpl --\n%{ for z in zs }\r\n%{‸}", "= endfor if for"},
		{inJSONResource(`"ami": "%{ if var.region == \"a\" }a%{ e‸ }"`), "= else endif"},
		{inJSONResource(`"tags": "${[for z ‸]}"`), "= in"},
		{inJSONResource(`"security_groups": [‸]`), "-for"},
		{inResource("depends_on = [‸]"), "-for"},
	})
	if got := complete(t, inLocal("{ f‸ }")).accept("for"); got != inLocal("{ for }") {
		t.Errorf("got %s", got)
	}
}

func TestResourcesComeBeforeFunctionsAndPaths(t *testing.T) {
	if got := complete(t, inResource("user_data = ‸")).labels(); got[0] != "var.region" || !strings.HasPrefix(got[2], "aws_") {
		t.Errorf("got %q", got[:8])
	}
}

func TestSettingsAndMocks(t *testing.T) {
	offers(t, [][2]string{
		{"terraform {\n backend \"s3\" {\n bucket = \"b\"\n ‸\n}\n}", "key region use_lockfile -bucket -prefix"},
		{"terraform {\n cloud {\n workspaces {\n ‸\n}\n}\n}", "= name project tags"},
		{inJSON(`{"terraform": {"backend": {"gcs": {"‸"}}}}`), "bucket prefix"},
		{"terraform {\n required_providers {\n tls = { source = \"‸\" }\n}\n}", "^hashicorp/tls hashicorp/aws"},
		{"-- a.tftest.hcl --\noverride_resource {\n target = aws_vpc.main\n values = { ‸ }\n}", "^arn id owner_id"},
		{"-- a.tftest.hcl --\nmock_provider \"aws\" {\n mock_resource \"aws_vpc\" {\n defaults = { ‸ }\n}\n}", "^arn"},
	})
}

func TestUsualItemsComeFirst(t *testing.T) {
	offers(t, [][2]string{
		{"‸", "^data"},
		{"mo‸", "^module moved"},
		{"variable \"v\" {\n type = string\n ‸\n}", "^default"},
		{"-- a.tftest.hcl --\n‸", "^run"},
	})
	completeAlone(t, "-- main.tf --\nvariable \"a\" { default = 1 }\nvariable \"b\" {}\n-- terraform.tfvars --\n‸").expect("^b a")
}
