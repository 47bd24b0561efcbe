package engine

import (
	"path/filepath"
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/files/ignore"
	"tfls/analysis/internal/files/source"
)

// suppress applies the ignore comments and the configuration file to a folder's report, and adds their own faults.
func (s *Snapshot) suppress(dir string, names []string, report *Report) {
	comments := map[string]*ignore.Comments{}
	read := func(path string) {
		if _, known := comments[path]; !known {
			comments[path] = s.ignoreComments(path)
		}
	}
	for _, name := range names {
		if s.KindOf(filepath.Join(dir, name)).Role != source.Other || source.IsPulumi(name) && s.PulumiOf(filepath.Join(dir, name)) != nil {
			read(filepath.Join(dir, name))
		}
	}
	for _, d := range report.Diagnostics {
		read(d.Path)
	}
	for _, found := range comments {
		if found != nil {
			report.Diagnostics = append(report.Diagnostics, found.Diagnostics...)
		}
	}
	file := s.choicesOf(dir).config
	kept := slices.DeleteFunc(report.Diagnostics, func(d diag.Diagnostic) bool { return comments[d.Path].Hides(d) || file.Silences(d.Path) })
	report.Diagnostics = append(file.Grade(kept), file.Diagnostics...)
	if file.Path != "" {
		report.Reads = append(report.Reads, filepath.Dir(file.Path))
	}
}

// ignoreComments keeps a file's comments with its tree, so that only an edit reads them again.
func (s *Snapshot) ignoreComments(path string) *ignore.Comments {
	if program := s.PulumiOf(path); program != nil {
		return ignore.Read(path, program.Text(path), false)
	}
	dir, name := filepath.Dir(path), filepath.Base(path)
	role := source.KindOf(name).Role
	isTemplate := role == source.Template || role == source.Other && !s.IsTerragrunt(path)
	f := s.Workspace.folder(dir)
	f.mu.Lock()
	defer f.mu.Unlock()
	file := f.files[name]
	if file == nil || file.seenBy != s.id {
		text, _ := s.View.Read(path) // a file that cannot be read hides nothing
		return ignore.Read(path, text, isTemplate)
	}
	if file.commentsOf != file.content.Text {
		file.comments, file.commentsOf = ignore.Read(path, file.content.Text, isTemplate), file.content.Text
	}
	return file.comments
}
