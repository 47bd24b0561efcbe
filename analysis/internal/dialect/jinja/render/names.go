package render

import (
	"fmt"
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/dialect/jinja/python"
	"tfls/analysis/internal/dialect/jinja/template"
)

// All that Jinja 3.1 has, whether modelled or not.
var (
	ownFilters = strings.Fields(textFilters + numberFilters + sequenceFilters + otherFilters +
		"attr d default filesizeformat groupby pprint random slice striptags truncate urlencode urlize wordcount wordwrap xmlattr")
	ownTests = strings.Fields(`!= < <= == > >= boolean callable defined divisibleby eq equalto escaped even false filter float ge greaterthan
		gt in integer iterable le lessthan lower lt mapping ne none number odd sameas sequence string test true undefined upper`)
	// ownObjects have attributes. Jinjaform adds aws.
	ownObjects = strings.Fields("aws lipsum self loop caller")
)

// exists reports a filter or test that neither Jinja nor the project has.
func (r *renderer) exists(e *template.Filter) bool {
	noun, own := "filter", ownFilters
	if e.Test {
		noun, own = "test", ownTests
	}
	if r.Additions == nil || r.Additions[e.Name] || e.Name == "" || slices.Contains(own, e.Name) {
		return true
	}
	fault := template.Fault{Span: e.Span, Summary: fmt.Sprintf("neither Jinja nor .jinja/%ss has a %s %q", noun, noun, e.Name)}
	if near := diag.Nearest(e.Name, own); near != "" {
		fault.Detail = fmt.Sprintf("Did you mean %q?", near)
	}
	r.report(Fault{fault, true})
	return false
}

// foreignAttribute finds a read such as local.name. Its first name can only be
// an environment variable, which is a string and so has no such attribute.
func (r *renderer) foreignAttribute(e *template.Attribute) *undefined {
	root, ok := e.Source.(*template.Name)
	if !ok || r.Additions == nil || r.Additions[root.Name] || slices.Contains(ownObjects, root.Name) || e.Name == "" ||
		python.HasAttribute("", e.Name) {
		return nil
	}
	if _, set := r.scope.get(root.Name); set || r.lookUp(root.Name) != unknown {
		return nil
	}
	return &undefined{Missing{
		Summary: fmt.Sprintf("%s.%s has no value when this template is rendered", root.Name, e.Name),
		Detail:  "Of Terraform's names a tag can read only var.NAME. Write any other outside the tag.",
	}, e.Span}
}
