package diag

// Codes for expressions.
var (
	TypeMismatch = declare(Code{
		Name: "type-mismatch", Severity: Error, Title: "A value cannot be converted to the type that is needed",
		Explanation: "Terraform converts numbers and bools to strings, strings that hold a number or bool to those, " +
			"and collections element by element. This value can never convert. A template that is exactly one interpolation " +
			"has that expression's type; any other template is a string.",
		Example: "variable \"size\" {\n  type = number\n}\nresource \"random_pet\" \"name\" {\n  length = \"${var.size}-words\"\n}\n",
	})
	ImplicitConversion = declare(Code{
		Name: "implicit-conversion", Severity: Warning, Title: "A string is used as a number or bool",
		Explanation: "This works only if the string happens to hold one. It is reported in strict mode alone. " +
			"Write tonumber or tobool to show that it is meant.",
	})
	UnknownAttribute = declare(Code{
		Name: "unknown-attribute", Severity: Error, Title: "A value has no such attribute",
		Explanation: "The object's type, the resource's schema or the module's outputs lack the name, or the value is not an object at all.",
		Example:     "resource \"random_pet\" \"name\" {}\noutput \"name\" {\n  value = random_pet.name.prefx\n}\n",
	})
	InvalidIndex = declare(Code{
		Name: "invalid-index", Severity: Error, Title: "An index does not suit the collection",
		Explanation: "Lists and tuples take a whole number within their length, and maps and objects a string. Sets cannot be indexed: " +
			"use one() for a single element, or a for expression.",
		Example: "variable \"zones\" {\n  type = set(string)\n}\noutput \"first\" {\n  value = var.zones[0]\n}\n",
	})
	InstanceKey = declare(Code{
		Name: "instance-key", Severity: Error, Title: "An instance key is missing or not expected",
		Explanation: "A resource or module with count or for_each is a collection of instances, so pick one before reading an attribute. " +
			"Without count or for_each it takes no index.",
		Example: "resource \"random_pet\" \"name\" {\n  count = 2\n}\noutput \"name\" {\n  value = random_pet.name.id\n}\n",
	})
	NullValue = declare(Code{
		Name: "null-value", Severity: Error, Title: "Null stands where a value is needed",
		Explanation: "Null has no attributes or elements, and cannot be part of a string, an operand, a condition or a required argument.",
		Example:     "locals {\n  suffix = null\n}\noutput \"name\" {\n  value = \"app-${local.suffix}\"\n}\n",
	})
	NotIterable = declare(Code{
		Name: "not-iterable", Severity: Error, Title: "A loop is given something that is not a collection",
		Explanation: "A for expression, a for directive and a dynamic block need a list, set, tuple, map or object.",
		Example:     "variable \"csv\" {\n  type = string\n}\noutput \"parts\" {\n  value = [for part in var.csv : part]\n}\n",
	})
	InconsistentConditional = declare(Code{
		Name: "inconsistent-conditional", Severity: Error, Title: "The results of a conditional have no type in common",
		Explanation: "Terraform converts both results to one type, whichever is taken. To choose between values of different shapes, " +
			"use null for one of them, or index a tuple: [a, b][condition ? 0 : 1].",
		Example: "variable \"many\" {\n  type = bool\n}\noutput \"zones\" {\n  value = var.many ? [\"a\", \"b\"] : \"a\"\n}\n",
	})
	UndeclaredName = declare(Code{
		Name: "undeclared-name", Severity: Error, Title: "A reference names something that is not declared",
		Explanation: "Terraform resolves references before it evaluates anything, so neither try nor a condition protects one.",
		Example:     "variable \"region\" {}\noutput \"region\" {\n  value = var.regoin\n}\n",
	})
	InvalidReference = declare(Code{
		Name: "invalid-reference", Severity: Error, Title: "A reference is incomplete or not allowed in this place",
		Explanation: "each needs for_each, count needs count, and self is for provisioners, connections and postconditions. " +
			"Some arguments take only a constant, and some only the address of an object.",
		Example: "resource \"terraform_data\" \"step\" {\n  input = each.key\n}\n",
	})
	UnknownFunction = declare(Code{
		Name: "unknown-function", Severity: Error, Title: "There is no such function",
		Explanation: "A provider's functions are called as provider::NAME::FUNCTION, and need an entry in required_providers.",
		Example:     "output \"loud\" {\n  value = uper(\"a\")\n}\n",
	})
	InvalidCall = declare(Code{
		Name: "invalid-call", Severity: Error, Title: "A function cannot take these arguments",
		Explanation: "The call has too few or too many arguments, or one that the function always refuses.",
		Example:     "output \"name\" {\n  value = join(\",\")\n}\n",
	})
	MissingFile = declare(Code{
		Name: "missing-file", Severity: Error, Title: "A function reads a file that does not exist",
		Explanation: "Terraform reads files before it creates anything, so the file must be there when it runs. " +
			"Only paths under path.module are checked. Behind a condition this is a warning.",
		Example: "output \"script\" {\n  value = file(\"${path.module}/absent.sh\")\n}\n",
	})
	TemplateFault = declare(Code{
		Name: "template-fault", Severity: Error, Title: "A template fails with the variables that it is given",
		Explanation: "The file read by templatefile, or the string given to templatestring, is typed with this call's variables. " +
			"Every name that it uses must be among them.",
		Example: "-- main.tf --\noutput \"motd\" {\n  value = templatefile(\"${path.module}/motd.tftpl\", { host = \"db\" })\n}\n" +
			"-- motd.tftpl --\n${host}:${port}\n",
	})
)

