package render

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"tfls/analysis/internal/dialect/jinja/python"
	"tfls/analysis/internal/dialect/jinja/template"
)

// The filters that are modelled, by what they take. Any other gives an unknown value.
const (
	textFilters     = " string safe lower upper capitalize title trim replace indent center format escape e forceescape "
	numberFilters   = " int float abs round "
	sequenceFilters = " list first last reverse join sum min max sort unique batch map select reject selectattr rejectattr "
	otherFilters    = " length count tojson dictsort items "
)

func among(names, name string) bool { return strings.Contains(names, " "+name+" ") }

func (r *renderer) filter(e *template.Filter) python.Value {
	value := r.evaluate(e.Source)
	arguments, known := r.arguments(e.Arguments)
	if !known || !r.exists(e) {
		return unknown
	}
	if e.Test {
		return r.settle(e, r.test(e.Name, r.plain(value), arguments.Positional))
	}
	// Terraform ignores indentation outside heredocs, so the text of a macro keeps its sources.
	if text, ok := value.(*captured); ok && e.Name == "safe" {
		return text
	} else if ok && (e.Name == "indent" || e.Name == "trim") {
		return r.reindent(e, text, arguments)
	}
	return r.settle(e, r.apply(e.Name, value, arguments))
}

// reindent applies a filter that only adds and removes white space, piece by piece.
func (r *renderer) reindent(e *template.Filter, text *captured, arguments *python.Arguments) python.Value {
	before, known := Text(text.pieces)
	if !r.spend(len(text.pieces)) || !known {
		return text
	}
	after, ok := r.settle(e, r.apply(e.Name, before, arguments)).(string)
	if !ok {
		return unknown
	}
	if pieces, ok := realign(text.pieces, after, e.Span); ok {
		return &captured{pieces}
	}
	return after
}

func (r *renderer) apply(name string, value python.Value, arguments *python.Arguments) python.Value {
	if name == "default" || name == "d" {
		return orDefault(r.plain(value), arguments)
	}
	if !among(textFilters, name) && !among(numberFilters, name) && !among(sequenceFilters, name) && !among(otherFilters, name) {
		return unknown
	}
	if _, isUndefined := value.(*undefined); isUndefined && name == "items" {
		return &python.List{Kind: python.Generator}
	}
	value = r.use(value)
	switch {
	case !python.IsData(value) || !r.known(python.NewList(arguments.Positional...), &arguments.Named):
		return unknown
	case name == "length" || name == "count":
		return r.length(value)
	case !r.known(value):
		return unknown
	case among(textFilters, name):
		return textFilter(name, python.Str(value), arguments)
	case among(numberFilters, name):
		return numberFilter(name, value, arguments)
	case among(sequenceFilters, name):
		return r.sequenceFilter(name, value, arguments)
	case name == "tojson":
		return toJSON(value, arguments)
	}
	return dictFilter(name, value, arguments)
}

func orDefault(value python.Value, arguments *python.Arguments) python.Value {
	bound, ok := arguments.Bind([]string{"default_value", "boolean"}, "", false)
	switch {
	case !ok || !python.IsData(bound[1]):
		return unknown
	case isUndefined(value), python.Truth(bound[1]) && python.IsData(value) && !python.Truth(value):
		return bound[0]
	}
	return value
}

func (r *renderer) length(value python.Value) python.Value {
	switch value := value.(type) {
	case string:
		r.spend(len(value) / python.BytesPerStep)
		return int64(len([]rune(value)))
	case *python.Dict:
		return int64(len(value.Keys))
	case *python.List:
		if value.Kind == python.Generator {
			return python.Failure("a generator has no length: put | list before this filter")
		}
		return int64(len(value.Items))
	}
	return python.Failf("%s has no length", python.Repr(value))
}

func toJSON(value python.Value, arguments *python.Arguments) python.Value {
	bound, ok := arguments.Bind([]string{"indent"}, nil)
	if !ok {
		return unknown
	}
	if bound[0] == nil {
		return python.JSON(value, -1)
	}
	if indent, ok := python.Integer(bound[0]); ok && python.Fits(indent, 1) {
		return python.JSON(value, int(max(indent, 0)))
	}
	return unknown
}

func textFilter(name, text string, arguments *python.Arguments) python.Value {
	budget := math.MaxInt // the caller has paid for the text and the arguments
	switch name {
	case "string", "safe":
		return text
	case "title":
		return python.Title(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("-({[<", r) })
	case "escape", "e", "forceescape":
		return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&#34;", "'", "&#39;").Replace(text)
	case "indent":
		return indent(text, arguments)
	case "format":
		if len(arguments.Named.Keys) > 0 {
			return python.Percent(text, &arguments.Named)
		}
		return python.Percent(text, python.NewTuple(arguments.Positional...))
	case "trim":
		name = "strip"
	}
	return python.CallMethod(text, name, arguments, &budget)
}

func indent(text string, arguments *python.Arguments) python.Value {
	bound, ok := arguments.Bind([]string{"width", "first", "blank"}, int64(4), false, false)
	if !ok {
		return unknown
	}
	margin, ok := bound[0].(string)
	if !ok {
		margin, ok = python.Operate("*", " ", bound[0]).(string)
	}
	lines := strings.Split(text, "\n")
	if !ok || !python.Fits(int64(len(lines)), len(margin)) {
		return unknown
	}
	for i, line := range lines {
		if i == 0 && python.Truth(bound[1]) || i > 0 && (strings.TrimSuffix(line, "\r") != "" || python.Truth(bound[2])) {
			lines[i] = margin + line
		}
	}
	return strings.Join(lines, "\n")
}

func numberFilter(name string, value python.Value, arguments *python.Arguments) python.Value {
	number, isNumber := python.Float(value)
	switch {
	case name == "int" || name == "float":
		return toNumber(name == "int", value, arguments)
	case !isNumber:
		return unknown
	case name == "round":
		return round(value, number, arguments)
	case number < 0:
		return python.Operate("*", value, int64(-1))
	}
	return python.Operate("*", value, int64(1))
}

func toNumber(integer bool, value python.Value, arguments *python.Arguments) python.Value {
	var zero python.Value = 0.0
	if integer {
		zero = int64(0)
	}
	bound, ok := arguments.Bind([]string{"default"}, zero)
	if !ok {
		return unknown
	}
	number, ok := python.Float(value)
	if text, isText := value.(string); isText {
		if strings.ContainsFunc(text, func(r rune) bool { return r == '_' || r == 'p' || r > unicode.MaxASCII }) &&
			strings.ContainsFunc(text, unicode.IsDigit) {
			return unknown // Python and Go differ on these
		}
		parsed, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		number, ok = parsed, err == nil
	}
	switch {
	case !ok:
		return bound[0]
	case !integer:
		return python.Finite(number)
	case math.Abs(number) < 1<<53:
		return int64(number)
	}
	return unknown
}

func round(value python.Value, number float64, arguments *python.Arguments) python.Value {
	bound, ok := arguments.Bind([]string{"precision", "method"}, int64(0), "common")
	if !ok {
		return unknown
	}
	const mostDigits = 15
	digits, ok := python.Integer(bound[0])
	if !ok || digits < 0 || digits > mostDigits {
		return unknown
	}
	switch scale := math.Pow10(int(digits)); bound[1] {
	case "ceil":
		return python.Finite(math.Ceil(number*scale) / scale)
	case "floor":
		return python.Finite(math.Floor(number*scale) / scale)
	}
	if integer, ok := python.Integer(value); ok {
		return integer
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(number, 'f', int(digits), 64), 64)
	return rounded
}
