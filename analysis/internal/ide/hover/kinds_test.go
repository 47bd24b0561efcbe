package hover_test

import (
	"strings"
	"testing"
)

func TestHoverGivesKinds(t *testing.T) {
	const role = "resource \"aws_iam_role\" \"a\" {}\n"
	for archive, want := range map[string]string{
		role + `output "o" { value = aws_iam_role.a.i‸d }`:                         "It holds the name of an aws_iam_role.",
		role + "locals {\n a = \"${aws_iam_role.a.arn}\"\n b = local.‸a\n}":        "It holds the ARN of an aws_iam_role.",
		`resource "aws_subnet" "a" { vpc‸_id = "a" }`:                              "It takes the id of an aws_vpc.",
		"variable \"net\" {}\nresource \"aws_subnet\" \"a\" { vpc_id = var.n‸et }": "It takes the id of an aws_vpc.",
	} {
		if got := hoverText(t, archive); !strings.Contains(got, want) {
			t.Errorf("%s\ngot  %s\nwant %s", archive, got, want)
		}
	}
}
