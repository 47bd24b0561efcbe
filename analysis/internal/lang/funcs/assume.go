package funcs

import (
	"fmt"

	"tfls/analysis/types"
)

// assumptionTable lists OpenTofu's functions that return a value after checking a promise about it.
func assumptionTable() []entry {
	promise := behaviour{rule: argumentAt(0), flow: byRule}
	table := []entry{
		{"assumeequal(actual_value any|null, expected_value any|null) any", "Promises that a value will equal another, and gives that one.",
			behaviour{rule: argumentAt(1), flow: byRule}},
		{"assumenotnull(value any) any", "Promises that a value will not be null.", promise},
		{"assumestringprefix(value string|null, prefix string) string", "Promises that a string will start with a prefix.", promise},
	}
	for _, kind := range []string{"list", "map", "set"} {
		for _, bound := range []struct{ suffix, params, doc string }{
			{"", "min_length number, max_length number", "within two bounds"},
			{"min", "min_length number", "at least a number"},
			{"max", "max_length number", "at most a number"},
		} {
			signature := fmt.Sprintf("assume%[1]slength%[2]s(value %[1]s(any)|null, %[3]s) %[1]s(any)", kind, bound.suffix, bound.params)
			table = append(table, entry{signature, fmt.Sprintf("Promises that the length of a %s will be %s.", kind, bound.doc), promise})
		}
	}
	return table
}

func argumentAt(index int) rule {
	return func(c call) (*types.Type, *Fault) { return c.args[index], nil }
}
