package diag

// Codes for documents inside strings, and for what only a cloud's API reports.
var (
	InvalidDocument = declare(Code{
		Name: "invalid-document", Severity: Warning, Title: "A policy or container definition has the wrong shape",
		Explanation: "An IAM policy or ECS container definition has a value of the wrong type or form, lacks a key, or has a key, " +
			"effect or condition operator that does not exist. It is an error where the provider itself refuses the document.",
		Example: "resource \"aws_iam_policy\" \"read\" {\n" +
			"  policy = jsonencode({ Statement = [{ Effect = \"Permit\", Action = \"s3:*\", Resource = \"*\" }] })\n}\n",
	})
	MisspeltName = declare(Code{
		Name: "misspelt-name", Severity: Warning, Title: "A name is a typo for one that the cloud knows",
		Explanation: "An IAM action, managed policy, built-in role, instance type, database engine or class, or a key of a document, " +
			"is not known and is very near one that is. These lists grow, so a name that is merely unknown is not reported.",
		Example: "resource \"aws_instance\" \"web\" {\n  ami           = \"ami-12345678\"\n  instance_type = \"t3.mirco\"\n}\n",
	})
	NameClash = declare(Code{
		Name: "name-clash", Severity: Warning, Title: "Two resources claim one unique name",
		Explanation: "Two resources or instances have a name that their account, region, subscription or project allows only once. " +
			"The second fails to be created, or both manage one object.",
		Example: "resource \"aws_sqs_queue\" \"jobs\" {\n  count = 2\n  name  = \"jobs\"\n}\n",
	})
	ForeignResource = declare(Code{
		Name: "foreign-resource", Severity: Warning, Title: "A resource uses one of another region, subscription or project",
		Explanation: "The two resources are in different regions, subscriptions or projects, " +
			"and the cloud looks for the target of this argument only where its own resource is.",
		Example: "provider \"aws\" {\n  region = \"eu-west-1\"\n}\n\nprovider \"aws\" {\n  alias  = \"us\"\n  region = \"us-east-1\"\n}\n\n" +
			"resource \"aws_vpc\" \"main\" {}\n\nresource \"aws_subnet\" \"a\" {\n  provider = aws.us\n  vpc_id   = aws_vpc.main.id\n}\n",
	})
	APIRule = declare(Code{
		Name: "api-rule", Severity: Warning, Title: "The cloud's API needs more than the provider asks for",
		Explanation: "With this value the API needs other arguments, or it refuses the value itself, though validate accepts the resource.",
		Example:     "resource \"aws_ebs_volume\" \"data\" {\n  availability_zone = \"eu-west-1a\"\n  size              = 10\n  type              = \"io2\"\n}\n",
	})
)
