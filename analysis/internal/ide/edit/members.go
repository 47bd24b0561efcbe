package edit

import (
	"strings"

	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

// AddLines puts lines into a native block after one of its members, or with none, at its start.
func AddLines(file *syntax.File, block *syntax.Block, after syntax.Node, lines []string) []syntax.Edit {
	text, body := file.Text, block.Body
	if body.Partial {
		return nil
	}
	outer := lexical.IndentAt(text, block.Start)
	indent := outer + IndentUnit(text)
	if LineEnd(text, body.Start+1) >= body.End || len(body.Attributes) > 0 && body.Attributes[0].Start < LineEnd(text, body.Start+1) {
		// A block that starts on the line of its brace can hold only one argument.
		inside := syntax.Span{Start: body.Start + 1, End: body.End - 1}
		if content := strings.TrimSpace(astutil.TextOf(file, inside)); content != "" {
			lines = append([]string{content}, lines...)
		}
		return Replace(file, inside, LayOut(text, indent, lines)+lexical.Newline(text)+outer)
	}
	if after == nil {
		return Insert(file, LineEnd(text, body.Start+1), LayOut(text, indent, lines))
	}
	return Insert(file, LineEnd(text, after.Range().End), LayOut(text, lexical.IndentAt(text, after.Range().Start), lines))
}

// AddArguments adds names and their values, written in the file's syntax, after the arguments that lead a block.
func AddArguments(file *syntax.File, block *syntax.Block, arguments []Member) []syntax.Edit {
	if file.Dialect == syntax.JSON {
		return AddToJSONBody(file, block.Body, arguments)
	}
	var after syntax.Node
	for _, attribute := range block.Body.Attributes {
		if len(block.Body.Blocks) == 0 || attribute.Start < block.Body.Blocks[0].Start {
			after = attribute
		}
	}
	return AddLines(file, block, after, ArgumentLines(arguments))
}

// Member is an argument, or a key of a JSON object.
type Member struct{ Name, Value string }

// ArgumentLines writes each argument on a line.
func ArgumentLines(arguments []Member) (lines []string) {
	for _, argument := range arguments {
		lines = append(lines, argument.Name+" = "+argument.Value)
	}
	return lines
}

// BlockLines writes a block around lines.
func BlockLines(header string, content []string) []string {
	if len(content) == 0 {
		return []string{header + " {}"}
	}
	lines := []string{header + " {"}
	for _, line := range content {
		lines = append(lines, "\t"+line)
	}
	return append(lines, "}")
}

// AppendBlock adds the lines of a top-level block to the end of a native file, after an empty line.
func AppendBlock(file *syntax.File, lines []string) []syntax.Edit {
	return AppendText(file, strings.TrimPrefix(LayOut(file.Text, "", lines), lexical.Newline(file.Text)))
}

// AppendText is AppendBlock for blocks that are already laid out.
func AppendText(file *syntax.File, blocks string) []syntax.Edit {
	end := lexical.Newline(file.Text)
	switch content := strings.TrimPrefix(file.Text, lexical.BOM); {
	case content == "" || strings.HasSuffix(content, end+end):
	case strings.HasSuffix(content, "\n"):
		blocks = end + blocks
	default:
		blocks = end + end + blocks
	}
	return Insert(file, len(file.Text), blocks+end)
}

// Remove deletes an argument or block with its lines. The comments around it stay.
func Remove(file *syntax.File, span syntax.Span) []syntax.Edit {
	if file.Dialect == syntax.JSON {
		return removeFromJSON(file, span)
	}
	text := file.Text
	next := min(lexical.LineEnd(text, span.End)+1, len(text))
	if !StartsLine(text, span.Start) || !IsBlank(text[span.End:next]) {
		return Replace(file, syntax.Span{Start: span.Start, End: lexical.SkipSpaces(text, span.End)}, "")
	}
	span = syntax.Span{Start: lexical.LineStart(text, span.Start), End: next}
	previous := span.Start
	if strings.HasSuffix(text[:span.Start], "\n") {
		previous = lexical.LineStart(text, span.Start-1)
	}
	afterNext := min(lexical.LineEnd(text, next)+1, len(text))
	above, below := strings.TrimSpace(text[previous:span.Start]), strings.TrimSpace(text[next:afterNext])
	// One of the empty lines that set it apart goes with it.
	switch {
	case below == "" && next < len(text) && (above == "" || strings.HasSuffix(above, "{")):
		span.End = afterNext
	case above == "" && (below == "" || below == "}"):
		span.Start = previous
	}
	return Replace(file, span, "")
}
