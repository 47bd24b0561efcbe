package analysis

import (
	"context"

	"tfls/analysis/internal/ide/refactor"
	"tfls/analysis/syntax"
)

// PrepareRename returns the name at an offset. The error says why it cannot be renamed.
func (s *Snapshot) PrepareRename(ctx context.Context, path string, offset int) (syntax.Ident, error) {
	return s.queriesFor(path).prepareRename(ctx, offset)
}

// Rename returns the edits that rename what is at an offset, in order of place. The error says why it refuses.
// Without a project, it finds only the callers in the folders above a module.
func (s *Snapshot) Rename(ctx context.Context, path string, offset int, name string) ([]syntax.Edit, error) {
	return s.queriesFor(path).rename(ctx, offset, name)
}

// RenameFolders returns the edits that keep module sources right once some folders have new paths, which are given by the old ones.
// The edits are in the files as they are named now, and the warnings say what they cannot keep equal. It needs a project.
func (s *Snapshot) RenameFolders(ctx context.Context, newPaths map[string]string) (edits []syntax.Edit, warnings []string, err error) {
	edits, warnings = refactor.RenameFolders(ctx, s.engine, newPaths)
	return edits, warnings, ctx.Err()
}
