package config

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfls/analysis/syntax"
)

// Workspace is a Terraform workspace that roots run in.
type Workspace struct {
	Name string
	At   syntax.Location
	// roots is a pattern for their folders, relative to the file's. Without one it is for every root.
	roots string
}

// WorkspacesIn returns the workspaces that are named for the root in a folder, each once.
func (c *Config) WorkspacesIn(dir string) (found []Workspace) {
	if len(c.workspaces) == 0 {
		return nil
	}
	relative, err := filepath.Rel(filepath.Dir(c.Path), dir)
	if err != nil {
		return nil
	}
	for _, workspace := range c.workspaces {
		matches, _ := path.Match(workspace.roots, filepath.ToSlash(relative)) // the pattern was checked when it was read
		isRepeat := slices.ContainsFunc(found, func(other Workspace) bool { return other.Name == workspace.Name })
		if (matches || workspace.roots == "") && !isRepeat {
			found = append(found, workspace)
		}
	}
	return found
}

func (c *Config) readWorkspaces(expr syntax.Expr) {
	object, ok := expr.(*syntax.Object)
	if !ok {
		c.readWorkspaceNames(expr, "")
		return
	}
	for _, item := range object.Items {
		key, ok := constant(item.Key, cty.String)
		if !ok {
			c.fail(item.Key, "a key of workspaces must be the path of a root's folder, in quotes")
			continue
		}
		pattern := path.Clean(key.AsString())
		if _, err := path.Match(pattern, ""); err != nil || !filepath.IsLocal(pattern) {
			c.fail(item.Key, "%q is not a path or pattern for folders at or below this file's", key.AsString())
			continue
		}
		c.readWorkspaceNames(item.Value, pattern)
	}
}

func (c *Config) readWorkspaceNames(expr syntax.Expr, roots string) {
	c.eachString(expr, "workspaces", func(name string, at syntax.Expr) {
		c.workspaces = append(c.workspaces, Workspace{name, syntax.Location{Path: c.Path, Span: at.Range()}, roots})
	})
}
