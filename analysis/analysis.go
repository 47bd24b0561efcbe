// Package analysis checks infrastructure configurations and answers an editor's
// questions about them. It speaks in absolute paths, byte offsets and plain
// structs. It starts no process, uses no network and writes no file.
package analysis

import (
	"cmp"
	"context"
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/engine"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/parse"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
	"tfls/schema"
)

// Flavor is the tool that runs a configuration.
type Flavor = lang.Flavor

// The flavors. With AnyFlavor the files decide, and with no sign of either tool both are accepted.
const (
	AnyFlavor = lang.AnyFlavor
	Terraform = lang.Terraform
	OpenTofu  = lang.OpenTofu
)

// Options are the user's choices for a whole workspace.
type Options = engine.Options

// Workspace holds the bounded caches that snapshots share. It is safe for concurrent use.
type Workspace struct{ engine *engine.Workspace }

// NewWorkspace fails if a schema file cannot be read.
func NewWorkspace(options Options) (*Workspace, error) {
	workspace, err := engine.NewWorkspace(options)
	if err != nil {
		return nil, err
	}
	return &Workspace{workspace}, nil
}

// SchemaErr reports the types in schema files that proved broken when first used, and were treated as absent.
func (w *Workspace) SchemaErr() error { return w.engine.SchemaErr() }

// Snapshot is one state of the files. It is immutable, and safe for concurrent use.
type Snapshot struct{ engine *engine.Snapshot }

// Snapshot lays unsaved texts, which must not change afterwards, over the disk as it is now.
func (w *Workspace) Snapshot(open map[string]string) *Snapshot {
	return &Snapshot{w.engine.Snapshot(open)}
}

// IsSource reports whether tfls reads files with this base name.
func IsSource(name string) bool { return source.IsRead(name) }

// Text returns a file's text.
func (s *Snapshot) Text(path string) (string, bool) {
	text, err := s.engine.View.Read(path)
	return text, err == nil
}

// Exists reports whether there may be a file or folder at a path.
func (s *Snapshot) Exists(path string) bool { return s.engine.View.Exists(path) }

// Report is the outcome of checking one folder.
type Report struct {
	Diagnostics []diag.Diagnostic // in order of place
	Reads       []string          // the folders whose change can alter it
	Stats       Stats
	// Baselined are the findings that a baseline holds. They are not among the Diagnostics.
	Baselined []diag.Diagnostic
	// Conventions means that the user has switched them on, and so wants to see hints.
	Conventions bool
}

// Stats says how much of a folder has a known type.
type Stats struct {
	Files, References, Typed int
	Unknown                  map[string]int // references of unknown type, by reason
}

// Check checks the files directly in a folder.
func (s *Snapshot) Check(ctx context.Context, dir string) (*Report, error) {
	report, err := s.engine.Check(ctx, dir)
	if err != nil {
		return nil, err
	}
	references := int(report.Stats.References)
	stats := Stats{Files: report.Files, References: references, Typed: references, Unknown: map[string]int{}}
	for reason, count := range report.Stats.Unknown {
		if count > 0 {
			stats.Typed -= int(count)
			stats.Unknown[types.Reason(reason).String()] = int(count)
		}
	}
	result := &Report{Diagnostics: report.Diagnostics, Reads: report.Reads, Stats: stats, Conventions: s.engine.Conventions(dir).Preset != ""}
	s.applyBaseline(dir, result)
	return result, nil
}

// Release tells a snapshot with a project that a folder, which gave this report, will not be checked again.
// It may then free memory early. No answer changes.
func (s *Snapshot) Release(dir string, report *Report) {
	for _, d := range report.Diagnostics {
		s.engine.View.Keep(d.Path) // its text is still needed, to turn the span into a line and column
	}
	s.engine.Release(dir, report.Reads)
}

// expressionPath is the path of diagnostics in an expression given to TypeOf.
const expressionPath = "<expression>"

// TypeOf infers the type of an expression in a folder's module. The spans of the diagnostics are in the expression.
func (s *Snapshot) TypeOf(ctx context.Context, dir, expression string) (*types.Type, []diag.Diagnostic, error) {
	checker, err := s.engine.Checker(ctx, dir)
	if err != nil {
		return nil, nil, err
	}
	expr, diagnostics := parse.Expression(expressionPath, expression)
	value, faults := checker.Evaluate(&syntax.File{Path: expressionPath, Text: expression}, expr, nil)
	return value, diag.Normalize(append(diagnostics, faults...)), ctx.Err()
}

// Provider is a provider that a module uses, and the schema that it gets.
type Provider struct {
	Name    string
	Address schema.Address
	Choice  schema.Choice
}

// Providers lists the providers of a folder's module by name. One comes more than once
// if the roots that call the module give it different schemas.
func (s *Snapshot) Providers(dir string) (providers []Provider) {
	for _, m := range s.engine.Modules(dir) {
		for name, provider := range m.Providers {
			if !slices.ContainsFunc(providers, func(p Provider) bool { return p.Name == name && p.Choice.Reason == provider.Choice.Reason }) {
				providers = append(providers, Provider{name, provider.Request.Address, provider.Choice})
			}
		}
	}
	slices.SortStableFunc(providers, func(a, b Provider) int { return cmp.Compare(a.Name, b.Name) })
	return providers
}
