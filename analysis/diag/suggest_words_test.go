package diag

import (
	"testing"

	"tfls/analysis/syntax"
)

func TestSuggestByWords(t *testing.T) {
	candidates := []string{"dns_name", "db_name", "option_group_name", "cidr", "a_id", "b_id", "c_id", "d_id"}
	for written, want := range map[string]string{
		"dns":        `; did you mean "dns_name"?`,
		"name":       `; did you mean "db_name" or "dns_name"?`,
		"cidr_block": `; did you mean "cidr"?`,
		"id":         "",
		"group":      "",
	} {
		var d Diagnostic
		d.SuggestByWords(syntax.Ident{Name: written}, candidates)
		if d.Summary != want {
			t.Errorf("%s draws %q, want %q", written, d.Summary, want)
		}
	}
}
