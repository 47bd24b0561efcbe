package parse

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfls/analysis/internal/parse/tolerant"
)

// largeFile is 60 KB of resources in the manner of the public AWS modules.
func largeFile() string {
	var text strings.Builder
	for i := 0; text.Len() < 60<<10; i++ {
		fmt.Fprintf(&text, `# Subnet number %d

resource "aws_subnet" "private_%[1]d" {
  count = local.create_private_subnets && !var.single_nat_gateway ? local.len_private_subnets : 0

  availability_zone       = length(regexall("^[a-z]{2}-", element(var.azs, count.index))) > 0 ? element(var.azs, count.index) : null
  map_public_ip_on_launch = var.private_subnet_map_public_ip_on_launch
  vpc_id                  = aws_vpc.this[0].id

  tags = merge(
    { "Name" = format("${var.name}-${var.private_subnet_suffix}-%%s", element(var.azs, count.index)) },
    var.tags,
  )

  timeouts {
    create = "5m"
  }
}

`, i)
	}
	return text.String()
}

func BenchmarkParse(b *testing.B) {
	text := largeFile()
	members := strings.Repeat(`"a": {"vpc_id": "${aws_vpc.this[0].id}", "cidr_block": "10.0.0.0/16", "tags": {"Name": "private"}},`, 600)
	asJSON := `{"resource": {"t": {` + members + `"b": {}}}}`
	for _, c := range []struct {
		name  string
		parse func()
	}{
		{"hclsyntax alone", func() { _, _ = hclsyntax.ParseConfig([]byte(text), "main.tf", hcl.InitialPos) }},
		{"native", func() { Native("main.tf", text, nil) }},
		{"tolerant alone", func() { tolerant.Body("main.tf", text, 0) }},
		{"json", func() { parseJSON(asJSON) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				c.parse()
			}
		})
	}
}

func BenchmarkEdit(b *testing.B) {
	text := largeFile()
	previous := Native("main.tf", text, nil)
	last := strings.LastIndex(text, ".id")
	for _, c := range []struct{ name, text string }{
		{"first block", strings.Replace(text, ".id", ".arn", 1)},
		{"last block", text[:last] + ".arn" + text[last+len(".id"):]},
		{"first block broken", strings.Replace(text, ".id", "[var.", 1)},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Native("main.tf", c.text, previous)
			}
		})
	}
}
