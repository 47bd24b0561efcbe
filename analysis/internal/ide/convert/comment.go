package convert

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfls/analysis/internal/parse/jsontree"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

// commentKey holds a JSON body's comments. A line that starts with an
// argument's name and a colon is about that argument; the rest are about the block.
const commentKey = "//"

const ignoreMarker = "tfls:ignore"

// comments hands out a native file's comments in order, each once.
type comments struct {
	text string
	rest []syntax.Span
}

func findComments(text string) *comments {
	found := &comments{text: text}
	body := strings.TrimPrefix(text, lexical.BOM)
	tokens, _ := hclsyntax.LexConfig([]byte(body), "", hcl.Pos{Line: 1, Column: 1, Byte: len(text) - len(body)})
	for _, token := range tokens {
		if start := token.Range.Start.Byte; token.Type == hclsyntax.TokenComment {
			found.rest = append(found.rest, syntax.Span{Start: start, End: start + len(bytes.TrimRight(token.Bytes, "\r\n"))})
		}
	}
	return found
}

// before takes the lines of the comments that start before an offset.
func (c *comments) before(offset int) (lines []string) {
	for ; len(c.rest) > 0 && c.rest[0].Start < offset; c.rest = c.rest[1:] {
		lines = append(lines, commentLines(c.text[c.rest[0].Start:c.rest[0].End])...)
	}
	return lines
}

// trailing takes the comments up to an offset, and those that follow it directly on its line.
func (c *comments) trailing(offset int) []string {
	lines := c.before(offset)
	for len(c.rest) > 0 && strings.Trim(c.text[offset:c.rest[0].Start], " \t") == "" {
		offset = c.rest[0].End
		lines = append(lines, c.before(offset)...)
	}
	return lines
}

// header takes the comments at the top of the file that an empty line sets apart from what starts at an offset.
func (c *comments) header(offset int) []string {
	for i, comment := range c.rest {
		next := offset
		if i+1 < len(c.rest) {
			next = min(next, c.rest[i+1].Start)
		}
		if comment.End > next {
			break
		}
		if strings.Count(c.text[comment.End:next], "\n") > 1 {
			return c.before(comment.End)
		}
	}
	return nil
}

func commentLines(comment string) []string {
	if inner, isBlock := strings.CutPrefix(comment, "/*"); isBlock {
		comment = strings.TrimSpace(strings.TrimSuffix(inner, "*/"))
	} else if inner, isHash := strings.CutPrefix(comment, "#"); isHash {
		comment = inner
	} else {
		comment = strings.TrimPrefix(comment, "//")
	}
	lines := splitLines(comment)
	for i, line := range lines {
		lines[i] = strings.TrimPrefix(strings.TrimRight(line, " \t"), " ")
	}
	return lines
}

var unifyLineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace

func splitLines(text string) []string { return strings.Split(unifyLineEnds(text), "\n") }

// about marks comment lines as being about a name. A directive works only at the start of a line.
func about(name string, lines []string) []string {
	for i, line := range lines {
		if !strings.HasPrefix(line, ignoreMarker) {
			lines[i] = strings.TrimRight(name+": "+line, " ")
		}
	}
	return lines
}

// jsonComments gathers the lines under comment keys, by the start of the object or array of objects that holds them.
func jsonComments(text string, value *jsontree.Value, found map[int][]string) {
	for i := range value.Items {
		item := &value.Items[i]
		if value.Kind == jsontree.Object && i%2 == 1 {
			if key, _ := value.Items[i-1].Decode(); key == commentKey {
				found[value.Start] = append(found[value.Start], jsonCommentLines(text, item)...)
				continue
			}
		}
		jsonComments(text, item, found)
		if value.Kind == jsontree.Array && len(found[item.Start]) > 0 {
			found[value.Start] = append(found[value.Start], found[item.Start]...)
		}
	}
}

func jsonCommentLines(text string, value *jsontree.Value) (lines []string) {
	switch value.Kind {
	case jsontree.String:
		comment, _ := value.Decode()
		return splitLines(comment)
	case jsontree.Array:
		for i := range value.Items {
			lines = append(lines, jsonCommentLines(text, &value.Items[i])...)
		}
		return lines
	}
	// Generators keep metadata here.
	var compact bytes.Buffer
	if err := json.Compact(&compact, []byte(text[value.Start:value.End])); err != nil {
		return splitLines(text[value.Start:value.End])
	}
	return []string{compact.String()}
}
