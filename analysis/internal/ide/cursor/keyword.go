package cursor

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

var keywordDocs = map[string]string{
	"for":    "Repeats what follows for each element of a collection.",
	"in":     "Comes before the collection of a loop.",
	"if":     "Keeps only that for which a condition holds.",
	"else":   "Starts the text for when the condition does not hold.",
	"endif":  "Ends an if directive.",
	"endfor": "Ends a for directive.",
}

// addKeywords adds the keywords that may stand at the cursor. A construct
// that lacks its keyword does not parse, so this reads tokens and not the tree.
func (p *probe) addKeywords(c *Cursor) {
	text, word := p.Text, p.mark
	for word.Start > 0 && 'a' <= text[word.Start-1] && text[word.Start-1] <= 'z' {
		word.Start--
	}
	word.End = lexical.NameEnd(text, word.Start)
	// Most requests follow a dot or an operator, and need no tokens.
	before := strings.TrimRight(text[:word.Start], " \t\r\n")
	if before == "" || strings.Contains(".=(,:", before[len(before)-1:]) {
		return
	}
	names, isOnly := keywordsAfter(p.tokensBefore(word.Start), len(before) < word.Start)
	switch {
	case len(names) == 0, !isOnly && c.Place == ObjectKey && len(c.Offers) > 0:
		return
	case isOnly, c.Place == Nowhere:
		*c = Cursor{Place: Bare, Word: word}
	}
	for _, name := range names {
		c.Offers = append(c.Offers, Offer{Name: name, Kind: Keyword, Doc: keywordDocs[name]})
	}
}

// tokensBefore returns the tokens of the evaluated expression or template that reaches an offset, without line ends and comments.
func (p *probe) tokensBefore(offset int) (tokens hclsyntax.Tokens) {
	text, lex := p.Text[:offset], hclsyntax.LexTemplate
	if p.Template == nil {
		attribute := innermost[*syntax.Attribute](p)
		if attribute == nil || attribute.Name.End > offset {
			return nil
		}
		if use := p.argument().Use; use != lang.Value && use != lang.Early && use != lang.Repetition && use != lang.Condition {
			return nil
		}
		text = text[attribute.Name.End:]
		if p.Dialect == syntax.JSON {
			text = openJSONString(text[strings.LastIndexByte(text, '\n')+1:])
		} else {
			lex = hclsyntax.LexExpression
		}
	}
	// The last name shows whether the offset is in code, or in a comment or text.
	all, _ := lex([]byte(text+placeholder), "", hcl.InitialPos)
	for _, token := range all {
		if token.Type == hclsyntax.TokenIdent && token.Range.Start.Byte == len(text) {
			return tokens
		}
		if token.Type != hclsyntax.TokenNewline && token.Type != hclsyntax.TokenComment {
			tokens = append(tokens, token)
		}
	}
	return nil
}

// openJSONString returns the content of the string that is open at the end of the text, with its quotes unescaped.
func openJSONString(text string) string {
	const escapedQuote = "\x00"
	text = strings.NewReplacer(`\\`, `\`, `\"`, escapedQuote, `\n`, " ").Replace(text)
	return strings.ReplaceAll(text[strings.LastIndexByte(text, '"')+1:], escapedQuote, `"`)
}

// nest is an open bracket or template.
type nest struct {
	opener hclsyntax.TokenType
	// isIndex marks a bracket that follows a value.
	isIndex bool
	// awaits is the next part of a loop: "in", ":", "if", or "" for none.
	awaits string
	// directives are the open ones of a template: "if", "else" or "for".
	directives []string
}

// keywordsAfter returns the keywords that may follow the tokens, and whether no other name may.
func keywordsAfter(tokens hclsyntax.Tokens, isSpaced bool) (names []string, isOnly bool) {
	if len(tokens) == 0 {
		return nil, false
	}
	nests := openNests(tokens)
	inner, last := nests[len(nests)-1], tokens[len(tokens)-1]
	switch {
	case last.Type == hclsyntax.TokenTemplateControl:
		closers := map[string][]string{"if": {"else", "endif"}, "else": {"endif"}, "for": {"endfor"}}
		if open := nests[len(nests)-2].directives; len(open) > 0 {
			names = closers[open[len(open)-1]]
		}
		return append(names, "if", "for"), true
	case last.Type == hclsyntax.TokenOBrace, last.Type == hclsyntax.TokenOBrack && !inner.isIndex:
		return []string{"for"}, false
	case isSpaced && endsValue(last) && (inner.awaits == "in" || inner.awaits == "if"):
		return []string{inner.awaits}, true
	}
	return nil, false
}

// openNests returns what is open after the tokens, outermost first. The first stands for the whole text.
func openNests(tokens hclsyntax.Tokens) []*nest {
	nests := []*nest{{}}
	for i, token := range tokens {
		inner, text := nests[len(nests)-1], string(token.Bytes)
		switch token.Type {
		case hclsyntax.TokenOBrack, hclsyntax.TokenOBrace, hclsyntax.TokenOParen, hclsyntax.TokenOQuote,
			hclsyntax.TokenOHeredoc, hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			nests = append(nests, &nest{opener: token.Type, isIndex: i > 0 && endsValue(tokens[i-1])})
		case hclsyntax.TokenCBrack, hclsyntax.TokenCBrace, hclsyntax.TokenCParen, hclsyntax.TokenCQuote,
			hclsyntax.TokenCHeredoc, hclsyntax.TokenTemplateSeqEnd:
			nests = nests[:max(1, len(nests)-1)]
		case hclsyntax.TokenIdent, hclsyntax.TokenColon:
			isFirst := i > 0 && tokens[i-1].Type == inner.opener
			if isFirst && inner.opener == hclsyntax.TokenTemplateControl {
				nests[len(nests)-2].follow(text)
			}
			if isFirst && text == "for" {
				inner.awaits = "in"
			} else if text == inner.awaits && tokens[i-1].Type != hclsyntax.TokenDot {
				inner.awaits = map[string]string{"in": ":", ":": "if"}[text]
			}
		}
	}
	return nests
}

// follow notes a directive of a template.
func (n *nest) follow(directive string) {
	if directive != "if" && directive != "for" {
		n.directives = n.directives[:max(0, len(n.directives)-1)]
	}
	if !strings.HasPrefix(directive, "end") {
		n.directives = append(n.directives, directive)
	}
}

func endsValue(token hclsyntax.Token) bool {
	switch token.Type {
	case hclsyntax.TokenIdent:
		return keywordDocs[string(token.Bytes)] == ""
	case hclsyntax.TokenNumberLit, hclsyntax.TokenCBrack, hclsyntax.TokenCBrace, hclsyntax.TokenCParen,
		hclsyntax.TokenCQuote, hclsyntax.TokenCHeredoc, hclsyntax.TokenEllipsis:
		return true
	}
	return false
}
