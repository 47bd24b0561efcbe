package probe

import (
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"tfls/schema/rule"
)

var (
	quotedPattern = lazyRegexp(`(?i)(?:regexp?|regular expression|restrictions|pattern|match)\W{0,3}?("(?:[^"\\]|\\.)*")|\(("\^(?:[^"\\]|\\.)*")\)`)
	barePattern   = lazyRegexp(`match regular expression '(.*)', got|(\^\S.*\$)`)
	stockPattern  = lazyRegexp(`to match regular expression "|must match regular expression '|doesn't match regexp "`)
)

// confirmPattern tries values made from the regular expression in a message, and values near them.
// The caller drops the test if it refuses one that was accepted.
func (l *learner) confirmPattern(text string) rule.Test {
	test := rule.Test{Kind: rule.Pattern}
	if groups := quotedPattern().FindStringSubmatch(text); groups != nil {
		test.Text, _ = strconv.Unquote(groups[1] + groups[2]) // "" is refused below
	} else if groups := barePattern().FindStringSubmatch(text); groups != nil {
		test.Text = groups[1] + groups[2]
	}
	tree, err := syntax.Parse(test.Text, syntax.Perl)
	if err != nil || test.Passes(garbage) {
		return unknown
	}
	var seed string
	for _, repeats := range []int{4, 1, 0, 12} {
		if sample := sampleOf(tree, repeats); seed == "" && test.Passes(sample) && l.accepts(sample) {
			seed = sample
		}
	}
	if seed == "" {
		return unknown
	}
	near := []string{otherCase(seed), sampleOf(tree, 1000) + "a", seed[:len(seed)-1]}
	if !stockPattern().MatchString(text) {
		near = append(near, "a", "ab", "1"+seed, "-"+seed, seed+"-", seed+"1")
		for _, mark := range commonMarks {
			near = append(near, seed[:len(seed)/2]+string(mark)+seed[len(seed)/2:])
		}
	}
	for _, value := range near {
		if !test.Passes(value) && l.accepts(value) {
			return unknown
		}
	}
	return test
}

// sampleOf makes text that probably matches, with each repetition as near to a number as it allows.
func sampleOf(tree *syntax.Regexp, repeats int) string {
	const deepRepeats = 2
	repeated := func(least, most int) string {
		times := max(least, min(repeats, most))
		return strings.Repeat(sampleOf(tree.Sub[0], min(repeats, deepRepeats)), times)
	}
	const unbounded = 12
	switch tree.Op {
	case syntax.OpLiteral:
		return string(tree.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "a"
	case syntax.OpCharClass:
		return memberOf(tree.Rune)
	case syntax.OpStar:
		return repeated(0, unbounded)
	case syntax.OpPlus:
		return repeated(1, unbounded)
	case syntax.OpQuest:
		return repeated(0, 1)
	case syntax.OpRepeat:
		if tree.Max < 0 {
			return repeated(tree.Min, unbounded)
		}
		return repeated(tree.Min, tree.Max)
	case syntax.OpAlternate:
		longest := slices.MaxFunc(tree.Sub, func(a, b *syntax.Regexp) int { return len(a.String()) - len(b.String()) })
		return sampleOf(longest, repeats)
	}
	var sample strings.Builder
	for _, part := range tree.Sub {
		sample.WriteString(sampleOf(part, repeats))
	}
	return sample.String()
}

// memberOf picks an ordinary character from a class, which is given as pairs of limits.
func memberOf(class []rune) string {
	for _, wanted := range "a1A" {
		for limits := range slices.Chunk(class, 2) {
			if limits[0] <= wanted && wanted <= limits[1] {
				return string(wanted)
			}
		}
	}
	return string(class[:min(len(class), 1)])
}
