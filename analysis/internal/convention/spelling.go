package convention

import (
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/ide/outline"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

// The rules about old spellings.

func commentSyntax(p *pass) {
	for _, file := range p.Files {
		comments, _ := outline.Unparsed(file)
		for _, comment := range comments {
			if strings.HasPrefix(astutil.TextOf(file, comment), "//") {
				slashes := syntax.Span{End: len("//")}.Shift(comment.Start)
				d := p.report(locate(file, slashes), "this comment starts with //, not #")
				d.Fixes = replacement("Start it with #", file, slashes, "#", true)
			}
		}
	}
}

func jsonArrayRoot(p *pass) {
	for _, file := range p.Files {
		content := strings.TrimLeft(file.Text, lexical.BOM+" \t\r\n")
		if file.Dialect == syntax.JSON && strings.HasPrefix(content, "[") {
			p.report(locate(file, syntax.Span{End: 1}.Shift(len(file.Text)-len(content))), "this file is an array, not one object")
		}
	}
}

func dotIndex(p *pass, s site) {
	switch node := s.node.(type) {
	case *syntax.Index:
		key := node.Key.Range()
		step := syntax.Span{Start: node.Source.Range().End, End: node.End}
		if step.Start >= step.End || !astutil.Is[*syntax.Literal](node.Key) || strings.HasSuffix(astutil.TextOf(s.file, step), "]") {
			return
		}
		dot := strings.LastIndexByte(astutil.TextOf(s.file, step), '.')
		if dot < 0 {
			return
		}
		step.Start += dot
		d := p.report(locate(s.file, step), "this index is written with a dot, not brackets")
		// After .* an index with a dot reads each element, and one with brackets reads the list. Fixing the splat comes first.
		if !followsDotSplat(s.file, node) {
			d.Fixes = replacement("Use brackets", s.file, step, "["+astutil.TextOf(s.file, key)+"]", true)
		}
	case *syntax.Splat:
		if !followsDotSplat(s.file, node.Each) {
			return
		}
		item := chainStart(node.Each)
		d := p.report(locate(s.file, item), "this splat is written .*, not [*]")
		// An access that follows .* reads the list. After [*] it would read each element.
		if sourceOf(s.parent) != s.node {
			d.Fixes = replacement("Use brackets", s.file, item, "[*]", true)
		}
	}
}

// sourceOf returns what an access reads from, or nil for any other node.
func sourceOf(node syntax.Node) syntax.Node {
	switch node := node.(type) {
	case *syntax.GetAttr:
		return node.Source
	case *syntax.Index:
		return node.Source
	case *syntax.Splat:
		return node.Source
	}
	return nil
}

func chainStart(node syntax.Node) syntax.Node {
	for sourceOf(node) != nil {
		node = sourceOf(node)
	}
	return node
}

func followsDotSplat(file *syntax.File, access syntax.Node) bool {
	start := chainStart(access)
	return astutil.Is[*syntax.SplatItem](start) && strings.HasPrefix(astutil.TextOf(file, start), ".")
}

func loneInterpolation(p *pass, s site) {
	template, ok := s.node.(*syntax.Template)
	if !ok || !template.Lone || template.Heredoc || s.file.Dialect != syntax.Native || s.file.Text[template.Start] != '"' {
		return
	}
	inner := template.Parts[0]
	d := p.report(locate(s.file, template), "this string is only an interpolation, so it needs no quotes")
	if !canRewrite(s.file, template, inner) {
		return
	}
	code := astutil.TextOf(s.file, inner)
	if needsParentheses(s, inner) {
		code = "(" + code + ")"
	}
	d.Fixes = replacement("Unwrap the interpolation", s.file, template, code, true)
}

// needsParentheses reports whether an expression would be read otherwise if it stood bare in place of the site's node.
func needsParentheses(s site, expr syntax.Expr) bool {
	// Without the quotes between them, two words would join: var.a-1 is one name.
	text, span := s.file.Text, s.node.Range()
	if lexical.NameEnd("a"+text[span.End:min(span.End+1, len(text))], 0) > 1 || lexical.NameEnd(text, span.Start-1) >= span.Start {
		return true
	}
	switch parent := s.parent.(type) {
	case *syntax.Object:
		// As a key, a bare name would be that name and not its value.
		if slices.ContainsFunc(parent.Items, func(item syntax.Item) bool { return item.Key == s.node }) {
			return true
		}
	case *syntax.Unary, *syntax.Binary, *syntax.Conditional:
		if astutil.IsOperation(expr) {
			return true
		}
	}
	if sourceOf(s.parent) == s.node {
		return !canBeSource(s.file, expr)
	}
	return needsBracketsForLines(s.file, expr)
}

func lookupWithoutDefault(p *pass, s site) {
	call, ok := s.node.(*syntax.Call)
	if !ok || call.Name.Name != "lookup" || len(call.Args) != 2 || call.Expand {
		return
	}
	d := p.report(locate(s.file, call), "lookup with no default is an old way to write an index")
	if !canRewrite(s.file, call, call.Args...) {
		return
	}
	source := astutil.TextOf(s.file, call.Args[0])
	if !canBeSource(s.file, call.Args[0]) {
		source = "(" + source + ")"
	}
	d.Fixes = replacement("Use an index", s.file, call, source+"["+astutil.TextOf(s.file, call.Args[1])+"]", true)
}

func emptyListComparison(p *pass, s site) {
	comparison, ok := s.node.(*syntax.Binary)
	if !ok || comparison.Op != "==" && comparison.Op != "!=" {
		return
	}
	isEmptyList := func(expr syntax.Expr) bool {
		tuple, ok := expr.(*syntax.Tuple)
		return ok && len(tuple.Elements) == 0
	}
	other, at := comparison.Left, locate(s.file, comparison)
	if isEmptyList(comparison.Left) {
		other = comparison.Right
	} else if !isEmptyList(comparison.Right) {
		return
	}
	if slices.ContainsFunc(p.checked, func(d diag.Diagnostic) bool { return d.Code == diag.ConstantComparison && d.Location == at }) {
		return
	}
	d := p.report(at, "no list or set equals [], even an empty one")
	if canRewrite(s.file, comparison, other) {
		// It is not safe: where the comparison was always false, the configuration may rely on that.
		d.Fixes = replacement("Compare the length", s.file, comparison, "length("+astutil.TextOf(s.file, other)+") "+comparison.Op+" 0", false)
	}
}

// canRewrite reports whether an expression can be written anew from the text of some parts, with no comment lost.
// A heredoc must end its line, so it cannot be moved.
func canRewrite(file *syntax.File, whole syntax.Expr, parts ...syntax.Expr) bool {
	at, dropped := whole.Range().Start, ""
	for _, part := range parts {
		if part.Range().Start < at {
			return false
		}
		dropped += file.Text[at:part.Range().Start]
		at = part.Range().End
	}
	dropped += file.Text[at:max(whole.Range().End, at)]
	return !strings.ContainsAny(dropped, "#/") && !astutil.Any(whole, func(node syntax.Node) bool {
		template, isTemplate := node.(*syntax.Template)
		return isTemplate && template.Heredoc || astutil.Is[*syntax.Bad](node)
	})
}

// needsBracketsForLines reports whether an expression spans lines that no brackets of its own hold together.
func needsBracketsForLines(file *syntax.File, expr syntax.Expr) bool {
	switch expr.(type) {
	case *syntax.Call, *syntax.Tuple, *syntax.Object, *syntax.For, *syntax.Paren, *syntax.Template:
		return false
	}
	return strings.Contains(astutil.TextOf(file, expr), "\n")
}

// canBeSource reports whether an access can follow an expression with no parentheses. One after a splat would read each element.
func canBeSource(file *syntax.File, expr syntax.Expr) bool {
	return !astutil.IsOperation(expr) && !astutil.Is[*syntax.Splat](expr) && !needsBracketsForLines(file, expr)
}