// Codes for code that runs but cannot be meant.
var (
	DroppedKey = declare(Code{
		Name: "dropped-key", Severity: Warning, Title: "An object type silently drops a key",
		Explanation: "Converting to an object type discards the attributes that it does not declare, so a misspelt optional one has no effect.",
		Example:     "variable \"db\" {\n  type    = object({ port = optional(number) })\n  default = { prot = 5432 }\n}\n",
	})
	FutileTry = declare(Code{
		Name: "futile-try", Severity: Warning, Title: "An access inside try or can never succeeds",
		Explanation: "The declared type has no such attribute, so the fallback is always used.",
		Example:     "variable \"db\" {\n  type = object({ port = number })\n}\noutput \"port\" {\n  value = try(var.db.prot, 5432)\n}\n",
	})
	ConstantComparison = declare(Code{
		Name: "constant-comparison", Severity: Warning, Title: "Values of different types are never equal",
		Explanation: "== and != do not convert. A string never equals a number, and a list never equals the tuple []: test length(list) == 0.",
		Example:     "variable \"zones\" {\n  type = list(string)\n}\noutput \"none\" {\n  value = var.zones == []\n}\n",
	})
	DuplicateKey = declare(Code{
		Name: "duplicate-key", Severity: Warning, Title: "An object has the same key twice",
		Explanation: "In an object literal the last one silently wins. In a for expression it is an error, unless the value is followed by ... to group them.",
		Example:     "output \"tags\" {\n  value = { team = \"core\", team = \"edge\" }\n}\n",
	})
	KnownAfterApply = declare(Code{
		Name: "known-after-apply", Severity: Warning, Title: "count or the keys of for_each are known only after apply",
		Explanation: "Terraform must know the instances when it plans. This fails whenever the resource that it depends on is created or replaced. " +
			"Use keys that come from the configuration, and keep the computed parts in the values.",
		Example: "resource \"random_pet\" \"name\" {}\nresource \"terraform_data\" \"step\" {\n  for_each = toset([random_pet.name.id])\n}\n",
	})
	Deprecated = declare(Code{
		Name: "deprecated", Severity: Warning, Title: "Something deprecated is used",
		Explanation: "The provider, the module or Terraform itself marks this as due for removal.",
		Example:     "resource \"random_string\" \"id\" {\n  length = 8\n  number = true\n}\n",
	})
	UndeclaredInput = declare(Code{
		Name: "undeclared-input", Severity: Warning, Title: "A value is given for a variable that is not declared",
		Explanation: "Terraform ignores such a value in a variables file or a test's run, so a misspelt name leaves the variable at its default.",
		Example:     "-- main.tf --\nvariable \"size\" {\n  default = 1\n}\n-- terraform.tfvars --\nsise = 2\n",
	})
	ImpliedProvider = declare(Code{
		Name: "implied-provider", Severity: Warning, Title: "A resource bypasses the module's name for its provider",
		Explanation: "The start of a resource's type is a provider's local name. The module requires that provider under another name, " +
			"whose source and configuration this resource may not get.",
		Example: "terraform {\n  required_providers {\n    dice = { source = \"hashicorp/random\" }\n  }\n}\nresource \"random_pet\" \"name\" {}\n",
	})
	Unused = declare(Code{
		Name: "unused", Severity: Hint, Title: "A declaration is never used",
		Explanation: "Nothing in its module reads this variable or local value.",
		Example:     "locals {\n  spare = 1\n}\n",
	})
)

