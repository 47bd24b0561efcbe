package data

import (
	"net/url"
	"strconv"
	"strings"

	"tfls/analysis/internal/dialect/pulumi/yamltree"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// headerPointer is the path to every row of a CSV file. No key of another format encodes to it.
const headerPointer = "/%header/"

// IsKey reports whether a field was read from a data file, whose path is then that of its site's owner.
func IsKey(field *types.Field) bool {
	return field != nil && field.Site.Owner != nil && strings.HasPrefix(field.Site.Owner.Address, "/")
}

// KeyOf finds a field in the text of its data file. A key that comes through a YAML alias leads to the alias.
func KeyOf(field *types.Field, text string) syntax.Span {
	pointer := field.Site.Owner.Address
	if pointer == headerPointer {
		return columnOf(field.Name, text[:lexical.LineEnd(text, 0)])
	}
	// JSON is YAML too.
	node, span := yamltree.Parse(field.Site.Owner.Path, text).Root, syntax.Span{}
	for step := range strings.SplitSeq(pointer[1:]+url.PathEscape(field.Name), "/") {
		node = memberOf(node, step)
		if node == nil {
			break
		}
		if node.Key != nil {
			span = node.Key.Place(0, len(node.Key.Text))
		}
	}
	return span
}

func memberOf(node *yamltree.Node, step string) (member *yamltree.Node) {
	if node == nil {
		return nil
	}
	for i, item := range node.Items {
		if item.Key == nil && strconv.Itoa(i) == step || item.Key != nil && url.PathEscape(item.Key.Text) == step {
			member = item // of two equal keys, the last counts
		}
	}
	return member
}

func columnOf(name, header string) syntax.Span {
	start := 0
	for column := range strings.SplitSeq(header, ",") {
		if strings.Trim(column, "\"\r") == name {
			start += strings.Index(column, name)
			return syntax.Span{Start: start, End: start + len(name)}
		}
		start += len(column) + 1
	}
	return syntax.Span{}
}
