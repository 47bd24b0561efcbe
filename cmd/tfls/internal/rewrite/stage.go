package rewrite

import (
	"cmp"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
)

// stage writes a text to a hidden file beside the target, from where a rename is atomic.
func (s *step) stage(text string) error {
	mode := cmp.Or(s.Mode, 0o666)
	if s.existing != nil {
		mode = s.existing.Mode()
	}
	name := filepath.Join(filepath.Dir(s.target), ".tfls-"+rand.Text()+".tmp")
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode.Perm())
	if err != nil {
		return err
	}
	s.staged = name
	_, err = file.WriteString(text)
	if s.existing != nil {
		keepOwner(file, s.existing)
	}
	if s.existing != nil || s.Mode != 0 {
		_ = file.Chmod(mode) // undoes the umask; some file systems have no modes
	}
	err = errors.Join(err, file.Sync(), file.Close())
	if err != nil {
		s.discard()
	}
	return err
}

// discard removes the temporary file, if it is still there.
func (s *step) discard() {
	if s.staged != "" {
		os.Remove(s.staged)
	}
}
