package engine

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/check"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
)

// companionDepth is how many folders above a variables, test or template file its module is looked for.
const companionDepth = 3

// companion is the outcome of checking a file that stands beside a module: values, a test or mocks.
type companion struct {
	checker     *check.Checker // of its module, or of an unknown one
	diagnostics []diag.Diagnostic
	reads       []string
}

// Nearby lists a folder and those above it that may hold a companion file's module.
func Nearby(dir string) []string {
	dirs := []string{dir}
	for range companionDepth {
		if above := filepath.Dir(dir); above != dir {
			dirs, dir = append(dirs, above), above
		}
	}
	return dirs
}

// checkCompanion finds a file's module and checks the file against it. Facts may be nil.
func (s *Snapshot) checkCompanion(ctx context.Context, file *syntax.File, facts *check.Facts) (*companion, error) {
	c := &companion{}
	var err error
	switch source.KindOf(filepath.Base(file.Path)).Role {
	case source.Variables:
		err = s.checkValues(ctx, file, facts, c)
	case source.Test, source.Mock:
		err = s.checkTest(ctx, file, facts, c)
	}
	if c.checker == nil {
		c.checker = s.unknownModule(ctx, filepath.Dir(file.Path))
		if facts != nil {
			c.checker.Unbound(file, facts)
		}
	}
	return c, err
}

func (s *Snapshot) unknownModule(ctx context.Context, dir string) *check.Checker {
	return check.New(ctx, check.Input{Module: module.Unknown(dir), Host: s.host(ctx, dir, &Setting{})})
}

// open returns a checker of a folder's module, and notes what that is based on.
func (s *Snapshot) open(ctx context.Context, dir string, c *companion) (*check.Checker, error) {
	report := &Report{}
	c.reads = append(c.reads, dir)
	if err := s.checkModule(ctx, s.leafOf(dir), report); err != nil {
		return nil, err
	}
	c.reads = append(c.reads, report.Reads...)
	return s.Checker(ctx, dir)
}

func (s *Snapshot) checkValues(ctx context.Context, file *syntax.File, facts *check.Facts, c *companion) error {
	own, name := filepath.Dir(file.Path), filepath.Base(file.Path)
	if s.holdsEarlyUnit(own) {
		return nil // its module is named in a form that tfls does not follow
	}
	// Terragrunt copies a unit's files beside its module.
	checker, err := s.unitChecker(ctx, own, c)
	if err != nil {
		return err
	}
	if checker != nil && (loadRank(name) > 0 || declaresMost(checker.Module, file.Body)) {
		replaced := func(variable string) bool { return loadRank(name) > 0 && s.isSetLater(own, name, variable) }
		c.checker, c.diagnostics = checker, checker.ValuesFile(file, replaced, facts)
		return nil
	}
	for _, dir := range Nearby(own) {
		c.reads = append(c.reads, dir)
		if !s.View.HasModule(dir) {
			continue
		}
		m, err := s.Module(dir)
		if err != nil {
			return err
		}
		loaded := dir == own && loadRank(name) > 0 && m.Dir == own
		if !loaded && !declaresMost(m, file.Body) {
			continue
		}
		c.checker, err = s.Checker(ctx, dir)
		if err != nil {
			return err
		}
		replaced := func(variable string) bool { return loaded && s.isSetLater(own, name, variable) }
		c.diagnostics = c.checker.ValuesFile(file, replaced, facts)
		return nil
	}
	return nil
}

// declaresMost tells a module's values from another tool's, such as a backend's settings.
// A name that is being typed, or that is misspelt, does not count against it.
func declaresMost(m *module.Module, values *syntax.Body) bool {
	variables := m.Names(module.Variable, "")
	balance, counted := 0, 0
	// The first names are a fair sample, and each may be compared with every variable.
	const sample = 200
	for _, attribute := range values.Attributes[:min(len(values.Attributes), sample)] {
		if _, halfTyped := attribute.Value.(*syntax.Bad); slices.Contains(variables, attribute.Name.Name) {
			balance, counted = balance+1, counted+1
		} else if !halfTyped && diag.Nearest(attribute.Name.Name, variables) == "" {
			balance, counted = balance-1, counted+1
		}
	}
	return balance > 0 || counted == 0 && len(variables) > 0 && len(values.Blocks) == 0
}

// autoRank is the rank of *.auto.tfvars files, which load last and in name order.
const autoRank = 3

// loadRank orders the variables files that Terraform loads by itself. It is 0 for any other file.
func loadRank(name string) int {
	switch {
	case name == "terraform.tfvars":
		return 1
	case name == "terraform.tfvars.json":
		return 2
	case strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".auto.tfvars") && source.KindOf(name).Role == source.Variables:
		return autoRank
	}
	return 0
}

func (s *Snapshot) isSetLater(dir, name, variable string) bool {
	names, _ := s.View.List(dir)
	return slices.ContainsFunc(names, func(other string) bool {
		later := loadRank(other) > loadRank(name) || loadRank(other) == loadRank(name) && other > name
		return later && s.Parse(filepath.Join(dir, other)).File.Body.Attribute(variable) != nil
	})
}

// checkTest checks a test or mock file against the nearest module. A folder of tests
// may hold a module too, so then the file is taken to be for the one that it suits better.
func (s *Snapshot) checkTest(ctx context.Context, file *syntax.File, facts *check.Facts, c *companion) error {
	own := filepath.Dir(file.Path)
	run := func(dir string, facts *check.Facts) (*check.Checker, []diag.Diagnostic, error) {
		checker, err := s.unknownModule(ctx, own), error(nil)
		if dir != "" {
			checker, err = s.open(ctx, dir, c)
			if err != nil {
				return nil, nil, err
			}
		}
		if source.KindOf(filepath.Base(file.Path)).Role == source.Mock {
			return checker, checker.MockFile(file, facts), nil
		}
		opened := map[string]*check.Checker{}
		open := func(from string) (_ *check.Checker, err error) {
			if dir == "" {
				return nil, check.ErrNotInstalled
			}
			if opened[from] == nil {
				opened[from], err = s.open(ctx, s.View.LocalDir(dir, from), c)
			}
			return opened[from], err
		}
		return checker, checker.TestFile(file, open, facts), nil
	}
	c.reads = Nearby(own)
	candidates := append(slices.DeleteFunc(Nearby(own), func(dir string) bool { return !s.View.HasModule(dir) }), "")
	best := candidates[0]
	var err error
	c.checker, c.diagnostics, err = run(best, nil)
	if err != nil {
		return err
	}
	for _, dir := range candidates[1:max(1, len(candidates)-1)] {
		if countErrors(c.diagnostics) == 0 || candidates[0] != own && filepath.Base(candidates[0]) != "tests" {
			break
		}
		if checker, diagnostics, err := run(dir, nil); err == nil && countErrors(diagnostics) < countErrors(c.diagnostics) {
			best, c.checker, c.diagnostics = dir, checker, diagnostics
		}
	}
	if facts != nil {
		c.checker, _, err = run(best, facts)
	}
	return err
}

func countErrors(diagnostics []diag.Diagnostic) (count int) {
	for _, d := range diagnostics {
		if d.Severity == diag.Error {
			count++
		}
	}
	return count
}
