package analysis

import (
	"context"

	"tfls/analysis/internal/ide/navigate"
)

type (
	// Definition is a place that a name leads to.
	Definition = navigate.Definition
	// Reference is a place where a name is written.
	Reference = navigate.Reference
	// Lens says how often a declaration is referred to.
	Lens = navigate.Lens
	// Link leads from a span to a web page, a file, or both.
	Link = navigate.Link
	// Symbol is an entry of an outline.
	Symbol = navigate.Symbol
	// SymbolKind is what a symbol is.
	SymbolKind = navigate.SymbolKind
	// Dependency is a declaration at one end of some references, and those references.
	Dependency = navigate.Dependency
)

// The kinds of symbol.
const (
	BlockSymbol    = navigate.BlockSymbol
	ArgumentSymbol = navigate.ArgumentSymbol
	VariableSymbol = navigate.VariableSymbol
	LocalSymbol    = navigate.LocalSymbol
	OutputSymbol   = navigate.OutputSymbol
	ModuleSymbol   = navigate.ModuleSymbol
	ResourceSymbol = navigate.ResourceSymbol
	DataSymbol     = navigate.DataSymbol
	ProviderSymbol = navigate.ProviderSymbol
)

// Definitions returns where the name at an offset is declared.
func (s *Snapshot) Definitions(ctx context.Context, path string, offset int) ([]Definition, error) {
	return s.queriesFor(path).definitions(ctx, offset)
}

// References returns every place that names what is at an offset, its declaration included, in order.
func (s *Snapshot) References(ctx context.Context, path string, offset int) ([]Reference, error) {
	return s.queriesFor(path).references(ctx, offset)
}

// Highlights returns the references that are in the same file.
func (s *Snapshot) Highlights(ctx context.Context, path string, offset int) ([]Reference, error) {
	return s.queriesFor(path).highlights(ctx, offset)
}

// Lenses counts the references to each declaration in a file.
func (s *Snapshot) Lenses(ctx context.Context, path string) ([]Lens, error) {
	return navigate.Lenses(ctx, s.engine, path)
}

// Links returns a file's links, in order.
func (s *Snapshot) Links(ctx context.Context, path string) ([]Link, error) {
	return navigate.Links(ctx, s.engine, path)
}

// Outline returns a file's symbols, nested and in order.
func (s *Snapshot) Outline(ctx context.Context, path string) ([]Symbol, error) {
	return s.queriesFor(path).outline(ctx)
}

// SearchSymbols returns the best matches among the declarations of the project and of some more folders.
func (s *Snapshot) SearchSymbols(ctx context.Context, query string, dirs []string) ([]Symbol, error) {
	return navigate.Search(ctx, s.engine, query, dirs)
}

// Declaration returns the declaration that is named at an offset or stands around it, or nil.
func (s *Snapshot) Declaration(ctx context.Context, path string, offset int) (*Symbol, error) {
	return navigate.Declaration(ctx, s.engine, path, offset)
}

// Dependants returns what reads the declaration whose Head is at an offset.
func (s *Snapshot) Dependants(ctx context.Context, path string, offset int) ([]Dependency, error) {
	return navigate.Dependants(ctx, s.engine, path, offset)
}

// Dependencies returns what the declaration whose Head is at an offset reads.
func (s *Snapshot) Dependencies(ctx context.Context, path string, offset int) ([]Dependency, error) {
	return navigate.Dependencies(ctx, s.engine, path, offset)
}
