package check

import (
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/internal/dialect/terragrunt"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// Outline returns the unit's source, dependencies and generated files. It leaves Files to the host, which opens them.
func (t *Terragrunt) Outline() *terragrunt.Outline {
	outline := &terragrunt.Outline{Source: t.Source(), Dependencies: t.dependencyDirs(), Uncertain: t.open || t.hooksMayWrite()}
	t.addGenerated(outline)
	for _, c := range t.Checkers() {
		if c != t.Own {
			outline.Includes = append(outline.Includes, c.Module.ID)
		}
		for _, decl := range c.Module.Decls {
			if span := decl.Span(); strings.Contains(decl.File.Text[span.Start:span.End], "read_terragrunt_config") {
				c.body(decl)
			}
		}
	}
	return outline
}

// Source says where the unit's module is.
func (t *Terragrunt) Source() terragrunt.Source {
	blocks := t.blocks("terraform")
	block, found := setter(blocks, "source")
	if !found || block.value("source") == nil {
		return terragrunt.Source{Own: !t.open && !slices.ContainsFunc(blocks, func(b written) bool { return b.body.Partial })}
	}
	expr := block.body.Attribute("source").Value
	chosen := block.evaluator().sourceOf(expr, 0)
	if versioned, found := setter(blocks, "version"); found && chosen.Version == "" {
		chosen.Version = module.StringArgument(versioned.body, "version")
	}
	chosen.At = block.at(expr.Range())
	return chosen
}

// sourceOf reads a source. Where the environment chooses among several, it takes a local one, as that can be seen.
func (c *evaluator) sourceOf(expr syntax.Expr, depth int) terragrunt.Source {
	t, value := c.Terragrunt, c.eval(expr)
	if text, known := value.AsString(); known || depth > limit.TerragruntDepth {
		return terragrunt.ParseSource(text, t.Dir)
	}
	switch expr := unwrap(expr).(type) {
	case *syntax.Conditional:
		branches := []syntax.Expr{expr.Then, expr.Else}
		if truth, known := c.eval(expr.Condition).AsBool(); known && truth {
			branches = branches[:1]
		} else if known {
			branches = branches[1:]
		}
		for _, branch := range branches {
			if chosen := c.sourceOf(branch, depth+limit.TerragruntDepth/4); chosen.Dir != "" && c.Host.Exists(chosen.Dir) {
				return chosen
			}
		}
	case *syntax.GetAttr:
		if r, rest := c.scope.ResolveExpr(expr); r.Decl != nil && r.Decl.Kind == module.Local && len(rest) == 0 {
			return c.sourceOf(r.Decl.Attribute.Value, depth+1)
		}
	case *syntax.Template:
		return c.guessSource(expr)
	}
	return terragrunt.Source{}
}

// guessSource looks above the unit for a module whose path ends as a template does.
func (c *evaluator) guessSource(template *syntax.Template) terragrunt.Source {
	end := ""
	for _, part := range slices.Backward(template.Parts) {
		text, known := c.templatePart(part)
		if !known {
			break
		}
		end = text + end
	}
	end, _, _ = strings.Cut(end, "?")
	if strings.Trim(end, "/.") == "" {
		return terragrunt.Source{}
	}
	for below, dir := "", filepath.Dir(c.Terragrunt.Path); dir != below; below, dir = dir, filepath.Dir(dir) {
		if path := filepath.Join(dir, end); c.Terragrunt.host.IsDir(path) {
			return terragrunt.Source{Dir: path, Guessed: true}
		}
	}
	return terragrunt.Source{}
}

// templatePart returns the text of one part of a template, if it is known.
func (c *evaluator) templatePart(part syntax.Expr) (string, bool) {
	return c.template(&syntax.Template{Parts: []syntax.Expr{part}}).AsString()
}

// dependencyDirs lists the units that are certain to run first.
func (t *Terragrunt) dependencyDirs() (found []terragrunt.Dependency) {
	add := func(value *types.Type, at syntax.Location) {
		if dir := t.locate(value); dir != "" {
			found = append(found, terragrunt.Dependency{Dir: dir, At: at})
		}
	}
	for _, name := range t.sharedNames(t.Own, lang.DependencyKind) {
		blocks := t.sharedDeclarations(t.Own, module.Address{Kind: lang.DependencyKind, Name: name})
		if block, isSet := setter(blocks, "config_path"); isSet {
			// A dependency that may be disabled is still read, but has no place, so it closes no cycle.
			var at syntax.Location
			if isEnabled(blocks) {
				at = block.at(block.body.Attribute("config_path").Value.Range())
			}
			add(block.value("config_path"), at)
		}
	}
	for _, block := range t.blocks("dependencies") {
		if paths := block.value("paths"); paths != nil {
			items, _ := paths.Items()
			for i, item := range items {
				add(item, block.at(narrow(block.body.Attribute("paths").Value, []types.Step{{Index: i}}).Range()))
			}
		}
	}
	return found
}

// readOnlyPrograms are those that hooks often run, and that write no configuration.
var readOnlyPrograms = strings.Fields("echo printf true sleep terraform tofu tflint tfsec trivy checkov infracost conftest")

// hooksMayWrite reports whether a hook that runs before the plan may add files to the module.
func (t *Terragrunt) hooksMayWrite() bool {
	for _, block := range t.blocks("terraform") {
		for _, hook := range block.body.Blocks {
			inner := written{block.checker, block.decl, hook.Body}
			if hook.Type.Name != "before_hook" && hook.Type.Name != "after_hook" {
				continue
			}
			commands, allCommands := constantStrings(inner.value("commands"))
			isLate := hook.Type.Name == "after_hook" && allCommands && !slices.ContainsFunc(commands, func(command string) bool {
				return strings.HasPrefix(command, "init") || strings.Contains(command, "read-config")
			})
			words, _ := constantStrings(inner.value("execute"))
			if !isLate && (len(words) == 0 || !slices.Contains(readOnlyPrograms, words[0])) {
				return true
			}
		}
	}
	return false
}

// constantStrings returns the elements of a list, with a placeholder for each that is not known. The list may be nil.
func constantStrings(list *types.Type) (texts []string, all bool) {
	if list == nil {
		return nil, true
	}
	items, all := list.Items()
	for _, item := range items {
		text, known := item.AsString()
		if !known {
			text, all = terragrunt.Placeholder, false
		}
		texts = append(texts, text)
	}
	return texts, all
}

// addGenerated adds the files of the generate blocks, and of the argument that can stand for them.
func (t *Terragrunt) addGenerated(outline *terragrunt.Outline) {
	seen := map[string]bool{}
	outline.Generators = map[string]syntax.Location{}
	for _, file := range slices.Backward(t.layers) {
		if decl := file.topArgument("generate"); decl != nil {
			fields, all := file.TypeOf(decl).Fields()
			outline.Uncertain = outline.Uncertain || !all
			for _, field := range fields {
				if !seen[field.Name] {
					seen[field.Name] = true
					addGeneratedFile(outline, generatorOf(field.Type), decl.NameAt())
				}
			}
		}
		for _, block := range t.blocks("generate") {
			if block.checker == file.Checker && !seen[block.decl.Name] {
				seen[block.decl.Name] = true
				addGeneratedFile(outline, block.generator(), block.decl.NameAt())
				outline.Fragments = append(outline.Fragments, block.fragments()...)
			}
		}
	}
}

// generator is what a generate block says. Its path and text are empty if they are not known.
type generator struct {
	path, text, ifExists string
	// disabled and enabled are both false if that is not known. complete is false if text may be missing.
	disabled, enabled, complete bool
}

func generatorOf(object *types.Type) generator {
	textOf := func(name string) (string, bool) {
		value, _ := types.Attr(object, name)
		return value.AsString()
	}
	var g generator
	g.path, _ = textOf("path")
	g.ifExists, _ = textOf("if_exists")
	g.text, g.complete = textOf("contents")
	g.enabled = true
	if disable := object.Field("disable"); disable != nil {
		truth, known := disable.Type.AsBool()
		g.disabled, g.enabled = known && truth, known && !truth
	}
	return g
}

func (w written) generator() generator {
	g := generator{disabled: w.is("disable", true, false), enabled: w.isOff("disable")}
	path, ifExists, contents := w.value("path"), w.value("if_exists"), w.body.Attribute("contents")
	if path == nil || ifExists == nil || contents == nil {
		return g
	}
	g.path, _ = path.AsString()
	g.ifExists, _ = ifExists.AsString()
	c := w.evaluator()
	template, isTemplate := contents.Value.(*syntax.Template)
	if !isTemplate || template.Lone {
		g.text, g.complete = c.eval(contents.Value).AsString()
		return g
	}
	var text strings.Builder
	g.complete = true
	for _, part := range template.Parts {
		switch part := part.(type) {
		case *syntax.Text:
			text.WriteString(part.Value)
		case *syntax.TemplateIf, *syntax.TemplateFor:
			piece, known := c.templatePart(part)
			g.complete = g.complete && known
			text.WriteString(piece)
		default:
			piece, known := c.templatePart(part)
			if !known {
				piece = terragrunt.Placeholder
			}
			text.WriteString(piece)
		}
	}
	g.text = text.String()
	return g
}

// fragments returns the configuration files that a generate block may read its text from.
func (w written) fragments() (paths []string) {
	syntax.Walk(w.body, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.Call); ok && len(call.Args) > 0 && (call.Name.Name == "file" || call.Name.Name == "templatefile") {
			text, _ := w.evaluator().eval(call.Args[0]).AsString()
			if source.KindOf(filepath.Base(text)).Role == source.Config {
				paths = append(paths, terragrunt.Locate(w.checker.Module.Dir, text))
			}
		}
		return true
	})
	return paths
}

