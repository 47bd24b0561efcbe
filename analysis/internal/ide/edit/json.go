package edit

import (
	"strings"

	"tfls/analysis/internal/parse/jsontree"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

// EscapeJSON is jsontree.Quote without the quotes.
func EscapeJSON(text string) string {
	quoted := jsontree.Quote(text)
	return quoted[1 : len(quoted)-1]
}

func (m Member) json() string { return jsontree.Quote(m.Name) + ": " + m.Value }

// JSONObject writes an object on one line.
func JSONObject(members ...Member) string {
	if len(members) == 0 {
		return "{}"
	}
	return "{ " + joinMembers(members, ", ") + " }"
}

func joinMembers(members []Member, separator string) string {
	texts := make([]string, len(members))
	for i, m := range members {
		texts[i] = m.json()
	}
	return strings.Join(texts, separator)
}

// JSONObjectAt returns the object with a span, or the root for the span of the whole file. It is nil if there is none.
func JSONObjectAt(file *syntax.File, span syntax.Span) *jsontree.Value {
	root, _ := jsontree.Parse(file.Path, file.Text, lexical.LineStart(file.Text, 0))
	value := &root
	for value != nil && !span.Covers(value.Span) {
		value = jsonChild(value, span)
	}
	if value == nil || value.Kind != jsontree.Object || value.Broken {
		return nil
	}
	return value
}

func jsonChild(value *jsontree.Value, span syntax.Span) *jsontree.Value {
	for i := range value.Items {
		if value.Items[i].Covers(span) {
			return &value.Items[i]
		}
	}
	return nil
}

// JSONMember returns the value of an object's key, or nil.
func JSONMember(object *jsontree.Value, name string) *jsontree.Value {
	for i := 0; i+1 < len(object.Items); i += 2 {
		if key, _ := object.Items[i].Decode(); key == name {
			return &object.Items[i+1]
		}
	}
	return nil
}

// AddToJSONBody adds members to the object that a body was read from.
func AddToJSONBody(file *syntax.File, body *syntax.Body, members []Member) []syntax.Edit {
	return AddToJSON(file, JSONObjectAt(file, body.Span), members...)
}

// AddToJSON adds members to the end of an object, which may be nil, each on a line of its own if the last one is.
func AddToJSON(file *syntax.File, object *jsontree.Value, members ...Member) []syntax.Edit {
	if object == nil {
		return nil
	}
	n := len(object.Items)
	if n == 0 {
		return Replace(file, object.Span, JSONObject(members...))
	}
	separator := ", "
	if key := object.Items[n-2]; StartsLine(file.Text, key.Start) {
		separator = "," + lexical.Newline(file.Text) + lexical.IndentAt(file.Text, key.Start)
	}
	return Insert(file, object.Items[n-1].End, separator+joinMembers(members, separator))
}

// DeclareInJSON adds a member under a top-level key, such as "variable", and the key too if need be.
func DeclareInJSON(file *syntax.File, key string, m Member) []syntax.Edit {
	root := JSONObjectAt(file, syntax.Span{End: len(file.Text)})
	if root == nil {
		return nil
	}
	switch group := JSONMember(root, key); {
	case group == nil:
		return AddToJSON(file, root, Member{key, JSONObject(m)})
	case group.Kind == jsontree.Array && len(group.Items) > 0:
		return Insert(file, group.Items[len(group.Items)-1].End, ", "+JSONObject(m))
	default:
		return AddToJSON(file, JSONObjectAt(file, group.Span), m)
	}
}

// removeFromJSON deletes the member or element with a span, its comma, and the levels above that hold nothing else.
func removeFromJSON(file *syntax.File, span syntax.Span) (edits []syntax.Edit) {
	root, faults := jsontree.Parse(file.Path, file.Text, lexical.LineStart(file.Text, 0))
	if len(faults) > 0 {
		return nil
	}
	removal := syntax.Span{Start: root.Start + 1, End: root.End - 1}
	for value := &root; value != nil; value = jsonChild(value, span) {
		entries := jsonEntries(value)
		for i, entry := range entries {
			switch {
			case !entry.Covers(span):
			case i+1 < len(entries):
				removal = syntax.Span{Start: entry.Start, End: entries[i+1].Start}
			case i > 0:
				removal = syntax.Span{Start: entries[i-1].End, End: entry.End}
			}
			if entry == span {
				return Replace(file, removal, "")
			}
		}
	}
	return nil
}

// jsonEntries returns the spans of an array's elements or an object's members.
func jsonEntries(value *jsontree.Value) (entries []syntax.Span) {
	for i, item := range value.Items {
		if value.Kind == jsontree.Object && i%2 == 1 {
			entries[len(entries)-1].End = item.End
		} else {
			entries = append(entries, item.Span)
		}
	}
	return entries
}
