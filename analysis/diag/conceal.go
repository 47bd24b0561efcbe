package diag

import (
	"strings"

	"tfls/analysis/internal/lazy"
)

// quotation matches a quoted text, or the escape sequence with which a message starts.
var quotation = lazy.Regexp(`^\\\S+|"(?:[^"\\]|\\.)*"`)

// Conceal makes a diagnostic about text that may be a secret fit to print. It sets Secret,
// and blanks each quotation in its messages that is more than the language's punctuation.
func (d *Diagnostic) Conceal() {
	blank := func(quoted string) string {
		if strings.Trim(quoted, `"{}[]()=,:`) == "" || quoted == `"//"` {
			return quoted
		}
		return `"…"`
	}
	d.Secret = true
	d.Summary = quotation().ReplaceAllStringFunc(d.Summary, blank)
	d.Detail = quotation().ReplaceAllStringFunc(d.Detail, blank)
}
