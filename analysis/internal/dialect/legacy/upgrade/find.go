// Package upgrade finds what is left of Terraform 0.11 in a module that later versions run, and rewrites it.
// Each construct is one diagnostic with its fix, so the editor's quick fixes and the command make the same edits.
package upgrade

import (
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/check"
	"tfls/analysis/internal/lang/release"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// construct is one old construct.
type construct struct {
	diag.Diagnostic
	title string
	// symptoms are the codes that the checker gives it, within scope. Without any it is an error by itself.
	symptoms []*diag.Code
	scope    syntax.Span
	// lingered means that releases before 0.15 still accepted it.
	lingered bool
}

type finder struct {
	checker *check.Checker
	module  *module.Module
	facts   *check.Facts
	// old means that the text was written for 0.11, so its old meaning is to be kept even where it still runs.
	old bool

	decl  *module.Decl
	file  *syntax.File
	found []*construct

	guesses map[*module.Decl]types.Kind
	nested  map[string]bool // the variables whose elements are used as collections
}

func find(checker *check.Checker, decls []*module.Decl, old bool) []*construct {
	f := &finder{checker: checker, module: checker.Module, facts: check.NewFacts(), old: old, guesses: map[*module.Decl]types.Kind{}}
	for _, decl := range decls {
		checker.Record(decl, f.facts)
	}
	for _, f.decl = range decls {
		f.file = f.decl.File
		if f.decl.Kind == module.Local {
			for _, part := range append([]module.Part{f.decl.Part}, f.decl.Overrides...) {
				f.file = part.File
				if f.reads(f.file) {
					f.value(part.Attribute.Value)
				}
			}
			continue
		}
		f.body(f.decl.Body, f.file)
		f.file = f.decl.File
		if f.reads(f.file) {
			f.declaration()
		}
	}
	f.mapsInLocals()
	return f.found
}

func isNative(file *syntax.File) bool { return file.Dialect == syntax.Native }

// reads reports whether to look for constructs in a file. Those in a template are named, but no upgrade rewrites them.
func (f *finder) reads(file *syntax.File) bool {
	return isNative(file) || !f.old && file.Dialect == syntax.Jinja
}

// add notes a construct, which the text names.
func (f *finder) add(span syntax.Span, title, format string, args ...any) *construct {
	c := &construct{Diagnostic: diag.LegacyConstruct.At(f.file.Path, span, format, args...), title: title, scope: span}
	f.found = append(f.found, c)
	return c
}

func (c *construct) shownBy(symptoms ...*diag.Code) *construct {
	c.symptoms = symptoms
	return c
}

func (c *construct) within(scope syntax.Span) *construct {
	c.scope = scope
	return c
}

func (c *construct) lingering() *construct {
	c.lingered = true
	return c
}

var refusesLingering = release.Inherited("0.15")

func (c *construct) advise(detail string) *construct {
	c.Detail = detail
	return c
}

// silent marks a construct that still runs, with another result.
func (c *construct) silent() *construct {
	c.Code, c.Severity = diag.LegacyMeaning, diag.Warning
	return c
}

func (c *construct) edit(edit syntax.Edit) *construct {
	if c.Fixes == nil {
		c.Fixes = []diag.Fix{{Title: c.title, Safe: true}}
	}
	c.Fixes[0].Edits = append(c.Fixes[0].Edits, edit)
	return c
}

func (c *construct) replace(span syntax.Span, text string) *construct {
	return c.edit(syntax.Edit{Location: syntax.Location{Path: c.Path, Span: span}, Text: text})
}

func (c *construct) insert(at int, text string) *construct { return c.replace(span(at, at), text) }

func (c *construct) wrap(node syntax.Node, before, after string) *construct {
	return c.insert(node.Range().Start, before).insert(node.Range().End, after)
}

func span(start, end int) syntax.Span { return syntax.Span{Start: start, End: end} }

func (f *finder) text(node syntax.Node) string {
	return f.file.Text[node.Range().Start:node.Range().End]
}

func overlap(a, b syntax.Span) bool { return a.Start <= b.End && b.Start <= a.End }

// Explain names the old constructs among a modern module's diagnostics, and gives them their fixes.
// It looks only at declarations that are at fault, and asks for a checker only if there is one.
func Explain(m *module.Module, diagnostics []diag.Diagnostic, newChecker func() *check.Checker) []diag.Diagnostic {
	faults := map[string][]int{}
	for i, d := range diagnostics {
		if d.Severity <= diag.Warning {
			faults[d.Path] = append(faults[d.Path], i)
		}
	}
	atFault := func(part module.Part) bool {
		return slices.ContainsFunc(faults[part.File.Path], func(i int) bool { return overlap(diagnostics[i].Span, part.Span()) })
	}
	decls := slices.DeleteFunc(slices.Clone(m.Decls), func(decl *module.Decl) bool {
		provisions := decl.Kind == module.Resource && decl.Body.Block("provisioner") != nil
		return !provisions && !atFault(decl.Part) && !slices.ContainsFunc(decl.Overrides, atFault)
	})
	if len(decls) == 0 && len(faults) == 0 {
		return diagnostics
	}
	explained, named := slices.Clone(diagnostics), map[int]bool{}
	for _, c := range find(newChecker(), decls, false) {
		shown := c.symptoms == nil
		for _, i := range faults[c.Path] {
			switch d := diagnostics[i]; {
			case !slices.Contains(c.symptoms, d.Code) || !c.scope.Covers(d.Span):
			case d.Code == diag.Deprecated || d.Code == diag.ConstantComparison:
				// These already say what is wrong, and have no sure cause in 0.11.
				explained[i].Fixes = slices.Concat(c.Fixes, d.Fixes)
			default:
				if !shown || d.Severity < c.Severity {
					c.Severity = d.Severity
				}
				shown, named[i] = true, true
			}
		}
		if c.lingered && !m.Has(refusesLingering) {
			c.Severity = max(c.Severity, diag.Warning)
		}
		if shown {
			explained = append(explained, c.Diagnostic)
		}
	}
	kept := explained[:0]
	for i, d := range explained {
		if !named[i] {
			kept = append(kept, d)
		}
	}
	return kept
}

// Constructs returns all that must change for a module written for 0.11 to keep its meaning.
func Constructs(checker *check.Checker) (all []diag.Diagnostic) {
	for _, c := range find(checker, checker.Module.Decls, true) {
		all = append(all, c.Diagnostic)
	}
	return all
}
