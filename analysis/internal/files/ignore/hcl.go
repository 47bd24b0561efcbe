package ignore

import (
	"bytes"
	"slices"
	"sort"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfls/analysis/syntax"
)

// Tokens are enough to find comments and what they govern, so
// broken files, Terraform 0.11 and Jinja need nothing of their own.

func (c *Comments) readHCL() {
	tokens, _ := hclsyntax.LexConfig([]byte(c.text), "", hcl.InitialPos)
	c.readTokens(tokens)
}

func (c *Comments) readTemplate() {
	tokens, _ := hclsyntax.LexTemplate([]byte(c.text), "", hcl.InitialPos)
	c.readTokens(tokens)
}

func (c *Comments) readTokens(tokens hclsyntax.Tokens) {
	var comments hclsyntax.Tokens
	code := tokens[:0]
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenNewline, hclsyntax.TokenEOF:
		case hclsyntax.TokenComment:
			comments = append(comments, token)
			if len(code) > 0 && opensJinjaComment(code[len(code)-1], token) {
				code = code[:len(code)-1]
			}
		default:
			code = append(code, token)
		}
	}
	for _, comment := range comments {
		content := syntax.Span{Start: comment.Range.Start.Byte, End: comment.Range.End.Byte}
		c.comment(content, func() []syntax.Span { return c.governed(comment.Range, code) })
	}
}

func opensJinjaComment(previous, comment hclsyntax.Token) bool {
	return previous.Type == hclsyntax.TokenOBrace && previous.Range.End.Byte == comment.Range.Start.Byte &&
		bytes.Contains(comment.Bytes, []byte("#}"))
}

// governed is the line that a comment follows code on, or else the next line
// of code, together with all that opens there.
func (c *Comments) governed(comment hcl.Range, code hclsyntax.Tokens) []syntax.Span {
	first := sort.Search(len(code), func(i int) bool { return code[i].Range.Start.Line >= comment.Start.Line })
	if first == len(code) {
		return nil
	}
	start := code[first].Range.Start
	if first == 0 && start.Byte > comment.Start.Byte && c.hasBlankLine(comment.End.Byte-1, start.Byte) {
		return c.wholeFile()
	}
	last, depth := start, 0
	for _, token := range code[first:] {
		if depth == 0 && token.Range.Start.Line > last.Line {
			break
		}
		last = token.Range.Start
		if slices.Contains(openers[:], token.Type) {
			depth++
		} else if slices.Contains(closers[:], token.Type) {
			depth = max(depth-1, 0)
		}
	}
	return c.lines(start.Byte, last.Byte)
}

var (
	openers = [...]hclsyntax.TokenType{
		hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen,
		hclsyntax.TokenOHeredoc, hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl,
	}
	closers = [...]hclsyntax.TokenType{
		hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen,
		hclsyntax.TokenCHeredoc, hclsyntax.TokenTemplateSeqEnd,
	}
)
