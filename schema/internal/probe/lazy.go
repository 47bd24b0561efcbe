package probe

import (
	"regexp"
	"sync"
)

// lazyRegexp compiles a pattern on first use, since most runs of the program never probe.
func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
