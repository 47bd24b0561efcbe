package check

import (
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/internal/module"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
)

// writerPaths names the argument that holds the path of the file that a type writes.
var writerPaths = map[module.Address]string{
	{Kind: module.Resource, Type: "local_file"}:           "filename",
	{Kind: module.Resource, Type: "local_sensitive_file"}: "filename",
	{Kind: module.Resource, Type: "archive_file"}:         "output_path",
	{Kind: module.Data, Type: "archive_file"}:             "output_path",
}

// writtenFiles is what a module may write while it runs.
type writtenFiles struct {
	// paths holds the known parts of each path. Between two of them may stand any text.
	paths [][]string
	// commands holds the text of the blocks that run a program, which may write any file that it names.
	commands []string
}

// mayWrite reports whether the module may write the file at a path.
func (c *evaluator) mayWrite(path string) bool {
	written, path := c.writtenFiles(), filepath.ToSlash(path)
	return slices.ContainsFunc(written.paths, func(parts []string) bool { return matchesParts(path, parts) }) ||
		slices.ContainsFunc(written.commands, func(text string) bool { return strings.Contains(text, filepath.Base(path)) })
}

// mayWriteUnder reports whether the module may add a file to a folder, or to one below it.
func (c *evaluator) mayWriteUnder(dir string) bool {
	dir = filepath.ToSlash(dir) + "/"
	return slices.ContainsFunc(c.writtenFiles().paths, func(parts []string) bool {
		return strings.HasPrefix(parts[0], dir) || len(parts) > 1 && strings.HasPrefix(dir, parts[0])
	})
}

func matchesParts(path string, parts []string) bool {
	if len(parts) == 1 {
		return path == parts[0]
	}
	return strings.HasPrefix(path, parts[0]) && strings.HasSuffix(path, parts[len(parts)-1])
}

func (c *Checker) writtenFiles() *writtenFiles {
	if c.written != nil {
		return c.written
	}
	// A writer's path may itself come from a file. Until all are known, any file may be written.
	c.written = &writtenFiles{paths: [][]string{{"", ""}}}
	found := &writtenFiles{}
	for _, decl := range c.Module.Decls {
		if decl.Kind != module.Resource && decl.Kind != module.Data {
			continue
		}
		if argument, writes := writerPaths[module.Address{Kind: decl.Kind, Type: decl.Type}]; writes {
			if path := decl.Body.Attribute(argument); path != nil {
				found.paths = append(found.paths, c.pathParts(decl, path.Value))
			}
		}
		if decl.Type == "external" || decl.Body.Block("provisioner") != nil {
			found.commands = append(found.commands, decl.File.Text[decl.Block.Start:decl.Block.End])
		}
	}
	c.written = found
	return found
}

// pathParts returns a whole path if it is known, and otherwise its known start and end.
func (c *Checker) pathParts(decl *module.Decl, path syntax.Expr) []string {
	pieces := []syntax.Expr{path}
	if template, ok := path.(*syntax.Template); ok {
		pieces = template.Parts
	}
	// A checker of its own, as the shared one may be in the middle of a local that this path reads.
	twin := &evaluator{c.newPathChecker(), frame{file: decl.File, unit: &unit{}}}
	twin.written, twin.scope = c.written, resolve.InDecl(c.Module, decl)
	parts := []string{""}
	for _, piece := range pieces {
		var text string
		var known bool
		if literal, ok := piece.(*syntax.Text); ok {
			text, known = literal.Value, true
		} else {
			text, known = twin.eval(piece).AsString()
		}
		if known {
			parts[len(parts)-1] += text
		} else {
			parts = []string{parts[0], ""}
		}
	}
	if parts[0] != "" {
		if !filepath.IsAbs(parts[0]) {
			parts[0] = c.Module.Dir + "/" + parts[0]
		}
		// The extra character keeps a final slash.
		parts[0] = strings.TrimSuffix(filepath.ToSlash(filepath.Clean(parts[0]+"x")), "x")
	}
	return parts
}
