// Package strict parses valid HCL with hclsyntax and lowers it to the syntax tree.
// Each function takes the text and the offset in the file at which it starts,
// and gives either a tree or the first fault.
package strict

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfls/analysis/syntax"
)

// Fault is why a text was refused.
type Fault struct {
	Span            syntax.Span
	Summary, Detail string
}

// Body parses arguments and blocks.
func Body(text string, base int) (*syntax.Body, *Fault) {
	l := lowerer{text: text, base: base}
	file, diagnostics := hclsyntax.ParseConfig([]byte(text), "", hcl.InitialPos)
	if diagnostics.HasErrors() {
		return nil, l.firstFault(diagnostics)
	}
	return l.body(file.Body.(*hclsyntax.Body), l.span(0, len(text))), l.fault
}

// Template parses a template that has no quotes around it.
func Template(text string, base int) (*syntax.Template, *Fault) {
	l := lowerer{text: text, base: base}
	expr, diagnostics := hclsyntax.ParseTemplate([]byte(text), "", hcl.InitialPos)
	if diagnostics.HasErrors() {
		return nil, l.firstFault(diagnostics)
	}
	template := l.template(expr)
	template.Span = l.span(0, len(text))
	return template, l.fault
}

// Expression parses one expression.
func Expression(text string, base int) (syntax.Expr, *Fault) {
	l := lowerer{text: text, base: base}
	expr, diagnostics := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
	if diagnostics.HasErrors() {
		return nil, l.firstFault(diagnostics)
	}
	return l.expr(expr), l.fault
}

// A lowerer never puts a slice of its text in the tree: a block that is reused
// over many edits would keep each old version of the file alive.
type lowerer struct {
	text  string
	base  int
	fault *Fault
}

func (l *lowerer) firstFault(diagnostics hcl.Diagnostics) *Fault {
	first := diagnostics[0]
	fault := &Fault{Span: l.span(0, 0), Summary: first.Summary, Detail: first.Detail}
	if first.Subject != nil {
		end := min(first.Subject.End.Byte, len(l.text))
		fault.Span = l.span(min(first.Subject.Start.Byte, end), end)
	}
	return fault
}

func (l *lowerer) span(start, end int) syntax.Span {
	return syntax.Span{Start: l.base + start, End: l.base + end}
}

func (l *lowerer) spanOf(r hcl.Range) syntax.Span { return l.span(r.Start.Byte, r.End.Byte) }

func (l *lowerer) body(body *hclsyntax.Body, span syntax.Span) *syntax.Body {
	lowered := &syntax.Body{Span: span, Blocks: lowerAll(body.Blocks, l.block)}
	lowered.Attributes = slices.Grow(lowered.Attributes, len(body.Attributes))
	for name, attribute := range body.Attributes {
		lowered.Attributes = append(lowered.Attributes, &syntax.Attribute{
			Span:  l.spanOf(attribute.SrcRange),
			Name:  syntax.Ident{Span: l.spanOf(attribute.NameRange), Name: name},
			Value: l.expr(attribute.Expr),
		})
	}
	slices.SortFunc(lowered.Attributes, func(a, b *syntax.Attribute) int { return cmp.Compare(a.Start, b.Start) })
	return lowered
}

func (l *lowerer) block(block *hclsyntax.Block) *syntax.Block {
	lowered := &syntax.Block{
		Span: l.spanOf(block.Range()),
		Type: syntax.Ident{Span: l.spanOf(block.TypeRange), Name: block.Type},
		Body: l.body(block.Body, l.span(block.OpenBraceRange.Start.Byte, block.CloseBraceRange.End.Byte)),
	}
	lowered.Labels = slices.Grow(lowered.Labels, len(block.Labels))
	for i, label := range block.Labels {
		start, end := block.LabelRanges[i].Start.Byte, block.LabelRanges[i].End.Byte
		if l.text[start] == '"' {
			start, end = start+1, end-1
		}
		lowered.Labels = append(lowered.Labels, syntax.Ident{Span: l.span(start, end), Name: label})
	}
	return lowered
}

func lowerAll[From, To any](nodes []From, lower func(From) To) []To {
	if len(nodes) == 0 {
		return nil
	}
	lowered := make([]To, len(nodes))
	for i, node := range nodes {
		lowered[i] = lower(node)
	}
	return lowered
}
