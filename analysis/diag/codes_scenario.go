package diag

// MissingInstance is found by trying the values that conditions test for.
var MissingInstance = declare(Code{
	Name: "missing-instance", Severity: Warning, Title: "An instance is read where it may not exist",
	Explanation: "The block's count or for_each has a condition, and the read's own condition does not imply it. " +
		"The message gives inputs for which planning fails. A validation that refuses those inputs silences it.",
	Example: "variable \"logging\" {\n  type = bool\n}\nresource \"terraform_data\" \"log\" {\n  count = var.logging ? 1 : 0\n}\n" +
		"output \"id\" {\n  value = terraform_data.log[0].id\n}\n",
})

// MisspeltComparison is found by setting a module's comparisons side by side.
var MisspeltComparison = declare(Code{
	Name: "misspelt-comparison", Severity: Warning, Title: "A value is compared with a misspelt word",
	Explanation: "The word stands nowhere else in the module, and is one letter away from a word that more declarations " +
		"compare the same value with. The test then has the same result for every real value.",
	Example: "variable \"stage\" {\n  type = string\n}\noutput \"live\" {\n  value = var.stage == \"production\"\n}\n" +
		"output \"size\" {\n  value = var.stage == \"production\" ? 3 : 1\n}\n" +
		"output \"backup\" {\n  value = var.stage == \"prodution\"\n}\n",
})

// FutileFallback is found from the syntax alone.
var FutileFallback = declare(Code{
	Name: "futile-fallback", Severity: Warning, Title: "A fallback fails when it is needed",
	Explanation: "A coalesce ends in an empty string, which it skips, or a dynamic block falls back to null.",
	Example:     "variable \"team\" {\n  type = string\n}\noutput \"team\" {\n  value = coalesce(var.team, \"\")\n}\n",
})
