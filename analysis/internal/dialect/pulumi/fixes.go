package pulumi

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"tfls/analysis/diag"
	"tfls/analysis/internal/dialect/pulumi/yamltree"
	"tfls/analysis/internal/parse/jsontree"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

func (c *checker) fix(title string, span syntax.Span, text string) diag.Fix {
	return diag.Fix{Title: title, Edits: []syntax.Edit{{Location: c.locate(span), Text: text}}}
}

// isPlainWord reports whether text is the same string in YAML with any quotes or none.
func isPlainWord(text string) bool {
	for i, r := range text {
		if !unicode.IsLetter(r) && r != '_' && (i == 0 || !unicode.IsDigit(r) && !strings.ContainsRune("-:/", r)) {
			return false
		}
	}
	return text != "" && !strings.HasSuffix(text, ":") && !slices.Contains([]string{"true", "false", "null"}, strings.ToLower(text))
}

func scalarText(text string) string {
	if isPlainWord(text) {
		return text
	}
	return jsontree.Quote(text)
}

func (c *checker) quoteFix(n *node) []diag.Fix {
	if n.Decorated || n.Quoted {
		return nil
	}
	fix := c.fix("Quote "+n.Text, n.Span, jsontree.Quote(n.Text))
	fix.Safe = true
	return []diag.Fix{fix}
}

// conversionFixes offers the conversions that Pulumi does not make by itself.
func (c *checker) conversionFixes(n *node, have, want *types.Type, to target) []diag.Fix {
	for _, choice := range c.choices(want) {
		switch from, into := have.Kind(), choice.Kind(); {
		case into == types.String && (n.Kind == yamltree.Number || n.Kind == yamltree.Bool):
			return c.quoteFix(n)
		case from == types.String && !interpolates(n) && n.Kind == yamltree.String && into.IsPrimitive():
			return c.unquoteFix(n, into)
		case to.literal || to.parsesText || c.formOf(c.infer(n)) == unionForm:
		case into == types.String && (from == types.Number || from == types.Bool):
			return c.wrapFix("Convert to a string with fn::toJSON", n, n, toJSON)
		case from == types.String && into == types.Number && mayParse(have, into):
			return c.wrapFix("Convert to an integer with std:parseint", n, n, stdCall("parseint"))
		case from == types.String && into == types.Bool && mayParse(have, into):
			return c.wrapFix("Convert to a boolean with std:tobool", n, n, stdCall("tobool"))
		}
	}
	return nil
}

// mayParse is false for a string whose known text the conversion would refuse.
func mayParse(have *types.Type, into types.Kind) bool {
	text, constant := have.AsString()
	var err error
	switch {
	case constant && into == types.Number:
		_, err = strconv.ParseInt(text, 10, 64)
	case constant:
		_, err = strconv.ParseBool(text)
	default:
		_, fault := types.Convert(have, map[types.Kind]*types.Type{types.Number: types.AnyNumber, types.Bool: types.AnyBool}[into])
		return fault == nil
	}
	return err == nil
}

// unquoteFix takes only JSON's spellings: YAML would read 010 as eight.
func (c *checker) unquoteFix(n *node, into types.Kind) []diag.Fix {
	_, notNumber := strconv.ParseFloat(n.Text, 64)
	fits := into == types.Number && notNumber == nil && json.Valid([]byte(n.Text)) ||
		into == types.Bool && (n.Text == "true" || n.Text == "false")
	if !fits || !n.Quoted || n.Decorated {
		return nil
	}
	fix := c.fix("Remove the quotes from "+n.Text, n.Span, n.Text)
	fix.Safe = true
	return []diag.Fix{fix}
}

// suggestConversion answers a guess at a conversion builtin, such as fn::toNumber.
func (c *checker) suggestConversion(problem *diag.Diagnostic, argument *node, name string) bool {
	var with string
	var call wrapper
	switch strings.ToLower(name) {
	case "tonumber", "toint", "tointeger", "parseint":
		with, call = "std:parseint", stdCall("parseint")
	case "tobool", "toboolean":
		with, call = "std:tobool", stdCall("tobool")
	case "tostring":
		with, call = "fn::toJSON", toJSON
	default:
		return false
	}
	addDetail(problem, "Convert with "+with+".")
	if kind := c.infer(argument).Kind(); kind.IsPrimitive() && (kind == types.String) != (with == "fn::toJSON") {
		problem.Fixes = c.wrapFix("Convert with "+with, argument.Parent, argument, call)
	}
	return true
}

// wrapper is a call in both of YAML's styles, with %s for its argument.
type wrapper struct{ block, flow string }

var toJSON = wrapper{"fn::toJSON: %s", `{"fn::toJSON": %s}`}

func stdCall(function string) wrapper {
	return wrapper{
		"fn::invoke:\n  function: std:" + function + "\n  arguments:\n    input: %s\n  return: result",
		`{"fn::invoke": {"function": "std:` + function + `", "arguments": {"input": %s}, "return": "result"}}`,
	}
}

// wrapFix replaces a value with a call of the argument, in the style of what surrounds it.
func (c *checker) wrapFix(title string, replaced, argument *node, call wrapper) []diag.Fix {
	text := c.file.Text
	source := text[argument.Start:argument.End]
	isBlock := len(argument.Items) > 0 && !argument.Flow
	if replaced.Decorated || argument.Decorated || !isBlock && !argument.Flow && strings.Contains(source, "\n") {
		return nil
	}
	if replaced.InFlow() {
		return []diag.Fix{c.fix(title, replaced.Span, strings.Replace(call.flow, "%s", source, 1))}
	}
	span, column, lead := replaced.Span, columnOf(text, replaced.Start), ""
	if key := replaced.Key; key != nil && !strings.Contains(text[key.End:span.Start], "\n") {
		span.Start, column = len(strings.TrimRight(text[:span.Start], " \t")), columnOf(text, key.Start)+2
		lead = lexical.Newline(text) + strings.Repeat(" ", column)
	}
	before, after, _ := strings.Cut(strings.ReplaceAll(call.block, "\n", lexical.Newline(text)+strings.Repeat(" ", column)), "%s")
	innerColumn := column + 2*(1+strings.Count(call.block, "\n  ")/2)
	if isBlock {
		before = strings.TrimSuffix(before, " ") + lexical.Newline(text) + strings.Repeat(" ", innerColumn)
	}
	source = strings.ReplaceAll(source, "\n", "\n"+strings.Repeat(" ", max(0, innerColumn-columnOf(text, argument.Start))))
	return []diag.Fix{c.fix(title, span, lead+before+source+after)}
}

// columnOf counts bytes, which is right wherever only indentation and dashes come before.
func columnOf(text string, at int) int { return at - strings.LastIndexByte(text[:at], '\n') - 1 }
