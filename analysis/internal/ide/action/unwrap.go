package action

import (
	"context"
	"slices"

	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/ide/edit"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/syntax"
)

// Unwrap offers to write "${x}" as x: at the place, and in the whole file.
func Unwrap(ctx context.Context, request *Request) (actions []Action) {
	if !request.Wants(Rewrite) && !request.AsksFor(Source) {
		return nil
	}
	s, ok := siteAt(ctx, request.Snapshot, request.Location)
	if !ok || s.Dialect != syntax.Native || s.Role == source.Template {
		return nil
	}
	var here, all []syntax.Edit
	for at := s; len(at.Nodes) > 0 && here == nil; at.Nodes = at.Nodes[:len(at.Nodes)-1] {
		here = at.unwrap()
	}
	if here != nil {
		actions = append(actions, Action{Title: "Unwrap the interpolation", Kind: Rewrite, Change: Change{Edits: here}})
	} else if !request.AsksFor(Source) {
		return nil
	}
	count := 0
	syntax.Walk(s.Body, func(node syntax.Node) bool {
		if template, ok := node.(*syntax.Template); ok && template.Lone {
			edits := s.over(syntax.Span{Start: template.Start, End: template.Start + 1}).unwrap()
			all, count = append(all, edits...), count+min(len(edits), 1)
		}
		return true
	})
	everywhere := Action{Title: "Unwrap every lone interpolation in this file", Kind: Rewrite, Change: Change{Edits: all}}
	if request.AsksFor(Source) {
		everywhere.Kind = Source
	}
	if count > 1 || count == 1 && everywhere.Kind == Source {
		actions = append(actions, everywhere)
	}
	return actions
}

// unwrap removes the quotes and braces of a template that is one interpolation, and leaves what is inside alone.
func (s site) unwrap() []syntax.Edit {
	template, ok := s.Node().(*syntax.Template)
	if !ok || !template.Lone || template.Heredoc || s.Text[template.Start] != '"' {
		return nil
	}
	inner := s.down(template.Parts[0])
	before, after := syntax.Span{Start: template.Start, End: inner.span().Start}, syntax.Span{Start: inner.span().End, End: template.End}
	hasText := func(span syntax.Span) bool {
		return slices.ContainsFunc([]byte(astutil.TextOf(s.File, span)), func(c byte) bool { return c == '#' || c == '/' })
	}
	if hasText(before) || hasText(after) || s.Text[template.End-1] != '"' || isHeredoc(inner.Node()) ||
		astutil.Any(template, astutil.Is[*syntax.Bad]) {
		return nil
	}
	// A wrapper inside this one may be removed too, so the innermost expression decides.
	if code := s.unwrapped().code(); fit(code, s.position()) != code {
		return append(edit.Replace(s.File, before, "("), edit.Replace(s.File, after, ")")...)
	}
	return append(edit.Replace(s.File, before, ""), edit.Replace(s.File, after, "")...)
}
