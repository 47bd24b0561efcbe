package diag

// The codes about the releases of a provider that a module asks for.
var (
	ProviderVersion = declare(Code{
		Name: "provider-version", Severity: Error, Title: "No release of a provider meets the constraints, or the locked one does not",
		Explanation: "A configuration runs one release of each provider, which must meet the constraints of the root and of every module " +
			"that it calls. If only the lock file is behind, run terraform init -upgrade. " +
			"With check --provider, a constraint that rules out the assumed release is a warning.",
		Example: "terraform {\n  required_providers {\n    random = { source = \"hashicorp/random\", version = \">= 3.0, < 2.0\" }\n  }\n}\n",
	})
	ProviderLowerBound = declare(Code{
		Name: "provider-lower-bound", Severity: Hint, Title: "A module uses a name that its lowest allowed provider release lacks",
		Explanation: "A caller that has locked such a release gets an error that the constraint should have prevented. Raise the lower bound. " +
			"tfls knows only some releases, so the one that it names may be later than the first that has the name.",
		Example: "terraform {\n  required_providers {\n    aws = { source = \"hashicorp/aws\", version = \">= 5.0\" }\n  }\n}\n" +
			"resource \"aws_sqs_queue\" \"jobs\" {\n  region = \"eu-west-1\"\n}\n",
	})
)
