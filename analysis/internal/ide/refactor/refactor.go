// Package refactor restructures a configuration so that its plan stays the same.
// Each refactoring refuses, with the reason, where it cannot be sure of that.
package refactor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/ide/action"
	"tfls/analysis/internal/ide/edit"
	"tfls/analysis/internal/ide/xref"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/internal/parse/format"
	"tfls/analysis/syntax"
)

// Actions offers the refactorings of the selected blocks. Each is worked out, or refused, only once it is picked.
func Actions(ctx context.Context, request *action.Request) (actions []action.Action) {
	if !request.Wants(action.Move) && !request.Wants(action.Rewrite) {
		return nil
	}
	s := selectionAt(ctx, request)
	if s == nil {
		return nil
	}
	offer := func(kind action.Kind, title string, work func(*selection) (action.Change, error)) {
		actions = append(actions, action.Action{Title: title, Kind: kind, Later: func(ctx context.Context) (action.Change, error) {
			later := *s
			later.Project = xref.NewProject(ctx, s.Snapshot)
			if err := later.checkEditable(s.module); err != nil {
				return action.Change{}, err
			}
			change, err := work(&later)
			return change, cmp.Or(ctx.Err(), err)
		}})
	}
	if s.counted() != nil {
		offer(action.Rewrite, "Turn count into for_each", (*selection).countToForEach)
	}
	if !s.isWhole {
		return actions
	}
	if slices.ContainsFunc(s.decls, func(decl *module.Decl) bool { return isMovable(decl) && decl.Kind != module.Local }) {
		name := s.newModuleName()
		offer(action.Move, "Move to a new module in "+modulesFolder+name, func(s *selection) (action.Change, error) {
			return s.moveToNewModule(name)
		})
		for _, call := range s.localCalls() {
			offer(action.Move, "Move into "+call.String(), func(s *selection) (action.Change, error) { return s.moveIntoCall(call) })
		}
	}
	for _, name := range s.otherFiles() {
		offer(action.Move, "Move to "+name, func(s *selection) (action.Change, error) { return s.moveToFile(name) })
	}
	return actions
}

// mostDestinations bounds the modules, and the files, that a menu offers.
const mostDestinations = 8

// selection is a run of top-level blocks in one file.
type selection struct {
	*xref.Project
	module *module.Module
	file   *syntax.File
	blocks []*syntax.Block
	decls  []*module.Decl // that the blocks declare or override
	// isWhole is false for a cursor on a count argument, which selects its block only for turning that into for_each.
	isWhole bool
}

// selectionAt takes the blocks that lie wholly in the request's span, or the one whose header holds it. It is nil if there are none.
func selectionAt(ctx context.Context, request *action.Request) *selection {
	if source.KindOf(filepath.Base(request.Path)).Role != source.Config || request.Snapshot.IsReadOnly(request.Path) {
		return nil
	}
	project := xref.NewProject(ctx, request.Snapshot)
	file := project.Open(request.Path)
	if !file.HasModule() || file.Dialect != syntax.Native {
		return nil
	}
	s := &selection{Project: project, module: file.Module, file: file.File, isWhole: true}
	for _, block := range file.Body.Blocks {
		header, count := syntax.Span{Start: block.Start, End: block.Body.Start + 1}, block.Body.Attribute("count")
		switch {
		case request.Span.Covers(block.Span) || header.Covers(request.Span):
			s.blocks = append(s.blocks, block)
		case count != nil && count.Covers(request.Span):
			s.blocks, s.isWhole = append(s.blocks, block), false
		case request.Span.Start < block.End && block.Start < request.Span.End:
			return nil
		}
	}
	if len(s.blocks) == 0 {
		return nil
	}
	s.decls = s.module.DeclsAt(s.file, syntax.Span{Start: s.blocks[0].Start, End: s.blocks[len(s.blocks)-1].End})
	return s
}

// span covers the blocks, with the comments right above the first and beside the last.
func (s *selection) span() syntax.Span {
	return syntax.Span{Start: edit.AboveComments(s.file, s.blocks[0]), End: edit.LineEnd(s.file.Text, s.blocks[len(s.blocks)-1].End)}
}

// checkEditable refuses a module of which some part is out of sight or shared.
func (s *selection) checkEditable(m *module.Module) error {
	switch {
	case m.Legacy:
		return errors.New("the module is for Terraform 0.11: run tfls upgrade first")
	case m.Templates != nil:
		return errors.New("the module is rendered by Jinja, which may use its names where tfls cannot see them")
	case m.Broken || m.Partial:
		return fmt.Errorf("fix the syntax errors in %s first", filepath.Base(m.Dir))
	}
	for _, decl := range s.decls {
		if decl.Shadowed {
			return fmt.Errorf("%s is declared twice", decl.Address)
		}
	}
	return nil
}

// checkAllVisible refuses a module in which Terraform may see references that tfls does not.
func (s *selection) checkAllVisible(m *module.Module) error {
	if m.Generated {
		return fmt.Errorf("another tool adds files to %s, which may refer to what would change", filepath.Base(m.Dir))
	}
	for _, path := range s.hiddenFiles(m) {
		hidden := s.Snapshot.Parse(path).File
		// Libraries keep a twin of their terraform block for the other tool's version, which changes nothing here.
		differs := func(block *syntax.Block) bool {
			providers := block.Body.Block("required_providers")
			isShared := func(file *syntax.File) bool { return strings.Contains(file.Text, astutil.TextOf(hidden, providers)) }
			return block.Type.Name != "terraform" || providers != nil && !slices.ContainsFunc(m.Files, isShared)
		}
		if hidden.Partial || slices.ContainsFunc(hidden.Body.Blocks, differs) {
			return fmt.Errorf("%s is read by only one of Terraform and OpenTofu, so the module has two forms", filepath.Base(path))
		}
	}
	return nil
}

