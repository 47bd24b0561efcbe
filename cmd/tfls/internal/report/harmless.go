package report

import (
	"fmt"
	"strings"
	"unicode"
)

// Harmless escapes the characters with which a file's text could command or
// reorder a terminal. It keeps newlines and tabs.
func Harmless(text string) string {
	text = strings.ToValidUTF8(text, "\ufffd")
	if !strings.ContainsFunc(text, isHarmful) {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		if isHarmful(r) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

func isHarmful(r rune) bool {
	return r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Line is Harmless for a text that must stay on one line.
func Line(text string) string { return strings.ReplaceAll(Harmless(text), "\n", `\n`) }

// Path is Line for a path at the start of a line, where a CI runner takes "::" for a command.
func Path(path string) string {
	name := Line(path)
	if strings.HasPrefix(strings.TrimSpace(name), "::") {
		return "./" + name
	}
	return name
}
