package engine

import (
	"path/filepath"

	"tfls/analysis/internal/files/source"
	"tfls/schema"
)

// lockFile is a parsed one. It is immutable.
type lockFile struct {
	content  source.Content
	versions map[schema.Address]string // none if it does not parse
	fault    error
}

// readLock parses a root's lock file only if it has changed, since every module under the root asks for it.
func (s *Snapshot) readLock(root string) (*lockFile, error) {
	var lock lockFile
	known, isKnown := s.Workspace.lockFiles.Load(root)
	if isKnown {
		lock = *known.(*lockFile)
	}
	content, err := s.View.Refresh(filepath.Join(root, schema.LockFileName), lock.content)
	if err != nil {
		s.Workspace.lockFiles.Delete(root)
		return nil, err
	}
	if isKnown && content == lock.content {
		return known.(*lockFile), nil
	}
	if !isKnown || content.Text != lock.content.Text {
		lock.versions, lock.fault = schema.ParseLock(content.Text)
	}
	lock.content = content
	s.Workspace.lockFiles.Store(root, &lock)
	return &lock, nil
}
