package completion

import "strings"

// match is how closely a name follows what has been typed, best first.
type match uint8

const (
	leading   match = iota // the name, or one of its words, starts with it
	scattered              // its letters appear in order
	unmatched
)

func isSeparator(r rune) bool { return r == '_' || r == '.' || r == '-' || r == ':' || r == '/' }

func matchOf(name, typed string) match {
	name, typed = strings.ToLower(name), strings.ToLower(typed)
	for rest := name; ; {
		if strings.HasPrefix(rest, typed) {
			return leading
		}
		i := strings.IndexFunc(rest, isSeparator)
		if i < 0 {
			break
		}
		rest = rest[i+1:]
	}
	for i := range len(typed) {
		at := strings.IndexByte(name, typed[i])
		if at < 0 {
			return unmatched
		}
		name = name[at+1:]
	}
	return scattered
}