func addGeneratedFile(outline *terragrunt.Outline, g generator, at syntax.Location) {
	file := terragrunt.File{Name: filepath.Clean(g.path), Yields: g.ifExists == "skip"}
	switch role := source.KindOf(file.Name).Role; {
	case g.disabled:
		return
	case g.path == "":
		outline.Uncertain = true
		return
	case role == source.Config && filepath.Dir(file.Name) == ".":
		reduced, complete := terragrunt.Reduce(file.Name, g.text)
		file.Unknown = reduced == "" && (!complete || !g.complete)
		file.Text, outline.Uncertain = reduced, outline.Uncertain || !complete || !g.complete || !g.enabled
	case role == source.Variables && g.complete:
		file.Text = g.text
	}
	outline.Generated, outline.Generators[file.Name] = append(outline.Generated, file), at
}

// StackMember is a unit or stack block of a stack file.
type StackMember struct {
	Source terragrunt.Source
	// Site is where the copy runs. Its path is left to the caller.
	Site    terragrunt.Site
	IsStack bool
	At      syntax.Location
}

// Members lists the templates that a stack file copies.
func (t *Terragrunt) Members() (members []StackMember) {
	for _, decl := range t.Own.Module.Decls {
		if decl.Kind == lang.UnitKind || decl.Kind == lang.SubstackKind {
			members = append(members, t.member(decl))
		}
	}
	return members
}

func (t *Terragrunt) member(decl *module.Decl) StackMember {
	block := written{t.Own, decl, decl.Body}
	member := StackMember{IsStack: decl.Kind == lang.SubstackKind, At: decl.NameAt()}
	member.Site = terragrunt.Site{Values: block.value("values"), Template: true, Extended: decl.Body.Block("autoinclude") != nil}
	from, to := block.value("source"), block.value("path")
	if from == nil || to == nil || !block.is("enabled", true, true) {
		return member
	}
	if text, known := from.AsString(); known {
		member.Source = terragrunt.ParseSource(text, t.Dir)
		member.Source.At = block.at(decl.Body.Attribute("source").Value.Range())
	}
	path, known := to.AsString()
	switch {
	case !known || t.Dir == "":
	case block.isOff("no_dot_terragrunt_stack"):
		member.Site.Dir = filepath.Join(t.Dir, terragrunt.StackFolder, path)
	case block.is("no_dot_terragrunt_stack", true, false):
		member.Site.Dir = filepath.Join(t.Dir, path)
	}
	member.Site.Original = member.Site.Dir
	return member
}
