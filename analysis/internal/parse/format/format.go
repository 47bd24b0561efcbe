// Package format lays out native HCL as `terraform fmt` does.
package format

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"tfls/analysis/internal/parse"
	"tfls/analysis/syntax"
)

// Edits returns the edits that format text, in order. Each is valid without the others.
// It reports false for text that has a syntax error or is past the parser's limits.
func Edits(path, text string) ([]syntax.Edit, bool) {
	return layOut(path, text, func(body *hclwrite.Body) { modernize(body, true, false) })
}

// Spacing is Edits that changes only white space, as `terragrunt hcl fmt` does.
func Spacing(path, text string) ([]syntax.Edit, bool) {
	return layOut(path, text, func(*hclwrite.Body) {})
}

func layOut(path, text string, rewrite func(*hclwrite.Body)) ([]syntax.Edit, bool) {
	// Our parser goes first, as it refuses what would overflow hclwrite's stack.
	before := parse.Native(path, text, nil)
	if len(before.Diagnostics) > 0 {
		return nil, false
	}
	file, diagnostics := hclwrite.ParseConfig([]byte(text), path, hcl.InitialPos)
	if diagnostics.HasErrors() {
		return nil, false
	}
	rewrite(file.Body())
	formatted := string(file.Bytes())
	if formatted == text {
		return nil, true
	}
	// Unwrapping can break rare valid text, such as a heredoc inside an interpolation.
	after := parse.Native(path, formatted, before)
	if len(after.Diagnostics) > 0 {
		return nil, false
	}
	return difference(before.File, after.File), true
}

// modernize rewrites the spellings of Terraform 0.11 that fmt replaces.
func modernize(body *hclwrite.Body, isFile, isVariable bool) {
	for name, attribute := range body.Attributes() {
		rewrite := unwrap
		if isVariable && name == "type" {
			rewrite = modernType
		}
		if tokens := rewrite(attribute.Expr().BuildTokens(nil)); tokens != nil {
			body.SetAttributeRaw(name, tokens)
		}
	}
	for _, block := range body.Blocks() {
		block.SetLabels(block.Labels()) // quotes them
		modernize(block.Body(), false, isFile && block.Type() == "variable")
	}
}

// unwrap returns x for "${x}", and nil for any other expression.
func unwrap(tokens hclwrite.Tokens) hclwrite.Tokens {
	n := len(tokens)
	if n < 5 || !areTypes(tokens[:2], hclsyntax.TokenOQuote, hclsyntax.TokenTemplateInterp) ||
		!areTypes(tokens[n-2:], hclsyntax.TokenTemplateSeqEnd, hclsyntax.TokenCQuote) {
		return nil
	}
	inner := tokens[2 : n-2]
	if leavesInterpolation(inner) {
		return nil
	}
	for len(inner) > 0 && isNewline(inner[0]) {
		inner = inner[1:]
	}
	for len(inner) > 0 && isNewline(inner[len(inner)-1]) {
		inner = inner[:len(inner)-1]
	}
	if !slices.ContainsFunc(inner, isNewline) ||
		inner[0].Type == hclsyntax.TokenOParen && inner[len(inner)-1].Type == hclsyntax.TokenCParen {
		return inner
	}
	return parenthesize(inner)
}

// leavesInterpolation reports whether the tokens hold more parts of the template around them.
func leavesInterpolation(tokens hclwrite.Tokens) bool {
	quotes := 0
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenOQuote:
			quotes++
		case hclsyntax.TokenCQuote:
			quotes--
		case hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateSeqEnd, hclsyntax.TokenQuotedLit:
			if quotes <= 0 {
				return true
			}
		}
	}
	return false
}

// modernType returns today's spelling of an old type constraint, and nil for any other.
func modernType(tokens hclwrite.Tokens) hclwrite.Tokens {
	switch {
	case areTypes(tokens, hclsyntax.TokenIdent):
		if name := string(tokens[0].Bytes); name == "list" || name == "map" || name == "set" {
			return collection(name, "any")
		}
	case areTypes(tokens, hclsyntax.TokenOQuote, hclsyntax.TokenQuotedLit, hclsyntax.TokenCQuote):
		switch name := string(tokens[1].Bytes); name {
		case "string":
			return hclwrite.TokensForIdentifier(name)
		case "list", "map":
			return collection(name, "string")
		}
	}
	return nil
}

func collection(kind, element string) hclwrite.Tokens {
	return hclwrite.TokensForFunctionCall(kind, hclwrite.TokensForIdentifier(element))
}

func parenthesize(tokens hclwrite.Tokens) hclwrite.Tokens {
	return slices.Concat(
		hclwrite.Tokens{{Type: hclsyntax.TokenOParen, Bytes: []byte("(")}},
		tokens,
		hclwrite.Tokens{{Type: hclsyntax.TokenCParen, Bytes: []byte(")")}},
	)
}

func isNewline(token *hclwrite.Token) bool { return token.Type == hclsyntax.TokenNewline }

func areTypes(tokens hclwrite.Tokens, types ...hclsyntax.TokenType) bool {
	return slices.EqualFunc(tokens, types, func(token *hclwrite.Token, t hclsyntax.TokenType) bool { return token.Type == t })
}
