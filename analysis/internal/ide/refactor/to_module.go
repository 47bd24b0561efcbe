package refactor

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/ide/action"
	"tfls/analysis/internal/ide/edit"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
)

const modulesFolder = "./modules/"

func isMovable(decl *module.Decl) bool {
	return decl.Within == nil && slices.Contains([]module.Kind{module.Resource, module.Data, module.Call, module.Local}, decl.Kind)
}

// newModuleName is free as the name of a call, now and in the module's history, and as that of a folder.
func (s *selection) newModuleName() string {
	first := slices.IndexFunc(s.decls, func(decl *module.Decl) bool { return isMovable(decl) && decl.Kind != module.Local })
	return unusedName(shortName(s.decls[first]), func(name string) bool {
		call := module.Address{Kind: module.Call, Name: name}
		return s.module.Lookup(call) != nil || historyOf(s.module, call) != nil ||
			s.Snapshot.View.Exists(filepath.Join(s.module.Dir, modulesFolder, name))
	})
}

// historyOf returns a moved, removed or import block whose address starts with some hops, or nil.
func historyOf(m *module.Module, hops ...module.Address) *module.Decl {
	for _, decl := range m.Decls {
		if decl.Kind != module.Moved && decl.Kind != module.Removed && decl.Kind != module.Import {
			continue
		}
		for _, attribute := range decl.Body.Attributes {
			target, _, _ := resolve.ReadTarget(attribute.Value)
			isSame := func(hop resolve.Hop, address module.Address) bool { return hop.Address == address }
			if len(target) >= len(hops) && slices.EqualFunc(target[:len(hops)], hops, isSame) {
				return decl
			}
		}
	}
	return nil
}

// localCalls lists the calls, outside the selection, of modules that may be edited.
func (s *selection) localCalls() (calls []*module.Decl) {
	for _, decl := range s.module.Decls {
		if decl.Kind != module.Call || decl.Shadowed || slices.Contains(s.decls, decl) || len(calls) == mostDestinations {
			continue
		}
		if source.IsLocal(module.StringArgument(decl.Body, "source")) && !s.FolderOf(s.module, decl).ReadOnly {
			calls = append(calls, decl)
		}
	}
	return calls
}

// move is the work of moving a selection into a module that its own calls.
type move struct {
	*selection
	name  string         // of the call
	call  *module.Decl   // nil for a new module
	child *module.Module // with no declarations if it is new

	inputs, outputs []crossing
	providers       []providerRef
	inside          []syntax.Edit // in the text that moves
	outside         []syntax.Edit
}

func (s *selection) moveToNewModule(name string) (action.Change, error) {
	child := &module.Module{Dir: filepath.Join(s.module.Dir, modulesFolder, name)}
	return (&move{selection: s, name: name, child: child}).change()
}

func (s *selection) moveIntoCall(call *module.Decl) (action.Change, error) {
	checker := s.CheckerOf(s.FolderOf(s.module, call).Dir)
	if checker == nil || len(checker.Module.Files) == 0 {
		return action.Change{}, fmt.Errorf("the folder of %s holds no module", call.Address)
	}
	m := &move{selection: s, name: call.Name, call: call, child: checker.Module}
	if err := cmp.Or(s.checkEditable(m.child), s.checkAllVisible(m.child), m.checkCall(), m.checkNames()); err != nil {
		return action.Change{}, err
	}
	return m.change()
}

