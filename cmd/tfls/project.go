package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tfls/analysis"
	"tfls/cmd/tfls/internal/report"
)

// project is the folders that a command's paths select, ready to analyse.
type project struct {
	*analysis.Project
	workspace *analysis.Workspace
}

// openProject says so if the paths hold nothing to check. As in Terraform, that is no error.
func (f *workspaceFlags) openProject(cmd *cobra.Command, args []string) (*project, error) {
	collectLessOften(checkHeadroom)
	paths, err := resolvePaths(args)
	if err != nil {
		return nil, err
	}
	workspace, err := f.workspace()
	if err != nil {
		return nil, err
	}
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = displayPath(path)
		if filepath.Base(path) == analysis.ConfigFileName {
			paths[i] = filepath.Dir(path) // it selects all that it governs
		}
	}
	snapshot := workspace.Snapshot(nil)
	found, err := snapshot.FindProject(cmd.Context(), paths)
	if err != nil {
		return nil, err
	}
	noteForbidden(cmd, found)
	if !slices.ContainsFunc(found.Dirs(), func(dir string) bool { return len(snapshot.Sources(dir)) > 0 }) {
		fmt.Fprintf(cmd.ErrOrStderr(), "tfls: no configuration files in %s\n", strings.Join(names, ", "))
	}
	return &project{found, workspace}, nil
}

func noteForbidden(cmd *cobra.Command, found *analysis.Project) {
	for _, dir := range found.Forbidden() {
		fmt.Fprintln(cmd.ErrOrStderr(), report.Line("tfls: skipped "+displayPath(dir)+": permission denied"))
	}
}

// snapshot returns the files as they are now.
func (p *project) snapshot() *analysis.Snapshot {
	return p.workspace.Snapshot(nil).WithProject(p.Project)
}
