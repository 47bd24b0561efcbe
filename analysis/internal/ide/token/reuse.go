package token

import (
	"context"
	"path/filepath"
	"slices"

	"tfls/analysis/internal/engine"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
)

// List returns the tokens that overlap a span, in order. None is empty, holds a line end or overlaps another.
// It types and classifies only the top-level blocks whose tokens it has not kept.
func List(ctx context.Context, snapshot *engine.Snapshot, path string, span syntax.Span) ([]Token, error) {
	first := span
	if source.KindOf(filepath.Base(path)).Role == source.Config {
		first.End = first.Start
	}
	file, err := snapshot.Inspect(ctx, path, first)
	if err != nil {
		return nil, err
	}
	memo, digests := engine.MemoOf[Token](snapshot), blockDigests(file, span)
	kept, size := make(map[*syntax.Block][]Token, len(digests)), 0
	for block, digest := range digests {
		if tokens, known := memo.Get(digest); known {
			kept[block] = tokens
			size += len(tokens)
		}
	}
	isKept := func(block *syntax.Block) bool {
		_, known := kept[block]
		return known
	}
	file.RecordExcept(span, isKept)
	fresh := classify(file, span, isKept)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	all := make([]Token, 0, size+len(fresh))
	for _, block := range file.Body.Blocks {
		digest, isReusable := digests[block]
		if !isReusable {
			continue
		}
		var outside, inside []Token
		outside, fresh = cut(fresh, block.Start)
		inside, fresh = cut(fresh, block.End)
		all = appendShifted(append(all, outside...), kept[block], block.Start)
		all = append(all, inside...)
		if !isKept(block) {
			memo.Put(digest, appendShifted(make([]Token, 0, len(inside)), inside, -block.Start))
		}
	}
	return append(all, fresh...), nil
}

// blockDigests returns a digest of all that decides the tokens of each sound block within a span.
func blockDigests(file *engine.Inspection, span syntax.Span) map[*syntax.Block]uint64 {
	if file.Role != source.Config || file.Dialect != syntax.Native {
		return nil
	}
	// A variable's type does not show that it is deprecated.
	var deprecations uint64
	for _, decl := range file.Module.Decls {
		if isDeprecatedVariable(decl) {
			deprecations += decl.Digest + decl.Block.Digest
		}
	}
	digests := map[*syntax.Block]uint64{}
	var unsure []*syntax.Block
	for _, decl := range file.Module.Decls {
		block := decl.Block
		if decl.File != file.File || !span.Covers(block.Span) || block.Digest == 0 || block.Body.Partial {
			continue
		}
		if _, seen := digests[block]; !seen {
			digests[block] = 3*block.Digest + deprecations
		}
		basis := file.Checker.Basis(decl)
		digests[block] += basis
		if basis == 0 {
			unsure = append(unsure, block)
		}
	}
	for _, block := range unsure {
		delete(digests, block)
	}
	return digests
}

func isDeprecatedVariable(decl *module.Decl) bool {
	return decl != nil && decl.Kind == module.Variable && decl.Body.Attribute("deprecated") != nil
}

// cut splits tokens into those that start before an offset and the rest.
func cut(tokens []Token, offset int) (before, rest []Token) {
	n, _ := slices.BinarySearchFunc(tokens, offset, func(token Token, offset int) int { return token.Start - offset })
	return tokens[:n], tokens[n:]
}

func appendShifted(all, tokens []Token, delta int) []Token {
	for _, token := range tokens {
		token.Span = token.Shift(delta)
		all = append(all, token)
	}
	return all
}
