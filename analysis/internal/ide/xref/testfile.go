package xref

import (
	"slices"

	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
)

// testFile is what the blocks of a test file know of each other.
type testFile struct {
	// home is the folder of the module under test.
	home string
	// modules are the folders that its runs test.
	modules []string
	// variables are those that it gives to every run, and where.
	variables map[string]syntax.Span
}

func (s *scanner) testFile() {
	home := s.dir
	s.test = &testFile{home: home, variables: map[string]syntax.Span{}}
	for _, block := range s.file.Body.Blocks {
		for _, given := range resolve.GivenBy(block) {
			s.test.variables[given.Name.Name] = given.Name.Span
		}
		if resolve.IsRun(block) {
			s.test.modules = append(s.test.modules, s.testedBy(block, home))
		}
	}
	slices.Sort(s.test.modules)
	if len(s.test.modules) == 0 {
		s.test.modules = []string{home}
	}
	s.test.modules = slices.Compact(s.test.modules)
	for _, block := range s.file.Body.Blocks {
		s.owner, _ = OwnerOf(s.file.Path, block)
		s.owner.Kind = 0
		if resolve.IsRun(block) {
			s.dir = s.testedBy(block, home)
			s.inside(block, func() { s.run(block) })
		} else {
			s.fileLevel(block)
		}
	}
}

func (s *scanner) testedBy(run *syntax.Block, home string) string {
	if other := run.Body.Block("module"); other != nil && home != "" {
		if address := module.StringArgument(other.Body, "source"); source.IsLocal(address) {
			return s.project.Snapshot.View.LocalDir(home, address)
		}
		return ""
	}
	return home
}

// fileLevel scans a block that applies to every run, and so to each module that they test.
func (s *scanner) fileLevel(block *syntax.Block) {
	for _, given := range resolve.GivenBy(block) {
		s.sharedVariable(given.Name, Occurrence{Role: Sets})
	}
	for i, dir := range s.test.modules {
		before := len(s.found)
		s.dir = dir
		s.testBlock(block)
		if len(s.test.modules) > 1 {
			s.dropUndeclared(before, i > 0)
		}
	}
}

// dropUndeclared forgets the latest occurrences of what a module does not have, and with repeated those of no module.
func (s *scanner) dropUndeclared(from int, repeated bool) {
	kept := slices.DeleteFunc(s.found[from:], func(m Occurrence) bool {
		if m.Target.Class != Declaration {
			return repeated
		}
		return !s.project.IsDeclared(m.Target)
	})
	s.found = s.found[:from+len(kept)]
}

// sharedVariable notes a variable of the whole file once for each tested module that declares it.
func (s *scanner) sharedVariable(name syntax.Ident, m Occurrence) Target {
	for _, dir := range s.test.modules {
		if target := declared(dir, module.Variable, name.Name); s.project.Lookup(target) != nil {
			m.Target = target
			s.add(name, m)
		}
	}
	if at, given := s.test.variables[name.Name]; given && m.Target.Class == 0 {
		m.Target = introduced(TestLocal, name.Name, s.at(at))
		if at == name.Span {
			m.Role = Declares
		}
		s.add(name, m)
	}
	return m.Target
}

func (s *scanner) run(block *syntax.Block) {
	name := block.Labels[0]
	s.add(name, Occurrence{Target: introduced(TestLocal, name.Name, s.at(name.Span)), Role: Declares})
	for _, attribute := range block.Body.Attributes {
		if attribute.Name.Name == "providers" {
			s.providerMap(attribute.Value, func() string { return s.dir })
		} else {
			s.expr(attribute.Value)
		}
	}
	for _, nested := range block.Body.Blocks {
		for _, given := range resolve.GivenBy(nested) {
			s.add(given.Name, Occurrence{Target: declared(s.dir, module.Variable, given.Name.Name), Role: Sets})
		}
		s.testBlock(nested)
	}
}

func (s *scanner) testBlock(block *syntax.Block) {
	s.inside(block, func() { s.testBody(block) })
}

func (s *scanner) testBody(block *syntax.Block) {
	kind := block.Type.Name
	if (kind == "provider" || kind == "mock_provider") && len(block.Labels) == 1 {
		s.providerBlock(block, Sets)
	}
	var target Target
	overrides := kind == "override_resource" || kind == "override_data" || kind == "override_module"
	for _, attribute := range block.Body.Attributes {
		if overrides && attribute.Name.Name == "target" {
			target = s.address(attribute.Value, Reads)
		}
	}
	for _, attribute := range block.Body.Attributes {
		object, isObject := attribute.Value.(*syntax.Object)
		switch name := attribute.Name.Name; {
		case overrides && name == "target":
		case isObject && name == "outputs" && target.Kind == module.Call:
			s.overriddenOutputs(target, object)
		default:
			s.argument(attribute)
		}
	}
	for _, nested := range block.Body.Blocks {
		s.testBlock(nested)
	}
}

func (s *scanner) overriddenOutputs(call Target, object *syntax.Object) {
	for _, item := range object.Items {
		if key, ok := s.constant(item.Key); ok && s.wanted(key) {
			s.add(key, Occurrence{Target: declared(s.project.Child(call), module.Output, key.Name), Role: Sets})
		}
		s.expr(item.Value)
	}
}

// testReference notes a reference that means something else in a test than in a module.
func (s *scanner) testReference(root *syntax.Name, steps []syntax.Expr) (target Target, rest []syntax.Expr, ok bool) {
	name, _ := s.named(steps[0])
	m := Occurrence{Expr: steps[0], Reach: syntax.Span{Start: root.Start, End: name.End}}
	switch root.Name {
	case "output", "check":
		m.Target = declared(s.dir, lang.Config.KindOf(root.Name), name.Name)
		s.add(name, m)
		return m.Target, steps[1:], true
	case "var":
		_, given := s.test.variables[name.Name]
		if given && (!s.place.Test.InModule || s.project.Lookup(declared(s.dir, module.Variable, name.Name)) == nil) {
			return s.sharedVariable(name, m), steps[1:], true
		}
	case "run":
		earlier := s.place.Test.RunNamed(name.Name)
		if earlier == nil {
			return Target{}, nil, true
		}
		m.Target = introduced(TestLocal, name.Name, s.at(earlier.Labels[0].Span))
		s.add(name, m)
		if len(steps) < 2 {
			return m.Target, nil, true
		}
		output, _ := s.named(steps[1])
		target = declared(s.testedBy(earlier, s.test.home), module.Output, output.Name)
		s.add(output, Occurrence{Target: target, Expr: steps[1]})
		return target, steps[2:], true
	}
	return Target{}, nil, false
}
