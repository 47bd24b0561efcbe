package template

import (
	"fmt"
	"strings"

	"tfls/analysis/syntax"
)

// statement reads the open {% tag, and its body if it has one.
func (p *parser) statement() Statement {
	keyword := p.token
	switch p.name() {
	case "if":
		return p.ifStatement()
	case "for":
		return p.forStatement()
	case "set":
		return p.setStatement()
	case "do":
		value := p.tuple(p.expression)
		return p.orBroken(&Do{p.closeTag(), value})
	case "print":
		value := p.tuple(p.expression)
		return p.orBroken(&Print{p.closeTag(), value})
	case "macro":
		return p.macroStatement()
	case "call":
		return p.callStatement()
	case "filter":
		capture := &Capture{Span: keyword.Span}
		value := p.filters(p.filter(capture))
		statement := p.orBroken(&Print{p.closeTag(), value})
		capture.Body, _ = p.scope(statement.Range(), "filter", false)
		return statement
	case "with", "block", "autoescape":
		return p.withStatement(keyword.text)
	case "raw":
		return p.rawStatement()
	case "break", "continue":
		if !p.inLoop {
			p.fail(keyword.Span, "the tag %q is outside any loop", keyword.text)
		}
		return p.orBroken(&Jump{p.closeTag(), keyword.text == "break"})
	case "include", "extends", "import", "from":
		return p.loadStatement(keyword.text)
	}
	if strings.HasPrefix(keyword.text, "end") || keyword.text == "else" || keyword.text == "elif" {
		p.fail(keyword.Span, "the tag %.40q matches no open tag", keyword.text)
	}
	p.fail(keyword.Span, "Jinja has no tag %.40q", keyword.text)
	return &Broken{p.closeTag()}
}

// closeHeader closes a tag that starts a body, where Jinja allows Python's colon.
func (p *parser) closeHeader() syntax.Span {
	p.accept(":")
	return p.closeTag()
}

// end closes the end tag of a statement, or reports that there is none.
func (p *parser) end(opening syntax.Span, name, found string) {
	switch {
	case found == "endblock" && p.token.kind == word:
		p.advance()
		fallthrough
	case found != "":
		p.closeTag()
	case !p.gaveUp && !p.hasFaultFrom(opening.Start):
		p.Faults = append(p.Faults, Fault{Span: opening, Summary: fmt.Sprintf("this %s is never closed with {%% end%s %%}", name, name)})
	}
}

// hasFaultFrom tells whether a missing end tag is already explained, as by a misspelt one.
func (p *parser) hasFaultFrom(offset int) bool {
	return len(p.Faults) > 0 && p.Faults[len(p.Faults)-1].Span.Start >= offset
}

// scope reads a body whose names end with it.
func (p *parser) scope(opening syntax.Span, name string, bindsVar bool) ([]Statement, syntax.Span) {
	shadowed := p.shadowed
	p.shadowed = shadowed || bindsVar
	body, inside, found := p.statements("end" + name)
	p.shadowed = shadowed
	p.end(opening, name, found)
	return body, inside
}

func (p *parser) ifStatement() Statement {
	statement := &If{}
	for keyword := "if"; ; {
		var arm Arm
		enders := []string{"endif"}
		if keyword != "else" {
			arm.Condition, enders = p.tuple(p.or), []string{"endif", "elif", "else"}
		}
		tag := p.closeHeader()
		if p.failed {
			arm.Condition = &Opaque{tag}
		}
		if keyword == "if" {
			statement.Span = tag
		}
		arm.Body, arm.Inside, keyword = p.statements(enders...)
		statement.Arms = append(statement.Arms, arm)
		if keyword == "" || keyword == "endif" {
			p.end(statement.Span, "if", keyword)
			return p.doubtUnclosed(statement, keyword)
		}
	}
}

// doubtUnclosed makes the conditions unknown when there is no telling where the arms end.
func (p *parser) doubtUnclosed(statement *If, found string) Statement {
	if found == "" {
		statement.Arms[0].Condition = &Opaque{statement.Span}
	}
	return statement
}

func (p *parser) forStatement() Statement {
	loop := &For{Target: p.tuple(p.target)}
	p.expect("in")
	loop.Items = p.tuple(p.or)
	shadowed, inLoop := p.shadowed, p.inLoop
	p.shadowed, p.inLoop = shadowed || bindsVar(loop.Target), true
	if p.accept("if") {
		loop.Filter = p.expression()
	}
	loop.Recursive = p.accept("recursive")
	loop.Span = p.closeHeader()
	failed, found := p.failed, ""
	loop.Body, loop.Inside, found = p.statements("endfor", "else")
	p.shadowed, p.inLoop = shadowed, inLoop
	if found == "else" {
		p.closeHeader()
		loop.Else, _, found = p.statements("endfor")
	}
	p.end(loop.Span, "for", found)
	if failed || found == "" {
		loop.Items, loop.Filter = &Opaque{loop.Span}, nil
	}
	return loop
}

