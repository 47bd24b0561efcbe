package analysis

import (
	"context"

	"tfls/analysis/internal/engine"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/ide/action"
	"tfls/analysis/internal/ide/cursor"
	"tfls/analysis/internal/ide/hover"
	"tfls/analysis/internal/ide/navigate"
	"tfls/analysis/internal/ide/rename"
	"tfls/analysis/syntax"
)

// queries answers an editor's questions about one file. Pulumi has a tree and a checker of its own, so it has its own answers.
type queries interface {
	hover(ctx context.Context, offset int) (*Hover, error)
	callAt(ctx context.Context, offset int) (*OpenCall, error)
	definitions(ctx context.Context, offset int) ([]Definition, error)
	references(ctx context.Context, offset int) ([]Reference, error)
	highlights(ctx context.Context, offset int) ([]Reference, error)
	outline(ctx context.Context) ([]Symbol, error)
	prepareRename(ctx context.Context, offset int) (syntax.Ident, error)
	rename(ctx context.Context, offset int, name string) ([]syntax.Edit, error)
	actionProviders() []action.Provider
}

func (s *Snapshot) queriesFor(path string) queries {
	if source.IsPulumi(path) {
		return pulumiFile{s.engine.PulumiOf(path), path}
	}
	if s.engine.IsForeign(path) {
		return foreignFile{}
	}
	return terraformFile{s.engine, path}
}

// terraformFile is a file in any dialect that lowers to package syntax.
type terraformFile struct {
	snapshot *engine.Snapshot
	path     string
}

func (f terraformFile) hover(ctx context.Context, offset int) (*Hover, error) {
	return hover.At(ctx, f.snapshot, f.path, offset)
}

func (f terraformFile) callAt(ctx context.Context, offset int) (*OpenCall, error) {
	return cursor.CallAt(ctx, f.snapshot, f.path, offset)
}

func (f terraformFile) definitions(ctx context.Context, offset int) ([]Definition, error) {
	return navigate.Definitions(ctx, f.snapshot, f.path, offset)
}

func (f terraformFile) references(ctx context.Context, offset int) ([]Reference, error) {
	return navigate.References(ctx, f.snapshot, f.path, offset)
}

func (f terraformFile) highlights(ctx context.Context, offset int) ([]Reference, error) {
	return navigate.Highlights(ctx, f.snapshot, f.path, offset)
}

func (f terraformFile) outline(ctx context.Context) ([]Symbol, error) {
	return navigate.Outline(ctx, f.snapshot, f.path)
}

func (f terraformFile) prepareRename(ctx context.Context, offset int) (syntax.Ident, error) {
	return rename.Prepare(ctx, f.snapshot, f.path, offset)
}

func (f terraformFile) rename(ctx context.Context, offset int, name string) ([]syntax.Edit, error) {
	return rename.Rename(ctx, f.snapshot, f.path, offset, name)
}

func (terraformFile) actionProviders() []action.Provider { return actionProviders }
