package diag

// Codes for text that cannot be read.
var (
	Syntax = declare(Code{
		Name:        "syntax",
		Severity:    Error,
		Title:       "The text does not parse",
		Explanation: "The file breaks the grammar of HCL or of Terraform's JSON syntax. Only the broken part is left out: the rest of the file is still checked.",
		Example:     "locals {\n  ports = [80, 443\n}\n",
	})
	DuplicateArgument = declare(Code{
		Name:        "duplicate-argument",
		Severity:    Error,
		Title:       "An argument is set twice",
		Explanation: "Each argument may be set only once in a block. In JSON, the same holds for the keys of an object value.",
		Example:     "output \"port\" {\n  value = 80\n  value = 443\n}\n",
	})
	JSONInHCLFile = declare(Code{
		Name:        "json-in-hcl-file",
		Severity:    Error,
		Title:       "A file named as HCL holds JSON",
		Explanation: "The name of a file picks its syntax. Add .json to the name, or rewrite the content in HCL.",
		Example:     "{\n  \"locals\": {\"port\": 80}\n}\n",
	})
	HCLInJSONFile = declare(Code{
		Name:        "hcl-in-json-file",
		Severity:    Error,
		Title:       "A file named as JSON holds HCL",
		Explanation: "The name of a file picks its syntax. Take .json off the name, or rewrite the content in JSON.",
		Example:     "-- main.tf.json --\nlocals {\n  port = 80\n}\n",
	})
	Encoding = declare(Code{
		Name:        "encoding",
		Severity:    Error,
		Title:       "The file is not plain UTF-8 text",
		Explanation: "Terraform reads only UTF-8. It refuses UTF-16, binary content, Latin-1 outside comments, and a byte order mark in a JSON file. Save the file as UTF-8.",
		Example:     "-- main.tf.json --\n\ufeff{}\n",
	})
	Limit = declare(Code{
		Name:        "limit",
		Severity:    Error,
		Title:       "Something is too large or too deep to check",
		Explanation: "tfls bounds sizes and depths, far above real use, so that no input can hang or crash it. The item past the limit is left out and the rest is still checked.",
		Example:     "locals {\n  huge = 1e999999\n}\n",
	})
)
