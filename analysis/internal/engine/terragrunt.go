package engine

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"tfls/analysis/diag"
	"tfls/analysis/internal/check"
	"tfls/analysis/internal/dialect/terragrunt"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// This file evaluates Terragrunt's files. A unit is evaluated twice: once for its outline, which needs no module,
// and then with the outputs of its dependencies' modules. So no unit waits for another, even in a cycle.

// terragruntMemo is what one snapshot has found out about Terragrunt's files.
type terragruntMemo struct {
	outlines       sync.Map // a unit's file → *outline
	configs        sync.Map // configKey → *readConfig
	repositories   sync.Map // folder → the top of its repository
	nearUnits      sync.Map // folder → the units at or below it
	generatedNames sync.Map // folder → the names that those units generate
	settings       sync.Map // moduleKey → *Setting, narrowed
	copies         sync.Map // a stack's file → []stackCopy
	acyclic        sync.Map // a unit's file → true, once no cycle can be reached from it
}

// outline is a unit's outline, and the folders that it is based on.
type outline struct {
	*terragrunt.Outline
	site  terragrunt.Site
	reads []string
}

// terragruntHost answers the checkers of one evaluation.
type terragruntHost struct {
	*host
	site terragrunt.Site
	// shallow means that no module is looked at.
	shallow bool
	// readers are the files whose calls of read_terragrunt_config led here.
	readers []string
	// stack holds the other units of the stack, by the folder that each is copied to.
	stack map[string]terragrunt.Site

	files        []string // those that were included or read
	usesOriginal bool
}

func (s *Snapshot) terragruntHost(ctx context.Context, site terragrunt.Site) *terragruntHost {
	return &terragruntHost{host: s.host(ctx, filepath.Dir(site.Path), &Setting{}), site: site}
}

func (h *terragruntHost) evaluate() *check.Terragrunt {
	site := h.site
	if path := filepath.Join(h.dir, lang.TerragruntValuesFile); site.Values == nil && site.Path != path && h.has(lang.TerragruntValuesFile) {
		site.Values, _ = h.ReadConfig(path)
	}
	site.Extended = site.Extended || h.has("terragrunt.autoinclude.hcl")
	return check.NewTerragrunt(h.ctx, h.snapshot.terragruntModule(site.Path), site, h, false)
}

func (h *terragruntHost) has(name string) bool { return h.snapshot.View.Has(h.dir, name) }

// terragruntModule returns the declarations of a file. They do not depend on the unit, so all units share them.
func (s *Snapshot) terragruntModule(path string) *module.Module {
	f, name := s.folder(filepath.Dir(path)), filepath.Base(path)
	f.mu.Lock()
	defer f.mu.Unlock()
	parsed := s.parseAll(f, []string{name})[0]
	file := f.files[name]
	if file != nil && file.declaredIn == parsed {
		return file.module
	}
	language := source.KindOf(name).Language
	if !language.IsTerragrunt() {
		language = lang.Terragrunt
	}
	m := module.Build(f.dir, []*parse.Result{parsed}, module.Environment{Language: language, ID: path}, nil)
	for i, d := range m.Diagnostics {
		if d.Code == diag.DuplicateDeclaration {
			// Most releases take the last block of a name.
			m.Diagnostics[i].Severity = diag.Warning
		}
	}
	if file != nil {
		file.module, file.declaredIn = m, parsed
	}
	return m
}

// unitFileIn returns the path of the file that makes a folder a unit, or "".
func (s *Snapshot) unitFileIn(dir string) string {
	for _, file := range slices.Backward(lang.Terragrunt.Files) {
		if s.View.Has(dir, file.Suffix) {
			return filepath.Join(dir, file.Suffix)
		}
	}
	return ""
}

