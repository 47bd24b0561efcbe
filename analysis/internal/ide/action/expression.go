package action

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"tfls/analysis/internal/ide/edit"
	"tfls/analysis/internal/parse"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/internal/parse/jsontree"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
)

// Expressions are put together in native syntax. Only code and write know how JSON holds them.

// isJSONValue reports whether the node is written as JSON, rather than as native syntax in or out of a JSON string.
func (s site) isJSONValue() bool {
	return s.Dialect == syntax.JSON && !slices.ContainsFunc(s.Nodes[:len(s.Nodes)-1], astutil.Is[*syntax.Template])
}

func isHeredoc(node syntax.Node) bool {
	template, ok := node.(*syntax.Template)
	return ok && template.Heredoc
}

// code returns the expression in native syntax, or "" if it cannot be written so.
func (s site) code() (code string) {
	switch {
	case s.Dialect != syntax.JSON:
		return strings.TrimRight(astutil.TextOf(s.File, s.Node()), "\r\n")
	case !s.isJSONValue():
		_ = json.Unmarshal([]byte(`"`+astutil.TextOf(s.File, s.Node())+`"`), &code) // stays empty on failure
		return code
	}
	switch node := s.Node().(type) {
	case *syntax.Literal:
		return string(hclwrite.TokensForValue(node.Value).Bytes())
	case *syntax.Template:
		return s.templateCode(node)
	case *syntax.Tuple:
		var elements []string
		for _, element := range node.Elements {
			elements = append(elements, s.down(element).code())
		}
		return joinCode("[", elements, ", ", "]")
	case *syntax.Object:
		var items []string
		for _, item := range node.Items {
			key := s.down(item.Key).unwrapped()
			items = append(items, joinCode("", []string{key.codeAt(atKey), s.down(item.Value).code()}, " = ", ""))
		}
		return joinCode("{ ", items, ", ", " }")
	}
	return ""
}

func (s site) templateCode(template *syntax.Template) string {
	if template.Lone {
		return s.unwrapped().code()
	}
	var parts []string
	for _, part := range template.Parts {
		switch part := part.(type) {
		case *syntax.Text:
			if strings.HasSuffix(part.Value, "$") {
				return "" // it would escape the interpolation after it
			}
			quoted := quote(part.Value)
			parts = append(parts, quoted[1:len(quoted)-1])
		case *syntax.TemplateIf, *syntax.TemplateFor:
			return ""
		default:
			parts = append(parts, joinCode("${", []string{s.down(part).code()}, "", "}"))
		}
	}
	return joinCode(`"`, parts, "", `"`)
}

func joinCode(before string, parts []string, separator, after string) string {
	if slices.Contains(parts, "") {
		return ""
	}
	return before + strings.Join(parts, separator) + after
}

func quote(text string) string { return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes()) }

// keyCode writes an object's key.
func keyCode(name string) string {
	if hclsyntax.ValidIdentifier(name) && name != "for" {
		return name
	}
	return quote(name)
}

// write replaces the node with native code. It gives no edit for none, or where JSON would take it for text.
func (s site) write(code string) []syntax.Edit {
	switch {
	case code == "" || s.isJSONValue() && !s.isEvaluated():
		return nil
	case s.isJSONValue():
		return edit.Replace(s.File, s.span(), jsontree.Quote("${"+code+"}"))
	}
	return s.writeIn(s.span(), code)
}

// writeIn replaces a part of an expression in native syntax.
func (s site) writeIn(span syntax.Span, code string) []syntax.Edit {
	if s.Dialect == syntax.JSON {
		code = edit.EscapeJSON(code)
	}
	return edit.Replace(s.File, span, code)
}

// wrap puts text around the expression.
func (s site) wrap(before, after string) []syntax.Edit {
	if isHeredoc(s.Node()) {
		return nil
	}
	return s.write(joinCode(before, []string{s.code()}, "", after))
}

// follow adds accesses to the expression.
func (s site) follow(accesses string) []syntax.Edit {
	return s.write(joinCode("", []string{s.codeAt(atSource)}, "", accesses))
}

// position says how tightly the text around an expression binds it.
type position uint8

const (
	atLarge   position = iota
	atOperand          // of an operator or a conditional
	atSource           // of an access
	atKey              // of an object, where a bare name is a string
)

func (s site) position() position {
	switch parent := s.Above(1).(type) {
	case *syntax.Unary, *syntax.Binary, *syntax.Conditional:
		return atOperand
	case *syntax.GetAttr, *syntax.Splat:
		return atSource
	case *syntax.Index:
		if parent.Source == s.expr() {
			return atSource
		}
	case *syntax.Object:
		if slices.ContainsFunc(parent.Items, func(item syntax.Item) bool { return item.Key == s.expr() }) {
			return atKey
		}
	}
	return atLarge
}

// codeAt is code, with the parentheses that keep its meaning at a position.
func (s site) codeAt(at position) string { return fit(s.code(), at) }

// fit adds the parentheses that code needs at a position, or to span several lines.
func fit(code string, at position) string {
	if code == "" {
		return ""
	}
	expr, _ := parse.Expression("", code+"\n")
	needed := strings.Contains(code, "\n") && len(parse.Native("", "x = "+code+"\n", nil).Diagnostics) > 0
	switch expr := expr.(type) {
	case *syntax.Conditional, *syntax.Binary:
		needed = needed || at != atLarge
	case *syntax.Unary, *syntax.Splat:
		// An access after a splat would apply to each element.
		needed = needed || at >= atSource
	case *syntax.Literal:
		needed = needed || at >= atSource && expr.Value.Type() != cty.String
	case *syntax.Paren, *syntax.Template:
	default:
		needed = needed || at == atKey
	}
	if needed {
		return "(" + code + ")"
	}
	return code
}

// isSplatPart reports whether an expression reads from a splat's element, so that it cannot stand alone.
func isSplatPart(expr syntax.Expr) bool {
	root, _ := resolve.Chain(expr, nil)
	if splat, ok := root.(*syntax.Splat); ok {
		return isSplatPart(splat.Source)
	}
	return astutil.Is[*syntax.SplatItem](root)
}
