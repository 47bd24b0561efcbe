package analysis

import (
	"context"
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/files/config"
	"tfls/analysis/internal/files/project"
)

// ConfigFileName is the name of the file that configures tfls for its folder and those below.
const ConfigFileName = config.FileName

// ConfigDiagnostics returns the faults of the configuration file that governs a folder. Check reports them too.
func (s *Snapshot) ConfigDiagnostics(dir string) []diag.Diagnostic {
	return s.engine.ConfigDiagnostics(dir)
}

// IsExcluded reports whether the configuration file that governs a file singles it out with the setting exclude.
func (s *Snapshot) IsExcluded(path string) bool { return s.engine.IsExcluded(path) }

// Project is the folders that hold something to check, and which call which.
// It keeps no text, and is immutable. Its paths are absolute, with links resolved.
type Project struct{ index *project.Index }

// FindProject searches each folder among the absolute paths, leaving out what .gitignore
// and .tfls.hcl exclude. Of a file it takes the folder, without a search.
func (s *Snapshot) FindProject(ctx context.Context, paths []string) (*Project, error) {
	return projectOf(project.Build(ctx, s.engine.View, s.engine.ComputedCalls, paths))
}

// FindProjectInBackground is FindProject that leaves one core to an editor's requests.
func (s *Snapshot) FindProjectInBackground(ctx context.Context, paths []string) (*Project, error) {
	return projectOf(project.BuildInBackground(ctx, s.engine.View, s.engine.ComputedCalls, paths))
}

func projectOf(index *project.Index, err error) (*Project, error) {
	if err != nil {
		return nil, err
	}
	return &Project{index}, nil
}

// WithProject returns a snapshot of the same files in which a module takes the lock file
// of any root that calls it. Without a project, only the roots above a module are found.
func (s *Snapshot) WithProject(p *Project) *Snapshot {
	if p == nil {
		return s
	}
	return &Snapshot{s.engine.WithIndex(p.index)}
}

// Dirs lists the folders in order. The caller must not change the list.
func (p *Project) Dirs() []string { return p.index.Dirs }

// Unreadable holds an error for each folder that could not be searched.
func (p *Project) Unreadable() []error { return p.index.Unreadable }

// Forbidden lists the folders that the search met and has no permission to read. They are passed over, and are not among Unreadable.
func (p *Project) Forbidden() []string { return p.index.Forbidden }

// Callers lists, in order, the other folders that call dir through any depth.
func (p *Project) Callers(dir string) []string { return p.index.Callers(dir) }

// Roots lists the folders with a lock file or installed modules that dir runs under: itself, or its callers.
func (p *Project) Roots(dir string) []string {
	if p.index.IsRoot(dir) {
		return []string{dir}
	}
	return slices.Clone(p.index.Roots(dir))
}

// StateReaders lists the folders of the snapshot's project that read the remote state which a folder's root module writes.
func (s *Snapshot) StateReaders(ctx context.Context, dir string) []string {
	return s.engine.StateReaders(ctx, dir)
}
