package project

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/internal/parse/split"
	"tfls/analysis/syntax"
)

// Evaluator lists the local modules that a folder calls, as the checker finds them. That means parsing the folder,
// so it is asked only about one with a source that is no plain string, or with a file of Terragrunt.
// For the latter it also lists the files that the unit uses, so that the callers of such a file are those units.
type Evaluator func(ctx context.Context, dir string) []string

// callScanner finds local calls, mostly without parsing. It may see a call where there is
// none, as in a heredoc, which costs no more than a folder checked again.
type callScanner struct {
	ctx      context.Context
	view     *source.View
	evaluate Evaluator
}

// callees are the folders that a folder's module and tests name as a source.
type callees struct {
	dirs     []string
	computed bool
	bounded  bool // the module may set an upper bound on a provider's version

	backendFiles []string
	readsState   bool
}

func (s callScanner) scan(dir string) (found callees) {
	names, _ := s.view.List(dir) // checking the folder reports what cannot be read
	for _, name := range names {
		kind := source.KindOf(name)
		found.computed = found.computed || kind.Language.IsTerragrunt()
		if role := kind.Role; role != source.Config && role != source.Test && kind.Language != lang.Stack {
			continue
		}
		text, _ := s.view.Read(filepath.Join(dir, name))
		local, computed := sourcesIn(text)
		for _, address := range local {
			found.dirs = append(found.dirs, s.view.LocalDir(dir, address))
		}
		found.computed = found.computed || computed
		signs := stateSignsIn(text)
		found.readsState = found.readsState || signs.reads
		if signs.backend != "" && source.KindOf(name).Role == source.Config {
			found.backendFiles = append(found.backendFiles, filepath.Join(dir, name))
		}
		found.bounded = found.bounded || boundsProvider(text)
	}
	if found.computed {
		found.dirs = append(found.dirs, s.evaluate(s.ctx, dir)...)
	}
	slices.Sort(found.dirs)
	found.dirs = slices.Compact(found.dirs)
	return found
}

// sourcesIn returns the local paths among a text's source arguments, and whether a module's source needs evaluating.
func sourcesIn(text string) (local []string, computed bool) {
	var expressions []int
	for at := 0; ; {
		n := strings.Index(text[at:], sourceKey)
		if n < 0 {
			break
		}
		value, isArgument := valueAfter(text, at+n)
		at += n + len(sourceKey)
		if !isArgument {
			continue
		}
		address, rest, isString := cutString(text[value:])
		if isString && source.IsLocal(address) {
			local = append(local, address)
		}
		if !isString || strings.ContainsAny(address, `{\`) || strings.HasPrefix(strings.TrimLeft(rest, " \t"), "=") {
			expressions = append(expressions, value)
		}
	}
	return local, len(expressions) > 0 && inModuleBlock(text, expressions)
}

const sourceKey = "source"

// valueAfter returns where the value starts, if the word at an offset is the name of an argument, in HCL or JSON.
func valueAfter(text string, key int) (value int, isArgument bool) {
	before, end, operator := text[:key], key+len(sourceKey), "="
	if strings.HasSuffix(before, `"`) && strings.HasPrefix(text[end:], `"`) {
		end, operator = end+1, ":"
	} else if !startsArgument(before) {
		return 0, false
	}
	end = lexical.SkipTrivia(text, end)
	if !strings.HasPrefix(text[end:], operator) {
		return 0, false
	}
	return lexical.SkipTrivia(text, end+1), true
}

// startsArgument reports whether a text ends at the start of a line or block, which rules out longer names and line comments.
func startsArgument(before string) bool {
	before = strings.TrimRight(before, " \t")
	return strings.HasSuffix(before, "\n") || strings.HasSuffix(before, "{") || strings.HasSuffix(before, "*/")
}

// cutString splits off the quoted string that a text starts with.
func cutString(text string) (content, rest string, found bool) {
	if !strings.HasPrefix(text, `"`) {
		return "", text, false
	}
	end := 1 + strings.IndexAny(text[1:], "\"\n")
	if end == 0 || text[end] != '"' {
		return "", text, false
	}
	return text[1:end], text[end+1:], true
}

// inModuleBlock reports whether any of the offsets may be in a module block, as resources have arguments named source too.
func inModuleBlock(text string, offsets []int) bool {
	if !strings.Contains(text, "module") {
		return false
	}
	start := lexical.LineStart(text, 0)
	// JSON, and Jinja with its tags, cannot be split into blocks.
	if strings.HasPrefix(text[lexical.SkipTrivia(text, start):], "{") || strings.Contains(text, "{%") {
		return true
	}
	return slices.ContainsFunc(split.Items(text, start), func(item syntax.Span) bool {
		return strings.HasPrefix(text[lexical.SkipSpaces(text, item.Start):], "module") && slices.ContainsFunc(offsets, item.Touches)
	})
}

// SameCalls reports whether two texts name the same local sources, and both or neither compute one or bound a provider.
// They must also say the same about state, which is the other way that one folder reaches another.
func SameCalls(a, b string) bool {
	localA, computedA := sourcesIn(a)
	localB, computedB := sourcesIn(b)
	return slices.Equal(localA, localB) && computedA == computedB &&
		stateSignsIn(a) == stateSignsIn(b) && boundsProvider(a) == boundsProvider(b)
}
