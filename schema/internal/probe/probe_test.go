package probe

import (
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/zclconf/go-cty/cty"

	"tfls/schema/internal/plugin"
	"tfls/schema/rule"
)

// check is a validator in the manner of the older SDK. It returns its messages.
type check func(value string) []string

func requiring(accepts func(string) bool, format string) check {
	return func(value string) []string {
		if accepts(value) {
			return nil
		}
		return []string{strings.ReplaceAll(format, "VALUE", value)}
	}
}

func oneOf(list string, equal func(a, b string) bool, values ...string) check {
	accepts := func(value string) bool {
		return slices.ContainsFunc(values, func(v string) bool { return equal(v, value) })
	}
	return requiring(accepts, "expected x to be one of "+list+", got VALUE")
}

func same(a, b string) bool { return a == b }

func matching(pattern, message string) check {
	return requiring(regexp.MustCompile(pattern).MatchString, message)
}

func number(accepts func(float64) bool, message string) check {
	return requiring(func(value string) bool {
		n, _ := strconv.ParseFloat(value, 64)
		return accepts(n)
	}, message)
}

func allOf(checks ...check) check {
	return func(value string) (messages []string) {
		for _, one := range checks {
			messages = append(messages, one(value)...)
		}
		return messages
	}
}

func anyOf(checks ...check) check {
	return func(value string) []string {
		if slices.ContainsFunc(checks, func(one check) bool { return one(value) == nil }) {
			return nil
		}
		return allOf(checks...)(value)
	}
}

func newSession(members []plugin.Member, validate func(s *session, c config) []plugin.Diagnostic) *session {
	s := sessionOf(&plugin.Object{Members: members}, map[string]string{})
	s.validate = func(c config) ([]plugin.Diagnostic, error) { return validate(s, c), nil }
	return s
}

func learn(p *Prober, element cty.Type, validator check) *rule.Value {
	s := newSession([]plugin.Member{{Name: "x", Element: element}}, func(s *session, c config) (diagnostics []plugin.Diagnostic) {
		for _, text := range validator(textOf(c[s.nodes[1]])) {
			diagnostics = append(diagnostics, plugin.Diagnostic{Summary: text, Path: []string{"x"}})
		}
		return diagnostics
	})
	return p.learnValues(s, p.recall(plugin.Type{}))[s.nodes[1]]
}

