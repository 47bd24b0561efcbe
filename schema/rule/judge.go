package rule

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// Failed returns the tests for which a value is refused: the first that fails, or all of them if
// any one would do. It returns nil for a value that is not refused. A number is given in decimal.
func (v *Value) Failed(value string) []Test {
	if v == nil || slices.Contains(v.Also, value) {
		return nil
	}
	for i, test := range v.Tests {
		switch passes := test.Passes(value); {
		case passes && v.Any:
			return nil
		case !passes && !v.Any:
			return v.Tests[i : i+1]
		}
	}
	if v.Any {
		return v.Tests
	}
	return nil
}

// Choices lists the values that the rule names as allowed.
func (v *Value) Choices() []string {
	if v == nil {
		return nil
	}
	var choices []string
	for _, test := range v.Tests {
		if test.Kind == OneOf {
			choices = append(choices, test.Values...)
		}
	}
	return choices
}

// Passes reports whether a value passes the test. Every value passes a test that this release does not know.
func (t Test) Passes(value string) bool {
	switch t.Kind {
	case OneOf:
		return slices.ContainsFunc(t.Values, func(allowed string) bool { return t.equal(allowed, value) })
	case Range:
		number, err := strconv.ParseFloat(value, 64)
		return err != nil || t.within(number, number)
	case Length:
		// Some providers count bytes and others characters, so a value fails only if it does both ways.
		return isReference(value) || t.within(float64(utf8.RuneCountInString(value)), float64(len(value)))
	case Pattern:
		return matches(t.Text, value)
	case Without, NotStart, NotEnd:
		return isReference(value) || t.Offender(value) == ""
	case Format:
		format, known := formats[t.Name]
		return !known || format.accepts(value) || isKeyword(t.Name, value)
	case AzureID:
		return t.isAzureID(value)
	}
	return true
}

// Offender returns the text for which a value fails a test of kind Without, NotStart or NotEnd, or "".
func (t Test) Offender(value string) string {
	for _, text := range t.Values {
		if t.Kind == Without && strings.Contains(value, text) ||
			t.Kind == NotStart && strings.HasPrefix(value, text) ||
			t.Kind == NotEnd && strings.HasSuffix(value, text) {
			return text
		}
	}
	return ""
}

// isReference reports whether a value is the full id of something, or a reserved name such as $web.
// An argument that limits a name often takes those too, in a form that no probe can guess.
func isReference(value string) bool {
	return slices.ContainsFunc(referencePrefixes, func(prefix string) bool { return strings.HasPrefix(value, prefix) })
}

var referencePrefixes = []string{"arn:", "projects/", "/subscriptions/", "$", "@"}

// isKeyword reports whether a value is a capitalised word, such as Everything, in place of a time.
// Validators let such words through before they parse, and their messages do not name them.
func isKeyword(format, value string) bool {
	return (format == "time" || format == "duration" || format == "iso-duration") && matches(`^([A-Z][a-z]+)+$`, value)
}

func (t Test) equal(a, b string) bool { return a == b || t.IgnoreCase && strings.EqualFold(a, b) }

// within reports whether any number from low to high is in the test's range.
func (t Test) within(low, high float64) bool {
	return (t.Min == nil || high >= *t.Min) && (t.Max == nil || low <= *t.Max)
}

func (t Test) isAzureID(value string) bool {
	if t.Text == "" {
		return strings.Contains(value, "/")
	}
	// One of Azure's parsers also takes a whole URL, and reads its path.
	if strings.Contains(value, "://") {
		return true
	}
	segments := func(id string) []string { return strings.FieldsFunc(id, func(r rune) bool { return r == '/' }) }
	fits := func(shape string) bool {
		return slices.EqualFunc(segments(shape), segments(value), func(want, got string) bool { return want == "*" || t.equal(want, got) })
	}
	// The older parser takes any provider, and for some kinds no resource group either.
	return fits(t.Text) || fits(strings.Replace(t.Text, "/resourceGroups/*/providers/*/", "/providers/*/", 1))
}

// patterns maps a regular expression to its compiled form, which is nil if it is invalid.
var patterns sync.Map

func matches(pattern, value string) bool {
	cached, ok := patterns.Load(pattern)
	if !ok {
		compiled, _ := regexp.Compile(pattern) // an invalid one refuses nothing
		cached, _ = patterns.LoadOrStore(pattern, compiled)
	}
	compiled := cached.(*regexp.Regexp)
	return compiled == nil || compiled.MatchString(value)
}
