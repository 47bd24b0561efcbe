package pulumi

import (
	"strconv"
	"strings"
	"unicode"

	"tfls/analysis/types"
	"tfls/schema/pulumi"
)

// namesShown is the most names that a message lists.
const namesShown = 8

// describe formats a type in Pulumi's words.
func describe(t *types.Type) string { return describeTo(t, 3) }

func describeTo(t *types.Type, depth int) string {
	kind := t.Kind()
	switch {
	case t.Label() != nil:
		return t.Label().Name
	case kind == types.Unknown:
		return "any"
	case kind == types.Bool:
		return "boolean"
	case kind.IsPrimitive() || kind == types.Null:
		return t.String()
	case depth == 0:
		return "…"
	case kind == types.Map:
		return "Map<" + describeTo(t.Rest(), depth-1) + ">"
	case kind.IsSequence():
		return "List<" + describeItems(t, depth-1) + ">"
	}
	fields, _ := t.Fields()
	var names []string
	for _, field := range fields[:min(len(fields), namesShown+1)] {
		names = append(names, field.Name+": "+describeTo(field.Type, depth-1))
	}
	return "{" + shortList(names, ", ") + "}"
}

func describeItems(list *types.Type, depth int) string {
	items, listed := list.Items()
	if !listed {
		return describeTo(list.Elem(), depth)
	}
	var names []string
	seen := map[string]bool{}
	for _, item := range items[:min(len(items), 4*namesShown)] {
		if name := describeTo(item, depth); !seen[name] {
			seen[name], names = true, append(names, name)
		}
	}
	if len(names) == 0 {
		return "any"
	}
	return shortList(names, " | ")
}

// describeValue is describe with the value of a constant that is no secret.
func describeValue(t *types.Type) string {
	if text, ok := t.ValueText(40); ok && t.Kind().IsPrimitive() {
		return "the " + describe(t) + " " + text
	}
	return describe(t)
}

func shortList(names []string, separator string) string {
	if len(names) > namesShown {
		names = append(names[:namesShown:namesShown], "…")
	}
	return strings.Join(names, separator)
}

// enumText formats a member of an enum as types.Type.AsString does a constant.
func enumText(member pulumi.EnumValue) string {
	switch value := member.Value.(type) {
	case string:
		return value
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case bool:
		return strconv.FormatBool(value)
	}
	return ""
}

func enumTexts(spec *pulumi.Spec) []string {
	texts := make([]string, len(spec.Enum))
	for i, member := range spec.Enum {
		texts[i] = enumText(member)
	}
	return texts
}

func capital(text string) string {
	runes := []rune(text)
	runes[0] = unicode.ToUpper(runes[0])
	return string(runes)
}
