package completion_test

import (
	"strings"
	"testing"
)

func TestInsertedText(t *testing.T) {
	for _, c := range [][3]string{
		{inLocal("var.re‸xx"), "region", inLocal("var.region")},
		{inLocal("upp‸"), "upper", inLocal("upper()")},
		{inLocal("upp‸(1)"), "upper", inLocal("upper(1)")},
		{inLocal("aws_subnet.‸"), "counted", inLocal("aws_subnet.counted[0]")},
		{inLocal("aws_subnet.‸[1]"), "counted", inLocal("aws_subnet.counted[1]")},
		{inLocal("length(aws_subnet.‸)"), "counted", inLocal("length(aws_subnet.counted)")},
		{inLocal("aws_subnet.counted.‸"), "id", inLocal("aws_subnet.counted[0].id")},
		{inLocal("aws_eip.‸"), "keyed", inLocal(`aws_eip.keyed["key"]`)},
		{inLocal("local.tags.‸"), "cost $centre", inLocal(`local.tags["cost $centre"]`)},
		{inLocal("local.tags[‸]"), "team", inLocal(`local.tags["team"]`)},
		{inResource("count = 2\n  ami = aws_sub‸"), "aws_subnet.counted", inResource("count = 2\n  ami = aws_subnet.counted[count.index]")},
		{inResource("for_each = var.rules\n  ami = aws_eip.keyed.‸"), "id", inResource("for_each = var.rules\n  ami = aws_eip.keyed[each.key].id")},
		{inResource("for_each = aws_eip.‸"), "keyed", inResource("for_each = aws_eip.keyed")},
		{inResource("security_groups = aws_subnet.‸"), "counted", inResource("security_groups = aws_subnet.counted[*]")},
		{inResource("security_groups = aws_subnet.counted.‸"), "id", inResource("security_groups = aws_subnet.counted[*].id")},
		{inResource("depends_on = [aws_subnet.‸]"), "counted", inResource("depends_on = [aws_subnet.counted]")},
		{inResource("am‸"), "ami", inResource("ami = ")},
		{inResource("am‸ = 1"), "ami", inResource("ami = 1")},
		{inResource("dep‸"), "depends_on", inResource("depends_on = []")},
		{inResource("ebs_b‸"), "ebs_block_device", inResource("ebs_block_device {\n    device_name = \"\"\n  }")},
		{inResource(`dynamic "ebs‸"`), "ebs_block_device", inResource("dynamic \"ebs_block_device\" {\n    for_each = null\n    content {\n      device_name = \"\"\n    }\n  }")},
		{"vari‸", "variable", "variable \"name\" {\n  type = string\n}"},
		{"variable \"v\" { type = obj‸ }", "object", "variable \"v\" { type = object({}) }"},
		{`resource "aws_subn‸"`, "aws_subnet", "resource \"aws_subnet\" \"name\" {\n  vpc_id = \"\"\n}"},
		{`resource "aws_subn‸`, "aws_subnet", "resource \"aws_subnet\" \"name\" {\n  vpc_id = \"\"\n}"},
		{`resource aws_subn‸`, "aws_subnet", "resource \"aws_subnet\" \"name\" {\n  vpc_id = \"\"\n}"},
		{`resource "aws_subn‸" "a" {}`, "aws_subnet", "resource \"aws_subnet\" \"a\" {\n  vpc_id = \"\"\n}"},
		{"resource \"aws_subn‸\" \"a\" {\n}", "aws_subnet", "resource \"aws_subnet\" \"a\" {\n  vpc_id = \"\"\n}"},
		{"resource \"aws_subn‸\" \"a\" { # why\n}", "aws_subnet", "resource \"aws_subnet\" \"a\" { # why\n}"},
		{"resource \"aws_subn‸\" \"a\" {\n  count = 1\n}", "aws_subnet", "resource \"aws_subnet\" \"a\" {\n  count = 1\n}"},
		{"\r\nresource \"aws_subn‸\"\r\n", "aws_subnet", "\r\nresource \"aws_subnet\" \"name\" {\r\n  vpc_id = \"\"\r\n}\r"},
		{"module \"m\" {\n  source = \"./modules/‸\"\n}", "net", "module \"m\" {\n  source = \"./modules/net\"\n  cidr  = \"\"\n  ports = []\n}"},
		{"module \"m\" {\n  source = \"./modules/net\"\n  ‸\n}", "all required arguments", "module \"m\" {\n  source = \"./modules/net\"\n  cidr  = \"\"\n  ports = []\n}"},
		{"module \"‸\"\n-- modules/db/main.tf --\nvariable \"name\" { type = string }", "db", "module \"db\" {\n  source = \"./modules/db\"\n  name   = \"\"\n}"},
		{"terraform {\n  required_providers {\n    tl‸\n  }\n}", "tls", "terraform {\n  required_providers {\n    tls = {\n      source = \"hashicorp/tls\"\n    }\n  }\n}"},
		{inJSONResource(`"am‸"`), "ami", inJSONResource(`"ami": ""`)},
		{inJSONResource(`‸`), "ami", inJSONResource(`"ami": ""`)},
		{inJSONResource(`"am‸": 1`), "ami", inJSONResource(`"ami": 1`)},
		{inJSONResource(`"ami": ‸`), "var.region", inJSONResource(`"ami": "${var.region}"`)},
		{inJSONResource(`"ami": "‸"`), "var.region", inJSONResource(`"ami": "${var.region}"`)},
		{inJSONResource(`"depends_on": [‸]`), "aws_vpc.main", inJSONResource(`"depends_on": ["aws_vpc.main"]`)},
		{inJSONResource(`"ami": "${aws_eip.‸}"`), "keyed", inJSONResource(`"ami": "${aws_eip.keyed[\"key\"]}"`)},
		{inJSON(`{"resource": {"aws_subn‸"}}`), "aws_subnet", inJSON("{\"resource\": {\"aws_subnet\": {\n  \"name\": {\n    \"vpc_id\": \"\"\n  }\n}}}")},
	} {
		t.Run(c[0], func(t *testing.T) {
			if got, want := complete(t, c[0]).accept(c[1]), strings.TrimPrefix(c[2], inJSON("")); got != want {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
		})
	}
}

func TestSnippets(t *testing.T) {
	const odd = `resource "aws_eip" "odd" { for_each = { "$${1}\\" = 1 } }` + "\n"
	for _, c := range [][3]string{
		{`resource "aws_subn‸"`, "aws_subnet", "aws_subnet\" \"${1:name}\" {\n  vpc_id = \"${2}\"\n}"},
		{inLocal("upp‸"), "upper", "upper(${1})"},
		{inLocal("var.‸"), "region", ""},
		{odd + inLocal("aws_eip.‸"), "odd", `odd[${1:"\$\${1\}\\\\"}]`},
	} {
		if got := complete(t, c[0]).find(c[1]).Snippet; got != c[2] {
			t.Errorf("%s: got %q, want %q", c[0], got, c[2])
		}
	}
}
