package ignore

import (
	"strings"
	"testing"

	"tfls/analysis/diag"
	"tfls/analysis/syntax"
)

// In each text, a diagnostic with the code `limit` is hidden at every HID and shown at every SEEN.
var scopes = map[string]string{
	"line.tf":     "a = SEEN\nb = HID # tfls:ignore limit\nc = SEEN\n// tfls:ignore syntax, limit -- why\n# more\nd = HID\ne = SEEN\n",
	"inline.tf":   "a = /* tfls:ignore syntax limit*/ HID\nb = SEEN # tfls:ignore syntax because limit\n",
	"block.tf":    "# tfls:ignore limit\nHID \"a\" {\n  b = \"}\"\n  c = HID\n}\nSEEN { # see tfls:ignore limit\n}\nHID { # tfls:ignore limit\n  HID\n}\nSEEN",
	"argument.tf": "x {\n  # tfls:ignore limit\n  a = c ? {\n    b = HID\n  } : [\n    HID]\n  d = SEEN\n}\n",
	"heredoc.tf":  "# tfls:ignore limit\na = <<E\n${HID}\nE\nb = <<E\n# tfls:ignore limit\n${SEEN}\nE\n",
	"string.tf":   "a = \"# tfls:ignore limit ${SEEN}\"\nb = \"${f(\"// tfls:ignore-file limit\")}\"\nSEEN",
	"top.tf":      "# Licence\n# tfls:ignore limit\n\nHID {}\nHID {}\n",
	"file.tf":     "HID {}\n# tfls:ignore-file limit\nHID {}\n",
	"last.tf":     "x {\n  SEEN\n  # tfls:ignore limit\n}\nSEEN\n# tfls:ignore limit",
	"jinja.tf.j2": "{# tfls:ignore limit #}\nx {\n  {# note #}\n  a = {{ HID }}\n}\nSEEN\n",
	"a.tftpl":     "# tfls:ignore limit\n${SEEN}\n${HID /* tfls:ignore limit */}\n${SEEN}\n",
	"a.tf.json":   `{"resource": {"HID": {"HID": {"a": "HID", "//": "tfls:ignore limit"}, "SEEN": {"a": "tfls:ignore limit SEEN"}}}}`,
	"top.tf.json": `{"//": ["note", "tfls:ignore limit"], "a": [{"b": "HID"}]}`,
	"a.yaml":      "a: SEEN\n# tfls:ignore limit\nb:\n  c: HID\n\n  d: HID\ne: SEEN\nf: it's HID # tfls:ignore limit\ng: SEEN\n",
	"list.yaml":   "a: # tfls:ignore limit\n- HID\nb:\n  # tfls:ignore limit\n  - c: HID\n    d: HID\n  - SEEN\n",
	"text.yaml":   "a: |-\n  # tfls:ignore limit\n  SEEN\nb: \"x\n  # tfls:ignore limit SEEN\"\nc: 'it''s # tfls:ignore limit SEEN'\n",
	"top.yaml":    "# tfls:ignore limit\n\na: HID\nb: HID\n",
}

func TestScopes(t *testing.T) {
	for name, clean := range scopes {
		for _, text := range []string{clean, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n")} {
			comments := Read(name, text, strings.HasSuffix(name, ".tftpl"))
			if len(comments.Diagnostics) > 0 {
				t.Errorf("%s: %s", name, comments.Diagnostics[0].Summary)
			}
			for at := range text {
				hid, seen := strings.HasPrefix(text[at:], "HID"), strings.HasPrefix(text[at:], "SEEN")
				span := syntax.Span{Start: at, End: at + 3}
				if (hid || seen) && comments.Hides(diag.Limit.At(name, span, "")) != hid {
					t.Errorf("%s: wrong after %q", name, text[:at])
				}
				if comments.Hides(diag.Encoding.At(name, span, "")) {
					t.Errorf("%s hides a code that it does not name", name)
				}
			}
		}
	}
}

func TestMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"# tfls:ignore limit, sytnax": "sytnax",
		"# tfls:ignore":               "tfls:ignore",
		"/* tfls:ignore -- why */":    "tfls:ignore",
		"# tfls:ignore-line limit":    "tfls:ignore-line",
	} {
		found := Read("a.tf", text, false).Diagnostics
		if len(found) != 1 || text[found[0].Span.Start:found[0].Span.End] != want {
			t.Errorf("%s gives %+v, want one at %q", text, found, want)
		}
	}
}

func TestTextWithoutTheMarkerCostsNothing(t *testing.T) {
	if n := testing.AllocsPerRun(10, func() { Read("a.tf", "a = 1 # note\n", false) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func FuzzRead(f *testing.F) {
	for name, text := range scopes {
		f.Add(name, text)
	}
	f.Fuzz(func(t *testing.T, name, text string) {
		if comments := Read(name, text, strings.HasSuffix(name, ".tftpl")); comments != nil {
			for _, d := range comments.Diagnostics {
				if !(syntax.Span{End: len(text)}).Covers(d.Span) {
					t.Errorf("span %v is outside the text", d.Span)
				}
			}
		}
	})
}
