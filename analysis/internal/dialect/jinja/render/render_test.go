package render

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"tfls/analysis/internal/dialect/jinja/python"
	"tfls/analysis/internal/dialect/jinja/template"
)

type sample struct{ name, source, want string }

// samples returns the templates whose output is certain, and the JSON of their variables.
func samples(t testing.TB) ([]sample, string) {
	archive, err := txtar.ParseFile("testdata/agreed.txtar")
	if err != nil {
		t.Fatal(err)
	}
	var all []sample
	for files := archive.Files[1:]; len(files) > 0; files = files[2:] {
		all = append(all, sample{files[0].Name, string(files[0].Data), string(files[1].Data)})
	}
	return all, string(archive.Files[0].Data)
}

// decode reads JSON as Python does: in order, and with integers apart from floats.
func decode(decoder *json.Decoder) python.Value {
	token, _ := decoder.Token()
	switch token {
	case json.Delim('['):
		list := &python.List{}
		for decoder.More() {
			list.Items = append(list.Items, decode(decoder))
		}
		decode(decoder)
		return list
	case json.Delim('{'):
		dict := &python.Dict{}
		for decoder.More() {
			dict.Set(decode(decoder), decode(decoder))
		}
		decode(decoder)
		return dict
	}
	if number, ok := token.(json.Number); ok {
		if integer, err := number.Int64(); err == nil {
			return integer
		}
		token, _ = number.Float64()
	}
	return token
}

func options(t testing.TB) Options {
	_, text := samples(t)
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	values := decode(decoder)
	return Options{NoLoader: true, Variable: func(name string) python.Value {
		if value, ok := python.Index(values, name); ok {
			return value
		}
		return Missing{Summary: "no " + name}
	}}
}

// show renders with ? for a hole and | for an edge, and returns the faults with the text they blame.
func show(source string, options Options) (string, []string) {
	parsed := template.Parse(source)
	output := Render(parsed, options)
	var text strings.Builder
	for _, piece := range output.Pieces {
		text.WriteString(piece.Text + map[Origin]string{Hole: "?", Edge: "|"}[piece.Origin])
	}
	faults := parsed.Faults
	for _, fault := range output.Faults {
		faults = append(faults, fault.Fault)
	}
	var shown []string
	for _, fault := range faults {
		shown = append(shown, fmt.Sprintf("%s: %s", source[fault.Span.Start:fault.Span.End], fault.Summary))
	}
	return text.String(), shown
}

func TestSamples(t *testing.T) {
	all, _ := samples(t)
	options := options(t)
	for _, sample := range all {
		if got, faults := show(sample.source, options); got != sample.want || faults != nil {
			t.Errorf("%s: got\n%swant\n%sfaults %q", sample.name, got, sample.want, faults)
		}
	}
}

func TestUnknownIsNoFault(t *testing.T) {
	options := options(t)
	for source, want := range map[string]string{
		`a{{ ENV }}{{ ENV.x[1](2) + 1 }}{{ var.name | slug }}{{ var.absent | required }}{{ 1 is prime }}`: "a?????",
		`{{ [ENV] }}{{ [ENV, 1] | length }}{{ ENV | default(1) }}{{ ENV is defined }}{{ 2 ** 99 }}`:       "?2???",
		`{{ false and ENV }}{{ ENV and var.absent }}{{ var.absent if ENV }}`:                              "False??",
		`{% if ENV %}{{ var.absent }}{{ 1 / 0 }}{% else %}b{% endif %}`:                                   "|??|",
		"{% if ENV %}a\n{% elif false %}b\n{% else %}c\n{% endif %}":                                      "|a\n||c\n|",
		`{% set a = 1 %}{% if ENV %}{% set a = 2 %}{{ a }}{% endif %}{{ a }}`:                             "|2|?",
		`{% set l = [] %}{% if ENV %}{% do l.append(1) %}{% endif %}{{ l[0] }}{{ l | length }}`:           "??",
		`{% set n = namespace(a=1) %}{% for x in ENV %}{% set n.a = 2 %}{% endfor %}{{ n.a }}`:            "?",
		`{% set d = {} %}{% do d.update(ENV) %}{{ d.a }}`:                                                 "?",
		`{% for k, v in ENV %}{{ k }}{{ loop.index }}.{% endfor %}`:                                       "|??.|",
		`{% for x in [1, 2] %}a{% if ENV %}{% break %}{% endif %}{{ x }}{% endfor %}.`:                    "a|1||a2|.",
		`{% macro m(n) %}<{{ n }}{% if n %}{{ m(n) }}{% endif %}{% endmacro %}{{ m(ENV) }}`:               "<?|?|",
		`{% set l = [] %}{% do l.append(l) %}{{ l }}{{ "x" * 999999999 }}`:                                "??",
	} {
		if got, faults := show(source, options); got != want || faults != nil {
			t.Errorf("%s: got %q %q, want %q", source, got, faults, want)
		}
	}
}

