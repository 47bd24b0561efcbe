package funcs

import (
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfls/analysis/types"
)

// entry is one row of a table of built-in functions.
type entry struct {
	// signature is written as Function.Signature does, with `|null` after the type of a nullable parameter.
	signature string
	doc       string
	behaviour behaviour
}

func (e entry) function() *Function {
	f := &Function{Doc: e.doc, behaviour: e.behaviour}
	name, text, _ := strings.Cut(e.signature, "(")
	f.Name = name
	end := strings.LastIndex(text, ") ")
	f.Returns = parseType(text[end+len(") "):])
	f.result = f.Returns.NotNull()
	if f.Returns == types.Any {
		f.result = dynamic
	}
	for param := range strings.SplitSeq(text[:end], ", ") {
		if param != "" {
			f.addParam(param)
		}
	}
	return f
}

func (f *Function) addParam(text string) {
	name, text, _ := strings.Cut(text, " ")
	name, optional := strings.CutSuffix(name, "?")
	text, variadic := strings.CutPrefix(text, "...")
	text, nullable := strings.CutSuffix(text, "|null")
	param := Param{Name: name, Type: parseType(text), Nullable: nullable}
	if optional {
		f.atMost = 1
	}
	if optional || variadic {
		f.Variadic = &param
	} else {
		f.Params = append(f.Params, param)
	}
}

func parseType(text string) *types.Type {
	keyword, inner, _ := strings.Cut(strings.TrimRight(text, ")"), "(")
	switch keyword {
	case "any":
		return types.Any
	case "string":
		return types.AnyString
	case "number":
		return types.AnyNumber
	case "bool":
		return types.AnyBool
	case "list":
		return types.ListOf(parseType(inner))
	case "set":
		return types.SetOf(parseType(inner))
	case "map":
		return types.MapOf(parseType(inner))
	}
	panic("funcs: the table names the unknown type " + text)
}

func fromSchema(ty cty.Type) *types.Type {
	if ty == cty.NilType {
		return types.Any
	}
	return types.FromCty(ty)
}
