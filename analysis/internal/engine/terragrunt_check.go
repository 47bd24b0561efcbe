package engine

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/check"
	"tfls/analysis/internal/dialect/terragrunt"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/parse"
	"tfls/analysis/syntax"
	"tfls/schema/modcache"
)

// checkTerragrunt adds the diagnostics of Terragrunt's files in a folder. Those of a unit include the faults
// that it meets in the files that it includes or reads, which may lie elsewhere.
func (s *Snapshot) checkTerragrunt(ctx context.Context, dir string, names []string, report *Report) {
	for _, name := range names {
		path, language := filepath.Join(dir, name), source.KindOf(name).Language
		if !language.IsTerragrunt() && (language != nil || !source.IsHCL(name)) || s.isScaffold(path) {
			continue
		}
		switch reader := s.readerOf(path); {
		case reader != "":
			theirs := &Report{}
			s.checkUnitOrStack(ctx, reader, theirs)
			found := slices.DeleteFunc(theirs.Diagnostics, func(d diag.Diagnostic) bool { return d.Path != path })
			report.Diagnostics, report.Reads = append(report.Diagnostics, found...), append(report.Reads, theirs.Reads...)
			if language == nil {
				report.Files++
			}
		case language != nil:
			s.checkUnitOrStack(ctx, path, report)
		}
	}
}

// checkInto adds the diagnostics of the host's file. Budget is how many more templates a stack may check.
func (h *terragruntHost) checkInto(report *Report, budget *int) {
	t := h.evaluate()
	found, stats := checkTerragruntFiles(t)
	switch t.Own.Module.Language {
	case lang.Terragrunt:
		found = append(found, h.checkAgainstModule(t)...)
		found = append(found, h.dependencyCycle()...)
		for _, included := range t.Checkers()[1:] {
			found = append(found, h.checkSharedInputs(t, included.Module.ID)...)
		}
	case lang.TerragruntStack:
		members := t.Members()
		for _, member := range members {
			found = append(found, h.notInstalled(member.Source)...)
		}
		h.checkCopies(h.snapshot.copiesBy(members), report, budget)
	}
	for i, d := range found {
		if d.Path != h.site.Path {
			user := diag.Related{Location: syntax.Location{Path: h.site.Path}, Message: "used by this file"}
			found[i].Related = append(slices.Clip(d.Related), user)
		}
	}
	report.Diagnostics, report.Reads = append(report.Diagnostics, found...), append(report.Reads, h.reads...)
	report.Stats.References += stats.References
	for reason, count := range stats.Unknown {
		report.Stats.Unknown[reason] += count
	}
}

// checkTerragruntFiles returns the faults of a file and of those that it includes, and the counts of the file itself.
func checkTerragruntFiles(t *check.Terragrunt) (found []diag.Diagnostic, stats check.Stats) {
	for _, checker := range t.Checkers() {
		m, result := checker.Module, checker.CheckTerragruntFile()
		found = append(found, withoutEchoes(m.Diagnostics, result.Diagnostics, m.Files...)...)
		if checker == t.Own {
			stats = result.Stats
		}
	}
	return found, stats
}

// checkAgainstModule checks a unit's inputs, and then its module with them.
func (h *terragruntHost) checkAgainstModule(t *check.Terragrunt) []diag.Diagnostic {
	o := h.outline()
	m := h.moduleOf(o)
	if m.general == nil {
		return h.notInstalled(o.Source)
	}
	supplied := h.supplied(t, o, m.general.Module.Dir)
	passed, found := t.CheckInputs(m.general, supplied)
	found = withoutEchoes(t.Own.Module.Diagnostics, found, t.Own.Module.Files...)
	if supplied.Open || t.Own.Module.Broken || len(passed) == 0 {
		return withoutGenerated(found)
	}
	scenario := &Scenario{Given: check.Given{Partial: true}, At: syntax.Location{Path: h.site.Path}}
	if inputs := t.Own.Module.Files[0].Body.Attribute("inputs"); inputs != nil {
		scenario.At.Span = inputs.Name.Span
	}
	for _, input := range passed {
		scenario.Set(input.Name, input.Value, input.At)
	}
	outcome, err := m.host.outcome(m.general, scenario)
	if err != nil {
		return nil // the check has been cancelled
	}
	h.reads = append(h.reads, outcome.Reads...)
	outcome.Failures = slices.DeleteFunc(slices.Clone(outcome.Failures), func(f check.Failure) bool { return isGenerated(f.Path) })
	return withoutGenerated(append(found, outcome.AtValues()...))
}