// faulty maps templates that Jinja refuses to the one fault of each.
var faulty = map[string]string{
	`{% for i in [1, 2] %}{{ var.absent.x + 1 }}{% endfor %}`: "var.absent: no absent",
	`{{ var.labels.taem }}`:                                   "var.labels.taem: this dict has no attribute or item 'taem'",
	`{% if var.zones[3] %}{% endif %}`:                        "var.zones[3]: this list has no attribute or item 3",
	`{{ "a" + 1 }}`:                                           `"a" + 1: Jinja cannot apply + to str and int`,
	`{{ 1 // 0 }}`:                                            "1 // 0: this divides by zero",
	`{% for x in 3 %}{% endfor %}`:                            "3: Jinja cannot loop over 3, which is no collection",
	`{% for k, v in var.ports %}{% break %}{% endfor %}`:      "k, v: Jinja cannot loop over 80, which is no collection",
	`{% set a, b = var.zones %}`:                              "a, b: Jinja cannot unpack 3 values into 2 names",
	`{{ var.labels.keys() | tojson }}`:                        "var.labels.keys() | tojson: tojson cannot print a dict_keys: put | list before it",
	`{{ [] | select | length }}`:                              "[] | select | length: a generator has no length: put | list before this filter",
	`{{ range("3") }}`:                                        `range("3"): range needs integers, not a str`,
	`{% macro m() %}{% endmacro %}{{ m(a=1) }}`:               `m(a=1): the macro "m" has no parameter 'a'`,
	`{% macro m(a) %}{{ a }}{% endmacro %}{{ m() }}`:          `m(): the macro's parameter "a" is not given`,
	`{% include "x" %}`:                                       `{% include "x" %}: Jinjaform cannot include other templates: it gives Jinja no loader`,
	`{{ var. }}`:                                              `}}: Jinja expects a name here, not "}}"`,
	"a = {{ var.\nb = {{ 1 }}":                                "{{ var.: this Jinja tag is never closed with }}",
	"{{ f(1 }}":                                               `}: Jinja expects ) here, not "}"`,
	"{% if 1 %}a":                                             "{% if 1 %}: this if is never closed with {% endif %}",
	"{% for x in [1] %}{% if 1 %}{% endfor %}":                "{% if 1 %}: this if is never closed with {% endif %}",
	"{% for x in [1] %}{% endfro %}":                          `endfro: the tag "endfro" matches no open tag`,
	"{% for x in %}{{ x }}{% endfor %}":                       `%}: Jinja expects an expression here, not "%}"`,
	"{% break %}":                                             `break: the tag "break" is outside any loop`,
	"{% raw %}a":                                              "{% raw %}: this raw is never closed with {% endraw %}",
	"echo ${#x}":                                              "{#: this Jinja comment is never closed with #}",
}

func TestFaults(t *testing.T) {
	options := options(t)
	for source, want := range faulty {
		if _, got := show(source, options); len(got) != 1 || got[0] != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}

func TestBrokenTagLosesOnlyItself(t *testing.T) {
	got, _ := show("a = {{ var.\nb = {{ var.ports[0] }}\n{% if %}c{% endif %}{{ 'x }}d", options(t))
	if want := "a = ?\nb = 80\n|c|?d"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLimits(t *testing.T) {
	options := options(t)
	for source, want := range map[string]string{
		`{% for i in range(10 ** 12) %}x{% endfor %}.`:                                                        "steps",
		`{% for i in range(9999) %}{% for j in range(9999) %}{% endfor %}{% endfor %}.`:                       "steps",
		`{% for i in range(99) %}{{ "x" * 99999 }}{% endfor %}.`:                                              "MiB",
		`{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}.`:                                                    "deep",
		`{% set n = namespace(s="x") %}{% for i in range(99) %}{% set n.s = n.s ~ n.s %}{% endfor %}.`:        "steps",
		`{% set n = namespace(l=[]) %}{% for i in range(99) %}{% set n.l = [n.l, n.l] %}{% endfor %}{{n.l}}.`: "steps",
		"{{ " + strings.Repeat("(", 9999) + " }}.":                                                            "too deep",
		"{{ 1" + strings.Repeat("+1", 99999) + " }}.":                                                         "too deep",
	} {
		got, faults := show(source, options)
		if len(faults) != 1 || !strings.Contains(faults[0], want) || !strings.HasSuffix(got, ".") {
			t.Errorf("%.90s: got %.40q %.200q, want one fault with %q and the text after it", source, got, faults, want)
		}
	}
}

func TestFocusRendersWhatIsNotReached(t *testing.T) {
	for source, want := range map[string]string{
		`{% if true %}a{% else %}@{% endif %}`:   "@",
		`{% for x in [] %}@{{ x }}{% endfor %}`:  "|@?|",
		`{% macro m(x) %}@{{ x }}{% endmacro %}`: "|@?|",
	} {
		if got, _ := show(source, Options{Focus: strings.Index(source, "@")}); got != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}

func FuzzRender(f *testing.F) {
	all, _ := samples(f)
	for _, sample := range all {
		for line := range strings.Lines(sample.source) {
			f.Add(line)
		}
	}
	for source := range faulty {
		f.Add(source)
	}
	options := options(f)
	f.Fuzz(func(t *testing.T, source string) {
		show(source, options) // slices the source by every fault's span
		for _, piece := range Render(template.Parse(source), options).Pieces {
			if copied := source[piece.Source.Start:piece.Source.End]; piece.Origin == Copied && copied != piece.Text {
				t.Errorf("the piece %q comes from %q", piece.Text, copied)
			}
		}
	})
}
