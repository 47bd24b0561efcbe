// Package pulumi is the front end for Pulumi YAML. It has its own syntax and rules
// of assignment, and shares types and diagnostics with the Terraform dialects.
package pulumi

import (
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/internal/pulumi/yamltree"
)

type node = yamltree.Node

// Project is the Pulumi YAML files of one folder.
type Project struct {
	settings *yamltree.File // Pulumi.yaml; nil if the program's project is elsewhere
	program  *yamltree.File // may be the same file
	stacks   []*yamltree.File
}

// Load picks a project out of a folder's file names. It returns nil if they hold no
// Pulumi YAML program. read returns false for a file that cannot be read.
func Load(dir string, names []string, read func(path string) (string, bool)) *Project {
	first := func(choices ...string) *yamltree.File {
		for _, name := range choices {
			if path := filepath.Join(dir, name); slices.Contains(names, name) {
				if text, ok := read(path); ok {
					return yamltree.Parse(path, text)
				}
			}
		}
		return nil
	}
	p := &Project{settings: first("Pulumi.yaml", "Pulumi.yml")}
	if p.settings != nil && !runsYAML(p.settings) {
		return nil
	}
	if p.program = first("Main.json", "Main.yaml"); p.program == nil {
		p.program = p.settings
	}
	if p.program == nil || p.settings == nil && !declaresResource(p.program.Root) {
		return nil
	}
	for _, name := range names {
		if isStackFile(name) {
			if stack := first(name); stack != nil {
				p.stacks = append(p.stacks, stack)
			}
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

// Texts returns the text of each of the project's files, by path.
func (p *Project) Texts() map[string]string {
	texts := map[string]string{}
	for _, file := range p.files() {
		texts[file.Path] = file.Text
	}
	return texts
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
