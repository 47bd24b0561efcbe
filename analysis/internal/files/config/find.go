package config

import "tfls/analysis/internal/files/source"

// Find returns the path of the configuration file that governs a folder, or "".
func Find(view *source.View, dir string) string { return view.FindAbove(dir, FileName) }
