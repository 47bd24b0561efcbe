package convert_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// example is a pair from docs/json.md, or a wrong JSON text and the code that is reported for it.
type example struct{ heading, hcl, json, code string }

var headingOrFence = regexp.MustCompile("(?ms)^#+ ([^\n]*)$|^```(\\w+)(?: wrong (\\S+))?\n(.*?)^```$")

func examples(t *testing.T) (found []example) {
	var next example
	for _, match := range headingOrFence.FindAllStringSubmatch(string(must(os.ReadFile("../../../../docs/json.md"))), -1) {
		switch match[2] {
		case "":
			next.heading = match[1]
		case "hcl":
			next.hcl = match[4]
		case "json":
			next.code, next.json = match[3], match[4]
			found, next = append(found, next), example{heading: next.heading}
		}
	}
	if len(found) == 0 {
		t.Fatal("the page has no examples")
	}
	return found
}

func TestDocumentedExamples(t *testing.T) {
	for _, e := range examples(t) {
		t.Run(e.heading, func(t *testing.T) {
			errors := errorsIn(t, "main.tf.json", e.json)
			if e.code != "" {
				if len(errors) != 1 || !strings.HasPrefix(errors[0], e.code+":") {
					t.Errorf("want one %s error, got %q", e.code, errors)
				}
				return
			}
			errors = append(errors, errorsIn(t, "main.tf", e.hcl)...)
			if len(errors) > 0 {
				t.Errorf("errors: %q", errors)
			}
			back := converted(t, "main.tf.json", e.json).Text
			for _, hcl := range []string{e.hcl, back} {
				if got := converted(t, "main.tf", hcl); compact(t, got.Text) != compact(t, e.json) || len(got.Notes) > 0 {
					t.Errorf("%s\nbecame\n%s%v", hcl, got.Text, got.Notes)
				}
			}
			// The nulls that JSON needs stay in the argument's own form.
			if back != e.hcl && !strings.Contains(e.json, "null") {
				t.Errorf("converted back to\n%s", back)
			}
		})
	}
}
