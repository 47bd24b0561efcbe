package check

import (
	"context"
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/dialect/terragrunt"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// TerragruntHost gives the checkers of a Terragrunt unit what lies outside its files. Paths are absolute.
type TerragruntHost interface {
	Host
	// Included returns the declarations of a file, or nil if it is in no format that tfls reads.
	Included(path string) *module.Module
	// ReadConfig returns what read_terragrunt_config gives for a file, and the file's faults.
	ReadConfig(path string) (*types.Type, []diag.Diagnostic)
	// ConfigIn returns the file of the unit in a folder, or "".
	ConfigIn(dir string) string
	IsDir(path string) bool
	// List returns the names of the files in a folder.
	List(dir string) []string
	// Repository returns the top of the git repository around the unit, or "".
	Repository() string
	// OriginalDir is Site.Original. The host notes that the file's value depends on it.
	OriginalDir() string
	// Outputs returns those of the unit in a folder, or nil if its module cannot be seen.
	Outputs(dir string) *types.Type
	// Module returns the general result of the unit's own module, or nil.
	Module() *Result
}

// Terragrunt is one file as Terragrunt evaluates it at a site, with the files that it includes. Each has a Checker,
// and they share their dependencies and feature flags. It is not safe for concurrent use.
type Terragrunt struct {
	terragrunt.Site
	Own *Checker

	host     TerragruntHost
	includes []*include
	// layers are the files that are merged, each over those before it.
	layers []layer
	// open means that some configuration which is merged in cannot be seen.
	open bool
	// shared holds the types of the dependencies and feature flags that have been read, by address.
	shared map[string]*types.Type
}

// include is an include block that has been followed.
type include struct {
	decl    *module.Decl
	path    string   // empty if it is not known
	checker *Checker // nil if the file cannot be seen
	hidden  bool     // it is certain not to be exposed
}

type layer struct {
	*Checker
	deep bool // the files after it are merged deeply with it
}

// NewTerragrunt follows the includes of a file. All else is typed on demand.
func NewTerragrunt(ctx context.Context, m *module.Module, site terragrunt.Site, host TerragruntHost, strict bool) *Terragrunt {
	t := &Terragrunt{Site: site, host: host, open: true, shared: map[string]*types.Type{}}
	t.Own = New(ctx, Input{Module: m, Host: host, Strict: strict, Terragrunt: t})
	open := site.Extended || m.Partial
	var includes []*include
	for _, decl := range m.Decls {
		if decl.Attribute != nil || decl.Block.Type.Name != "include" || decl.Kind == lang.ArgumentKind {
			continue
		}
		included, strategy := t.follow(decl)
		includes = append(includes, included)
		merges := strategy != "no_merge"
		if included.checker == nil || strategy == "" {
			open = open || merges
		} else if merges {
			t.layers = append(t.layers, layer{included.checker, strategy == "deep"})
			open = open || included.checker.Module.Partial || hasInclude(included.checker.Module)
		}
	}
	t.includes, t.open, t.layers = includes, open, append(t.layers, layer{Checker: t.Own})
	return t
}

// follow opens the file of an include block. The strategy is empty if it is not known.
func (t *Terragrunt) follow(decl *module.Decl) (included *include, strategy string) {
	block := written{t.Own, decl, decl.Body}
	included = &include{decl: decl, hidden: block.isOff("expose") && !decl.Body.Partial}
	strategy = "shallow"
	if value := block.value("merge_strategy"); value != nil {
		strategy, _ = value.AsString()
	}
	included.path = t.locate(block.value("path"))
	if included.path == "" || decl.Kind != lang.IncludeKind || !t.host.Exists(included.path) {
		return included, strategy
	}
	if m := t.host.Included(included.path); m != nil && m != t.Own.Module && (strategy != "no_merge" || !included.hidden) {
		input := t.Own.Input
		input.Module = m
		included.checker = New(t.Own.ctx, input)
	}
	return included, strategy
}

func hasInclude(m *module.Module) bool { return len(m.Names(lang.IncludeKind, "")) > 0 }

// locate returns the file or folder that a value names, or "" if that is not known. The value may be nil.
func (t *Terragrunt) locate(value *types.Type) string {
	if value == nil {
		return ""
	}
	text, _ := value.AsString()
	return terragrunt.Locate(t.Dir, text)
}

// Checkers returns one for each file that is evaluated, the unit's own first.
func (t *Terragrunt) Checkers() []*Checker {
	checkers := []*Checker{t.Own}
	for _, included := range t.includes {
		if included.checker != nil {
			checkers = append(checkers, included.checker)
		}
	}
	return checkers
}

// written is a block of one of a unit's files.
type written struct {
	checker *Checker
	decl    *module.Decl
	body    *syntax.Body
}

// evaluator returns a checker of the block whose findings are its own.
func (w written) evaluator() *declChecker { return w.checker.newDeclChecker(w.decl, &unit{}, nil) }

// value types an argument without reporting its faults. It is nil if the argument is left out or null.
func (w written) value(name string) *types.Type {
	attribute := w.body.Attribute(name)
	if attribute == nil {
		return nil
	}
	if value := w.evaluator().eval(attribute.Value); !value.IsNull() {
		return value
	}
	return nil
}

// is reports whether an argument is certain to have a truth value. Left out, it has the one given as usual.
func (w written) is(name string, wanted, usual bool) bool {
	value := w.value(name)
	if value == nil {
		return wanted == usual
	}
	value, _ = types.Convert(value, types.AnyBool)
	truth, known := value.AsBool()
	return known && truth == wanted
}

func (w written) isOff(name string) bool { return w.is(name, false, false) }

func (w written) at(span syntax.Span) syntax.Location {
	return syntax.Location{Path: w.decl.File.Path, Span: span}
}

// blocks returns the top-level blocks of a type in all the merged files, those that win first.
func (t *Terragrunt) blocks(blockType string) (found []written) {
	for _, file := range slices.Backward(t.layers) {
		for _, decl := range slices.Backward(file.Module.Decls) {
			if decl.Block.Type.Name == blockType && decl.Kind != lang.ArgumentKind && decl.Body != nil {
				found = append(found, written{file.Checker, decl, decl.Body})
			}
		}
	}
	return found
}

// setter returns the first of some blocks that has an argument.
func setter(blocks []written, name string) (written, bool) {
	for _, block := range blocks {
		if block.body.Attribute(name) != nil {
			return block, true
		}
	}
	return written{}, false
}

// topArgument returns the declaration of a top-level argument, or nil.
func (c *Checker) topArgument(name string) *module.Decl {
	return c.Module.Lookup(module.Address{Kind: lang.ArgumentKind, Name: name})
}

// CheckTerragruntFile checks every declaration of one of a unit's files. The result has no outputs.
func (c *Checker) CheckTerragruntFile() *Result {
	result := &Result{Module: c.Module, heads: c.heads, bodies: make([]*unit, len(c.heads))}
	for _, decl := range c.Module.Decls {
		result.bodies[decl.Index] = c.body(decl)
	}
	if c.ctx.Err() != nil {
		return result
	}
	if c != c.Terragrunt.Own {
		c.demoteConditional(slices.Concat(result.heads, result.bodies))
	}
	result.collect()
	result.Diagnostics = slices.Concat(result.Diagnostics, cycles(result), c.repeatedSections())
	for i, d := range result.Diagnostics {
		if d.Code == diag.Deprecated && c.namesRetired(d) && c.Terragrunt.needsRecent() {
			result.Diagnostics[i].Severity = diag.Error
			result.Diagnostics[i].Detail += " terragrunt_version_constraint rules out the releases that have it."
		}
	}
	return result
}

// demoteConditional makes warnings of the missing attributes that an included file reads under a condition which is not known.
func (c *Checker) demoteConditional(units []*unit) {
	for _, u := range units {
		for i := range u.findings {
			if f := &u.findings[i]; f.Code == diag.UnknownAttribute && f.isError() && f.level > 0 && f.Path == c.Module.ID {
				f.explain("The condition around it may hold only for other units.").demote()
			}
		}
	}
}

// repeatedSections reports the second of the blocks of which a file may have only one.
func (c *Checker) repeatedSections() []diag.Diagnostic {
	file := c.Module.Files[0]
	f, contents := c.newFileChecker(file, nil), c.Module.Language.Body
	for _, name := range contents.Limited() {
		f.checkCount(file.Body, name, contents.Blocks[name], syntax.Span{}, nil)
	}
	return f.diagnostics()
}

// namesRetired reports whether a finding is on a name that Terragrunt has removed, and not on a module's deprecated output.
func (c *Checker) namesRetired(d diag.Diagnostic) bool {
	file := c.Module.Files[0]
	return d.Path == file.Path && lang.Terragrunt.Body.Args[file.Text[d.Span.Start:d.Span.End]] != nil
}

func (t *Terragrunt) needsRecent() bool {
	for _, file := range slices.Backward(t.layers) {
		if decl := file.topArgument("terragrunt_version_constraint"); decl != nil {
			constraint, _ := file.TypeOf(decl).AsString()
			return terragrunt.NeedsRecent(constraint)
		}
	}
	return false
}
