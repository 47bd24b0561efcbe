package navigate

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/internal/engine"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/ide/docurl"
	"tfls/analysis/internal/ide/xref"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
)

// Link leads from a span to a web page, a file, or both.
type Link struct {
	Span      syntax.Span
	URL, Path string
}

// Links returns a file's links, in order: to the pages of providers and their types, to modules, and to the files that it reads.
func Links(ctx context.Context, snapshot *engine.Snapshot, path string) ([]Link, error) {
	p := xref.NewProject(ctx, snapshot)
	return links(p, p.Open(path), func(syntax.Span) bool { return true }), ctx.Err()
}

type linker struct {
	*xref.Project
	file  *engine.Inspection
	found []Link
}

// links returns the links in the top-level blocks that a test of their span picks.
func links(p *xref.Project, file *engine.Inspection, wants func(syntax.Span) bool) []Link {
	if !file.HasModule() {
		return nil
	}
	l := &linker{Project: p, file: file}
	for _, block := range file.Body.Blocks {
		if wants(block.Span) {
			l.block(block)
			l.files(block)
		}
	}
	for _, attribute := range file.Body.Attributes {
		if wants(attribute.Span) {
			l.files(attribute)
		}
	}
	slices.SortFunc(l.found, func(a, b Link) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	return slices.CompactFunc(l.found, func(a, b Link) bool { return a.Span == b.Span })
}

func (l *linker) add(span syntax.Span, url, path string) {
	if url != "" || path != "" {
		l.found = append(l.found, Link{xref.Unquoted(l.file.Text, span), url, path})
	}
}

func (l *linker) block(block *syntax.Block) {
	m := l.file.Module
	_, address := xref.OwnerOf(l.file.Path, block)
	switch decl := m.Lookup(address); {
	case m.Language.IsTerragrunt():
		l.terragruntPaths(block)
	case l.file.Role == source.Test:
		if other := block.Body.Block("module"); other != nil {
			l.moduleSource(other.Body, "")
		}
	case address.Kind == module.Call:
		l.moduleSource(block.Body, l.Child(xref.Target{Class: xref.Declaration, Dir: m.Dir, Address: address}))
	case m.Language == lang.Stack && m.Language.KindOf(block.Type.Name).IsCall():
		l.stackSource(m.DeclOf(m.Language.KindOf(block.Type.Name), block))
	case m.Language.KindOf(block.Type.Name) == lang.RequirementsKind:
		l.requirements(l.file.Body)
	case decl != nil && decl.Provider != nil:
		l.add(block.Labels[0].Span, docurl.Provided(decl.Provider, m.Flavor, decl.Kind, decl.Type), "")
	case block.Type.Name == "terraform":
		l.requirements(block.Body)
	}
}

// files links the paths that functions read. Where one call gives another its path, the inner one has the link.
func (l *linker) files(top syntax.Node) {
	isTerragrunt := l.file.Module.Language.IsTerragrunt()
	span := top.Range()
	if !isTerragrunt && l.file.Dialect == syntax.Native && !strings.Contains(l.file.Text[span.Start:span.End], "file") {
		return
	}
	syntax.Walk(top, func(node syntax.Node) bool {
		call, ok := node.(*syntax.Call)
		if !ok || !isTerragrunt && !strings.Contains(call.Name.Name, "file") {
			return true
		}
		if path := l.file.FactsAt(call.Start).Files[call]; len(call.Args) == 0 {
			l.add(call.Span, "", path)
		} else if inner, _ := call.Args[0].(*syntax.Call); l.file.Facts.Files[inner] != path {
			l.add(call.Args[0].Range(), "", path)
		}
		return true
	})
}

func (l *linker) moduleSource(call *syntax.Body, dir string) {
	attribute, from := call.Attribute("source"), module.StringArgument(call, "source")
	if attribute == nil {
		return
	}
	if dir == "" && source.IsLocal(from) {
		dir = l.Snapshot.View.LocalDir(l.file.Module.Dir, from)
	}
	l.add(attribute.Value.Range(), docurl.Module(from, module.StringArgument(call, "version"), l.file.Module.Flavor), l.mainFile(dir))
}

// stackSource links the source of a component or an embedded stack, which may be nil.
func (l *linker) stackSource(call *module.Decl) {
	switch {
	case call == nil || call.Body.Attribute("source") == nil:
	case call.CallsStack():
		l.add(call.Body.Attribute("source").Value.Range(), "", l.Callee(l.file.Module, call))
	default:
		l.moduleSource(call.Body, l.Callee(l.file.Module, call))
	}
}

// mainFile returns the file that stands for a module, as editors cannot open a folder.
func (l *linker) mainFile(dir string) string {
	if dir == "" {
		return ""
	}
	// After a keystroke, this spares listing each of a hundred installed modules.
	if path := filepath.Join(dir, "main.tf"); l.file.Module.Flavor != lang.OpenTofu && l.Snapshot.View.Exists(path) {
		return path
	}
	names, _ := l.Snapshot.View.List(dir)
	names = engine.Active(names, source.Config, l.file.Module.Flavor)
	if len(names) == 0 {
		return ""
	}
	return filepath.Join(dir, names[max(0, slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(name, "main.") }))])
}

func (l *linker) requirements(settings *syntax.Body) {
	for _, block := range settings.Blocks {
		if block.Type.Name != "required_providers" {
			continue
		}
		for _, entry := range block.Body.Attributes {
			span := entry.Name.Span
			if object, ok := entry.Value.(*syntax.Object); ok {
				for _, item := range object.Items {
					if key, _ := syntax.StringOf(item.Key); key == "source" {
						span = item.Value.Range()
					}
				}
			}
			l.add(span, docurl.Provided(l.file.Module.Providers[entry.Name.Name], l.file.Module.Flavor, module.ProviderConfig, ""), "")
		}
	}
}
