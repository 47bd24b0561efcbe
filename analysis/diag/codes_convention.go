package diag

// withConventions starts an example in which the conventions are switched on.
const withConventions = "-- .tfls.hcl --\nconventions = true\n-- main.tf --\n"

// convention declares a code that is reported only where a team asks for it. The example is the text of main.tf.
func convention(name, title, explanation, example string) *Code {
	explanation += " This is a convention, so it is off unless the setting conventions or severity switches it on."
	return declare(Code{Name: name, Severity: Hint, Title: title, Explanation: explanation, Example: withConventions + example})
}

// Codes for conventions.
var (
	CommentSyntax = convention("comment-syntax", "A comment starts with //",
		"Terraform's style uses # for a comment of one line.",
		"// the network\nlocals {}\n")
	DotIndex = convention("dot-index", "An index or splat is written with a dot",
		"list.0 and list.* are the spellings of Terraform 0.11 for list[0] and list[*].",
		"output \"first\" {\n  value = split(\",\", \"a,b\").0\n}\n")
	LoneInterpolation = convention("lone-interpolation", "A string holds one interpolation and nothing else",
		"It has the value and the type of what is inside, so the quotes only mislead.",
		"output \"here\" {\n  value = \"${path.module}\"\n}\n")
	LookupWithoutDefault = convention("lookup-without-default", "lookup is called with no default",
		"Without a default, lookup(map, key) is an old way to write map[key].",
		"output \"a\" {\n  value = lookup({ a = 1 }, \"a\")\n}\n")
	EmptyListComparison = convention("empty-list-comparison", "A value is compared with []",
		"[] is a tuple, and no list or set equals it, even an empty one. Compare the length with 0.",
		"variable \"zones\" {}\noutput \"none\" {\n  value = var.zones == []\n}\n")
	JSONArrayRoot = convention("json-array-root", "A JSON file is an array of objects",
		"Terraform reads it, but documents only one object at the top, which is what other tools expect.",
		"-- more.tf.json --\n[{\"locals\": {\"a\": 1}}]\n")
	UndocumentedVariable = convention("undocumented-variable", "A variable has no description",
		"Callers see the description in editors and in generated documentation.",
		"variable \"size\" {}\n")
	UndocumentedOutput = convention("undocumented-output", "An output has no description",
		"Callers see the description in editors and in generated documentation.",
		"output \"size\" {\n  value = 1\n}\n")
	UntypedVariable = convention("untyped-variable", "A variable has no type",
		"Without one, neither Terraform nor tfls can check what callers pass. Write type = any if that is meant.",
		"variable \"size\" {}\n")
	Naming = convention("naming", "A name is not in snake case",
		"Names are lower-case letters and digits, in words joined by single underscores. "+
			"Rename in the editor, which also writes the moved block that keeps a resource.",
		"variable \"instanceSize\" {}\n")
	ModuleStructure = convention("module-structure", "A module's files are not the standard ones",
		"A module has main.tf, keeps its variables in variables.tf and keeps its outputs in outputs.tf.",
		"variable \"size\" {}\n")
	UnpinnedSource = convention("unpinned-source", "A module from a repository is not pinned",
		"With no ref, or with a default branch such as main, each terraform init may get other code.",
		"module \"net\" {\n  source = \"git::https://example.com/net.git\"\n}\n")
	UnpinnedVersion = convention("unpinned-version", "A module from a registry has no version",
		"Without a version, terraform init takes the newest release, even one that breaks its callers.",
		"module \"net\" {\n  source = \"acme/network/aws\"\n}\n")
	FullClone = convention("full-clone", "A pinned git module is cloned with all its history",
		"depth=1 downloads only the tag or branch that ref names. It cannot go with a commit's hash.",
		"module \"net\" {\n  source = \"git::https://example.com/net.git?ref=v1.2.0\"\n}\n")
	ProviderRequirement = convention("provider-requirement", "A provider's source or version is not in required_providers",
		"Each provider that a module uses has an entry there, with both. Otherwise terraform init takes the newest release.",
		"resource \"random_pet\" \"name\" {}\n")
	UnusedProvider = convention("unused-provider", "A required provider is never used",
		"Nothing in the module uses it. Keep the entry if it is there to constrain the modules that this one calls.",
		"terraform {\n  required_providers {\n    random = { source = \"hashicorp/random\" }\n  }\n}\n")
	NoRequiredVersion = convention("no-required-version", "A module does not say which Terraform it needs",
		"With required_version, a release that is too old fails at once, with a clear message.",
		"locals {}\n")
	RemoteWorkspace = convention("remote-workspace", "terraform.workspace is read with the remote backend",
		"In remote runs of Terraform 1.0 it is always \"default\". Require Terraform 1.1 or later, or use a variable.",
		"terraform {\n  required_version = \">= 1.0\"\n  backend \"remote\" {}\n}\noutput \"name\" {\n  value = terraform.workspace\n}\n")
)
