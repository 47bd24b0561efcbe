package pulumi

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/internal/parse/jsontree"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

// PrepareRename returns the span of the name at a place, or why it cannot be renamed.
func (p *Program) PrepareRename(path string, offset int) (syntax.Span, error) {
	d, span := p.declarationAt(path, offset)
	switch {
	case d == nil:
		return span, errors.New("only a config key, variable or resource can be renamed")
	case d.kind == configKind && strings.Contains(d.name, ":"):
		return span, fmt.Errorf("the config key %q belongs to another namespace", d.name)
	case d.kind == configKind && p.configIsOpen():
		return span, fmt.Errorf("the config key %q may also be set where tfls does not look", d.name)
	}
	for _, file := range p.files() {
		if file.MayHide(d.name) || file == p.program && d.value != nil && file.Broken(d.value.Whole()) {
			return span, fmt.Errorf("fix the syntax error in %s first", filepath.Base(file.Path))
		}
	}
	return span, nil
}

// Rename renames a config key, variable or resource everywhere. A resource keeps the
// name under which it is deployed, since Pulumi would otherwise replace it.
func (p *Program) Rename(path string, offset int, name string) ([]syntax.Edit, error) {
	if _, err := p.PrepareRename(path, offset); err != nil {
		return nil, err
	}
	d, _ := p.declarationAt(path, offset)
	switch taken := p.byName[name]; {
	case name == d.name:
		return nil, nil
	case !isPlainWord(name) || strings.ContainsAny(name, ":/") || name == "pulumi":
		return nil, fmt.Errorf("%q cannot be a name: start with a letter, use letters, digits, _ and -, and avoid reserved words", name)
	case taken != nil:
		return nil, fmt.Errorf("the name %q is already that of a %s", name, taken.kind)
	}
	var edits []syntax.Edit
	for _, place := range p.occurrences(d, true) {
		edits = append(edits, syntax.Edit{Location: place, Text: name})
	}
	if d.kind == resourceKind && d.value.Get("name") == nil && len(d.value.Entries()) > 0 {
		edits = append(edits, p.keepName(d))
	}
	slices.SortFunc(edits, func(a, b syntax.Edit) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Span.Start, b.Span.Start))
	})
	return edits, nil
}

// keepName sets `name` before a resource's first key.
func (p *Program) keepName(d *declaration) syntax.Edit {
	text, first := p.program.Text, d.value.Items[0].Key
	line := text[first.Start-columnOf(text, first.Start) : first.Start]
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	at, gap := first.Start-len(line)+len(indent), lexical.Newline(text)+indent
	deployed := strings.ReplaceAll(d.name, "$", "$$")
	entry := "name: " + scalarText(deployed)
	if d.value.Flow {
		entry = `"name": ` + jsontree.Quote(deployed) + ","
		if line != indent {
			at, gap = first.Start, " "
		}
	}
	return syntax.Edit{Location: syntax.Location{Path: p.program.Path, Span: syntax.Span{Start: at, End: at}}, Text: entry + gap}
}
