package types

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

func (k Kind) noun() string {
	return [...]string{"unknown", "null", "string", "number", "bool", "list", "set", "map", "tuple", "object", "tuple", "object", "choice"}[k]
}

// String formats the type on one line, in Terraform's syntax as far as that goes.
// A sequence of unknown length is `tuple([T, ...])`, an object with unknown
// names `object({[key] = T})`, an attribute that may be absent `name? = T`,
// and a choice `A | B`. A resource or module shows as its name.
func (t *Type) String() string { return t.print(printer{width: 200, room: 2000}) }

// Brief is String cut down to fit in a message.
func (t *Type) Brief() string {
	const longest = 100
	text := t.print(printer{width: 4, room: 8})
	for room := 4; len(text) > longest && room > 1; room-- {
		text = t.print(printer{width: room, room: room})
	}
	return text
}

// Contrast formats two types briefly. If that makes them look alike, it adds where they first differ.
func Contrast(a, b *Type) string {
	text := a.Brief() + " and " + b.Brief()
	var at Fault
	for a.Brief() == b.Brief() {
		var step Step
		step, a, b = differingParts(a, b)
		if a == nil && b == nil {
			return text
		}
		at.Path = append(at.Path, step)
		if a == nil || b == nil {
			return text + ", of which only one has " + at.Where()
		}
	}
	if len(at.Path) == 0 {
		return text
	}
	return text + ", which at " + at.Where() + " are " + a.Brief() + " and " + b.Brief()
}

// differingParts finds the first member in which two types of one kind differ. One that lacks it gives nil.
func differingParts(a, b *Type) (step Step, inA, inB *Type) {
	member := func(t *Type, name string) *Type {
		if field := t.Field(name); field != nil {
			return field.Type
		}
		return nil
	}
	switch {
	case a.kind != b.kind:
	case a.kind == Object:
		for _, name := range slices.Concat(a.FieldNames(), b.FieldNames()) {
			if x, y := member(a, name), member(b, name); x == nil || y == nil || x.String() != y.String() {
				return Step{Name: name}, x, y
			}
		}
	case a.kind == Tuple:
		for i := range min(len(a.items), len(b.items)) {
			if a.items[i].String() != b.items[i].String() {
				return Step{Index: i}, a.items[i], b.items[i]
			}
		}
	case a.elem != nil && b.elem != nil:
		return Step{Index: -1}, a.elem, b.elem
	}
	return Step{}, nil, nil
}

// Pretty formats the type over several lines, opening up a named type at the top.
// It shows at most limit attributes in all, and says how many it leaves out.
func (t *Type) Pretty(limit int) string {
	return t.print(printer{width: limit, room: limit, multiline: true})
}

// PrettyLeading is Pretty that shows first, in their order, the named attributes of an object.
func (t *Type) PrettyLeading(limit int, names []string) string {
	return t.print(printer{width: limit, room: limit, multiline: true, leading: names})
}

// Describe is Brief with the value of a constant that may be shown.
func (t *Type) Describe() string {
	if value, ok := t.ValueText(40); ok && t.kind.IsPrimitive() && !t.IsNull() {
		return "the " + t.kind.noun() + " " + value
	}
	return t.Brief()
}

// ValueText formats a constant as HCL, cut to about limit bytes. A secret has no text.
func (t *Type) ValueText(limit int) (string, bool) {
	if _, ok := t.Value(); !ok || t.HoldsSecret() {
		return "", false
	}
	var out strings.Builder
	t.writeValue(&out, limit)
	text := out.String()
	if len(text) <= limit {
		return text, true
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit] + "…", true
}

var templateEscaper = strings.NewReplacer("${", "$${", "%{", "%%{")

func (t *Type) writeValue(out *strings.Builder, limit int) {
	text, _ := t.AsString()
	switch {
	case out.Len() > limit:
	case t.IsNull():
		out.WriteString("null")
	case t.kind == String:
		out.WriteString(templateEscaper.Replace(strconv.Quote(text)))
	case t.kind.IsPrimitive():
		out.WriteString(text)
	case t.kind.IsSequence():
		out.WriteString("[")
		for i, item := range t.items {
			separate(out, i)
			item.writeValue(out, limit)
		}
		out.WriteString("]")
	default:
		out.WriteString("{")
		for i, field := range t.fields {
			separate(out, i)
			out.WriteString(fieldName(field.Name) + " = ")
			field.Type.writeValue(out, limit)
		}
		out.WriteString("}")
	}
}

