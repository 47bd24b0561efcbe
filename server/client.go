package server

import (
	"slices"
	"strings"
)

// client is the capabilities that the client announced. They are looked up by
// their dotted names in the specification, as any level may be absent.
type client struct{ capabilities any }

func (c client) value(name string) any {
	value := c.capabilities
	for key := range strings.SplitSeq(name, ".") {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	return value
}

// has reports whether a capability is present and not false.
func (c client) has(name string) bool {
	value := c.value(name)
	return value != nil && value != false
}

// lists reports whether a capability is a list that holds the item: a string, or a number as float64.
func (c client) lists(name string, item any) bool {
	items, _ := c.value(name).([]any)
	return slices.Contains(items, item)
}

// prefersMarkdown reports whether Markdown comes before plain text in a capability that lists formats, best first.
func (c client) prefersMarkdown(name string) bool {
	formats, _ := c.value(name).([]any)
	first := slices.IndexFunc(formats, func(format any) bool { return format == "markdown" || format == "plaintext" })
	return first >= 0 && formats[first] == "markdown"
}
