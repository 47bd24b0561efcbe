// Package navigate answers where things are: definitions, references, symbols, links and dependants.
package navigate

import (
	"context"
	"slices"

	"tfls/analysis/internal/engine"
	"tfls/analysis/internal/files/data"
	"tfls/analysis/internal/ide/xref"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// Definition is a place that a name leads to.
type Definition struct {
	syntax.Location             // the name there
	Whole           syntax.Span // all that it declares
	Origin          syntax.Span // what leads to it, under the cursor
}

// Definitions returns where the name at an offset is declared. A module's source and a file's path lead to that file.
func Definitions(ctx context.Context, snapshot *engine.Snapshot, path string, offset int) ([]Definition, error) {
	p := xref.NewProject(ctx, snapshot.WithFocus(path, offset))
	file := p.Open(path)
	var found []Definition
	for _, m := range p.AllAt(file, offset) {
		definitions := keysInEnvironments(p, file, m)
		if len(definitions) == 0 {
			definitions = definitionsOf(p, m)
		}
		for _, definition := range definitions {
			definition.Origin = m.Reach
			if !slices.Contains(found, definition) {
				found = append(found, definition)
			}
		}
	}
	if len(found) == 0 {
		for _, link := range links(p, file, func(span syntax.Span) bool { return span.Touches(offset) }) {
			if link.Path != "" && link.Span.Touches(offset) {
				found = append(found, Definition{Location: syntax.Location{Path: link.Path}, Origin: link.Span})
			}
		}
	}
	return found, ctx.Err()
}

// keysInEnvironments finds a key in the data file that each environment reads, where the general check cannot tell which that is.
func keysInEnvironments(p *xref.Project, file *engine.Inspection, m xref.Occurrence) (found []Definition) {
	access, ok := m.Expr.(*syntax.GetAttr)
	if !ok || m.Holder == nil || m.Holder.Kind() != types.Unknown {
		return nil
	}
	for _, holder := range p.SiteAt(file, m.Span.Start).InEnvironments(access.Source) {
		m.Holder = holder
		if data.IsKey(m.Field()) {
			found = append(found, definitionsOf(p, m)...)
		}
	}
	return found
}

func definitionsOf(p *xref.Project, m xref.Occurrence) (found []Definition) {
	if field := m.Field(); data.IsKey(field) {
		path := field.Site.Owner.Path
		text, _ := p.Snapshot.View.Read(path) // the checker has just read it
		key := data.KeyOf(field, text)
		return []Definition{{Location: syntax.Location{Path: path, Span: key}, Whole: key}}
	}
	target := m.Target
	if target.Class == xref.External {
		if setting, ok := settingOf(p, m); ok {
			return []Definition{setting}
		}
		target = m.Base
	}
	if target.Class != xref.Declaration {
		if target.Class == 0 {
			return nil
		}
		return []Definition{{Location: target.At, Whole: target.At.Span}}
	}
	if decl := p.Lookup(target); decl != nil {
		if at, isGenerated := p.Snapshot.GeneratorOf(decl); isGenerated {
			return []Definition{{Location: at, Whole: at.Span}}
		}
	}
	for _, declares := range p.Declarations(target) {
		whole := declares.Within.Span
		if !whole.Covers(declares.Span) {
			whole = declares.Span
		}
		found = append(found, Definition{Location: declares.Location, Whole: whole})
	}
	return found
}

// settingOf finds the argument or nested block that sets the attribute of a resource that a path reads.
func settingOf(p *xref.Project, m xref.Occurrence) (setting Definition, found bool) {
	decl := p.Lookup(m.Base)
	if decl == nil || !decl.Kind.HasType() {
		return setting, false
	}
	steps, body, file := m.Steps, decl.Body, decl.File
	if len(steps) > 0 && body.Attribute("for_each") != nil && body.Attribute(steps[0]) == nil && body.Block(steps[0]) == nil {
		steps = steps[1:] // an instance's key
	}
	for _, step := range steps {
		if attribute := body.Attribute(step); attribute != nil {
			at := syntax.Location{Path: decl.FileOf(attribute, file).Path, Span: attribute.Name.Span}
			return Definition{Location: at, Whole: attribute.Span}, true
		}
		block := body.Block(step)
		if block == nil {
			break
		}
		body, file, found = block.Body, decl.FileOf(block, file), true
		setting = Definition{Location: syntax.Location{Path: file.Path, Span: block.Type.Span}, Whole: block.Type.Span}
	}
	return setting, found
}
