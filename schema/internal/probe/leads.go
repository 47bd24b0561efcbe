package probe

import (
	"slices"
	"strconv"
	"strings"

	"tfls/schema/rule"
)

var (
	stockList   = lazyRegexp(`(?s)(?:to be one of|must be one of:|Valid [Vv]alues:|Valid values are:?) \[(.*)\](?:, got|\.?\s*$)`)
	stockLength = lazyRegexp(`length of \S+ to be in the range \((\d+) - (\d+)\)|` +
		`(?:length|count) must be (?:between (\d+) and (\d+)|at least (\d+)()|at most ()(\d+))`)
	proseList  = lazyRegexp(`(?i)\b(either|one of|(possible|valid|allowed) values)\b`)
	urlSchemes = lazyRegexp(`url with schema of: "([a-z0-9,]+)"`)
	goString   = lazyRegexp(`"(?:[^"\\]|\\.)*"`)
)

// follow returns the test that a message about a value suggests, if probes confirm it, or else unknown.
func (l *learner) follow(m message, value any) rule.Test {
	text := m.text()
	if groups := stockList().FindStringSubmatch(text); groups != nil {
		return l.confirmList(groups[1])
	}
	if groups := stockLength().FindStringSubmatch(text); groups != nil {
		return l.confirmLength(groups[0], groups[1]+groups[3]+groups[5]+groups[7], groups[2]+groups[4]+groups[6]+groups[8])
	}
	if groups := urlSchemes().FindStringSubmatch(text); groups != nil {
		scheme, _, _ := strings.Cut(groups[1], ",")
		if l.accepts(scheme+"://example.com") && !l.accepts("zq://example.com") {
			return rule.Test{Kind: rule.Pattern, Text: "(?i)^(" + strings.ReplaceAll(groups[1], ",", "|") + ")://"}
		}
	}
	text = l.general(m, value)
	for _, confirm := range []func(string) rule.Test{l.confirmAzureID, l.confirmPattern, l.confirmFormat, l.confirmProseList} {
		if test := confirm(text); !isUnknown(test) {
			return test
		}
	}
	return unknown
}

// confirmList reads values that are either all quoted or all bare.
func (l *learner) confirmList(list string) rule.Test {
	if !strings.HasPrefix(list, `"`) {
		return l.confirmValues(l.splitBare(strings.Fields(list)))
	}
	if strings.Trim(goString().ReplaceAllString(list, ""), " ,") != "" {
		return unknown // some values are quoted and others bare
	}
	var values []string
	for _, literal := range goString().FindAllString(list, -1) {
		value, err := strconv.Unquote(literal)
		if err != nil {
			return unknown
		}
		// Some releases of the newer SDK quote twice.
		if inner, err := strconv.Unquote(value); err == nil && value[0] == '"' {
			value = inner
		}
		values = append(values, value)
	}
	return l.confirmValues(values)
}

// splitBare finds the values in a list whose spaces may also stand within a value. It returns nil if a word fits nowhere.
func (l *learner) splitBare(words []string) []string {
	const longestPhrase = 7
	isPlain := len(slices.Compact(slices.Sorted(slices.Values(words)))) == len(words)
	if isPlain && !slices.ContainsFunc(words, func(word string) bool { return !l.explore(word) }) {
		return words
	}
	var values []string
	covered := 0
	for start := range words {
		if start > covered {
			return nil
		}
		for end := start + 1; end <= min(start+longestPhrase, len(words)); end++ {
			if phrase := strings.Join(words[start:end], " "); l.explore(phrase) {
				values, covered = append(values, phrase), max(covered, end)
			}
		}
	}
	if covered < len(words) {
		return nil
	}
	return values
}

func (l *learner) confirmValues(listed []string) rule.Test {
	test := rule.Test{Kind: rule.OneOf}
	for _, value := range listed {
		if !slices.Contains(test.Values, value) {
			test.Values = append(test.Values, value)
		}
	}
	if len(listed) == 0 || !l.accepts(listed[0]) || !l.explore(listed[len(listed)-1]) {
		return unknown
	}
	for _, value := range test.Values {
		if other := otherCase(value); !slices.Contains(test.Values, other) {
			test.IgnoreCase = l.accepts(other)
			break
		}
	}
	return test
}

func otherCase(text string) string {
	if upper := strings.ToUpper(text); upper != text {
		return upper
	}
	return strings.ToLower(text)
}

// confirmProseList takes the quoted words as the values, if nothing near them is accepted.
func (l *learner) confirmProseList(text string) rule.Test {
	words := quotedWords(text)
	if len(words) < 2 || !proseList().MatchString(text) {
		return unknown
	}
	for _, word := range words {
		if !l.accepts(word) || l.explore(word+"x") || l.explore(word+"1") {
			return unknown
		}
	}
	return l.confirmValues(words)
}

// confirmLength checks that the message comes and goes at the limits that it names. Another condition may refuse the values too.
func (l *learner) confirmLength(lead, least, most string) rule.Test {
	complains := func(length int) bool {
		value := strings.Repeat("a", length)
		l.accepts(value)
		return slices.ContainsFunc(l.messages(value), func(m message) bool { return strings.Contains(m.text(), lead) })
	}
	test := rule.Test{Kind: rule.Length}
	if limit, _ := strconv.Atoi(least); limit > 0 && limit < len(overlong) {
		if complains(limit) || !complains(limit-1) {
			return unknown
		}
		test.Min = new(float64(limit))
	}
	const longestTried = 70_000
	if limit, err := strconv.Atoi(most); err == nil && limit < longestTried {
		if complains(limit) || !complains(limit+1) {
			return unknown
		}
		test.Max = new(float64(limit))
	}
	if test.Min == nil && test.Max == nil {
		return unknown
	}
	return test
}
