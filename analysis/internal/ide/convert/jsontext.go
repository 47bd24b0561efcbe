package convert

import (
	"encoding/json"
	"strings"
)

// A JSON value under construction is nil, a bool, a json.Number, a string, an array or an *object.
type (
	array  []any
	member struct {
		key   string
		value any
	}
	// object keeps its keys in order, which Terraform reads blocks in.
	object struct {
		members []member
		index   map[string]int
	}
)

func (o *object) set(key string, value any) {
	if i, found := o.index[key]; found {
		o.members[i].value = value
		return
	}
	if o.index == nil {
		o.index = map[string]int{}
	}
	o.index[key], o.members = len(o.members), append(o.members, member{key, value})
}

func (o *object) get(key string) (any, bool) {
	i, found := o.index[key]
	if !found {
		return nil, false
	}
	return o.members[i].value, true
}

// addBlock puts a body under a path of keys. A second body there makes an array, so no key is repeated.
func (o *object) addBlock(keys []string, body any, inArray bool) {
	existing, found := o.get(keys[0])
	if len(keys) > 1 {
		level, ok := existing.(*object)
		if !ok {
			level = &object{}
			o.set(keys[0], level)
		}
		level.addBlock(keys[1:], body, inArray)
		return
	}
	_, isSplit := body.(array)
	switch bodies, isArray := existing.(array); {
	case isArray:
		body = append(bodies, body)
	case found:
		body = array{existing, body}
	case inArray || isSplit:
		body = array{body}
	}
	o.set(keys[0], body)
}

type jsonWriter struct{ strings.Builder }

func jsonText(value any) string {
	var w jsonWriter
	w.value(value, "\n")
	return w.String() + "\n"
}

func (w *jsonWriter) value(value any, newline string) {
	switch value := value.(type) {
	case array:
		w.items("[]", len(value), newline, func(i int, newline string) { w.value(value[i], newline) })
	case *object:
		w.items("{}", len(value.members), newline, func(i int, newline string) {
			w.value(value.members[i].key, newline)
			w.WriteString(": ")
			w.value(value.members[i].value, newline)
		})
	default:
		var scalar strings.Builder
		encoder := json.NewEncoder(&scalar)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(value) // only an invalid number fails, and the result is parsed before it is used
		w.WriteString(strings.TrimSuffix(scalar.String(), "\n"))
	}
}

func (w *jsonWriter) items(brackets string, count int, newline string, write func(i int, newline string)) {
	w.WriteByte(brackets[0])
	for i := range count {
		w.WriteString(newline + "  ")
		write(i, newline+"  ")
		if i+1 < count {
			w.WriteByte(',')
		} else {
			w.WriteString(newline)
		}
	}
	w.WriteByte(brackets[1])
}
