package probe

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tfls/schema/rule"
)

// maxQuestions bounds the work on one argument.
const maxQuestions = 1500

// message is one error about a value. The older SDK gives only a summary.
type message struct{ summary, detail string }

func (m message) text() string { return m.summary + "\n" + m.detail }

// learner finds the rule of one argument. Its values are all strings, or all float64.
type learner struct {
	node    *node
	yield   func(any) bool
	stopped bool // a question went unanswered, so nothing can be concluded

	answers map[any][]message
	asked   []any // in order
	// witnesses are the values that tell this validator from one with the same messages.
	witnesses []any
}

// lesson is a rule, with the verdicts that another argument must share for the rule to be its own too.
type lesson struct {
	rule      *rule.Value
	witnesses []any
	verdicts  []bool
}

// orEmpty is the message of an alternative that accepts only "", which is always tried anyway.
var orEmpty = lazyRegexp(`to be an empty string|one of:? \[""\]`)

func quotesPattern(m message) bool { return strings.Contains(m.summary, " did not match regex ") }

func (l *learner) record(value any, messages []message) {
	slices.SortFunc(messages, func(a, b message) int { return strings.Compare(a.text(), b.text()) })
	messages = slices.Compact(messages)
	if len(messages) > 1 {
		messages = slices.DeleteFunc(messages, func(m message) bool { return orEmpty().MatchString(m.text()) })
	}
	// One of azurerm's helpers gives the regular expression, and its caller then says the same in prose.
	if i := slices.IndexFunc(messages, quotesPattern); i >= 0 && len(messages) == 2 && !quotesPattern(messages[1-i]) {
		if prose := messages[1-i].summary; strings.Contains(prose, "letters") || strings.Contains(prose, "characters") {
			messages = messages[i : i+1]
		}
	}
	l.answers[value] = messages
	l.asked = append(l.asked, value)
}

// messages returns what the provider says about a value.
func (l *learner) messages(value any) []message {
	if _, known := l.answers[value]; !known && !l.stopped {
		l.stopped = len(l.asked) >= maxQuestions || !l.yield(value)
	}
	return l.answers[value]
}

// explore reports whether a value is accepted.
func (l *learner) explore(value any) bool { return len(l.messages(value)) == 0 }

// accepts is explore for a value that is also tried on each argument that seems to have the same validator.
func (l *learner) accepts(value any) bool {
	if !slices.Contains(l.witnesses, value) {
		l.witnesses = append(l.witnesses, value)
	}
	return l.explore(value)
}

// learnValue surveys an argument with a few values. Most refuse none, and most others answer as one that is already known.
func (p *Prober) learnValue(l *learner, last *memory) *rule.Value {
	survey := []any{garbage, overlong, ""}
	if l.node.isNumber() {
		survey = []any{veryLow, veryHigh, 0.0}
	}
	fingerprint, refuses := fmt.Sprint(l.node.isNumber()), false
	for _, value := range survey {
		fingerprint += "\x00"
		for _, m := range l.messages(value) {
			fingerprint, refuses = fingerprint+l.general(m, value), true
		}
	}
	if !refuses || l.stopped {
		return nil
	}
	if earlier := last.values[l.node.path]; earlier.fingerprint == fingerprint {
		return earlier.rule
	}
	value := p.study(l, fingerprint)
	if l.stopped {
		return nil
	}
	last.values[l.node.path] = surveyed{fingerprint, value}
	return value
}

// study learns a rule, unless the argument gives the verdicts of a known validator. The result means nothing if the learner stopped.
func (p *Prober) study(l *learner, fingerprint string) *rule.Value {
	for _, known := range p.known[fingerprint] {
		if slices.EqualFunc(known.witnesses, known.verdicts, func(value any, verdict bool) bool { return l.explore(value) == verdict }) {
			return known.rule
		}
	}
	var learnt lesson
	if l.node.isNumber() {
		learnt.rule = l.learnNumber()
	} else {
		learnt.rule = l.learnString()
	}
	learnt.witnesses = l.witnesses
	if l.stopped {
		return nil
	}
	for _, value := range l.witnesses {
		learnt.verdicts = append(learnt.verdicts, l.explore(value))
	}
	if p.known == nil {
		p.known = map[string][]lesson{}
	}
	p.known[fingerprint] = append(p.known[fingerprint], learnt)
	return learnt.rule
}

// general is a message without the value, and without the first mention of the argument.
func (l *learner) general(m message, value any) string {
	text := m.text()
	if given := textOf(value); len(given) > 5 {
		text = strings.ReplaceAll(text, given, "")
	}
	own := l.node
	for own.parent.parent != nil {
		own = own.parent
	}
	if start := strings.Index(text, own.Name); start >= 0 {
		if path := ownPath().FindString(text[start:]); strings.Contains(path, l.node.Name) {
			return text[:start] + text[start+len(path):]
		}
	}
	return strings.Replace(text, " "+l.node.Name+" ", "  ", 1)
}

var ownPath = lazyRegexp(`^\w+(\.\w+|\[[^\]]*\])*`)

func textOf(value any) string {
	if number, ok := value.(float64); ok {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return value.(string)
}

// accepted lists the values that the provider has accepted so far.
func (l *learner) accepted() []string {
	var values []string
	for _, value := range l.asked {
		if len(l.answers[value]) == 0 {
			values = append(values, textOf(value))
		}
	}
	return values
}

// said lists the distinct messages so far, in general form.
func (l *learner) said() []string {
	var texts []string
	for _, value := range l.asked {
		for _, m := range l.answers[value] {
			if text := l.general(m, value); !slices.Contains(texts, text) {
				texts = append(texts, text)
			}
		}
	}
	return texts
}
