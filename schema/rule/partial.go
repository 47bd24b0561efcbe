package rule

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// FailedInPart returns a test that a value fails whatever stands between its known pieces, of which the first
// and last may be "". It returns nil if there is none. A character that a pattern lacks gives a test of kind Without.
func (v *Value) FailedInPart(pieces []string) []Test {
	mayBe := func(value string) bool {
		return !slices.ContainsFunc(pieces, func(piece string) bool { return !strings.Contains(value, piece) })
	}
	known := strings.Join(pieces, "")
	if known == "" || v == nil || v.Any || isReference(pieces[0]) || slices.ContainsFunc(v.Also, mayBe) {
		return nil
	}
	for _, test := range v.Tests {
		if test.Kind == Pattern {
			lacked := strangers(test.Text, known)
			if lacked == nil && pieces[0] != "" && !mayStart(test.Text, pieces[0]) {
				return []Test{test}
			}
			test = Test{Kind: Without, Values: lacked}
		} else if test.Kind == Without && pieces[0] == "" && strings.ContainsAny(known, ":/") {
			continue // the unknown start may be a full id, which the rest extends
		}
		fails := func(piece string) bool { return test.Offender(piece) != "" }
		switch {
		case test.Kind == Without && slices.ContainsFunc(pieces, fails),
			test.Kind == NotStart && fails(pieces[0]),
			test.Kind == NotEnd && fails(pieces[len(pieces)-1]),
			test.Kind == Length && test.Max != nil && float64(utf8.RuneCountInString(known)) > *test.Max:
			return []Test{test}
		}
	}
	return nil
}

// mayStart reports whether some value that starts with a text matches a pattern. It errs towards yes.
func mayStart(pattern, start string) bool {
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return true
	}
	program, err := syntax.Compile(tree.Simplify())
	if err != nil || program.StartCond()&syntax.EmptyBeginText == 0 {
		return true
	}
	states := []uint32{uint32(program.Start)}
	for _, character := range start {
		var next []uint32
		for i := 0; i < len(states); i++ {
			var reached []uint32
			switch step := program.Inst[states[i]]; step.Op {
			case syntax.InstMatch:
				return true
			case syntax.InstFail:
			case syntax.InstAlt, syntax.InstAltMatch:
				reached = []uint32{step.Out, step.Arg}
			case syntax.InstCapture, syntax.InstNop, syntax.InstEmptyWidth:
				if step.Op != syntax.InstEmptyWidth || syntax.EmptyOp(step.Arg) != syntax.EmptyEndText {
					reached = []uint32{step.Out}
				}
			default:
				if step.MatchRune(character) {
					next = append(next, step.Out)
				}
			}
			states = append(states, slices.DeleteFunc(reached, func(state uint32) bool { return slices.Contains(states, state) })...)
		}
		if len(next) == 0 {
			return false
		}
		states = next
	}
	return true
}

// strangers lists the characters of a text that no match of a pattern holds. It is nil unless the pattern covers a whole value.
func strangers(pattern, text string) []string {
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil || tree.Op != syntax.OpConcat || tree.Sub[0].Op != syntax.OpBeginText || tree.Sub[len(tree.Sub)-1].Op != syntax.OpEndText {
		return nil
	}
	var found []string
	for _, character := range text {
		if !mayMatch(tree, character) {
			found = append(found, string(character))
		}
	}
	return found
}

func mayMatch(tree *syntax.Regexp, character rune) bool {
	switch tree.Op {
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return true
	case syntax.OpLiteral:
		return slices.ContainsFunc(tree.Rune, func(r rune) bool {
			return r == character || tree.Flags&syntax.FoldCase != 0 && strings.EqualFold(string(r), string(character))
		})
	case syntax.OpCharClass:
		for limits := range slices.Chunk(tree.Rune, 2) {
			if limits[0] <= character && character <= limits[1] {
				return true
			}
		}
	}
	return slices.ContainsFunc(tree.Sub, func(part *syntax.Regexp) bool { return mayMatch(part, character) })
}