// checkCall refuses an existing module in which the blocks would not run exactly once, as they do now.
func (m *move) checkCall() error {
	switch call := m.call; {
	case isRepeated(call):
		return fmt.Errorf("%s has count, for_each or enabled, so the blocks would not have the same instances in it", call.Address)
	case call.Body.Attribute("depends_on") != nil:
		return fmt.Errorf("%s has depends_on, which would apply to the blocks too", call.Address)
	case call.File.Dialect != syntax.Native || len(call.Overrides) > 0:
		return fmt.Errorf("%s is written in JSON or overridden", call.Address)
	case m.child.Root:
		return fmt.Errorf("%s has a lock file, a backend or a provider configuration of its own", filepath.Base(m.child.Dir))
	}
	for _, caller := range m.Snapshot.IndexFor(m.child.Dir).DirectCallers(m.child.Dir) {
		if caller != m.module.Dir {
			return fmt.Errorf("%s is also called from %s, which would gain the blocks too", m.call.Address, relativeSource(m.module.Dir, caller))
		}
	}
	for _, other := range m.module.Decls {
		if other.Kind == module.Call && other != m.call && m.FolderOf(m.module, other).Dir == m.child.Dir {
			return fmt.Errorf("%s calls the same module as %s, and would gain the blocks too", other.Address, m.call.Address)
		}
	}
	return nil
}

// checkNames refuses an address that an existing module has, or had.
func (m *move) checkNames() error {
	for _, decl := range m.decls {
		if m.child.Lookup(decl.Address) != nil {
			return fmt.Errorf("%s already declares %s", m.call.Address, decl.Address)
		}
		if earlier := cmp.Or(historyOf(m.child, decl.Address), historyOf(m.module, m.call.Address, decl.Address)); earlier != nil {
			return fmt.Errorf("%s is an earlier address: see %s", m.inChild(decl.Address), m.place(earlier.File.Path, earlier.Block.Start))
		}
	}
	return nil
}

func (m *move) inChild(address module.Address) string {
	return "module." + m.name + "." + address.String()
}

func (m *move) change() (action.Change, error) {
	for _, block := range m.blocks {
		if !slices.Contains([]string{"resource", "data", "module", "locals"}, block.Type.Name) {
			return action.Change{}, fmt.Errorf("a %s block cannot move to another module: leave it out of the selection", block.Type.Name)
		}
	}
	if err := cmp.Or(m.checkAllVisible(m.module), m.checkHistory(), m.checkOutsideUses()); err != nil {
		return action.Change{}, err
	}
	if err := cmp.Or(m.rewriteReferences(), m.rewriteSources(), m.findProviders()); err != nil {
		return action.Change{}, err
	}
	change := action.Change{Edits: m.callerEdits()}
	for _, part := range m.childParts() {
		if err := m.appendTo(&change, part.path, part.text); err != nil {
			return action.Change{}, err
		}
	}
	change.Edits = append(change.Edits, m.addToRequirements()...)
	return m.finish(change, m.child.Dir)
}

// rewriteSources keeps the calls that move pointing at the same folders.
func (m *move) rewriteSources() error {
	for _, decl := range m.decls {
		if decl.Kind != module.Call {
			continue
		}
		address := module.StringArgument(decl.Body, "source")
		if address == "" {
			return fmt.Errorf("the source of %s is computed, so it may lead elsewhere from another folder", decl.Address)
		}
		if source.IsLocal(address) {
			moved := relativeSource(m.child.Dir, source.JoinLocal(m.module.Dir, address))
			m.inside = append(m.inside, edit.Replace(m.file, decl.Body.Attribute("source").Value.Range(), edit.Quote(moved))...)
		}
	}
	return nil
}

// relativeSource returns the source by which a module in one folder calls that in another.
func relativeSource(caller, dir string) string {
	relative, err := filepath.Rel(caller, dir)
	if err != nil {
		return dir // on another drive
	}
	relative = filepath.ToSlash(relative)
	switch {
	case relative == "." || relative == "..":
		return relative + "/"
	case source.IsLocal(relative):
		return relative
	}
	return "./" + relative
}

