package rule

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func only(test Test, also ...string) *Value { return &Value{Tests: []Test{test}, Also: also} }

func TestFailed(t *testing.T) {
	const subnet = "/subscriptions/*/resourceGroups/*/providers/Microsoft.Network/subnets/*"
	for name, c := range map[string]struct {
		rule              *Value
		accepted, refused string
	}{
		"list":             {only(Test{Kind: OneOf, Values: []string{"A", "B"}}, ""), "A|B|", "a|C"},
		"list of any case": {only(Test{Kind: OneOf, Values: []string{"A"}, IgnoreCase: true}), "A|a", "b|"},
		"range":            {only(Test{Kind: Range, Min: new(1.0), Max: new(5.0)}), "1|2.5|5", "0|5.5|-1"},
		"length":           {only(Test{Kind: Length, Min: new(2.0), Max: new(3.0)}), "ab|abc|é|ééé|arn:aws:x", "a|abcd|éééé"},
		"characters":       {only(Test{Kind: Without, Values: []string{".", "--", "$"}}), "a-b|$web", "a.b|a--b"},
		"broken pattern":   {&Value{Tests: []Test{{Kind: Pattern, Text: "("}, {Kind: NotEnd, Values: []string{"-"}}}}, "a", "a-"},
		"unknown format":   {&Value{Tests: []Test{{Kind: Format, Name: "later"}, {Kind: NotStart, Values: []string{"1"}}}}, "a", "1"},
		"time":             {only(Test{Kind: Format, Name: "time"}), "2030-01-02T15:04:05Z|OnlyNewObjects", "2030-01-02|tomorrow"},
		"network":          {only(Test{Kind: Format, Name: "network"}), "10.0.0.0/8|2001:db8::/56", "10.0.0.1/8|10.0.0.0|10.0.0.0/33"},
		"ARN":              {only(Test{Kind: Format, Name: "checked-arn"}), "arn:aws:iam::aws:policy/A|arn:aws-cn:s3:::b", "arn:aws:iam::123:a|arn:aws:s3"},
		"Azure id": {
			only(Test{Kind: AzureID, Text: subnet}),
			strings.ReplaceAll(subnet, "*", "a"), "/subscriptions/a|" + strings.ToLower(subnet),
		},
		"an Azure id of the older parser": {
			only(Test{Kind: AzureID, Text: "/subscriptions/*/resourceGroups/*/providers/*/locations/*"}),
			"/subscriptions/a/resourceGroups/a/providers/A.B/locations/a|/subscriptions/a/providers/A.B/locations/a", "/subscriptions/a/locations",
		},
		"alternatives": {&Value{Any: true, Tests: []Test{{Kind: OneOf, Values: []string{"*"}}, {Kind: Format, Name: "ip"}}}, "*|10.0.0.1", "x"},
	} {
		for value := range strings.SplitSeq(c.accepted, "|") {
			if failed := c.rule.Failed(value); failed != nil {
				t.Errorf("%s: %q fails %v", name, value, failed)
			}
		}
		for value := range strings.SplitSeq(c.refused, "|") {
			if c.rule.Failed(value) == nil {
				t.Errorf("%s: %q is accepted", name, value)
			}
		}
	}
}

func TestFailedInPart(t *testing.T) {
	name := &Value{Tests: []Test{
		{Kind: Without, Values: []string{".", ":", "--"}}, {Kind: NotStart, Values: []string{"-"}}, {Kind: Length, Min: new(5.0), Max: new(8.0)},
	}}
	anchored, loose := only(Test{Kind: Pattern, Text: `^[a-z][-a-z]*$`}), only(Test{Kind: Pattern, Text: `[a-z]+$`})
	prefixed, short := only(Test{Kind: Pattern, Text: `(?i)^alias/`}), only(Test{Kind: Pattern, Text: `^([a-z]{1,2}|\d+)$`})
	for _, c := range []struct {
		rule  *Value
		text  string // with ? for unknown text
		fails bool
	}{
		{name, "?.a", true}, {name, "-?", true}, {name, "abcde?fghi", true}, {name, "a?:b", true},
		{name, "?-a", false}, {name, "a-?-b", false}, {name, "a?", false}, {name, "?:1", false}, {name, "arn:?.a", false},
		{anchored, "?_a", true}, {anchored, "?-a", false}, {loose, "_?", false},
		{anchored, "-?", true}, {anchored, "a-?", false}, {prefixed, "key-?", true}, {prefixed, "ali?", false}, {prefixed, "Alias/a?", false},
		{prefixed, "?key", false}, {short, "abc?", true}, {short, "ab?", false}, {only(Test{Kind: Pattern, Text: `^a.(?s:.)`}), "abc?", false},
	} {
		if failed := c.rule.FailedInPart(strings.Split(c.text, "?")); (failed != nil) != c.fails {
			t.Errorf("%s fails %v", c.text, failed)
		}
	}
}

// The text is a record of version 1, which every later release must read.
func TestEncoding(t *testing.T) {
	const stored = `[{"v":{"a":{"t":[{"k":2,"l":1}],"a":["0"]}}},{"r":[{"i":"x","n":["y"]}],"b":{"x":0,"y":0}}]`
	inner := func() *Block {
		return &Block{Values: map[string]*Value{"a": only(Test{Kind: Range, Min: new(1.0)}, "0")}, Blocks: map[string]*Block{}}
	}
	want := &Block{Relations: []Relation{{If: "x", Names: []string{"y"}}}, Blocks: map[string]*Block{"x": inner(), "y": inner()}}
	if text, err := Encode(want); err != nil || string(text) != stored {
		t.Errorf("encoded as %s, %v", text, err)
	}
	got, err := Decode([]byte(stored))
	if difference := cmp.Diff(want, got); err != nil || difference != "" {
		t.Errorf("%v\n%s", err, difference)
	}
	for _, damaged := range []string{"", "[]", "{}", `[{"b":{"x":0}}]`, `[{},{"b":{"x":-1}}]`} {
		if _, err := Decode([]byte(damaged)); err == nil {
			t.Errorf("%q was decoded", damaged)
		}
	}
}
