package format

import (
	"slices"
	"strings"
	"unicode/utf8"

	"tfls/analysis/syntax"
)

// difference turns one layout of a file into another. The two trees have the same
// shape, so their texts are compared piece by piece, in linear time.
func difference(before, after *syntax.File) []syntax.Edit {
	from, to := cuts(before), cuts(after)
	if len(from) != len(to) {
		from, to = []int{0, len(before.Text)}, []int{0, len(after.Text)}
	}
	var edits []syntax.Edit
	for i := 1; i < len(from); i++ {
		old, formatted := before.Text[from[i-1]:from[i]], after.Text[to[i-1]:to[i]]
		changes, ok := spacing(old, formatted)
		if !ok {
			changes = []syntax.Edit{replacement(old, formatted)}
		}
		for _, change := range changes {
			change.Path, change.Span = before.Path, change.Span.Shift(from[i-1])
			edits = append(edits, change)
		}
	}
	return edits
}

// cuts lists the offsets around the only text that changes by more than
// spacing: the values of arguments and the labels of blocks.
func cuts(file *syntax.File) []int {
	offsets := []int{0, len(file.Text)}
	syntax.Walk(file.Body, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Attribute:
			offsets = append(offsets, node.Start, node.Value.Range().Start, node.Value.Range().End)
			return false
		case *syntax.Block:
			offsets = append(offsets, node.Start, node.Body.Start)
		}
		return true
	})
	slices.Sort(offsets)
	return offsets
}

// spacing returns the edits between two texts that differ only in spaces and tabs.
func spacing(old, formatted string) ([]syntax.Edit, bool) {
	var edits []syntax.Edit
	for i, j := 0, 0; ; {
		oldEnd, newEnd := skipBlanks(old, i), skipBlanks(formatted, j)
		if old[i:oldEnd] != formatted[j:newEnd] {
			edit := replacement(old[i:oldEnd], formatted[j:newEnd])
			edit.Span = edit.Span.Shift(i)
			edits = append(edits, edit)
		}
		if oldEnd == len(old) || newEnd == len(formatted) || old[oldEnd] != formatted[newEnd] {
			return edits, oldEnd == len(old) && newEnd == len(formatted)
		}
		i, j = oldEnd+1, newEnd+1
	}
}

func skipBlanks(text string, at int) int {
	return len(text) - len(strings.TrimLeft(text[at:], " \t"))
}

// replacement is one edit that leaves out what the texts share at either end.
func replacement(old, formatted string) syntax.Edit {
	shared := min(len(old), len(formatted))
	head, tail := 0, 0
	for head < shared && old[head] == formatted[head] {
		head++
	}
	for !isBoundary(old, head) {
		head--
	}
	for tail < shared-head && old[len(old)-1-tail] == formatted[len(formatted)-1-tail] {
		tail++
	}
	for !isBoundary(old, len(old)-tail) {
		tail--
	}
	span := syntax.Span{Start: head, End: len(old) - tail}
	return syntax.Edit{Location: syntax.Location{Span: span}, Text: formatted[head : len(formatted)-tail]}
}

// isBoundary reports whether an editor can address the offset.
func isBoundary(text string, at int) bool {
	return at == 0 || at == len(text) || utf8.RuneStart(text[at]) && text[at-1:at+1] != "\r\n"
}
