package engine

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/dialect/legacy"
	"tfls/analysis/internal/dialect/legacy/upgrade"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/ide/edit"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/parse"
	"tfls/analysis/internal/parse/format"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

// upgradedVersion is the first release with the required_providers that an upgrade writes.
// It also marks a module as upgraded, so that no value is converted twice.
const upgradedVersion = ">= 0.13"

// Upgrade is the outcome of rewriting modules for today's Terraform.
type Upgrade struct {
	// Texts holds the new text of each file that changes.
	Texts map[string]string
	// Remaining is what is left to do by hand, in order of place. Its spans are in the new texts.
	Remaining []diag.Diagnostic
}

type upgrader struct {
	Upgrade
	ctx  context.Context
	now  *Snapshot       // the texts so far, read as modern ones
	old  map[string]bool // the folders that were written for 0.11
	dirs []string
}

// Upgrade rewrites what is left of Terraform 0.11 in the folders. They are taken together, since one may call another.
func (s *Snapshot) Upgrade(ctx context.Context, dirs []string) (*Upgrade, error) {
	options := s.Workspace.Options
	options.Dialect = lang.ModernDialect
	workspace, err := NewWorkspace(options)
	if err != nil {
		return nil, err
	}
	u := &upgrader{Upgrade: Upgrade{Texts: map[string]string{}}, ctx: ctx, old: map[string]bool{}}
	u.now = &Snapshot{Workspace: workspace, View: s.View, Index: s.Index, id: workspace.serial.Add(1), downloads: &downloads{}}
	for _, dir := range dirs {
		if err := u.survey(s, dir); err != nil {
			return nil, err
		}
	}
	for _, step := range []func(string) error{u.respell, u.require, u.rewrite, u.tidy, u.list} {
		for _, dir := range slices.Clone(u.dirs) {
			if err := step(dir); err != nil {
				return nil, err
			}
		}
	}
	maps.DeleteFunc(u.Texts, func(path, text string) bool {
		before, _ := s.View.Read(path)
		return before == text
	})
	u.Remaining = diag.Normalize(u.Remaining)
	return &u.Upgrade, ctx.Err()
}

func isOldConstruct(d diag.Diagnostic) bool {
	return d.Code == diag.LegacySyntax || d.Code == diag.LegacyConstruct
}

// survey decides whether a folder is rewritten, and whether by the meanings of 0.11.
func (u *upgrader) survey(original *Snapshot, dir string) error {
	files := u.now.parseAsNamed(dir, source.Config)
	for _, file := range files {
		if path := file.File.Path; original.Layout().IsTemplate(path) {
			u.Remaining = append(
				u.Remaining,
				diag.LegacyMeaning.At(path, syntax.Span{}, "this module has Jinja templates, which tfls upgrade does not rewrite"),
			)
			return nil
		}
	}
	u.dirs = append(u.dirs, dir)
	setting, err := original.chosenSetting(dir)
	if old, _ := legacy.Allowed(legacy.Requirements(files)); err != nil || !old || setting.Dialect == lang.ModernDialect || len(files) == 0 {
		return err
	}
	u.old[dir] = original.IsLegacy(dir)
	if u.old[dir] || slices.ContainsFunc(files, func(file *parse.Result) bool { return legacy.IsHCL(file) && !upgrade.IsOld(file.File) }) {
		return nil
	}
	// Few old modules say so. One that 0.11 reads whole, and that later versions refuse for its age, is taken for one.
	report, err := u.now.Check(u.ctx, dir)
	u.old[dir] = err == nil && slices.ContainsFunc(report.Diagnostics, isOldConstruct)
	return err
}

func (u *upgrader) hclFiles(dir string) (files []*syntax.File) {
	for _, file := range slices.Concat(u.now.parseAsNamed(dir, source.Config), u.now.parseAsNamed(dir, source.Variables)) {
		if legacy.IsHCL(file) {
			files = append(files, file.File)
		}
	}
	return files
}

func (u *upgrader) set(path, text string) {
	if before, _ := u.now.View.Read(path); text != before {
		u.Texts[path], u.now = text, u.now.WithText(path, text)
	}
}

func (u *upgrader) edit(path string, edits []syntax.Edit) {
	text, _ := u.now.View.Read(path)
	u.set(path, edit.Apply(text, 0, edits))
}

