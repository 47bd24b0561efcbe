package engine

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/files/baseline"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

// BaselinePath returns the path of the baseline that applies to a folder, or "".
func (s *Snapshot) BaselinePath(dir string) string {
	options := s.Workspace.Options
	if options.NoBaseline {
		return ""
	}
	if named := cmp.Or(options.Baseline, s.choicesOf(dir).config.Baseline); named != "" {
		return named
	}
	return s.View.FindAbove(dir, baseline.FileName)
}

// ApplyBaseline splits a folder's diagnostics into those that the baseline at a path lacks and those that it holds.
// A fault of the baseline itself is among the first.
//
// Check does not call it, because renames and fixes compare all of a module's faults before and after an edit.
func (s *Snapshot) ApplyBaseline(filename string, diagnostics []diag.Diagnostic) (fresh, known []diag.Diagnostic) {
	b := s.readBaseline(filename)
	if b.Fault != nil {
		fresh = append(fresh, *b.Fault)
	}
	var recorded, found []baseline.Entry
	var candidates []diag.Diagnostic
	folders := map[string]bool{}
	for _, d := range diagnostics {
		folder := path.Dir(nameInBaseline(filename, d.Path))
		entries := b.In(folder)
		if !baseline.Accepts(d) || !slices.ContainsFunc(entries, func(e baseline.Entry) bool { return e.Code == d.Code.Name }) {
			fresh = append(fresh, d)
			continue
		}
		if !folders[folder] {
			folders[folder] = true
			recorded = append(recorded, entries...)
		}
		candidates = append(candidates, d)
		found = append(found, s.entryFor(filename, d))
	}
	_, isKnown := baseline.Match(recorded, found)
	for i, d := range candidates {
		if isKnown[i] {
			known = append(known, d)
		} else {
			fresh = append(fresh, d)
		}
	}
	return diag.Normalize(fresh), known
}

// ReviseBaseline returns the text of the baseline at a path after a check, which found the diagnostics.
// It drops the entries of checked folders that match none of them, and with add it records those that match no entry.
func (s *Snapshot) ReviseBaseline(filename string, diagnostics []diag.Diagnostic, isChecked func(string) bool, add bool) (string, error) {
	text, err := s.View.Read(filename)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	b := baseline.Parse(filename, text)
	if b.Foreign {
		return "", errors.New(b.Fault.Summary)
	}
	var found, revised []baseline.Entry
	for _, d := range diagnostics {
		if baseline.Accepts(d) {
			found = append(found, s.entryFor(filename, d))
		}
	}
	recorded := b.Entries()
	isUsed, _ := baseline.Match(recorded, found)
	for i, entry := range recorded {
		dir := filepath.Join(filepath.Dir(filename), filepath.FromSlash(path.Dir(entry.File)))
		if isUsed[i] && !add || !isUsed[i] && !isChecked(dir) {
			revised = append(revised, entry)
		}
	}
	if add {
		revised = append(revised, found...)
	}
	return baseline.Encode(revised, lexical.Newline(text)), nil
}

// parsedBaseline is kept between snapshots, so that a keystroke does not read thousands of entries again.
type parsedBaseline struct {
	content source.Content
	*baseline.Baseline
}

func (s *Snapshot) readBaseline(filename string) *baseline.Baseline {
	cached, _ := s.Workspace.baselines.Load(filename)
	last, _ := cached.(parsedBaseline)
	content, err := s.View.Refresh(filename, last.content)
	if err != nil {
		fault := s.unreadable(filename, err).Diagnostics[0]
		fault.Code, fault.Severity = diag.Config, diag.Error
		fault.Detail = "To record a baseline there, run tfls check --write-baseline with its path."
		return &baseline.Baseline{Fault: &fault}
	}
	if last.Baseline == nil || last.content.Text != content.Text {
		last.Baseline = baseline.Parse(filename, content.Text)
	}
	s.Workspace.baselines.Store(filename, parsedBaseline{content, last.Baseline})
	return last.Baseline
}

func (s *Snapshot) entryFor(filename string, d diag.Diagnostic) baseline.Entry {
	role := s.KindOf(d.Path).Role
	file := &syntax.File{}
	if role == source.Other || role == source.Template {
		file.Text, _ = s.View.Read(d.Path) // a file that cannot be read has a diagnostic that marks nothing
	} else {
		file = s.Parse(d.Path).File
	}
	return baseline.EntryFor(d, nameInBaseline(filename, d.Path), file, d.Secret || role == source.Variables)
}

func nameInBaseline(filename, file string) string {
	if relative, err := filepath.Rel(filepath.Dir(filename), file); err == nil {
		file = relative
	}
	return filepath.ToSlash(file)
}
