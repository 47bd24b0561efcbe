package engine

import (
	"fmt"
	"hash/maphash"
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/check"
	"tfls/analysis/internal/dialect/terragrunt"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/parse"
	"tfls/schema"
)

// overlay is what a Terragrunt unit adds to the files in one folder. The module that runs is
// the source, overlaid with the unit's own files, and then with those that the unit generates.
type overlay struct {
	dir string
	// replaced are the names in the folder that another file takes the place of.
	replaced []string
	// others are the paths of the module's files in the other folder: the unit's, or the source's.
	others    []string
	generated []terragrunt.File
	// uncertain is Module.Generated, and extended is Module.Extended.
	uncertain, extended bool
	digest              uint64
}

// generatedFolder is where generated files are said to be. Nothing there is edited or reported on.
const generatedFolder = ".terragrunt-cache"

// SourceDir returns the folder of a unit's module or a stack's template, or "" if it is not at hand.
func (s *Snapshot) SourceDir(from terragrunt.Source) string {
	if from.Address == "" {
		return from.Dir
	}
	return s.ResolveSource(SourceRequest{Source: from.Address, Version: from.Version}, &Setting{}).Dir
}

// overlayOn returns what a unit adds to a folder, which is its own or its module's. It is nil if that is nothing.
func (s *Snapshot) overlayOn(dir string, o *outline, flavor lang.Flavor) *overlay {
	unitDir, moduleDir := filepath.Dir(o.site.Path), s.SourceDir(o.Source)
	v := &overlay{dir: dir, uncertain: o.Uncertain || o.Source.Guessed || moduleDir == ""}
	files := map[string]string{} // the folder that each name comes from
	for _, from := range slices.Compact([]string{moduleDir, unitDir}) {
		names, _ := s.View.List(from) // a folder that cannot be read adds nothing
		for _, name := range Active(names, source.Config, flavor) {
			files[name] = from
		}
		v.extended = v.extended || from != dir && (dir == unitDir || slices.ContainsFunc(names, mayBeRead) || len(s.View.Subfolders(from)) > 0)
	}
	for _, file := range o.Generated {
		switch role := source.KindOf(file.Name).Role; {
		case role != source.Config || filepath.Dir(file.Name) != ".":
			v.extended = v.extended || role != source.Variables
		case files[file.Name] != "" && file.Unknown:
			// The file that it replaces is the best guess at its text, and nothing else would check that.
		case files[file.Name] == "" || !file.Yields && files[file.Name] != generatedFolder:
			files[file.Name], v.generated = generatedFolder, append(v.generated, file)
		}
	}
	for name, from := range files {
		if from != dir && s.View.Has(dir, name) {
			v.replaced = append(v.replaced, name)
		}
		if from != dir && from != generatedFolder {
			v.others = append(v.others, filepath.Join(from, name))
		}
	}
	if len(v.others)+len(v.generated) == 0 && !v.uncertain && !v.extended {
		return nil
	}
	slices.Sort(v.replaced)
	slices.Sort(v.others)
	v.digest = maphash.String(seed, fmt.Sprint(*v))
	if s.IsReadOnly(dir) {
		// A download is not looked at again after a keystroke, so another text must make another setting.
		for _, path := range v.others {
			v.digest += maphash.String(seed, s.Parse(path).File.Text)
		}
	}
	return v
}

// mayBeRead reports whether a file of a unit may be one that its module reads with a function.
func mayBeRead(name string) bool {
	return !strings.HasPrefix(name, ".") && !source.IsHCL(name) && !strings.HasSuffix(name, ".md") && source.KindOf(name).Role != source.Config
}

// overlayFor returns the setting's overlay if it applies to a folder's configuration, and otherwise an empty one.
func (setting *Setting) overlayFor(dir string) *overlay {
	if setting.overlay == nil || setting.overlay.dir != dir || setting.declaring != nil {
		return &overlay{}
	}
	return setting.overlay
}

// plain returns the setting without its overlay, as the modules that are called get it.
func (setting *Setting) plain() *Setting {
	if setting.overlay == nil {
		return setting
	}
	plain := *setting
	plain.overlay, plain.digest = nil, setting.digest^setting.overlay.digest
	return &plain
}

// parseOthers must not be called while a folder is locked.
func (v *overlay) parseOthers(s *Snapshot) (files []*parse.Result) {
	for _, path := range v.others {
		files = append(files, s.Parse(path))
	}
	return files
}

func (v *overlay) parseGenerated() (files []*parse.Result) {
	for _, file := range v.generated {
		files = append(files, parseByKind(filepath.Join(v.dir, generatedFolder, file.Name), file.Text, nil))
	}
	return files
}

func (v *overlay) replaces(name string) bool { return slices.Contains(v.replaced, name) }

// isGenerated reports whether a path is that of a generated file, which is on no disk.
func isGenerated(path string) bool { return filepath.Base(filepath.Dir(path)) == generatedFolder }

