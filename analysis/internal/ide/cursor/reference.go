package cursor

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"tfls/analysis/internal/check"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/lang/funcs"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

var constants = []Offer{
	{Name: "true", Kind: Constant, Type: types.AnyBool},
	{Name: "false", Kind: Constant, Type: types.AnyBool},
	{Name: "null", Kind: Constant},
}

var (
	readable = []module.Kind{module.Variable, module.Local, module.Call, module.Resource, module.Data, module.Ephemeral}
	early    = []module.Kind{module.Variable, module.Local}
)

// kindsFor returns the kinds of declaration that an argument may read.
func (p *probe) kindsFor(arg *lang.Arg, scope *check.Binding) []module.Kind {
	switch {
	case arg.Use == lang.Early, arg.Use == lang.Setting:
		return early
	case arg.Use == lang.Failures:
		return []module.Kind{module.Variable, module.Resource, module.Data}
	case p.Role != source.Config && scope.Lookup("output") == nil:
		// A test sees the module's objects only where it sees its outputs.
		return []module.Kind{module.Variable}
	}
	return readable
}

// root lists all that can start an expression.
func (p *probe) root(name *syntax.Name, arg *lang.Arg) Cursor {
	scope := p.Facts.Scopes[name]
	c := p.evaluated(Value, name.Span, scope)
	if index, ok := p.above(1).(*syntax.Index); ok && index.Key == name {
		c.Offers = fieldsOf(p.typeOf(index.Source), Key)
	}
	for binding := scope; binding != nil; binding = binding.Outer {
		switch {
		case scope.Lookup(binding.Name) != binding, !p.has(scope, binding.Name):
		case binding.At.Path == "" && binding.Name != "self":
			c.Offers = append(c.Offers, qualified(binding.Name, binding.Type, true)...)
		default:
			c.Offers = append(c.Offers, Offer{Name: binding.Name, Kind: Variable, Type: binding.Type, Near: true})
		}
	}
	if p.File.Template != nil {
		c.Offers = append(c.Offers, p.templateVariables(scope)...)
	} else {
		c.Offers = append(c.Offers, p.declarations(nil, p.kindsFor(arg, scope))...)
		for _, global := range slices.Sorted(maps.Keys(check.Globals)) {
			if arg.Use != lang.Failures && (global != "tofu" || p.Module.Flavor == lang.OpenTofu) {
				c.Offers = append(c.Offers, qualified(global, check.Globals[global], false)...)
			}
		}
	}
	if arg.Use != lang.Failures {
		c.Offers = append(append(c.Offers, constants...), p.functions()...)
	}
	return c
}

// qualified lists the attributes of an object that cannot be used whole, such as each or path.
func qualified(prefix string, object *types.Type, near bool) []Offer {
	offers := fieldsOf(object, Variable)
	for i := range offers {
		offers[i].Name, offers[i].Near, offers[i].Meta = prefix+"."+offers[i].Name, near, !near
	}
	return offers
}

// afterDot lists what can follow a dot: the rest of a declaration's address, or the attributes of a value.
func (p *probe) afterDot(access *syntax.GetAttr, arg *lang.Arg) Cursor {
	scope := p.scope(access)
	if words := wordsOf(
		access.Source,
	); p.File.Template == nil && isPrefix(words) && scope.Lookup(words[0]) == nil &&
		check.Globals[words[0]] == nil {
		c := p.evaluated(Value, access.Name.Span, scope)
		c.Offers = p.declarations(words, p.kindsFor(arg, scope))
		return c
	}
	return p.member(access)
}

// wordsOf returns the names in `a.b.c`, or nil for any other expression.
func wordsOf(expr syntax.Expr) []string {
	switch expr := expr.(type) {
	case *syntax.Name:
		return []string{expr.Name}
	case *syntax.GetAttr:
		if words := wordsOf(expr.Source); words != nil {
			return append(words, expr.Name.Name)
		}
	}
	return nil
}

// isPrefix reports whether the words are too few to name a declaration.
func isPrefix(words []string) bool {
	return len(words) == 1 || len(words) == 2 && check.Prefixes[words[0]].HasType()
}

var offerKinds = map[module.Kind]Kind{module.Variable: Variable, module.Local: Variable, module.Call: Module}

// declarations lists whole addresses or, after the first words of one, the next word.
func (p *probe) declarations(words []string, kinds []module.Kind) (offers []Offer) {
	prefix := ""
	if len(words) > 0 {
		prefix = strings.Join(words, ".") + "."
	}
	own, listed := p.decl(), map[string]bool{}
	for _, decl := range p.Module.Decls {
		if !slices.Contains(kinds, decl.Kind) || decl.Shadowed || !p.mayRead(own, decl) {
			continue
		}
		address := decl.String()
		if decl.Kind == module.Resource && strings.HasPrefix(prefix, "resource.") {
			address = "resource." + address
		}
		name, ok := strings.CutPrefix(address, prefix)
		if !ok {
			continue
		}
		if typeName, _, more := strings.Cut(name, "."); !more || prefix == "" {
			offers = append(offers, p.declared(decl, name))
		} else if !listed[typeName] {
			listed[typeName] = true
			offers = append(offers, Offer{Name: typeName, Kind: ResourceType, Detail: decl.Kind.Noun()})
		}
	}
	if p.Role == source.Test && slices.Contains(kinds, module.Variable) {
		offers = addNew(offers, p.testVariables(prefix))
	}
	return offers
}

