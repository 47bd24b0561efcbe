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
	settings, err := s.Settings(dir)
	if err != nil {
		return nil, err
	}
	report := &Report{Reads: []string{dir}}
	var m *module.Module
	for _, setting := range settings {
		r, err := s.host(ctx, dir, setting).general()
		if err != nil {
			return nil, err
		}
		m, report.Stats = r.result.Module, r.result.Stats
		report.Diagnostics = slices.Concat(report.Diagnostics, m.Diagnostics, r.result.Diagnostics)
		if report.Reads = append(report.Reads, r.reads...); setting.Root != "" {
			report.Reads = append(report.Reads, setting.Root, filepath.Dir(manifestPath(setting.Root)))
		}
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

// Module returns a folder's module, without checking it.
func (s *Snapshot) Module(dir string) (*module.Module, error) {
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
