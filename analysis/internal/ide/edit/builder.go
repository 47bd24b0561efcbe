package edit

import (
	"slices"

	"tfls/analysis/syntax"
)

// IsEditable reports whether a file's tree is what its text says, as edits follow the tree.
func IsEditable(file *syntax.File) bool {
	return file.Dialect == syntax.Native || file.Dialect == syntax.JSON
}

// Builder gathers the steps of a change to several files. If one step cannot be written, none is.
type Builder struct {
	files  []*syntax.File
	steps  [][]syntax.Edit // for each file
	failed bool
}

// Add records one step in a file. No edits means that the step cannot be written.
func (c *Builder) Add(file *syntax.File, edits []syntax.Edit) {
	c.failed = c.failed || len(edits) == 0 || !IsEditable(file)
	if i := slices.IndexFunc(c.files, func(other *syntax.File) bool { return other.Path == file.Path }); i >= 0 {
		c.steps[i] = append(c.steps[i], edits...)
	} else {
		c.files, c.steps = append(c.files, file), append(c.steps, edits)
	}
}

// Edits returns all the steps, with formatted blocks kept so, or nil if one could not be written.
func (c *Builder) Edits() (edits []syntax.Edit) {
	if c.failed {
		return nil
	}
	for i, file := range c.files {
		edits = append(edits, Tidy(file, c.steps[i])...)
	}
	return edits
}
