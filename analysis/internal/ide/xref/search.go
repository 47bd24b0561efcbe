package xref

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/internal/engine"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
)

// nearby is how many folders up and down are searched for the files that no index knows of.
const nearby = 3

// Found is the outcome of a search.
type Found struct {
	// Occurrences are those of the targets, in order of place.
	Occurrences []Occurrence
	// Namesakes have the name of a target, but mean something else.
	Namesakes []Occurrence
	// Files are those that were searched.
	Files []*engine.Inspection
	// Carriers are the folders in which a target output may travel inside the value of its whole module or state.
	Carriers []string
}

type search struct {
	*Project
	Found
	targets map[Target]bool
	names   map[string]bool
	seen    map[string]bool
}

// Find searches wherever the targets can occur. They belong to one module, and from is the file that asks.
func (p *Project) Find(from *engine.Inspection, targets ...Target) *Found {
	return p.newSearch(targets).run(from, targets)
}

func (p *Project) newSearch(targets []Target) *search {
	s := &search{Project: p, targets: make(map[Target]bool, len(targets)), names: make(map[string]bool, len(targets)), seen: map[string]bool{}}
	for _, target := range targets {
		s.targets[target], s.names[cmp.Or(target.Name, target.Type)] = true, true
	}
	return s
}

func (s *search) run(from *engine.Inspection, targets []Target) *Found {
	switch {
	case len(targets) == 0:
	case targets[0].Class == Declaration && s.Snapshot.IsTerragrunt(targets[0].Dir):
		s.unitsAround(targets[0].Dir)
	case targets[0].Class == Declaration && source.KindOf(filepath.Base(targets[0].Dir)).Role == source.Declaring:
		s.aroundDeclaring(targets[0].Dir, from)
	case targets[0].Class == Declaration:
		s.declarations(targets[0].Dir, from)
	case targets[0].Class == Member:
		s.members(targets[0], from)
	}
	s.file(from, len(targets) == 1 && targets[0].Class != Declaration)
	slices.SortFunc(s.Occurrences, func(a, b Occurrence) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Span.Start, b.Span.Start))
	})
	// A template's loop repeats its text.
	s.Occurrences = slices.CompactFunc(s.Occurrences, func(a, b Occurrence) bool { return a.Location == b.Location && a.Target == b.Target })
	return &s.Found
}

// IsDeclared reports whether a module has a declaration, or asks its callers for it as an alias.
func (p *Project) IsDeclared(target Target) bool {
	if checker := p.CheckerOf(target.Dir); checker != nil && target.Kind == module.ProviderConfig {
		provider := checker.Module.Providers[target.Type]
		if provider != nil && (target.Name == "" || slices.Contains(provider.Aliases, target.Name)) {
			return true
		}
	}
	return p.Lookup(target) != nil
}

// Declarations returns the places that write a declaration, with its overrides last.
func (p *Project) Declarations(target Target) (found []Occurrence) {
	checker := p.CheckerOf(target.Dir)
	if checker == nil {
		return nil
	}
	name := cmp.Or(target.Name, target.Type)
	for _, file := range checker.Module.Files {
		if mayHold(file.Text, name) || file.Dialect == syntax.Jinja {
			s := &scanner{project: p, file: p.Open(file.Path), wants: func(written string, _ syntax.Span) bool { return written == name }}
			s.scan()
			found = append(found, slices.DeleteFunc(s.found, func(m Occurrence) bool { return m.Role != Declares || m.Target != target })...)
		}
	}
	return found
}

// mayHold reports whether a text may hold a name, if only in JSON's escapes.
func mayHold(text, name string) bool {
	return strings.Contains(text, name) || strings.Contains(text, `\u`)
}

func (s *search) anyTarget(test func(Target) bool) bool {
	for target := range s.targets {
		if test(target) {
			return true
		}
	}
	return false
}

func (s *search) declarations(dir string, from *engine.Inspection) {
	if s.anyTarget(func(t Target) bool { return t.Kind == module.Output }) {
		s.Carriers = append(s.carriers(dir, from), s.stateReaders(dir)...)
	}
	for _, carrier := range s.Carriers {
		s.folder(carrier, true)
		s.unitsAround(carrier)
	}
	s.folder(dir, false)
	s.unitsAround(dir)
	if !s.anyTarget(func(t Target) bool { return t.Kind != module.Local }) {
		return
	}
	for _, caller := range s.callers(dir, from) {
		s.folder(caller, false)
	}
}

func (s *search) members(target Target, from *engine.Inspection) {
	home := s.Open(target.At.Path)
	s.file(home, true)
	if home.Module.Language.IsTerragrunt() {
		s.unitsAround(home.Path)
	}
	if home.Module.Language.IsStacks() {
		s.aroundDeclaring(home.Module.ID, from)
	}
	if home.Role != source.Config || !home.HasModule() {
		return
	}
	s.unitsAround(home.Module.Dir)
	for _, rendered := range home.FactsAt(target.At.Span.Start).Templates {
		s.file(s.Open(rendered.File.Path), true)
	}
	s.folder(home.Module.Dir, true)
	for _, caller := range s.callers(home.Module.Dir, from) {
		s.folder(caller, true)
	}
}

