package completion_test

import (
	"strings"
	"testing"

	"tfls/analysis/analysistest"
)

const query = `-- main.tfquery.hcl --
list "aws_vpc" "all" { provider = aws }
`

func TestCompletionInQueryFiles(t *testing.T) {
	inList := func(body string) string { return query + "list \"aws_vpc\" \"more\" {\n  " + body + "\n}" }
	offers(t, [][2]string{
		{query + "‸", "= list locals provider variable"},
		{query + `list "aws_subn‸" "a" {}`, "aws_subnet"},
		{inList("‸"), "= provider count for_each include_resource limit config"},
		{inList("provider = aws\n  config {\n    ‸\n  }"), "vpc_ids filter -cidr_block"},
		{inList("limit = ‸"), "var.size list.aws_vpc.all -list.aws_vpc.more"},
		{query + inLocal("list.aws_vpc.all.‸"), "= data"},
		{query + inLocal("[for r in list.aws_vpc.all.data : r.‸]"), "= display_name identity state"},
		{query + inLocal("list.aws_vpc.all.data[0].state.cidr‸"), "cidr_block"},
		{query + "-- main.tf --\n" + inLocal("‸"), "-list.aws_vpc.all"},
	})
}

func TestHoverInQueryFiles(t *testing.T) {
	for text, want := range map[string]string{
		inLocal("list.aws_vpc.a‸ll"):                          "list.aws_vpc.all",
		inLocal("list.aws_vpc.all.data[0].state.cidr_bl‸ock"): "cidr_block: string",
		inLocal("var.si‸ze"):                                  "var.size: number",
		"list \"aws_vpc\" \"more\" {\n  li‸mit = 1\n}":        "limit: number",
	} {
		p := analysistest.Write(t, declarations+query+text)
		hover, err := p.Snapshot().Hover(t.Context(), p.Cursor.Path, p.Cursor.Span.Start)
		if err != nil || hover == nil || !strings.Contains(hover.Signature, want) {
			t.Errorf("%s gave %v, %v; want %s", text, hover, err, want)
		}
	}
}
