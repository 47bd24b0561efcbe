package diag

// Codes for Jinja templates.
var (
	JinjaSyntax = declare(Code{
		Name:        "jinja-syntax",
		Severity:    Error,
		Title:       "A Jinja tag does not parse",
		Explanation: "The tag breaks Jinja's grammar, or is never closed. Tags run inside Terraform's comments too, and the shell's ${#x} opens a Jinja comment. The rest of the template is still checked.",
		Example:     "-- main.tf.j2 --\n{% if true %}\nlocals {}\n",
	})
	JinjaUndefined = declare(Code{
		Name:        "jinja-undefined",
		Severity:    Error,
		Title:       "A Jinja tag uses something that has no value",
		Explanation: "In a tag, var.NAME needs a variable block in another file, and a value in terraform.tfvars or a default. A missing key or attribute also stops rendering. Other names may come from the environment, so they are never reported.",
		Example:     "-- main.tf.j2 --\nlocals {\n  stage = \"{{ var.stage }}\"\n}\n",
	})
	JinjaFailure = declare(Code{
		Name:        "jinja-failure",
		Severity:    Error,
		Title:       "A Jinja expression fails",
		Explanation: "Python raises an exception here, so the template cannot be rendered.",
		Example:     "-- main.tf.j2 --\nlocals {\n  name = \"{{ 'web' + 1 }}\"\n}\n",
	})
	JinjaPythonValue = declare(Code{
		Name:        "jinja-python-value",
		Severity:    Error,
		Title:       "A tag prints a value in a form that Terraform cannot use",
		Explanation: "Jinja prints values as Python does: ['a'], {'k': 'v'}, True, None. Terraform cannot read those, and inside quotes each is one string. Print the value with | tojson, without quotes around it.",
		Example:     "-- main.tf.j2 --\nlocals {\n  zones = {{ ['a', 'b'] }}\n}\n",
	})
	JinjaPythonText = declare(Code{
		Name:        "jinja-python-text",
		Severity:    Warning,
		Title:       "A tag leaves Python's notation in a string",
		Explanation: "A list, a map or None printed inside a string keeps Python's brackets, quotes and spelling. Terraform accepts the string, but it is rarely what was meant. Use | join or | tojson.",
		Example:     "-- main.tf.j2 --\nlocals {\n  note = \"zones={{ ['a', 'b'] }}\"\n}\n",
	})
)
