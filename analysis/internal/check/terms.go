package check

import (
	"slices"
	"strings"

	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// term is something unknown that a condition tests: a flag, or a value that is compared with constants.
type term struct {
	text string // its source, which identifies it
	name string // the local value that stands for it, or else its source
	// variable is set if the term is a whole variable.
	variable *module.Decl
	// sources are the paths of what it is computed from, such as "var.db.size.". Terms that share none are independent.
	sources []string
	general *types.Type
}

func (t *term) isWorkspace() bool { return t.text == "terraform.workspace" }

func (t *term) dependsOnSame(other *term) bool {
	return slices.ContainsFunc(t.sources, func(a string) bool {
		return slices.ContainsFunc(other.sources, func(b string) bool { return strings.HasPrefix(a, b) || strings.HasPrefix(b, a) })
	})
}

// tested is a term with one of the values that a condition tells apart.
type tested struct {
	*term
	value *types.Type
}

// termFinder takes conditions apart, through the local values that they read.
type termFinder struct {
	*Checker
	byText map[string]*term
	// byNode holds each place where a term is written, and holders the declarations with such a place.
	byNode  map[syntax.Expr]*term
	holders map[*module.Decl]bool
	ofLocal map[localUse][]tested
	// localSources holds the sources of each local value that has been looked at.
	localSources map[*module.Decl][]string
}

type localUse struct {
	decl        *module.Decl
	isCondition bool
}

func newTermFinder(c *Checker) *termFinder {
	return &termFinder{
		Checker: c, byText: map[string]*term{}, byNode: map[syntax.Expr]*term{}, holders: map[*module.Decl]bool{},
		ofLocal: map[localUse][]tested{}, localSources: map[*module.Decl][]string{},
	}
}

// testsOf returns what decides an expression of a declaration. Unless the
// expression is a condition itself, that is what the conditionals at its top test.
func (f *termFinder) testsOf(decl *module.Decl, expr syntax.Expr, isCondition bool) []tested {
	expr = unwrap(expr)
	if local := f.localAt(decl, expr); local != nil {
		use := localUse{local, isCondition}
		if _, seen := f.ofLocal[use]; !seen {
			f.ofLocal[use] = nil // ends a cycle
			f.ofLocal[use] = f.testsOf(local, local.Final().Attribute.Value, isCondition)
		}
		return f.ofLocal[use]
	}
	if choice, ok := expr.(*syntax.Conditional); ok {
		results := union(f.testsOf(decl, choice.Then, isCondition), f.testsOf(decl, choice.Else, isCondition))
		return union(f.testsOf(decl, choice.Condition, true), results)
	}
	if !isCondition {
		return nil
	}
	switch expr := expr.(type) {
	case *syntax.Unary:
		return f.testsOf(decl, expr.Operand, true)
	case *syntax.Binary:
		if expr.Op == "&&" || expr.Op == "||" {
			return union(f.testsOf(decl, expr.Left, true), f.testsOf(decl, expr.Right, true))
		}
		if value := literalValue(expr.Right); value != nil && (expr.Op == "==" || expr.Op == "!=") {
			return f.comparedWith(decl, expr.Left, value)
		}
	case *syntax.Call:
		if values := listedValues(expr); values != nil {
			return f.comparedWith(decl, expr.Args[1], values...)
		}
	}
	return f.withValues(decl, expr, types.BoolValue(true), types.BoolValue(false))
}

// union joins two lists without repeats, and changes neither.
func union(a, b []tested) []tested {
	all := slices.Clip(a)
	for _, t := range b {
		if !slices.ContainsFunc(all, func(old tested) bool { return old.term == t.term && old.value.Hash() == t.value.Hash() }) {
			all = append(all, t)
		}
	}
	return all
}

func literalValue(expr syntax.Expr) *types.Type {
	if literal, ok := unwrap(expr).(*syntax.Literal); ok {
		return types.FromValue(literal.Value)
	}
	return nil
}

// listedValues returns the constants of a call such as contains(["a", "b"], x), or nil.
func listedValues(call *syntax.Call) (values []*types.Type) {
	if call.Name.Name != "contains" || len(call.Args) != 2 {
		return nil
	}
	list, ok := call.Args[0].(*syntax.Tuple)
	if !ok {
		return nil
	}
	for _, element := range list.Elements {
		values = append(values, literalValue(element))
	}
	if slices.Contains(values, nil) {
		return nil
	}
	return values
}

// anotherString stands for the strings that no condition names.
const anotherString = "(another)"

// comparedWith returns the values worth trying for an expression that is compared with constants.
// Of a name such as an environment's, a list may hold all that are in use, but a test for one says that there are others.
func (f *termFinder) comparedWith(decl *module.Decl, expr syntax.Expr, values ...*types.Type) []tested {
	if values[0].Kind() == types.Bool {
		return f.testsOf(decl, expr, true)
	}
	tests := f.withValues(decl, expr, values...)
	if len(tests) > 0 && values[0].IsNull() {
		tests = append(tests, tested{tests[0].term, tests[0].general.NotNull()})
	}
	if text, _ := values[0].AsString(); text != "" && len(values) == 1 {
		tests = append(tests, f.withValues(decl, expr, types.StringValue(anotherString))...)
	}
	return tests
}

func (f *termFinder) withValues(decl *module.Decl, expr syntax.Expr, values ...*types.Type) (tests []tested) {
	t := f.termAt(decl, expr)
	if t == nil {
		return nil
	}
	for _, value := range values {
		converted, fault := types.Convert(value, t.general.Constraint())
		if fault == nil && (!value.IsNull() || !t.general.IsNotNull()) {
			tests = append(tests, tested{t, converted})
		}
	}
	return tests
}

// localAt returns the local value that an expression is nothing but, or nil.
func (f *termFinder) localAt(decl *module.Decl, expr syntax.Expr) *module.Decl {
	scope := resolve.InDecl(f.Module, decl)
	r, rest := scope.ResolveExpr(expr)
	if r.Address.Kind != module.Local || len(rest) > 0 {
		return nil
	}
	return r.Decl
}

// termAt returns nil for an expression that is constant or secret, or that differs between instances.
func (f *termFinder) termAt(decl *module.Decl, expr syntax.Expr) *term {
	expr = unwrap(expr)
	for range f.Module.Decls { // a longer chain is a cycle
		local := f.localAt(decl, expr)
		if local == nil {
			break
		}
		decl, expr = local, unwrap(local.Final().Attribute.Value)
	}
	if len(decl.Overrides) > 0 {
		return nil
	}
	text := strings.Join(strings.Fields(astutil.TextOf(decl.File, expr)), " ")
	t, seen := f.byText[text]
	if !seen {
		t = f.newTerm(decl, expr, text)
		f.byText[text] = t
	}
	if t != nil && t.variable == nil {
		f.byNode[expr], f.holders[decl] = t, true
	}
	return t
}

func (f *termFinder) newTerm(decl *module.Decl, expr syntax.Expr, text string) *term {
	t := &term{text: text, name: text, sources: f.sourcesOf(decl, expr)}
	if len(t.sources) == 0 || slices.Contains(t.sources, "") {
		return nil
	}
	d := f.newDeclChecker(decl, &unit{}, nil)
	t.general = d.peek(expr)
	if t.general.IsConstant() || t.general.IsNull() || t.general.HoldsSecret() {
		return nil
	}
	if r, rest := d.scope.ResolveExpr(expr); r.Address.Kind == module.Variable && len(rest) == 0 {
		t.variable = r.Decl
	}
	if decl.Kind == module.Local && unwrap(decl.Attribute.Value) == expr && !isPlainReference(expr) {
		t.name = decl.String()
	}
	return t
}

// sourcesOf returns the paths of the inputs that an expression is computed from.
// An empty one stands for anything else, such as a resource, whose values cannot be chosen freely.
func (f *termFinder) sourcesOf(decl *module.Decl, expr syntax.Expr) (sources []string) {
	resolve.InDecl(f.Module, decl).EachReference(decl.File.Path, expr, func(r resolve.Reference, rest []syntax.Expr) {
		switch {
		case r.Meaning == resolve.Bound || r.Root.Name == "path":
		case r.Root.Name == "terraform":
			sources = append(sources, "terraform.")
		case r.Decl != nil && r.Decl.Kind == module.Local:
			if _, seen := f.localSources[r.Decl]; !seen {
				f.localSources[r.Decl] = []string{""} // ends a cycle
				f.localSources[r.Decl] = f.sourcesOf(r.Decl, r.Decl.Final().Attribute.Value)
			}
			sources = append(sources, f.localSources[r.Decl]...)
		case r.Address.Kind == module.Variable && (r.Decl != nil || f.Module.Generated):
			sources = append(sources, pathOf(r.Address, rest))
		default:
			sources = append(sources, "")
		}
	})
	slices.Sort(sources)
	return slices.Compact(sources)
}

func pathOf(address module.Address, steps []syntax.Expr) string {
	path := address.String() + "."
	for _, step := range steps {
		attr, ok := step.(*syntax.GetAttr)
		if !ok {
			break
		}
		path += attr.Name.Name + "."
	}
	return path
}
