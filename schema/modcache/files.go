package modcache

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// maxPackageBytes limits the files of one package together.
const maxPackageBytes = 1 << 30

// copyPackage leaves out version control's own files, which record the address with its credentials,
// and links that lead out of the package.
func copyPackage(to, from string) error {
	root, err := os.OpenRoot(from)
	if err != nil {
		return err
	}
	defer root.Close()
	var total int64
	return fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		target := filepath.Join(to, filepath.FromSlash(name))
		isMetadata := entry.Name() == ".git" || entry.Name() == ".hg"
		info, unreachable := root.Stat(name)
		switch {
		case isMetadata && entry.IsDir():
			return fs.SkipDir
		case entry.IsDir():
			return os.Mkdir(target, 0o755)
		case unreachable == nil && entry.Type() == fs.ModeSymlink:
			return copyLink(root, name, target)
		case unreachable == nil && entry.Type().IsRegular() && !isMetadata:
			total += info.Size()
			if total > maxPackageBytes {
				return fmt.Errorf("the package is larger than the limit of %d MiB", maxPackageBytes>>20)
			}
			return copyFile(root, name, target)
		}
		return nil
	})
}

func copyLink(root *os.Root, name, target string) error {
	destination, err := root.Readlink(name)
	if err != nil {
		return err
	}
	return os.Symlink(destination, target)
}

// copyFile makes the copy read-only, so that an editor warns before it is changed.
func copyFile(root *os.Root, name, target string) error {
	file, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o444)
	if err != nil {
		return err
	}
	return errors.Join(writeFileTo(file, root.FS(), name), file.Close())
}

func writeFileTo(w io.Writer, files fs.FS, name string) error {
	file, err := files.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(w, file)
	return err
}

// digestOf hashes the names and contents of a folder's regular files.
func digestOf(dir string) (string, error) {
	files, all := os.DirFS(dir), sha256.New()
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		one := sha256.New()
		err = writeFileTo(one, files, name)
		fmt.Fprintf(all, "%x %s\n", one.Sum(nil), name)
		return err
	})
	return fmt.Sprintf("%x", all.Sum(nil)[:10]), err
}
