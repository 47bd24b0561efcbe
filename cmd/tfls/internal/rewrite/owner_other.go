//go:build !unix

package rewrite

import (
	"io/fs"
	"os"
)

func keepOwner(*os.File, fs.FileInfo) {}
