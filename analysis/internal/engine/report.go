package engine

import (
	"context"
	"path/filepath"
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/check"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/source"
)

// Report is the outcome of checking the files directly in one folder.
type Report struct {
	Diagnostics []diag.Diagnostic
	Reads       []string // the folders that it depends on, its own included
	Files       int
	Stats       check.Stats
}

// Check checks the files directly in a folder. It is the one function behind the editor and the command.
func (s *Snapshot) Check(ctx context.Context, dir string) (*Report, error) {
	names, err := s.View.List(dir)
	if err != nil {
		return nil, err
	}
	report := &Report{Reads: []string{dir}}
	if leaves := s.Layout().Leaves(dir); len(leaves) > 0 {
		err = s.checkFromLeaves(ctx, dir, leaves, report)
	} else {
		err = s.checkModule(ctx, dir, report)
	}
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		kind := source.KindOf(name)
		if kind.Role == source.Other {
			continue
		}
		if report.Files++; kind.Role != source.Config {
			report.Diagnostics = append(report.Diagnostics, s.Parse(filepath.Join(dir, name)).Diagnostics...)
		}
	}
	slices.Sort(report.Reads)
	report.Reads, report.Diagnostics = slices.Compact(report.Reads), diag.Normalize(report.Diagnostics)
	return report, ctx.Err()
}

// checkModule adds what a folder's module draws under each of its settings.
func (s *Snapshot) checkModule(ctx context.Context, dir string, report *Report) error {
	settings, err := s.Settings(dir)
	if err != nil {
		return err
	}
	for _, setting := range settings {
		r, err := s.host(ctx, dir, setting).general()
		if err != nil {
			return err
		}
		m := r.result.Module
		report.Stats = r.result.Stats
		report.Diagnostics = append(report.Diagnostics, m.Templates.Review(slices.Concat(m.Diagnostics, r.result.Diagnostics))...)
		if report.Reads = append(report.Reads, r.reads...); setting.Root != "" {
			report.Reads = append(report.Reads, setting.Root, filepath.Dir(manifestPath(setting.Root)))
		}
	}
	return nil
}

// Module returns a folder's module, without checking it.
func (s *Snapshot) Module(dir string) (*module.Module, error) {
	dir = s.leafOf(dir)
	settings, err := s.Settings(dir)
	if err != nil {
		return nil, err
	}
	_, m, err := s.load(dir, settings[0])
	return m, err
}

// Checker returns a checker of a folder's module for one query. It types only what it is
// asked about, and takes whatever still holds from the module's last check.
func (s *Snapshot) Checker(ctx context.Context, dir string) (*check.Checker, error) {
	dir = s.leafOf(dir)
	settings, err := s.Settings(dir)
	if err != nil {
		return nil, err
	}
	return s.checker(ctx, dir, settings[0])
}

func (s *Snapshot) checker(ctx context.Context, dir string, setting *Setting) (*check.Checker, error) {
	l, m, err := s.load(dir, setting)
	if err != nil {
		return nil, err
	}
	input := check.Input{Module: m, Host: s.host(ctx, dir, setting), Strict: setting.Strict}
	if previous := l.lastGeneral(); previous != nil {
		input.Previous = previous.result
	}
	return check.New(ctx, input), nil
}