// callerEdits returns the edits of the selection's own module, in which any new call and the moved blocks take the selection's place.
func (m *move) callerEdits() []syntax.Edit {
	edits := m.outside
	var arguments []edit.Member
	for _, input := range m.inputs {
		arguments = append(arguments, edit.Member{Name: input.name, Value: input.value})
	}
	var blocks []string
	if m.call == nil {
		groups := [][]string{{"source = " + edit.Quote(modulesFolder+m.name)}, m.providersArgument(), edit.ArgumentLines(arguments)}
		blocks = append(blocks, formatted(blockOf("module "+edit.Quote(m.name), groups...)))
	} else if len(arguments) > 0 {
		edits = append(edits, edit.AddArguments(m.call.File, m.call.Block, arguments)...)
		edits = tidyIn(m.call.File, edits)
	}
	for _, decl := range m.decls {
		if hasState(decl) {
			blocks = append(blocks, movedBlock(decl.String(), m.inChild(decl.Address)))
		}
	}
	if len(blocks) == 0 {
		return append(edits, edit.Remove(m.file, m.span())...)
	}
	return append(edits, edit.Replace(m.file, m.span(), m.lines(strings.Join(blocks, "\n\n")))...)
}

// tidyIn is edit.Tidy for those of the edits that are in a file.
func tidyIn(file *syntax.File, edits []syntax.Edit) []syntax.Edit {
	var own, others []syntax.Edit
	for _, e := range edits {
		if e.Path == file.Path {
			own = append(own, e)
		} else {
			others = append(others, e)
		}
	}
	return append(others, edit.Tidy(file, own)...)
}

// addition is text for the end of one of the child's files.
type addition struct{ path, text string }

// childParts returns what each of the child's files gains.
func (m *move) childParts() (parts []addition) {
	add := func(kind module.Kind, usual, text string) {
		if text == "" {
			return
		}
		path := m.homeOf(kind, usual)
		if i := slices.IndexFunc(parts, func(part addition) bool { return part.path == path }); i >= 0 {
			parts[i].text += m.lines("\n\n") + text
		} else {
			parts = append(parts, addition{path, text})
		}
	}
	declarations := func(crossings []crossing) string {
		var blocks []string
		for _, c := range crossings {
			blocks = append(blocks, c.declaration)
		}
		return m.lines(formatted(strings.Join(blocks, "\n\n")))
	}
	before := astutil.TextOf(m.file, m.span())
	moved := edit.Apply(before, m.span().Start, m.inside)
	if formatted(before) == before {
		moved = formatted(moved)
	}
	add(module.Settings, usualFiles[module.Settings], m.lines(formatted(m.settingsBlock())))
	add(module.Variable, usualFiles[module.Variable], declarations(m.inputs))
	add(module.Resource, "main", moved)
	add(module.Output, usualFiles[module.Output], declarations(m.outputs))
	return parts
}

// homeOf returns the child's file for a kind of block: the usual one if it exists or the child has none of the kind yet.
func (m *move) homeOf(kind module.Kind, usual string) string {
	suffix := source.KindOf(filepath.Base(m.file.Path)).Suffix
	path := filepath.Join(m.child.Dir, usual+suffix)
	if m.Snapshot.View.Exists(path) {
		return path
	}
	for _, decl := range m.child.Decls {
		if name := filepath.Base(decl.File.Path); decl.Kind == kind && source.KindOf(name).Suffix == suffix && !source.IsOverride(name) {
			return decl.File.Path
		}
	}
	return path
}

// blockOf writes a block whose groups of lines stand apart. It leaves indenting to formatted.
func blockOf(header string, groups ...[]string) string {
	var paragraphs []string
	for _, group := range groups {
		if len(group) > 0 {
			paragraphs = append(paragraphs, strings.Join(group, "\n"))
		}
	}
	return header + " {\n" + strings.Join(paragraphs, "\n\n") + "\n}"
}

func formatted(code string) string { return string(hclwrite.Format([]byte(code))) }

// lines gives new code the line ends of the selection's file. Code that moves keeps its own, which are part of a heredoc's value.
func (s *selection) lines(code string) string {
	return strings.ReplaceAll(strings.ReplaceAll(code, "\r\n", "\n"), "\n", lexical.Newline(s.file.Text))
}
