package render

import "tfls/analysis/internal/dialect/jinja/python"

func isUndefined(value python.Value) bool {
	switch value.(type) {
	case *undefined, blank:
		return true
	}
	return false
}

// test is `value is name(arguments)`. A test that is not modelled gives an unknown value.
func (r *renderer) test(name string, value python.Value, arguments []python.Value) python.Value {
	switch {
	case value == unknown:
		return unknown
	case name == "defined" || name == "undefined":
		return isUndefined(value) == (name == "undefined")
	case len(arguments) == 0 && python.IsData(value):
		return r.testAlone(name, value)
	case len(arguments) != 1 || !r.known(value, arguments[0]):
		return unknown
	case name == "divisibleby":
		return isZero(python.Operate("%", value, arguments[0]))
	case name == "sameas" && (arguments[0] == nil || python.TypeName(arguments[0]) == "bool"):
		return value == arguments[0]
	}
	if op := comparisonOf(name); op != "" {
		return python.Operate(op, value, arguments[0])
	}
	return unknown
}

func comparisonOf(test string) string {
	switch test {
	case "eq", "equalto":
		return "=="
	case "ne":
		return "!="
	case "lt", "lessthan":
		return "<"
	case "le":
		return "<="
	case "gt", "greaterthan":
		return ">"
	case "ge":
		return ">="
	case "in", "==", "!=", "<", "<=", ">", ">=":
		return test
	}
	return ""
}

func isZero(value python.Value) python.Value {
	if number, ok := python.Float(value); ok {
		return number == 0
	}
	return unknown
}

func (r *renderer) testAlone(name string, value python.Value) python.Value {
	kind := python.TypeName(value)
	_, isNumber := python.Float(value)
	switch name {
	case "none":
		return value == nil
	case "true", "false":
		return value == (name == "true")
	case "boolean":
		return kind == "bool"
	case "integer":
		return kind == "int"
	case "float":
		return kind == "float"
	case "number":
		return isNumber
	case "string":
		return kind == "str"
	case "mapping":
		return kind == "dict"
	case "iterable":
		return value != nil && !isNumber
	case "sequence":
		list, isList := value.(*python.List)
		return kind == "str" || kind == "dict" || isList && list.Indexed()
	case "callable":
		return false
	case "lower", "upper":
		return python.CallMethod(value, "is"+name, &python.Arguments{}, &r.steps)
	}
	if integer, ok := python.Integer(value); ok && (name == "odd" || name == "even") {
		return integer%2 == 0 == (name == "even")
	}
	return unknown
}
