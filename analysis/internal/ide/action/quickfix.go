package action

import (
	"context"
	"path/filepath"
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/engine"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/ide/edit"
	"tfls/analysis/syntax"
)

// fixer works out fixes for a diagnostic, given the innermost node that covers it.
type fixer func(site, diag.Diagnostic) []diag.Fix

// fixers give fixes that are right by construction.
var fixers = map[*diag.Code][]fixer{
	diag.MissingArgument:     {addMissingArguments, addMissingInputs, addStackInputs},
	diag.BlockCount:          {addMissingBlocks},
	diag.UndeclaredName:      {declareReferenced},
	diag.UnknownArgument:     {declareGiven},
	diag.UnknownBlock:        {blocksToArgument},
	diag.UndeclaredInput:     {declareGiven, declareInput, declareStackInput},
	diag.ArgumentCombination: {removeExcluded},
	diag.Unused:              {removeUnused},
}

// guessers give fixes that may help. Each is tried out before it is offered.
var guessers = map[*diag.Code][]fixer{
	diag.TypeMismatch:       {dropText, dropBrackets, reshape},
	diag.InvalidCall:        {dropText, reshape},
	diag.ImplicitConversion: {dropText, convertExplicitly},
	diag.InvalidRepetition:  {dropText, makeSet},
	diag.NotIterable:        {dropText},
	diag.InstanceKey:        {pickElement, dropIndex, splatOverValues},
	diag.UnknownAttribute:   {pickElement, dropIndexOfObject, useSuccessor},
	diag.InvalidIndex:       {readSet, dropIndexOfObject},
	diag.ConstantComparison: {compareLength},
	diag.InvalidType:        {unquoteType},
	diag.UnknownArgument:    {makeBlock, useSuccessor},
	diag.Deprecated:         {useSuccessor},
	diag.UnknownBlock:       {makeArgument},
}

// fixesOf returns the fixes that a diagnostic carries, then those worked out here.
func fixesOf(ctx context.Context, snapshot *engine.Snapshot, d diag.Diagnostic, onlySafe bool) []diag.Fix {
	fixes := slices.Clone(d.Fixes)
	isUnwanted := func(fix diag.Fix) bool { return onlySafe && !fix.Safe }
	if source.IsPulumi(d.Path) || len(guessers[d.Code]) == 0 && (onlySafe || len(fixers[d.Code]) == 0) {
		return slices.DeleteFunc(fixes, isUnwanted)
	}
	if s, ok := siteAt(ctx, snapshot, d.Location); ok {
		for _, guess := range guessers[d.Code] {
			for _, fix := range guess(s, d) {
				// Only an error proves that the configuration cannot be relying on what is there.
				fix.Safe = fix.Safe && d.Severity == diag.Error
				if !isUnwanted(fix) && s.isCuredBy(fix, d) {
					fixes = append(fixes, fix)
				}
			}
		}
		for _, fix := range fixers[d.Code] {
			fixes = append(fixes, fix(s, d)...)
		}
	}
	return slices.DeleteFunc(fixes, isUnwanted)
}

// isCuredBy checks the file with a fix applied. The argument must lose the diagnostic and gain none.
// What the fix uncovers elsewhere, now that a type is known, is not its fault.
func (s site) isCuredBy(fix diag.Fix, d diag.Diagnostic) bool {
	scope := s.span()
	if attribute, _ := nearest[*syntax.Attribute](s); attribute != nil {
		scope = attribute.Span
	}
	before, ok := s.findings(s.Snapshot, scope)
	target := finding{d.Code, d.Summary}
	if !ok || before[target] == 0 {
		return false
	}
	before[target]--
	text := edit.Apply(s.Text, 0, fix.Edits)
	scope.End += len(text) - len(s.Text)
	after, ok := s.findings(s.Snapshot.WithText(s.Path, text), scope)
	for f, count := range after {
		ok = ok && count <= before[f]
	}
	return ok
}

type finding struct {
	code    *diag.Code
	summary string
}

func (s site) findings(snapshot *engine.Snapshot, scope syntax.Span) (map[finding]int, bool) {
	report, err := snapshot.Check(s.Ctx, filepath.Dir(s.Path))
	if err != nil {
		return nil, false
	}
	counts := map[finding]int{}
	for _, d := range report.Diagnostics {
		if d.Path == s.Path && d.Severity != diag.Hint && (scope.Touches(d.Span.Start) || d.Code == diag.Syntax) {
			counts[finding{d.Code, d.Summary}]++
		}
	}
	return counts, true
}

// mostFixed bounds the diagnostics that one request works out fixes for, as a selection may hold hundreds.
const mostFixed = 12

// QuickFixes offers the fixes of the diagnostics at the place.
func QuickFixes(ctx context.Context, request *Request) (actions []Action) {
	if !request.Wants(QuickFix) {
		return nil
	}
	for i, d := range request.Touched() {
		fixes := d.Fixes
		if i < mostFixed {
			fixes = fixesOf(ctx, request.Snapshot, d, false)
		}
		for j, fix := range fixes {
			actions = append(actions, Action{
				Title: fix.Title, Kind: QuickFix, Diagnostics: []diag.Diagnostic{d}, Change: Change{Edits: fix.Edits},
				Preferred: j == 0 && (fix.Safe || len(d.Fixes) == 1 || len(fixes) == 1 && d.Code != diag.Unused),
			})
		}
	}
	return actions
}
