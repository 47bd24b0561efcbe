package convention

import (
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/ide/outline"
	"tfls/analysis/internal/lazy"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

const ignoreMarker = "tflint-ignore"

var (
	ignoreDirective = lazy.Regexp(ignoreMarker + `(-file)?:\s*([\w-]+(?:[ \t]*,[ \t]*[\w-]+)*)`)
	jsonComment     = lazy.Regexp(`^\x{feff}?\s*\{\s*"//"\s*:\s*"(?:[^"\\]|\\.)*"`)
)

// ignoreComment is a tflint-ignore comment: the names of tflint's rules, and the text in which it hides them.
type ignoreComment struct {
	rules []string
	scope syntax.Span
}

// isHidden also looks at a diagnostic's related places, since tflint may report at one of those, and the comment stands there.
func (p *pass) isHidden(rule string, d diag.Diagnostic) bool {
	return p.isIgnored(rule, d.Location) ||
		slices.ContainsFunc(d.Related, func(related diag.Related) bool { return p.isIgnored(rule, related.Location) })
}

func (p *pass) isIgnored(rule string, at syntax.Location) bool {
	if p.ignores == nil {
		p.ignores = map[string][]ignoreComment{}
	}
	comments, isRead := p.ignores[at.Path]
	if !isRead {
		if i := slices.IndexFunc(p.Files, func(file *syntax.File) bool { return file.Path == at.Path }); i >= 0 {
			comments = ignoreComments(p.Files[i])
		}
		p.ignores[at.Path] = comments
	}
	return slices.ContainsFunc(comments, func(c ignoreComment) bool {
		return c.scope.Touches(at.Span.Start) && (slices.Contains(c.rules, rule) || slices.Contains(c.rules, "all"))
	})
}

// ignoreComments reads them as tflint does: one governs its own line and the next, and no more of a block that opens there.
func ignoreComments(file *syntax.File) (found []ignoreComment) {
	text := file.Text
	if !strings.Contains(text, ignoreMarker) {
		return nil
	}
	comments, _ := outline.Unparsed(file)
	if file.Dialect == syntax.JSON {
		comments = []syntax.Span{{End: len(jsonComment().FindString(text))}}
	}
	for _, comment := range comments {
		directive := ignoreDirective().FindStringSubmatch(astutil.TextOf(file, comment))
		if directive == nil {
			continue
		}
		scope := syntax.Span{End: len(text)}
		if isWholeFile := directive[1] != ""; !isWholeFile {
			nextLine := min(lexical.LineEnd(text, comment.Start)+1, len(text))
			scope = syntax.Span{Start: strings.LastIndexByte(text[:comment.Start], '\n') + 1, End: lexical.LineEnd(text, nextLine)}
		}
		found = append(found, ignoreComment{strings.Fields(strings.ReplaceAll(directive[2], ",", " ")), scope})
	}
	return found
}
