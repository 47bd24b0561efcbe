package xref

import (
	"hash/maphash"
	"path/filepath"
	"slices"

	"tfls/analysis/internal/engine"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
)

// use is a digest of the address of a declaration that a block of the same module names.
type use uint64

var useSeed = maphash.MakeSeed()

func useOf(address module.Address) use { return use(maphash.Comparable(useSeed, address)) }

// Count returns how often each of some declarations of a file's module is named, other than where it is declared.
func (p *Project) Count(from *engine.Inspection, targets []Target) []int {
	s := p.newSearch(targets)
	uses := make(map[use]int, len(targets))
	for _, target := range targets {
		uses[useOf(target.Address)] = 0
	}
	isElsewhere := func(file *syntax.File) bool { return filepath.Dir(file.Path) != from.Module.Dir }
	isPlain := from.Role == source.Config && !slices.ContainsFunc(from.Module.Files, isElsewhere)
	for _, file := range from.Module.Files {
		if isPlain && file.Dialect == syntax.Native {
			s.seen[file.Path] = true
			p.countUses(p.Open(file.Path), uses)
		}
	}
	for _, m := range s.run(from, targets).Occurrences {
		if m.Role != Declares {
			uses[useOf(m.Target.Address)]++
		}
	}
	counts := make([]int, len(targets))
	for i, target := range targets {
		counts[i] = uses[useOf(target.Address)]
	}
	return counts
}

// countUses adds to the counts that are there. What a block names in its own module depends on its text alone.
func (p *Project) countUses(file *engine.Inspection, counts map[use]int) {
	memo := engine.MemoOf[use](p.Snapshot)
	s := &scanner{project: p, file: file, wants: func(string, syntax.Span) bool { return true }}
	s.begin()
	for _, block := range file.Body.Blocks {
		digest := block.Digest ^ file.Module.Digest
		uses, known := memo.Get(digest)
		if !known {
			uses = s.usesIn(block)
		}
		if !known && block.Digest != 0 && p.Ctx.Err() == nil {
			memo.Put(digest, uses)
		}
		for _, used := range uses {
			if count, isCounted := counts[used]; isCounted {
				counts[used] = count + 1
			}
		}
	}
}

func (s *scanner) usesIn(block *syntax.Block) (uses []use) {
	s.found = s.found[:0]
	s.topLevel(block)
	for _, m := range s.found {
		if m.Role != Declares && m.Target.Class == Declaration && m.Target.Dir == s.dir {
			uses = append(uses, useOf(m.Target.Address))
		}
	}
	return uses
}
