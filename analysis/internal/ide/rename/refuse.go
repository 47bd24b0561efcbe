package rename

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tfls/analysis/internal/dialect/jinja/template"
	"tfls/analysis/internal/engine"
	"tfls/analysis/internal/ide/xref"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// place formats a location for a message.
func (r *renaming) place(at syntax.Location) string {
	text := r.Open(at.Path).Text
	return fmt.Sprintf("%s:%d", r.relative(at.Path), 1+strings.Count(text[:min(at.Span.Start, len(text))], "\n"))
}

func (r *renaming) relative(path string) string {
	if relative, err := filepath.Rel(filepath.Dir(r.file.Path), path); err == nil {
		return filepath.ToSlash(relative)
	}
	return path
}

// isTemplated reports whether Jinja writes part of a file, or joins it to other folders' files.
func (r *renaming) isTemplated(file *engine.Inspection) bool {
	return r.Snapshot.Layout().IsTemplate(file.Path) && template.HasTags(file.Text) ||
		len(r.Snapshot.Layout().Leaves(filepath.Dir(file.Path))) > 0
}

func errTemplated(path string) error {
	return fmt.Errorf("%s is rendered by Jinja, which may use the name where tfls cannot see it", filepath.Base(path))
}

// checkFiles refuses where a use of the name may be out of sight.
func (r *renaming) checkFiles() error {
	for _, file := range r.found.Files {
		occurs := slices.ContainsFunc(r.found.Occurrences, func(m xref.Occurrence) bool { return m.Path == file.Path })
		belongs := file.HasModule() && file.Module.Dir == r.target.Dir
		if r.isTemplated(file) && (occurs || belongs || strings.Contains(file.Text, r.target.Name)) {
			return errTemplated(file.Path)
		}
		if occurs && r.target.Class == xref.Declaration && r.Snapshot.View.LinkTarget(file.Path) != "" {
			return fmt.Errorf("%s is a symbolic link, so other modules may share it", filepath.Base(file.Path))
		}
		if file.Partial && file.Text == "" && belongs {
			return fmt.Errorf("%s cannot be read", filepath.Base(file.Path))
		}
		if at, hidden := r.hiddenUse(file); hidden {
			return fmt.Errorf("fix the syntax error first: it hides a use of the name at %s", r.place(at))
		}
	}
	return nil
}

// hiddenUse finds the name in text that did not parse.
func (r *renaming) hiddenUse(file *engine.Inspection) (syntax.Location, bool) {
	if len(r.Snapshot.Parse(file.Path).Diagnostics) == 0 {
		return syntax.Location{}, false
	}
	word := regexp.MustCompile(`[\pL\pN_-]+`)
	for _, match := range word.FindAllStringIndex(file.Text, -1) {
		at := syntax.Location{Path: file.Path, Span: syntax.Span{Start: match[0], End: match[1]}}
		isHere := func(m xref.Occurrence) bool { return m.Location == at }
		if file.Text[match[0]:match[1]] != r.target.Name || slices.ContainsFunc(r.found.Occurrences, isHere) ||
			slices.ContainsFunc(r.found.Namesakes, isHere) {
			continue
		}
		if r.target.Class == xref.Loop && file.Template == nil && !r.at.Within.Span.Covers(at.Span) {
			continue
		}
		if isUnparsed(file, at.Span) {
			return at, true
		}
	}
	return syntax.Location{}, false
}

func isUnparsed(file *engine.Inspection, word syntax.Span) bool {
	nodes := syntax.PathTo(file.Root(), word.End-1)
	if len(nodes) == 0 {
		return true
	}
	switch node := nodes[len(nodes)-1].(type) {
	case *syntax.Body:
		line := file.Text[strings.LastIndexByte(file.Text[:word.Start], '\n')+1 : word.Start]
		line = strings.TrimSpace(line)
		return (node.Partial || file.Partial) && !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "//")
	case *syntax.Attribute:
		return !node.Name.Covers(word)
	case *syntax.GetAttr:
		return !node.Name.Covers(word)
	case *syntax.Literal, *syntax.Text, *syntax.Name, *syntax.Block:
		return false
	case *syntax.Bad:
		return true
	}
	// In the gaps of an expression, only a step of a reference is surely no comment.
	return word.Start > 0 && file.Text[word.Start-1] == '.'
}

