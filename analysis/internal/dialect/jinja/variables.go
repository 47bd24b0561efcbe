package jinja

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/dialect/jinja/python"
	"tfls/analysis/internal/dialect/jinja/render"
)

// variable gives var.NAME to a template. Like Jinjaform, it renders other files first if they may declare it.
func (b *builder) variable(reader *input, name string) python.Value {
	declared, vague := b.declaration(reader, name)
	switch value, set := b.values[name]; {
	case declared != nil && set:
		return value
	case declared != nil && declared.defaults[name] != (noDefault{}) && !b.vagueValues:
		return declared.defaults[name]
	case declared == nil && vague, declared != nil && b.vagueValues:
		return python.Unknown{}
	case declared != nil:
		return render.Missing{
			Summary: fmt.Sprintf("var.%s has no value when this template is rendered", name),
			Detail:  "A tag takes it from terraform.tfvars or the variable's default, never from *.auto.tfvars, -var or TF_VAR_" + name + ".",
		}
	case declares(reader.text, name):
		return render.Missing{
			Summary: fmt.Sprintf("var.%s is declared in the template that reads it", name),
			Detail:  "A file's declarations are read only after it is rendered. Move the variable block to another file.",
		}
	}
	missing := render.Missing{
		Summary: fmt.Sprintf("var.%s is not declared", name),
		Detail:  "A tag needs a variable block in another file of the module.",
	}
	var names []string
	for _, other := range b.inputs {
		names = slices.AppendSeq(names, maps.Keys(other.defaults))
	}
	if near := diag.Nearest(name, names); near != "" {
		missing.Detail = fmt.Sprintf("Did you mean %q?", near)
	}
	return missing
}

// declaration finds the other file that declares a variable. It is vague if one may, but cannot be read.
func (b *builder) declaration(reader *input, name string) (declared *input, vague bool) {
	// The likely files come first, as rendering another may need the reader's own variables.
	for _, likely := range [...]bool{true, false} {
		for _, other := range b.inputs {
			if other == reader || declares(other.text, name) != likely {
				continue
			}
			if other.isTemplate && !other.mayDeclare() {
				continue
			}
			b.read(other)
			if _, ok := other.defaults[name]; ok {
				return other, false
			}
			vague = vague || other.result == nil || other.result.File.Partial
		}
	}
	return nil, vague
}

func (in *input) mayDeclare() bool {
	return strings.Contains(in.text, "variable") || strings.Contains(in.text, "include") || strings.Contains(in.text, "import")
}

func declares(text, name string) bool {
	return strings.Contains(text, `variable "`+name+`"`) || strings.Contains(text, "variable "+name+" ")
}

// readValues reads the terraform.tfvars of each folder. The path that sorts last wins, whatever its depth.
func (b *builder) readValues(folders []string) {
	var paths []string
	for _, dir := range folders {
		if b.view.Has(dir, valuesFile) {
			paths = append(paths, filepath.Join(dir, valuesFile))
		}
	}
	slices.Sort(paths)
	b.values = map[string]python.Value{}
	for _, path := range paths {
		text, err := b.view.Read(path)
		parsed := b.Parser(path, text, nil)
		b.vagueValues = b.vagueValues || err != nil || parsed.File.Body.Partial || len(parsed.Diagnostics) > 0
		for _, attribute := range parsed.File.Body.Attributes {
			b.values[attribute.Name.Name] = valueOf(text, attribute.Value)
		}
		for _, block := range parsed.File.Body.Blocks {
			b.values[block.Type.Name] = python.Unknown{}
		}
	}
}