// testVariables lists the variables that a test file declares or sets, for itself or for the run at the cursor.
func (p *probe) testVariables(prefix string) (offers []Offer) {
	add := func(name string, value *types.Type) {
		if name, ok := strings.CutPrefix("var."+name, prefix); ok {
			offers = append(offers, Offer{Name: name, Kind: Variable, Type: cmp.Or(value, types.Any)})
		}
	}
	blocks := p.File.Body.Blocks
	if top := p.topBlock(); top != nil {
		blocks = slices.Concat(top.Body.Blocks, blocks)
	}
	for _, block := range blocks {
		switch {
		case block.Type.Name == "variable" && len(block.Labels) == 1:
			add(block.Label(0), nil)
		case block.Type.Name == "variables" && !block.Covers(p.mark):
			for _, attribute := range block.Body.Attributes {
				add(attribute.Name.Name, p.Facts.Types[attribute.Value])
			}
		}
	}
	return offers
}

// mayRead reports whether one declaration, which may be nil, can refer to another.
func (p *probe) mayRead(own, decl *module.Decl) bool {
	if own != nil && (own == decl || own.Shadowed && own.Address == decl.Address && own.File.Dialect != syntax.Jinja) {
		// A variable's validation is about the variable.
		return decl.Kind == module.Variable
	}
	return decl.Within == nil || decl.Within == own
}

func (p *probe) declared(decl *module.Decl, name string) Offer {
	offer := Offer{Name: name, Kind: Resource, Type: p.Checker.TypeOf(decl)}
	if kind, ok := offerKinds[decl.Kind]; ok {
		offer.Kind = kind
	}
	if decl.Kind == module.Variable {
		variable := p.Checker.Variable(decl)
		offer.Doc, offer.Deprecated = variable.Description, variable.Deprecated != ""
		offer.Near = decl.File.Path == p.File.Path && decl.Span().Covers(p.mark)
	} else if decl.Body != nil {
		offer.Repeated = decl.Body.Attribute("count") != nil || decl.Body.Attribute("for_each") != nil
	}
	return offer
}

// functions lists the built-in functions that the module can use, and those of its required providers.
func (p *probe) functions() (offers []Offer) {
	add := func(f *funcs.Function) {
		offers = append(offers, Offer{Name: f.Name, Kind: Function, Type: f.Returns, Detail: f.Signature(), Doc: f.Doc, Parameters: "()"})
	}
	for _, f := range funcs.All() {
		if p.Module.Has(f.Releases) {
			add(f)
		}
	}
	for _, provider := range p.providers() {
		if provider.Choice.Provider == nil || provider.Required.Path == "" {
			continue
		}
		for _, name := range provider.Choice.Provider.FunctionNames() {
			if signature := provider.Choice.Provider.Function(name); signature != nil {
				add(funcs.FromProvider("provider::"+provider.Name+"::"+name, signature))
			}
		}
	}
	return offers
}

// templateVariables lists what the calls of a template file give it or, with no such call, the names that it uses.
func (p *probe) templateVariables(scope *check.Binding) (offers []Offer) {
	var vars *types.Type
	for _, rendered := range p.Facts.Templates {
		if rendered.File.Path == p.File.Path {
			vars = types.Join(vars, rendered.Vars)
		}
	}
	if vars != nil {
		offers = fieldsOf(vars, Variable)
	}
	if len(offers) == 0 {
		offers = freeNames(p.File, Variable)
	}
	return slices.DeleteFunc(offers, func(offer Offer) bool { return scope.Lookup(offer.Name) != nil })
}

// freeNames lists the names that a template file reads and no loop in it binds.
func freeNames(file *syntax.File, kind Kind) (offers []Offer) {
	if file.Template == nil {
		return nil
	}
	seen := map[string]bool{}
	syntax.Walk(file.Template, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.For:
			seen[node.KeyVar.Name], seen[node.ValueVar.Name] = true, true
		case *syntax.TemplateFor:
			seen[node.KeyVar.Name], seen[node.ValueVar.Name] = true, true
		case *syntax.Name:
			if !seen[node.Name] && !strings.Contains(node.Name, placeholder) {
				seen[node.Name] = true
				offers = append(offers, Offer{Name: node.Name, Kind: kind, Type: types.Any, Required: kind == Argument})
			}
		}
		return true
	})
	return offers
}
