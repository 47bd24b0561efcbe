package check

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// AnyElement is the step of an input's path that stands for any element of a collection.
const AnyElement = "*"

// Ruled is the rule of an argument, and the type of the strings or numbers that it is about.
type Ruled struct {
	Rule     lang.ValueRule
	IsNumber bool
}

// ruledAtPath returns the rule at a path within a block: an argument's name, then keys and elements.
func ruledAtPath(rules lang.Rules, want *types.Type, path []string) Ruled {
	name := path[0]
	for _, step := range path[1:] {
		if want != nil && want.Kind() == types.Object {
			rules, name = rules.Nested(name), step
		}
		want = stepInto(want, step)
	}
	return Ruled{rules.Value(name), leafOf(want) == types.Number}
}

func stepInto(want *types.Type, step string) *types.Type {
	if want == nil || want.Kind().IsPrimitive() {
		return nil
	}
	if want.Kind().IsSequence() {
		return want.Elem()
	}
	return memberConstraint(want, step)
}

func leafOf(want *types.Type) types.Kind {
	for want != nil && want.Kind() != types.Unknown && want.Kind() != types.Object && !want.Kind().IsPrimitive() {
		want = want.Elem()
	}
	if want == nil {
		return types.Unknown
	}
	return want.Kind()
}

// RulesAt returns the provider's rules for the innermost body among nodes that lead down from a file's root.
func (f *Facts) RulesAt(nodes []syntax.Node) (rules lang.Rules) {
	contents := lang.Unknown
	for _, node := range nodes {
		switch node := node.(type) {
		case *syntax.Body:
			contents = cmp.Or(f.Bodies[node], lang.Unknown)
			rules = rules.In(contents)
		case *syntax.Block:
			if node != nodes[len(nodes)-1] {
				rules = rules.Within(node, contents)
			}
		}
	}
	return rules
}

// sink is an argument of a provider that a value reaches unchanged.
type sink struct {
	source *lang.Source
	rules  lang.Rules
	arg    *lang.Arg
	path   []string // the argument's name, then the keys and elements that lead to the value
}

func (s sink) ruled() Ruled { return ruledAtPath(s.rules, s.arg.Type, s.path) }

// RuledAt returns the rule for a part of the value of an argument, which is the last of the nodes. It prefers one that lists values.
func (f *Facts) RuledAt(c *Checker, nodes []syntax.Node, steps []string) (found Ruled) {
	f.eachSinkAt(c, nodes, steps, func(s sink) {
		if ruled := s.ruled(); found.Rule == nil || len(found.Rule.Choices()) == 0 && len(ruled.Rule.Choices()) > 0 {
			found = ruled
		}
	})
	return found
}

// eachSinkAt visits the argument that is the last of the nodes. For a module's input, a line of a
// variables file or a variable's default, it visits the arguments that the part of its value reaches.
func (f *Facts) eachSinkAt(c *Checker, nodes []syntax.Node, steps []string, visit func(sink)) {
	attribute := nodes[len(nodes)-1].(*syntax.Attribute)
	arg, path := f.Args[attribute], append([]string{attribute.Name.Name}, steps...)
	if arg == nil || c == nil {
		return
	}
	search := newInputSearch(visit)
	const inTopBlock = 4 // the file's body, a block, its body and the argument
	if len(nodes) < inTopBlock {
		search.module(c.Module, c.childOf, path)
		return
	}
	switch block, _ := nodes[1].(*syntax.Block); {
	case len(nodes) > inTopBlock || block == nil:
	case block.Type.Name == "variable" && path[0] == "default":
		search.module(c.Module, c.childOf, append([]string{block.Label(0)}, steps...))
		return
	case arg == lang.StackInputs && len(steps) > 0:
		if child := f.Children[c.Module.DeclOf(c.Module.Language.KindOf(block.Type.Name), block)]; child != nil {
			search.module(child.Module, child.childOf, steps)
		}
		return
	case block.Type.Name == "module":
		if child := f.Children[c.Module.Lookup(module.Address{Kind: module.Call, Name: block.Label(0)})]; child != nil {
			search.module(child.Module, child.childOf, path)
		}
		return
	}
	body, _ := nodes[len(nodes)-2].(*syntax.Body)
	visit(sink{cmp.Or(f.Bodies[body], lang.Unknown).Source, f.RulesAt(nodes), arg, path})
}

