package completion_test

import (
	"strings"
	"testing"
)

const network = `-- network.tf --
variable "name" { type = string }
resource "aws_vpc" "main" {}
resource "aws_subnet" "a" { vpc_id = aws_vpc.main.id }
resource "aws_security_group" "each" { count = 2 }
resource "aws_iam_role" "worker" {}
module "keys" { source = "./keys" }
-- keys/main.tf --
variable "network" { default = null }
resource "aws_kms_key" "a" {}
resource "aws_route_table" "a" { vpc_id = var.network }
output "key" { value = aws_kms_key.a.arn }
-- main.tf --
`

func TestReferencesOfTheRightKindLead(t *testing.T) {
	for text, want := range map[string]string{
		`resource "aws_instance" "a" { subnet_id = ‸ }`:                "= aws_subnet.a.id }",
		`resource "aws_instance" "a" { vpc_security_group_ids = ‸ }`:   "= aws_security_group.each[*].id }",
		`resource "aws_instance" "a" { vpc_security_group_ids = [‸] }`: "= [aws_security_group.each[0].id] }",
		`resource "aws_lb" "a" { subnets = ‸ }`:                        "= [aws_subnet.a.id] }",
		`resource "aws_ebs_volume" "a" { kms_key_id = ‸ }`:             "= module.keys.key }",
		`resource "aws_lambda_function" "a" { role = ‸ }`:              "= aws_iam_role.worker.arn }",
		`resource "aws_iam_role_policy" "a" { role = ‸ }`:              "= aws_iam_role.worker.name }",
		`resource "aws_route_table" "a" { vpc_id = aws_subnet.a.‸ }`:   "= aws_subnet.a.vpc_id }",
		"module \"b\" {\n source = \"./keys\"\n network = ‸\n}":        "= aws_vpc.main.id\n",
	} {
		r := completeAlone(t, network+text)
		if got := r.accept(r.labels()[0]); !strings.Contains(got, want) {
			t.Errorf("%s\ngot %s", text, got)
		}
	}
}