// callers returns the folders whose modules or tests may call a folder's module, at any depth.
func (p *Project) callers(dir string, from *engine.Inspection) []string {
	callers := p.Snapshot.IndexFor(dir).Callers(dir)
	if from.HasModule() {
		callers = append(callers, from.Module.Dir)
	}
	// A lone file's caller, and a test that runs a helper module, are most often above it.
	for above, i := dir, 0; i < nearby; i++ {
		above = filepath.Dir(above)
		callers = append(callers, above)
	}
	slices.Sort(callers)
	return slices.DeleteFunc(slices.Compact(callers), func(caller string) bool { return caller == dir })
}

// carriers returns the callers that use a module's value whole, and those that call them.
func (p *Project) carriers(dir string, from *engine.Inspection) []string {
	carriers := map[string]bool{}
	own := p.folderOf(dir)
	callers := p.callers(own, from)
	if p.Snapshot.ModuleID(own, lang.Stack) != "" {
		callers = append(callers, own)
	}
	for _, caller := range callers {
		if !carriers[caller] && p.usesWhole(caller, dir) {
			carriers[caller] = true
			for _, above := range p.callers(caller, from) {
				carriers[above] = carriers[above] || p.calls(above, dir, map[string]bool{})
			}
		}
	}
	maps.DeleteFunc(carriers, func(_ string, carries bool) bool { return !carries })
	return slices.Sorted(maps.Keys(carriers))
}

// stateReaders returns the folders that read a root's state, and those that they may hand its outputs to.
func (p *Project) stateReaders(dir string) (dirs []string) {
	for _, reader := range p.Snapshot.StateReaders(p.Ctx, dir) {
		dirs = append(append(dirs, reader), p.Snapshot.Index.Callers(reader)...)
	}
	slices.Sort(dirs)
	return slices.DeleteFunc(slices.Compact(dirs), func(dir string) bool { return p.CheckerOf(dir) == nil })
}

// calls reports whether a chain of module calls leads from one folder to another.
func (p *Project) calls(caller, dir string, seen map[string]bool) bool {
	checker := p.CheckerOf(caller)
	if checker == nil || seen[caller] {
		return false
	}
	seen[caller] = true
	return slices.ContainsFunc(checker.Module.Decls, func(decl *module.Decl) bool {
		if decl.Kind != module.Call {
			return false
		}
		child := p.Child(declared(caller, module.Call, decl.Name))
		return child == dir || p.calls(child, dir, seen)
	})
}

func (p *Project) usesWhole(caller, dir string) bool {
	var files []*syntax.File
	for _, m := range p.ModulesIn(caller) {
		files = append(files, m.Files...)
	}
	for _, file := range files {
		s := &scanner{project: p, file: p.Open(file.Path), wants: func(string, syntax.Span) bool { return false }}
		s.scan()
		if slices.ContainsFunc(s.wholeCalls, func(call Target) bool { return p.Child(call) == dir }) {
			return true
		}
	}
	return false
}

// folder searches a module's own files, and the variables, test and mock files at or below it.
func (s *search) folder(dir string, members bool) {
	if s.seen[dir] {
		return
	}
	s.seen[dir] = true
	if !s.Snapshot.View.HasModule(dir) {
		if s.Snapshot.ModuleID(dir, lang.Stack) != "" {
			s.filesIn(dir, members)
		}
		return
	}
	for _, inherited := range s.Snapshot.Layout().Folders(dir) {
		s.filesIn(inherited, members)
	}
	s.below(dir, nearby, members)
}

func (s *search) below(dir string, depth int, members bool) {
	for _, name := range s.Snapshot.View.Subfolders(dir) {
		if name == "node_modules" {
			continue
		}
		if sub := filepath.Join(dir, name); name == "tests" || !s.Snapshot.View.HasModule(sub) {
			s.filesIn(sub, members)
			if depth > 1 {
				s.below(sub, depth-1, members)
			}
		}
	}
}

func (s *search) filesIn(dir string, members bool) {
	names, _ := s.Snapshot.View.List(dir)
	for _, name := range names {
		path, role := filepath.Join(dir, name), source.KindOf(name).Role
		if role != source.Other && (role != source.Template || members) {
			s.fileThatMayHold(path, members)
		}
	}
}

func (s *search) fileThatMayHold(path string, members bool) {
	if s.seen[path] || s.Ctx.Err() != nil {
		return
	}
	text, err := s.Snapshot.View.Read(path)
	// A template's tags may produce any name.
	if err != nil || s.Snapshot.Layout().IsTemplate(path) ||
		s.anyTarget(func(t Target) bool { return mayHold(text, t.Name) && mayHold(text, t.Type) }) {
		s.file(s.Open(path), members)
	}
}

func (s *search) file(file *engine.Inspection, members bool) {
	if s.seen[file.Path] {
		return
	}
	s.seen[file.Path] = true
	s.Files = append(s.Files, file)
	// Terragrunt's files reach the names of others only as the members of values, and a stack gives inputs as those.
	members = members || file.Module.Language.IsTerragrunt() || file.Module.Language.IsStacks()
	scan := &scanner{project: s.Project, file: file, members: members, wants: func(name string, _ syntax.Span) bool { return s.names[name] }}
	scan.scan()
	for _, m := range scan.found {
		if s.targets[m.Target] {
			s.Occurrences = append(s.Occurrences, m)
		} else {
			s.Namesakes = append(s.Namesakes, m)
		}
	}
}
