package refactor

import (
	"fmt"
	"path/filepath"
	"slices"

	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/ide/xref"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
)

// reference is one reference in a module, and where it stands.
type reference struct {
	resolve.Reference
	rest  []syntax.Expr // the steps after the address
	file  *syntax.File
	nodes []syntax.Node // from the top of the file down to its root
	place resolve.Place
}

// referencesIn lists those in all of a module's files, in order.
func referencesIn(m *module.Module) (all []reference) {
	for _, file := range m.Files {
		top := resolve.Top(m, file, nil).WithoutSchemas()
		top.EachReference(file.Path, file.Body, func(r resolve.Reference, rest []syntax.Expr) {
			nodes := syntax.PathTo(file.Body, r.Root.Start+1)
			found := reference{Reference: r, rest: rest, file: file, nodes: nodes, place: top.At(nodes)}
			if !slices.Contains(notExpressions, found.use()) {
				all = append(all, found)
			}
		})
	}
	return all
}

// notExpressions are the uses in which what looks like a reference names a provider, an attribute or a type.
var notExpressions = []lang.Use{lang.ProviderRef, lang.ProviderMap, lang.Requirement, lang.OwnPaths, lang.TypeExpr, lang.Keyword, lang.Keywords}

// use says how Terraform reads the argument that holds the reference.
func (r reference) use() lang.Use {
	if r.place.Arg == nil {
		return lang.Value
	}
	return r.place.Arg.Use
}

// owner returns the declaration that holds the reference, or nil.
func (r reference) owner() *module.Decl { return r.place.Decl }

// whole covers the address and all its steps.
func (r reference) whole() syntax.Span {
	if len(r.rest) == 0 {
		return r.Span()
	}
	return r.rest[len(r.rest)-1].Range()
}

// attribute returns the step right after the address if that reads an attribute, or nil.
func (r reference) attribute() *syntax.GetAttr {
	if len(r.rest) == 0 {
		return nil
	}
	step, _ := r.rest[0].(*syntax.GetAttr)
	return step
}

// reads reports whether the reference is to an attribute of one of the language's own objects, such as path.module.
func (r reference) reads(object, attribute string) bool {
	return r.Meaning == resolve.Object && r.Root.Name == object && r.attribute() != nil && r.attribute().Name.Name == attribute
}

// around returns the node that directly holds the one with a span, or nil.
func (r reference) around(span syntax.Span) syntax.Node {
	for i, node := range slices.Backward(r.nodes) {
		if node.Range() == span && i > 0 {
			return r.nodes[i-1]
		}
	}
	return nil
}

// isAddress reports whether the reference is the address in a moved, import or removed block, and not a key within it.
func (r reference) isAddress() bool {
	return r.use() == lang.Address && astutil.Is[*syntax.Attribute](r.around(r.whole()))
}

func (s *selection) placeOf(r reference) string { return s.place(r.file.Path, r.Root.Start) }

// checkNative refuses to rewrite a reference that is written in JSON.
func (s *selection) checkNative(r reference) error {
	if r.file.Dialect != syntax.Native {
		return fmt.Errorf("%s is used in JSON, at %s: convert that file first", r.Address, s.placeOf(r))
	}
	return nil
}

// checkOutsideUses refuses a declaration that a test or a calling module names. Their moved blocks still hold, as moves chain.
func (s *selection) checkOutsideUses() error {
	var targets []xref.Target
	for _, decl := range s.decls {
		targets = append(targets, xref.TargetOf(s.module, decl))
	}
	for _, use := range s.Find(s.Open(s.file.Path), targets...).Occurrences {
		isOwn := filepath.Dir(use.Path) == s.module.Dir && source.KindOf(filepath.Base(use.Path)).Role == source.Config
		if !isOwn && use.Role != xref.Moved {
			return fmt.Errorf("%s is named outside the module, at %s", use.Target.Address, s.place(use.Path, use.Span.Start))
		}
	}
	return nil
}

// dependencies holds the declarations that each one refers to.
type dependencies map[*module.Decl][]*module.Decl

func dependenciesOf(m *module.Module, references []reference) dependencies {
	graph := dependencies{}
	for _, r := range references {
		if r.Decl != nil && r.owner() != nil {
			graph[r.owner()] = append(graph[r.owner()], r.Decl)
		}
	}
	// A resource waits for its provider's configuration, and a call for that of any provider.
	for _, provider := range m.Decls {
		if provider.Kind != module.ProviderConfig {
			continue
		}
		for _, decl := range m.Decls {
			if decl.Kind == module.Call || decl.Kind.HasType() && decl.Provider == provider.Provider {
				graph[decl] = append(graph[decl], provider)
			}
		}
	}
	return graph
}

// from returns all that some declarations depend on, at any depth.
func (graph dependencies) from(starts ...*module.Decl) map[*module.Decl]bool {
	reached := map[*module.Decl]bool{}
	for queue := slices.Clone(starts); len(queue) > 0; queue = queue[1:] {
		for _, next := range graph[queue[0]] {
			if !reached[next] {
				reached[next] = true
				queue = append(queue, next)
			}
		}
	}
	return reached
}

// isRepeated reports whether a declaration may have any number of instances other than one.
func isRepeated(decl *module.Decl) bool {
	if decl.Body == nil {
		return false
	}
	lifecycle := decl.Body.Block("lifecycle")
	return decl.Body.Attribute("count") != nil || decl.Body.Attribute("for_each") != nil ||
		lifecycle != nil && lifecycle.Body.Attribute("enabled") != nil
}
