// Package lazy defers work that would otherwise slow every start of the program. Most patterns serve one dialect
// or one editor feature, so a run of check would compile them for nothing.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp compiles a constant pattern on first use.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
