package upgrade

import (
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/dialect/legacy/hcl1"
	"tfls/analysis/internal/ide/edit"
	"tfls/analysis/internal/parse"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/syntax"
)

// Unwrap writes x for each "${x}". It comes last, since those quotes are what tells an old list from a new one.
func Unwrap(path, text string) string {
	parsed := parse.Native(path, text, nil)
	var edits []syntax.Edit
	replace := func(start, end int, text string) {
		edits = append(edits, syntax.Edit{Location: syntax.Location{Path: path, Span: span(start, end)}, Text: text})
	}
	var visit func(node, parent syntax.Node)
	visit = func(node, parent syntax.Node) {
		if template, ok := node.(*syntax.Template); ok && template.Lone && !isKey(template, parent) {
			inner := template.Parts[0]
			at := inner.Range()
			written, edges := text[at.Start:at.End], text[template.Start:at.Start]+text[at.End:template.End]
			if len(hcl1.Comments(edges)) == 0 && !strings.Contains(written, "<<") {
				before, after := "", ""
				if needsParens(inner, written) || !standsAlone(parent) && (astutil.IsOperation(inner) || astutil.Is[*syntax.Splat](inner)) ||
					astutil.Is[*syntax.Literal](inner) && strings.HasPrefix(text[template.End:], ".") {
					before, after = "(", ")"
				}
				replace(template.Start, at.Start, before)
				replace(at.End, template.End, after)
			}
		}
		syntax.Walk(node, func(child syntax.Node) bool {
			if child != node {
				visit(child, node)
			}
			return child == node
		})
	}
	for _, block := range parsed.File.Body.Blocks {
		if !slices.ContainsFunc(parsed.Diagnostics, func(d diag.Diagnostic) bool { return overlap(d.Span, block.Span) }) {
			visit(block, nil)
		}
	}
	return edit.Apply(text, 0, edits)
}

func isKey(expr syntax.Expr, parent syntax.Node) bool {
	object, ok := parent.(*syntax.Object)
	return ok && slices.ContainsFunc(object.Items, func(item syntax.Item) bool { return item.Key == expr })
}

// standsAlone reports whether no operator or access can bind to a child of the node.
func standsAlone(parent syntax.Node) bool {
	switch parent.(type) {
	case *syntax.Attribute, *syntax.Tuple, *syntax.Object, *syntax.Call, *syntax.Paren:
		return true
	}
	return false
}
