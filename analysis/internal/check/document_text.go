package check

import (
	"fmt"
	"path/filepath"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang/cloud"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// checkEncoded checks the JSON in a string, wherever its text comes from.
func (c *bodyChecker) checkEncoded(part documentPart) {
	switch expr := unwrap(part.expr).(type) {
	case *syntax.Call:
		if len(expr.Args) > 0 && !expr.Expand && c.checkEncodingCall(expr, part) {
			return
		}
	case *syntax.GetAttr:
		if read := c.renderedFile(expr); read != nil {
			c.checkDocumentFile(read, unknown, expr.Span, part)
			return
		}
	case *syntax.Conditional:
		for _, branch := range c.possibleBranches(expr) {
			c.checkWritten(branch, part)
		}
		return
	case *syntax.Template:
		// In any other string or dialect, the source is not the text.
		if expr.Heredoc && (c.file.Dialect == syntax.Native || c.file.Dialect == syntax.Legacy) {
			c.checkText(cloud.ParseTemplate(c.file, expr), part)
			return
		}
	}
	text, known := part.value.AsString()
	if !known || part.value.IsSecret() {
		return
	}
	if document := cloud.ParseJSON(text); document.Fault == nil {
		part = part.decoded()
		part.expr, part.value = &syntax.Bad{Span: part.expr.Range()}, c.peek(document.Expr)
		c.checkPart(part)
	}
}

// decoded returns the part as the document that its string holds. Nothing converts what is inside a string.
func (p documentPart) decoded() documentPart {
	p.shape, p.converted = p.shape.Encoded, false
	return p
}

// checkEncodingCall checks the document that a call encodes or reads, and reports whether it is such a call.
func (c *bodyChecker) checkEncodingCall(call *syntax.Call, part documentPart) bool {
	switch call.Name.Name {
	case "jsonencode":
		c.checkWritten(call.Args[0], part.decoded())
	case "trimspace", "chomp":
		c.checkWritten(call.Args[0], part)
	case "file":
		c.checkDocumentFile(call, nil, call.Span, part)
	case "templatefile":
		c.checkDocumentFile(call, c.peek(call.Args[len(call.Args)-1]), call.Span, part)
	default:
		return false
	}
	return true
}

// checkText checks a document that stands in the current file.
func (c *bodyChecker) checkText(document cloud.Document, part documentPart) {
	switch {
	case document.Fault == nil:
		part.uncertain = part.uncertain || document.Directed
		c.checkWritten(document.Expr, part.decoded())
	case document.Spliced:
		// Its structure cannot be trusted, but an action still stands under its key.
		c.checkNamesByKey("", document.Expr)
	case part.shape.Guessed:
	case part.value.IsConstant():
		c.locateRefusal(part, *document.Fault)
	case astutil.Is[*syntax.Object](document.Expr) || astutil.Is[*syntax.Tuple](document.Expr):
		c.reportIfReached(diag.InvalidDocument, *document.Fault, "%q is not valid JSON, whatever is interpolated", part.key)
	}
}

// locateRefusal adds the place where a constant stops being JSON to the finding that the provider's rules have just made of it.
func (c *bodyChecker) locateRefusal(part documentPart, fault syntax.Span) {
	last := len(c.unit.findings) - 1
	if last >= 0 && c.unit.findings[last].Code == diag.RefusedValue && c.unit.findings[last].Span.Covers(part.expr.Range()) {
		at := syntax.Location{Path: c.file.Path, Span: syntax.Span{Start: fault.Start, End: fault.Start}}
		c.unit.findings[last].relate(at, "the JSON breaks here")
	}
}

// renderedFile returns the call that reads a template_file's template, if an expression is what that renders.
func (c *bodyChecker) renderedFile(expr *syntax.GetAttr) *syntax.Call {
	r, _ := c.scope.ResolveExpr(expr)
	if r.Decl == nil || r.Decl.Type != "template_file" || expr.Name.Name != "rendered" || len(r.Decl.Overrides) > 0 {
		return nil
	}
	c.unit.volatile = true
	template := r.Decl.Body.Attribute("template")
	if template == nil || astutil.Any(template.Value, variesByInstance) {
		return nil
	}
	if call, ok := unwrap(template.Value).(*syntax.Call); ok && call.Name.Name == "file" && len(call.Args) == 1 {
		return call
	}
	return nil
}

// checkDocumentFile checks the file that a call names, and reports its faults at a span. With variables it is a template.
func (c *bodyChecker) checkDocumentFile(call *syntax.Call, variables *types.Type, at syntax.Span, part documentPart) {
	path, _ := c.filePath(call.Args[0], c.peek(call.Args[0]))
	if path == "" || c.templateVars != nil || c.mayChange(path) {
		return
	}
	outer, caller, mark := c.place, c.file, len(c.unit.findings)
	if variables == nil {
		if file := c.Host.File(path); file != nil {
			c.file = &syntax.File{Path: path, Text: file.Text}
			c.checkText(cloud.ParseJSON(file.Text), part)
		}
	} else if template := c.Host.Template(path); template != nil && template.File.Template != nil && len(template.Diagnostics) == 0 {
		c.templateVars = variables
		c.file, c.scope.Bindings, c.scope.Template = template.File, nil, true
		c.checkText(cloud.ParseTemplate(c.file, c.file.Template), part)
	}
	c.place, c.file = outer, caller
	for i := mark; i < len(c.unit.findings); i++ {
		// An empty span keeps any report from quoting the file.
		f := &c.unit.findings[i]
		f.relate(syntax.Location{Path: path, Span: syntax.Span{Start: f.Span.Start, End: f.Span.Start}}, "written here")
		f.Location = syntax.Location{Path: caller.Path, Span: at}
		f.Summary = fmt.Sprintf("in %s, %s", filepath.Base(path), f.Summary)
	}
}
