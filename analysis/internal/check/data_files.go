package check

import (
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/files/data"
	"tfls/analysis/internal/lang/funcs"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// FileHost gives a checker the files that functions read. Paths are absolute.
type FileHost interface {
	Exists(path string) bool
	// File returns a file's content, or nil if nothing is known of it.
	File(path string) *data.File
	// Glob returns the files that fileset finds, or none if it cannot tell.
	Glob(dir, pattern string) []string
	// IsUntracked reports whether git leaves a path to a build step or to a submodule that is not checked out.
	IsUntracked(path string) bool
}

// mayChange reports whether the file at a path, or its absence, may be otherwise when Terraform runs.
func (c *evaluator) mayChange(path string) bool {
	return c.Module.Extended || c.Host.IsUntracked(path) || c.mayWrite(path)
}

func (c *evaluator) readFile(call *syntax.Call, path string, result *types.Type) *types.Type {
	if c.mayChange(path) {
		return result
	}
	file := c.Host.File(path)
	if file == nil {
		return result
	}
	if file.Misencoded {
		c.reportIfInstantiated(diag.InvalidCall, call.Span, "%s is not valid UTF-8", c.relativePath(path)).
			explain("Save it as UTF-8, or read its bytes with filebase64.")
		return failed
	}
	c.lastRead = file
	return file.Value().Mark(result.Marks())
}

// decodeFile types a call such as jsondecode(file(...)), whose argument has just been typed. For any other call it returns nil.
func (c *evaluator) decodeFile(call *syntax.Call, function string, args []*types.Type) *types.Type {
	format, decodes := data.Decoders[function]
	if !decodes || len(call.Args) != 1 || call.Expand {
		return nil
	}
	file := c.fileBehind(call.Args[0], args[0])
	if file == nil {
		return nil
	}
	decoded := file.Decode(format)
	switch {
	case decoded.Invalid:
		f := c.reportIfInstantiated(diag.InvalidCall, call.Span, "%s is not valid %s", c.relativePath(file.Path), format)
		if strings.HasPrefix(file.Text, "\ufeff") && format == data.JSON {
			f.explain("It starts with a byte order mark, which Terraform refuses.")
		}
		f.relate(syntax.Location{Path: file.Path, Span: lineSpan(file.Text, decoded.Line)}, "the file cannot be decoded here")
		return failed
	case decoded.Value == nil:
		c.risks++
		return unknown
	}
	return decoded.Value.Mark(args[0].Marks() &^ types.Private)
}

// fileBehind returns the file whose whole text an expression gives, directly or from a local value, or nil.
func (c *evaluator) fileBehind(expr syntax.Expr, value *types.Type) *data.File {
	text, known := value.AsString()
	if !known || value.Marks()&types.Private == 0 {
		return nil
	}
	if r, rest := c.scope.ResolveExpr(unwrap(expr)); r.Decl != nil && r.Decl.Kind == module.Local && len(rest) == 0 {
		c.inLocal(r.Decl, func(written syntax.Expr) { c.peek(written) })
	}
	if c.lastRead == nil {
		return nil
	}
	if read, _ := c.lastRead.Value().AsString(); read != text {
		return nil
	}
	return c.lastRead
}

// lineSpan returns the start of a line, counted from 1. It is empty, so that no report quotes the file.
func lineSpan(text string, line int) syntax.Span {
	start := 0
	for ; line > 1 && start < len(text); line-- {
		start = min(lexical.LineEnd(text, start)+1, len(text))
	}
	return syntax.Span{Start: start, End: start}
}

func (c *evaluator) listFiles(dir string, pattern, result *types.Type) *types.Type {
	text, known := pattern.AsString()
	if !known || pattern.IsSecret() || filepath.IsAbs(text) {
		return result
	}
	paths := c.Host.Glob(dir, text)
	if len(paths) == 0 || c.Module.Extended || c.mayWriteUnder(dir) || slices.ContainsFunc(paths, c.mayWrite) {
		return result
	}
	names := make([]string, len(paths))
	for i, path := range paths {
		relative, _ := filepath.Rel(dir, path) // both are absolute
		names[i] = filepath.ToSlash(relative)
	}
	slices.Sort(names)
	items := make([]*types.Type, len(names))
	for i, name := range names {
		items[i] = types.StringValue(name)
	}
	return types.SetOf(someString).WithItems(items).Mark(result.Marks())
}

func (c *evaluator) relativePath(path string) string {
	if relative, err := filepath.Rel(c.Module.Dir, path); err == nil {
		return filepath.ToSlash(relative)
	}
	return path
}

// decoding is a call of a decoder, by the hash of its argument.
type decoding struct {
	function *funcs.Function
	argument uint64
}

// apply is Function.Apply, but decodes a constant text only once, though a loop may ask in each pass.
func (c *Checker) apply(function *funcs.Function, args []*types.Type, rest *types.Type) (*types.Type, *funcs.Fault) {
	if len(args) != 1 || !args[0].IsConstant() || data.Decoders[function.Name] == "" {
		return function.Apply(args, rest)
	}
	key := decoding{function, args[0].Hash()}
	if result := c.decoded[key]; result != nil {
		return result, nil
	}
	result, fault := function.Apply(args, rest)
	if fault == nil {
		if c.decoded == nil {
			c.decoded = map[decoding]*types.Type{}
		}
		c.decoded[key] = result
	}
	return result, fault
}
