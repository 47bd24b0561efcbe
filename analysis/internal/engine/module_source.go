package engine

import (
	"context"

	"tfls/analysis/internal/check"
	"tfls/analysis/internal/files/project"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/module"
)

// SourceRequest is what a module call asks for.
type SourceRequest struct {
	Caller                string // the folder of the module that makes the call
	Name, Source, Version string
}

// ModuleFolder is where a module's source leads. Dir is empty for a remote module that is not installed.
type ModuleFolder struct {
	Dir string
	// Stack is the ID of the stack in the folder, if that is what is called.
	Stack string
	// Local means that the source is a path from the caller. The folder may not exist.
	Local bool
	// ReadOnly means that the folder holds a download, which nothing may edit.
	ReadOnly bool
}

// ResolveSource turns a module's source into a folder, for the checker and every query.
func (s *Snapshot) ResolveSource(request SourceRequest, setting *Setting) ModuleFolder {
	if source.IsLocal(request.Source) {
		dir := s.View.LocalDir(request.Caller, request.Source)
		return ModuleFolder{Dir: dir, Local: true, ReadOnly: s.IsReadOnly(dir)}
	}
	dir := s.remoteDir(request, setting)
	if dir != "" {
		dir = s.View.Resolve(dir)
	}
	return ModuleFolder{Dir: dir, ReadOnly: true}
}

// IsReadOnly reports whether a file or folder is part of a download, which nothing may edit.
func (s *Snapshot) IsReadOnly(path string) bool { return s.View.IsInstalled(path) || s.isInCache(path) }

// ResolveCall returns where a call of a module leads, without checking the module that is called.
func (s *Snapshot) ResolveCall(ctx context.Context, m *module.Module, call *module.Decl) ModuleFolder {
	settings, err := s.Settings(m.Dir)
	if err != nil {
		return ModuleFolder{}
	}
	return s.resolveCall(ctx, m, call, settings[0])
}

func (s *Snapshot) resolveCall(ctx context.Context, m *module.Module, call *module.Decl, setting *Setting) ModuleFolder {
	if call.CallsStack() {
		return s.resolveStack(m.Dir, call.Source())
	}
	return s.ResolveSource(s.sourceRequest(ctx, m, call, setting), setting)
}

func (s *Snapshot) sourceRequest(ctx context.Context, m *module.Module, call *module.Decl, setting *Setting) SourceRequest {
	recorder := &sourceRecorder{s.host(ctx, m.Dir, setting), SourceRequest{Caller: m.Dir, Name: call.Name}}
	if literal := literalSource(call); literal != "" && (source.IsLocal(literal) || hasLiteralVersion(call)) {
		recorder.request.Source, recorder.request.Version = literal, module.StringArgument(call.Body, "version")
	} else {
		check.New(ctx, check.Input{Module: m, Host: recorder}).TypeOf(call)
	}
	return recorder.request
}

// hasLiteralVersion reports whether a call's version needs no evaluation.
func hasLiteralVersion(call *module.Decl) bool {
	return call.Body.Attribute("version") == nil || module.StringArgument(call.Body, "version") != ""
}

// literalSource returns a call's source, or "" if that is no plain string.
func literalSource(call *module.Decl) string {
	if !call.Kind.IsCall() {
		return ""
	}
	return module.StringArgument(call.Body, "source")
}

// sourceRecorder is a host that notes what one call asks for, and opens no module.
type sourceRecorder struct {
	*host
	request SourceRequest
}

// Child implements check.Host.
func (r *sourceRecorder) Child(call, from, constraint string) (*check.Result, error) {
	if call == r.request.Name {
		r.request.Source, r.request.Version = from, constraint
	}
	return nil, check.ErrNotInstalled
}

// ComputedCalls is the project.Evaluator. It asks for no root, since roots are found from the calls.
func (s *Snapshot) ComputedCalls(ctx context.Context, dir string) (dirs []string) {
	dirs = s.terragruntLinks(dir)
	if !s.View.HasModule(dir) {
		return dirs
	}
	chosen, err := s.chosenSetting(dir)
	if err != nil {
		return nil
	}
	setting := chosen.sealed()
	_, m, err := s.load(dir, setting)
	if err != nil {
		return nil
	}
	for _, decl := range m.Decls {
		if decl.Kind != module.Call {
			continue
		}
		if folder := s.resolveCall(ctx, m, decl, setting); folder.Local {
			dirs = append(dirs, folder.Dir)
		}
	}
	return dirs
}

// IndexFor returns the snapshot's index or, without one, the index of a folder and the roots above it.
func (s *Snapshot) IndexFor(dir string) *project.Index {
	if s.Index != nil {
		return s.Index
	}
	return project.Around(s.View, s.ComputedCalls, dir)
}