// respell gives an old module today's syntax. If 0.11 cannot read one of its files, the module is left alone.
func (u *upgrader) respell(dir string) error {
	if !u.old[dir] {
		return nil
	}
	texts := map[string]string{}
	var faults []diag.Diagnostic
	for _, file := range u.hclFiles(dir) {
		text, own := upgrade.Respell(file.Path, file.Text)
		texts[file.Path], faults = text, append(faults, own...)
	}
	for _, file := range u.now.parseAsNamed(dir, source.Config) {
		if !legacy.IsHCL(file) && file.File.Partial {
			faults = append(faults, file.Diagnostics...)
		}
	}
	if len(faults) > 0 {
		for _, fault := range faults {
			if legacy.IsValues(fault.Path) {
				fault.Conceal()
			}
			fault.Detail = "Nothing in this module is upgraded until it parses."
			u.Remaining = append(u.Remaining, fault)
		}
		u.dirs = slices.DeleteFunc(u.dirs, func(other string) bool { return other == dir })
		return nil
	}
	for path, text := range texts {
		u.set(path, text)
	}
	return nil
}

// require makes an old module ask for a version that can read it.
func (u *upgrader) require(dir string) error {
	if !u.old[dir] {
		return nil
	}
	var files []*syntax.File
	edits := map[string][]syntax.Edit{}
	for _, file := range u.now.parseAsNamed(dir, source.Config) {
		files = append(files, file.File)
		for _, requirement := range legacy.Requirements([]*parse.Result{file}) {
			edits[requirement.Path] = append(
				edits[requirement.Path],
				syntax.Edit{Location: requirement.Location, Text: strconv.Quote(upgradedVersion)},
			)
		}
	}
	if len(edits) == 0 {
		for _, edit := range upgrade.AddSettings(files, "required_version = "+strconv.Quote(upgradedVersion)) {
			edits[edit.Path] = append(edits[edit.Path], edit)
		}
	}
	for path, own := range edits {
		u.edit(path, own)
	}
	return nil
}

// findings returns the folder's diagnostics, after the constructs whose old meaning must be kept.
func (u *upgrader) findings(dir string) (constructs, diagnostics []diag.Diagnostic, err error) {
	report, err := u.now.Check(u.ctx, dir)
	if err != nil {
		return nil, nil, err
	}
	if !u.old[dir] {
		return nil, report.Diagnostics, nil
	}
	checker, err := u.now.Checker(u.ctx, dir)
	if err != nil {
		return nil, nil, err
	}
	return upgrade.Constructs(checker), report.Diagnostics, nil
}

// rewrite applies fixes until none is left. Each round's types are based on the rewrites before it.
func (u *upgrader) rewrite(dir string) error {
	before, texts := u.now, maps.Clone(u.Texts)
	for range limit.UpgradeRounds {
		constructs, diagnostics, err := u.findings(dir)
		if err != nil {
			return err
		}
		// In a file that no version can read, what looks like old syntax may be anything.
		broken := map[string]bool{}
		for _, d := range diagnostics {
			broken[d.Path] = broken[d.Path] || d.Code == diag.Syntax
		}
		edits := upgrade.Pick(append(constructs, slices.DeleteFunc(diagnostics, func(d diag.Diagnostic) bool {
			return !isOldConstruct(d) && d.Code != diag.Deprecated || d.Code == diag.LegacySyntax && broken[d.Path]
		})...))
		if len(edits) == 0 {
			return nil
		}
		for path, own := range edits {
			u.edit(path, own)
		}
	}
	// Fixes that never end are misreading broken text, so none of them is kept.
	u.now, u.Texts = before, texts
	return nil
}

func (u *upgrader) tidy(dir string) error {
	for _, file := range u.hclFiles(dir) {
		u.set(file.Path, upgrade.Unwrap(file.Path, file.Text))
		if text, changed := u.Texts[file.Path]; changed {
			body := strings.TrimPrefix(text, lexical.BOM) // the formatter would drop it
			edits, _ := format.Edits(file.Path, body)
			u.set(file.Path, text[:len(text)-len(body)]+edit.Apply(body, 0, edits))
		}
	}
	return nil
}

// list notes the errors that are left, and the old constructs that have no safe rewrite.
func (u *upgrader) list(dir string) error {
	constructs, diagnostics, err := u.findings(dir)
	for _, d := range diagnostics {
		if d.Severity == diag.Error || isOldConstruct(d) || u.old[dir] && d.Severity <= diag.Notice || d.Code == diag.ConstantComparison {
			u.Remaining = append(u.Remaining, d)
		}
	}
	for _, d := range constructs {
		if len(d.Fixes) == 0 && !slices.ContainsFunc(diagnostics, func(other diag.Diagnostic) bool { return other.Location == d.Location }) {
			u.Remaining = append(u.Remaining, d)
		}
	}
	return err
}