// checkShared refuses a name that a test or an included file gives to two modules at once.
func (r *renaming) checkShared() error {
	for _, other := range r.found.Namesakes {
		shared := slices.ContainsFunc(r.found.Occurrences, func(m xref.Occurrence) bool { return m.Location == other.Location })
		if shared && other.Target.Class == xref.Declaration {
			return fmt.Errorf(
				"the name at %s also stands for %s of the module in %s",
				r.place(other.Location),
				other.Target.Address,
				filepath.Base(other.Target.Dir),
			)
		}
	}
	return nil
}

// checkCarriers refuses to rename an output that travels, inside its whole module, to where types do not follow.
func (r *renaming) checkCarriers() error {
	origins := flow{r, map[syntax.Expr]bool{}}
	for _, other := range r.found.Namesakes {
		if other.Target.Class != xref.External || !slices.Contains(r.found.Carriers, filepath.Dir(other.Path)) {
			continue
		}
		if other.Field() == nil && origins.mayHoldModule(r.Open(other.Path), other.Expr) {
			return fmt.Errorf("the module is used as a whole value, and the name at %s may or may not be its output", r.place(other.Location))
		}
	}
	for _, dir := range r.found.Carriers {
		var decls []*module.Decl
		for _, m := range r.ModulesIn(dir) {
			decls = append(decls, m.Decls...)
		}
		for _, decl := range decls {
			if at, hands := r.handsOn(decl); hands {
				return fmt.Errorf("the whole module is handed on at %s, where the output's name may matter", r.place(at))
			}
		}
	}
	return nil
}

// handsOn finds an input, a stack's output or a template's variables that hold the target output.
func (r *renaming) handsOn(decl *module.Decl) (at syntax.Location, found bool) {
	file, span := r.Open(decl.File.Path), decl.Span()
	// A stack's output has a declared type, which names the attributes that it keeps.
	converts := decl.Kind.IsCall() || decl.Kind == module.Output && decl.Language.IsStacks()
	if !converts && !strings.Contains(file.Text[span.Start:span.End], "template") {
		return at, false
	}
	facts := file.FactsAt(span.Start + 1)
	test := func(expr syntax.Expr) {
		if !found && r.holdsTarget(facts.Types[expr]) {
			at, found = syntax.Location{Path: file.Path, Span: expr.Range()}, true
		}
	}
	for call, function := range facts.Calls {
		if span.Covers(call.Span) && strings.HasPrefix(function.Name, "template") && len(call.Args) == 2 {
			test(call.Args[1])
		}
	}
	if converts {
		for _, attribute := range decl.Body.Attributes {
			if name := attribute.Name.Name; name != "for_each" && name != "depends_on" {
				test(attribute.Value)
			}
		}
	}
	return at, found
}

// holdsTarget reports whether any part of a type is the target output.
func (r *renaming) holdsTarget(t *types.Type) bool { return r.searchType(t, map[*types.Type]bool{}) }

func (r *renaming) searchType(t *types.Type, seen map[*types.Type]bool) bool {
	if t == nil || seen[t] || t.Label() != nil && t.Label().Schema != "" {
		return false
	}
	seen[t] = true
	if target, _ := r.Place(t.Field(r.target.Name)); target == r.target {
		return true
	}
	parts, _ := t.Items()
	if t.Kind() == types.Union {
		parts = t.Choices()
	} else if t.Kind() != types.Object && t.Kind() != types.Tuple {
		parts = append(slices.Clip(parts), t.Elem())
	}
	fields, _ := t.Fields()
	return slices.ContainsFunc(parts, func(part *types.Type) bool { return r.searchType(part, seen) }) ||
		slices.ContainsFunc(fields, func(field types.Field) bool { return r.searchType(field.Type, seen) })
}
