package project

import (
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/internal/files/source"
)

// callScanner finds local calls without parsing. It may see a call where there is
// none, as in a heredoc, which costs no more than a folder checked again.
type callScanner struct{ view *source.View }

// callees lists the folders that a folder's module and tests name as a source.
func (s *callScanner) callees(dir string) []string {
	names, _ := s.view.List(dir) // checking the folder reports what cannot be read
	var callees []string
	for _, name := range names {
		if role := source.KindOf(name).Role; role != source.Config && role != source.Test {
			continue
		}
		text, _ := s.view.Read(filepath.Join(dir, name))
		for path := range localSources(text) {
			callees = append(callees, s.view.Resolve(filepath.Join(dir, strings.ReplaceAll(path, `\`, "/"))))
		}
	}
	slices.Sort(callees)
	return slices.Compact(callees)
}

// localSources yields the value of each `source = "./…"`, or its like in JSON.
func localSources(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		// A quote before a dot is far rarer than the word, which is in every "resource".
		for at := 0; ; {
			n := strings.Index(text[at:], `".`)
			if n < 0 {
				return
			}
			before, value := text[:at+n], text[at+n+1:]
			at += n + 1
			end := strings.IndexAny(value, "\"\n")
			if end >= 0 && isLocal(value[:end]) && endsInSourceKey(before) && !yield(value[:end]) {
				return
			}
		}
	}
}

func isLocal(path string) bool {
	rest := strings.TrimPrefix(path[1:], ".")
	return strings.HasPrefix(rest, "/") || strings.HasPrefix(rest, `\`)
}

func endsInSourceKey(text string) bool {
	const space = " \t\r\n"
	text = strings.TrimRight(text, space)
	if key, isJSON := strings.CutSuffix(text, ":"); isJSON {
		return strings.HasSuffix(strings.TrimRight(key, space), `"source"`)
	}
	key, assigned := strings.CutSuffix(text, "=")
	lead, named := strings.CutSuffix(strings.TrimRight(key, space), "source")
	// An argument starts its line or its block, which rules out other names and line comments.
	lead = strings.TrimRight(lead, " \t")
	return assigned && named && (strings.HasSuffix(lead, "\n") || strings.HasSuffix(lead, "{") || strings.HasSuffix(lead, "*/"))
}

// SameCalls reports whether two texts name the same local sources.
func SameCalls(a, b string) bool {
	return slices.Equal(slices.Collect(localSources(a)), slices.Collect(localSources(b)))
}