// checkSharedInputs compares the inputs of an included file with the modules of all the units that include it.
// The first of them does that for all, unless the search has left out some units near the file.
func (h *terragruntHost) checkSharedInputs(t *check.Terragrunt, path string) []diag.Diagnostic {
	s := h.snapshot
	isLeftOut := func(dir string) bool { return !slices.Contains(s.Index.Dirs, dir) }
	if s.Index == nil || s.readerOf(path) != h.site.Path || slices.ContainsFunc(s.unitsNear(filepath.Dir(path)), isLeftOut) {
		return nil
	}
	return t.MisspeltSharedInputs(path, func(yield func(*check.Result) bool) {
		for unit := range s.unitsGivenInputs(path) {
			other := s.hostOfUnit(h.ctx, unit)
			general := other.Module()
			h.reads = append(h.reads, other.reads...)
			if !yield(general) {
				return
			}
		}
	})
}

func (h *terragruntHost) notInstalled(from terragrunt.Source) []diag.Diagnostic {
	remote, isRemote := modcache.ParseSource(from.Address)
	if !isRemote || h.snapshot.SourceDir(from) != "" {
		return nil
	}
	at := from.At
	d := diag.ModuleNotInstalled.At(at.Path, at.Span, "the module %q is not at hand, so its inputs and outputs are not checked", remote.String())
	d.Detail, d.Gap = "Run tfls get.", &diag.Gap{Subject: remote.String(), Command: diag.GetCommand}
	return []diag.Diagnostic{d}
}

// supplied adds to a unit's extra arguments the names in the variables files that Terraform reads.
func (h *terragruntHost) supplied(t *check.Terragrunt, o *outline, moduleDir string) check.Supplied {
	s, supplied := h.snapshot, t.Supplied()
	add := func(parsed *parse.Result) {
		supplied.Open = supplied.Open || len(parsed.Diagnostics) > 0
		for _, attribute := range parsed.File.Body.Attributes {
			supplied.Names = append(supplied.Names, attribute.Name.Name)
		}
	}
	for _, dir := range slices.Compact([]string{moduleDir, h.dir}) {
		names, _ := s.View.List(dir) // its own check reports a folder that cannot be read
		for _, name := range names {
			if loadRank(name) > 0 {
				add(s.Parse(filepath.Join(dir, name)))
			}
		}
	}
	for _, path := range supplied.Files {
		if source.KindOf(filepath.Base(path)).Role == source.Variables && h.Exists(path) {
			add(s.Parse(path))
		} else {
			supplied.Open = supplied.Open || h.Exists(path) || h.site.Template || s.isUntracked(path)
		}
	}
	for _, file := range o.Generated {
		if source.KindOf(filepath.Base(file.Name)).Role == source.Variables {
			add(parseByKind(file.Name, file.Text, nil))
			supplied.Open = supplied.Open || file.Text == ""
		}
	}
	return supplied
}

// dependencyCycle reports a chain of dependencies that leads back to the unit.
func (h *terragruntHost) dependencyCycle() []diag.Diagnostic {
	s, own := h.snapshot, h.site.Path
	if h.site.Template {
		return nil
	}
	var trail, cycle []terragrunt.Dependency
	seen := map[string]bool{}
	// visit reports whether no cycle can be reached from a unit.
	var visit func(path string) bool
	visit = func(path string) bool {
		if _, clean := s.terragrunt.acyclic.Load(path); clean {
			return true
		}
		if path == own && len(trail) > 0 && cycle == nil {
			cycle = slices.Clone(trail)
		}
		if seen[path] {
			return false
		}
		seen[path] = true
		clean := true
		for _, dependency := range s.outlineOf(path).Dependencies {
			if next := s.unitAt(dependency.Dir); next != "" && dependency.At.Path != "" {
				trail = append(trail, dependency)
				clean = visit(next) && clean
				trail = trail[:len(trail)-1]
			}
		}
		if clean {
			s.terragrunt.acyclic.Store(path, true)
		}
		return clean
	}
	visit(own)
	if cycle == nil {
		return nil
	}
	names := []string{filepath.Base(h.dir)}
	d := diag.Cycle.At(cycle[0].At.Path, cycle[0].At.Span, "the unit depends on itself: ")
	for _, step := range cycle {
		names, h.reads = append(names, filepath.Base(step.Dir)), append(h.reads, step.Dir)
		if step != cycle[0] {
			d.Related = append(d.Related, diag.Related{Location: step.At, Message: "this leads to " + filepath.Base(step.Dir)})
		}
	}
	d.Summary += strings.Join(names, " → ")
	return []diag.Diagnostic{d}
}
