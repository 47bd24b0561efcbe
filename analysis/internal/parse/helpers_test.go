package parse

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"tfls/analysis/diag"
	"tfls/analysis/syntax"
)

// show prints a tree much like its source, with ? for what is Bad and ~ after a partial body.
func show(node syntax.Node) string {
	switch n := node.(type) {
	case *syntax.Body:
		var items []string
		syntax.Walk(n, func(item syntax.Node) bool {
			if item != node {
				items = append(items, show(item))
			}
			return item == node
		})
		return "{" + strings.Join(items, "; ") + "}" + when(n.Partial, "~")
	case *syntax.Attribute:
		return n.Name.Name + "=" + show(n.Value)
	case *syntax.Block:
		header := n.Type.Name
		for _, label := range n.Labels {
			header += " " + label.Name
		}
		return header + show(n.Body)
	case *syntax.Literal:
		return showValue(n.Value)
	case *syntax.Template:
		return when(n.Heredoc, "<<") + when(n.Lone, "lone") + "`" + showAll(n.Parts, " ") + "`"
	case *syntax.Text:
		return fmt.Sprintf("%q", n.Value)
	case *syntax.TemplateIf:
		if n.Else != nil {
			return "if " + show(n.Condition) + show(n.Then) + "else" + show(n.Else)
		}
		return "if " + show(n.Condition) + show(n.Then)
	case *syntax.TemplateFor:
		return "for " + n.KeyVar.Name + "," + n.ValueVar.Name + " in " + show(n.Collection) + show(n.Body)
	case *syntax.Name:
		return n.Name
	case *syntax.GetAttr:
		return show(n.Source) + "." + n.Name.Name
	case *syntax.Index:
		return show(n.Source) + "[" + show(n.Key) + "]"
	case *syntax.Splat:
		return show(n.Source) + "<" + show(n.Each) + ">"
	case *syntax.SplatItem:
		return "*"
	case *syntax.Call:
		return n.Name.Name + "(" + showAll(n.Args, ",") + when(n.Expand, "...") + ")"
	case *syntax.Unary:
		return n.Op + show(n.Operand)
	case *syntax.Binary:
		return "(" + show(n.Left) + n.Op + show(n.Right) + ")"
	case *syntax.Conditional:
		return "(" + show(n.Condition) + " ? " + show(n.Then) + " : " + show(n.Else) + ")"
	case *syntax.Paren:
		return "(" + show(n.Inner) + ")"
	case *syntax.Tuple:
		return "[" + showAll(n.Elements, ",") + "]"
	case *syntax.Object:
		var items []string
		for _, item := range n.Items {
			items = append(items, show(item.Key)+":"+show(item.Value))
		}
		return "{" + strings.Join(items, ",") + "}"
	case *syntax.For:
		return "[for " + n.KeyVar.Name + "," + n.ValueVar.Name + " in " + show(n.Collection) + ":" +
			when(n.Key != nil, show(n.Key)+"=>") + show(n.Value) + when(n.Group, "...") + when(n.Filter != nil, " if "+show(n.Filter)) + "]"
	}
	return "?"
}

func showValue(value cty.Value) string {
	switch {
	case value.IsNull():
		return "null"
	case value.Type() == cty.String:
		return "'" + value.AsString() + "'"
	case value.Type() == cty.Bool:
		return fmt.Sprint(value.True())
	}
	return value.AsBigFloat().String()
}

func showAll(exprs []syntax.Expr, separator string) string {
	var shown []string
	for _, expr := range exprs {
		shown = append(shown, show(expr))
	}
	return strings.Join(shown, separator)
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// faults lists diagnostics as code:line.
func faults(result *Result) string {
	var list []string
	for _, d := range result.Diagnostics {
		list = append(list, fmt.Sprintf("%s:%d", d.Code.Name, 1+strings.Count(result.File.Text[:d.Span.Start], "\n")))
	}
	return strings.Join(list, " ")
}

func messages(diagnostics []diag.Diagnostic) (list []string) {
	for _, d := range diagnostics {
		list = append(list, fmt.Sprint(d.Span, d.Summary))
	}
	return list
}

// checkSpans fails unless each node lies within its parent, and everything within the text.
func checkSpans(t *testing.T, result *Result) {
	t.Helper()
	whole := syntax.Span{End: len(result.File.Text)}
	within := func(outer, inner syntax.Span) syntax.Span {
		if !outer.Covers(inner) || inner.Start > inner.End {
			t.Fatalf("span %v is not within %v in %q", inner, outer, result.File.Text)
		}
		return inner
	}
	roots := []syntax.Node{result.File.Body}
	if result.File.Template != nil {
		roots = append(roots, result.File.Template)
	}
	for _, root := range roots {
		syntax.Remap(root, func(span syntax.Span) syntax.Span { return within(whole, span) })
		syntax.Walk(root, func(parent syntax.Node) bool {
			syntax.Walk(parent, func(child syntax.Node) bool {
				within(parent.Range(), child.Range())
				return child == parent
			})
			return true
		})
	}
	for _, d := range result.Diagnostics {
		within(whole, d.Span)
	}
}

func checkSame(t *testing.T, text string, got, want syntax.Node) {
	t.Helper()
	if reflect.DeepEqual(got, want) {
		return
	}
	spans := func(node syntax.Node) (all []syntax.Span) {
		syntax.Remap(node, func(span syntax.Span) syntax.Span {
			all = append(all, span)
			return span
		})
		return all
	}
	t.Fatalf("trees of %.300q differ:\n got %.600q\nwant %.600q\n got %.600s\nwant %.600s", text, show(got), show(want), fmt.Sprint(spans(got)), fmt.Sprint(spans(want)))
}
