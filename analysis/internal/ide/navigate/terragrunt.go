package navigate

import (
	"path/filepath"

	"tfls/analysis/internal/dialect/terragrunt"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/syntax"
)

// terragruntPaths links the paths in a top-level block of a Terragrunt file to the files that they lead to.
func (l *linker) terragruntPaths(block *syntax.Block) {
	t := l.file.Checker.Terragrunt
	// A call keeps its own link, on its argument.
	each := func(name string, target func(text string) string) {
		attribute := block.Body.Attribute(name)
		if attribute == nil {
			return
		}
		values := []syntax.Expr{attribute.Value}
		if list, isList := attribute.Value.(*syntax.Tuple); isList {
			values = list.Elements
		}
		for _, expr := range values {
			if value := l.file.FactsAt(expr.Range().Start).Types[expr]; value != nil && !astutil.Is[*syntax.Call](expr) {
				text, _ := value.AsString()
				l.add(expr.Range(), "", target(text))
			}
		}
	}
	unit := func(text string) string { return l.terragruntFileAt(terragrunt.Locate(t.Dir, text)) }
	sourceDir := func(text string) string { return l.Snapshot.SourceDir(terragrunt.ParseSource(text, t.Dir)) }
	switch block.Type.Name {
	case "include":
		each("path", unit)
	case "dependency":
		each("config_path", unit)
	case "dependencies":
		each("paths", unit)
	case "terraform":
		each("source", func(text string) string { return l.mainFile(sourceDir(text)) })
	case "unit", "stack":
		each("source", func(text string) string { return l.terragruntFileAt(sourceDir(text)) })
	}
}

// terragruntFileAt returns the file at a path, or that of the unit or stack in the folder there, or "".
func (l *linker) terragruntFileAt(path string) string {
	view := l.Snapshot.View
	if path == "" || !view.Exists(path) {
		return ""
	}
	if !view.IsDir(path) {
		return path
	}
	for _, name := range [...]string{lang.TerragruntFile, lang.TerragruntFile + ".json", lang.TerragruntStackFile} {
		if view.Has(path, name) {
			return filepath.Join(path, name)
		}
	}
	return ""
}
