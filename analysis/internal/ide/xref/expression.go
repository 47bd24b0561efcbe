package xref

import (
	"slices"

	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
)

func (s *scanner) expr(expr syntax.Expr) {
	syntax.Walk(expr, func(node syntax.Node) bool {
		if loop, ok := resolve.LoopOf(node); ok {
			s.loop(loop)
			return false
		}
		switch node := node.(type) {
		case *syntax.Name, *syntax.GetAttr, *syntax.Index, *syntax.Splat:
			s.path(node.(syntax.Expr))
			return false
		case *syntax.Object:
			s.keys(node)
		case *syntax.Call:
			s.includeLabel(node)
			if node.Name.Name == "lookup" && len(node.Args) > 1 {
				if key, ok := s.constant(node.Args[1]); ok {
					s.member(key, node.Args[0], Occurrence{Expr: node})
				}
			}
		}
		return true
	})
}

func (s *scanner) loop(loop resolve.Loop) {
	s.expr(loop.Collection)
	outer := s.place.Bindings
	for _, name := range [...]syntax.Ident{loop.Key, loop.Value} {
		s.introduce(name)
		s.place.Bind(s.file.Path, name, nil)
	}
	for _, expr := range loop.Inside {
		s.expr(expr)
	}
	s.place.Bindings = outer
}

// constant reads a string literal or a bare key as a name.
func (s *scanner) constant(expr syntax.Expr) (syntax.Ident, bool) {
	name, ok := syntax.StringOf(expr)
	return syntax.Ident{Span: Unquoted(s.file.Text, expr.Range()), Name: name}, ok
}

// unquote reads a reference that is written in quotes, as older configurations do.
func (s *scanner) unquote(expr syntax.Expr) syntax.Expr {
	text, quoted := s.constant(expr)
	if !quoted || text.End-text.Start != len(text.Name) {
		return expr
	}
	inner, _ := parse.Expression(s.file.Path, text.Name)
	return syntax.Remap(inner, func(span syntax.Span) syntax.Span { return span.Shift(text.Start) })
}

// keys notes an object's keys. Each sets an attribute of the expected type, or else declares one.
func (s *scanner) keys(object *syntax.Object) {
	for _, item := range object.Items {
		key, ok := s.constant(item.Key)
		if !s.members || !ok || !s.wanted(key) || s.inputKeys[item.Key] && s.unitInput(key) {
			continue
		}
		m := Occurrence{Target: introduced(Member, key.Name, s.at(key.Span)), Role: Declares, Expr: item.Value}
		m.Holder = s.file.FactsAt(key.Start).Expected[object]
		if target, placed := s.project.Place(m.Field()); placed {
			m.Target, m.Role = target, Sets
		}
		s.add(key, m)
	}
}

// flatten is resolve.Chain through splats, each of which gives a SplatItem as a step.
func flatten(expr syntax.Expr) (root syntax.Expr, steps []syntax.Expr) {
	root, steps = resolve.Chain(expr, nil)
	splat, ok := root.(*syntax.Splat)
	if !ok {
		return root, steps
	}
	root, before := flatten(splat.Source)
	item, each := flatten(splat.Each)
	return root, slices.Concat(before, []syntax.Expr{item}, each, steps)
}

// named returns the name that a step reads, and what it reads it from.
func (s *scanner) named(step syntax.Expr) (name syntax.Ident, from syntax.Expr) {
	switch step := step.(type) {
	case *syntax.GetAttr:
		return step.Name, step.Source
	case *syntax.Index:
		if key, ok := s.constant(step.Key); ok {
			return key, step.Source
		}
	}
	return syntax.Ident{}, nil
}

func (s *scanner) path(expr syntax.Expr) {
	root, steps := flatten(expr)
	s.indexes(steps)
	var base Target
	if name, ok := root.(*syntax.Name); ok {
		base, steps = s.start(name, steps)
	} else {
		s.expr(root)
	}
	if !s.members {
		return
	}
	var names []string
	for _, step := range steps {
		if name, from := s.named(step); name.Name != "" {
			names = append(names, name.Name)
			s.member(name, from, Occurrence{Expr: step, Base: base, Steps: slices.Clip(names)})
		}
	}
}

func (s *scanner) indexes(steps []syntax.Expr) {
	for _, step := range steps {
		if index, ok := step.(*syntax.Index); ok {
			s.expr(index.Key)
		}
	}
}

