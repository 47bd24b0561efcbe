package diag

// MissingInstance is found by trying the values that conditions test for.
var MissingInstance = declare(Code{
	Name: "missing-instance", Severity: Warning, Title: "An instance is read where it may not exist",
	Explanation: "The block's count or for_each has a condition, and the read's own condition does not imply it. " +
		"The message gives inputs for which planning fails. A validation that refuses those inputs silences it.",
	Example: "variable \"logging\" {\n  type = bool\n}\nresource \"terraform_data\" \"log\" {\n  count = var.logging ? 1 : 0\n}\n" +
		"output \"id\" {\n  value = terraform_data.log[0].id\n}\n",
})
