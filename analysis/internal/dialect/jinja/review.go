package jinja

import (
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/dialect/jinja/template"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

// Review turns what the checker found in the rendered module into findings on its templates.
// It drops what is based on unknown text, explains what Python's printing caused, and says each thing once.
// A nil module changes nothing.
func (m *Module) Review(diagnostics []diag.Diagnostic) []diag.Diagnostic {
	if m == nil {
		return diagnostics
	}
	var kept []diag.Diagnostic
	explained := map[syntax.Location]bool{}
	for _, d := range diag.Normalize(slices.Clone(diagnostics)) {
		if m.excuses(d) {
			continue
		}
		if reason := m.doubtsPlace(d); reason != "" && d.Severity == diag.Error {
			d.Severity, d.Detail = diag.Warning, strings.TrimSpace(d.Detail+" "+reason)
		}
		file := m.templates[d.Path]
		if file != nil && isOwn(d.Code) {
			kept = append(kept, d)
			continue
		}
		d = m.confineFixes(d)
		if file == nil || file.explain(&d, explained) {
			kept = append(kept, d)
		}
	}
	kept = slices.DeleteFunc(kept, func(d diag.Diagnostic) bool { return d.Code == diag.JinjaPythonText && explained[d.Location] })
	return once(kept, func(path string) bool { return m.templates[path] != nil })
}

func isOwn(code *diag.Code) bool { return strings.HasPrefix(code.Name, "jinja-") }

// once keeps one diagnostic of each code at each place in a template, as a loop repeats it with other values.
func once(diagnostics []diag.Diagnostic, isTemplate func(path string) bool) []diag.Diagnostic {
	return slices.CompactFunc(diag.Normalize(diagnostics), func(a, b diag.Diagnostic) bool {
		// One block may lack several arguments.
		return a.Location == b.Location && a.Code == b.Code && isTemplate(a.Path) && a.Code != diag.MissingArgument
	})
}

// excuses reports whether a diagnostic may be due to what tfls cannot know about the rendering.
func (m *Module) excuses(d diag.Diagnostic) bool {
	file := m.templates[d.Path]
	switch d.Code {
	case diag.Unused:
		return m.mayUse(d.Location)
	case diag.MissingModule, diag.MissingFile:
		// Jinjaform runs Terraform in a folder of its own making.
		if m.Flattened {
			return true
		}
	case diag.InstanceKey, diag.InvalidRepetition, diag.InvalidReference:
		if m.vagueRepetition && d.Code != diag.InvalidReference || m.isDoubtful(d.Location) {
			return true
		}
	case diag.DuplicateArgument, diag.DuplicateDeclaration, diag.DuplicateKey, diag.BlockCount, diag.Cycle, diag.UndeclaredName:
		// These need two places to be printed together, which unknown conditions may rule out.
		if m.isDoubtful(d.Location) || slices.ContainsFunc(d.Related, func(r diag.Related) bool { return m.isDoubtful(r.Location) }) {
			return true
		}
	}
	return file != nil && !isOwn(d.Code) && d.Code != diag.Limit && file.unknown.overlaps(d.Span)
}

// doubtsPlace gives the reason, if there is one, why an error may come only from where a template is kept.
// Outside a Jinjaform project, nothing says which templates are rendered, or into which folder.
func (m *Module) doubtsPlace(d diag.Diagnostic) string {
	if m.Flattened {
		return ""
	}
	const elsewhere = "This holds unless the template is rendered into another folder."
	switch d.Code {
	case diag.DuplicateDeclaration:
		if len(d.Related) > 0 && d.Related[0].Path != d.Path && (isJ2(d.Path) || isJ2(d.Related[0].Path)) {
			return "This holds unless the two files are alternatives, or go to different folders."
		}
	case diag.MissingModule, diag.MissingFile:
		if isJ2(d.Path) {
			return elsewhere
		}
	case diag.UndeclaredName:
		inStore := strings.Contains(strings.ToLower(filepath.Base(filepath.Dir(d.Path))), "template")
		if isJ2(d.Path) && inStore && len(d.Fixes) == 0 {
			return elsewhere
		}
	}
	return ""
}

func (m *Module) isDoubtful(at syntax.Location) bool {
	file := m.templates[at.Path]
	return file != nil && file.doubtful.overlaps(at.Span)
}

// mayUse reports whether a template may use the name declared at a place: in a tag, in text
// that was not printed, or through a name that a tag completes.
func (m *Module) mayUse(declared syntax.Location) bool {
	name := ""
	for _, file := range m.Files {
		if file.File.Path == declared.Path {
			name = textAt(file.File.Text, declared.Span)
		}
	}
	if lexical.NameEnd(name, 0) < len(name) {
		return true
	}
	for _, file := range m.templates {
		text := file.template.Text
		if len(file.unknown) > 0 || slices.ContainsFunc(file.template.Variables, func(v template.Variable) bool { return v.Name.Name == name }) {
			return true
		}
		for _, after, found := strings.Cut(text, "."+name); found && name != ""; _, after, found = strings.Cut(after, "."+name) {
			if lexical.NameEnd("a"+after[:min(len(after), 1)], 0) == 1 {
				return true
			}
		}
	}
	return false
}

// explain puts an error down to the tag whose printing caused it. It is false if that tag already has its error.
func (f *File) explain(d *diag.Diagnostic, explained map[syntax.Location]bool) bool {
	if d.Severity != diag.Error {
		return true
	}
	at := slices.IndexFunc(f.suspects, func(s suspect) bool { return s.within.Covers(d.Span) })
	if at < 0 {
		return true
	}
	cause := f.suspects[at].diagnostic
	if cause.Code == nil {
		cause.Location = syntax.Location{Path: f.path, Span: f.suspects[at].within}
		d.Detail = strings.TrimSpace(d.Detail + " " + cause.Detail)
		d.Fixes = append(slices.Clip(d.Fixes), cause.Fixes...)
	} else {
		cause.Detail = "As printed: " + d.Summary + ". " + cause.Detail
		*d = cause
	}
	first := !explained[cause.Location]
	explained[cause.Location] = true
	return first
}

// confineFixes drops the fixes that would edit a tag or write one. An edit
// to repeated text needs a human's eye, as it changes every repetition.
func (m *Module) confineFixes(d diag.Diagnostic) diag.Diagnostic {
	fixes := d.Fixes
	d.Fixes = nil
	for _, fix := range fixes {
		allowed := true
		for _, edit := range fix.Edits {
			if file := m.templates[edit.Path]; file != nil {
				allowed = allowed && !spanSet(file.template.Tags).overlaps(edit.Span) && !writesTag(file.template.Text, edit)
				fix.Safe = fix.Safe && !file.repeated.touches(edit.Span)
			}
		}
		if allowed {
			d.Fixes = append(d.Fixes, fix)
		}
	}
	return d
}

func writesTag(text string, edit syntax.Edit) bool {
	before := text[max(edit.Span.Start-1, 0):edit.Span.Start]
	after := text[edit.Span.End:min(edit.Span.End+1, len(text))]
	return template.HasTags(before + edit.Text + after)
}

// MergeLeaves joins what each of the named leaves found in their parent's files.
// Something is unused only if no leaf uses it; any other finding needs just one leaf.
func MergeLeaves(names []string, found [][]diag.Diagnostic) (merged []diag.Diagnostic) {
	type finding struct {
		syntax.Location
		code *diag.Code
	}
	leaves := map[finding][]int{}
	for leaf, diagnostics := range found {
		for _, d := range diagnostics {
			if key := (finding{d.Location, d.Code}); !slices.Contains(leaves[key], leaf) {
				leaves[key] = append(leaves[key], leaf)
			}
		}
	}
	for leaf, diagnostics := range found {
		for _, d := range diagnostics {
			switch in := leaves[finding{d.Location, d.Code}]; {
			case in[0] != leaf:
			case len(in) == len(found):
				merged = append(merged, d)
			case d.Code != diag.Unused:
				d.Detail = strings.TrimSpace(d.Detail + " This is so when Jinjaform runs in " + names[leaf] + ".")
				// The fix might break the other leaves.
				d.Fixes = slices.Clone(d.Fixes)
				for i := range d.Fixes {
					d.Fixes[i].Safe = false
				}
				merged = append(merged, d)
			}
		}
	}
	return merged
}
