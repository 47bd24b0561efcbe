package baseline

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

// What goes into an identity is part of the file's format: a change here makes users' old findings new.

// Accepts reports whether a baseline can hold a diagnostic. A notice is no fault, and a broken setting must be mended.
func Accepts(d diag.Diagnostic) bool { return d.Severity != diag.Notice && d.Code != diag.Config }

// EntryFor returns the entry of a diagnostic in a file, which the entry calls name. The file's Body is nil if it has no tree.
// No text of a secret file goes into a digest, because a short secret could be guessed from it.
func EntryFor(d diag.Diagnostic, name string, file *syntax.File, isSecret bool) Entry {
	entry := Entry{File: name, Code: d.Code.Name}
	var place []string
	var marked, line string
	if isWholeFile := d.Span == (syntax.Span{}); !isWholeFile {
		start := min(d.Span.Start, len(file.Text))
		before := file.Text[max(start-limit.BaselineText, 0):start]
		after, _, _ := strings.Cut(file.Text[start:min(start+limit.BaselineText, len(file.Text))], "\n")
		marked = after[:min(max(d.Span.End-start, 0), len(after))]
		line = strings.TrimPrefix(before[strings.LastIndexByte(before, '\n')+1:], lexical.BOM) + after
		if file.Body != nil {
			place = namesAround(file.Body, start)
		} else {
			marked = line
		}
	}
	if isSecret {
		entry.Identity, entry.Wording = digest(8, place[:min(len(place), 1)]...), digest(2)
	} else {
		entry.Identity, entry.Wording = digest(8, append(place, marked)...), digest(2, d.Summary, line)
	}
	return entry
}

// namesAround lists the block types, labels, arguments and object keys that lead to an offset.
func namesAround(body *syntax.Body, offset int) (names []string) {
	for _, node := range syntax.PathTo(body, offset) {
		switch node := node.(type) {
		case *syntax.Block:
			names = append(names, node.Type.Name)
			for _, label := range node.Labels {
				names = append(names, label.Name)
			}
		case *syntax.Attribute:
			names = append(names, node.Name.Name)
		case *syntax.Object:
			for _, item := range node.Items {
				if key, ok := syntax.StringOf(item.Key); ok && item.Value.Range().Touches(offset) {
					names = append(names, key)
				}
			}
		}
	}
	return names
}

// digest hashes texts without their white space, which formatting and line endings change.
func digest(bytes int, texts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(strings.Fields(strings.Join(texts, "\x00")), "")))
	return hex.EncodeToString(sum[:bytes])
}
