package check

import (
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// earlyMode marks a checker that works out a path or a module's source on another's behalf.
type earlyMode struct {
	// paths replaces the path object when path.module is to be a constant.
	paths *types.Type
	// defaults gives each variable its default, as when modules are installed.
	defaults bool
	// variables collects those that were read.
	variables []*module.Decl
}

// evalEarly types an expression in the current scope under other assumptions, reporting nothing.
func (c *evaluator) evalEarly(expr syntax.Expr, mode *earlyMode) *types.Type {
	c.unit.volatile = true
	if c.isEarly() {
		return unknown
	}
	input := c.Input
	input.Previous = nil
	twin := &evaluator{New(c.ctx, input), frame{file: c.file, unit: &unit{}, place: c.place, fuel: c.fuel}}
	twin.early, twin.depth = mode, c.depth
	return twin.eval(expr)
}

// newPathChecker returns a checker of the same module in which path.module is a constant.
func (c *Checker) newPathChecker() *Checker {
	input := c.Input
	input.Previous = nil
	checker := New(c.ctx, input)
	checker.early = &earlyMode{paths: types.ObjectOf(
		types.Field{Name: "module", Type: types.StringValue(filepath.ToSlash(c.Module.Dir))},
		types.Field{Name: "root", Type: someString}, types.Field{Name: "cwd", Type: someString},
	)}
	return checker
}

// asPath types an expression again with path.module as a constant, unless its value is known without that.
func (c *evaluator) asPath(expr syntax.Expr, value *types.Type) *types.Type {
	if value.IsConstant() || c.isEarly() {
		return value
	}
	if c.pathChecker == nil {
		c.pathChecker = c.newPathChecker()
	}
	c.pathChecker.depth = c.depth
	return (&evaluator{c.pathChecker, frame{file: c.file, unit: &unit{}, place: c.place, fuel: c.fuel}}).eval(expr)
}

// filePath returns the file or folder that an argument names, if that is known. Anchored
// means that it is under path.module, so it does not depend on where Terraform runs.
func (c *evaluator) filePath(arg syntax.Expr, value *types.Type) (path string, anchored bool) {
	c.unit.volatile = true
	if c.Terragrunt != nil {
		return c.terragruntPath(arg, value), false
	}
	value = c.asPath(arg, value)
	path, ok := value.AsString()
	switch {
	case !ok || path == "" || value.IsSecret():
		return "", false
	case strings.HasPrefix(path+"/", filepath.ToSlash(c.Module.Dir)+"/"):
		return filepath.Clean(path), true
	case filepath.IsAbs(path) || strings.HasPrefix(path, "~") || c.isInstance() && !c.Partial:
		return "", false
	}
	return filepath.Join(c.Module.Dir, path), false
}

// withFiles refines the result of a function that reads a file or renders a template.
func (c *evaluator) withFiles(expr *syntax.Call, name string, args []*types.Type, result *types.Type) *types.Type {
	if c.Terragrunt != nil {
		if value := c.terragruntCall(expr, name, args); value != nil {
			return value
		}
	}
	if name == "templatestring" {
		return c.templateString(expr, args, result)
	}
	if name != "templatefile" && !strings.HasPrefix(name, "file") || c.templateVars != nil {
		return result
	}
	path, anchored := c.filePath(expr.Args[0], args[0])
	if path == "" {
		return result
	}
	if name == "fileset" {
		return c.listFiles(path, args[1], result)
	}
	exists := c.Host.Exists(path)
	if c.isRecording() && exists {
		c.facts.Files[expr] = path
	}
	switch {
	case name == "fileexists":
		if (exists || anchored) && !c.mayChange(path) {
			return types.BoolValue(exists).Mark(result.Marks())
		}
	case !exists && anchored:
		c.missingFile(expr.Args[0], path)
	case !exists:
		c.checkDepthOfPath(expr.Args[0], path)
	case exists && name == "file":
		return c.readFile(expr, path, result)
	case exists && name == "templatefile":
		if template := c.Host.Template(path); template != nil {
			return c.render(expr, template, args[1]).Mark(result.Marks())
		}
	}
	return result
}

func (c *evaluator) missingFile(arg syntax.Expr, path string) {
	path = c.relativePath(path)
	// A file is often optional, or made by a build step, so this never decides a try.
	f := c.reportIfInstantiated(diag.MissingFile, arg.Range(), "there is no file %q in the module's folder", path)
	f.level++
	if c.level > 0 || c.Module.Extended {
		f.demote()
	}
	if f.isError() && c.Host.WhyAbsent(path) != (Absence{}) {
		f.explain("Git does not hold it, so a checkout or build step may make it.").demote()
	}
	if c.level > 0 && c.testsForFiles() {
		f.withdraw()
	}
}

// checkDepthOfPath warns of a missing file that one ../ more or less would find. Only in a module
// with a backend is a relative path known to start at its folder, and a build step may make any other file.
func (c *evaluator) checkDepthOfPath(arg syntax.Expr, path string) {
	hasBackend := slices.ContainsFunc(c.Module.Decls, func(decl *module.Decl) bool {
		return decl.Kind == module.Settings && slices.ContainsFunc(decl.Body.Blocks, keepsState)
	})
	if !hasBackend || c.Module.Generated || c.mayChange(path) || c.testsForFiles() {
		return
	}
	written := c.relativePath(path)
	for _, meant := range [...]string{"../" + written, strings.TrimPrefix(written, "../")} {
		if c.Host.Exists(filepath.Join(c.Module.Dir, meant)) {
			c.reportIfInstantiated(diag.MissingFile, arg.Range(), "there is no file %q; did you mean %q?", written, meant).demote()
			return
		}
	}
}

// testsForFiles reports whether the current declaration, or a local that it has read, asks whether a file exists.
func (c *evaluator) testsForFiles() bool {
	asks := func(node syntax.Node) bool {
		call, ok := node.(*syntax.Call)
		return ok && call.Name.Name == "fileexists"
	}
	if c.decl == nil {
		return astutil.Any(c.file.Body, asks)
	}
	return astutil.Any(c.decl.Block, asks) || slices.ContainsFunc(c.unit.reads, func(r read) bool {
		decl := c.Module.Lookup(r.address)
		return decl != nil && decl.Kind == module.Local && astutil.Any(decl.Final().Attribute, asks)
	})
}

func (c *evaluator) templateString(expr *syntax.Call, args []*types.Type, result *types.Type) *types.Type {
	text, ok := args[0].AsString()
	if !ok || c.templateVars != nil || args[0].IsSecret() {
		return result
	}
	value := c.render(expr, parse.Template("", text), args[1])
	if _, fault := types.Convert(value, types.AnyString); fault != nil {
		c.reportFault(
			fault,
			diag.TemplateFault,
			expr.Span,
			"templatestring must give a string, but the template is one interpolation of %s",
			value.Brief(),
		)
	}
	return result
}

// render types a template with a call's variables, and reports its faults at the call.
func (c *evaluator) render(call *syntax.Call, template *parse.Result, vars *types.Type) *types.Type {
	file := template.File
	if file.Template == nil || len(template.Diagnostics) > 0 {
		for _, d := range template.Diagnostics[:min(1, len(template.Diagnostics))] {
			// A template in the module's folder is checked with it, and says this itself.
			if d.Code != diag.Encoding || filepath.Dir(file.Path) != c.Module.Dir || filepath.Ext(file.Path) != ".tftpl" {
				c.reportBadTemplate(call, file, finding{Diagnostic: d, level: c.level})
			}
		}
		if !c.isRecording() || file.Template == nil {
			return failed
		}
	}
	if c.isRecording() && file.Path != "" {
		c.facts.Templates = append(c.facts.Templates, RenderedTemplate{file, vars})
	}
	outer, caller, mark := c.place, c.file, len(c.unit.findings)
	c.file, c.templateVars = file, vars
	c.scope.Bindings, c.scope.Template = nil, true
	value := c.eval(file.Template)
	c.place, c.file = outer, caller
	inner := append([]finding(nil), c.unit.findings[mark:]...)
	c.discardSince(mark)
	for _, f := range inner {
		if f.isError() {
			c.reportBadTemplate(call, file, f)
			value = failed
		}
	}
	return value
}

func (c *evaluator) reportBadTemplate(call *syntax.Call, file *syntax.File, inner finding) {
	name := "the template"
	if file.Path != "" {
		name = filepath.Base(file.Path)
	}
	f := c.reportIfReached(diag.TemplateFault, call.Span, "%s fails: %s", name, inner.Summary).explain(inner.Detail)
	if !inner.static {
		f.level = inner.level
	}
	if file.Path != "" {
		f.relate(inner.Location, inner.Summary)
		// Another call may render the template with other variables, so no fix of it is safe.
		f.Fixes = slices.DeleteFunc(slices.Clone(inner.Fixes), func(fix diag.Fix) bool { return fix.Safe })
	}
}

// templateVariable resolves a name in a rendered template. Terraform checks these before it evaluates any.
func (c *evaluator) templateVariable(name *syntax.Name) *types.Type {
	value, fault := types.Attr(c.templateVars, name.Name)
	if fault == nil {
		return value
	}
	if fault.Kind == types.MissingAttribute {
		c.report(diag.UndeclaredName, name.Span, "it uses %q, which is not among its variables", name.Name).
			Suggest(syntax.Ident{Span: name.Span, Name: name.Name}, c.templateVars.FieldNames())
	}
	return failed
}
