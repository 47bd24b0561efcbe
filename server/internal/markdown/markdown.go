// Package markdown puts users' text into Markdown so that it stays text.
package markdown

import "strings"

// Escape returns Markdown that renders as the text, with no link, image, HTML or emphasis.
func Escape(text string) string {
	var escaped strings.Builder
	isLineStart := true // only spaces and digits so far, after which punctuation starts a block
	for i := range len(text) {
		c := text[i]
		isInsideWord := c == '_' && i > 0 && i+1 < len(text) && isAlphanumeric(text[i-1]) && isAlphanumeric(text[i+1])
		if strings.IndexByte("\\`*_[]<>&|~$", c) >= 0 && !isInsideWord || isLineStart && strings.IndexByte("#-+=.)", c) >= 0 {
			escaped.WriteByte('\\')
		}
		escaped.WriteByte(c)
		isLineStart = c == '\n' || c == '\r' || isLineStart && strings.IndexByte(" \t0123456789", c) >= 0
	}
	return escaped.String()
}

// Code returns the text as inline code, on one line.
func Code(text string) string {
	text = strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ").Replace(text)
	if text == "" || strings.Contains(text, "`") {
		text = " " + text + " "
	}
	fence := fenceFor(text, 1)
	return fence + text + fence
}

// CodeBlock returns the text as a fenced block that nothing in it can close.
func CodeBlock(language, text string) string {
	fence := fenceFor(text, 3)
	return fence + language + "\n" + strings.TrimSuffix(text, "\n") + "\n" + fence
}

func fenceFor(text string, length int) string {
	run := 0
	for i := range len(text) {
		run++
		if text[i] != '`' {
			run = 0
		}
		length = max(length, run+1)
	}
	return strings.Repeat("`", length)
}

func isAlphanumeric(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' }
