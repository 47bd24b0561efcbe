package diag

// WrongKind is for a reference that identifies something other than what its place needs.
var WrongKind = declare(Code{
	Name: "wrong-kind", Severity: Warning, Title: "An id, ARN or name is of the wrong kind",
	Explanation: "To Terraform these are all strings, so validate accepts any of them, and the fault shows at plan or during apply. " +
		"The value identifies another type of object than the argument needs, or the right one in another form. " +
		"It is an error where a rule of the provider refuses every such value.",
	Example: "data \"aws_subnet\" \"a\" {}\nresource \"aws_security_group\" \"web\" {\n  vpc_id = data.aws_subnet.a.id\n}\n",
})
