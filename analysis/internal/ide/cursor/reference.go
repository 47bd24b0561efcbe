package cursor

import (
	"cmp"
	"slices"
	"strings"

	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/lang/funcs"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

var constants = []Offer{
	{Name: "true", Kind: Constant, Type: types.AnyBool},
	{Name: "false", Kind: Constant, Type: types.AnyBool},
	{Name: "null", Kind: Constant},
}

// kindsFor returns the kinds of declaration that suit an argument, or nil if all those in scope do.
func kindsFor(arg *lang.Arg) []module.Kind {
	if arg.Use == lang.Failures {
		return []module.Kind{module.Variable, module.Resource, module.Data}
	}
	return nil
}

// root lists all that can start an expression.
func (p *probe) root(name *syntax.Name, arg *lang.Arg) Cursor {
	c := p.evaluated(Value, name.Span)
	if index, ok := p.Above(1).(*syntax.Index); ok && index.Key == name {
		c.Offers = fieldsOf(p.typeOf(index.Source), Key)
	}
	c.Offers = append(c.Offers, p.allowedValues(false)...)
	for binding := p.place.Bindings; binding != nil; binding = binding.Outer {
		value := types.Any
		if typed := p.Facts.Scopes[name].Lookup(binding.Name); typed != nil {
			value = typed.Type
		}
		switch {
		case p.place.Lookup(binding.Name) != binding:
		case binding.IsValue():
			c.Offers = append(c.Offers, Offer{Name: binding.Name, Kind: Variable, Type: value, Near: true})
		default:
			c.Offers = append(c.Offers, p.qualified(binding.Name, value, true)...)
		}
	}
	if p.place.Template {
		c.Offers = append(c.Offers, p.templateVariables()...)
	}
	c.Offers = append(c.Offers, p.declarations(nil, kindsFor(arg))...)
	if arg.Use == lang.Failures {
		return c
	}
	for _, object := range p.place.Objects() {
		c.Offers = append(c.Offers, p.qualified(object, p.place.Language.Roots[object].Object, false)...)
	}
	for _, constant := range constants {
		if constant.Name != "null" || p.place.Language != lang.Legacy {
			c.Offers = append(c.Offers, constant)
		}
	}
	c.Offers = append(c.Offers, p.functions()...)
	return c
}

// qualified lists the attributes of an object that cannot be used whole, such as each or path.
func (p *probe) qualified(prefix string, object *types.Type, near bool) []Offer {
	offers := p.readable(prefix, fieldsOf(object, Variable))
	for i := range offers {
		offers[i].Name, offers[i].Near, offers[i].Meta = prefix+"."+offers[i].Name, near, !near
	}
	return offers
}

// readable drops the attributes of such an object that cannot be read here.
func (p *probe) readable(object string, attributes []Offer) []Offer {
	return slices.DeleteFunc(attributes, func(offer Offer) bool { return p.place.RefusesAttribute(object, offer.Name) != resolve.Allowed })
}

// afterDot lists what can follow a dot: the rest of a declaration's address, or the attributes of a value.
func (p *probe) afterDot(access *syntax.GetAttr, arg *lang.Arg) Cursor {
	if !p.isPrefix(access.Source) {
		return p.member(access)
	}
	c := p.evaluated(Value, access.Name.Span)
	c.Offers = p.declarations(wordsOf(access.Source), kindsFor(arg))
	return c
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

// isPrefix reports whether an expression is the first words of an address, too few to name a declaration.
func (p *probe) isPrefix(expr syntax.Expr) bool {
	r, rest := p.place.ResolveExpr(expr)
	return r.Root != nil && r.Meaning == resolve.Incomplete && len(rest) == 0
}

var offerKinds = map[module.Kind]Kind{
	module.Variable: Variable, module.Local: Variable, module.Call: Module,
	lang.ComponentKind: Module, lang.EmbeddedStackKind: Module, lang.DeploymentKind: Module, lang.StackProviderKind: Provider,
}

// declarations lists whole addresses or, after the first words of one, the next word. Kinds may be nil for all.
func (p *probe) declarations(words []string, kinds []module.Kind) (offers []Offer) {
	prefix := ""
	if len(words) > 0 {
		prefix = strings.Join(words, ".") + "."
	}
	listed := map[string]bool{}
	for _, decl := range p.place.Declarations() {
		if kinds != nil && !slices.Contains(kinds, decl.Kind) || p.lacksConst(decl) {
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
	if p.place.Test != nil && kinds == nil {
		offers = addNew(offers, p.testVariables(prefix))
	}
	return offers
}

// lacksConst reports whether a variable would need const = true to be read here, and does not have it.
func (p *probe) lacksConst(decl *module.Decl) bool {
	return p.place.Early && p.Module.Flavor == lang.Terraform && decl.Kind == module.Variable && !p.Checker.Variable(decl).Const
}

// testVariables lists the variables that a test file declares or sets, for itself or for the run at the cursor.
func (p *probe) testVariables(prefix string) (offers []Offer) {
	blocks := p.Body.Blocks
	if run := p.place.Test.Run; run != nil {
		blocks = slices.Concat(run.Body.Blocks, blocks)
	}
	for _, block := range blocks {
		for _, given := range resolve.GivenBy(block) {
			if name, ok := strings.CutPrefix("var."+given.Name.Name, prefix); ok && (given.Value == nil || !block.Covers(p.mark)) {
				offers = append(offers, Offer{Name: name, Kind: Variable, Type: cmp.Or(p.Facts.Types[given.Value], types.Any)})
			}
		}
	}
	return offers
}

func (p *probe) declared(decl *module.Decl, name string) Offer {
	offer := Offer{Name: name, Kind: Resource, Type: p.Checker.TypeOf(decl)}
	if kind, ok := offerKinds[decl.Kind]; ok {
		offer.Kind = kind
	}
	if decl.Kind == module.Variable {
		variable := p.Checker.Variable(decl)
		offer.Doc, offer.Deprecated = variable.Description, variable.Deprecated != ""
		offer.Near = decl.File.Path == p.Path && decl.Span().Covers(p.mark)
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
	for _, f := range p.place.Functions() {
		add(f)
	}
	if !p.place.Language.Functions.Providers {
		return offers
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
func (p *probe) templateVariables() (offers []Offer) {
	var vars *types.Type
	for _, rendered := range p.Facts.Templates {
		if rendered.File.Path == p.Path {
			vars = types.Join(vars, rendered.Vars)
		}
	}
	if vars != nil {
		offers = fieldsOf(vars, Variable)
	}
	if len(offers) == 0 {
		offers = p.freeNames(p.File, Variable)
	}
	return slices.DeleteFunc(offers, func(offer Offer) bool { return p.place.Lookup(offer.Name) != nil })
}

// freeNames lists the names that a template file reads and no loop in it binds.
func (p *probe) freeNames(file *syntax.File, kind Kind) (offers []Offer) {
	resolve.InFile(p.Module, file).EachReference(file.Path, file.Root(), func(r resolve.Reference, _ []syntax.Expr) {
		if r.Meaning == resolve.TemplateVariable && !strings.Contains(r.Root.Name, placeholder) {
			offers = append(offers, Offer{Name: r.Root.Name, Kind: kind, Type: types.Any, Required: kind == Argument})
		}
	})
	return addNew(nil, offers)
}
