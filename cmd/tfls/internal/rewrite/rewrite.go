// Package rewrite changes users' files without losing anything, or shows what would change.
package rewrite

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Kind is what a change does to a file.
type Kind uint8

// The kinds.
const (
	Modify Kind = iota // the file must hold Before
	Create             // the file must not exist; its folder is made if need be
	Remove             // the file must hold Before
)

// Change is the whole text of one file, as it was read and as it should be.
type Change struct {
	Path          string
	Before, After string
	Kind          Kind
	// Mode is the permissions of a created file. Zero means the user's default.
	Mode fs.FileMode
}

func (c Change) isEmpty() bool { return c.Kind == Modify && c.Before == c.After }

// ErrChanged is in the error from Apply when a file no longer holds the text that was read.
var ErrChanged = errors.New("it has changed since it was read")

// Apply makes all the changes or none. Every new text is on disk before any file is
// replaced, and each is replaced atomically, with its permissions and any link to it kept.
// If the system then refuses one, the earlier ones are undone.
func Apply(changes []Change) error {
	var steps []*step
	defer func() {
		for _, s := range steps {
			s.discard()
		}
	}()
	byTarget := map[string]*step{}
	for _, change := range changes {
		if change.isEmpty() {
			continue
		}
		s, err := prepare(change)
		if err != nil {
			return failure(change, err)
		}
		steps = append(steps, s)
		if other := byTarget[s.target]; other != nil {
			s.isRepeat = true
			if other.Kind != s.Kind || other.After != s.After {
				return failure(change, fmt.Errorf("it is the same file as %s, which needs another change", other.Path))
			}
		}
		byTarget[s.target] = s
	}
	return commit(slices.DeleteFunc(slices.Clone(steps), func(s *step) bool { return s.isRepeat }))
}

func commit(steps []*step) error {
	// Files are removed last, so that a run that is killed leaves too much and never too little.
	slices.SortStableFunc(steps, func(a, b *step) int { return cmp.Compare(a.Kind, b.Kind) })
	for i, s := range steps {
		if err := s.commit(); err != nil {
			failures := []error{failure(s.Change, err)}
			for _, done := range slices.Backward(steps[:i]) {
				if err := done.undo(); err != nil {
					failures = append(failures, fmt.Errorf("cannot restore %s: %w", done.Path, err))
				}
			}
			return errors.Join(failures...)
		}
	}
	return nil
}

func failure(change Change, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err // its path may be a temporary one
	}
	return fmt.Errorf("cannot %s %s: %w", [...]string{"rewrite", "create", "remove"}[change.Kind], change.Path, err)
}

// step is a change that is ready to be made.
type step struct {
	Change
	target   string      // the name that is replaced or removed
	existing fs.FileInfo // of the file that is there, or nil
	link     string      // what a link that is removed points to
	staged   string      // the temporary file that holds the new text
	isRepeat bool
}

func prepare(change Change) (s *step, err error) {
	s = &step{Change: change, target: change.Path}
	switch change.Kind {
	case Modify:
		s.target, err = filepath.EvalSymlinks(change.Path)
	case Create:
		err = os.MkdirAll(filepath.Dir(change.Path), 0o777)
	case Remove:
		s.link, _ = os.Readlink(change.Path) // fails for all but a link
	}
	if err == nil {
		err = s.verify()
	}
	if err == nil && change.Kind != Remove {
		err = s.stage(change.After)
	}
	return s, err
}

// verify fails unless the file is as the change expects it.
func (s *step) verify() (err error) {
	if s.Kind == Create {
		_, err = os.Lstat(s.target)
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return cmp.Or(err, fs.ErrExist)
	}
	s.existing, err = os.Stat(s.target)
	switch {
	case err != nil:
		return err
	case !s.existing.Mode().IsRegular():
		return errors.New("it is not a regular file")
	case s.existing.Mode().Perm()&0o200 == 0:
		return errors.New("it is read-only")
	}
	text, err := os.ReadFile(s.target)
	if err == nil && string(text) != s.Before {
		return ErrChanged
	}
	return err
}

func (s *step) commit() error {
	if err := s.verify(); err != nil {
		return err
	}
	if s.Kind == Remove {
		return os.Remove(s.target)
	}
	return os.Rename(s.staged, s.target)
}

func (s *step) undo() error {
	switch {
	case s.Kind == Create:
		return os.Remove(s.target)
	case s.link != "":
		return os.Symlink(s.link, s.target)
	}
	if err := s.stage(s.Before); err != nil {
		return err
	}
	return os.Rename(s.staged, s.target)
}