// hiddenFiles returns the paths of the files in a module's folder that only the other tool reads.
func (s *selection) hiddenFiles(m *module.Module) (paths []string) {
	names, _ := s.Snapshot.View.List(m.Dir)
	for _, name := range names {
		isRead := func(file *syntax.File) bool { return filepath.Base(file.Path) == name }
		if source.KindOf(name).Role == source.Config && !slices.ContainsFunc(m.Files, isRead) {
			paths = append(paths, filepath.Join(m.Dir, name))
		}
	}
	return paths
}

// twinOf returns the name of the file that OpenTofu reads in place of one, or that Terraform does, or "".
func (s *selection) twinOf(path string) string {
	dir, name := filepath.Dir(path), filepath.Base(path)
	kind := source.KindOf(name)
	for _, other := range lang.Config.Files {
		twin := strings.TrimSuffix(name, kind.Suffix) + other.Suffix
		if (other.Hides == kind.Suffix || other.Suffix == kind.Hides) && s.Snapshot.View.Has(dir, twin) {
			return twin
		}
	}
	return ""
}

// checkHistory refuses to change the address of anything in the state unless a moved block can record that.
func (s *selection) checkHistory() error {
	for _, decl := range s.decls {
		switch {
		case len(decl.Overrides) > 0:
			return fmt.Errorf("%s is overridden in %s", decl.Address, filepath.Base(decl.Final().File.Path))
		case hasState(decl) && !s.module.Has(lang.Module.Blocks["moved"].Releases):
			return fmt.Errorf("the module is for a Terraform older than 1.1, which has no moved blocks, so it would destroy %s", decl.Address)
		}
	}
	return nil
}

func hasState(decl *module.Decl) bool {
	return decl.Kind == module.Resource || decl.Kind == module.Call
}

func movedBlock(from, to string) string {
	return fmt.Sprintf("moved {\n  from = %s\n  to   = %s\n}", from, to)
}

// place formats a location for a message.
func (s *selection) place(path string, offset int) string {
	text, _ := s.Snapshot.View.Read(path)
	return placeFrom(s.module.Dir, path, text, offset)
}

func placeFrom(dir, path, text string, offset int) string {
	if relative, err := filepath.Rel(dir, path); err == nil {
		path = filepath.ToSlash(relative)
	}
	return path + ":" + strconv.Itoa(1+strings.Count(text[:min(offset, len(text))], "\n"))
}

// finish aligns a change, makes it in a snapshot of its own, and refuses it if the module or the child gains an error or a warning.
// The child is the folder of a module that the selection's own calls, or "".
func (s *selection) finish(change action.Change, child string) (action.Change, error) {
	view := s.Snapshot.View
	if err := s.checkFiles(change); err != nil {
		return action.Change{}, err
	}
	change.Edits = format.Realign(change.Edits, func(path string) *syntax.File { return s.Open(path).File })
	texts := edit.Texts(view, change.Edits)
	for _, file := range change.Files {
		texts[file.Path] = file.Text
	}
	changed, dirs := s.Snapshot.WithTexts(texts), []string{s.module.Dir}
	if child != "" {
		changed, dirs = changed.WithIndex(s.Snapshot.IndexFor(s.module.Dir).WithCall(s.module.Dir, child)), append(dirs, child)
	}
	var before, after []diag.Diagnostic
	for _, dir := range dirs {
		if view.HasModule(dir) {
			report, err := s.Snapshot.Check(s.Ctx, dir)
			if err != nil {
				return action.Change{}, err
			}
			before = append(before, report.Diagnostics...)
		}
		report, err := changed.Check(s.Ctx, dir)
		if err != nil {
			return action.Change{}, err
		}
		after = append(after, report.Diagnostics...)
	}
	if added := edit.NewFindings(before, after); len(added) > 0 {
		return action.Change{}, fmt.Errorf("the result would have a new %s: %s", added[0].Severity, added[0].Summary)
	}
	return change, nil
}

// checkFiles refuses to write a file that not every reader of the module sees alike.
func (s *selection) checkFiles(change action.Change) error {
	var paths []string
	for _, e := range change.Edits {
		paths = append(paths, e.Path)
	}
	for _, file := range change.Files {
		paths = append(paths, file.Path)
	}
	for _, path := range slices.Compact(paths) {
		if s.Snapshot.View.LinkTarget(path) != "" {
			return fmt.Errorf("%s is a symbolic link, so other modules may share it", filepath.Base(path))
		}
		if twin := s.twinOf(path); twin != "" {
			return fmt.Errorf("%s has the twin %s, so Terraform and OpenTofu would see different blocks", filepath.Base(path), twin)
		}
	}
	return nil
}

// unusedName returns the name, with a number if it is taken.
func unusedName(base string, isTaken func(name string) bool) string {
	name := base
	for n := 2; isTaken(name); n++ {
		name = base + "_" + strconv.Itoa(n)
	}
	return name
}

// shortName names a declaration without its provider or a label that says nothing: vpc for aws_vpc.this.
func shortName(decl *module.Decl) string {
	if !decl.Kind.HasType() {
		return decl.Name
	}
	_, kind, _ := strings.Cut(decl.Type, "_")
	kind = cmp.Or(kind, decl.Type)
	if slices.Contains([]string{"this", "main", "default", "current", kind}, decl.Name) {
		return kind
	}
	return kind + "_" + decl.Name
}
