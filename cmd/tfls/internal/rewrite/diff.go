package rewrite

import (
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Diff returns the changes as a unified diff that `patch -p1` and `git apply` read.
// The function gives the name under which a path is shown.
func Diff(changes []Change, name func(path string) string) string {
	var diff strings.Builder
	for _, c := range changes {
		from, to := label("a/"+name(c.Path)), label("b/"+name(c.Path))
		switch c.Kind {
		case Create:
			from, c.Before = "/dev/null", ""
		case Remove:
			to, c.After = "/dev/null", ""
		}
		diff.WriteString(udiff.Unified(from, to, c.Before, c.After))
	}
	return diff.String()
}

// label writes a name as git does.
func label(name string) string {
	if quoted := strconv.Quote(name); quoted != `"`+name+`"` {
		return quoted
	}
	if strings.Contains(name, " ") {
		return name + "\t"
	}
	return name
}
