package jinja

import (
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/dialect/jinja/python"
	"tfls/analysis/internal/dialect/jinja/render"
	"tfls/analysis/internal/dialect/jinja/template"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

// suspect is a tag that is likely the cause of any error found on what it prints.
type suspect struct {
	// diagnostic takes the place of those errors. Without a code, it only adds its detail and fixes to the first.
	diagnostic diag.Diagnostic
	// within is the tag, with its quotes if it is a whole string.
	within syntax.Span
}

// reviewPrint looks for Python's notation in a printed value. It is false
// if the text is reported as broken, and so is best kept from the parser.
func (a *assembly) reviewPrint(piece render.Piece) bool {
	if piece.Expr == nil || !strings.HasPrefix(textAt(a.file.template.Text, piece.Source), "{{") {
		return true
	}
	tag := printTag{a.file, piece}
	switch frame := a.scanner.atEnd(a.text.String()); frame.context {
	case inCode:
		return a.reviewBare(tag)
	case inQuotes:
		quoted := widen(piece.Source)
		text := a.file.template.Text
		if frame.start == a.text.Len() && quoted.Start >= 0 && quoted.End <= len(text) && text[quoted.Start] == '"' &&
			text[quoted.End-1] == '"' {
			return tag.reviewWholeString(quoted)
		}
		return tag.reviewInString()
	case inHeredoc:
		tag.warnOfNotation(tag.fix("Print it as JSON", tag.Source, tag.toJSON()))
	}
	return true
}

func (a *assembly) reviewBare(tag printTag) bool {
	written, after := a.text.String(), a.after()
	if _, isText := tag.Value.(string); isText {
		if strings.IndexByte("=[,:(", a.before()) >= 0 && after != "" && strings.IndexByte("\r\n,])}#", after[0]) >= 0 && !tag.isJSON() {
			tag.suspectUnquoted()
		}
		return true
	}
	// True and None are fine as names and keys.
	inName := written != "" && (written[len(written)-1] == '.' || lexical.NameEnd("a"+written[len(written)-1:], 0) == 2) ||
		lexical.NameEnd(
			"a"+after[:min(len(after), 1)],
			0,
		) == 2 || lexical.StartsEquals(after) || strings.HasPrefix(after, ":") && a.before() != '?'
	if readsAsTerraform(tag.Value) || inName && !isCollection(tag.Value) {
		return true
	}
	d := tag.diagnostic(diag.JinjaPythonValue, "this prints Python's %s, which Terraform cannot read")
	d.Detail = "Jinja prints values as Python writes them. The tojson filter prints them in a form that Terraform reads."
	d.Fixes = []diag.Fix{tag.fix("Print it with | tojson", tag.Source, tag.toJSON())}
	d.Fixes[0].Safe = true
	a.file.report(d)
	return false
}

func isCollection(value python.Value) bool {
	switch value.(type) {
	case *python.List, *python.Dict:
		return true
	}
	return false
}

// readsAsTerraform reports whether Python's repr of a value is also a Terraform expression.
func readsAsTerraform(value python.Value) bool {
	unreadable := func(item python.Value) bool { return !readsAsTerraform(item) }
	switch value := value.(type) {
	case int64, float64:
		return true
	case string:
		return python.Repr(value)[0] == '"'
	case *python.List:
		return value.Kind == "" && !slices.ContainsFunc(value.Items, unreadable)
	case *python.Dict:
		return !slices.ContainsFunc(value.Keys, unreadable) && !slices.ContainsFunc(value.Values, unreadable)
	}
	return false
}

type printTag struct {
	file *File
	render.Piece
}

func (t printTag) reviewWholeString(quoted syntax.Span) bool {
	_, isText := t.Value.(string)
	_, isBool := t.Value.(bool)
	switch {
	case isText && t.isJSON() && strings.Contains(t.Text, `"`):
		d := t.diagnostic(diag.JinjaPythonValue, "this prints %s, whose quotes end the string around it")
		d.Detail = "The tojson filter prints its own quotes, so it needs none around it."
		d.Fixes = []diag.Fix{t.fix("Remove the quotes", quoted, textAt(t.file.template.Text, t.Source))}
		t.file.report(d)
		return false
	case isBool || t.Value == nil || isCollection(t.Value):
		fix := t.fix("Print it with | tojson, without the quotes", quoted, t.toJSON())
		d := t.diagnostic(diag.JinjaPythonValue, "the quotes make Python's %s one string, which does not fit here")
		d.Detail = "The tojson filter, without quotes around it, prints the value in a form that Terraform reads."
		d.Fixes = []diag.Fix{fix}
		t.file.suspects = append(t.file.suspects, suspect{d, quoted})
		t.warnOfNotation(fix)
	}
	return true
}

const escapeQuotes = ` | replace('\\', '\\\\') | replace('"', '\\"')`

func (t printTag) reviewInString() bool {
	if t.isJSON() && strings.Contains(t.Text, `"`) {
		d := t.diagnostic(diag.JinjaPythonValue, "this prints %s, whose quotes end the string around it")
		d.Fixes = []diag.Fix{t.fix("Escape the quotes", t.Source, t.filtered(escapeQuotes))}
		t.file.report(d)
		return false
	}
	if _, isText := t.Value.(string); isText {
		return true
	}
	var fixes []diag.Fix
	if _, isList := t.Value.(*python.List); isList {
		fixes = append(fixes, t.fix("Join the elements with commas", t.Source, t.filtered(" | join(',')")))
	}
	t.warnOfNotation(append(fixes, t.fix("Print it with | tojson", t.Source, t.filtered(t.jsonFilter()+escapeQuotes)))...)
	return true
}

// warnOfNotation is for a value inside a string. True and False are common there, and number lists are JSON.
func (t printTag) warnOfNotation(fixes ...diag.Fix) {
	if t.Value == nil || isCollection(t.Value) && !readsAsTerraform(t.Value) {
		d := t.diagnostic(diag.JinjaPythonText, "this puts Python's %s into the string")
		d.Detail = "Jinja prints values as Python writes them, and Terraform takes that as plain text."
		d.Fixes = fixes
		t.file.report(d)
	}
}

func (t printTag) suspectUnquoted() {
	d := diag.Diagnostic{Detail: "The tag prints a string without quotes, so Terraform reads " + shorten(t.Text) + " as an expression."}
	d.Fixes = []diag.Fix{t.fix("Print it with | tojson", t.Source, t.toJSON())}
	if !strings.Contains(t.Text, "\n") {
		t.file.suspects = append(t.file.suspects, suspect{d, t.Source})
	}
}

func (t printTag) diagnostic(code *diag.Code, format string) diag.Diagnostic {
	return code.At(t.file.path, t.Source, format, shorten(t.Text))
}

func shorten(text string) string {
	const most = 40
	line, _, _ := strings.Cut(text[:min(len(text), 4*most+1)], "\n")
	if runes := []rune(line); len(runes) > most || len(line) < len(text) {
		return string(runes[:min(len(runes), most)]) + "…"
	}
	return text
}

func (t printTag) fix(title string, span syntax.Span, text string) diag.Fix {
	return diag.Fix{Title: title, Edits: []syntax.Edit{{Location: syntax.Location{Path: t.file.path, Span: span}, Text: text}}}
}

func (t printTag) isJSON() bool {
	filter, ok := t.Expr.(*template.Filter)
	return ok && filter.Name == "tojson"
}

func (t printTag) jsonFilter() string {
	if list, ok := t.Value.(*python.List); ok && list.Kind != "" && list.Kind != python.Tuple {
		return " | list | tojson"
	}
	return " | tojson"
}

func (t printTag) toJSON() string { return t.filtered(t.jsonFilter()) }

// filtered returns the tag with filters applied to the whole of its expression.
func (t printTag) filtered(filters string) string {
	text, span := t.file.template.Text, t.Expr.Range()
	expr := textAt(text, span)
	if bindsLoosely(t.Expr, expr) {
		expr = "(" + expr + ")"
	}
	return text[t.Source.Start:span.Start] + expr + filters + text[span.End:t.Source.End]
}

func bindsLoosely(expr template.Expr, text string) bool {
	switch expr := expr.(type) {
	case *template.Unary, *template.Binary, *template.Conditional:
		return true
	case *template.Filter:
		return expr.Test
	case *template.Sequence:
		return expr.Tuple && (len(expr.Items) > 0 || text != "()")
	}
	return false
}
