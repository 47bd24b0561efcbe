package navigate

import (
	"cmp"
	"context"
	"slices"

	"tfls/analysis/internal/engine"
	"tfls/analysis/internal/ide/xref"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
)

// Reference is a place where a name is written.
type Reference struct {
	syntax.Location
	// Declares and Sets are both false for a place that reads it.
	Declares, Sets bool
}

// subject is what a query about references is asked of.
type subject struct {
	target xref.Target
	// steps narrow it to one attribute that is written nowhere, such as the id of a resource.
	steps []string
}

func subjectAt(p *xref.Project, file *engine.Inspection, offset int) (subject, bool) {
	switch m := p.At(file, offset); {
	case m == nil:
		return subject{}, false
	case m.Target.Class == xref.External && m.Base.Class != 0:
		return subject{m.Base, m.Steps}, true
	default:
		return subject{target: m.Target}, true
	}
}

// in returns the subject's occurrences in one file.
func (s subject) in(p *xref.Project, file *engine.Inspection) []xref.Occurrence {
	name := cmp.Or(s.target.Name, s.target.Type)
	if len(s.steps) > 0 {
		name = s.steps[len(s.steps)-1]
	}
	return slices.DeleteFunc(p.Named(file, name), func(m xref.Occurrence) bool {
		if len(s.steps) > 0 {
			return m.Base != s.target || !slices.Equal(m.Steps, s.steps)
		}
		return m.Target != s.target
	})
}

// References returns every place that names what is at an offset, in order.
func References(ctx context.Context, snapshot *engine.Snapshot, path string, offset int) ([]Reference, error) {
	p := xref.NewProject(ctx, snapshot.WithFocus(path, offset))
	file := p.Open(path)
	s, ok := subjectAt(p, file, offset)
	if !ok {
		return nil, ctx.Err()
	}
	occurrences := p.Find(file, s.target).Occurrences
	if len(s.steps) > 0 {
		bases := slices.CompactFunc(occurrences, func(a, b xref.Occurrence) bool { return a.Path == b.Path })
		occurrences = nil
		for _, base := range bases {
			occurrences = append(occurrences, s.in(p, p.Open(base.Path))...)
		}
	}
	return asReferences(occurrences), ctx.Err()
}

// Highlights returns the references that are in the same file.
func Highlights(ctx context.Context, snapshot *engine.Snapshot, path string, offset int) ([]Reference, error) {
	p := xref.NewProject(ctx, snapshot.WithFocus(path, offset))
	file := p.Open(path)
	s, ok := subjectAt(p, file, offset)
	if !ok {
		return nil, ctx.Err()
	}
	return asReferences(s.in(p, file)), ctx.Err()
}

func asReferences(occurrences []xref.Occurrence) []Reference {
	references := make([]Reference, len(occurrences))
	for i, m := range occurrences {
		references[i] = Reference{Location: m.Location, Declares: m.Role == xref.Declares, Sets: m.Role == xref.Sets}
	}
	return inOrder(references)
}

func inOrder(references []Reference) []Reference {
	slices.SortFunc(references, func(a, b Reference) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Span.Start, b.Span.Start))
	})
	return slices.Compact(references)
}

// Lens says how often the declaration with the name at a span is referred to.
type Lens struct {
	Span       syntax.Span
	References int
}

// Lenses counts the references to all that a file declares, in one search.
func Lenses(ctx context.Context, snapshot *engine.Snapshot, path string) ([]Lens, error) {
	p := xref.NewProject(ctx, snapshot)
	file := p.Open(path)
	// Terragrunt's names are often used whole, or not meant to be read, so a count would mislead.
	if !file.HasModule() || file.Module.Language.IsTerragrunt() {
		return nil, ctx.Err()
	}
	var lenses []Lens
	var targets []xref.Target
	for _, decl := range file.Module.Decls {
		if decl.File.Path == path && decl.Kind.IsNamed() && decl.Kind != module.Check && decl.Kind != module.ProviderConfig && !decl.Shadowed {
			targets = append(targets, xref.TargetOf(file.Module, decl))
			lenses = append(lenses, Lens{Span: decl.NameAt().Span})
		}
	}
	for i, count := range p.Count(file, targets) {
		lenses[i].References = count
	}
	return lenses, ctx.Err()
}