func (r *Result) childOf(call *module.Decl) *Result { return r.heads[call.Index].child }

func (c *Checker) childOf(call *module.Decl) *Result { return c.head(call).child }

// inputSearch follows an input through the syntax of a module and those that it calls.
type inputSearch struct {
	visit func(sink)
	asked map[string]bool // folders and paths, so that a module called many times is searched once
}

func newInputSearch(visit func(sink)) *inputSearch { return &inputSearch{visit, map[string]bool{}} }

// flow finds the parts of a variable that an expression passes on.
type flow struct {
	module *module.Module
	// loops has, for each and for each iterator, the paths of the collection that it runs over.
	loops map[string][][]string
}

func (s *inputSearch) module(m *module.Module, childOf func(*module.Decl) *Result, path []string) {
	key := m.ID + "\x00" + strings.Join(path, "\x00")
	if s.asked[key] {
		return
	}
	s.asked[key] = true
	for _, decl := range m.Decls {
		if decl.Body == nil || !decl.Kind.IsCall() && !decl.Kind.HasType() {
			continue
		}
		f := flow{module: m}.looping("each", decl.Body)
		if decl.Kind.IsCall() {
			s.call(f, decl, childOf, path)
		} else if provided := m.Provided(decl); provided != nil {
			s.body(f, decl.Body, provided.Body, lang.Rules(nil).In(provided.Body), path)
		}
	}
}

func (s *inputSearch) call(f flow, decl *module.Decl, childOf func(*module.Decl) *Result, path []string) {
	for _, attribute := range decl.Body.Attributes {
		for _, rest := range f.remainders(attribute.Value, path) {
			if child := childOf(decl); child != nil {
				inner := append([]string{attribute.Name.Name}, rest...)
				if decl.Kind != module.Call && inner[0] == "inputs" && len(rest) > 0 {
					inner = rest
				}
				s.module(child.Module, child.childOf, inner)
			}
		}
	}
}

func (s *inputSearch) body(f flow, body *syntax.Body, contents *lang.Body, rules lang.Rules, path []string) {
	for _, attribute := range body.Attributes {
		arg := contents.Args[attribute.Name.Name]
		if arg == nil {
			continue
		}
		for _, rest := range f.remainders(attribute.Value, path) {
			s.visit(sink{contents.Source, rules, arg, append([]string{attribute.Name.Name}, rest...)})
		}
	}
	for _, block := range body.Blocks {
		name, inner, content := block.Type.Name, f, block
		if name == "dynamic" && len(block.Labels) == 1 {
			name, inner, content = block.Label(0), f.looping(resolve.Iterator(block).Name, block.Body), block.Body.Block("content")
		}
		if def := contents.Blocks[name]; def != nil && content != nil {
			s.body(inner, content.Body, def.Body, rules.Nested(name), path)
		}
	}
}

// looping binds a name to the elements of a body's for_each.
func (f flow) looping(name string, body *syntax.Body) flow {
	forEach := body.Attribute("for_each")
	if forEach == nil {
		return f
	}
	loops := map[string][][]string{}
	maps.Copy(loops, f.loops)
	loops[name] = f.origins(forEach.Value, 0)
	return flow{f.module, loops}
}

