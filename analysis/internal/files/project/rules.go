package project

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-pkgs/gitignore"

	"tfls/analysis/internal/files/config"
	"tfls/analysis/internal/files/source"
)

const gitIgnoreName = ".gitignore"

// IsRules reports whether files with this base name say what the search leaves out.
func IsRules(name string) bool { return name == gitIgnoreName || name == config.FileName }

// rules say what the search leaves out of a folder.
type rules struct {
	git     []patterns // outermost first; shared between folders, so never changed in place
	exclude patterns   // of the nearest configuration file
}

// patterns are the lines of one file, which are relative to its folder.
type patterns struct {
	dir     string
	matcher *gitignore.Matcher
}

func (p patterns) match(path string, isDir bool) gitignore.MatchResult {
	relative := strings.TrimPrefix(filepath.ToSlash(path[len(p.dir):]), "/")
	if p.matcher == nil || relative == "" {
		return gitignore.MatchResult{}
	}
	if isDir {
		relative += "/"
	}
	return p.matcher.MatchDetail(relative)
}

func (r rules) leaveOut(path string, isDir bool) bool {
	if excluded := r.exclude.match(path, isDir); excluded.Matched {
		return excluded.Ignored
	}
	for _, p := range slices.Backward(r.git) {
		if result := p.match(path, isDir); result.Matched {
			return result.Ignored
		}
	}
	return false
}

// enter returns the rules inside a folder, given a test for the names in it.
func (r rules) enter(view *source.View, dir string, has func(name string) bool) rules {
	// A file that leaves this folder out was overruled, by a nearer one or
	// by the user's naming the folder, and would leave out all that is in it.
	r = r.without(func(p patterns) bool { return p.match(dir, true).Ignored })
	if has(".git") {
		r.git = []patterns{readPatterns(view, dir, filepath.Join(".git", "info", "exclude"))}
	}
	if has(gitIgnoreName) {
		r.git = append(r.git, readPatterns(view, dir, gitIgnoreName))
	}
	if has(config.FileName) {
		r.exclude = readExcludes(view, filepath.Join(dir, config.FileName))
	}
	return r
}

// rulesAbove gathers the rules that reach a folder from the top of its repository down.
// Outside a repository, only a configuration file does.
func rulesAbove(view *source.View, dir string) rules {
	var r rules
	above := slices.Collect(ancestors(dir))
	top := slices.IndexFunc(above, func(folder string) bool { return exists(view, folder, ".git") })
	for _, folder := range slices.Backward(above[:top+1]) {
		r = r.enter(view, folder, func(name string) bool { return name != config.FileName && exists(view, folder, name) })
	}
	if path := config.Find(view, dir); path != "" {
		r.exclude = readExcludes(view, path)
	}
	// Naming a folder also overrules a pattern such as "folder/**".
	return r.without(func(p patterns) bool {
		return p.match(filepath.Join(dir, "any.tf"), false).Ignored && p.match(filepath.Join(dir, "any"), true).Ignored
	})
}

func (r rules) without(overruled func(patterns) bool) rules {
	r.git = slices.DeleteFunc(slices.Clone(r.git), overruled)
	if overruled(r.exclude) {
		r.exclude = patterns{}
	}
	return r
}

func readPatterns(view *source.View, dir, name string) patterns {
	text, _ := view.Read(filepath.Join(dir, name)) // git too goes on without a file that it cannot read
	matcher := gitignore.New("")
	matcher.AddPatterns([]byte(strings.TrimPrefix(text, "\ufeff")), "")
	return patterns{dir, matcher}
}

func readExcludes(view *source.View, path string) patterns {
	text, _ := view.Read(path) // checking a folder reports what is wrong with the file
	return patterns{filepath.Dir(path), config.Parse(path, text).Exclude}
}

func exists(view *source.View, elements ...string) bool {
	_, err := view.Mode(filepath.Join(elements...))
	return err == nil
}
