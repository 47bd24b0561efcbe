package python

import (
	"fmt"
	"strconv"
	"strings"
)

// Percent is `format % operand` of known values.
func Percent(format string, operand Value) Value {
	values := []Value{operand}
	if tuple, ok := operand.(*List); ok && tuple.Kind == Tuple {
		values = tuple.Items
	}
	var out strings.Builder
	for Fits(1, out.Len()) {
		before, rest, found := strings.Cut(format, "%")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		format, found = strings.CutPrefix(rest, "%")
		if found {
			out.WriteByte('%')
			continue
		}
		var value Value = Unknown{}
		if key, tail, named := strings.Cut(rest, ")"); named && strings.HasPrefix(key, "(") {
			if member, ok := Index(operand, key[1:]); ok {
				value, rest = member, tail
			}
		} else if len(values) > 0 {
			value, values = values[0], values[1:]
		}
		verb := strings.TrimLeft(rest, "-+ 0123456789.")
		if verb == "" {
			break
		}
		text, ok := convert(rest[:len(rest)-len(verb)], verb[0], value)
		if !ok {
			break
		}
		out.WriteString(text)
		format = verb[1:]
	}
	return Unknown{}
}

// convert prints one value with the flags, width and precision that C, Go and Python share.
func convert(flags string, verb byte, value Value) (string, bool) {
	const longestFlags = 5
	integer, isInteger := Integer(value)
	float, isNumber := Float(value)
	var text string
	switch {
	case !IsData(value) || len(flags) > longestFlags:
		return "", false
	case verb == 's':
		text = fmt.Sprintf("%"+strings.TrimLeft(flags, "0")+"s", Str(value))
	case verb == 'r':
		text = fmt.Sprintf("%"+strings.TrimLeft(flags, "0")+"s", Repr(value))
	case isInteger && strings.IndexByte("dxXo", verb) >= 0:
		text = fmt.Sprintf("%"+flags+string(verb), integer)
	case isNumber && (verb == 'f' || verb == 'e'):
		text = fmt.Sprintf("%"+flags+string(verb), float)
	default:
		return "", false
	}
	return text, !strings.HasPrefix(text, "%!")
}

// formatMethod is str.format.
func formatMethod(format string, arguments *Arguments) Value {
	var out strings.Builder
	for next := 0; Fits(1, out.Len()); {
		at := strings.IndexAny(format, "{}")
		if at < 0 {
			return out.String() + format
		}
		out.WriteString(format[:at])
		if at+1 < len(format) && format[at+1] == format[at] {
			out.WriteByte(format[at])
			format = format[at+2:]
			continue
		}
		field, rest, closed := strings.Cut(format[at+1:], "}")
		name, specification, _ := strings.Cut(field, ":")
		if name == "" {
			name = strconv.Itoa(next)
			next++
		}
		value, found := arguments.Named.Get(name)
		if position, err := strconv.ParseInt(name, 10, 64); err == nil {
			value, found = Index(NewList(arguments.Positional...), position)
		}
		text, ok := formatField(specification, value)
		if !closed || !found || !ok || format[at] == '}' {
			break
		}
		out.WriteString(text)
		format = rest
	}
	return Unknown{}
}

func formatField(specification string, value Value) (string, bool) {
	if specification == "" {
		return Str(value), true
	}
	verb := strings.TrimLeft(specification, "0123456789.")
	flags := specification[:len(specification)-len(verb)]
	if _, isInteger := value.(int64); isInteger && verb == "" {
		verb = "d"
	}
	if len(verb) != 1 || verb == "s" {
		return "", false
	}
	return convert(flags, verb[0], value)
}