func (p *parser) target() Expr {
	start := p.token.Start
	if p.accept("(") {
		defer p.nest()()
		inner := p.tuple(p.target)
		p.expect(")")
		return inner
	}
	name := p.name()
	target := &Name{p.from(start), name}
	if p.accept(".") {
		name = p.name()
		return &Attribute{p.from(start), target, name}
	}
	return target
}

func bindsVar(target Expr) bool {
	switch target := target.(type) {
	case *Name:
		return target.Name == "var"
	case *Sequence:
		for _, item := range target.Items {
			if bindsVar(item) {
				return true
			}
		}
	}
	return false
}

func (p *parser) setStatement() Statement {
	set := &Set{Target: p.tuple(p.target)}
	capture := &Capture{Span: set.Target.Range()}
	hasBody := !p.accept("=")
	if hasBody {
		set.Value = p.filters(capture)
	} else {
		set.Value = p.tuple(p.expression)
	}
	set.Span = p.closeTag()
	if p.failed {
		set.Value = &Opaque{set.Span}
	} else if hasBody {
		capture.Body, _ = p.scope(set.Span, "set", false)
	}
	p.shadowed = p.shadowed || bindsVar(set.Target)
	return set
}

func (p *parser) withStatement(keyword string) Statement {
	with, binds := &With{}, false
	for keyword == "with" && p.token.kind != endOfTag {
		if len(with.Sets) > 0 {
			p.expect(",")
		}
		set := &Set{Target: p.target()}
		p.expect("=")
		set.Value = p.expression()
		if p.failed {
			set.Value = &Opaque{set.Target.Range()}
		}
		with.Sets, binds = append(with.Sets, set), binds || bindsVar(set.Target)
	}
	for p.token.kind == word {
		p.advance()
	}
	with.Span = p.closeHeader()
	with.Body, _ = p.scope(with.Span, keyword, binds)
	return with
}

func (p *parser) macroStatement() Statement {
	start := p.token.Start
	macro := &Macro{Name: p.name()}
	target := &Name{p.from(start), macro.Name}
	macro.Parameters = p.parameters()
	macro.Span = p.closeHeader()
	set := &Set{macro.Span, target, macro}
	if p.failed {
		set.Value = &Opaque{macro.Span}
	}
	p.macroBody(macro, "macro")
	return set
}

func (p *parser) callStatement() Statement {
	caller := &Macro{Name: "caller"}
	if p.is("(") {
		caller.Parameters = p.parameters()
	}
	value := p.expression()
	if call, ok := value.(*Call); ok {
		call.Arguments = append(call.Arguments, Argument{"caller", caller})
	} else {
		p.fail(value.Range(), "Jinja expects a call here")
	}
	caller.Span = p.closeHeader()
	statement := p.orBroken(&Print{caller.Span, value})
	p.macroBody(caller, "call")
	return statement
}

func (p *parser) macroBody(macro *Macro, keyword string) {
	binds := false
	for _, parameter := range macro.Parameters {
		binds = binds || parameter.Name == "var"
	}
	inLoop := p.inLoop
	p.inLoop = false
	macro.Body, macro.Inside = p.scope(macro.Span, keyword, binds)
	p.inLoop = inLoop
}

func (p *parser) parameters() (parameters []Argument) {
	p.expect("(")
	p.list(")", func() {
		parameter := Argument{Name: p.name()}
		if p.accept("=") {
			parameter.Value = p.expression()
		}
		parameters = append(parameters, parameter)
	})
	return parameters
}

func (p *parser) rawStatement() Statement {
	raw := &With{Span: p.closeTag()}
	for at := nextOpener(p.Text, p.at); at < len(p.Text); at = nextOpener(p.Text, at+1) {
		if p.Text[at+1] != '%' {
			continue
		}
		ahead := lexer{text: p.Text, at: skipSpace(p.Text, afterOpener(p.Text, at)), closer: "%}"}
		if strings.HasPrefix(p.Text[ahead.at:], "endraw") && ahead.next().text == "endraw" && ahead.next().kind == endOfTag {
			raw.Body = p.text(nil, at)
			p.openTag("%}")
			p.advance()
			p.closeTag()
			return raw
		}
	}
	p.end(raw.Span, "raw", "")
	p.at = len(p.Text)
	return &Broken{raw.Span}
}

// loadStatement takes every word after the template's name for a name that the tag may bind.
func (p *parser) loadStatement(keyword string) Statement {
	load := &Load{Keyword: keyword}
	p.expression()
	for p.token.kind == word || p.is(",") {
		load.Names = append(load.Names, p.advance().text)
	}
	load.Span = p.closeTag()
	return p.orBroken(load)
}