func separate(out *strings.Builder, i int) {
	if i > 0 {
		out.WriteString(", ")
	}
}

type printer struct {
	out       *strings.Builder
	width     int // members shown of one object or tuple
	room      int // members shown in all
	multiline bool
	level     int
	leading   []string // attributes that the outermost object shows first
	secret    bool     // within a value that must not be shown
}

func (t *Type) print(p printer) string {
	p.out = &strings.Builder{}
	p.write(t)
	return p.out.String()
}

func (p *printer) write(t *Type) {
	if t.IsSecret() && !p.secret {
		p.secret = true
		defer func() { p.secret = false }()
	}
	switch {
	case t.label != nil && t.label.Name != "" && (!p.multiline || p.out.Len() > 0 || !t.kind.IsMapping()):
		p.out.WriteString(t.label.Name)
	case t.kind == Unknown && t.reason == Untyped:
		p.out.WriteString("any")
	case t.kind == List || t.kind == Set || t.kind == Map:
		p.wrap(t.kind.noun()+"(", t.elem, ")")
	case t.kind == Seq:
		p.wrap("tuple([", t.elem, ", ...])")
	case t.kind == Tuple:
		p.tuple(t)
	case t.kind == Object || t.kind == Dict:
		p.object(t)
	case t.kind == Union:
		for i, choice := range t.items {
			if i > 0 {
				p.out.WriteString(" | ")
			}
			p.write(choice)
		}
	default:
		p.out.WriteString(t.kind.noun())
	}
}

func (p *printer) wrap(before string, t *Type, after string) {
	p.out.WriteString(before)
	p.write(t)
	p.out.WriteString(after)
}

func (p *printer) tuple(t *Type) {
	p.out.WriteString("tuple([")
	for i, item := range t.items {
		separate(p.out, i)
		p.room--
		if i >= p.width || p.room < 0 {
			fmt.Fprintf(p.out, "… %d more", len(t.items)-i)
			break
		}
		p.write(item)
	}
	p.out.WriteString("])")
}

func (p *printer) object(t *Type) {
	fields := t.fields
	if t.kind == Dict && t.flags&listed != 0 {
		fields = nil
	}
	if p.level == 0 && len(p.leading) > 0 {
		fields = leadWith(fields, p.leading)
	}
	shown := max(0, min(len(fields), p.width, p.room))
	// Room goes to an object's own attributes before it goes to theirs.
	p.room -= shown
	p.out.WriteString("object({")
	p.level++
	for i, field := range fields[:shown] {
		p.next(i)
		name := fieldName(field.Name)
		if p.secret && field.IsComputed() {
			name = "(sensitive)"
		}
		if field.Optional {
			name += "?"
		}
		p.wrap(name+" = ", field.Type, "")
	}
	entries := shown
	if shown < len(fields) {
		p.next(entries)
		fmt.Fprintf(p.out, "… %d more", len(fields)-shown)
		entries++
	}
	if t.kind == Dict {
		p.next(entries)
		p.wrap("[key] = ", t.elem, "")
		entries++
	}
	p.level--
	if p.multiline && entries > 0 {
		p.next(0)
	}
	p.out.WriteString("})")
}

func leadWith(fields []Field, names []string) []Field {
	rank := func(field Field) int {
		if i := slices.Index(names, field.Name); i >= 0 {
			return i
		}
		return len(names)
	}
	return slices.SortedStableFunc(slices.Values(fields), func(a, b Field) int { return rank(a) - rank(b) })
}

func (p *printer) next(i int) {
	if p.multiline {
		p.out.WriteString("\n" + strings.Repeat("  ", p.level))
	} else {
		separate(p.out, i)
	}
}

func fieldName(name string) string {
	for i, r := range name {
		if !unicode.IsLetter(r) && r != '_' && (i == 0 || !unicode.IsDigit(r) && r != '-') {
			return strconv.Quote(name)
		}
	}
	if name == "" {
		return `""`
	}
	return name
}

func attributeList(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = strconv.Quote(name)
	}
	if len(names) == 1 {
		return "attribute " + quoted[0]
	}
	return "attributes " + strings.Join(quoted, ", ")
}
