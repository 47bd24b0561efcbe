package engine

import (
	"context"
	"path/filepath"
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/check"
	"tfls/analysis/internal/dialect/terragrunt"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/limit"
	"tfls/analysis/syntax"
)

// This file follows a Terragrunt stack to its templates, and a template back to the stacks that copy it.

// stackCopy is a template in the place that a stack copies it to.
type stackCopy struct {
	site terragrunt.Site
	// at is the block that makes the copy.
	at syntax.Location
	// siblings holds the units of the same stack, by the folder that each is copied to.
	siblings map[string]terragrunt.Site
}

// copiesBy returns the copies that the members of a stack make of the templates that are at hand.
func (s *Snapshot) copiesBy(members []check.StackMember) (copies []stackCopy) {
	siblings := map[string]terragrunt.Site{}
	for _, member := range members {
		site, dir := member.Site, s.SourceDir(member.Source)
		switch {
		case dir == "":
		case !member.IsStack:
			site.Path = s.unitFileIn(s.View.Resolve(dir))
		case s.View.Has(dir, lang.TerragruntStackFile):
			site.Path = filepath.Join(s.View.Resolve(dir), lang.TerragruntStackFile)
		}
		if site.Path == "" {
			continue
		}
		copies = append(copies, stackCopy{site, member.At, siblings})
		if !member.IsStack {
			siblings[site.Dir] = site
		}
	}
	return copies
}

func (s *Snapshot) hostOfCopy(ctx context.Context, copied stackCopy) *terragruntHost {
	h := s.terragruntHost(ctx, copied.site)
	h.stack = copied.siblings
	return h
}

// copiesMadeBy returns the copies that a stack file makes, where it first runs. It is empty for any other file.
// Depth counts the stacks that led here.
func (s *Snapshot) copiesMadeBy(path string, depth int) []stackCopy {
	if filepath.Base(path) != lang.TerragruntStackFile || depth > limit.TerragruntDepth {
		return nil
	}
	if known, isKnown := s.terragrunt.copies.Load(path); isKnown {
		return known.([]stackCopy)
	}
	// Other requests share the answer, so it is never cut short.
	h := s.terragruntHost(context.Background(), s.siteOf(path))
	if copies := s.copiesOf(path, depth+1); len(copies) > 0 {
		h.site = copies[0].site
	}
	h.shallow = true
	copies := s.copiesBy(h.evaluate().Members())
	s.terragrunt.copies.Store(path, copies)
	return copies
}

// copiesOf returns the copies that the project's stacks make of a unit's or a stack's file.
func (s *Snapshot) copiesOf(path string, depth int) (copies []stackCopy) {
	if s.Index == nil {
		return nil
	}
	for _, caller := range s.Index.DirectCallers(path) {
		if !s.View.Has(caller, lang.TerragruntStackFile) {
			continue
		}
		for _, copied := range s.copiesMadeBy(filepath.Join(caller, lang.TerragruntStackFile), depth) {
			if copied.site.Path == path {
				copies = append(copies, copied)
			}
		}
	}
	return copies
}

// hostOfUnit evaluates a unit or a stack where it runs. For a template, that is its first copy.
func (s *Snapshot) hostOfUnit(ctx context.Context, path string) *terragruntHost {
	if copies := s.copiesOf(path, 0); len(copies) > 0 {
		return s.hostOfCopy(ctx, copies[0])
	}
	return s.terragruntHost(ctx, s.siteOf(path))
}

// checkUnitOrStack checks a file where it stands and, if it is a template, in its first copy. The stacks check the other copies.
func (s *Snapshot) checkUnitOrStack(ctx context.Context, path string, report *Report) {
	site, copies := s.siteOf(path), s.copiesOf(path, 0)
	for _, copied := range copies {
		site.Dir, site.Original, site.Template = "", "", true
		site.Extended = site.Extended || copied.site.Extended
	}
	h, budget := s.terragruntHost(ctx, site), limit.TerragruntStackUnits
	if len(copies) > 0 {
		h.checkCopies(copies[:1], report, &budget)
		report.Reads = append(report.Reads, filepath.Dir(copies[0].at.Path))
	}
	h.checkInto(report, &budget)
}

// checkCopies checks templates in the places that they are copied to, with their values.
func (h *terragruntHost) checkCopies(copies []stackCopy, report *Report, budget *int) {
	s := h.snapshot
	for _, copied := range copies {
		if *budget == 0 || len(h.readers) >= limit.TerragruntDepth {
			return
		}
		*budget--
		inner, theirs := s.hostOfCopy(h.ctx, copied), &Report{}
		inner.readers = append(slices.Clip(h.readers), h.site.Path)
		inner.checkInto(theirs, budget)
		for _, d := range theirs.Diagnostics {
			if s.IsReadOnly(d.Path) {
				// Nobody can mend a download, so the fault is that of the values.
				d.Location, d.Fixes, d.Related = copied.at, nil, []diag.Related{{Location: d.Location, Message: d.Summary}}
			} else {
				d.Related = append(slices.Clip(d.Related), diag.Related{Location: copied.at, Message: "with the values of this block"})
			}
			report.Diagnostics = append(report.Diagnostics, d)
		}
		report.Reads = append(append(report.Reads, inner.dir), theirs.Reads...)
	}
}
