package completion_test

import (
	"strings"
	"testing"
)

func inPolicy(statement string) string {
	return "resource \"aws_iam_policy\" \"a\" {\n  policy = jsonencode({ Statement = [{ " + statement + " }] })\n}"
}

func inHeredoc(statement string) string {
	return "resource \"aws_iam_policy\" \"a\" {\n  policy = <<-JSON\n  {\"Id\": \"${var.region}\", \"Statement\": [{" + statement + "}]}\n  JSON\n}"
}

func inStatementBlock(body string) string {
	return "data \"aws_iam_policy_document\" \"a\" {\n statement {\n" + body + "\n}\n}"
}

func TestDocuments(t *testing.T) {
	offers(t, [][2]string{
		{inPolicy(`Effect = "‸"`), "= Allow Deny"},
		{inPolicy(`Effect = "Allow", ‸`), "Action Resource Condition -Effect -Principal"},
		{inPolicy(`Action = ["s3:GetObj‸"]`), "^s3:GetObject s3:GetObjectAcl -s3:PutObject"},
		{inPolicy(`Action = concat(var.zones, ["ReceiveMess‸"])`), "sqs:ReceiveMessage"},
		{inPolicy(`Condition = { StringEq‸ }`), "^StringEquals -ForAnyValue:StringEquals"},
		{inPolicy(`Condition = { "ForAny‸" = {} }`), "ForAnyValue:StringEquals"},
		{inPolicy(`Action = var.‸`), "zones"},
		{inHeredoc(`"Action": "s3:GetObj‸"`), "^s3:GetObject"},
		{inHeredoc(`"Effect": "Allow", "‸"`), "Action -Effect"},
		{inHeredoc(`"Action": "${var.‸}"`), "region"},
		{inStatementBlock(`actions = ["kms:Decr‸"]`), "^kms:Decrypt"},
		{inStatementBlock(`condition { test = "Bo‸" }`), "^Bool"},
		{inStatementBlock(`principals { type = "‸" }`), "AWS Service"},
		{inLocal(`{ Statement = [{ Action = "s3:GetObj‸" }] }`), "^s3:GetObject"},
		{inLocal(`{ Other = [{ Note = "s3:GetObj‸" }] }`), "="},
		{"-- a.json.tftpl --\n" + `{"Statement": [{"Resource": "${arn}", "Action": ["s3:GetObj‸"]}]}`, "^s3:GetObject"},
		{"-- a.json.tpl --\n" + `{"Statement": [{"Resource": ${arns}, "Action": "s3:GetObj‸"}]}`, "^s3:GetObject"},
		{"-- a.json --\n" + `{"Statement": [{"Resource": "arn:aws:s3:::a/${aws:username}", "Action": "s3:GetObj‸"}]}`, "^s3:GetObject"},
		{"-- a.json --\n" + `{"Statement": [{"Effect": "‸"}]}`, "= Allow Deny"},
		{"module \"a\" {\n source = \"acme/role/aws\"\n statements = [{ actions = [\"s3:GetObj‸\"] }]\n}", "^s3:GetObject"},
		{"-- a.json.tftpl --\n" + `[{"name": "a", "image": "${image}", "portM‸"}]`, "^portMappings"},
		{`resource "aws_ecs_task_definition" "a" { container_definitions = jsonencode([{ portMappings = [{ ‸ }] }]) }`, "containerPort -image"},
		{inResource(`instance_type = "t3.mi‸"`), "^t3.micro"},
		{inJSONResource(`"instance_type": "t3.mi‸"`), "^t3.micro"},
		{`resource "aws_db_instance" "a" { engine = "post‸" }`, "^postgres"},
		{`resource "aws_db_instance" "a" { instance_class = "db.t3.mi‸" }`, "^db.t3.micro"},
	})
}

func TestAcceptingInDocuments(t *testing.T) {
	const role = "resource \"aws_iam_role\" \"worker\" {}\nresource \"aws_iam_group\" \"a\" {}\n"
	for text, want := range map[string]string{
		inPolicy(`Action = ["s3:GetObj‸"]`):                                           `["s3:GetObject"]`,
		inPolicy(`Eff‸`):                                                              `{ Effect = `,
		inHeredoc(`"Action": "s3:GetObj‸Acl", "Resource": "*"`):                       `"s3:GetObject", "Resource"`,
		role + inStatementBlock("principals {\ntype = \"AWS\"\nidentifiers = [‸]\n}"): `[aws_iam_role.worker.arn]`,
		role + inPolicy(`Resource = aws_iam_role.worker.‸`):                           `Resource = aws_iam_role.worker.arn }`,
	} {
		r := complete(t, text)
		if got := r.accept(r.labels()[0]); !strings.Contains(got, want) {
			t.Errorf("%s\ngot %s", text, got)
		}
	}
}
