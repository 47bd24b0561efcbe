package main

import (
	"fmt"
	"os"
	"path/filepath"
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
	found, err := workspace.Snapshot(nil).FindProject(cmd.Context(), paths)
	if err != nil {
		return nil, err
	}
	noteForbidden(cmd, found)
	if !holdsSource(found.Dirs()) {
		fmt.Fprintf(cmd.ErrOrStderr(), "tfls: no configuration files in %s\n", strings.Join(names, ", "))
	}
	return &project{found, workspace}, nil
}

func noteForbidden(cmd *cobra.Command, found *analysis.Project) {
	for _, dir := range found.Forbidden() {
		fmt.Fprintln(cmd.ErrOrStderr(), report.Line("tfls: skipped "+displayPath(dir)+": permission denied"))
	}
}

func holdsSource(dirs []string) bool {
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if analysis.IsSource(entry.Name()) {
				return true
			}
		}
	}
	return false
}

// snapshot returns the files as they are now.
func (p *project) snapshot() *analysis.Snapshot {
	return p.workspace.Snapshot(nil).WithProject(p.Project)
}