// ownFindings keeps the findings in the folder's own files. The other folder reports on its own.
func (v *overlay) ownFindings(diagnostics []diag.Diagnostic) []diag.Diagnostic {
	if v.dir == "" {
		return diagnostics
	}
	return withoutGenerated(slices.DeleteFunc(diagnostics, func(d diag.Diagnostic) bool { return slices.Contains(v.others, d.Path) }))
}

func withoutGenerated(diagnostics []diag.Diagnostic) []diag.Diagnostic {
	for i, d := range diagnostics {
		diagnostics[i].Related = slices.DeleteFunc(slices.Clone(d.Related), func(r diag.Related) bool { return isGenerated(r.Path) })
	}
	return slices.DeleteFunc(diagnostics, func(d diag.Diagnostic) bool { return isGenerated(d.Path) })
}

// unitSetting returns the setting under which a unit runs a folder's module: with its lock file and its overlay.
func (s *Snapshot) unitSetting(base Setting, dir string, o *outline) *Setting {
	root := ""
	for _, folder := range [...]string{dir, filepath.Dir(o.site.Path)} {
		if s.View.Has(folder, schema.LockFileName) {
			root = folder
		}
	}
	if root == "" && s.View.Exists(source.ManifestPath(dir)) {
		root = dir
	}
	setting := s.underRoot(base, root)
	setting.overlay = s.overlayOn(dir, o, setting.Flavor)
	return setting.sealed()
}

// UnitsOf returns the files of the units that run a folder's module, or of which it is the folder.
func (s *Snapshot) UnitsOf(dir string, most int) (paths []string) {
	if own := s.unitFileIn(dir); own != "" {
		paths = append(paths, own)
	}
	if s.Index == nil {
		return paths
	}
	for _, caller := range s.Index.DirectCallers(dir) {
		if len(paths) == most {
			break
		}
		// This spares listing each of hundreds of plain callers after a keystroke.
		if !s.Index.ComputesSources(caller) {
			continue
		}
		if path := s.unitFileIn(caller); path != "" && caller != dir && s.outlineOf(path).Source.Dir == dir && s.readerOf(path) == "" {
			paths = append(paths, path)
		}
	}
	return paths
}

// unitSettings returns the distinct settings under which Terragrunt runs a folder's module.
func (s *Snapshot) unitSettings(base Setting, dir string) (settings []*Setting) {
	if !s.View.HasModule(dir) {
		return nil
	}
	for _, path := range s.UnitsOf(dir, limit.TerragruntUnits) {
		setting := s.unitSetting(base, dir, s.outlineOf(path))
		if len(settings) < maxSettings/2 && !slices.ContainsFunc(settings, func(other *Setting) bool { return other.digest == setting.digest }) {
			settings = append(settings, setting)
		}
	}
	return settings
}

// unitReads lists the folders that the overlays on a folder's module are based on.
func (s *Snapshot) unitReads(dir string) (reads []string) {
	for _, path := range s.UnitsOf(dir, limit.TerragruntUnits) {
		o := s.outlineOf(path)
		reads = append(reads, o.reads...)
		if o.Source.Dir != "" {
			reads = append(reads, o.Source.Dir)
		}
	}
	return reads
}

type moduleKey struct {
	dir     string
	setting uint64
}

// unitModule is a unit's module as checked in general. Its fields are nil if it cannot be seen.
type unitModule struct {
	host    *host
	general *check.Result
}

func (h *terragruntHost) moduleOf(o *outline) unitModule {
	s, dir := h.snapshot, h.snapshot.SourceDir(o.Source)
	h.reads = append(h.reads, o.reads...)
	if dir == "" || o.Source.Guessed {
		return unitModule{}
	}
	h.reads = append(h.reads, dir)
	base, err := s.chosenSetting(filepath.Dir(o.site.Path))
	if err != nil {
		return unitModule{}
	}
	setting := s.unitSetting(base, dir, o)
	key := moduleKey{dir, setting.digest}
	narrowed, isKnown := s.terragrunt.settings.Load(key)
	if !isKnown {
		r, err := s.host(h.ctx, dir, setting).general()
		if err != nil {
			return unitModule{}
		}
		narrowed, _ = s.terragrunt.settings.LoadOrStore(key, s.narrowed(setting, r.result, &Report{})[0])
	}
	moduleHost := s.host(h.ctx, dir, narrowed.(*Setting))
	r, err := moduleHost.general()
	// A folder with no configuration of its own may be a submodule that is not checked out.
	if err != nil || len(r.result.Module.Files) == 0 || !s.View.HasModule(dir) && (!o.Source.Own || o.Uncertain) {
		return unitModule{}
	}
	h.reads = append(h.reads, r.reads...)
	return unitModule{moduleHost, r.result}
}
