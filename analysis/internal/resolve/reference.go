package resolve

import (
	"slices"

	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/lang/funcs"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// Meaning is the kind of thing that a reference starts with.
type Meaning uint8

// The meanings.
const (
	Incomplete       Meaning = iota // too short to name anything, as var is alone
	Bound                           // a loop variable, an iterator or self
	Object                          // one of which only the attributes can be used, such as path or each
	TemplateVariable                // a name that the caller of a template gives it
	TestVariable                    // a variable whose value the test file decides, and not the module
	Declaration                     // of the module, whether or not there is one
)

// Refusal is why a name cannot be used at a place.
type Refusal uint8

// The refusals.
const (
	Allowed            Refusal = iota
	NotConstant                // only a constant may stand here
	NotEarly                   // it is not known before providers start
	NotBound                   // no construct around the place binds it, as with each in a block with no for_each
	OutsideCheck               // it is a data source of a check block, and the place is not in that block
	WhileDestroying            // the place is evaluated as its resource is destroyed
	OutsideTrigger             // it is an action, and the place is not a trigger
	OutsideAssertion           // it is the module's own, and this part of a test cannot see those
	BeforeIncludes             // the place is an include block of Terragrunt, which can read no declaration
	BeforeDependencies         // it is a dependency of Terragrunt, and the place is a local
	NotExposed                 // it is an include of Terragrunt that has no name or is not exposed
	LaterRun                   // it is a run that comes after this one
)

// Reference is what the start of an expression such as var.server.port means.
type Reference struct {
	Root    *syntax.Name
	Meaning Meaning
	Refusal Refusal
	// Binding is set if the root is bound, and Object if it is one of the language's own objects.
	Binding *Binding
	Object  *types.Type
	// Address is set for a declaration and a test's variable. Decl is nil if the module does not declare it.
	Address module.Address
	Decl    *module.Decl
	// Last is the last step of the address, and Taken counts its steps.
	Last  *syntax.GetAttr
	Taken int
}

// Span covers the root and the steps of the address.
func (r *Reference) Span() syntax.Span {
	if r.Last == nil {
		return r.Root.Span
	}
	return r.Last.Span
}

// Chain splits `root.a[0].b` into its root and its steps, each a GetAttr or an Index. It appends to buffer.
func Chain(expr syntax.Expr, buffer []syntax.Expr) (root syntax.Expr, steps []syntax.Expr) {
	for steps = buffer; ; {
		switch step := expr.(type) {
		case *syntax.GetAttr:
			steps, expr = append(steps, step), step.Source
		case *syntax.Index:
			steps, expr = append(steps, step), step.Source
		default:
			slices.Reverse(steps)
			return expr, steps
		}
	}
}

// AddressOf reads the declaration that a reference starts with, and how many steps that takes.
// It ignores all other meanings of the root. The address has no kind if the reference is too short.
func AddressOf(language *lang.Language, root *syntax.Name, steps []syntax.Expr) (address module.Address, taken int) {
	kind, wanted := language.Prefix(root.Name), 1
	var names [2]string
	if kind == 0 {
		kind, names[0] = language.Bare, root.Name
	} else if kind.HasTwoLabels() {
		wanted = 2
	}
	if kind == 0 {
		return address, 0
	}
	for i := range wanted {
		if i >= len(steps) {
			return address, i
		}
		step, ok := steps[i].(*syntax.GetAttr)
		if !ok {
			return address, i
		}
		names[2-wanted+i] = step.Name.Name
	}
	return module.Address{Kind: kind, Type: names[0], Name: names[1]}, wanted
}

// Resolve says what a reference means. A refused one keeps its meaning, so that an editor can still follow it.
func (s *Scope) Resolve(root *syntax.Name, steps []syntax.Expr) Reference {
	r := Reference{Root: root, Binding: s.Lookup(root.Name)}
	switch own := s.Language.Roots[root.Name]; {
	case r.Binding != nil && r.Binding.IsValue():
		r.Meaning = Bound
		return r
	case s.Template:
		r.Meaning = TemplateVariable
	case r.Binding != nil:
		r.Meaning = Object
		if len(steps) > 0 {
			if step, ok := steps[0].(*syntax.GetAttr); ok {
				r.Refusal = s.RefusesAttribute(root.Name, step.Name.Name)
			}
		}
	case own != nil && own.Object != nil && s.Module.Flavor.Releases().Overlaps(own.Releases):
		r.Meaning, r.Object = Object, own.Object
	case own != nil && own.Where != "":
		r.Meaning, r.Refusal = Object, NotBound
	default:
		s.resolveAddress(&r, steps)
	}
	if s.Constant {
		r.Refusal = NotConstant
	}
	return r
}

func (s *Scope) resolveAddress(r *Reference, steps []syntax.Expr) {
	r.Address, r.Taken = AddressOf(s.Language, r.Root, steps)
	if r.Taken > 0 {
		r.Last = steps[r.Taken-1].(*syntax.GetAttr)
	}
	if r.Address.Kind == 0 {
		return
	}
	r.Meaning, r.Decl = Declaration, s.Module.Lookup(r.Address)
	if s.Test != nil && r.Address.Kind == module.Variable && (r.Decl == nil || !s.Test.InModule) {
		r.Meaning = TestVariable
	} else if r.Decl != nil {
		r.Refusal = s.Refuses(r.Decl)
	}
}

// ResolveExpr resolves an expression that starts with a name, and returns the steps after the address.
// The reference has no root if the expression starts with anything else.
func (s *Scope) ResolveExpr(expr syntax.Expr) (r Reference, rest []syntax.Expr) {
	root, steps := Chain(expr, nil)
	if name, ok := root.(*syntax.Name); ok {
		r = s.Resolve(name, steps)
	}
	return r, steps[r.Taken:]
}

// Refuses says why a declaration cannot be read here, if it cannot.
func (s *Scope) Refuses(decl *module.Decl) Refusal {
	switch {
	case s.Constant:
		return NotConstant
	case decl.Within != nil && s.Decl != decl.Within && s.Decl != decl:
		return OutsideCheck
	case s.Destroying:
		return WhileDestroying
	case decl.Kind == module.Action && !s.Trigger:
		return OutsideTrigger
	case s.Test != nil && !s.Test.InModule && decl.Kind != module.Variable:
		return OutsideAssertion
	case s.Early && !IsEarly(decl.Kind):
		return NotEarly
	case decl.Kind == lang.IncludeKind && (decl.Name == "" || decl.Body.Attribute("expose") == nil):
		return NotExposed
	}
	return s.RefusesKind(decl.Kind)
}

// RefusesKind says why no declaration of a kind can be read here, if none can.
func (s *Scope) RefusesKind(kind module.Kind) Refusal {
	switch {
	case s.Decl == nil || kind == 0:
	case s.Decl.Kind == lang.IncludeKind:
		return BeforeIncludes
	case s.Decl.Kind == module.Local && kind == lang.DependencyKind:
		return BeforeDependencies
	}
	return Allowed
}

// IsEarly reports whether declarations of a kind can have a value before providers start.
func IsEarly(kind module.Kind) bool { return kind == module.Variable || kind == module.Local }

// RefusesAttribute says why an attribute of an implicit binding cannot be read here, if it cannot.
func (s *Scope) RefusesAttribute(object, name string) Refusal {
	switch {
	case s.Destroying && object == "each" && name == "value":
		return WhileDestroying
	case s.Test != nil && object == "run" && s.Test.isLater(name):
		return LaterRun
	}
	return Allowed
}

// Declarations returns those that a reference here can name, in source order.
func (s *Scope) Declarations() (visible []*module.Decl) {
	named := map[module.Kind]bool{s.Language.Bare: true}
	for _, root := range s.Language.Roots {
		named[root.Kind] = true
	}
	for _, decl := range s.Module.Decls {
		if named[decl.Kind] && !decl.Shadowed && !s.Template && s.Refuses(decl) == Allowed && !s.isSelfReference(decl) {
			visible = append(visible, decl)
		}
	}
	return visible
}

// isSelfReference reports whether naming a declaration here would make a cycle. A variable's validation is about the variable.
func (s *Scope) isSelfReference(decl *module.Decl) bool {
	own := s.Decl
	if own == nil || decl.Kind == module.Variable {
		return false
	}
	return own == decl || own.Shadowed && own.Address == decl.Address && own.File.Dialect != syntax.Jinja
}

// Objects returns the sorted names of the language's own objects, such as path, that every tool of the module's flavor has.
func (s *Scope) Objects() (names []string) {
	for name, root := range s.Language.Roots {
		if root.Object != nil && !s.Template && !s.Constant && s.Module.Flavor.Releases().Within(root.Releases) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Functions returns the language's functions that the module can call, in name order.
func (s *Scope) Functions() []*funcs.Function {
	return slices.DeleteFunc(s.Language.Functions.All(), func(f *funcs.Function) bool { return s.Constant || !s.Module.Has(f.Releases) })
}
