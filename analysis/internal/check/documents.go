package check

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/lang/cloud"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// documentPart is a value within an argument that has a shape.
type documentPart struct {
	expr  syntax.Expr // the narrowest one that holds it
	value *types.Type
	shape *cloud.Shape
	key   string // the nearest one around it, or the argument's name
}

// checkDocument checks an argument that holds a policy, container definitions or names from a cloud's lists.
func (c *bodyChecker) checkDocument(attribute *syntax.Attribute, value *types.Type, source *lang.Source) {
	if source == nil || c.isInstance() || c.dead || c.noInstances {
		return
	}
	if shape := cloud.ShapeOf(source.Type, attribute.Name.Name); shape != nil {
		fuel, risks := c.fuel, c.risks
		c.checkPart(documentPart{attribute.Value, value, shape, attribute.Name.Name})
		c.fuel, c.risks = fuel, risks
	}
}

// checkWritten checks an expression in the place of a part.
func (c *bodyChecker) checkWritten(expr syntax.Expr, part documentPart) {
	part.expr, part.value = expr, c.peek(expr)
	c.checkPart(part)
}

func (c *bodyChecker) checkPart(part documentPart) {
	value, shape := part.value, part.shape
	if shape == nil || value == nil || value.IsNull() || value.Marks()&(types.Sensitive|types.Ephemeral) != 0 && !makesDocument(part.expr) {
		return
	}
	have := jsonTypeOf(value)
	switch {
	case shape.Encoded != nil && have&^cloud.String == 0:
		part.shape = shape.Encoded
		c.checkEncoded(part, 0)
	case have != 0 && shape.Types != 0 && have&shape.Types == 0:
		c.reportWrongType(part, have)
	case have == cloud.String:
		c.checkString(part)
	case have == cloud.Array:
		c.checkElements(part)
	case have == cloud.Object:
		c.checkMembers(part)
	}
}

// makesDocument reports whether a call writes a document, which is secret as a whole if any part of it is.
func makesDocument(expr syntax.Expr) bool {
	call, ok := unwrap(expr).(*syntax.Call)
	return ok && (call.Name.Name == "jsonencode" || call.Name.Name == "templatefile")
}

// jsonTypeOf returns what jsonencode makes of a value, or zero if that is unknown.
func jsonTypeOf(value *types.Type) cloud.JSONType {
	switch kind := value.Kind(); {
	case kind == types.String:
		return cloud.String
	case kind == types.Number:
		return cloud.Number
	case kind == types.Bool:
		return cloud.Boolean
	case kind.IsSequence():
		return cloud.Array
	case kind.IsMapping():
		return cloud.Object
	}
	return 0
}

func (c *bodyChecker) reportWrongType(part documentPart, have cloud.JSONType) {
	marks := part.value.Marks()
	if marks&types.Outdated != 0 || marks&types.Loose != 0 && part.value.Kind().IsPrimitive() {
		return
	}
	f := c.reportIfReached(diag.InvalidDocument, part.expr.Range(), "%q takes %s here, not %s", part.key, part.shape.Types, have)
	// A value that may be null may also be accepted.
	if part.shape.Decoded && part.value.IsNotNull() && c.level == 0 {
		f.Severity = diag.Error
		f.explain("The provider cannot decode it.")
	}
}

// checkEncoded checks the JSON in a string, wherever its text comes from.
func (c *bodyChecker) checkEncoded(part documentPart, hops int) {
	switch expr := unwrap(part.expr).(type) {
	case *syntax.Call:
		if c.checkEncodingCall(expr, part) {
			return
		}
	case *syntax.Conditional:
		if _, known := c.peek(expr.Condition).AsBool(); !known {
			c.level++
			for _, branch := range [...]syntax.Expr{expr.Then, expr.Else} {
				c.checkEncoded(documentPart{branch, c.peek(branch), part.shape, part.key}, hops)
			}
			c.level--
			return
		}
	case *syntax.Template, *syntax.Literal:
		if document, valid := cloud.ParseTemplate(c.file, expr); valid {
			c.checkWritten(document, part)
			return
		}
	}
	r, rest := c.scope.ResolveExpr(unwrap(part.expr))
	if r.Decl != nil && r.Decl.Kind == module.Local && len(rest) == 0 && hops < maxLocalHops {
		// The local's text can change while its type does not.
		c.unit.volatile = true
		outer, file, local := c.place, c.file, r.Decl.Final()
		c.scope.Bindings, c.file, part.expr = nil, local.File, local.Attribute.Value
		c.checkEncoded(part, hops+1)
		c.place, c.file = outer, file
		return
	}
	if text, known := part.value.AsString(); known && !part.value.IsSecret() {
		if document, valid := cloud.ParseJSON(text, 0); valid {
			part.value = c.peek(document)
			part.expr = &syntax.Bad{Span: part.expr.Range()}
			c.checkPart(part)
		}
	}
}

