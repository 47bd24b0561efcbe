package xref

import (
	"path/filepath"

	"tfls/analysis/internal/engine"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
)

// Callee returns the ID of the module or stack that a call of a module leads to, or "".
func (p *Project) Callee(m *module.Module, call *module.Decl) string {
	folder := p.FolderOf(m, call)
	if call.CallsStack() {
		return folder.Stack
	}
	return folder.Dir
}

// ModulesIn returns a folder's module, and its stack and deployments if it has those.
func (p *Project) ModulesIn(dir string) (modules []*module.Module) {
	for _, id := range [...]string{dir, p.Snapshot.ModuleID(dir, lang.Stack), p.Snapshot.ModuleID(dir, lang.Deployment)} {
		if checker := p.CheckerOf(id); checker != nil {
			modules = append(modules, checker.Module)
		}
	}
	return modules
}

// folderOf returns the folder of the module with an ID.
func (p *Project) folderOf(id string) string {
	if source.KindOf(filepath.Base(id)).Role == source.Declaring && !p.Snapshot.View.IsDir(id) {
		return filepath.Dir(id)
	}
	return id
}

// StackCalls returns the components, embedded stacks and deployments that call the module or stack with an ID.
func (p *Project) StackCalls(id string, from *engine.Inspection) (calls []*module.Decl) {
	dir := p.folderOf(id)
	for _, caller := range append(p.callers(dir, from), dir) {
		if p.Snapshot.ModuleID(caller, lang.Stack) == "" {
			continue
		}
		for _, m := range p.ModulesIn(caller) {
			for _, decl := range m.Decls {
				if decl.Kind.IsCall() && decl.Kind != module.Call && p.Callee(m, decl) == id {
					calls = append(calls, decl)
				}
			}
		}
	}
	return calls
}

// stackArgument scans an argument of a stack or deployment file that holds names of what its block calls. It reports false for any other.
func (s *scanner) stackArgument(attribute *syntax.Attribute) bool {
	call := s.place.Decl
	callee := func() string { return s.project.Callee(s.file.Module, call) }
	object, isObject := attribute.Value.(*syntax.Object)
	switch {
	case call == nil:
		return false
	case s.place.Arg == lang.StackInputs:
		s.inputKeys, s.inputModules = inputKeysIn(attribute), []string{callee()}
		s.expr(attribute.Value)
	case s.place.Arg == lang.StackProviders && isObject:
		for _, item := range object.Items {
			s.providerRef(item.Key, Sets, callee)
			s.expr(item.Value)
		}
	case call.Kind == lang.DeploymentKind && attribute.Name.Name == "deployment_group":
		s.expr(s.unquote(attribute.Value))
	default:
		return false
	}
	return true
}

// aroundDeclaring searches where the names of a module of another language can occur:
// in its folder and, for a stack, in the stacks that embed it.
func (s *search) aroundDeclaring(id string, from *engine.Inspection) {
	s.filesIn(filepath.Dir(id), false)
	if source.KindOf(filepath.Base(id)).Language != lang.Stack {
		return
	}
	for _, call := range s.StackCalls(id, from) {
		s.filesIn(filepath.Dir(call.File.Path), true)
	}
	if s.anyTarget(func(t Target) bool { return t.Kind == module.Output }) {
		s.Carriers = s.carriers(id, from)
	}
}
