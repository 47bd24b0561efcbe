package upgrade

import (
	"slices"
	"testing"

	"tfls/analysis/diag"
	"tfls/analysis/internal/ide/edit"
	"tfls/analysis/internal/parse"
)

// FuzzRespell holds that edits never overlap, that naming loses no error, and that unwrapping breaks no good text.
func FuzzRespell(f *testing.F) {
	for _, text := range []string{
		`a { b = 1, "c" = [0x1,, "%{"] b = 2 }`, "a\n{\n b { c.d = \"$${e}\" }\n}", "a {\n b = <<E\n${c.0.1}\nE\n}", `a { b = "${"${c ? 1 : 2}" + 1}" }`,
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		const path = "main.tf"
		respelt, _ := Respell(path, text)
		parsed := parse.Native(path, respelt, nil)
		left := ExplainSyntax(parsed.File, parsed.Diagnostics)
		edit.Apply(respelt, 0, Pick(left)[path])
		if len(parsed.Diagnostics) > 0 {
			if len(left) == 0 {
				t.Fatalf("the errors of %q were lost", respelt)
			}
			return
		}
		unwrapped := Unwrap(path, respelt)
		if slices.ContainsFunc(parse.Native(path, unwrapped, nil).Diagnostics, func(d diag.Diagnostic) bool { return d.Code == diag.Syntax }) {
			t.Fatalf("%q was unwrapped to %q", respelt, unwrapped)
		}
	})
}
