package engine

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/internal/check"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
)

// Inspection is what the checker knows about a part of one file. It is not safe for concurrent use.
type Inspection struct {
	// File is the tree whose nodes Facts is about.
	*syntax.File
	Role source.Role
	// Module is the one whose names are in scope. For a file that belongs to none it is empty and Partial.
	// In a test file, Facts.Subjects has the module of each run.
	Module  *module.Module
	Checker *check.Checker
	Facts   *check.Facts

	// recorded holds the declarations that Facts has. It is nil for a file that is recorded whole.
	recorded map[*module.Decl]bool
}

// InspectIn returns one of the files of a checker's module, with no facts yet. It is nil for any other file.
func InspectIn(checker *check.Checker, path string) *Inspection {
	m := checker.Module
	i := slices.IndexFunc(m.Files, func(file *syntax.File) bool { return file.Path == path })
	if i < 0 {
		return nil
	}
	role := source.KindOf(filepath.Base(path)).Role
	return &Inspection{File: m.Files[i], Role: role, Module: m, Checker: checker, Facts: check.NewFacts(), recorded: map[*module.Decl]bool{}}
}

// HasModule reports whether the file's names belong to a module.
func (in *Inspection) HasModule() bool { return len(in.Module.Files) > 0 }

// FactsAt returns Facts, after adding those of the declarations at an offset.
func (in *Inspection) FactsAt(offset int) *check.Facts {
	in.record(syntax.Span{Start: offset, End: offset})
	return in.Facts
}

func (in *Inspection) record(span syntax.Span) {
	in.RecordExcept(span, func(*syntax.Block) bool { return false })
}

// RecordExcept adds the facts of the declarations that touch a span, but for those of some blocks.
func (in *Inspection) RecordExcept(span syntax.Span, skips func(*syntax.Block) bool) {
	if in.recorded == nil {
		return
	}
	for _, decl := range in.Module.DeclsAt(in.File, span) {
		if !in.recorded[decl] && !skips(decl.Block) {
			in.recorded[decl] = true
			in.Checker.Record(decl, in.Facts)
		}
	}
}

// Inspect records the facts of the declarations that touch a span.
// A file that is no part of a module is recorded whole.
func (s *Snapshot) Inspect(ctx context.Context, path string, span syntax.Span) (*Inspection, error) {
	if s.IsTerragrunt(path) {
		if in := InspectIn(s.terragruntChecker(ctx, path), path); in != nil {
			in.Role = source.Declaring
			in.record(span)
			return in, ctx.Err()
		}
	}
	in := &Inspection{Role: source.KindOf(filepath.Base(path)).Role, Facts: check.NewFacts()}
	var err error
	switch in.Role {
	case source.Config, source.Declaring:
		err = s.inspectConfig(ctx, path, span, in)
	case source.Template, source.Other:
		err = s.inspectTemplate(ctx, path, in)
	default:
		err = s.inspectCompanion(ctx, path, span, in)
	}
	if err != nil {
		return nil, err
	}
	if in.Checker == nil {
		in.File, in.Checker = s.Parse(path).File, s.unknownModule(ctx, filepath.Dir(path))
		in.Checker.Unbound(in.File, in.Facts)
	}
	in.Module = in.Checker.Module
	return in, ctx.Err()
}

func (s *Snapshot) inspectConfig(ctx context.Context, path string, span syntax.Span, in *Inspection) error {
	id := filepath.Dir(path)
	if in.Role == source.Declaring {
		id = path
	}
	dir, setting, err := s.settingOf(id)
	if err != nil {
		return err
	}
	isInspected := func(file *syntax.File) bool { return file.Path == path }
	checker, err := s.checker(ctx, dir, setting)
	if err == nil && !slices.ContainsFunc(checker.Module.Files, isInspected) {
		// A twin that stands aside is still edited, so it is read as the tool that takes it would.
		checker, err = s.checker(ctx, dir, setting.reading(filepath.Base(path)))
	}
	if err != nil {
		return err
	}
	if found := InspectIn(checker, path); found != nil {
		*in = *found
		in.record(span)
	}
	return nil
}

func (s *Snapshot) inspectCompanion(ctx context.Context, path string, span syntax.Span, in *Inspection) error {
	in.File = s.Parse(path).File
	c, err := s.checkCompanion(ctx, in.File, in.Facts)
	if err != nil {
		return err
	}
	in.Checker = c.checker
	for run, subject := range in.Facts.Subjects {
		if run.Covers(span) && subject != c.checker.Module {
			in.Checker = s.unknownModule(ctx, subject.Dir)
			if len(subject.Files) > 0 {
				in.Checker, err = s.Checker(ctx, subject.Dir)
			}
		}
	}
	return err
}

// inspectTemplate records the declarations that render a template file, in the nearest module that does.
func (s *Snapshot) inspectTemplate(ctx context.Context, path string, in *Inspection) error {
	for _, dir := range Nearby(filepath.Dir(path)) {
		if !s.View.HasModule(dir) {
			continue
		}
		checker, err := s.Checker(ctx, dir)
		if err != nil {
			return err
		}
		facts := check.NewFacts()
		for _, decl := range checker.Module.Decls {
			if part := decl.Final(); strings.Contains(part.File.Text[part.Span().Start:part.Span().End], "templatefile") {
				checker.Record(decl, facts)
			}
		}
		for _, rendered := range facts.Templates {
			if rendered.File.Path == path {
				in.File, in.Checker, in.Facts = rendered.File, checker, facts
				return nil
			}
		}
	}
	return nil
}
