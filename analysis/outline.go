package analysis

import (
	"context"

	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/ide/hint"
	"tfls/analysis/internal/ide/outline"
	"tfls/analysis/internal/ide/token"
	"tfls/analysis/syntax"
)

// Fold is a run of lines that an editor can hide, all but the first.
type Fold = outline.Fold

// Folds lists what folds in a file: blocks, brackets, heredocs, directives, comments and regions.
func (s *Snapshot) Folds(ctx context.Context, path string) ([]Fold, error) {
	file, err := s.outlined(ctx, path)
	if file == nil {
		return nil, err
	}
	return outline.Folds(file), nil
}

// Selections lists the ever larger spans around an offset.
func (s *Snapshot) Selections(ctx context.Context, path string, offset int) ([]syntax.Span, error) {
	file, err := s.outlined(ctx, path)
	if file == nil {
		return nil, err
	}
	return outline.Selections(file, offset), nil
}

// outlined returns a file's tree without typing anything, or nil if it has none.
func (s *Snapshot) outlined(ctx context.Context, path string) (*syntax.File, error) {
	switch {
	case !s.hasTree(path):
		return nil, nil
	case !s.engine.Layout().IsTemplate(path):
		return s.engine.Parse(path).File, nil
	}
	inspection, err := s.engine.Inspect(ctx, path, syntax.Span{})
	if err != nil {
		return nil, err
	}
	return inspection.File, nil
}

// hasTree reports whether a file is in a Terraform dialect. For any other, folds,
// selections, tokens and hints are empty, which leaves them to the editor.
func (s *Snapshot) hasTree(path string) bool { return s.engine.KindOf(path).Role != source.Other }

// Token is a stretch of one line with a meaning. Its kind and modifiers index the names of TokenLegend.
type Token = token.Token

// TokenLegend returns the LSP's names for the kinds of token, and for the bits of their modifiers.
func TokenLegend() (kinds, modifiers []string) { return token.KindNames, token.ModifierNames }

// Tokens lists the tokens that overlap a span, in order. None overlaps another.
func (s *Snapshot) Tokens(ctx context.Context, path string, span syntax.Span) ([]Token, error) {
	if !s.hasTree(path) {
		return nil, nil
	}
	return token.List(ctx, s.engine, path, span)
}

// Hint is an inferred type to show inside the text.
type Hint = hint.Hint

// HintLevel is how many hints to show: "off", "quiet" or "all". Any other value counts as "quiet".
type HintLevel = hint.Level

// Hints lists the hints in a span, in order.
func (s *Snapshot) Hints(ctx context.Context, path string, span syntax.Span, level HintLevel) ([]Hint, error) {
	if level == hint.Off || !s.hasTree(path) {
		return nil, nil
	}
	inspection, err := s.engine.Inspect(ctx, path, span)
	if err != nil {
		return nil, err
	}
	return hint.List(inspection.File, inspection.Facts, span, level), nil
}
