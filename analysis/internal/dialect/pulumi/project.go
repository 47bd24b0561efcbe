// Package pulumi is the front end for Pulumi YAML. It has its own syntax and rules
// of assignment, and shares types and diagnostics with the Terraform dialects.
package pulumi

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/internal/dialect/pulumi/yamltree"
)

type node = yamltree.Node

// Project is the Pulumi YAML files of one folder.
type Project struct {
	settings *yamltree.File // Pulumi.yaml; nil if the program's project is elsewhere
	program  *yamltree.File // may be the same file
	stacks   []*yamltree.File
	sdks     []*yamltree.File // the declarations of packages, which are read but not checked
}

var projectFiles = []string{"Pulumi.yaml", "Pulumi.yml"}

// IsProjectFile reports whether a base name is that of a project's settings.
func IsProjectFile(name string) bool { return slices.Contains(projectFiles, name) }

// Load picks a project out of the texts of a folder's files, by path. It returns nil if they hold no Pulumi YAML program.
func Load(dir string, texts map[string]string) *Project {
	first := func(names ...string) *yamltree.File {
		for _, name := range names {
			path := filepath.Join(dir, name)
			if text, ok := texts[path]; ok {
				return yamltree.Parse(path, text)
			}
		}
		return nil
	}
	p := &Project{settings: first(projectFiles...)}
	if p.settings != nil && !runsYAML(p.settings) {
		return nil
	}
	p.program = first("Main.json", "Main.yaml")
	if p.program == nil {
		p.program = p.settings
	}
	if p.program == nil || p.settings == nil && !declaresResource(p.program.Root) {
		return nil
	}
	for _, path := range slices.Sorted(maps.Keys(texts)) {
		if isInSDKFolder(dir, path) {
			p.sdks = append(p.sdks, yamltree.Parse(path, texts[path]))
		} else if isStackFile(filepath.Base(path)) {
			p.stacks = append(p.stacks, yamltree.Parse(path, texts[path]))
		}
	}
	return p
}

func isStackFile(name string) bool {
	extension := filepath.Ext(name)
	stack, ok := strings.CutPrefix(strings.TrimSuffix(name, extension), "Pulumi.")
	return ok && (extension == ".yaml" || extension == ".yml") && !strings.HasSuffix(stack, ".deploy")
}

// runsYAML is false also where a compiler generates the program.
func runsYAML(settings *yamltree.File) bool {
	runtime := settings.Root.Get("runtime")
	if runtime == nil {
		return settings.MayHide("runtime: yaml")
	}
	return runtime.Str() == "yaml" || runtime.Get("name").Str() == "yaml" && runtime.Get("options").Get("compiler") == nil
}

// RunsHCL reports whether the text of a project file says that the program is written in HCL.
func RunsHCL(path, text string) bool {
	runtime := yamltree.Parse(path, text).Root.Get("runtime")
	return runtime.Str() == "hcl" || runtime.Get("name").Str() == "hcl"
}

// declaresResource tells a program from any other Main.yaml.
func declaresResource(root *node) bool {
	return slices.ContainsFunc(root.Get("resources").Entries(), func(resource *node) bool {
		_, ok := packageOf(resource.Get("type").Str())
		return ok && !strings.Contains(resource.Get("type").Text, "::")
	})
}

func (p *Project) files() []*yamltree.File {
	files := append([]*yamltree.File{p.program}, p.stacks...)
	if p.settings != nil && p.settings != p.program {
		files = append(files, p.settings)
	}
	return files
}

// Paths lists the project's files, the program's first.
func (p *Project) Paths() (paths []string) {
	for _, file := range p.files() {
		paths = append(paths, file.Path)
	}
	return paths
}

// Text returns the text that one of the project's files was read from.
func (p *Project) Text(path string) string {
	for _, file := range p.files() {
		if file.Path == path {
			return file.Text
		}
	}
	return ""
}

func (p *Project) setting(key string) *node {
	if p.settings == nil {
		return nil
	}
	return p.settings.Root.Get(key)
}

// configIsOpen reports whether config keys may come from somewhere that tfls does not read.
func (p *Project) configIsOpen() bool {
	return p.settings == nil || p.setting("stackConfigDir") != nil || p.setting("config").Is(yamltree.String) ||
		slices.ContainsFunc(p.stacks, func(stack *yamltree.File) bool { return stack.Root.Get("environment") != nil })
}
