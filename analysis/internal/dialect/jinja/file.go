package jinja

import (
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/dialect/jinja/python"
	"tfls/analysis/internal/dialect/jinja/render"
	"tfls/analysis/internal/dialect/jinja/template"
	"tfls/analysis/internal/parse"
	"tfls/analysis/syntax"
)

// File is a template, rendered and parsed. It is immutable once built.
type File struct {
	// Result holds the tree of the rendering, with every span moved onto the template.
	*parse.Result

	path     string
	template *template.Template
	rendered *parse.Result
	defaults map[string]python.Value
	reads    map[string]python.Value // the variables that its tags read; nil if it must not be reused
	faults   []diag.Diagnostic
	suspects []suspect

	// Places in the template.
	reached  spanSet // all that gave any output
	unknown  spanSet // tags whose output is unknown
	doubtful spanSet // text that may not be printed
	repeated spanSet // text that is printed more than once

	vagueRepetition bool
}

// Parser reads rendered text. Previous may be nil.
type Parser func(path, text string, previous *parse.Result) *parse.Result

func lower(path string, source *template.Template, options render.Options, parser Parser, previous *parse.Result) *File {
	f := &File{path: path, template: source}
	output := render.Render(source, options)
	f.reportFaults(output.Faults)
	if refusal, ok := parse.NotUTF8(path, source.Text); ok {
		f.report(refusal) // Jinja decodes the whole file, comments too
	}
	assembly := assemble(f, output.Pieces)
	for _, segment := range assembly.sources {
		f.reached = append(f.reached, segment.source)
	}
	f.reached = newSpanSet(f.reached)
	f.unknown, f.doubtful, f.repeated = newSpanSet(f.unknown), newSpanSet(f.doubtful), assembly.sources.repeated()

	blurrer := newBlurrer(assembly)
	f.rendered = parser(path, blurrer.text, previous)
	// The parser's tree is shared with later parses, so only a copy may change.
	body := syntax.Remap(f.rendered.File.Body, func(span syntax.Span) syntax.Span { return span })
	for _, d := range blurrer.excuse(body, f.rendered.Diagnostics) {
		f.report(assembly.sources.moveDiagnostic(d))
	}
	blurrer.file(body)
	f.defaults, f.vagueRepetition = defaults(blurrer.text, body), blurrer.vagueRepetition

	body = syntax.Remap(body, assembly.sources.toSource)
	body.Span = syntax.Span{End: len(source.Text)}
	file := &syntax.File{Path: path, Text: source.Text, Dialect: syntax.Jinja, Body: body, Partial: f.rendered.File.Partial || blurrer.partial}
	f.Result = &parse.Result{File: file, Diagnostics: once(f.faults, func(string) bool { return true })}
	return f
}

func (f *File) report(d diag.Diagnostic) { f.faults = append(f.faults, d) }

func (f *File) reportFaults(failures []render.Fault) {
	for _, fault := range f.template.Faults {
		f.reportFault(diag.JinjaSyntax, fault)
	}
	for _, failure := range failures {
		if failure.Undefined {
			f.reportFault(diag.JinjaUndefined, failure.Fault)
		} else {
			f.reportFault(diag.JinjaFailure, failure.Fault)
		}
	}
}

func (f *File) reportFault(code *diag.Code, fault template.Fault) {
	summary := fault.Summary
	if !strings.HasPrefix(summary, "Jinja") && !strings.HasPrefix(summary, "None") {
		summary = strings.ToLower(summary[:1]) + summary[1:]
	}
	d := code.At(f.path, fault.Span, "%s", summary)
	d.Detail = fault.Detail
	if fault.Limit {
		// Jinja has no such limit, so the template may well be right.
		d.Code, d.Severity = diag.Limit, diag.Warning
	}
	f.report(d)
}

// moveDiagnostic keeps only the fixes that edit copied text.
func (m sourceMap) moveDiagnostic(d diag.Diagnostic) diag.Diagnostic {
	related, fixes := d.Related, d.Fixes
	d.Span, d.Related, d.Fixes = m.toSource(d.Span), nil, nil
	for _, place := range related {
		place.Span = m.toSource(place.Span)
		d.Related = append(d.Related, place)
	}
	for _, fix := range fixes {
		edits := fix.Edits
		fix.Edits = nil
		for _, edit := range edits {
			if moved := m.toSource(edit.Span); moved.End-moved.Start == edit.Span.End-edit.Span.Start {
				edit.Span = moved
				fix.Edits = append(fix.Edits, edit)
			}
		}
		if len(fix.Edits) == len(edits) {
			d.Fixes = append(d.Fixes, fix)
		}
	}
	return d
}

// repeated returns the parts of the template that gave more than one segment.
func (m sourceMap) repeated() spanSet {
	var again []syntax.Span
	counts := map[syntax.Span]int{}
	for _, segment := range m {
		counts[segment.source]++
		if counts[segment.source] == 2 {
			again = append(again, segment.source)
		}
	}
	return newSpanSet(again)
}