// siteOf says where a unit or stack runs, as far as its own file can tell.
func (s *Snapshot) siteOf(path string) terragrunt.Site {
	m := s.terragruntModule(path)
	dir, file := filepath.Dir(path), m.Files[0]
	readsValues := func(node syntax.Node) bool {
		name, ok := node.(*syntax.Name)
		return ok && name.Name == "values"
	}
	if !s.View.Has(dir, lang.TerragruntValuesFile) && strings.Contains(file.Text, "values") && astutil.Any(file.Body, readsValues) {
		return terragrunt.Site{Path: path, Template: true}
	}
	// Outside a repository, only the nearest folders say anything.
	top := s.repositoryOf(dir)
	if top == "" {
		top = filepath.Dir(filepath.Dir(dir))
	}
	relative := strings.TrimPrefix(dir, top)
	mayBeIncluded := len(m.Names(lang.IncludeKind, "")) == 0 && (terragrunt.IsSharedPath(relative) || !s.View.HasModule(dir) && isRootFile(file.Body))
	return terragrunt.Site{Path: path, Dir: dir, Original: dir, Template: terragrunt.IsTemplatePath(relative) || mayBeIncluded}
}

// isRootFile reports whether a file configures state or generates files, yet names no module and no other unit.
func isRootFile(body *syntax.Body) bool {
	has := func(name string) bool { return body.Block(name) != nil }
	namesModule := has("terraform") && body.Block("terraform").Body.Attribute("source") != nil
	return (has("remote_state") || has("generate")) && !namesModule && !has("dependency") && !has("dependencies")
}

func (s *Snapshot) repositoryOf(dir string) string {
	if top, known := s.terragrunt.repositories.Load(dir); known {
		return top.(string)
	}
	top := ""
	if s.View.Exists(filepath.Join(dir, ".git")) {
		top = dir
	} else if above := filepath.Dir(dir); above != dir {
		top = s.repositoryOf(above)
	}
	s.terragrunt.repositories.Store(dir, top)
	return top
}

// outlineOf returns the outline of the unit with a file.
func (s *Snapshot) outlineOf(path string) *outline {
	known, isKnown := s.terragrunt.outlines.Load(path)
	if !isKnown {
		known, _ = s.terragrunt.outlines.LoadOrStore(path, s.outlineAt(s.siteOf(path)))
	}
	return known.(*outline)
}

func (s *Snapshot) outlineAt(site terragrunt.Site) *outline {
	// Other requests share the answer, so it is never cut short.
	h := s.terragruntHost(context.Background(), site)
	h.shallow = true
	o := &outline{Outline: h.evaluate().Outline(), site: site}
	o.Files = slices.Compact(slices.Sorted(slices.Values(h.files)))
	o.reads = slices.Compact(slices.Sorted(slices.Values(append(h.reads, h.dir))))
	if o.Source.Own {
		o.Source.Dir = h.dir
	} else if o.Source.Dir != "" {
		o.Source.Dir = s.View.Resolve(o.Source.Dir)
	}
	return o
}

// Exists implements check.Host. No answer is kept beyond the snapshot, so it notes no question.
func (h *terragruntHost) Exists(path string) bool {
	h.reads = append(h.reads, filepath.Dir(path))
	return h.snapshot.View.Exists(path)
}

// IsDir implements check.TerragruntHost.
func (h *terragruntHost) IsDir(path string) bool { return h.snapshot.View.IsDir(path) }

// List implements check.TerragruntHost.
func (h *terragruntHost) List(dir string) []string {
	names, _ := h.snapshot.View.List(dir) // a folder that cannot be read shows nothing
	return names
}

// Repository implements check.TerragruntHost.
func (h *terragruntHost) Repository() string { return h.snapshot.repositoryOf(h.dir) }

// OriginalDir implements check.TerragruntHost.
func (h *terragruntHost) OriginalDir() string {
	h.usesOriginal = true
	return h.site.Original
}

// ConfigIn implements check.TerragruntHost.
func (h *terragruntHost) ConfigIn(dir string) string {
	h.reads = append(h.reads, dir)
	if path := h.snapshot.unitFileIn(dir); path != "" || !h.snapshot.View.Has(dir, lang.TerragruntStackFile) {
		return path
	}
	return filepath.Join(dir, lang.TerragruntStackFile)
}

