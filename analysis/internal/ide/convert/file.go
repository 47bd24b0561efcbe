package convert

import (
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/engine"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/parse"
	"tfls/analysis/syntax"
)

// Result is a converted file.
type Result struct {
	// Path is where it belongs. It is the file's own path if its name did not fit its content.
	Path, Text string
	// Notes say what was guessed or could not be carried over exactly.
	Notes []Remark
}

// Twin returns the path that a file has in the other syntax, or "" if it has only one.
func Twin(path string) string {
	kind := source.KindOf(filepath.Base(path))
	switch {
	case kind.Language == nil || kind.Language.Body == nil || kind.Role == source.Declaring || kind.Jinja:
		return ""
	case !kind.JSON:
		return strings.TrimSuffix(path, ".hcl") + ".json"
	case kind.Role == source.Test || kind.Role == source.Mock:
		return strings.TrimSuffix(path, ".json") + ".hcl"
	}
	return strings.TrimSuffix(path, ".json")
}

func isMisnamed(d diag.Diagnostic) bool {
	return d.Code == diag.JSONInHCLFile || d.Code == diag.HCLInJSONFile
}

// File converts a file's content to the syntax that it is not in, with header as its first comment.
// An error about the file is a *Remark.
func File(snapshot *engine.Snapshot, path string, header ...string) (*Result, error) {
	refusal := func(message string) (*Result, error) { return nil, &Remark{syntax.Location{Path: path}, message} }
	kind, result := source.KindOf(filepath.Base(path)), &Result{Path: Twin(path)}
	if result.Path == "" {
		return refusal("only .tf, .tofu, .tfvars, test and mock files are converted")
	}
	text, err := snapshot.View.Read(path)
	if err != nil {
		return nil, err
	}
	convert, isJSON := ToJSON, kind.JSON
	if hasWrongName(path, text, kind) {
		// Under its right name the file says which providers it uses.
		snapshot, result.Path, isJSON = snapshot.WithText(result.Path, text), path, !isJSON
	}
	if isJSON {
		convert = ToHCL
	}
	m, err := snapshot.Module(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	if snapshot.Layout().IsTemplate(path) && (strings.Contains(text, "{{") || strings.Contains(text, "{%") || strings.Contains(text, "{#")) {
		return refusal("this is a Jinja template, and JSON files are not rendered")
	}
	if m.Legacy {
		return refusal("this module is for Terraform 0.11, which reads both syntaxes differently: run `tfls upgrade` first")
	}
	result.Text, result.Notes, err = convert(Input{Path: path, Text: text, Outline: kind.Language.Body, Module: m, Header: header})
	if err != nil {
		return nil, err
	}
	return result, nil
}

func hasWrongName(path, text string, kind source.Kind) bool {
	if kind.JSON {
		return slices.ContainsFunc(parse.JSON(path, text, nil).Diagnostics, isMisnamed)
	}
	return slices.ContainsFunc(parse.Native(path, text, nil).Diagnostics, isMisnamed)
}
