package check

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
	"tfls/schema/rule"
)

// refusal is a value that a provider's rule refuses.
type refusal struct {
	ruled
	failed []rule.Test
	// pieces has the value, or its known pieces if there are several.
	pieces             []string
	isNumber, isSecret bool
}

// correction is a refused string and the one that was probably meant, which may be "".
type correction struct{ written, meant string }

const (
	valuesInSummary = 6
	valuesInDetail  = 40
	longestQuoted   = 80
)

func (c *bodyChecker) reportRefusal(expr syntax.Expr, r refusal) *finding {
	f := c.reportIfInstantiated(diag.RefusedValue, expr.Range(), "%s must %s", subject{"the argument", r.name}, r.complaint())
	if f.withdrawn {
		return f
	}
	var near string
	if !r.isSecret && len(r.pieces) == 1 {
		near = r.nearest()
		f.correction = correction{r.pieces[0], near}
	}
	switch {
	case near != "" && r.isNumber:
		f.Summary += "; the nearest is " + near
	case near != "":
		f.Summary += fmt.Sprintf("; did you mean %q?", near)
	}
	if choices := r.rule.Choices(); len(choices) > valuesInSummary && len(choices) <= valuesInDetail {
		f.explain("The values are " + lang.Listing(choices, !r.isNumber, "and") + ".")
	}
	if _, isLiteral := unwrap(expr).(*syntax.Literal); isLiteral && r.isNumber && near != "" {
		f.offerChange(syntax.Location{Path: f.Path, Span: unwrap(expr).Range()}, near)
	} else if !r.isNumber {
		c.pointToLiteral(f, expr)
	}
	return f.basedOnRules(r.source, r.claim(near))
}

// complaint says what the value must be, and how it falls short unless that would tell of a secret.
func (r refusal) complaint() string {
	test, text := r.failed[0], strings.Join(r.pieces, "")
	requirement := lang.Demand(r.failed, r.isNumber, valuesInSummary)
	switch {
	case r.isSecret:
		return requirement
	case len(r.failed) > 1:
	case test.Kind == rule.Without || test.Kind == rule.NotStart || test.Kind == rule.NotEnd:
		test.Values = []string{test.Offender(strings.Join(r.pieces, "\x00"))}
		return lang.Demand([]rule.Test{test}, false, 0)
	case test.Kind == rule.Pattern && len(r.pieces) > 1:
		return requirement + ", which its constant start rules out"
	case test.Kind == rule.Length && len(r.pieces) > 1:
		return fmt.Sprintf("%s, and its constant parts alone have %d", requirement, utf8.RuneCountInString(text))
	case test.Kind == rule.Length && text != "":
		return fmt.Sprintf("%s, not %d", requirement, utf8.RuneCountInString(text))
	case test.Kind == rule.Length:
		return requirement
	}
	if r.isNumber {
		return requirement + ", not " + text
	}
	// A document or a URL may hold a credential that nobody has marked as sensitive.
	if len(text) > longestQuoted || test.Kind == rule.Format && slices.Contains([]string{"json", "base64", "url"}, test.Name) ||
		strings.Contains(text, "://") {
		return requirement
	}
	return fmt.Sprintf("%s, not %q", requirement, text)
}

// nearest returns an accepted value that is close to the refused one, or "".
func (r refusal) nearest() string {
	text := r.pieces[0]
	if r.isNumber {
		return r.nearestNumber(text)
	}
	if choices := r.rule.Choices(); len(choices) > 0 {
		return diag.Nearest(text, choices)
	}
	lower, hyphens := strings.ToLower(text), strings.NewReplacer("_", "-", ".", "-", " ", "-")
	underscores := strings.NewReplacer("-", "_", ".", "_", " ", "_")
	for _, candidate := range []string{strings.TrimSpace(text), lower, hyphens.Replace(text), underscores.Replace(text), hyphens.Replace(lower)} {
		if r.rule.Failed(candidate) == nil && r.failed[0].Kind != rule.Format && len(text) <= longestQuoted && !strings.Contains(text, "://") {
			return candidate
		}
	}
	return ""
}

func (r refusal) nearestNumber(text string) (nearest string) {
	number, _ := strconv.ParseFloat(text, 64)
	least := math.Inf(1)
	for _, choice := range r.rule.Choices() {
		allowed, _ := strconv.ParseFloat(choice, 64)
		if distance := math.Abs(allowed - number); distance < least {
			nearest, least = choice, distance
		}
	}
	return nearest
}

