package diag

// Codes for Terraform 0.11.
var (
	LegacySyntax = declare(Code{
		Name: "legacy-syntax", Severity: Error, Title: "Only Terraform 0.11 parses this",
		Explanation: "Terraform 0.12 brought a stricter grammar. Run tfls upgrade, or set required_version to \"~> 0.11.0\" if the module stays on 0.11.",
		Example:     "variable \"size\" { default = 1, description = \"Disk size\" }\n",
	})
	LegacyConstruct = declare(Code{
		Name: "legacy-construct", Severity: Error, Title: "Only Terraform 0.11 accepts this",
		Explanation: "Later versions have another way to write it. Run tfls upgrade, or set required_version to \"~> 0.11.0\" if the module stays on 0.11.",
		Example:     "output \"zones\" {\n  value = list(\"a\", \"b\")\n}\n",
	})
	LegacyMeaning = declare(Code{
		Name: "legacy-meaning", Severity: Warning, Title: "This meant something else in Terraform 0.11",
		Explanation: "The text is valid before and after 0.12, but gives another value. " +
			"A check reports a number that looks octal; tfls upgrade reports the rest, where it cannot keep the old value itself.",
	})
	NotInLegacy = declare(Code{
		Name: "not-in-0-11", Severity: Error, Title: "Terraform 0.11 does not accept this",
		Explanation: "The module is judged by the rules of 0.11, because required_version rules out 0.12 or the dialect is set. " +
			"There, every expression stands inside \"${...}\".",
		Example: "terraform {\n  required_version = \"< 0.12\"\n}\noutput \"folder\" {\n  value = path.module\n}\n",
	})
)
