package python

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// Str is Python's str of a known value.
func Str(value Value) string {
	if text, ok := value.(string); ok {
		return text
	}
	return Repr(value)
}

// Repr is Python's repr of a known value. That of a range or generator is only a likeness.
func Repr(value Value) string {
	switch value := value.(type) {
	case bool:
		if value {
			return "True"
		}
		return "False"
	case int64:
		return strconv.FormatInt(value, 10)
	case float64:
		return floatRepr(value)
	case string:
		return stringRepr(value)
	case *List:
		return listRepr(value)
	case *Dict:
		entries := make([]string, len(value.Keys))
		for i, key := range value.Keys {
			entries[i] = Repr(key) + ": " + Repr(value.Values[i])
		}
		return "{" + strings.Join(entries, ", ") + "}"
	}
	return TypeName(value)
}

func listRepr(list *List) string {
	if list.Kind == Generator || list.Kind == Range {
		return "<" + string(list.Kind) + " object>"
	}
	items := make([]string, len(list.Items))
	for i, item := range list.Items {
		items[i] = Repr(item)
	}
	inside := strings.Join(items, ", ")
	switch {
	case list.Kind == "":
		return "[" + inside + "]"
	case list.Kind != Tuple:
		return string(list.Kind) + "([" + inside + "])"
	case len(items) == 1:
		return "(" + inside + ",)"
	}
	return "(" + inside + ")"
}

func floatRepr(number float64) string {
	if size := math.Abs(number); size != 0 && (size < 1e-4 || size >= 1e16) {
		return strconv.FormatFloat(number, 'e', -1, 64)
	}
	text := strconv.FormatFloat(number, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}

func stringRepr(text string) string {
	quote := '\''
	if strings.Contains(text, "'") && !strings.Contains(text, `"`) {
		quote = '"'
	}
	var out strings.Builder
	out.WriteRune(quote)
	for _, r := range text {
		switch at := strings.IndexRune("\n\r\t", r); {
		case r == quote || r == '\\':
			out.WriteString(`\` + string(r))
		case at >= 0:
			out.WriteString(`\` + "nrt"[at:at+1])
		case unicode.IsPrint(r):
			out.WriteRune(r)
		case r < 0x100:
			fmt.Fprintf(&out, `\x%02x`, r)
		case r < 0x10000:
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			fmt.Fprintf(&out, `\U%08x`, r)
		}
	}
	out.WriteRune(quote)
	return out.String()
}

// JSON is Jinja's tojson of a known value: keys are sorted and HTML's marks escaped.
// A negative indent keeps it on one line.
func JSON(value Value, indent int) Value {
	encoder := jsonEncoder{indent: indent}
	encoder.value(value, 0)
	if encoder.instead != nil {
		return encoder.instead
	}
	return encoder.String()
}

type jsonEncoder struct {
	strings.Builder
	indent  int
	instead Value // Unknown or a Failure
}

func (e *jsonEncoder) value(value Value, depth int) {
	switch value := value.(type) {
	case nil:
		e.WriteString("null")
	case string:
		e.text(value)
	case *List:
		if value.Kind != "" && value.Kind != Tuple {
			e.instead = Failf("tojson cannot print a %s: put | list before it", value.Kind)
		}
		e.members("[]", len(value.Items), depth, func(i int) { e.value(value.Items[i], depth+1) })
	case *Dict:
		e.dict(value, depth)
	default:
		e.WriteString(strings.ToLower(Repr(value)))
	}
}

func (e *jsonEncoder) dict(dict *Dict, depth int) {
	keys := slices.Clone(dict.Keys)
	if !Sort(keys, func(key Value) Value { return key }, false) {
		e.instead = Unknown{}
	}
	e.members("{}", len(keys), depth, func(i int) {
		name, ok := keys[i].(string)
		if !ok {
			name, _ = JSON(keys[i], -1).(string)
		}
		e.text(name)
		e.WriteString(": ")
		member, _ := dict.Get(keys[i])
		e.value(member, depth+1)
	})
}

func (e *jsonEncoder) members(brackets string, count, depth int, member func(int)) {
	e.WriteByte(brackets[0])
	for i := range count {
		if i > 0 {
			e.WriteByte(',')
		}
		if e.indent >= 0 {
			e.newLine(depth + 1)
		} else if i > 0 {
			e.WriteByte(' ')
		}
		member(i)
	}
	if count > 0 && e.indent >= 0 {
		e.newLine(depth)
	}
	e.WriteByte(brackets[1])
}

func (e *jsonEncoder) newLine(depth int) {
	if !Fits(int64(depth), e.indent) || !Fits(1, e.Len()) {
		e.instead = Unknown{}
		return
	}
	e.WriteString("\n" + strings.Repeat(" ", depth*e.indent))
}

func (e *jsonEncoder) text(text string) {
	e.WriteByte('"')
	for _, r := range text {
		if at := strings.IndexRune("\"\\\n\r\t\b\f", r); at >= 0 {
			e.WriteString(`\` + `"\nrtbf`[at:at+1])
		} else if r >= ' ' && r < 0x7f && !strings.ContainsRune("<>&'", r) {
			e.WriteRune(r)
		} else {
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(e, `\u%04x`, unit)
			}
		}
	}
	e.WriteByte('"')
}
