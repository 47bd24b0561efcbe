package ignore

import (
	"slices"
	"strings"

	"tfls/analysis/internal/parse/jsontree"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

func (c *Comments) readJSON() {
	root, _ := jsontree.Parse(c.path, c.text, len(c.text)-len(strings.TrimPrefix(c.text, lexical.BOM)))
	root.Span = c.wholeFile()[0]
	c.readValue(&root, nil)
}

// readValue applies each "//" key to the object that holds it, and to
// the keys that lead there, which are a block's type and labels.
func (c *Comments) readValue(value *jsontree.Value, keys []syntax.Span) {
	if value.Kind == jsontree.Array {
		for i := range value.Items {
			c.readValue(&value.Items[i], keys)
		}
		return
	}
	for i := 0; i+1 < len(value.Items); i += 2 {
		key, member := &value.Items[i], &value.Items[i+1]
		if name, _ := key.Decode(); name != "//" {
			c.readValue(member, append(keys, key.Span))
			continue
		}
		for _, comment := range append([]jsontree.Value{*member}, member.Items...) {
			if comment.Kind == jsontree.String {
				c.comment(comment.Content(), func() []syntax.Span { return append(slices.Clone(keys), value.Span) })
			}
		}
	}
}
