package ignore

import (
	"slices"
	"strings"

	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

// yamlLine is one line, split where its comment starts. YAML libraries
// give no positions for comments, and nothing at all for a broken file.
type yamlLine struct {
	start, indent int
	code          string // trimmed; empty on a line that holds at most a comment
	comment       syntax.Span
}

func (c *Comments) readYAML() {
	lines := splitYAML(c.text)
	for i, line := range lines {
		c.comment(line.comment, func() []syntax.Span { return c.governedYAML(lines, i) })
	}
}

// governedYAML is the next line of code from a comment's own, with all that is nested under it.
func (c *Comments) governedYAML(lines []yamlLine, comment int) []syntax.Span {
	isCode := func(line yamlLine) bool { return line.code != "" && line.code != "---" }
	first := comment + slices.IndexFunc(lines[comment:], isCode)
	if first < comment {
		return nil
	}
	head := lines[first]
	if first == slices.IndexFunc(lines, isCode) && c.hasBlankLine(lines[comment].start, head.start) {
		return c.wholeFile()
	}
	last := head
	for _, line := range lines[first+1:] {
		if line.code == "" {
			continue
		}
		// A key's list may stand at the key's own indentation.
		isItem := line.indent == head.indent && line.code[0] == '-' && head.code[0] != '-'
		if line.indent <= head.indent && !isItem {
			break
		}
		last = line
	}
	return c.lines(head.start, last.start)
}

func splitYAML(text string) []yamlLine {
	var lines []yamlLine
	at := len(text) - len(strings.TrimPrefix(text, lexical.BOM))
	var quote byte // of a string that is still open
	var block blockScalar
	for raw := range strings.Lines(text[at:]) {
		line := yamlLine{start: at, indent: len(raw) - len(strings.TrimLeft(raw, " ")), code: strings.TrimSpace(raw)}
		if line.code != "" && !block.holds(line) {
			var end int
			end, quote = yamlCodeEnd(raw, quote)
			line.code, line.comment = strings.TrimSpace(raw[:end]), syntax.Span{Start: at + end, End: at + len(raw)}
			block = blockScalar{open: quote == 0 && opensBlockScalar(line.code), indent: line.indent + 1}
		}
		lines = append(lines, line)
		at += len(raw)
	}
	return lines
}

// blockScalar follows the text after | or >, whose first line sets its indentation.
type blockScalar struct {
	open, started bool
	indent        int
}

func (b *blockScalar) holds(line yamlLine) bool {
	if !b.open || line.indent < b.indent {
		return false
	}
	if !b.started {
		b.started, b.indent = true, line.indent
	}
	return true
}

func opensBlockScalar(code string) bool {
	header := strings.TrimRight(code, "+-123456789")
	return strings.HasSuffix(header, " |") || strings.HasSuffix(header, " >") || header == "|" || header == ">"
}

// yamlCodeEnd returns where a line's comment starts, or its length, and the quote still open there.
func yamlCodeEnd(line string, quote byte) (int, byte) {
	previous := byte(':') // the last character that is no space
	for i := 0; i < len(line); i++ {
		c := line[i]
		switch {
		case quote == '"' && c == '\\', quote == '\'' && strings.HasPrefix(line[i:], "''"):
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '#' && (i == 0 || line[i-1] == ' ' || line[i-1] == '\t'):
			return i, 0
		case (c == '"' || c == '\'') && strings.IndexByte(":-[{,?", previous) >= 0:
			quote = c
		}
		if c != ' ' && c != '\t' {
			previous = c
		}
	}
	return len(line), quote
}
