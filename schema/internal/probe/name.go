package probe

import (
	"regexp"
	"slices"
	"sort"
	"strings"

	"tfls/schema/rule"
)

const (
	commonMarks = "-_. /:"
	// rareMarks have a meaning in some names, so they are tried in several places.
	rareMarks  = "*@$+=,#"
	otherMarks = "!\"%&'();<>?[\\]^`{|}~"
	upperCase  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits     = "0123456789"
)

var (
	aboutCharacters = lazyRegexp(`(?i)alpha|letter|character|lower ?-?case|digit|a-z|hyphen|\bname\b|regex|contain|must match|^invalid value`)
	// aboutSyntax matches the errors of parsers, for which a character may be right in one place and wrong in the next.
	aboutSyntax = lazyRegexp(`(?i)pars(e|ing)|syntax|yaml|json|xml|template|invalid character '`)
	aboutPrefix = lazyRegexp(`(?:(?:begin|start)s? with|have prefix) ['"\x60]?([\w.:-]*[/:-]+|/)['"\x60]?(?:[\s,).]|$)`)
)

// studyName learns a validator that only gives prose, by changing a value that it accepts.
func (l *learner) studyName(knowsCharacters bool) []rule.Test {
	said := strings.Join(l.said(), "\n")
	if l.explore(garbage) && l.explore(overlong) {
		// Of the survey, only "" was refused.
		if l.accepts("a") {
			return []rule.Test{{Kind: rule.Length, Min: new(1.0)}}
		}
	}
	prefix := ""
	if groups := aboutPrefix().FindStringSubmatch(said); groups != nil && !l.accepts("abcdef") {
		prefix = groups[1]
	}
	seeds := []string{"abcdef", "abc", "abcdefghijklmnop"}
	i := slices.IndexFunc(seeds, func(seed string) bool { return l.accepts(prefix + seed) })
	if i < 0 {
		return nil
	}
	var tests []rule.Test
	if prefix != "" && !offersMore().MatchString(said) {
		tests = append(tests, rule.Test{Kind: rule.Pattern, Text: "(?i)^" + regexp.QuoteMeta(prefix)})
	}
	if !knowsCharacters && aboutCharacters().MatchString(said) && !aboutSyntax().MatchString(said) {
		tests = append(tests, l.studyCharacters(prefix, seeds[i])...)
	}
	length := rule.Test{Kind: rule.Length, Min: l.shortest(prefix, seeds[i]), Max: l.longest(prefix, seeds[i])}
	if length.Min != nil || length.Max != nil {
		tests = append(tests, length)
	}
	return tests
}

// studyCharacters finds the characters that are refused anywhere, at the start, at the end, and twice in a row.
func (l *learner) studyCharacters(prefix, seed string) []rule.Test {
	half := len(seed) / 2
	inside := func(text string) string { return prefix + seed[:half] + text + seed[half+1:] }
	first := func(text string) string { return prefix + text + seed[1:] }
	last := func(text string) string { return prefix + seed[:len(seed)-1] + text }
	without, notStart, notEnd := rule.Test{Kind: rule.Without}, rule.Test{Kind: rule.NotStart}, rule.Test{Kind: rule.NotEnd}
	// One character stands for all of its class.
	for _, class := range append([]string{upperCase, digits}, strings.Split(commonMarks+rareMarks, "")...) {
		mark, members := class[len(class)/2:][:1], strings.Split(class, "")
		isCommon := !strings.Contains(rareMarks, mark)
		ask := l.explore
		if isCommon {
			ask = l.accepts
		}
		if !ask(inside(mark)) {
			elsewhere := []string{first(mark), last(mark), last(mark + "1"), prefix + strings.Repeat(mark, len(seed))}
			if !isCommon {
				elsewhere = elsewhere[:2]
			}
			if !slices.ContainsFunc(elsewhere, func(value string) bool { return l.explore(value) }) {
				without.Values = append(without.Values, members...)
			}
			continue
		}
		if prefix == "" && !ask(first(mark)) && !l.explore(mark+strings.Repeat("1", len(seed)-1)) {
			notStart.Values = append(notStart.Values, members...)
		}
		if !ask(last(mark)) && !l.explore(inside(mark)+mark) {
			notEnd.Values = append(notEnd.Values, members...)
		}
		if isCommon && len(class) == 1 && !ask(inside(mark+mark)) && l.explore(inside(mark+"a")) {
			without.Values = append(without.Values, mark+mark)
		}
	}
	// Where colons divide a value into parts, each part may have characters of its own.
	if slices.Contains(without.Values, "::") {
		return nil
	}
	for _, pair := range []string{"()", "[]", "{}", "<>"} {
		l.explore(last(pair[:1] + "a" + pair[1:]))
	}
	for mark := range strings.SplitSeq(otherMarks, "") {
		if !l.explore(inside(mark)) {
			without.Values = append(without.Values, mark)
		}
	}
	return []rule.Test{without, notStart, notEnd}
}

// shortest returns the least length that is accepted, or nil if a value may be empty.
func (l *learner) shortest(prefix, seed string) *float64 {
	least := sort.Search(len(seed), func(length int) bool { return l.explore(prefix + seed[:length]) })
	if least == 0 || !l.accepts(prefix+seed[:least]) || l.accepts(prefix+seed[:least-1]) {
		return nil
	}
	// The shorter value may be refused as a reserved word.
	if l.explore(prefix + strings.Repeat("q", least-1)) {
		return nil
	}
	return new(float64(len(prefix) + least))
}

// longest returns the greatest length that is accepted, or nil if there is none or it limits only a part of the value.
func (l *learner) longest(prefix, seed string) *float64 {
	stretched := func(length int) string { return prefix + overlong[:length-len(prefix)] }
	if l.explore(stretched(len(overlong))) {
		return nil
	}
	known := len(prefix) + len(seed)
	most := known + sort.Search(len(overlong)-known, func(extra int) bool { return !l.explore(stretched(known + extra + 1)) })
	if !l.accepts(stretched(most)) || l.accepts(stretched(most+1)) {
		return nil
	}
	for _, mark := range commonMarks + "@,1" {
		for _, at := range []int{len(prefix) + (most-len(prefix))/2, most} {
			if l.explore(stretched(most)[:at] + string(mark) + overlong[:most-at+3]) {
				return nil
			}
		}
	}
	return new(float64(most))
}
