package action_test

import "testing"

func TestFixesForAWrongKind(t *testing.T) {
	const subnets = "data \"aws_subnet\" \"a\" {}\ndata \"aws_subnet\" \"b\" { count = 2 }\n"
	run(t, []testCase{
		{"Read its vpc_id", subnets + "resource \"aws_route_table\" \"a\" {\n  vpc_id = data.aws_subnet.a.⟦i‸d→vpc_id⟧\n}\n"},
		{"Read its id", subnets + "resource \"aws_db_subnet_group\" \"a\" {\n  subnet_ids = data.aws_subnet.b[*].⟦a‸rn→id⟧\n}\n"},
	})
}