// remainders returns what is left of a path after each origin of an expression that leads it.
func (f flow) remainders(expr syntax.Expr, path []string) (rests [][]string) {
	within := func(step string, part syntax.Expr) {
		for _, rest := range f.remainders(part, path) {
			rests = append(rests, append([]string{step}, rest...))
		}
	}
	switch expr := unwrap(expr).(type) {
	case *syntax.Tuple:
		for _, element := range expr.Elements {
			within(AnyElement, element)
		}
		return rests
	case *syntax.Object:
		for _, item := range expr.Items {
			within(keyStep(item.Key), item.Value)
		}
		return rests
	case *syntax.Conditional:
		return append(f.remainders(expr.Then, path), f.remainders(expr.Else, path)...)
	case *syntax.Call:
		if slices.Contains(passesArguments, expr.Name.Name) {
			for _, arg := range expr.Args {
				rests = append(rests, f.remainders(arg, path)...)
			}
			return rests
		}
	}
	same := func(a, b string) bool { return a == b || a == AnyElement || b == AnyElement }
	for _, origin := range f.origins(expr, 0) {
		if len(origin) <= len(path) && slices.EqualFunc(origin, path[:len(origin)], same) {
			rests = append(rests, path[len(origin):])
		}
	}
	return rests
}

// passesArguments lists the functions whose result is one of their arguments, or has the same elements.
var passesArguments = []string{"try", "coalesce", "coalescelist", "toset", "tolist", "tomap", "merge", "concat", "distinct", "compact"}

// origins returns the paths of the variables' parts that an expression may be.
func (f flow) origins(expr syntax.Expr, hops int) (paths [][]string) {
	then := func(source syntax.Expr, step string) (longer [][]string) {
		for _, path := range f.origins(source, hops) {
			longer = append(longer, append(slices.Clip(path), step))
		}
		return longer
	}
	switch expr := unwrap(expr).(type) {
	case *syntax.GetAttr:
		if root, ok := expr.Source.(*syntax.Name); ok {
			return f.named(root.Name, expr.Name.Name, hops)
		}
		return then(expr.Source, expr.Name.Name)
	case *syntax.Index:
		return then(expr.Source, keyStep(expr.Key))
	case *syntax.Conditional:
		return append(f.origins(expr.Then, hops), f.origins(expr.Else, hops)...)
	case *syntax.Tuple:
		// An optional block is often generated from [var.settings], whose one element is that variable.
		if len(expr.Elements) == 1 {
			return then(expr.Elements[0], wrapped)
		}
	case *syntax.For:
		value, isName := expr.Value.(*syntax.Name)
		if isName && value.Name == expr.ValueVar.Name {
			return f.origins(expr.Collection, hops)
		}
	case *syntax.Call:
		if expr.Name.Name == "lookup" && len(expr.Args) > 1 {
			return then(expr.Args[0], keyStep(expr.Args[1]))
		}
		for _, arg := range expr.Args {
			if slices.Contains(passesArguments, expr.Name.Name) {
				paths = append(paths, f.origins(arg, hops)...)
			}
		}
	}
	return paths
}

// wrapped ends the path of a value that stands alone in a list. No key has this name.
const wrapped = "\x00"

// named returns the origins of a reference of two steps.
func (f flow) named(root, name string, hops int) (paths [][]string) {
	if collections, isLoop := f.loops[root]; isLoop && name == "value" {
		for _, path := range collections {
			if last := len(path) - 1; path[last] == wrapped {
				paths = append(paths, path[:last])
			} else {
				paths = append(paths, append(slices.Clip(path), AnyElement))
			}
		}
		return paths
	}
	if root == "var" {
		return [][]string{{name}}
	}
	if local := f.module.Lookup(module.Address{Kind: module.Local, Name: name}); root == "local" && local != nil && hops < maxLocalHops {
		return f.origins(local.Final().Attribute.Value, hops+1)
	}
	return nil
}

func keyStep(key syntax.Expr) string {
	if name, ok := syntax.StringOf(key); ok {
		return name
	}
	return AnyElement
}
