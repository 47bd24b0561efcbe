package analysis

import "tfls/analysis/internal/ide/convert"

// Conversion is a file in the other syntax: its path, its text, and notes on what was guessed or changed.
type Conversion = convert.Result

// ConversionRemark is a note about a place in a converted file or, as an error, why it cannot be converted.
type ConversionRemark = convert.Remark

// IsConvertible reports whether files with this base name have both a native and a JSON form.
func IsConvertible(name string) bool { return convert.Twin(name) != "" }

// Convert turns a native file into JSON, or a JSON file into native syntax, with the same meaning.
func (s *Snapshot) Convert(path string) (*Conversion, error) { return convert.File(s.engine, path) }
