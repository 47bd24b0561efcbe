package action

import (
	"context"
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/files/ignore"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/ide/edit"
	"tfls/analysis/internal/ide/query"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/internal/parse/jsontree"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

// unsuppressed are the codes that mean that the file itself cannot be read as it stands.
var unsuppressed = []*diag.Code{diag.Syntax, diag.Encoding, diag.UnreadableFile, diag.InvalidIgnore, diag.Config}

// Suppressions offers the tfls:ignore comments that hide the diagnostics at the place.
func Suppressions(ctx context.Context, request *Request) (actions []Action) {
	touched := request.Touched()
	if !request.Wants(QuickFix) || len(touched) == 0 || request.Snapshot.KindOf(request.Path).Role == source.Template {
		return nil
	}
	file := treeOf(ctx, request)
	// Pulumi would take a "//" key in JSON for a name.
	if file == nil || source.IsPulumi(file.Path) && strings.HasSuffix(file.Path, ".json") {
		return nil
	}
	for _, d := range touched[:min(len(touched), mostFixed)] {
		if slices.Contains(unsuppressed, d.Code) {
			continue
		}
		here, everywhere := "tfls:ignore "+d.Code.Name, "tfls:ignore-file "+d.Code.Name
		var fixes []diag.Fix
		if file.Dialect == syntax.JSON {
			// A file with no blocks has only the one place for a comment.
			if block, _ := nearest[*syntax.Block](site{query.Site{Nodes: syntax.PathTo(file.Body, d.Span.Start)}}); block != nil {
				fixes = offer("Ignore "+d.Code.Name+" in this block", jsonComment(file, block.Body.Span, here))
			}
			fixes = append(fixes, offer("Ignore "+d.Code.Name+" in this file", jsonComment(file, file.Body.Span, everywhere))...)
		} else {
			line := commentLine(file, d.Span.Start)
			if program := request.Snapshot.PulumiOf(file.Path); program != nil {
				line = program.CommentPlace(file.Path, line)
			}
			fixes = append(offer("Ignore "+d.Code.Name+" here", lineComment(file, line, here)),
				offer("Ignore "+d.Code.Name+" in this file", lineComment(file, 0, everywhere))...)
		}
		for _, fix := range fixes {
			if hides(file, fix.Edits[0], d) {
				actions = append(
					actions,
					Action{Title: fix.Title, Kind: QuickFix, Diagnostics: []diag.Diagnostic{d}, Change: Change{Edits: fix.Edits}},
				)
			}
		}
	}
	return actions
}

// treeOf returns the requested file, or nil. One in another language, such as YAML, has an empty tree.
func treeOf(ctx context.Context, request *Request) *syntax.File {
	if kindOf(request.Path).Role == source.Other {
		text, err := request.Snapshot.View.Read(request.Path)
		if err != nil {
			return nil
		}
		return &syntax.File{Path: request.Path, Text: text, Body: &syntax.Body{}}
	}
	inspection, err := request.Snapshot.Inspect(ctx, request.Path, syntax.Span{})
	if err != nil {
		return nil
	}
	return inspection.File
}

// hides asks the reader of ignore comments whether an edit has the effect that it is offered for.
func hides(file *syntax.File, change syntax.Edit, d diag.Diagnostic) bool {
	// Reading comments is slow, so only the block around the diagnostic is read, or the first for a comment at the top.
	text := file.Text
	if blocks := file.Body.Blocks; file.Dialect == syntax.Native && len(blocks) > 0 {
		i := slices.IndexFunc(blocks, func(block *syntax.Block) bool { return block.Covers(d.Span) })
		if i > 0 && change.Span.End == 0 {
			text, d.Span = text[:blocks[0].End], blocks[0].Type.Span
		} else if start := lexical.LineStart(text, blocks[max(i, 0)].Start); i >= 0 && start <= change.Span.Start {
			text, d.Span, change.Span = text[start:blocks[i].End], d.Span.Shift(-start), change.Span.Shift(-start)
		}
	}
	if change.Span.End <= d.Span.Start {
		d.Span = d.Span.Shift(len(change.Text) - (change.Span.End - change.Span.Start))
	}
	return ignore.Read(file.Path, edit.Apply(text, 0, []syntax.Edit{change}), false).Hides(d)
}

// commentLine returns a place on the nearest line, at or above an offset, that does not start inside a string, tag or comment.
func commentLine(file *syntax.File, offset int) int {
	for _, node := range slices.Backward(syntax.PathTo(file.Body, offset)) {
		if astutil.Is[*syntax.Template](node) || astutil.Is[*syntax.Literal](node) {
			offset = min(offset, node.Range().Start)
		}
	}
	if file.Dialect == syntax.Jinja {
		before := file.Text[:lexical.LineStart(file.Text, offset)]
		if open := max(
			strings.LastIndex(before, "{{"),
			strings.LastIndex(before, "{%"),
		); open > max(
			strings.LastIndex(before, "}}"),
			strings.LastIndex(before, "%}"),
		) {
			return open
		}
	}
	return offset
}

func lineComment(file *syntax.File, offset int, comment string) []syntax.Edit {
	return edit.Insert(file, lexical.LineStart(file.Text, offset), lexical.IndentAt(file.Text, offset)+"# "+comment+lexical.Newline(file.Text))
}

// jsonComment puts a comment under an object's "//" key, beside any that is there.
func jsonComment(file *syntax.File, span syntax.Span, comment string) []syntax.Edit {
	object := edit.JSONObjectAt(file, span)
	if object == nil {
		return nil
	}
	switch old := edit.JSONMember(object, "//"); {
	case old == nil:
		return edit.AddToJSON(file, object, edit.Member{Name: "//", Value: jsontree.Quote(comment)})
	case old.Kind == jsontree.Array && len(old.Items) > 0:
		return edit.Insert(file, old.Items[len(old.Items)-1].End, ", "+jsontree.Quote(comment))
	default:
		return edit.Replace(file, old.Span, "["+astutil.TextOf(file, old)+", "+jsontree.Quote(comment)+"]")
	}
}
