package funcs

import (
	"math"

	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"tfls/analysis/types"
)

// valueTable lists the functions on numbers, types, marks and serialised values.
func valueTable() []entry {
	conversion := behaviour{rule: convertToReturnType, flow: byRule}
	return []entry{
		{"abs(num number) number", "Drops the sign of a number.", behaviour{fold: stdlib.AbsoluteFunc.Call}},
		{"ceil(num number) number", "Rounds a number up to a whole one.", behaviour{fold: stdlib.CeilFunc.Call}},
		{"floor(num number) number", "Rounds a number down to a whole one.", behaviour{fold: stdlib.FloorFunc.Call}},
		{"log(num number, base number) number", "Gives the logarithm of a number in a base.", behaviour{fold: floating(logarithm)}},
		{"max(numbers ...number) number", "Gives the largest of some numbers.", behaviour{atLeast: 1, fold: stdlib.MaxFunc.Call}},
		{"min(numbers ...number) number", "Gives the smallest of some numbers.", behaviour{atLeast: 1, fold: stdlib.MinFunc.Call}},
		{"parseint(number any, base number) number", "Reads a string as a whole number in a base from 2 to 62.",
			behaviour{rule: byChoice(0, parseInt), fold: stdlib.ParseIntFunc.Call}},
		{"pow(num number, power number) number", "Raises a number to a power.", behaviour{fold: floating(math.Pow)}},
		{"range(params ...number) list(number)", "Counts from a start up to, but not including, a limit.",
			behaviour{atLeast: 1, atMost: 3, rule: someNumbers, fold: stdlib.RangeFunc.Call}},
		{"signum(num number) number", "Gives -1, 0 or 1 for the sign of a number.", behaviour{fold: unless(hasFraction, stdlib.SignumFunc.Call)}},
		{"sum(list any) number", "Adds up a list or set of numbers.", behaviour{rule: sum}},

		{"can(expression any) bool", "Tests whether an expression evaluates without an error.", behaviour{unevaluated: true}},
		{"try(expressions ...any) any", "Gives the first expression that evaluates without an error.", behaviour{atLeast: 1, unevaluated: true}},
		{"convert(value any|null, type any) any", "Converts a value to a type constraint.", behaviour{unevaluated: true}},
		{"tobool(v any|null) bool", "Converts a value to a bool.", conversion},
		{"tolist(v any|null) list(any)", "Converts a value to a list.", conversion},
		{"tomap(v any|null) map(any)", "Converts a value to a map.", conversion},
		{"tonumber(v any|null) number", "Converts a value to a number.", conversion},
		{"toset(v any|null) set(any)", "Converts a value to a set, which drops repeats and order.", conversion},
		{"tostring(v any|null) string", "Converts a value to a string.", conversion},

		{"ephemeralasnull(value any|null) any", "Replaces the ephemeral parts of a value with null.", behaviour{rule: ephemeralAsNull, flow: byRule}},
		{"issensitive(value any|null) bool", "Tests whether a value is marked sensitive.", behaviour{rule: isSensitive, flow: byRule}},
		{"nonsensitive(value any|null) any", "Takes the sensitive mark off a value.", behaviour{rule: nonsensitive, flow: byRule}},
		{"sensitive(value any|null) any", "Marks a value sensitive, so that plans hide it.", behaviour{rule: sensitive, flow: byRule}},

		{"csvdecode(str string) any", "Reads CSV with a header row as a list of objects.", behaviour{rule: csvRows, fold: stdlib.CSVDecodeFunc.Call}},
		{"jsondecode(str string) any", "Reads JSON text as a value.", behaviour{fold: unless(isDeepJSON, stdlib.JSONDecodeFunc.Call)}},
		{"jsonencode(val any|null) string", "Writes a value as JSON text.", behaviour{fold: stdlib.JSONEncodeFunc.Call}},
		{"yamldecode(src string) any", "Reads YAML text as a value.", behaviour{fold: unless(isCostlyYAML, ctyyaml.YAMLDecodeFunc.Call)}},
		{"yamlencode(value any|null) string", "Writes a value as YAML text.", behaviour{fold: ctyyaml.YAMLEncodeFunc.Call}},
	}
}

func convertToReturnType(c call) (*types.Type, *Fault) {
	result, fault := types.Convert(c.args[0], c.f.Returns)
	return result, at(0, fault)
}

func parseInt(c call) (*types.Type, *Fault) {
	if text := c.args[0]; !mayBeString(text) && (!text.Kind().IsPrimitive() || !isLoose(text)) {
		return nil, wrongKind(0, text, "string")
	}
	return nil, nil
}

// hasFraction picks out what only newer versions of signum accept.
func hasFraction(args []cty.Value) bool {
	_, accuracy := args[0].AsBigFloat().Int64()
	return accuracy != 0 || !args[0].AsBigFloat().IsInt()
}

func someNumbers(call) (*types.Type, *Fault) { return types.ListOf(someNumber).NotNull(), nil }

func sum(c call) (*types.Type, *Fault) {
	numbers, fault := types.Convert(c.args[0], types.ListOf(types.AnyNumber))
	if fault != nil {
		return nil, at(0, fault)
	}
	items, known := numbers.Items()
	if known && len(items) == 0 {
		return nil, valueFault(0, numbers, "an empty list has no sum")
	}
	var total cty.Value
	for i, item := range items {
		if item.IsNull() {
			return nil, nullFault(0, item, "cannot add null to a sum")
		}
		value, constant := item.Value()
		known = known && constant
		if known && i > 0 {
			total = total.Add(value)
		} else if known {
			total = value
		}
	}
	if !known {
		return nil, nil
	}
	return factOf(numbers, types.FromValue(total)), nil
}

func csvRows(call) (*types.Type, *Fault) {
	return types.ListOf(types.CollectionOf(types.Dict, someString).NotNull()).NotNull(), nil
}