func (s *scanner) member(name syntax.Ident, from syntax.Expr, m Occurrence) {
	if !s.members || !s.wanted(name) {
		return
	}
	m.Target, m.Holder = introduced(External, name.Name, s.at(name.Span)), s.file.FactsAt(name.Start).Types[from]
	if target, placed := s.project.Place(m.Field()); placed {
		m.Target = target
	}
	s.add(name, m)
}

// start notes what a reference starts with, and returns the steps that read from it.
func (s *scanner) start(root *syntax.Name, steps []syntax.Expr) (Target, []syntax.Expr) {
	r := s.place.Resolve(root, steps)
	if s.test != nil && r.Meaning != resolve.Bound && len(steps) > 0 {
		if target, rest, ok := s.testReference(root, steps); ok {
			return target, rest
		}
	}
	switch {
	case r.Meaning == resolve.TemplateVariable:
		return s.templateVariable(root), steps
	case r.Binding != nil:
		target := s.targetOf(r.Binding)
		s.add(syntax.Ident{Span: root.Span, Name: root.Name}, Occurrence{Target: target, Expr: root})
		return target, steps
	case r.Meaning == resolve.Object:
		return Target{}, steps
	case r.Meaning == resolve.Incomplete:
		return Target{}, nil
	}
	target := Target{Class: Declaration, Dir: s.dir, Address: r.Address}
	s.reference(root.Start, r.Last, target, Reads)
	if r.Address.Kind.IsCall() {
		return s.output(target, steps[r.Taken:])
	}
	return target, steps[r.Taken:]
}

func (s *scanner) reference(start int, last *syntax.GetAttr, target Target, role Role) {
	s.add(last.Name, Occurrence{Target: target, Role: role, Expr: last, Reach: syntax.Span{Start: start, End: last.End}})
}

// output notes the output that follows a module call and any choice of its instance.
func (s *scanner) output(call Target, steps []syntax.Expr) (Target, []syntax.Expr) {
	decl := s.project.Lookup(call)
	if decl == nil {
		return call, nil
	}
	rest := steps
	if len(rest) > 0 {
		_, isSplat := rest[0].(*syntax.SplatItem)
		name, _ := s.named(rest[0])
		if keyed := decl.Body.Attribute("for_each") != nil; keyed || isSplat || name.Name == "" && decl.Body.Attribute("count") != nil {
			rest = rest[1:]
		}
	}
	if len(rest) > 0 {
		if name, _ := s.named(rest[0]); name.Name != "" {
			return s.outputOf(name, rest, call)
		}
	}
	s.wholeCalls = append(s.wholeCalls, call)
	return call, steps
}

func (s *scanner) outputOf(name syntax.Ident, steps []syntax.Expr, call Target) (Target, []syntax.Expr) {
	isWanted := func(step syntax.Expr) bool {
		name, _ := s.named(step)
		return s.wanted(name)
	}
	if !slices.ContainsFunc(steps, isWanted) {
		return call, nil
	}
	output := declared(s.project.Child(call), module.Output, name.Name)
	if output.Dir == "" {
		return call, steps
	}
	s.add(name, Occurrence{Target: output, Expr: steps[0]})
	return output, steps[1:]
}

// templateVariable notes a name in a template file, which stands for a key in each call that renders it.
func (s *scanner) templateVariable(root *syntax.Name) (first Target) {
	name := syntax.Ident{Span: root.Span, Name: root.Name}
	for _, rendered := range s.file.FactsAt(root.Start).Templates {
		if target, placed := s.project.Place(rendered.Vars.Field(root.Name)); placed && rendered.File.Path == s.file.Path {
			s.add(name, Occurrence{Target: target, Expr: root, Holder: rendered.Vars})
			if first.Class == 0 {
				first = target
			}
		}
	}
	if first.Class == 0 {
		s.add(name, Occurrence{Target: introduced(External, root.Name, s.at(root.Span)), Expr: root})
	}
	return first
}

// address scans an address such as module.a[0].aws_vpc.main, which may reach into called modules.
// It returns the last declaration that it names.
func (s *scanner) address(expr syntax.Expr, role Role) (target Target) {
	expr = s.unquote(expr)
	_, steps := flatten(expr)
	s.indexes(steps)
	hops, _, _ := resolve.ReadTarget(expr)
	dir := s.dir
	for i, hop := range hops {
		if i > 0 {
			dir = s.project.Child(target)
		}
		if dir == "" {
			break
		}
		target = Target{Class: Declaration, Dir: dir, Address: hop.Address}
		s.reference(hop.Start, hop.Step, target, role)
	}
	return target
}
