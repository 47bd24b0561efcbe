package limit

// Limits on YAML. Nesting applies as well. Aliases need no limit: they are never expanded.
const (
	// YAMLSize is the most bytes in one YAML file.
	YAMLSize = 8 << 20
	// YAMLRepairs is the most broken places that are left out of one file before
	// all that follows them is left out too.
	YAMLRepairs = 20
	// YAMLRepairBytes bounds the text that is parsed again while repairing one file.
	YAMLRepairBytes = 4 << 20
	// Suggestions bounds the names, over one module or Pulumi program, that misspelt ones are compared with.
	Suggestions = 1_000_000
	// SuggestionLength is the longest name for which a correction is sought.
	SuggestionLength = 200
)