func TestValuesAreLearntWithNoFalseRule(t *testing.T) {
	isCIDR := func(value string) bool {
		_, err := netip.ParsePrefix(value)
		return err == nil
	}
	const prose = `"x" may hold only letters, digits and hyphens, up to 10 characters`
	// One Prober meets them all, and some have the same messages.
	var p Prober
	for i, c := range []struct {
		element           cty.Type
		validator         check
		accepted, refused string
	}{
		{cty.String, oneOf(`["up" "down"]`, same, "up", "down"), "up|down", "UP|dwn|"},
		{cty.String, oneOf(`["up" "down"]`, strings.EqualFold, "up", "down"), "up|DOWN", "dwn"},
		{cty.String, oneOf(`[Read Write Read Write]`, same, "Read", "Write", "Read Write"), "Read|Read Write", "Write Read"},
		{cty.String, oneOf(`["", false, true]`, same, "", "false", "true"), "|false|true", ""},
		{cty.String, anyOf(oneOf(`[""]`, same, ""), oneOf(`["a"]`, same, "a")), "|a", "b"},
		{cty.String, anyOf(oneOf(`["*"]`, same, "*"), requiring(isCIDR, "expected a valid CIDR")), "*|10.0.0.0/8", "10.0.0/8"},
		{cty.String, anyOf(oneOf(`["a"]`, same, "a"), matching(`^id-\d+$`, "not an id")), "a|id-7", ""},
		{cty.String, matching(`^[a-z][-a-z0-9]{0,9}$`, prose), "a|a-1|abcdefghij", "A|a_b|1a|abcdefghijk"},
		{cty.String, matching(`^[a-zA-Z][-\w]{0,9}$`, prose), "A|a_b", "a.b|1a"},
		{cty.String, matching(`^[a-z]{1,5}(\.[a-z]{1,5})*$`, `"x" must be labels of letters`), "abcde.abcde", "a_b"},
		{cty.String, matching(`^(\$web|[a-z]+)$`, `"x" may hold only letters`), "$web|a", "a1"},
		{cty.String, matching(`^[a-z]\d+$`, `expected value of x to match regular expression "^[a-z]\\d+$", got VALUE`), "a1", "1a|ab"},
		{cty.String, matching(`^[a-zA-Z]+$`, `"x" does not match ^[a-z]+$`), "a|A", "a1"},
		{cty.Number, number(func(n float64) bool { return n >= 1 && n <= 9 }, "expected x to be in the range (1 - 9), got VALUE"), "1|9", "0|10"},
		{cty.Number, number(func(n float64) bool { return n > 0 && n <= 1 }, "x must be above 0 and at most 1"), "0.01|1", "-1|2"},
		{cty.Number, number(func(n float64) bool { return n > 0 && n <= 0.99 }, "x must be above 0 and at most 0.99"), "0.5", "-1"},
		{cty.Number, anyOf(oneOf("[7]", same, "7"), allOf(
			number(func(n float64) bool { return n >= 7 }, "expected x to be at least (7), got VALUE"),
			number(func(n float64) bool { return int(n)%31 == 0 }, "expected x to be divisible by 31, got: VALUE"),
		)), "7|31|62", "3"},
	} {
		learnt := learn(&p, c.element, c.validator)
		for value := range strings.SplitSeq(c.accepted, "|") {
			if c.validator(value) != nil || learnt.Failed(value) != nil {
				t.Errorf("%d: %q is refused by %+v", i, value, learnt)
			}
		}
		for value := range strings.SplitSeq(c.refused, "|") {
			if c.refused != "" && (c.validator(value) == nil || learnt.Failed(value) == nil) {
				t.Errorf("%d: %q is accepted by %+v", i, value, learnt)
			}
		}
	}
}

// As in the older SDK, an argument reports only its first broken relation, and its value is then not looked at.
func TestRelationsAreLearntAndDoNotHideValues(t *testing.T) {
	var members []plugin.Member
	for _, name := range []string{"a", "b", "c", "d"} {
		members = append(members, plugin.Member{Name: name, Element: cty.String})
	}
	s := newSession(members, func(s *session, c config) []plugin.Diagnostic {
		root := s.nodes[0]
		about := func(summary, detail string) []plugin.Diagnostic {
			return []plugin.Diagnostic{{Summary: summary, Detail: detail, Path: []string{"a"}}}
		}
		if !c.has(root.child("a")) {
			return nil
		}
		if !c.has(root.child("d")) {
			return about("Missing required argument", "\"a\": all of `a,d` must be specified")
		}
		for _, other := range []string{"b", "c"} {
			if c.has(root.child(other)) {
				return about("Conflicting configuration arguments", `"a": conflicts with `+other)
			}
		}
		if value := c[root.child("a")]; value != "on" {
			return about(fmt.Sprintf(`expected a to be one of ["on"], got %v`, value), "")
		}
		return nil
	})
	var p Prober
	s.findClaims()
	values := p.learnValues(s, p.recall(plugin.Type{}))
	got := assemble(s.nodes, values, s.confirmClaims())
	want := []rule.Relation{
		{Names: []string{"a", "b"}, Exclusive: true}, {Names: []string{"a", "c"}, Exclusive: true}, {If: "a", Names: []string{"d"}},
	}
	if difference := cmp.Diff(want, got.Relations); difference != "" {
		t.Error(difference)
	}
	if choices := got.Value("a").Choices(); !slices.Equal(choices, []string{"on"}) {
		t.Errorf("a takes %q", choices)
	}
}
