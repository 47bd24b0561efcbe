package check

import (
	"slices"
	"strconv"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/syntax"
)

// This file finds a slip in a word that a value is compared with, as in `local.stage == "prodution"`.

// comparison is a test of a reference against a word. It holds no position, so it stays true in a unit that is reused.
type comparison struct{ operand, word string }

// shortestComparedWord leaves out words that differ by one letter on purpose, such as "http" and "https".
const shortestComparedWord = 6

func comparisonIn(file *syntax.File, expr *syntax.Binary) (comparison, bool) {
	word, _ := syntax.StringOf(expr.Right)
	if len(word) < shortestComparedWord || expr.Op != "==" && expr.Op != "!=" || !isPlainReference(expr.Left) {
		return comparison{}, false
	}
	return comparison{astutil.TextOf(file, expr.Left), word}, true
}

func (c *evaluator) noteComparison(expr *syntax.Binary) {
	if c.isInstance() || c.templateVars != nil {
		return
	}
	found, ok := comparisonIn(c.file, expr)
	if ok && !slices.Contains(c.unit.compared, found) {
		c.unit.compared = append(c.unit.compared, found)
	}
}

// misspeltComparisons warns of a word that the module has nowhere but in comparisons,
// and that is a slip for one which more declarations compare the same value with.
func misspeltComparisons(r *Result) (found []diag.Diagnostic) {
	holders := map[comparison][]*module.Decl{}
	usual := map[string][]string{} // by operand, the words in two declarations or more
	for _, decl := range r.Module.Decls {
		for _, test := range slices.Concat(r.heads[decl.Index].compared, r.bodies[decl.Index].compared) {
			if slices.Contains(holders[test], decl) {
				continue
			}
			holders[test] = append(holders[test], decl)
			if len(holders[test]) == 2 {
				usual[test.operand] = append(usual[test.operand], test.word)
			}
		}
	}
	for test, decls := range holders {
		i := slices.IndexFunc(usual[test.operand], func(word string) bool {
			return isInnerSlip(test.word, word) && len(holders[comparison{test.operand, word}]) > len(decls)
		})
		if i >= 0 {
			found = append(found, reportComparisons(r.Module, decls, test, usual[test.operand][i])...)
		}
	}
	return found
}

func reportComparisons(m *module.Module, decls []*module.Decl, test comparison, meant string) (found []diag.Diagnostic) {
	for _, decl := range decls {
		astutil.Any(nodeOf(decl), func(node syntax.Node) bool {
			binary, ok := node.(*syntax.Binary)
			if !ok || len(decl.Overrides) > 0 {
				return false
			}
			if written, _ := comparisonIn(decl.File, binary); written == test {
				span := binary.Right.Range()
				d := diag.MisspeltComparison.At(decl.File.Path, span, "nothing else in the module is %q; did you mean %q?", test.word, meant)
				edit := syntax.Edit{Location: d.Location, Text: strconv.Quote(meant)}
				d.Fixes = []diag.Fix{{Title: "Change to " + edit.Text, Edits: []syntax.Edit{edit}}}
				found = append(found, d)
			}
			return false
		})
	}
	mentions := 0
	for _, file := range m.Files {
		mentions += strings.Count(file.Text, test.word)
	}
	if mentions > len(found) {
		return nil
	}
	return found
}

// isInnerSlip reports whether two words differ by one small letter, or a swap of two, away from their ends.
func isInnerSlip(a, b string) bool {
	var before, after int
	for a != "" && b != "" && a[0] == b[0] {
		a, b, before = a[1:], b[1:], before+1
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b, after = a[:len(a)-1], b[:len(b)-1], after+1
	}
	if a == b || before == 0 || after < 2 || strings.Trim(a+b, "abcdefghijklmnopqrstuvwxyz") != "" {
		return false
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}
