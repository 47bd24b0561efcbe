// Package report prints diagnostics for people and for programs.
package report

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"tfls/analysis"
	"tfls/analysis/diag"
)

// Report is the outcome of one run.
type Report struct {
	Diagnostics []diag.Diagnostic // in order of place
	// Notices say what tfls could not know. They are about the run, and no fault of the files.
	Notices []diag.Diagnostic
	// Baselined counts the findings that are left out because a baseline holds them.
	Baselined int
	// Failures say why the run is incomplete.
	Failures []string
	Stats    *analysis.Stats // nil unless asked for

	Text func(path string) string // the text that the spans refer to
	Name func(path string) string // the path as it is shown

	recent []*file
}

// Count returns the number of diagnostics with a severity.
func (r *Report) Count(severity diag.Severity) (n int) {
	for _, d := range r.Diagnostics {
		if d.Severity == severity {
			n++
		}
	}
	return n
}

const byteOrderMark = "\ufeff"

// file is a text, and where its lines start.
type file struct {
	path, text string
	starts     []int
	// counted is an earlier position from which columns may be counted on, as one line can be a whole file.
	counted position
}

// file keeps only the last few, which is enough since diagnostics come in order of place.
func (r *Report) file(path string) *file {
	const kept = 8
	if i := slices.IndexFunc(r.recent, func(f *file) bool { return f.path == path }); i >= 0 {
		return r.recent[i]
	}
	f := &file{path: path, text: r.Text(path), starts: []int{0}}
	for line := range strings.Lines(f.text) {
		if strings.HasSuffix(line, "\n") {
			f.starts = append(f.starts, f.starts[len(f.starts)-1]+len(line))
		}
	}
	if strings.HasPrefix(f.text, byteOrderMark) {
		f.starts[0] = len(byteOrderMark)
	}
	r.recent = append(r.recent[max(len(r.recent)+1-kept, 0):], f)
	return f
}

// locate returns the number of the line that holds an offset, and the text before it on that line.
func (f *file) locate(offset int) (line int, before string) {
	offset = min(max(offset, f.starts[0]), len(f.text))
	line = sort.SearchInts(f.starts, offset+1)
	return line, f.text[f.starts[line-1]:offset]
}

// line returns a line by its number, without its ending.
func (f *file) line(number int) string {
	text, _, _ := strings.Cut(f.text[f.starts[number-1]:], "\n")
	return strings.TrimSuffix(text, "\r")
}

// position is as HCL counts: from one, with columns in grapheme clusters.
type position struct {
	Line   int `json:"line"`
	Column int `json:"column"`
	Byte   int `json:"byte"`
}

func (f *file) position(offset int) position {
	line, before := f.locate(offset)
	from := position{line, 1, f.starts[line-1]}
	end := from.Byte + len(before)
	if f.counted.Line == line && f.counted.Byte <= end {
		from = f.counted
	}
	at := position{line, from.Column + uniseg.GraphemeClusterCount(f.text[from.Byte:end]), offset}
	// A cluster always ends between two ASCII characters of one line.
	if before != "" && end == offset && end < len(f.text) && f.text[end-1] < utf8.RuneSelf && f.text[end] < utf8.RuneSelf {
		f.counted = at
	}
	return at
}
