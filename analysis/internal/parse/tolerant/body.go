package tolerant

import (
	"strings"

	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

// body reads items up to the closer of the innermost frame, which it leaves.
func (p *parser) body(start int) *syntax.Body {
	body, faults := &syntax.Body{}, p.faults
	for {
		p.skipLineEnds()
		next := p.peek()
		surplus := p.guess == byIndent && next.text == "}" && next.indent > p.top().indent && len(p.frames) > 1
		if p.atClose() && !surplus {
			break
		}
		if next.kind == name {
			faults += p.item(body)
			continue
		}
		p.lost = p.lost || len(p.frames) == 1 && next.kind != closer
		// A surplus brace after a mistake most likely closes what the mistake failed to open.
		p.quiet = p.quiet || next.kind == closer && p.faults > faults
		p.strayItem(next)
	}
	body.Span, body.Partial = p.span(start, p.at), p.faults > faults || p.abandoned
	return body
}

func (p *parser) strayItem(first token) {
	switch first.kind {
	case closer:
		p.fail(first.start, first.end(), "this %q closes nothing", first.text)
	case quote:
		p.fail(first.start, first.end(), "the name of an argument or block cannot be in quotes")
	case invalid:
		p.invalid(first)
	default:
		p.fail(first.start, first.end(), "expected an argument or block, not %.40q", first.text)
	}
	p.skip()
	p.skipLine()
}

func (p *parser) skipLine() {
	for p.peek().kind != newline && !p.atClose() {
		p.skip()
	}
}

// item reads an argument or block, and returns the number of faults inside the block's body.
func (p *parser) item(body *syntax.Body) (nestedFaults int) {
	first := p.peek()
	if rest := p.text[first.start:]; p.quiet && first.indent >= 0 && (lexical.StartsArgument(rest) || lexical.StartsBlock(rest)) {
		p.quiet = false
	}
	word := p.ident("")
	switch next := p.peek(); {
	case next.text == "=":
		p.take()
		body.Attributes = append(body.Attributes, p.attribute(word))
		p.endItem("argument")
	case next.kind == name, next.kind == quote, next.text == "{", p.bodyFollows():
		followsMistake := p.quiet
		var block *syntax.Block
		block, nestedFaults = p.block(word)
		if !followsMistake || block.Body.End > block.Body.Start {
			body.Blocks = append(body.Blocks, block)
		}
		p.endItem("block")
	default:
		if next.kind == invalid {
			p.invalid(next)
		} else {
			p.fail(first.start, first.end(), `expected "=" and a value, or a block, after %.40q`, word.Name)
		}
		body.Attributes = append(body.Attributes, &syntax.Attribute{Span: word.Span, Name: word, Value: p.gap()})
		p.lost = p.lost || len(p.frames) == 1 && next.kind != newline && next.kind != end
		p.skipLine()
	}
	return nestedFaults
}

func (p *parser) attribute(word syntax.Ident) *syntax.Attribute {
	start := p.at
	p.height = 0
	value := p.expression()
	if p.abandoned {
		value = &syntax.Bad{Span: p.span(start, p.at)}
	}
	return &syntax.Attribute{Span: p.from(word.Span), Name: word, Value: value}
}

func (p *parser) endItem(what string) {
	next := p.peek()
	switch {
	case next.kind == newline, next.kind == end, next.text == "}" && p.top().oneLine && what == "argument":
	case next.text == ",":
		p.fail(next.start, next.end(), "arguments are separated by line ends, not commas")
		p.take()
	default:
		p.expected("a line end after the " + what)
		if !lexical.StartsArgument(p.text[next.start:]) && !lexical.StartsBlock(p.text[next.start:]) {
			p.skipLine()
		}
	}
}

// bodyFollows guesses whether the lines after an unfinished header are its body.
func (p *parser) bodyFollows() bool {
	start := lexical.SkipTrivia(p.text, p.at)
	return p.peek().kind == newline && (p.text[start] == '{' || p.guess == byIndent && lexical.Indent(p.text, start) > p.indent)
}

func (p *parser) block(blockType syntax.Ident) (block *syntax.Block, nestedFaults int) {
	block = &syntax.Block{Type: blockType}
	beforeHeader := p.faults
	for next := p.peek(); next.kind == name || next.kind == quote; next = p.peek() {
		block.Labels = append(block.Labels, p.label())
	}
	hasBody := p.peek().text == "{"
	if !hasBody {
		p.expected(`a label or "{"`)
		for p.peek().text != "{" && p.peek().kind != newline && !p.atClose() {
			p.skip()
		}
		hasBody = p.bodyFollows() || p.peek().text == "{"
		if hasBody {
			p.skipLineEnds()
		}
	}
	p.lost = p.lost || len(p.frames) == 1 && p.faults > beforeHeader
	faults, skips := p.faults, p.skips
	block.Body = &syntax.Body{Span: p.span(p.at, p.at), Partial: true}
	if hasBody {
		block.Body = p.braces()
	}
	// The names in a locals block are declarations too.
	p.lost = p.lost || blockType.Name == "locals" && p.skips > skips
	block.Span = p.from(blockType.Span)
	return block, p.faults - faults
}

// braces reads a block's body, whose opening brace may be missing.
func (p *parser) braces() *syntax.Body {
	p.deeper()
	start, opened := p.at, p.peek().text == "{"
	if opened {
		start = p.open("}", true)
		p.top().oneLine = p.peek().kind != newline && !p.atClose()
	} else {
		p.push(frame{closer: "}", indent: p.indent, lines: true})
	}
	f, faults := *p.top(), p.faults
	body := p.body(start)
	if f.oneLine && p.faults == faults && p.peek().kind != end && !p.closesOneLine(body) {
		p.fail(start, start+1, "a block that starts on the line of its brace can hold only one argument, and must end on that line")
	}
	if p.peek().text != "}" {
		body.Partial, p.lost = true, p.lost || p.guess != byIndent
		p.quiet = p.quiet || !opened
	}
	p.close()
	p.depth--
	body.End = p.base + p.at
	return body
}

// closesOneLine reports whether the closing brace directly follows a body's only argument.
func (p *parser) closesOneLine(body *syntax.Body) bool {
	return len(body.Blocks) == 0 && len(body.Attributes) == 1 && p.passed != p.at+1
}

func (p *parser) label() syntax.Ident {
	if p.peek().kind == name {
		return p.ident("")
	}
	start, faults := p.take().end(), p.faults
	if text, isSimple := simpleString(p.text[start:]); isSimple {
		p.moveTo(start + len(text) + 1)
		return syntax.Ident{Span: p.span(start, start+len(text)), Name: strings.Clone(text)}
	}
	var label strings.Builder
	for _, piece := range p.pieces(quoting{quoted: true}) {
		if piece.keyword != literal {
			p.fail(piece.start, piece.end, "a label cannot hold an interpolation or directive")
		}
		label.WriteString(piece.text)
	}
	ident := syntax.Ident{Span: p.span(start, p.at), Name: strings.Clone(label.String())}
	if !p.closeQuote(start-1) && p.faults == faults+1 {
		// The rest of the header was read as part of the label.
		trimmed := strings.TrimRight(ident.Name, " {}")
		ident.End, ident.Name = ident.End-(len(ident.Name)-len(trimmed)), trimmed
	}
	return ident
}
