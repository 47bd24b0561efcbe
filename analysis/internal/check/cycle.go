package check

import (
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
)

// cycles reports the values that depend on themselves. What declarations read rules out
// nearly all at little cost. The rest are traced value by value, through modules too.
func cycles(result *Result) (faults []diag.Diagnostic) {
	suspects := mayLoop(result)
	if len(suspects) == 0 {
		return nil
	}
	g := &graph{result: result, children: map[*Result]*graph{}}
	const open, done = 1, 2
	state := map[vertex]int{}
	var trail []edge
	var visit func(v vertex)
	visit = func(v vertex) {
		state[v] = open
		for _, e := range g.edges(v) {
			if len(faults) == mostCycles {
				return
			}
			trail = append(trail, e)
			switch state[e.to] {
			case open:
				faults = append(faults, describeCycle(trail[slices.IndexFunc(trail, func(t edge) bool { return t.from == e.to }):]))
			case 0:
				visit(e.to)
			}
			trail = trail[:len(trail)-1]
		}
		state[v] = done
	}
	for _, decl := range suspects {
		if v := (vertex{decl: decl, part: everything}); state[v] == 0 && len(faults) < mostCycles {
			visit(g.normal(v))
		}
	}
	return faults
}

// mostCycles bounds the reports for one tangle.
const mostCycles = 10

// mayLoop returns declarations from which every cycle between whole declarations can be reached.
func mayLoop(result *Result) (suspects []*module.Decl) {
	m := result.Module
	const open, suspected, done = 1, 2, 3
	state := make([]uint8, len(m.Decls))
	var visit func(decl *module.Decl)
	follow := func(decl *module.Decl) {
		switch {
		case decl == nil:
		case state[decl.Index] == 0:
			visit(decl)
		case state[decl.Index] == open:
			suspects, state[decl.Index] = append(suspects, decl), suspected
		}
	}
	visit = func(decl *module.Decl) {
		state[decl.Index] = open
		for _, u := range [...]*unit{result.heads[decl.Index], result.bodies[decl.Index]} {
			for _, r := range u.reads {
				if next := r.in(m); next != decl || decl.Kind != module.Variable {
					follow(next)
				}
			}
		}
		follow(defaultConfiguration(m, decl))
		state[decl.Index] = done
	}
	for _, decl := range m.Decls {
		follow(decl)
	}
	return suspects
}

// defaultConfiguration returns the provider block that a resource uses without naming it, or nil.
func defaultConfiguration(m *module.Module, decl *module.Decl) *module.Decl {
	if !decl.Kind.HasType() || decl.Provider == nil || decl.Body.Attribute("provider") != nil {
		return nil
	}
	return m.Lookup(module.Address{Kind: module.ProviderConfig, Type: decl.Provider.Name})
}

// vertex is a declaration, or one part of a module call.
type vertex struct {
	decl *module.Decl
	part callPart
	name string // of the input or output
}

type callPart uint8

const (
	everything callPart = iota // also stands for any other declaration
	expansion                  // count, for_each and depends_on
	oneInput
	oneOutput
	allOutputs
)

type edge struct {
	from, to vertex
	at       syntax.Location // zero if no reference makes it
}

// graph holds only the edges that Terraform's own graph is sure to have.
type graph struct {
	result   *Result
	children map[*Result]*graph
	behind   map[string][]string // the variables that each output depends on

	reader *module.Decl // the last declaration asked about, and what it reads
	read   map[module.Address]bool
}

func (g *graph) normal(v vertex) vertex {
	if v.decl.Kind != module.Call {
		return vertex{decl: v.decl}
	}
	return v
}

func (g *graph) edges(v vertex) (edges []edge) {
	decl := v.decl
	if decl.Kind == module.Call {
		return g.callEdges(v)
	}
	if decl.Kind.IsCall() {
		return g.stackCallEdges(v)
	}
	if decl.Kind == module.Local {
		return g.references(v, decl.Final().File, decl.Final().Attribute.Value)
	}
	if decl.Kind == module.Action {
		return nil
	}
	for _, attribute := range decl.Body.Attributes {
		edges = append(edges, g.references(v, decl.FileOf(attribute, decl.File), attribute.Value)...)
	}
	for _, block := range decl.Body.Blocks {
		inner := g.references(v, decl.FileOf(block, decl.File), block)
		// These may name the block that they stand in.
		if name := block.Type.Name; name == "validation" || name == "provisioner" || name == "connection" || name == "lifecycle" {
			inner = slices.DeleteFunc(inner, func(e edge) bool { return e.to == v })
		}
		edges = append(edges, inner...)
	}
	if provider := defaultConfiguration(g.result.Module, decl); provider != nil {
		edges = append(edges, edge{from: v, to: vertex{decl: provider}})
	}
	return edges
}

