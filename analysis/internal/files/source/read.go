package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"sync"
	"time"

	"tfls/analysis/internal/limit"
)

// Content is a file's text, and enough to tell later whether it has changed.
type Content struct {
	Text     string
	modified time.Time // zero when only reading it again can tell
}

// ErrNotRegular is returned for a pipe, device or folder, which reading might block on.
var ErrNotRegular = errors.New("not a regular file")

// ErrTooLarge is returned for a file past limit.ReadBytes.
var ErrTooLarge = fmt.Errorf("larger than the limit of %d MiB", limit.ReadBytes>>20)

// settleTime is longer than any file system's timestamp step: a file changed
// within it may change again and keep its size and time.
const settleTime = 3 * time.Second

type readBuffer [32 << 10]byte

var buffers = sync.Pool{New: func() any { return new(readBuffer) }}

// read returns a file's content, without reading it if the known content is still current.
func read(path string, known Content) (Content, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return Content{}, err
	case !info.Mode().IsRegular():
		return Content{}, &fs.PathError{Op: "read", Path: path, Err: ErrNotRegular}
	case info.Size() > limit.ReadBytes:
		return Content{}, &fs.PathError{Op: "read", Path: path, Err: ErrTooLarge}
	case !known.modified.IsZero() && known.modified.Equal(info.ModTime()) && int64(len(known.Text)) == info.Size():
		return known, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return Content{}, err
	}
	defer file.Close()
	var text strings.Builder
	text.Grow(int(info.Size()))
	buffer := buffers.Get().(*readBuffer)
	defer buffers.Put(buffer)
	if _, err := io.CopyBuffer(&text, io.LimitReader(file, limit.ReadBytes), buffer[:]); err != nil {
		return Content{}, err
	}
	content := Content{Text: text.String()}
	if time.Since(info.ModTime()) > settleTime {
		content.modified = info.ModTime()
	}
	return content, nil
}
