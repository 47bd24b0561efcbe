// Package action works out quick fixes and refactorings. It only describes edits, and applies none.
package action

import (
	"context"
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/engine"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/parse/format"
	"tfls/analysis/syntax"
)

// Kind groups actions in an editor's menus. The values are those of the LSP.
type Kind string

// The kinds.
const (
	QuickFix Kind = "quickfix"
	Extract  Kind = "refactor.extract"
	Inline   Kind = "refactor.inline"
	Move     Kind = "refactor.move"
	Rewrite  Kind = "refactor.rewrite"
	Source   Kind = "source" // concerns a whole file or module
	FixAll   Kind = "source.fixAll.tfls"
)

// Action is one thing that a user may ask to have done.
type Action struct {
	Title string
	Kind  Kind
	// Diagnostics are those that it removes.
	Diagnostics []diag.Diagnostic
	// Preferred marks the fix to take without asking.
	Preferred bool
	Change
	// Later, if set, stands in for a Change that is too costly to work out each time the cursor moves.
	Later func(context.Context) (Change, error)
}

// Change is what an action does. The edits are in the present texts, do not overlap, and come before Files.
type Change struct {
	Edits []syntax.Edit
	Files []FileOperation
}

// FileOperation creates the file at Path with Text, or with From moves one there, or deletes it. None overwrites.
type FileOperation struct {
	Path, From, Text string
	Delete           bool
}

// Request asks for the actions at a place.
type Request struct {
	Snapshot *engine.Snapshot
	syntax.Location
	// Diagnostics are all those of the file.
	Diagnostics []diag.Diagnostic
	// Only, unless empty, limits the actions to these kinds and those below them.
	Only []Kind
}

// Wants reports whether actions of a kind are asked for, which lets a provider spare its work.
func (r *Request) Wants(kind Kind) bool {
	return len(r.Only) == 0 || slices.ContainsFunc(r.Only, func(only Kind) bool {
		return only == "" || strings.HasPrefix(string(kind)+".", string(only)+".")
	})
}

// Touched returns the diagnostics at the place.
func (r *Request) Touched() (touched []diag.Diagnostic) {
	for _, d := range r.Diagnostics {
		if d.Span.Start <= r.Span.End && r.Span.Start <= d.Span.End {
			touched = append(touched, d)
		}
	}
	return touched
}

// AsksFor reports whether a kind is asked for by name. What applies at any place is offered only then.
func (r *Request) AsksFor(kind Kind) bool { return len(r.Only) > 0 && r.Wants(kind) }

// Provider offers the actions that it knows for a request.
type Provider func(context.Context, *Request) []Action

// List asks each provider in turn. Actions that do the same are offered once.
func List(ctx context.Context, request *Request, providers []Provider) (actions []Action) {
	for _, provider := range providers {
		for _, action := range provider(ctx, request) {
			same := slices.IndexFunc(actions, func(other Action) bool {
				return other.Title == action.Title && slices.Equal(other.Edits, action.Edits)
			})
			if same >= 0 {
				actions[same].Diagnostics = append(actions[same].Diagnostics, action.Diagnostics...)
			} else if request.Wants(action.Kind) {
				actions = append(actions, action)
			}
		}
	}
	fileAt := func(path string) *syntax.File {
		if request.Snapshot.KindOf(path).Role == source.Other || source.IsPulumi(path) || request.Snapshot.Layout().IsTemplate(path) {
			return nil
		}
		if parsed := request.Snapshot.Parse(path); parsed != nil {
			return parsed.File
		}
		return nil
	}
	for i, action := range actions {
		if len(action.Files) == 0 {
			actions[i].Edits = format.Realign(action.Edits, fileAt)
		}
	}
	return actions
}
