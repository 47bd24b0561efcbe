package rename

import (
	"fmt"
	"slices"
	"strings"

	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/ide/edit"
	"tfls/analysis/internal/ide/xref"
	"tfls/analysis/syntax"
)

// verify makes the changes in a snapshot of its own, and looks for the renamed target there.
// That finds a name that an inner one would hide, and one that would take over another's uses.
func (r *renaming) verify(changes []change) error {
	target := r.renamed()
	var places []syntax.Location
	growth := map[string]int{} // of each file, up to the change at hand
	for _, c := range changes {
		if c.name >= 0 {
			name := syntax.Span{End: len(r.name)}.Shift(c.Span.Start + growth[c.Path] + c.name)
			places = append(places, syntax.Location{Path: c.Path, Span: name})
		}
		if c.declares {
			target.At = places[len(places)-1]
		}
		growth[c.Path] += len(c.Text) - (c.Span.End - c.Span.Start)
	}
	snapshot := r.Snapshot.WithTexts(edit.Texts(r.Snapshot.View, editsOf(changes)))
	after := &renaming{Project: xref.NewProject(r.Ctx, snapshot), name: r.name, target: target}
	after.file = after.Open(r.file.Path)
	after.found = after.Find(after.file, after.target)
	if err := after.compare(places); err != nil {
		return err
	}
	if err := r.checkUnits(changes, snapshot); err != nil {
		return err
	}
	if len(r.found.Carriers) > 0 {
		return after.checkChoices(r.target.Name)
	}
	return nil
}

func (r *renaming) compare(places []syntax.Location) error {
	missing := map[syntax.Location]bool{}
	for _, place := range places {
		missing[place] = true
	}
	for _, m := range r.found.Occurrences {
		// A reference that named nothing before is one that the rename mends.
		mended := m.Role == xref.Reads && r.target.Class == xref.Declaration && m.Holder == nil && r.Open(m.Path).Role == source.Config
		if !missing[m.Location] && m.Role != xref.Moved && !mended {
			return fmt.Errorf("%q is already in use at %s", r.name, r.place(m.Location))
		}
		delete(missing, m.Location)
	}
	for _, place := range places {
		if missing[place] {
			return fmt.Errorf("at %s, %q would mean something else", r.place(place), r.name)
		}
	}
	for _, other := range r.found.Namesakes {
		if r.target.Class == xref.Declaration || other.Role != xref.Declares || other.Target.Class != r.target.Class {
			continue
		}
		if r.target.Class == xref.TestLocal || r.areOfOneLoop(other.Span, r.target.At.Span) {
			return fmt.Errorf("%q is already in use at %s", r.name, r.place(other.Location))
		}
	}
	return r.checkShared()
}

func (r *renaming) areOfOneLoop(a, b syntax.Span) bool {
	return strings.TrimSpace(r.file.Text[min(a.End, b.End):max(a.Start, b.Start)]) == ","
}

// checkChoices refuses when one access reads either the renamed output or something else with its old name.
func (r *renaming) checkChoices(old string) error {
	former := r.target
	former.Name = old
	for _, m := range slices.Concat(r.found.Occurrences, r.Find(r.file, former).Namesakes) {
		if m.Holder == nil || m.Role != xref.Reads {
			continue
		}
		if target, _ := r.Place(m.Holder.Field(r.name)); target == r.target && m.Holder.Field(old) != nil {
			return fmt.Errorf("the name at %s reads this output or another value's attribute, and only one would be renamed", r.place(m.Location))
		}
	}
	return nil
}
