// Package hcl1 reads Terraform 0.11's syntax, HCL 1 with HIL inside its strings, into the shared tree.
//
// The tokens come from hashicorp/hcl's scanner. Its parser is only the tests' oracle: it stops at
// the first mistake, has no bound on depth, and shifts the offsets of a file with CRLF line ends.
package hcl1

import (
	"strings"

	"github.com/hashicorp/hcl/hcl/scanner"
	"github.com/hashicorp/hcl/hcl/token"

	"tfls/analysis/diag"
	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

// Options say what kind of text is read.
type Options struct {
	// Values is for a tfvars file, whose blocks are maps and whose strings are plain text.
	Values bool
	// Mixed is for a file that later versions run: whatever they can parse is taken as they take it.
	Mixed bool
}

// Result is a parsed file.
type Result struct {
	File *syntax.File
	// Diagnostics are what Terraform 0.11 refuses.
	Diagnostics []diag.Diagnostic
	// Dated is what later versions refuse or read otherwise, with the fixes that keep its meaning.
	Dated []diag.Diagnostic
}

type lexeme struct {
	syntax.Span
	kind  token.Type
	fault string // why the scanner refuses it
}

type parser struct {
	Options
	Result
	path, text string
	bytes      []byte
	newline    string

	scanner *scanner.Scanner
	base    int // where the scanner's text starts
	fault   string
	next    lexeme
	end     int // of the last token taken

	depth, mistakes int
	plain           bool // strings here are not interpolated
	// failure is the first mistake in the value being read. Nothing more is read until it is cleared.
	failure *diag.Diagnostic
}

// Parse always gives a tree: broken text loses only the broken item.
func Parse(path, text string, options Options) *Result {
	p := &parser{Options: options, path: path, text: text, newline: Newline(text), plain: options.Values}
	p.File = &syntax.File{Path: path, Text: text, Dialect: syntax.Legacy}
	whole := &group{Span: syntax.Span{End: len(text)}, top: true}
	if len(text) > limit.FileSize {
		p.report(diag.Limit.At(path, syntax.Span{}, "the file is larger than the limit of %d MiB", limit.FileSize>>20))
		whole.partial = true
	} else {
		p.bytes = []byte(text)
		p.seek(len(text) - len(strings.TrimPrefix(text, lexical.BOM)))
		p.items(whole, "")
	}
	p.File.Body = p.body(whole)
	p.File.Partial = p.File.Partial || whole.partial
	return &p.Result
}

// Newline returns the line ending that a text uses.
func Newline(text string) string {
	if at := strings.IndexByte(text, '\n'); at > 0 && text[at-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// seek starts scanning afresh at an offset.
func (p *parser) seek(offset int) {
	p.scanner, p.base = scanner.New(p.bytes[offset:]), offset
	p.scanner.Error = func(_ token.Pos, message string) { p.fault = message }
	p.next = lexeme{Span: syntax.Span{Start: offset, End: offset}}
	p.take()
}

func (p *parser) take() lexeme {
	taken := p.next
	p.end = taken.End
	for {
		p.fault = ""
		scanned := p.scanner.Scan()
		start := min(max(p.base+scanned.Pos.Offset, p.end), len(p.text))
		p.next = lexeme{Span: syntax.Span{Start: start, End: min(start+len(scanned.Text), len(p.text))}, kind: scanned.Type, fault: p.fault}
		if p.fault != "" {
			p.next.kind = token.ILLEGAL
		}
		if p.next.kind == token.HEREDOC {
			p.next.End = start + len(strings.TrimRight(scanned.Text, "\r\n"))
		}
		if p.next.kind != token.COMMENT {
			return taken
		}
	}
}

func (p *parser) source(span syntax.Span) string { return p.text[span.Start:span.End] }

func (p *parser) onOneLine(from, to int) bool {
	return !strings.Contains(p.text[from:max(from, to)], "\n")
}

func (p *parser) lineEnd(from int) int {
	if at := strings.IndexByte(p.text[from:], '\n'); at >= 0 {
		return from + len(strings.TrimRight(p.text[from:from+at], "\r"))
	}
	return len(p.text)
}

func (p *parser) report(d diag.Diagnostic) {
	switch {
	case len(p.Diagnostics) < limit.SyntaxErrors:
		p.Diagnostics = append(p.Diagnostics, d)
	case len(p.Diagnostics) == limit.SyntaxErrors:
		p.Diagnostics = append(
			p.Diagnostics,
			diag.Limit.At(p.path, d.Span, "the file has more than %d syntax errors: the rest are not shown", limit.SyntaxErrors),
		)
	}
}

func (p *parser) fail(code *diag.Code, span syntax.Span, format string, args ...any) syntax.Expr {
	if p.failure == nil {
		d := code.At(p.path, span, format, args...)
		p.failure = &d
	}
	return &syntax.Bad{Span: span}
}

func (p *parser) expected(what string) syntax.Expr {
	span := syntax.Span{Start: p.next.Start, End: min(p.next.End, p.lineEnd(p.next.Start))}
	if p.next.fault != "" {
		return p.fail(diag.Syntax, span, "Terraform 0.11 cannot read this: %s", p.next.fault)
	}
	return p.fail(diag.Syntax, span, "expected %s", what)
}

// descend reports whether one more level of nesting is allowed. The caller lowers depth again either way.
func (p *parser) descend(at int) bool {
	p.depth++
	if p.depth > limit.Nesting {
		p.fail(diag.Limit, syntax.Span{Start: at, End: at}, "this is nested more than %d levels deep", limit.Nesting)
	}
	return p.failure == nil
}
