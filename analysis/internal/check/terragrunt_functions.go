package check

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/dialect/terragrunt"
	"tfls/analysis/internal/lang"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// terragruntCall refines the result of a function whose value depends on where the unit is. For any other it returns nil.
// What needs the environment, a command, a secret or the cloud keeps the type of its signature.
func (c *evaluator) terragruntCall(expr *syntax.Call, name string, args []*types.Type) *types.Type {
	t := c.Terragrunt
	switch name {
	case "get_terragrunt_dir":
		return pathValue(t.Dir)
	case "get_original_terragrunt_dir":
		return pathValue(t.host.OriginalDir())
	case "get_parent_terragrunt_dir":
		return pathValue(c.includedDir(args))
	case "path_relative_to_include":
		return relativeValue(c.includedDir(args), t.Dir)
	case "path_relative_from_include":
		return relativeValue(t.Dir, c.includedDir(args))
	case "get_repo_root":
		return pathValue(t.host.Repository())
	case "get_path_from_repo_root":
		return relativeValue(t.host.Repository(), t.Dir)
	case "get_path_to_repo_root":
		return relativeValue(t.Dir, t.host.Repository())
	case "find_in_parent_folders":
		return c.findInParentFolders(expr, args)
	case "read_terragrunt_config":
		return c.readTerragruntConfig(expr, args)
	case "mark_as_read":
		return args[0]
	case "abspath":
		text, _ := args[0].AsString()
		return pathValue(terragrunt.Locate("", text)).Mark(args[0].Marks())
	case "file", "templatefile":
		if path := c.terragruntPath(expr.Args[0], args[0]); path != "" && c.level == 0 && c.templateVars == nil && !c.Host.Exists(path) {
			c.reportAbsent(diag.MissingFile, expr.Args[0].Range(), "file", path)
		}
	}
	return nil
}

func pathValue(path string) *types.Type {
	if path == "" {
		return someString
	}
	return types.StringValue(filepath.ToSlash(path))
}

func relativeValue(from, to string) *types.Type {
	if from == "" || to == "" {
		return someString
	}
	relative, _ := filepath.Rel(from, to) // empty if there is no such path
	return pathValue(relative)
}

// includedDir returns the folder of the include that a function means, or "". With no include it is the unit's own.
func (c *evaluator) includedDir(args []*types.Type) string {
	t := c.Terragrunt
	if c.Module != t.Own.Module {
		return c.Module.Dir
	}
	if len(t.includes) == 0 && !t.open {
		return t.Dir
	}
	for _, included := range t.includes {
		isMeant := len(t.includes) == 1
		if len(args) > 0 && !isMeant {
			name, _ := args[0].AsString()
			isMeant = name == included.decl.Name
		}
		if isMeant && included.path != "" {
			return filepath.Dir(included.path)
		}
	}
	return ""
}

// terragruntPath returns the file that an argument of a file function names, or "". A path outside the repository is another machine's.
func (c *evaluator) terragruntPath(arg syntax.Expr, value *types.Type) string {
	t := c.Terragrunt
	text, _ := value.AsString()
	_, isLiteral := syntax.StringOf(arg)
	isCopied := t.Template && c.Module == t.Own.Module
	if value.IsSecret() || isLiteral && filepath.IsAbs(text) || isCopied && strings.HasPrefix(text, "..") {
		return ""
	}
	path := terragrunt.Locate(c.Module.Dir, text)
	if path == "" || t.isOutsideRepository(path) {
		return ""
	}
	return path
}

func (t *Terragrunt) isOutsideRepository(path string) bool {
	top := t.host.Repository()
	return top != "" && !strings.HasPrefix(path+string(filepath.Separator), top+string(filepath.Separator))
}

// reportAbsent reports a missing file or folder, unless it may be there when Terragrunt runs.
func (c *evaluator) reportAbsent(code *diag.Code, span syntax.Span, noun, path string) {
	c.weighAbsent(c.reportIfReached(code, span, "there is no %s %q", noun, c.relativePath(path)), path)
}

