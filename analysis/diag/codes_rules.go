package diag

// Codes for a provider's own rules.
var (
	RefusedValue = declare(Code{
		Name: "refused-value", Severity: Error, Title: "The provider refuses an argument's value",
		Explanation: "Beyond its type, a provider may limit an argument to a list of values, a range, a length, certain characters, " +
			"a format or a number of elements. The value is checked wherever it is known: through local values, each element of " +
			"for_each, dynamic blocks and module inputs, and in the constant parts of a template.",
		Example: "resource \"tls_private_key\" \"key\" {\n  algorithm = \"ED2551\"\n}\n",
	})
	ArgumentCombination = declare(Code{
		Name: "argument-combination", Severity: Error, Title: "Arguments exclude or need each other",
		Explanation: "The provider refuses these arguments or blocks together, or needs one that is missing. " +
			"Null counts as unset, so nothing is reported while a value may or may not be null.",
		Example: "resource \"local_file\" \"note\" {\n  filename = \"note.txt\"\n}\n",
	})
)
