package diag

const pulumiExample = "-- Pulumi.yaml --\nname: app\nruntime: yaml\n"

const pulumiExampleSchema = `-- .tfls.hcl --
schemas = ["schemas"]
-- schemas/app.json --
{"name": "app", "resources": {"app:index:Task": {"inputProperties": {
  "label": {"type": "string"},
  "restart": {"$ref": "#/types/app:index:Restart"}}}},
 "types": {"app:index:Restart": {"type": "string", "enum": [{"value": "Always"}, {"value": "Never"}]}}}
`

const pulumiExampleTask = pulumiExample + "resources:\n  task:\n    type: app:Task\n    properties:\n"

// Codes that are reported only for Pulumi YAML.
var (
	UnconvertedValue = declare(Code{
		Name:        "unconverted-value",
		Severity:    Warning,
		Title:       "Pulumi sends a number or boolean where a string is needed",
		Explanation: "Pulumi's checker lets it pass but does not convert it. A provider bridged from Terraform does; a native one refuses it. Quote a literal, or pass the value through fn::toJSON.",
		Example:     pulumiExampleTask + "      label: 8080\n" + pulumiExampleSchema,
	})
	InvalidEnum = declare(Code{
		Name:        "invalid-enum",
		Severity:    Error,
		Title:       "A value is not a member of a Pulumi enum",
		Explanation: "Case matters. Pulumi tests only a literal that is written at the property itself; a constant from a variable, list or map is left to the provider, and gets a warning.",
		Example:     pulumiExampleTask + "      restart: always\n" + pulumiExampleSchema,
	})
	Miscapitalized = declare(Code{
		Name:        "miscapitalized",
		Severity:    Warning,
		Title:       "A Pulumi keyword is written in another case",
		Explanation: "Spellings such as Fn::ToJSON still work, but Pulumi warns about them on every run.",
		Example:     pulumiExample + "outputs:\n  port:\n    Fn::ToJSON: 8080\n",
	})
	InvalidProgram = declare(Code{
		Name:        "invalid-program",
		Severity:    Error,
		Title:       "A Pulumi program has a form that Pulumi refuses",
		Explanation: "The text is sound YAML, but it uses an alias, a key that is not a string, a reserved name, or a value of the wrong form for its section.",
		Example:     pulumiExample + "variables:\n  port: &port 80\noutputs:\n  port: *port\n",
	})
)
