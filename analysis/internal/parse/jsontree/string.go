package jsontree

import (
	"encoding/json"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// stringEnd returns the offset of the quote that closes the one at start, or else of the line's end.
func stringEnd(text string, start int) (end int, closed bool) {
	for end = start + 1; end < len(text); end++ {
		switch text[end] {
		case '"':
			return end, true
		case '\n', '\r':
			return end, false
		case '\\':
			if end+1 < len(text) && text[end+1] >= ' ' {
				end++
			}
		}
	}
	return end, false
}

func (p *parser) quoted() Value {
	start, faults := p.at, p.faults
	end, closed := stringEnd(p.text, start)
	raw := p.text[start+1 : end]
	if closed {
		end++
	} else {
		p.fail(start, end, "this string has no closing quote on its line")
	}
	for i := 0; i < len(raw); i++ {
		at := start + 1 + i
		if raw[i] < ' ' {
			p.fail(at, at+1, "a JSON string cannot hold the character %q: write it as an escape", raw[i])
		} else if raw[i] == '\\' {
			_, size := unescape(raw[i:])
			if size == 1 {
				p.fail(at, at+1, `this backslash starts no JSON escape: write \\ for a backslash`)
			}
			i += size - 1
		}
	}
	return Value{Span: p.take(end), Kind: String, Raw: raw, Broken: p.faults > faults}
}

// unescape reads the escape that text starts with. A bad one is just its backslash.
func unescape(text string) (r rune, size int) {
	if len(text) > 1 {
		if i := strings.IndexByte(`"\/bfnrt`, text[1]); i >= 0 {
			return rune("\"\\/\b\f\n\r\t"[i]), 2
		}
	}
	const unitSize = len(`\u0000`)
	high, ok := codeUnit(text)
	if !ok {
		return '\\', 1
	}
	if !utf16.IsSurrogate(high) {
		return high, unitSize
	}
	low, _ := codeUnit(text[unitSize:])
	if r := utf16.DecodeRune(high, low); r != utf8.RuneError {
		return r, 2 * unitSize
	}
	return utf8.RuneError, unitSize
}

func codeUnit(text string) (rune, bool) {
	if len(text) < len(`\u0000`) || !strings.HasPrefix(text, `\u`) {
		return 0, false
	}
	unit, err := strconv.ParseUint(text[2:6], 16, 16)
	return rune(unit), err == nil
}

// Decode returns a string's value. Unless that is the same as Raw, offsets holds
// the place in the file of each of its bytes, and of its end.
func (v *Value) Decode() (text string, offsets []int32) {
	if strings.IndexByte(v.Raw, '\\') < 0 && utf8.ValidString(v.Raw) {
		return v.Raw, nil
	}
	start := v.Content().Start
	decoded := make([]byte, 0, len(v.Raw))
	offsets = make([]int32, 0, len(v.Raw)+1)
	for at := 0; at < len(v.Raw); {
		r, size := utf8.DecodeRuneInString(v.Raw[at:])
		if r == '\\' {
			r, size = unescape(v.Raw[at:])
		}
		decoded = utf8.AppendRune(decoded, r)
		for len(offsets) < len(decoded) {
			offsets = append(offsets, int32(start+at))
		}
		at += size
	}
	return string(decoded), append(offsets, int32(start+len(v.Raw)))
}

// Quote writes a JSON string, which YAML reads too. It leaves <, > and & readable, as expressions are full of them.
func Quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(quoted.String(), "\n")
}
