package probe

import (
	"reflect"
	"slices"
	"strings"

	"tfls/schema/rule"
)

// garbage is a value that hardly any validator accepts.
const garbage = "Zq~ *%/?zq!"

var overlong = strings.Repeat("a", 4100)

const (
	sampleARN           = "arn:aws:iam::123456789012:role/name"
	sampleUUID          = "12345678-1234-4876-9563-1234567890ab"
	sampleResourceGroup = "/subscriptions/" + sampleUUID + "/resourceGroups/name"
)

// exceptions are values that a validator may let through before it looks further.
var exceptions = []string{"", "*", "default", "auto", "none", "all", "-1", "0"}

// structured are the kinds of value that a validator may accept as an alternative, without saying so.
var structured = []string{
	"name", "1", "123456789012", sampleUUID, sampleARN, "alias/name", "https://example.com/name", "192.0.2.0/24", "192.0.2.1",
	"name@example.com", "*.example.com", "projects/name/locations/name/things/name", "name-1.example.com:name-1",
	"/providers/Microsoft.Management/managementGroups/name", "${name}", "{{name}}",
}

var quoted = lazyRegexp("\"([^\"\\s]{1,40})\"|'([^'\\s]{1,40})'|`([^`\\s]{1,40})`")

func quotedWords(text string) []string {
	var words []string
	for _, groups := range quoted().FindAllStringSubmatch(text, 40) {
		words = append(words, groups[1]+groups[2]+groups[3])
	}
	return words
}

// learnString follows the lead in each message, and then studies what the leads do not explain.
func (l *learner) learnString() *rule.Value {
	var alternatives, tests []rule.Test
	isStock := true
	for _, m := range l.messages(garbage) {
		test := l.follow(m, garbage)
		alternatives = append(alternatives, test)
		isStock = isStock && (test.Kind == rule.AzureID || stockList().MatchString(m.text()) || stockLength().MatchString(m.text()))
	}
	special := []string{""}
	if !isStock {
		special = slices.Clone(exceptions)
		for _, m := range l.messages(garbage) {
			if text := l.general(m, garbage); !stockList().MatchString(text) && !azureExample().MatchString(text) {
				special = append(special, quotedWords(text)...)
			}
		}
		for _, value := range slices.Concat(special, structured) {
			l.explore(value)
		}
	}
	tests = slices.Concat(alternatives, l.laterLeads())
	sound := l.allOf(tests, special)
	isExplained := func(value string) bool { return l.explore(value) || sound.Failed(value) != nil }
	if !isExplained(garbage) || !isExplained(overlong) || !isExplained("") {
		tests = append(tests, l.studyName(isExplained(garbage))...)
	}
	if len(alternatives) > 1 && l.alwaysListsAlternatives() {
		return l.anyOf(alternatives, special)
	}
	return l.allOf(tests, special)
}

// laterLeads follows the messages that only other values bring out.
func (l *learner) laterLeads() []rule.Test {
	var tests []rule.Test
	var followed []string
	for _, value := range slices.Clone(l.asked) {
		for _, m := range l.answers[value] {
			lead := urlSchemes().FindString(m.text())
			if text := m.text(); strings.Contains(text, "length of") || strings.Contains(text, "must be") {
				lead += stockLength().FindString(text[:min(len(text), 400)])
			}
			if lead != "" && !slices.Contains(followed, lead) {
				followed = append(followed, lead)
				tests = append(tests, l.follow(m, value))
			}
		}
	}
	return tests
}

// alwaysListsAlternatives reports whether no refusal came with just one message. A validator made of
// alternatives gives the message of each, while one made of conditions gives only those that fail.
func (l *learner) alwaysListsAlternatives() bool {
	return !slices.ContainsFunc(l.asked, func(value any) bool { return len(l.answers[value]) == 1 })
}

func (l *learner) anyOf(alternatives []rule.Test, special []string) *rule.Value {
	value := &rule.Value{Any: true, Tests: distinct(alternatives)}
	for _, accepted := range l.accepted() {
		switch {
		case value.Failed(accepted) == nil:
		case slices.Contains(special, accepted):
			value.Also = append(value.Also, accepted)
		default:
			value.Tests = append(value.Tests, unknown)
		}
	}
	if !slices.ContainsFunc(value.Tests, isUnknown) {
		value.Any = len(value.Tests) > 1
		return value
	}
	// It refuses nothing, but its values can still be offered.
	if choices := value.Choices(); len(choices) > 0 {
		return &rule.Value{Any: true, Tests: []rule.Test{{Kind: rule.OneOf, Values: choices}, unknown}}
	}
	return nil
}

// allOf keeps the tests that refuse no accepted value, other than a special one.
func (l *learner) allOf(tests []rule.Test, special []string) *rule.Value {
	accepted := l.accepted()
	ordinary := slices.DeleteFunc(slices.Clone(accepted), func(value string) bool { return slices.Contains(special, value) })
	value := &rule.Value{}
	for _, test := range distinct(tests) {
		if test.Kind == rule.Without || test.Kind == rule.NotStart || test.Kind == rule.NotEnd {
			test.Values = slices.DeleteFunc(slices.Clone(test.Values), func(text string) bool {
				return !passesAll(rule.Test{Kind: test.Kind, Values: []string{text}}, ordinary)
			})
			if len(test.Values) == 0 {
				continue
			}
		}
		if !isUnknown(test) && passesAll(test, ordinary) {
			value.Tests = append(value.Tests, test)
		}
	}
	if len(value.Tests) == 0 {
		return nil
	}
	for _, text := range accepted {
		if value.Failed(text) != nil {
			value.Also = append(value.Also, text)
		}
	}
	return value
}

var unknown = rule.Test{Kind: rule.Unknown}

func isUnknown(test rule.Test) bool { return test.Kind == rule.Unknown }

func passesAll(test rule.Test, values []string) bool {
	return !slices.ContainsFunc(values, func(value string) bool { return !test.Passes(value) })
}

func distinct(tests []rule.Test) []rule.Test {
	var kept []rule.Test
	for _, test := range tests {
		if !slices.ContainsFunc(kept, func(other rule.Test) bool { return reflect.DeepEqual(test, other) }) {
			kept = append(kept, test)
		}
	}
	return kept
}