// Codes for blocks and arguments.
var (
	UnknownArgument = declare(Code{
		Name: "unknown-argument", Severity: Error, Title: "A block has no such argument",
		Explanation: "The schema, or the called module's variables, lack the name. A nested block is written without an equals sign.",
		Example:     "resource \"random_pet\" \"name\" {\n  prefx = \"web\"\n}\n",
	})
	UnknownBlock = declare(Code{
		Name: "unknown-block", Severity: Error, Title: "No block of this type is expected here",
		Explanation: "The schema lacks the block type. An argument, even one that holds a map, is written with an equals sign.",
		Example:     "resource \"null_resource\" \"hook\" {\n  lifecyle {\n    prevent_destroy = true\n  }\n}\n",
	})
	UnknownType = declare(Code{
		Name: "unknown-type", Severity: Error, Title: "There is no such resource, data source, provisioner or backend type",
		Explanation: "The provider's schema, or Terraform itself, has no type with this name.",
		Example:     "resource \"random_pett\" \"name\" {}\n",
	})
	MissingArgument = declare(Code{
		Name: "missing-argument", Severity: Error, Title: "A required argument is not set",
		Explanation: "The schema requires it, or it is a module's variable with no default.",
		Example:     "resource \"random_integer\" \"port\" {\n  min = 1\n}\n",
	})
	ReadOnlyArgument = declare(Code{
		Name: "read-only-argument", Severity: Error, Title: "A computed attribute is set",
		Explanation: "The provider decides this value. It can be read but not set.",
		Example:     "resource \"random_integer\" \"port\" {\n  min    = 1\n  max    = 9\n  result = 5\n}\n",
	})
	BlockCount = declare(Code{
		Name: "block-count", Severity: Error, Title: "A nested block appears too few or too many times",
		Explanation: "The schema limits how often the block may appear. A dynamic block may stand for any number.",
		Example:     "resource \"kubernetes_namespace_v1\" \"team\" {}\n",
	})
	InvalidLabel = declare(Code{
		Name: "invalid-label", Severity: Error, Title: "A block has the wrong labels",
		Explanation: "Each block type takes a fixed number of labels. A name starts with a letter or underscore, " +
			"goes on with letters, digits, underscores and dashes, and is not reserved.",
		Example: "resource \"random_pet\" {}\n",
	})
	InvalidArgument = declare(Code{
		Name: "invalid-argument", Severity: Error, Title: "An argument's value is not one that Terraform accepts there",
		Explanation: "Terraform's own arguments have rules beyond their type: a keyword from a fixed set, a version constraint, " +
			"or another argument that they cannot be combined with.",
		Example: "resource \"terraform_data\" \"step\" {\n  count    = 2\n  for_each = toset([\"a\"])\n}\n",
	})
	InvalidType = declare(Code{
		Name: "invalid-type", Severity: Error, Title: "A type constraint is not valid",
		Explanation: "A type is string, number, bool or any, or is built with list, set, map, tuple and object. optional is for an object's attributes.",
		Example:     "variable \"size\" {\n  type = integer\n}\n",
	})
	InvalidRepetition = declare(Code{
		Name: "invalid-repetition", Severity: Error, Title: "count or for_each cannot take this value",
		Explanation: "count takes a whole number that is not negative. for_each takes a map, an object or a set of strings, and nothing sensitive.",
		Example:     "variable \"names\" {\n  type = list(string)\n}\nresource \"random_pet\" \"name\" {\n  for_each = var.names\n}\n",
	})
	DuplicateDeclaration = declare(Code{
		Name: "duplicate-declaration", Severity: Error, Title: "A name is declared twice in one module",
		Explanation: "All files of a folder form one module. Only an override file may repeat a declaration.",
		Example:     "variable \"size\" {}\nvariable \"size\" {}\n",
	})
	InvalidOverride = declare(Code{
		Name: "invalid-override", Severity: Error, Title: "An override file does what it cannot",
		Explanation: "An override changes a block that an ordinary file declares. It cannot introduce one, or set depends_on.",
		Example:     "-- main.tf --\n-- override.tf --\nresource \"terraform_data\" \"step\" {}\n",
	})
	Cycle = declare(Code{
		Name: "cycle", Severity: Error, Title: "Something depends on itself",
		Explanation: "Terraform orders values by their references, whatever the conditions around them. A module cannot call itself either.",
		Example:     "module \"again\" {\n  source = \"./\"\n}\n",
	})
	StillDeclared = declare(Code{
		Name: "still-declared", Severity: Error, Title: "An object that is moved or removed is still declared",
		Explanation: "The from of a moved or removed block names an address that the configuration no longer has.",
		Example:     "resource \"random_pet\" \"old\" {}\nmoved {\n  from = random_pet.old\n  to   = random_pet.new\n}\n",
	})
	InvalidLockFile = declare(Code{
		Name: "invalid-lock-file", Severity: Error, Title: "The dependency lock file cannot be read",
		Explanation: "Terraform refuses to run with it, and tfls cannot tell which provider versions are in use. A merge conflict is the usual cause.",
		Example:     "-- main.tf --\n-- .terraform.lock.hcl --\n<<<<<<< HEAD\n",
	})
	ExposedSecret = declare(Code{
		Name: "exposed-secret", Severity: Error, Title: "A sensitive or ephemeral value goes where it may not",
		Explanation: "A root module's output must be marked sensitive to hold a sensitive value. An ephemeral value may reach only " +
			"write-only arguments, providers, provisioners, and inputs and outputs that are marked ephemeral.",
		Example: "variable \"token\" {\n  ephemeral = true\n}\nresource \"terraform_data\" \"step\" {\n  input = var.token\n}\n",
	})
	FailedCondition = declare(Code{
		Name: "failed-condition", Severity: Error, Title: "A value fails a validation or condition",
		Explanation: "The condition is false for the constant that it is given.",
	})
)

