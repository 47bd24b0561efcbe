package convention

// TFLintRules maps the name of each code to tflint's name for the same rule.
func TFLintRules() map[string]string {
	names := map[string]string{}
	for _, r := range rules {
		names[r.code.Name] = r.tflint
	}
	return names
}
