package config

import (
	"path/filepath"

	"tfls/analysis/internal/files/source"
)

// Find returns the path of the configuration file that governs a folder, or "".
func Find(view *source.View, dir string) string {
	for {
		if path := filepath.Join(dir, FileName); view.Exists(path) {
			return path
		}
		above := filepath.Dir(dir)
		if above == dir {
			return ""
		}
		dir = above
	}
}