// Codes for modules and what is missing from the machine.
var (
	ModuleFault = declare(Code{
		Name: "module-fault", Severity: Error, Title: "A module fails with the inputs of this call",
		Explanation: "The module is typed again for each call, with the types and constants that it is given and the defaults of the rest. " +
			"Only what then must fail is reported.",
		Example: "-- main.tf --\nmodule \"app\" {\n  source = \"./app\"\n  db     = { host = \"db\" }\n}\n" +
			"-- app/main.tf --\nvariable \"db\" {}\noutput \"port\" {\n  value = var.db.port\n}\n",
	})
	MissingModule = declare(Code{
		Name: "missing-module", Severity: Error, Title: "A local module's folder does not exist",
		Explanation: "A source that starts with ./ or ../ is a folder, relative to the calling module.",
		Example:     "module \"app\" {\n  source = \"./absent\"\n}\n",
	})
	UnreadableFile = declare(Code{
		Name: "unreadable-file", Severity: Error, Title: "A file cannot be read",
		Explanation: "The file is listed in its folder, but is a broken link, is not a regular file, is too large, or may not be read.",
	})
	ModuleNotInstalled = declare(Code{
		Name: "module-not-installed", Severity: Notice, Title: "A remote module is not installed",
		Explanation: "Its inputs are not checked and its outputs are unknown. Run tfls get, or terraform get.",
		Example:     "module \"net\" {\n  source = \"acme/network/aws\"\n}\n",
	})
	NoSchema = declare(Code{
		Name: "no-schema", Severity: Notice, Title: "A provider or package has no schema",
		Explanation: "Its arguments are not checked and its attributes are unknown. Run tfls get, or pass --schema.",
		Example:     "resource \"acme_widget\" \"one\" {}\n",
	})
	InexactSchema = declare(Code{
		Name: "inexact-schema", Severity: Notice, Title: "A provider's schema is of another version than the module uses",
		Explanation: "The module's release is not built in, so only what the nearest built-in releases can prove is an error. " +
			"Run tfls get, or tfls schema sync after terraform init, for the exact schema.",
		Example: "terraform {\n  required_providers {\n    random = { source = \"hashicorp/random\", version = \"~> 2.0\" }\n  }\n}\n" +
			"resource \"random_pet\" \"name\" {}\n",
	})
)
