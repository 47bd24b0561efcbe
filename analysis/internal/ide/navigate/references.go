package navigate

import (
	"cmp"
	"context"
	"slices"

	"tfls/analysis/internal/engine"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/ide/mention"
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
	target mention.Target
	// steps narrow it to one attribute that is written nowhere, such as the id of a resource.
	steps []string
}

func subjectAt(p *mention.Project, file *mention.File, offset int) (subject, bool) {
	switch m := p.At(file, offset); {
	case m == nil:
		return subject{}, false
	case m.Target.Sort == mention.Unplaced && m.Base.Sort != 0:
		return subject{m.Base, m.Steps}, true
	default:
		return subject{target: m.Target}, true
	}
}

// in returns the subject's mentions in one file.
func (s subject) in(p *mention.Project, file *mention.File) []mention.Mention {
	name := cmp.Or(s.target.Name, s.target.Type)
	if len(s.steps) > 0 {
		name = s.steps[len(s.steps)-1]
	}
	found := p.Scan(file, func(written string, _ syntax.Span) bool { return written == name })
	return slices.DeleteFunc(found, func(m mention.Mention) bool {
		if len(s.steps) > 0 {
			return m.Base != s.target || !slices.Equal(m.Steps, s.steps)
		}
		return m.Target != s.target
	})
}

// References returns every place that names what is at an offset, in order.
func References(ctx context.Context, snapshot *engine.Snapshot, path string, offset int) ([]Reference, error) {
	if source.IsPulumi(path) {
		return pulumiReferences(snapshot.PulumiOf(path), path, offset), nil
	}
	p := mention.NewProject(ctx, snapshot.WithFocus(path, offset))
	file := p.Open(path)
	s, ok := subjectAt(p, file, offset)
	if !ok {
		return nil, ctx.Err()
	}
	mentions := p.Find(file, s.target).Mentions
	if len(s.steps) > 0 {
		bases := slices.CompactFunc(mentions, func(a, b mention.Mention) bool { return a.Path == b.Path })
		mentions = nil
		for _, base := range bases {
			mentions = append(mentions, s.in(p, p.Open(base.Path))...)
		}
	}
	return asReferences(mentions), ctx.Err()
}

// Highlights returns the references that are in the same file.
func Highlights(ctx context.Context, snapshot *engine.Snapshot, path string, offset int) ([]Reference, error) {
	if source.IsPulumi(path) {
		return slices.DeleteFunc(pulumiReferences(snapshot.PulumiOf(path), path, offset), func(r Reference) bool { return r.Path != path }), nil
	}
	p := mention.NewProject(ctx, snapshot.WithFocus(path, offset))
	file := p.Open(path)
	s, ok := subjectAt(p, file, offset)
	if !ok {
		return nil, ctx.Err()
	}
	return asReferences(s.in(p, file)), ctx.Err()
}

func asReferences(mentions []mention.Mention) []Reference {
	references := make([]Reference, len(mentions))
	for i, m := range mentions {
		references[i] = Reference{Location: m.Location, Declares: m.Role == mention.Declares, Sets: m.Role == mention.Sets}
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
	p := mention.NewProject(ctx, snapshot)
	file := p.Open(path)
	if file.Module == nil {
		return nil, ctx.Err()
	}
	var lenses []Lens
	var targets []mention.Target
	for _, decl := range file.Module.Decls {
		if decl.File.Path == path && decl.Kind < module.Check && !decl.Shadowed {
			targets = append(targets, mention.Target{Sort: mention.Declaration, Dir: file.Module.Dir, Address: decl.Address})
			lenses = append(lenses, Lens{Span: decl.NameAt().Span})
		}
	}
	counts := map[mention.Target]int{}
	for _, m := range p.Find(file, targets...).Mentions {
		if m.Role != mention.Declares {
			counts[m.Target]++
		}
	}
	for i, target := range targets {
		lenses[i].References = counts[target]
	}
	return lenses, ctx.Err()
}
