package analysis

import (
	"context"

	"tfls/schema/get"
)

// Needs lists the remote modules and providers that get.Run is to download for the roots of some folders.
// A module that is not at hand may call others, so ask a new snapshot again once it is.
func (s *Snapshot) Needs(ctx context.Context, dirs []string) (get.Needs, error) {
	return s.engine.Needs(ctx, dirs)
}