// claim says how likely the refusal is to hold in a later release.
func (r refusal) claim(near string) claim {
	test, text := r.failed[0], strings.Join(r.pieces, "")
	switch {
	case slices.ContainsFunc(r.failed, func(t rule.Test) bool { return t.Kind == rule.OneOf }):
		if r.isNumber {
			return unlisted
		}
		return claimOfValue(text, near)
	case test.Kind == rule.Range:
		number, _ := strconv.ParseFloat(text, 64)
		return claimOfLimit(test, number)
	}
	return constraint
}

// claimOfLimit treats a number above a maximum like a value that is not listed yet, since services grow.
func claimOfLimit(test rule.Test, number float64) claim {
	if test.Max != nil && number > *test.Max {
		return unlisted
	}
	return constraint
}

// pointToLiteral links a finding to where its refused string is written, and offers to correct it there.
// It returns that place, or a zero one.
func (c *evaluator) pointToLiteral(f *finding, expr syntax.Expr) syntax.Location {
	if f.correction.written == "" {
		return syntax.Location{}
	}
	at, found := c.literalBehind(expr, f.correction.written)
	if !found {
		return syntax.Location{}
	}
	if at.Path != f.Path || !f.Span.Covers(at.Span) {
		f.relate(at, "the value is written here")
	}
	// A literal of another length has escapes or is a heredoc.
	meant := f.correction.meant
	if at.Span.End-at.Span.Start == len(f.correction.written)+len(`""`) && meant != "" && !strings.ContainsAny(meant, "{\\\"") {
		f.offerChange(at, `"`+meant+`"`)
	}
	return at
}

func (f *finding) offerChange(at syntax.Location, text string) {
	f.Fixes = append(f.Fixes, diag.Fix{Title: "Change to " + text, Edits: []syntax.Edit{{Location: at, Text: text}}})
}

// blameInput moves a finding about a module call to the input that holds the refused string.
func (c *declChecker) blameInput(f *finding, failure Failure) {
	f.correction = failure.correction
	for _, name := range failure.Inputs {
		if attribute := c.enterInput(name); attribute != nil && !f.withdrawn {
			if _, found := c.literalBehind(attribute.Value, f.correction.written); !found || f.correction.written == "" {
				continue
			}
			f.Location = syntax.Location{Path: c.file.Path, Span: attribute.Value.Range()}
			if at := c.pointToLiteral(f, attribute.Value); at.Path == f.Path && f.Span.Covers(at.Span) {
				f.Location = at
			}
			return
		}
	}
}

// literalBehind finds where a string is written: in an expression, in the local values that it reads,
// or in the block's for_each. It reports false unless there is exactly one such place.
func (c *evaluator) literalBehind(expr syntax.Expr, text string) (at syntax.Location, isUnique bool) {
	var found []syntax.Location
	seen := map[*module.Decl]bool{}
	var search func(file *syntax.File, expr syntax.Expr, hops int)
	search = func(file *syntax.File, expr syntax.Expr, hops int) {
		syntax.Walk(expr, func(node syntax.Node) bool {
			inner, _ := node.(syntax.Expr)
			if written, ok := syntax.StringOf(inner); ok && written == text {
				found = append(found, syntax.Location{Path: file.Path, Span: node.Range()})
			}
			return true
		})
		c.scope.EachReference(file.Path, expr, func(r resolve.Reference, _ []syntax.Expr) {
			switch {
			case hops == maxLocalHops:
			case r.Decl != nil && r.Decl.Kind == module.Local && !seen[r.Decl]:
				seen[r.Decl] = true
				search(r.Decl.Final().File, r.Decl.Final().Attribute.Value, hops+1)
			case r.Root.Name == "each" && c.decl != nil && c.decl.Body != nil && !seen[c.decl]:
				seen[c.decl] = true
				if forEach := c.decl.Body.Attribute("for_each"); forEach != nil {
					search(c.decl.FileOf(forEach, c.decl.File), forEach.Value, hops+1)
				}
			}
		})
	}
	search(c.file, expr, 0)
	if len(found) != 1 {
		return syntax.Location{}, false
	}
	return found[0], true
}
