package engine

import (
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"tfls/analysis/diag"
	"tfls/analysis/internal/dialect/pulumi"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/parse"
)

// pulumiRun is the check of a folder's Pulumi files, and the texts that it was made from.
type pulumiRun struct {
	texts   map[string]string
	program *pulumi.Program // nil if they hold no YAML program
}

// pulumiFolder is what one snapshot finds of Pulumi in a folder.
type pulumiFolder struct {
	program    *pulumi.Program
	unreadable []diag.Diagnostic
	reads      []string
}

// Pulumi returns the checked Pulumi YAML program of a folder, or nil if it has none.
func (s *Snapshot) Pulumi(dir string) *pulumi.Program { return s.pulumiIn(dir).program }

// PulumiOf returns the program that a file is part of, or nil.
func (s *Snapshot) PulumiOf(path string) *pulumi.Program {
	if source.IsPulumi(path) {
		if program := s.Pulumi(filepath.Dir(path)); program != nil && slices.Contains(program.Paths(), path) {
			return program
		}
	}
	return nil
}

func (s *Snapshot) pulumiIn(dir string) pulumiFolder {
	names, _ := s.View.List(dir) // checking the folder reports the failure
	if !slices.ContainsFunc(names, source.IsPulumi) {
		return pulumiFolder{}
	}
	get, _ := s.programs.LoadOrStore(dir, sync.OnceValue(func() pulumiFolder { return s.loadPulumi(dir, names) }))
	return get.(func() pulumiFolder)()
}

func (s *Snapshot) loadPulumi(dir string, names []string) (found pulumiFolder) {
	setting, err := s.chosenSetting(dir)
	if err != nil {
		return found // checking the folder reports it
	}
	run, bytes := &pulumiRun{texts: map[string]string{}}, 0
	for _, name := range names {
		if !source.IsPulumi(name) {
			continue
		}
		path := filepath.Join(dir, name)
		text, err := s.View.Read(path)
		if refusal, ok := parse.NotText(
			path,
			text,
		); ok &&
			(!pulumi.IsProjectFile(name) || strings.Contains(strings.ReplaceAll(text, "\x00", ""), "yaml")) {
			refusal.Severity = diag.Warning // Pulumi's YAML reader takes UTF-16
			found.unreadable = append(found.unreadable, refusal)
		} else if err == nil {
			run.texts[path], bytes = text, bytes+len(text)
		} else if !errors.Is(
			err,
			fs.ErrNotExist,
		) {
			found.unreadable = append(found.unreadable, s.unreadable(path, err).Diagnostics...)
		}
	}
	found.reads = s.readSDKs(dir, run.texts)
	f := s.folder(dir)
	f.mu.Lock()
	last := f.pulumi
	f.mu.Unlock()
	if last != nil && maps.Equal(last.texts, run.texts) && (last.program == nil || last.program.HoldsWith(setting.Library)) {
		run = last
	} else if project := pulumi.Load(dir, run.texts); project != nil {
		run.program = pulumi.Check(project, setting.Library)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.pulumi, found.program = run, run.program
	if len(f.files) == 0 {
		s.Workspace.weigh(f, bytes)
	}
	return found
}

// readSDKs adds the texts that declare a project's packages, and returns their folders. One that cannot be read pins nothing.
func (s *Snapshot) readSDKs(dir string, texts map[string]string) (folders []string) {
	top := filepath.Join(dir, pulumi.SDKFolder)
	if !s.View.IsDir(top) {
		return nil
	}
	for _, below := range append(s.View.Subfolders(top), ".") {
		folder := filepath.Join(top, below)
		folders = append(folders, folder)
		names, _ := s.View.List(folder)
		for _, name := range names {
			if path := filepath.Join(folder, name); filepath.Ext(name) == ".yaml" {
				texts[path], _ = s.View.Read(path)
			}
		}
	}
	return folders
}

// checkPulumi adds the diagnostics of a folder's Pulumi files.
func (s *Snapshot) checkPulumi(dir string, report *Report) {
	found := s.pulumiIn(dir)
	report.Reads = append(report.Reads, found.reads...)
	for _, d := range found.unreadable {
		// With no program in sight, only the project's own file could have said that there is one.
		if found.program != nil || pulumi.IsProjectFile(filepath.Base(d.Path)) {
			report.Diagnostics = append(report.Diagnostics, d)
		}
	}
	if found.program != nil {
		report.Files += len(found.program.Paths())
		report.Diagnostics = append(report.Diagnostics, found.program.Diagnostics...)
		report.Stats.References += int32(found.program.ReferenceCount)
		for _, reason := range found.program.Unknown {
			report.Stats.Unknown[reason]++
		}
	}
}
