package convert

import (
	"context"
	"path/filepath"
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/engine"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/ide/action"
	"tfls/analysis/syntax"
)

// Actions offers to convert a file, and to rename or convert one whose name does not fit its content.
func Actions(_ context.Context, request *action.Request) (actions []action.Action) {
	snapshot, path, twin := request.Snapshot, request.Path, Twin(request.Path)
	if twin == "" {
		return nil
	}
	named, other := "HCL", "JSON"
	if source.KindOf(filepath.Base(path)).JSON {
		named, other = other, named
	}
	isFree := !snapshot.View.Exists(twin)
	later := func(context.Context) (action.Change, error) { return change(snapshot, path) }
	misnamed := slices.IndexFunc(request.Diagnostics, isMisnamed)
	if misnamed < 0 {
		if isFree && request.Wants(action.Source) && len(snapshot.Parse(path).Diagnostics) == 0 {
			actions = append(actions, action.Action{Title: "Convert this file to " + other, Kind: action.Source, Later: later})
		}
		return actions
	}
	// The diagnostic stands on the first token, but the whole file is at fault.
	fixed := []diag.Diagnostic{request.Diagnostics[misnamed]}
	if isFree {
		actions = append(actions, action.Action{
			Title: "Rename this file to " + filepath.Base(twin), Kind: action.QuickFix, Diagnostics: fixed, Preferred: true,
			Change: action.Change{Files: []action.FileOperation{{Path: twin, From: path}}},
		})
	}
	if converted, err := change(snapshot, path); err == nil {
		actions = append(
			actions,
			action.Action{Title: "Convert the content to " + named, Kind: action.QuickFix, Diagnostics: fixed, Change: converted},
		)
	}
	return actions
}

// change replaces a file's text and renames it. An editor has no other place for notes, so they head the text.
func change(snapshot *engine.Snapshot, path string) (action.Change, error) {
	result, err := File(snapshot, path)
	if err == nil && len(result.Notes) > 0 {
		var header []string
		for _, note := range result.Notes {
			header = append(header, "Check after conversion: "+note.Message)
		}
		result, err = File(snapshot, path, header...)
	}
	if err != nil {
		return action.Change{}, err
	}
	text, err := snapshot.View.Read(path)
	whole := syntax.Location{Path: path, Span: syntax.Span{End: len(text)}}
	converted := action.Change{Edits: []syntax.Edit{{Location: whole, Text: result.Text}}}
	if result.Path != path {
		converted.Files = []action.FileOperation{{Path: result.Path, From: path}}
	}
	return converted, err
}