// checkEncodingCall checks the document that a call encodes or reads, and reports whether it is such a call.
func (c *bodyChecker) checkEncodingCall(call *syntax.Call, part documentPart) bool {
	name := call.Name.Name
	if len(call.Args) == 0 || call.Expand || name != "jsonencode" && name != "file" && name != "templatefile" {
		return false
	}
	if name == "jsonencode" {
		c.checkWritten(call.Args[0], part)
		return true
	}
	path, _ := c.filePath(call.Args[0], c.peek(call.Args[0]))
	if path == "" || c.mayChange(path) {
		return true
	}
	var document syntax.Expr
	valid := false
	if name == "file" {
		if file := c.Host.File(path); file != nil {
			document, valid = cloud.ParseJSON(file.Text, 0)
		}
	} else if template := c.Host.Template(path); template != nil && template.File.Template != nil {
		document, valid = cloud.ParseTemplate(template.File, template.File.Template)
	}
	if !valid {
		return true
	}
	mark := len(c.unit.findings)
	c.checkWritten(document, part)
	// The findings move to the call. An empty span keeps any report from quoting the file.
	for i := mark; i < len(c.unit.findings); i++ {
		f := &c.unit.findings[i]
		f.relate(syntax.Location{Path: path, Span: syntax.Span{Start: f.Span.Start, End: f.Span.Start}}, "written here")
		f.Span, f.Fixes, f.Summary = call.Span, nil, fmt.Sprintf("in %s, %s", filepath.Base(path), f.Summary)
	}
	return true
}

func (c *bodyChecker) checkElements(part documentPart) {
	element := documentPart{part.expr, part.value.Elem(), part.shape.Element, part.key}
	items, listed := part.value.Items()
	for i, item := range items {
		element.expr, element.value = narrow(part.expr, []types.Step{{Index: i}}), item.Beside(part.value)
		// The call makes the list, so it must not be read as making an element.
		if call, ok := unwrap(element.expr).(*syntax.Call); ok && element.expr == part.expr {
			element.expr = &syntax.Bad{Span: call.Span}
		}
		c.checkPart(element)
	}
	if listed {
		return
	}
	// Where the length is unknown, the pieces that are written out still have their constants.
	c.level++
	defer func() { c.level-- }()
	var pieces []syntax.Expr
	switch expr := unwrap(part.expr).(type) {
	case *syntax.Conditional:
		pieces = []syntax.Expr{expr.Then, expr.Else}
	case *syntax.Call:
		if expr.Name.Name == "concat" && !expr.Expand {
			pieces = expr.Args
		}
	}
	for _, piece := range pieces {
		c.checkWritten(piece, part)
	}
	if pieces == nil {
		c.checkPart(element)
	}
}

func (c *bodyChecker) checkMembers(part documentPart) {
	fields, all := part.value.Fields()
	hasWrongKey := false
	for _, field := range fields {
		if part.shape.Keys != nil && !part.value.IsSecret() && c.checkName(keyOf(part.expr, field.Name), field.Name, part.shape.Keys) {
			hasWrongKey = true
			continue
		}
		expr := narrow(part.expr, []types.Step{{Name: field.Name}})
		if expr == part.expr {
			expr = &syntax.Bad{Span: expr.Range()}
		}
		if !part.value.IsSecret() {
			c.checkPart(documentPart{expr, field.Type, part.shape.Member(field.Name), field.Name})
		}
	}
	for _, group := range part.shape.Required {
		if all && !hasWrongKey && !slices.ContainsFunc(group, func(key string) bool { return part.value.Field(key) != nil }) {
			start := part.expr.Range().Start
			c.reportIfReached(diag.InvalidDocument, syntax.Span{Start: start, End: start + 1},
				"this %s has no %s", part.key, strings.Join(group, " or "))
		}
	}
}

// keyOf returns the key of a member where its object is written out, and otherwise the object.
func keyOf(expr syntax.Expr, name string) syntax.Expr {
	if object, ok := unwrap(expr).(*syntax.Object); ok {
		for _, item := range object.Items {
			if key, ok := syntax.StringOf(item.Key); ok && key == name {
				return item.Key
			}
		}
	}
	return expr
}

func (c *bodyChecker) checkString(part documentPart) {
	text, known := part.value.AsString()
	switch shape := part.shape; {
	case !known:
	case text == "" || part.value.IsSecret():
		// An empty string often stands where its statement is left out.
	case shape.Form != nil && !shape.Form.Matches(text):
		c.reportIfReached(diag.InvalidDocument, part.expr.Range(), "a value of %q must be %s", part.key, shape.Form.Noun)
	case shape.Names != nil:
		c.checkName(part.expr, text, shape.Names)
	}
}

// checkName reports a name that its list rules out, and whether it did. Only a name that is near a public one is quoted.
func (c *bodyChecker) checkName(expr syntax.Expr, written string, names *cloud.Names) bool {
	if names.Has(written) || !c.mayCompare(len(names.Beside(written))) {
		return false
	}
	span := expr.Range()
	meant := meantName(written, names)
	switch {
	case meant != "":
		code := diag.MisspeltName
		if names.Closed {
			code = diag.InvalidDocument
		}
		if span.End <= len(c.file.Text) && c.file.Text[span.Start:span.End] == strconv.Quote(written) {
			span = syntax.Span{Start: span.Start + 1, End: span.End - 1}
		}
		f := c.reportIfReached(code, span, "%q is no known %s; did you mean %q?", written, names.Noun, meant)
		if span.End <= len(c.file.Text) && c.file.Text[span.Start:span.End] == written {
			edit := syntax.Edit{Location: f.Location, Text: meant}
			f.Fixes = append(f.Fixes, diag.Fix{Title: fmt.Sprintf("Change to %q", meant), Edits: []syntax.Edit{edit}})
		}
	case names.Closed:
		const mostListed = 10
		f := c.reportIfReached(diag.InvalidDocument, span, "this is no %s", names.Noun)
		if all := names.All(); len(all) <= mostListed {
			f.explain("Use one of " + strings.Join(all, ", ") + ".")
		}
	}
	return meant != "" || names.Closed
}
