package analysis

import (
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/dialect/jinja"
	"tfls/analysis/internal/engine"
	"tfls/analysis/internal/files/project"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/lang"
	"tfls/schema"
)

// Outdated reports whether the project must be found again once the text of a file has changed. The project may be nil.
func (p *Project) Outdated(path, before, after string) bool {
	if p != nil && p.IsShared(path) || source.KindOf(filepath.Base(path)).Language.IsTerragrunt() {
		return !project.SameLinks(before, after)
	}
	mayCompute := p != nil && p.index.ComputesSources(filepath.Dir(path))
	return IsSearchRules(path) || !project.SameCalls(before, after) || mayCompute && before != after
}

// IsSearchRules reports whether a file says which folders FindProject searches, or which findings are reported in them.
func IsSearchRules(path string) bool {
	return project.IsRules(filepath.Base(path)) || filepath.Base(path) == BaselineFileName
}

// MarksRoot reports whether a file or folder with this base name can make a module the root of others.
func MarksRoot(name string) bool {
	return slices.Contains([]string{schema.LockFileName, source.ManifestName, filepath.Base(schema.DataDir("")), jinja.RootMarker}, name)
}

// SameCalls reports whether two texts of a file give their module calls the same sources.
//
// Deprecated: a source can be computed from other files. Use Project.Outdated.
func SameCalls(before, after string) bool { return project.SameCalls(before, after) }

// SchemaPaths lists the schema files and folders that the workspace has read. A new snapshot reads one again once it has changed.
func (w *Workspace) SchemaPaths() []string { return w.engine.SchemaPaths() }

// Sources lists the paths of the files directly in a folder that tfls reads.
func (s *Snapshot) Sources(dir string) (paths []string) {
	names, _ := s.engine.View.List(dir)
	for _, name := range names {
		if path := filepath.Join(dir, name); IsSource(name) || s.engine.IsTerragrunt(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// ReportingFolders lists the folders whose Check can report on a file: its own, and for a template the nearest module.
func (s *Snapshot) ReportingFolders(path string) []string {
	dir, name := filepath.Dir(path), filepath.Base(path)
	if !IsSource(name) && name != ConfigFileName && !s.engine.IsTerragrunt(path) {
		return nil
	}
	if source.KindOf(name).Role == source.Template {
		for _, above := range engine.Nearby(dir) {
			if s.engine.View.HasModule(above) {
				return slices.Compact([]string{dir, above})
			}
		}
	}
	return []string{dir}
}

// InTemplate returns a fault that Check reports at a templatefile call as one at its cause in the template.
// It reports false for any other diagnostic, and for a syntax error, which Check reports in both.
func (s *Snapshot) InTemplate(d diag.Diagnostic) (diag.Diagnostic, bool) {
	if d.Code != diag.TemplateFault || len(d.Related) == 0 {
		return d, false
	}
	cause := d.Related[0]
	if source.KindOf(filepath.Base(cause.Path)).Role != source.Template || len(s.engine.Parse(cause.Path).Diagnostics) > 0 {
		return d, false
	}
	d.Location, d.Summary, d.Related = cause.Location, cause.Message, []diag.Related{{Location: d.Location, Message: "rendered here"}}
	return d, true
}

// Keep names the folders that will be checked again and again, in place of those named before.
// The workspace then evicts nothing that their checks read.
func (w *Workspace) Keep(dirs []string) { w.engine.Keep(dirs) }

// AfterEdit is Workspace.Snapshot, with the same project, for texts in which one open file has changed.
// It looks at the disk again, except for downloaded modules.
func (s *Snapshot) AfterEdit(open map[string]string, edited string) *Snapshot {
	return &Snapshot{s.engine.AfterEdit(open, edited)}
}

// UntitledName returns a base name for a document that has none, from its language in an editor, such as terraform-vars.
func UntitledName(editorLanguage string) string {
	lastWord := editorLanguage[strings.LastIndexByte(editorLanguage, '-')+1:]
	for _, language := range lang.Languages {
		for _, file := range language.Files {
			if file.Editor != "" && file.Editor == lastWord {
				return "untitled" + file.Suffix
			}
		}
	}
	return "untitled" + lang.Config.Files[0].Suffix
}
