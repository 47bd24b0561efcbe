// Package jinja is the front end for templated Terraform: Jinjaform projects and .tf.j2 files.
// It renders each template, parses the result, and moves the tree back onto the template,
// so that the checker and the editor's queries need know nothing of Jinja.
package jinja

import (
	"path/filepath"
	"reflect"
	"slices"

	"tfls/analysis/internal/dialect/jinja/python"
	"tfls/analysis/internal/dialect/jinja/render"
	"tfls/analysis/internal/dialect/jinja/template"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/parse"
	"tfls/analysis/syntax"
)

// Module is the files of one module, with its templates rendered. It is immutable.
type Module struct {
	Files []*parse.Result
	// Flattened means that it is part of a Jinjaform project.
	Flattened bool

	templates       map[string]*File
	additions       map[string]bool
	vagueRepetition bool
}

// Request is a module to render.
type Request struct {
	Dir string
	// Files are those of Layout.Folders, parsed as if none were a template.
	Files  []*parse.Result
	Parser Parser
	// Focus, if set, is a place that must be rendered, whatever the conditions around it.
	Focus syntax.Location
	// Previous, which may be nil, lends the templates whose text and variables have not changed.
	Previous *Module
}

// Render renders a module's templates. It returns nil for a module that has nothing to do with Jinja.
func (l *Layout) Render(request Request) *Module {
	flattened := len(l.Leaves(request.Dir)) > 0
	if !flattened && !slices.ContainsFunc(request.Files, func(file *parse.Result) bool { return isJ2(file.File.Path) }) {
		return nil
	}
	m := &Module{Flattened: flattened, templates: map[string]*File{}}
	b := &builder{Request: request, view: l.view, module: m}
	for _, file := range request.Files {
		// A file beside its own template is an earlier rendering, and would repeat every declaration.
		if dir, name := filepath.Split(file.File.Path); !flattened && l.view.Has(filepath.Clean(dir), name+".j2") && isJ2(name+".j2") {
			continue
		}
		in := &input{path: file.File.Path, text: file.File.Text, plain: file}
		in.isTemplate = l.IsTemplate(in.path) && template.HasTags(in.text)
		b.inputs = append(b.inputs, in)
	}
	if flattened {
		m.additions = additions(l.view, l.Folders(request.Dir))
	}
	b.readValues(l.Folders(request.Dir))
	for _, in := range b.inputs {
		b.read(in)
		m.Files = append(m.Files, in.result)
	}
	return m
}

type builder struct {
	Request
	view   *source.View
	module *Module
	inputs []*input
	// values are those of terraform.tfvars. They are vague if some could not be read.
	values      map[string]python.Value
	vagueValues bool
}

// input is one file. While it is being rendered it is started, but has no result.
type input struct {
	path, text          string
	plain               *parse.Result
	isTemplate, started bool
	result              *parse.Result
	defaults            map[string]python.Value
}

func (b *builder) read(in *input) {
	if in.started {
		return
	}
	in.started = true
	if !in.isTemplate {
		in.result, in.defaults = in.plain, defaults(in.text, in.plain.File.Body)
		return
	}
	file := b.render(in)
	in.result, in.defaults = file.Result, file.defaults
	b.module.templates[in.path] = file
	b.module.vagueRepetition = b.module.vagueRepetition || file.vagueRepetition
}

func (b *builder) render(in *input) *File {
	reads := map[string]python.Value{}
	options := render.Options{NoLoader: b.module.Flattened, Additions: b.module.additions, Variable: func(name string) python.Value {
		reads[name] = b.variable(in, name)
		return reads[name]
	}}
	file := &File{}
	if b.Previous != nil && b.Previous.Flattened == b.module.Flattened && reflect.DeepEqual(b.Previous.additions, b.module.additions) &&
		b.Previous.templates[in.path] != nil {
		file = b.Previous.templates[in.path]
	}
	if !b.isCurrent(in, file) {
		file = lower(in.path, template.Parse(in.text), options, b.Parser, file.rendered)
		file.reads = reads
	}
	if b.Focus.Path == in.path && !file.reached.touches(b.Focus.Span) {
		options.Focus = b.Focus.Span.Start
		return lower(in.path, file.template, options, b.Parser, file.rendered)
	}
	return file
}

func (b *builder) isCurrent(in *input, old *File) bool {
	if old.reads == nil || old.template.Text != in.text {
		return false
	}
	for name, value := range old.reads {
		if !reflect.DeepEqual(value, b.variable(in, name)) {
			return false
		}
	}
	return true
}
