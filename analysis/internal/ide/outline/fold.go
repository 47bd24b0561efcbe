package outline

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"tfls/analysis/internal/parse/jsontree"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

// FoldKind says what a fold hides. The values are those of the LSP.
type FoldKind string

// The kinds of fold.
const (
	Code    FoldKind = ""
	Comment FoldKind = "comment"
	Region  FoldKind = "region"
)

// Fold is a run of whole lines, all but the first of which can be hidden.
// Its span starts on the first and ends at the end of the last.
type Fold struct {
	syntax.Span
	Kind FoldKind
}

// Folds returns a file's folds in order. They nest, and no two start on one line. Closing brackets stay visible.
func Folds(file *syntax.File) []Fold {
	f := folder{text: file.Text, starts: make([]int, 1, strings.Count(file.Text, "\n")+1)}
	for line := range strings.Lines(file.Text) {
		if strings.HasSuffix(line, "\n") {
			f.starts = append(f.starts, f.starts[len(f.starts)-1]+len(line))
		}
	}
	if file.Dialect == syntax.JSON {
		root := parseJSON(file)
		f.json(&root)
	} else {
		syntax.Walk(file.Root(), func(node syntax.Node) bool {
			// In other dialects a node may lie outside its parent.
			if file.Dialect == syntax.Native && !strings.Contains(f.textOf(node), "\n") {
				return false
			}
			f.node(node)
			return true
		})
		comments, _ := UnparsedExcept(file, func(block *syntax.Block) bool {
			text := f.textOf(block)
			return !strings.Contains(text, "#") && !strings.Contains(text, "//") && !strings.Contains(text, "/*")
		})
		f.comments(comments)
	}
	return f.nested()
}

func parseJSON(file *syntax.File) jsontree.Value {
	root, _ := jsontree.Parse(file.Path, file.Text, len(file.Text)-len(strings.TrimPrefix(file.Text, lexical.BOM)))
	return root
}

type lineRun struct {
	first, last int
	kind        FoldKind
}

type folder struct {
	text   string
	starts []int // of lines
	runs   []lineRun
}

func (f *folder) textOf(node syntax.Node) string {
	span := node.Range()
	return f.text[span.Start:span.End]
}

func (f *folder) line(offset int) int { return sort.SearchInts(f.starts, offset+1) - 1 }

func (f *folder) add(first, last int, kind FoldKind) {
	if first < last {
		f.runs = append(f.runs, lineRun{first, last, kind})
	}
}

// enclosed folds a span but for its last line, which holds what closes it.
func (f *folder) enclosed(span syntax.Span) {
	end := len(strings.TrimRight(f.text[:span.End], " \t\r\n"))
	f.add(f.line(span.Start), f.line(end)-1, Code)
}

func (f *folder) node(node syntax.Node) {
	switch node := node.(type) {
	case *syntax.Block:
		f.enclosed(node.Span)
	case *syntax.Tuple, *syntax.Object, *syntax.For, *syntax.Call, *syntax.Paren, *syntax.TemplateIf, *syntax.TemplateFor:
		f.enclosed(node.Range())
	case *syntax.Template:
		if node.Heredoc {
			f.enclosed(node.Span)
		}
	}
}

func (f *folder) json(value *jsontree.Value) {
	if value.Kind == jsontree.Array || value.Kind == jsontree.Object {
		f.enclosed(value.Span)
	}
	for i := range value.Items {
		f.json(&value.Items[i])
	}
}

// comments folds runs of comments that have their lines to themselves, and what lies between region markers.
func (f *folder) comments(comments []syntax.Span) {
	var regions []int
	first, last := 0, -2
	for _, comment := range comments {
		line := f.line(comment.Start)
		if strings.Trim(f.text[f.starts[line]:comment.Start], " \t"+lexical.BOM) != "" {
			continue
		}
		switch word, _, _ := strings.Cut(strings.TrimLeft(f.text[comment.Start:comment.End], "#/ \t"), " "); {
		case word == "region":
			regions = append(regions, line)
		case word == "endregion" && len(regions) > 0:
			f.add(regions[len(regions)-1], line, Region)
			regions = regions[:len(regions)-1]
		case line == last+1:
			last = f.line(comment.End)
		default:
			f.add(first, last, Comment)
			first, last = line, f.line(comment.End)
		}
	}
	f.add(first, last, Comment)
}

// nested keeps the longest run of those that start on one line, and drops any that crosses the end of another.
func (f *folder) nested() (folds []Fold) {
	slices.SortStableFunc(f.runs, func(a, b lineRun) int { return cmp.Or(cmp.Compare(a.first, b.first), cmp.Compare(b.last, a.last)) })
	var open []lineRun
	for _, run := range f.runs {
		for len(open) > 0 && open[len(open)-1].last < run.first {
			open = open[:len(open)-1]
		}
		if n := len(open); n > 0 && (open[n-1].first == run.first || open[n-1].last < run.last) {
			continue
		}
		open = append(open, run)
		end := len(strings.TrimSuffix(f.text[:lexical.LineEnd(f.text, f.starts[run.last])], "\r"))
		folds = append(folds, Fold{syntax.Span{Start: f.starts[run.first], End: end}, run.kind})
	}
	return folds
}