// weighAbsent takes the places where the file or folder was looked for, the nearest first.
func (c *evaluator) weighAbsent(f *finding, paths ...string) {
	t, path := c.Terragrunt, paths[0]
	top := t.host.Repository()
	isUntracked := func(path string) bool {
		// Some of git's patterns match only folders.
		return !t.isOutsideRepository(filepath.Dir(path)) && (c.Host.IsUntracked(path) || c.Host.IsUntracked(filepath.Join(path, "any")))
	}
	switch {
	case t.Template || c.level > 0 || strings.Contains(path, terragrunt.StackFolder):
		f.withdraw()
	case t.isOutsideRepository(path):
		f.explain("It lies outside the repository, so another checkout may hold it.").demote()
	case top != "" && strings.Count(path, top+string(filepath.Separator)) > 1:
		f.explain("An absolute path is joined to another. This works only in early releases, where find_in_parent_folders is relative.").demote()
	case slices.ContainsFunc(paths, isUntracked):
		f.explain("Git does not hold it, so a checkout or build step may make it.").demote()
	case terragrunt.IsPrivate(filepath.Base(path)):
		f.explain("Such files are often kept out of a repository.").demote()
	default:
		if pattern := t.patternFor(paths); pattern != "" {
			f.explain("It may be made from " + pattern + ".").demote()
		}
	}
}

// patternFor returns the name of a file from which one of some paths may be made, or "".
func (t *Terragrunt) patternFor(paths []string) string {
	for _, path := range paths {
		for _, name := range t.host.List(filepath.Dir(path)) {
			if terragrunt.IsPatternFor(name, filepath.Base(path)) {
				return name
			}
		}
	}
	return ""
}

func (c *evaluator) findInParentFolders(expr *syntax.Call, args []*types.Type) *types.Type {
	t, name := c.Terragrunt, ""
	if len(args) > 0 {
		text, known := args[0].AsString()
		if !known || args[0].IsSecret() {
			return someString
		}
		name = text
	}
	if t.Dir == "" {
		return someString
	}
	wanted := cmp.Or(name, lang.TerragruntFile)
	nearest := filepath.Join(filepath.Dir(t.Dir), wanted)
	tried := []string{nearest}
	for below, dir := t.Dir, filepath.Dir(t.Dir); dir != below; below, dir = dir, filepath.Dir(dir) {
		path := filepath.Join(dir, wanted)
		tried = append(tried, path)
		if name == "" {
			path = t.host.ConfigIn(dir)
		}
		if path != "" && c.Host.Exists(path) {
			c.recordFile(expr, path)
			return pathValue(path)
		}
	}
	if len(args) < 2 {
		c.weighAbsent(c.reportIfReached(diag.MissingFile, expr.Span, "no folder above %q holds %q", filepath.Base(t.Dir), wanted), tried...)
	} else if !t.Template && !c.Host.IsUntracked(nearest) {
		return args[1]
	}
	return someString
}

func (c *evaluator) recordFile(call *syntax.Call, path string) {
	if c.isRecording() && !c.Terragrunt.host.IsDir(path) {
		c.facts.Files[call] = path
	}
}

func (c *evaluator) readTerragruntConfig(expr *syntax.Call, args []*types.Type) *types.Type {
	t := c.Terragrunt
	path := t.locate(args[0])
	if path != "" && t.host.IsDir(path) {
		path = t.host.ConfigIn(path)
	}
	switch {
	case path == "" || args[0].IsSecret():
		return unknown
	case c.Host.Exists(path):
	case len(args) == 1:
		c.reportAbsent(diag.MissingFile, expr.Args[0].Range(), "file", path)
		return unknown
	case t.Template || c.Host.IsUntracked(path):
		return unknown
	default:
		return args[1]
	}
	c.recordFile(expr, path)
	value, faults := t.host.ReadConfig(path)
	for _, fault := range faults {
		// One level deeper, a fault of the other file is reported but never decides a try.
		fault.Related = slices.Clip(fault.Related)
		c.restore([]finding{{Diagnostic: fault, level: c.level}}, 1)
	}
	return value
}
