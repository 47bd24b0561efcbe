package parse

import (
	"hash/maphash"
	"runtime"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/parallel"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/internal/parse/split"
	"tfls/analysis/syntax"
)

// chunk is one top-level item, or a broken run of them. What it holds depends
// on its text alone, which is why reusing it always equals a fresh parse.
type chunk struct {
	span        syntax.Span
	body        *syntax.Body
	diagnostics []diag.Diagnostic
}

// Native parses a file in HCL's native syntax. Given an earlier result for the
// same path, it parses only the top-level items whose text has changed.
func Native(path, text string, previous *Result) *Result {
	start := len(text) - len(strings.TrimPrefix(text, lexical.BOM))
	if refusal, ok := refuseNative(path, text, start); ok {
		return refused(text, syntax.Native, refusal)
	}
	spans := split.Items(text, start)
	chunks := make([]chunk, len(spans))
	for i, span := range spans {
		chunks[i].span = span
	}
	if previous != nil && previous.File.Path == path {
		previous.reuse(text, chunks)
	}
	parseChunks(path, text, chunks)

	body := &syntax.Body{Span: syntax.Span{End: len(text)}, Blocks: make([]*syntax.Block, 0, len(chunks))}
	file := &syntax.File{Path: path, Text: text, Body: body}
	var diagnostics []diag.Diagnostic
	for _, c := range chunks {
		body.Attributes = append(body.Attributes, c.body.Attributes...)
		body.Blocks = append(body.Blocks, c.body.Blocks...)
		diagnostics = append(diagnostics, c.diagnostics...)
		file.Partial = file.Partial || c.body.Partial
		body.Partial = body.Partial || c.body.Partial || len(c.diagnostics) > 0 && len(c.body.Attributes) > 0
	}
	result := finish(file, append(diagnostics, duplicates(path, body.Attributes)...))
	result.chunks = chunks
	return result
}

func refuseNative(path, text string, start int) (diag.Diagnostic, bool) {
	if refusal, ok := tooLarge(path, text); ok {
		return refusal, true
	}
	if refusal, ok := NotText(path, text); ok {
		if _, faults := readBody(path, text[start:], start); len(faults) > 0 {
			return refusal, true
		}
	}
	return jsonInHCLFile(path, text, start)
}

// reuse fills in the chunks of text that r has already parsed.
func (r *Result) reuse(text string, chunks []chunk) {
	old, oldText := r.chunks, r.File.Text
	same := func(c, was *chunk) bool {
		return text[c.span.Start:c.span.End] == oldText[was.span.Start:was.span.End]
	}
	for ; len(chunks) > 0 && len(old) > 0 && same(&chunks[0], &old[0]); chunks, old = chunks[1:], old[1:] {
		chunks[0].takeFrom(&old[0])
	}
	for n, m := len(chunks)-1, len(old)-1; n >= 0 && m >= 0 && same(&chunks[n], &old[m]); n, m = n-1, m-1 {
		chunks[n].takeFrom(&old[m])
		chunks, old = chunks[:n], old[:m]
	}
	byText := make(map[string]*chunk, len(old))
	for i, was := range old {
		byText[oldText[was.span.Start:was.span.End]] = &old[i]
	}
	for i, c := range chunks {
		if was := byText[text[c.span.Start:c.span.End]]; was != nil {
			chunks[i].takeFrom(was)
		}
	}
}

func (c *chunk) takeFrom(old *chunk) {
	c.body, c.diagnostics = old.body, old.diagnostics
	if delta := c.span.Start - old.span.Start; delta != 0 {
		shift := func(span syntax.Span) syntax.Span { return span.Shift(delta) }
		c.body, c.diagnostics = syntax.Remap(c.body, shift), moveDiagnostics(c.diagnostics, shift)
	}
}

// parseChunks parses those that have no body yet, on several cores if there is enough to do.
func parseChunks(path, text string, chunks []chunk) {
	const bytesPerWorker = 8 << 10
	size := 0
	for _, c := range chunks {
		if c.body == nil {
			size += c.span.End - c.span.Start
		}
	}
	parallel.Each(len(chunks), min(runtime.GOMAXPROCS(0), size/bytesPerWorker), func(i int) {
		if chunks[i].body == nil {
			chunks[i].parse(path, text)
		}
	})
}

func (c *chunk) parse(path, text string) {
	c.body, c.diagnostics = readBody(path, text[c.span.Start:c.span.End], c.span.Start)
	if len(c.diagnostics) == 0 {
		for _, block := range c.body.Blocks {
			block.Digest = maphash.String(digestSeed, text[block.Start:block.End]) | 1
		}
		return
	}
	// How a broken block is read depends on the text around it.
	whole := maphash.String(digestSeed, text[c.span.Start:c.span.End])
	for i, block := range c.body.Blocks {
		block.Digest = maphash.Comparable(digestSeed, [2]uint64{whole, uint64(i)}) | 1
	}
}
