// Package hover describes what is written under the cursor, from what the checker recorded.
package hover

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"tfls/analysis/internal/engine"
	"tfls/analysis/internal/ide/query"
	"tfls/analysis/internal/ide/xref"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/lang/identity"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// Hover describes what is written at a span.
type Hover struct {
	Span syntax.Span
	// Signature names the thing with its type and any constant value, as code.
	Signature string
	// Flags are words such as "required" and "sensitive".
	Flags []string
	// Doc is Markdown from a provider or from tfls, or the user's own text if Plain is set.
	Doc   string
	Plain bool
	// Notes are plain sentences: the interpolation rule, the releases that have it.
	Notes []string
	// URL is the page that documents it, or "".
	URL string
}

const (
	attributesShown = 24
	valueBytesShown = 240
	titleBytesShown = 60
)

// describer works out the hover at one site.
type describer struct {
	query.Site
	project *xref.Project
	offset  int
	place   resolve.Place
	// environments returns the scenarios of the site's module.
	environments func() []engine.Environment
}

// At describes what is at an offset. It returns nil where there is nothing to say.
func At(ctx context.Context, snapshot *engine.Snapshot, path string, offset int) (*Hover, error) {
	project := xref.NewProject(ctx, snapshot.WithFocus(path, offset))
	site := project.SiteAt(project.Open(path), offset)
	q := &describer{Site: site, project: project, offset: offset, place: site.Place()}
	q.environments = func() []engine.Environment { return snapshot.Environments(ctx, site.Module.Dir) }
	hover := q.describe()
	if hover != nil {
		hover.Flags = distinct(hover.Flags)
	}
	return hover, ctx.Err()
}

func distinct(words []string) (kept []string) {
	for _, word := range words {
		if !slices.Contains(kept, word) {
			kept = append(kept, word)
		}
	}
	return kept
}

func (q *describer) describe() *Hover {
	if len(q.Nodes) == 0 {
		return nil
	}
	innermost, m := q.Node(), q.project.At(q.Inspection, q.offset)
	if block, ok := innermost.(*syntax.Block); ok && (m == nil || !m.Span.Touches(q.offset) || block.Type.Name == "dynamic") {
		return q.header(block)
	}
	if m != nil {
		if hover := q.occurrence(m); hover != nil {
			hover.Span = m.Reach
			if m.Role == xref.Declares {
				hover.Span = m.Span
			}
			q.showEnvironments(hover, m)
			q.noteValueRule(hover)
			q.noteEnclosingTemplate(hover)
			return hover
		}
	}
	switch node := innermost.(type) {
	case *syntax.Attribute:
		return q.argument(node)
	case syntax.Expr:
		return q.expression(node)
	}
	return nil
}

// typed formats a title with a type and, unless it may be secret, any constant value. The leading attributes come first.
func typed(title string, t *types.Type, secret bool, leading ...string) *Hover {
	hover := &Hover{Signature: title}
	if t == nil {
		return hover
	}
	if secret {
		t = t.Mark(types.Private)
	}
	hover.Signature += ": " + t.PrettyLeading(attributesShown, leading)
	if value, ok := t.ValueText(valueBytesShown); ok {
		hover.Signature += " = " + value
	}
	hover.flag(t.Marks()&types.Sensitive != 0, "sensitive")
	hover.flag(t.Marks()&types.Ephemeral != 0, "ephemeral")
	hover.flag(t.Marks()&types.AfterApply != 0, "known after apply")
	if kind := lang.IdentityOf(t); kind != "" {
		hover.note("It holds " + kind.String() + ".")
	}
	if t.Kind() == types.Unknown {
		hover.note(whyUnknown[t.Reason()])
	}
	return hover
}

func (h *Hover) noteWanted(wanted identity.Wanted) {
	if len(wanted) > 0 {
		h.note("It takes " + wanted.String() + ".")
	}
}

var whyUnknown = map[types.Reason]string{
	types.Dynamic:      "Its type depends on a value that is known only when Terraform runs.",
	types.NoSchema:     "Its provider has no schema here; `tfls schema sync` adds one.",
	types.NotInstalled: "Its module is not installed.",
	types.TooLarge:     "Its type is too large to follow.",
}

func (h *Hover) flag(holds bool, word string) {
	if holds {
		h.Flags = append(h.Flags, word)
	}
}

func (h *Hover) note(sentence string) {
	if sentence != "" && !slices.Contains(h.Notes, sentence) {
		h.Notes = append(h.Notes, sentence)
	}
}

// title returns the source of an expression if that is short, or else the fallback.
func (q *describer) title(expr syntax.Expr, fallback string) string {
	span := expr.Range()
	text := q.Text[span.Start:span.End]
	if root, _ := resolve.Chain(expr, nil); len(text) > titleBytesShown || strings.Contains(text, "\n") || !astutil.Is[*syntax.Name](root) {
		return cmp.Or(fallback, "value")
	}
	return text
}