func (g *graph) callEdges(v vertex) (edges []edge) {
	decl, child := v.decl, g.result.heads[v.decl.Index].child
	link := func(part callPart, name string) { edges = append(edges, edge{from: v, to: vertex{decl, part, name}}) }
	if v.part != expansion {
		link(expansion, "")
	}
	for _, attribute := range decl.Body.Attributes {
		name := attribute.Name.Name
		expands := name == "count" || name == "for_each" || name == "depends_on"
		if v.part == expansion && expands || v.part == oneInput && name == v.name {
			edges = append(edges, g.references(v, decl.FileOf(attribute, decl.File), attribute.Value)...)
		} else if v.part == everything && child != nil && child.Variable(name) != nil {
			link(oneInput, name)
		}
	}
	switch {
	case child == nil:
	case v.part == allOutputs:
		for _, name := range child.Module.Names(module.Output, "") {
			link(oneOutput, name)
		}
	case v.part == oneOutput:
		for _, name := range g.of(child).variablesBehind(v.name) {
			link(oneInput, name)
		}
	}
	return edges
}

func (g *graph) of(child *Result) *graph {
	if g.children[child] == nil {
		g.children[child] = &graph{result: child, children: g.children, behind: map[string][]string{}}
	}
	return g.children[child]
}

func (g *graph) variablesBehind(output string) []string {
	names, known := g.behind[output]
	decl := g.result.Module.Lookup(module.Address{Kind: module.Output, Name: output})
	if known || decl == nil {
		return names
	}
	seen := map[vertex]bool{}
	for queue := []vertex{{decl: decl}}; len(queue) > 0; queue = queue[1:] {
		if queue[0].decl.Kind == module.Variable {
			names = append(names, queue[0].decl.Name)
			continue
		}
		for _, e := range g.edges(queue[0]) {
			if !seen[e.to] {
				seen[e.to] = true
				queue = append(queue, e.to)
			}
		}
	}
	g.behind[output] = names
	return names
}

// references returns an edge for each reference under a node.
func (g *graph) references(from vertex, file *syntax.File, node syntax.Node) (edges []edge) {
	read := g.readBy(from.decl)
	resolve.InDecl(g.result.Module, from.decl).EachReference(file.Path, node, func(r resolve.Reference, rest []syntax.Expr) {
		// What the checker did not read is a keyword or an address.
		decl := r.Decl
		if decl == nil || !read[r.Address] || isInActionTrigger(node, r.Span()) {
			return
		}
		to := vertex{decl: decl, part: allOutputs}
		if len(rest) > 0 && !isComputedIndex(rest[0]) {
			// Only a constant key keeps the rest of the reference static.
			for _, step := range rest[:min(2, len(rest))] {
				if output, ok := step.(*syntax.GetAttr); ok {
					to = vertex{decl, oneOutput, output.Name.Name}
					break
				}
			}
		} else if from.decl.Body != nil && within(from.decl.Body.Attribute("depends_on"), node) {
			to.part = everything
		}
		edges = append(edges, edge{from, g.normal(to), syntax.Location{Path: file.Path, Span: r.Span()}})
	})
	return edges
}

// isInActionTrigger reports whether a span is in one of the action_trigger blocks of a lifecycle block, which add no edges.
func isInActionTrigger(node syntax.Node, span syntax.Span) bool {
	lifecycle, ok := node.(*syntax.Block)
	return ok && slices.ContainsFunc(lifecycle.Body.Blocks, func(b *syntax.Block) bool {
		return b.Type.Name == "action_trigger" && b.Covers(span)
	})
}

func (g *graph) readBy(decl *module.Decl) map[module.Address]bool {
	if g.reader != decl {
		head, body := g.result.Reads(decl)
		g.reader, g.read = decl, map[module.Address]bool{}
		for _, address := range slices.Concat(head, body) {
			g.read[address] = true
		}
	}
	return g.read
}

func within(attribute *syntax.Attribute, node syntax.Node) bool {
	return attribute != nil && attribute.Value == node
}

func describeCycle(trail []edge) diag.Diagnostic {
	written := slices.DeleteFunc(slices.Clone(trail), func(e edge) bool { return e.at.Path == "" })
	names := []string{trail[0].from.decl.String()}
	for _, e := range trail {
		if name := e.to.decl.String(); name != names[len(names)-1] {
			names = append(names, name)
		}
	}
	const longest = 12
	if len(names) > longest {
		names = slices.Replace(names, longest/2, len(names)-longest/2, "…")
	}
	closing := written[len(written)-1]
	d := diag.Cycle.At(closing.at.Path, closing.at.Span, "%s depends on itself", names[0])
	if len(names) > 1 {
		d.Summary += ": " + strings.Join(names, " → ")
	}
	for _, e := range written[:min(longest, len(written)-1)] {
		d.Related = append(d.Related, diag.Related{Location: e.at, Message: e.from.decl.String() + " reads " + e.to.decl.String()})
	}
	return d
}
