package pulumi

import (
	"slices"
	"strings"

	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// Hover describes what is written at a span.
type Hover struct {
	Span syntax.Span
	// Signature names the thing and its type, as plain text.
	Signature string
	// Doc is Markdown from a schema, or plain text from the project if Plain is set.
	Doc   string
	Plain bool
}

// propertiesShown is the most properties in a hover.
const propertiesShown = 30

// declarationAt returns the declaration whose name is written at a place, and that name's span.
func (p *Program) declarationAt(path string, offset int) (*declaration, syntax.Span) {
	for _, d := range p.declarations {
		for _, place := range p.occurrences(d, true) {
			if place.Path == path && place.Span.Touches(offset) {
				return d, place.Span
			}
		}
	}
	return nil, syntax.Span{}
}

func (p *Program) occurrences(d *declaration, withSites bool) []syntax.Location {
	var places []syntax.Location
	if withSites {
		places = slices.Clone(d.sites)
	}
	for _, use := range d.uses {
		places = append(places, syntax.Location{Path: p.program.Path, Span: use.Span})
	}
	return places
}

func (p *Program) noteAt(path string, offset int) *note {
	if i := slices.IndexFunc(p.notes, func(n note) bool { return n.Touches(offset) }); i >= 0 && path == p.program.Path {
		return &p.notes[i]
	}
	return nil
}

// Hover returns false where there is nothing to say.
func (p *Program) Hover(path string, offset int) (Hover, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if d, span := p.declarationAt(path, offset); d != nil {
		return Hover{Span: span, Signature: p.signature(d.kind.String()+" "+d.name, d.typ), Doc: d.doc, Plain: d.kind == configKind}, true
	}
	if n := p.noteAt(path, offset); n != nil {
		return Hover{Span: n.Span, Signature: p.signature(n.title, n.typ), Doc: n.doc}, true
	}
	return Hover{}, false
}

// signature formats a type, with a constant's value, an enum's members or a named type's properties.
func (u *universe) signature(title string, t *types.Type) string {
	if t == nil {
		return title
	}
	title += ": " + describe(t)
	if value, ok := t.ValueText(80); ok && t.Kind().IsPrimitive() {
		title += " = " + value
	}
	if t.Marks()&types.Sensitive != 0 {
		title += " (secret)"
	}
	for t.Kind() == types.List {
		t = t.Elem()
	}
	lines := []string{title}
	switch u.formOf(t) {
	case enumForm:
		for _, member := range enumTexts(u.definitions[t.Label()].spec) {
			lines = append(lines, "  - "+member)
		}
	case objectForm, resourceForm:
		fields, _ := u.unfold(t).Fields()
		for _, field := range fields {
			lines = append(lines, "  "+field.Name+map[bool]string{true: "?"}[field.Optional]+": "+describe(field.Type))
		}
	}
	if len(lines) > propertiesShown+1 {
		lines = append(lines[:propertiesShown+1], "  …")
	}
	return strings.Join(lines, "\n")
}

// Definition returns where the name at a place is declared. A key that only stacks set has several places.
func (p *Program) Definition(path string, offset int) (from syntax.Span, places []syntax.Location) {
	if d, span := p.declarationAt(path, offset); d != nil && d.value != nil {
		return span, d.sites[:1:1]
	} else if d != nil {
		return span, slices.Clone(d.sites)
	}
	if n := p.noteAt(path, offset); n != nil && n.origin != nil {
		return n.Span, []syntax.Location{*n.origin}
	}
	return syntax.Span{}, nil
}

// References returns the uses of the name at a place, with or without where it is declared and set.
func (p *Program) References(path string, offset int, withDeclaration bool) []syntax.Location {
	d, _ := p.declarationAt(path, offset)
	if d == nil {
		return nil
	}
	return p.occurrences(d, withDeclaration)
}

// Symbol is an entry of the outline.
type Symbol struct {
	Name, Detail string
	Section      string // config, variables, resources or outputs
	Span, Head   syntax.Span
}

// Symbols lists what a file declares, in order.
func (p *Program) Symbols(path string) []Symbol {
	var symbols []Symbol
	for _, file := range p.files() {
		for _, section := range file.Root.Entries() {
			name := strings.Replace(strings.ToLower(section.Key.Text), "configuration", "config", 1)
			if file.Path != path || !slices.Contains([]string{"config", "variables", "resources", "outputs"}, name) {
				continue
			}
			for _, entry := range section.Entries() {
				symbol := Symbol{Name: entry.Key.Text, Section: name, Span: entry.Whole(), Head: entry.Key.Span}
				if d := p.byName[p.ownKey(symbol.Name)]; d != nil && name != "outputs" {
					symbol.Detail = describe(d.typ)
				}
				if strings.TrimSpace(symbol.Name) != "" {
					symbols = append(symbols, symbol)
				}
			}
		}
	}
	return symbols
}

// CommentPlace returns an offset, at or before the given one, above whose line a comment would not become part of a scalar.
func (p *Project) CommentPlace(path string, offset int) int {
	for _, file := range p.files() {
		for n := file.Root; file.Path == path && n != nil; {
			i := slices.IndexFunc(n.Items, func(item *node) bool { return item.Touches(offset) })
			if i >= 0 {
				n = n.Items[i]
			} else if len(n.Items) == 0 && n.Touches(offset) {
				return n.Whole().Start
			} else {
				break
			}
		}
	}
	return offset
}
