package pulumi

import (
	"fmt"
	"slices"
	"sync"

	"tfls/analysis/diag"
	"tfls/analysis/internal/dialect/pulumi/yamltree"
	"tfls/analysis/internal/limit"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
	"tfls/schema"
)

// Schemas finds the schemas of packages.
type Schemas interface {
	PulumiPackage(name, version string) schema.PackageChoice
	PulumiPackageNames() []string
}

// Program is a checked project, with what the check learnt. It is safe for concurrent use.
type Program struct {
	*Project
	Diagnostics []diag.Diagnostic
	// ReferenceCount counts the interpolations, and Unknown holds a reason for each whose type is not known.
	ReferenceCount int
	Unknown        []types.Reason

	// mu guards the universe, whose types unfold when a query first looks into them.
	mu sync.Mutex
	*universe
	byName       map[string]*declaration
	declarations []*declaration
	notes        []note
	needs        []Need
}

// kind is the section that declares a name.
type kind uint8

const (
	configKind kind = iota
	variableKind
	resourceKind
)

func (k kind) String() string { return [...]string{"config key", "variable", "resource"}[k] }

// declaration is a name in the one namespace of config keys, variables and resources.
type declaration struct {
	name  string
	kind  kind
	value *node             // nil for a config key that only a stack sets
	sites []syntax.Location // where the name is declared or set, the main place first
	uses  []use
	reads []use // what its value refers to
	doc   string

	typ    *types.Type
	typing bool
	given  []*types.Type // a config key's values in the stacks
}

// use is a reference to a declaration. Its span is the name alone.
type use struct {
	syntax.Span
	to *declaration
}

// note is what the check learnt about a span of the program's file.
type note struct {
	syntax.Span
	title  string
	typ    *types.Type
	doc    string
	origin *syntax.Location // where it is defined, if in the project
}

// checker is the state of one check.
type checker struct {
	*Program
	file     *yamltree.File // the one being read
	current  *declaration   // whose value is being typed
	types    map[*node]*types.Type
	pins     map[string]Need         // by package, from the project's settings and providers
	defaults map[string]*declaration // the default providers, by package
	depth    int
	allNames []string
	compared int     // candidates weighed for suggestions
	cursor   *cursor // nil unless completing
}

// Check types a project.
func Check(project *Project, schemas Schemas) *Program { return check(project, schemas, nil) }

func check(project *Project, schemas Schemas, at *cursor) *Program {
	c := &checker{
		Program: &Program{Project: project, universe: newUniverse(schemas), byName: map[string]*declaration{}},
		file:    project.program, types: map[*node]*types.Type{}, defaults: map[string]*declaration{}, cursor: at,
	}
	c.readPins()
	c.declareAll()
	c.checkForm(c.file.Root)
	c.checkSections()
	for _, d := range c.declarations {
		c.typeOf(d)
	}
	for _, d := range c.declarations {
		c.current = d
		if d.kind == resourceKind {
			c.checkResource(d)
		}
	}
	c.current = nil
	for _, output := range c.section("outputs") {
		c.note(output.Key.Span, "output "+output.Key.Text, c.infer(output), "")
	}
	c.checkOuterConfig()
	c.reportCycles()
	c.reportUnused()
	c.settleDiagnostics()
	return c.Program
}

// HoldsWith reports whether a check with these schemas would give the same program.
func (p *Program) HoldsWith(schemas Schemas) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, used := range p.providers {
		if used.name != "pulumi" && schemas.PulumiPackage(used.name, used.wanted) != used.PackageChoice {
			return false
		}
	}
	return schemas == p.schemas
}

// settleDiagnostics drops what may only follow from a syntax error, and adds those errors.
func (c *checker) settleDiagnostics() {
	var broken []syntax.Span
	for _, section := range c.file.Root.Entries() {
		for _, entry := range section.Entries() {
			if len(c.file.Gaps) > 0 && c.file.Broken(entry.Whole()) {
				broken = append(broken, entry.Whole())
			}
		}
	}
	c.Diagnostics = slices.DeleteFunc(c.Diagnostics, func(d diag.Diagnostic) bool {
		return d.Path == c.file.Path && d.Severity != diag.Notice &&
			slices.ContainsFunc(broken, func(span syntax.Span) bool { return span.Covers(d.Span) })
	})
	for _, file := range c.files() {
		c.Diagnostics = append(c.Diagnostics, file.Diagnostics...)
	}
	for _, file := range c.files() {
		c.concealSecrets(file)
	}
	c.Diagnostics = diag.Normalize(c.Diagnostics)
}

// report adds a diagnostic. The result may be amended until the next one is added.
func (c *checker) report(code *diag.Code, span syntax.Span, format string, args ...any) *diag.Diagnostic {
	c.Diagnostics = append(c.Diagnostics, code.At(c.file.Path, span, format, args...))
	return &c.Diagnostics[len(c.Diagnostics)-1]
}

// soften makes an error a warning, and says why.
func soften(d *diag.Diagnostic, why string) {
	d.Severity = max(d.Severity, diag.Warning)
	addDetail(d, why)
}

func addDetail(d *diag.Diagnostic, sentence string) {
	if d.Detail != "" && sentence != "" {
		d.Detail += " "
	}
	d.Detail += sentence
}

// suggest offers the candidate nearest to a name, which is written at the span.
func (c *checker) suggest(d *diag.Diagnostic, span syntax.Span, name string, candidates []string) bool {
	near := c.nearest(name, candidates)
	if near != "" {
		addDetail(d, fmt.Sprintf("Did you mean %q?", near))
		if isPlainWord(near) {
			d.Fixes = append(d.Fixes, c.fix(fmt.Sprintf("Change to %q", near), span, near))
		}
	}
	return near != ""
}

func (c *checker) nearest(name string, candidates []string) string {
	c.compared += len(candidates)
	if c.compared > limit.Suggestions || len(name) > limit.SuggestionLength {
		return ""
	}
	return diag.Nearest(name, candidates)
}

func (c *checker) note(span syntax.Span, title string, typ *types.Type, doc string) *note {
	c.notes = append(c.notes, note{Span: span, title: title, typ: typ, doc: doc})
	return &c.notes[len(c.notes)-1]
}

func (c *checker) locate(span syntax.Span) syntax.Location {
	return syntax.Location{Path: c.file.Path, Span: span}
}

// content is the span of a scalar without its quotes.
func content(n *node) syntax.Span {
	if n.Kind == yamltree.List || n.Kind == yamltree.Map {
		return n.Span
	}
	return n.Place(0, len(n.Text))
}

// head is where to report a fault of a value as a whole, without underlining many lines.
func head(n *node) syntax.Span {
	switch {
	case n.Key != nil && n.IsEmpty():
		return n.Key.Span
	case len(n.Items) == 0 || n.Flow:
		return n.Span
	}
	span := syntax.Span{Start: n.Start, End: n.Start + len("-")}
	if n.Kind == yamltree.Map {
		span = n.Items[0].Key.Span
	}
	if n.Key != nil && !isCall(n) {
		span.Start = n.Key.Start
	}
	return span
}
