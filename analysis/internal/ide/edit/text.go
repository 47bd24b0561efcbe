package edit

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"tfls/analysis/internal/ide/outline"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

// Replace puts a text in place of a span.
func Replace(file *syntax.File, span syntax.Span, text string) []syntax.Edit {
	return []syntax.Edit{{Location: syntax.Location{Path: file.Path, Span: span}, Text: text}}
}

// Insert puts a text at an offset.
func Insert(file *syntax.File, at int, text string) []syntax.Edit {
	return Replace(file, syntax.Span{Start: at, End: at}, text)
}

// LineEnd returns where the line of code that reaches an offset ends: after its comments, and before its line end.
func LineEnd(text string, at int) int {
	for at = lexical.SkipSpaces(text, at); strings.HasPrefix(text[at:], "/*") && strings.Contains(text[at+2:], "*/"); {
		at = lexical.SkipSpaces(text, at+strings.Index(text[at+2:], "*/")+len("/**/"))
	}
	return len(strings.TrimSuffix(text[:lexical.LineEnd(text, at)], "\r"))
}

// IsBlank reports whether a text is only white space.
func IsBlank(text string) bool { return strings.TrimSpace(text) == "" }

// StartsLine reports whether only indentation stands before an offset on its line.
func StartsLine(text string, at int) bool {
	return IsBlank(text[min(lexical.LineStart(text, at), at):at])
}

// IndentUnit returns one level of a file's indentation, as its first indented argument or key has it.
func IndentUnit(text string) string {
	for line := range strings.Lines(text) {
		n := lexical.SkipSpaces(line, 0)
		if n > 0 && (lexical.StartsArgument(line[n:]) || lexical.StartsBlock(line[n:]) || strings.HasPrefix(line[n:], `"`)) {
			return line[:n]
		}
	}
	return "  "
}

// LayOut starts each line with the file's line end and an indentation. Leading tabs stand for further levels.
func LayOut(text, indent string, lines []string) string {
	var result strings.Builder
	end, unit := lexical.Newline(text), IndentUnit(text)
	for _, line := range lines {
		result.WriteString(end)
		if content := strings.TrimLeft(line, "\t"); content != "" {
			result.WriteString(indent + strings.Repeat(unit, len(line)-len(content)) + content)
		}
	}
	return result.String()
}

// HasComment reports whether a comment lies in the outer span but not in the inner one.
func HasComment(file *syntax.File, outer, inner syntax.Span) bool {
	comments, _ := outline.Unparsed(file)
	return slices.ContainsFunc(comments, func(comment syntax.Span) bool { return outer.Covers(comment) && !inner.Covers(comment) })
}

// AboveComments returns the start of a node's line, or of the comment lines directly above it.
func AboveComments(file *syntax.File, node syntax.Node) int {
	at := lexical.LineStart(file.Text, node.Range().Start)
	comments, _ := outline.Unparsed(file)
	for _, comment := range slices.Backward(comments) {
		if comment.End < at && StartsLine(file.Text, comment.Start) && strings.Trim(file.Text[comment.End:at], " \t\r") == "\n" {
			at = lexical.LineStart(file.Text, comment.Start)
		}
	}
	return at
}

// Tidy keeps each top-level block that was formatted so, by merging the edits in it with the realignment that they call for.
func Tidy(file *syntax.File, edits []syntax.Edit) (tidied []syntax.Edit) {
	if file.Dialect != syntax.Native {
		return edits
	}
	edits = slices.Clone(edits)
	for _, block := range file.Body.Blocks {
		isInside := func(edit syntax.Edit) bool { return block.Start < edit.Span.Start && edit.Span.End < block.End }
		before := astutil.TextOf(file, block)
		if !slices.ContainsFunc(edits, isInside) || block.Body.Partial || string(hclwrite.Format([]byte(before))) != before {
			continue
		}
		inside := slices.DeleteFunc(slices.Clone(edits), func(edit syntax.Edit) bool { return !isInside(edit) })
		edits = slices.DeleteFunc(edits, isInside)
		tidied = append(tidied, Narrow(file, block.Span, string(hclwrite.Format([]byte(Apply(before, block.Start, inside)))))...)
	}
	return append(tidied, edits...)
}

// Narrow replaces a span, leaving alone the start and end that stay the same.
func Narrow(file *syntax.File, span syntax.Span, text string) []syntax.Edit {
	old := astutil.TextOf(file, span)
	splits := func(at int) bool {
		return at > 0 && at < len(old) && (!utf8.RuneStart(old[at]) || old[at-1] == '\r')
	}
	head, tail := 0, 0
	for head < min(len(old), len(text)) && old[head] == text[head] {
		head++
	}
	for splits(head) {
		head--
	}
	for head+tail < min(len(old), len(text)) && old[len(old)-1-tail] == text[len(text)-1-tail] {
		tail++
	}
	for tail > 0 && splits(len(old)-tail) {
		tail--
	}
	return Replace(file, syntax.Span{Start: span.Start + head, End: span.End - tail}, text[head:len(text)-tail])
}

// Quote writes a string in native syntax.
func Quote(text string) string { return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes()) }
