package legacy

import (
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
)

// shared holds the codes that Terraform 0.11 has too. It converted almost anything, so no code about types is here.
var shared = []*diag.Code{
	diag.Syntax, diag.Encoding, diag.Limit, diag.UnreadableFile, diag.JSONInHCLFile, diag.HCLInJSONFile, diag.NotInLegacy,
	diag.UndeclaredName, diag.UnknownFunction, diag.DuplicateDeclaration, diag.Cycle, diag.MissingModule, diag.MissingFile,
	diag.Unused, diag.ModuleNotInstalled, diag.NoSchema, diag.InexactSchema,
}

// Judge keeps those of a 0.11 module's diagnostics that hold for that version, and adds its own.
func Judge(m *module.Module, diagnostics []diag.Diagnostic) (kept []diag.Diagnostic) {
	files := map[string]*syntax.File{}
	for _, file := range m.Files {
		files[file.Path] = file
		kept = append(kept, outlineFaults(file)...)
	}
	for _, d := range diagnostics {
		if file := files[d.Path]; file != nil && !slices.Contains(shared, d.Code) {
			d.Severity = severityOf(d, syntax.PathTo(file.Body, d.Span.Start))
		}
		if d.Severity != 0 {
			kept = append(kept, d)
		}
	}
	return kept
}

// JudgeValues does the same for a file of values.
func JudgeValues(diagnostics []diag.Diagnostic) []diag.Diagnostic {
	return slices.DeleteFunc(
		diagnostics,
		func(d diag.Diagnostic) bool { return d.Severity == diag.Error && !slices.Contains(shared, d.Code) },
	)
}

// severityOf grades a finding about a name, given the nodes that lead to it. Zero drops it.
func severityOf(d diag.Diagnostic, path []syntax.Node) diag.Severity {
	if len(path) < 2 {
		return 0
	}
	block, ok := path[1].(*syntax.Block)
	if !ok {
		return 0
	}
	kind := lang.Config.KindOf(block.Type.Name)
	switch d.Code {
	case diag.InvalidLabel:
		if wanted := labelsOf(kind); len(path) == 2 && len(block.Labels) != wanted {
			return d.Severity
		}
	case diag.MissingArgument:
		if kind == module.Call || kind == module.Output {
			return d.Severity
		}
	case diag.UnknownArgument, diag.UnknownBlock, diag.UnknownType, diag.UnknownAttribute:
		if d.Code == diag.UnknownArgument && kind == module.Call || d.Code == diag.UnknownAttribute && readsOutputOrPath(path[len(path)-1]) {
			return d.Severity
		}
		// Providers have changed since, so only a name that is near a known one is worth a word.
		if (kind.HasType() || kind == module.ProviderConfig || d.Code == diag.UnknownAttribute) && d.Wanted != "" {
			return diag.Warning
		}
	}
	return 0
}

func labelsOf(kind module.Kind) int {
	switch {
	case kind.HasType():
		return 2
	case kind == module.Local || kind == module.Settings:
		return 0
	}
	return 1
}

func readsOutputOrPath(node syntax.Node) bool {
	access, ok := node.(*syntax.GetAttr)
	if !ok {
		return false
	}
	root, steps := resolve.Chain(access, nil)
	name, ok := root.(*syntax.Name)
	return ok && (name.Name == "module" && len(steps) == 2 || name.Name == "path")
}

// outlineFaults reports the blocks and arguments of Terraform's own that 0.11 lacks.
func outlineFaults(file *syntax.File) (faults []diag.Diagnostic) {
	only := func(body *syntax.Body, blockType, place string) {
		for _, name := range namesIn(body) {
			if !lang.Legacy.Allows(blockType, name.Name) && name.Name != "//" {
				d := diag.NotInLegacy.At(file.Path, name.Span, "Terraform 0.11 has no %q %s", name.Name, place)
				d.Suggest(name, lang.Legacy.Only[blockType])
				faults = append(faults, d)
			}
		}
	}
	only(file.Body, "", "at the top of a module")
	for _, block := range file.Body.Blocks {
		switch body := block.Body; block.Type.Name {
		case "variable":
			only(body, "variable", "in a variable")
			faults = append(faults, variableFaults(file, body)...)
		case "output":
			only(body, "output", "in an output")
		case "resource", "data":
			if lifecycle := body.Block("lifecycle"); lifecycle != nil {
				only(lifecycle.Body, "lifecycle", "in a lifecycle")
			}
			if forEach := body.Attribute("for_each"); forEach != nil {
				faults = append(faults, diag.NotInLegacy.At(file.Path, forEach.Name.Span, "Terraform 0.11 has no for_each: use count"))
			}
			if dynamic := body.Block("dynamic"); dynamic != nil && len(dynamic.Labels) > 0 {
				faults = append(faults, diag.NotInLegacy.At(file.Path, dynamic.Type.Span, "Terraform 0.11 has no dynamic blocks"))
			}
		}
	}
	return faults
}

// namesIn lists a body's arguments and blocks, less those that are half typed.
func namesIn(body *syntax.Body) (names []syntax.Ident) {
	for _, attribute := range body.Attributes {
		if _, bad := attribute.Value.(*syntax.Bad); !bad {
			names = append(names, attribute.Name)
		}
	}
	for _, block := range body.Blocks {
		if block.Body.End > block.Body.Start {
			names = append(names, block.Type)
		}
	}
	return names
}

func variableFaults(file *syntax.File, body *syntax.Body) []diag.Diagnostic {
	declared, value := body.Attribute("type"), body.Attribute("default")
	if declared == nil {
		return nil
	}
	// A quoted type was lowered to a name within its quotes. Any other has its syntax error.
	name, ok := declared.Value.(*syntax.Name)
	switch {
	case !ok || name.End == declared.End:
	case name.Name != "string" && name.Name != "list" && name.Name != "map":
		return []diag.Diagnostic{
			diag.NotInLegacy.At(file.Path, name.Span, `in Terraform 0.11 a type is "string", "list" or "map", not %q`, name.Name),
		}
	case value != nil && typeOfDefault(value.Value) != "" && typeOfDefault(value.Value) != name.Name:
		return []diag.Diagnostic{
			diag.TypeMismatch.At(
				file.Path,
				value.Value.Range(),
				"the default is a %s, but the variable is a %s",
				typeOfDefault(value.Value),
				name.Name,
			),
		}
	}
	return nil
}

func typeOfDefault(value syntax.Expr) string {
	switch value := value.(type) {
	case *syntax.Literal, *syntax.Template:
		return "string"
	case *syntax.Object:
		return "map"
	case *syntax.Tuple:
		// To 0.11 a list of maps may be one map.
		if len(value.Elements) == 0 || typeOfDefault(value.Elements[0]) != "map" {
			return "list"
		}
	}
	return ""
}
