package diag

// Codes for what a project tells tfls itself.
var (
	Config = declare(Code{
		Name:        "config",
		Severity:    Error,
		Title:       "A .tfls.hcl file is wrong",
		Explanation: "A setting is unknown or has a value that tfls cannot use. The other settings still apply. After an error here, tfls check ends with exit status 2, because the run was not the one that the file asks for.",
		Example:     "-- .tfls.hcl --\nflavor = \"tofu\"\n-- main.tf --\nlocals {}\n",
	})
	InvalidIgnore = declare(Code{
		Name:        "invalid-ignore",
		Severity:    Warning,
		Title:       "A tfls:ignore comment names no known code",
		Explanation: "An ignore comment must name the codes that it hides, separated by commas. A misspelt code hides nothing.",
		Example:     "# tfls:ignore sytnax\nlocals {}\n",
	})
)
