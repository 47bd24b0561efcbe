package action

import (
	"context"
	"slices"
	"strings"

	"tfls/analysis/internal/ide/edit"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

// InlineLocal offers to replace a local value with its expression: at one use, or at all of them.
func InlineLocal(ctx context.Context, request *Request) (actions []Action) {
	if !request.Wants(Inline) {
		return nil
	}
	s, ok := siteAt(ctx, request.Snapshot, request.Location)
	if !ok || !s.hasLocals() {
		return nil
	}
	decl := s.Module.DeclNamedAt(s.File, request.Span.Start)
	step, use := nearest[*syntax.GetAttr](s)
	if decl == nil && step != nil {
		decl = s.Module.Lookup(s.Facts.References[step])
	}
	if decl == nil || decl.Kind != module.Local || decl.Shadowed || len(decl.Overrides) > 0 {
		return nil
	}
	value, ok := siteAt(ctx, request.Snapshot, syntax.Location{Path: decl.File.Path, Span: decl.Attribute.Name.Span})
	attribute, value := nearest[*syntax.Attribute](value)
	if !ok || attribute == nil || astutil.Any(attribute, astutil.Is[*syntax.Bad]) {
		return nil
	}
	value = value.down(attribute.Value)
	uses, all := s.uses(decl.Address)
	if len(uses) == 0 || astutil.Any(value.Node(), isImpure) && len(uses) > 1 || slices.ContainsFunc(uses, value.holds) {
		return nil
	}
	add := func(title string, uses []site, andRemove bool) bool {
		var changes edit.Builder
		for _, use := range uses {
			changes.Add(use.File, use.inline(value))
		}
		if andRemove {
			changes.Add(decl.File, removePart(decl.Part))
		}
		edits := changes.Edits()
		if len(edits) > 0 {
			actions = append(actions, Action{Title: title, Kind: Inline, Change: Change{Edits: edits}})
		}
		return len(edits) > 0
	}
	removed := all && !s.isInTests(decl.Name) && add("Inline "+decl.String()+" everywhere and remove it", uses, true)
	if step != nil && (!removed || len(uses) > 1) {
		add("Inline "+decl.String()+" here", []site{use}, false)
	}
	return actions
}

func (s site) holds(other site) bool {
	return s.Path == other.Path && s.span().Covers(other.span())
}

// isImpure reports whether a node gives another value each time that it is evaluated.
func isImpure(node syntax.Node) bool {
	call, ok := node.(*syntax.Call)
	return ok && slices.Contains([]string{"uuid", "timestamp", "bcrypt"}, strings.TrimPrefix(call.Name.Name, "core::"))
}

// inline replaces a reference with a value. It gives no edit where that would not mean the same.
func (s site) inline(value site) []syntax.Edit {
	isCaptured := func(node syntax.Node) bool {
		name, ok := node.(*syntax.Name)
		return ok && value.Facts.Scopes[name].Lookup(name.Name) == nil && s.isBound(name.Name)
	}
	// templatestring takes only a reference as its template.
	call, _ := s.Above(1).(*syntax.Call)
	if !s.isEvaluated() || astutil.Any(value.Node(), isCaptured) ||
		call != nil && call.Name.Name == "templatestring" && call.Args[0] == s.expr() {
		return nil
	}
	// Terraform refuses a condition that refers to nothing.
	attribute, _ := nearest[*syntax.Attribute](s)
	isOtherName := func(node syntax.Node) bool { return astutil.Is[*syntax.Name](node) && !s.span().Covers(node.Range()) }
	if arg := s.Facts.Args[attribute]; arg != nil && arg.Use == lang.Condition && !astutil.Any(attribute, isOtherName) &&
		!astutil.Any(value.Node(), astutil.Is[*syntax.Name]) {
		return nil
	}
	if astutil.Any(value.Node(), isHeredoc) && !astutil.Is[*syntax.Attribute](s.Above(1)) {
		return nil
	}
	// Nothing may follow a heredoc's marker on its line.
	if rest := s.span().End; isHeredoc(value.Node()) && !edit.IsBlank(s.Text[rest:edit.LineEnd(s.Text, rest)]) {
		return nil
	}
	if template, ok := s.Above(1).(*syntax.Template); ok {
		whole := s
		whole.Nodes = s.Nodes[:len(s.Nodes)-1]
		if template.Lone && whole.isJSONValue() && value.isJSONValue() && whole.position() != atKey {
			return edit.Replace(s.File, template.Span, astutil.TextOf(value.File, value.Node()))
		}
		if edits := s.splice(value); edits != nil {
			return edits
		}
	}
	code := value.codeMovedTo(s.position(), lexical.IndentAt(s.Text, s.span().Start))
	if s.Dialect == syntax.Native {
		code = strings.ReplaceAll(strings.ReplaceAll(code, "\r\n", "\n"), "\n", lexical.Newline(s.Text))
	}
	return s.write(code)
}

// splice turns an interpolation of a plain string into text.
func (s site) splice(value site) []syntax.Edit {
	text, _ := syntax.StringOf(value.expr())
	before, opens := strings.CutSuffix(s.Text[:s.span().Start], "${")
	// Escapes differ among strings, heredocs and JSON, and a strip marker or a heredoc's indentation could take white space.
	if text == "" || quote(text) != `"`+text+`"` || strings.ContainsAny(text, "$%{") || strings.TrimSpace(text) != text ||
		!opens || !strings.HasPrefix(s.Text[s.span().End:], "}") || edit.StartsLine(s.Text, len(before)) {
		return nil
	}
	return edit.Replace(s.File, syntax.Span{Start: len(before), End: s.span().End + 1}, text)
}
