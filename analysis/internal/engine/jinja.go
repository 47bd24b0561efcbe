package engine

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/dialect/jinja"
	"tfls/analysis/internal/dialect/legacy"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/parse"
	"tfls/analysis/syntax"
)

// Layout tells which files are Jinja templates, and which folders form one module.
func (s *Snapshot) Layout() *jinja.Layout {
	s.layoutOnce.Do(func() { s.layout = jinja.NewLayout(s.View) })
	return s.layout
}

// WithFocus returns a snapshot in which the template text at an offset is rendered,
// even under a false condition. For any other file it returns the same snapshot.
func (s *Snapshot) WithFocus(path string, offset int) *Snapshot {
	if !s.Layout().IsTemplate(path) {
		return s
	}
	focused := s.WithIndex(s.Index)
	focused.focus = syntax.Location{Path: path, Span: syntax.Span{Start: offset, End: offset}}
	return focused
}

// leafOf returns the folder whose module stands for that of dir. In a
// Jinjaform project a parent is incomplete alone, so that is its first leaf.
func (s *Snapshot) leafOf(dir string) string {
	if leaves := s.Layout().Leaves(dir); len(leaves) > 0 {
		return leaves[0]
	}
	return dir
}

// inherited parses the files that Jinjaform adds to a folder from those above it.
func (s *Snapshot) inherited(dir string, setting *Setting) (files []*parse.Result) {
	folders := s.Layout().Folders(dir)
	for _, above := range folders[:len(folders)-1] {
		names, _ := s.View.List(above)
		for _, name := range Active(names, source.Config, setting.Flavor) {
			files = append(files, s.Parse(filepath.Join(above, name)))
		}
	}
	return files
}

// render replaces the templates among a module's files with their renderings.
func (s *Snapshot) render(l *loaded, files []*parse.Result, isLegacy bool) ([]*parse.Result, *jinja.Module) {
	request := jinja.Request{Dir: l.folder.dir, Files: files, Parser: parse.Native, Focus: s.focus}
	if isLegacy {
		request.Parser = legacy.Parse
	}
	if l.module != nil && l.module.Legacy == isLegacy {
		request.Previous = l.module.Templates
	}
	if rendered := s.Layout().Render(request); rendered != nil {
		return rendered.Files, rendered
	}
	return files, nil
}

// checkFromLeaves checks the files directly in a folder of a Jinjaform project, as each leaf sees them.
func (s *Snapshot) checkFromLeaves(ctx context.Context, dir string, leaves []string, report *Report) error {
	leaves = leaves[:min(len(leaves), limit.JinjaLeaves)]
	found := make([][]diag.Diagnostic, len(leaves))
	names := make([]string, len(leaves))
	for i, leaf := range leaves {
		var part Report
		if err := s.checkModule(ctx, leaf, &part); err != nil {
			return err
		}
		found[i] = slices.DeleteFunc(part.Diagnostics, func(d diag.Diagnostic) bool { return filepath.Dir(d.Path) != dir })
		names[i] = filepath.ToSlash(strings.TrimPrefix(leaf, dir+string(filepath.Separator)))
		report.Reads = slices.Concat(report.Reads, part.Reads, s.Layout().Folders(leaf))
		if leaf == dir {
			report.Stats = part.Stats
		}
	}
	report.Diagnostics = append(report.Diagnostics, jinja.MergeLeaves(names, found)...)
	return nil
}