// Included implements check.TerragruntHost.
func (h *terragruntHost) Included(path string) *module.Module {
	if language := source.KindOf(filepath.Base(path)).Language; !source.IsHCL(path) || language != nil && !language.IsTerragrunt() || h.IsDir(path) {
		return nil
	}
	h.files = append(h.files, path)
	return h.snapshot.terragruntModule(path)
}

type configKey struct {
	path, original    string // original is empty for a file that does not ask for it
	shallow, template bool
}

// readConfig is a file as read_terragrunt_config gives it.
type readConfig struct {
	value        *types.Type
	diagnostics  []diag.Diagnostic
	reads, files []string
}

// ReadConfig implements check.TerragruntHost. Each file is typed once, however many units read it.
func (h *terragruntHost) ReadConfig(path string) (*types.Type, []diag.Diagnostic) {
	if h.Included(path) == nil || path == h.site.Path || slices.Contains(h.readers, path) || len(h.readers) >= limit.TerragruntDepth {
		return types.UnknownBecause(types.Dynamic), nil
	}
	memo, key := &h.snapshot.terragrunt.configs, configKey{path: path, shallow: h.shallow, template: h.site.Template}
	forUnit := key
	forUnit.original = "in " + h.site.Original
	known, isKnown := memo.Load(key)
	if !isKnown {
		known, isKnown = memo.Load(forUnit)
		h.usesOriginal = h.usesOriginal || isKnown
	}
	if !isKnown {
		site := terragrunt.Site{Path: path, Dir: filepath.Dir(path), Original: h.site.Original, Template: h.site.Template, Read: true}
		inner := h.snapshot.terragruntHost(h.ctx, site)
		inner.shallow, inner.readers = h.shallow, append(slices.Clip(h.readers), h.site.Path)
		known = inner.readConfig()
		if inner.usesOriginal {
			key, h.usesOriginal = forUnit, true
		}
		if h.ctx.Err() == nil {
			memo.Store(key, known)
		}
	}
	read := known.(*readConfig)
	h.reads, h.files = append(h.reads, read.reads...), append(h.files, read.files...)
	return read.value, read.diagnostics
}

func (h *terragruntHost) readConfig() *readConfig {
	t := h.evaluate()
	read := &readConfig{value: t.Value()}
	read.diagnostics, _ = checkTerragruntFiles(t)
	read.diagnostics = diag.Normalize(read.diagnostics)
	read.reads = slices.Compact(slices.Sorted(slices.Values(h.reads)))
	read.files = slices.Compact(slices.Sorted(slices.Values(h.files)))
	return read
}

// Outputs implements check.TerragruntHost. The state may be from other inputs than today's, so they are the module's general ones.
func (h *terragruntHost) Outputs(dir string) *types.Type {
	if h.shallow {
		// A file that is only read may have dependencies too, and the index must know of them.
		if path := h.snapshot.unitAt(dir); path != "" && h.site.Read {
			h.files = append(h.files, path)
		}
		return nil
	}
	h.reads = append(h.reads, dir)
	var other *outline
	if site, inStack := h.stack[dir]; inStack {
		other = h.snapshot.outlineAt(site)
	} else if path := h.snapshot.unitAt(dir); path != "" {
		other = h.snapshot.outlineOf(path)
	} else {
		return nil
	}
	general := h.moduleOf(other).general
	if general == nil {
		return nil
	}
	outputs := terragrunt.FromState(general.Outputs)
	if fields, _ := outputs.Fields(); other.Uncertain && len(fields) == 0 {
		return nil
	}
	return outputs
}

// unitAt returns the file of the unit that a dependency's path leads to, or "".
func (s *Snapshot) unitAt(path string) string {
	if source.IsHCL(path) && source.KindOf(filepath.Base(path)).Language == lang.Terragrunt {
		path = filepath.Dir(path)
	}
	return s.unitFileIn(s.View.Resolve(path))
}

// Module implements check.TerragruntHost.
func (h *terragruntHost) Module() *check.Result { return h.moduleOf(h.outline()).general }

func (h *terragruntHost) outline() *outline {
	if h.stack != nil {
		return h.snapshot.outlineAt(h.site)
	}
	return h.snapshot.outlineOf(h.site.Path)
}
