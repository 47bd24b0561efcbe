package check

import (
	"tfls/analysis/diag"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/lang/funcs"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// Facts is what the checker learns about each node. Editor queries read it,
// and it is recorded only for the declarations that they ask about.
type Facts struct {
	// Types holds every evaluated expression; in a loop, joined over its elements.
	// The bare prefixes of a reference, such as `var` or `data.aws_ami`, have none.
	Types map[syntax.Expr]*types.Type
	// Expected holds the constraint that an expression is converted to.
	Expected map[syntax.Expr]*types.Type
	// References holds the expression that names a declaration, such as `var.size`,
	// whether or not it is declared. The name is the last step.
	References map[syntax.Expr]module.Address
	// Scopes holds the bindings around each name; look the name up to see if it is one.
	Scopes map[*syntax.Name]*resolve.Binding
	// Bindings holds the type of each loop variable and iterator, by where it is introduced.
	Bindings map[syntax.Location]*types.Type
	Calls    map[*syntax.Call]*funcs.Function
	// Bodies holds what each body may contain, with the provider's or module's part.
	Bodies map[*syntax.Body]*lang.Body
	Args   map[*syntax.Attribute]*lang.Arg
	// Children holds the general result of each module call's module.
	Children map[*module.Decl]*Result
	// Files holds the file that each file function reads, where its path is known.
	Files map[*syntax.Call]string
	// Templates holds the files rendered by templatefile. Their nodes are in the other maps too.
	Templates []RenderedTemplate
	// Targets holds what each name in the address of a moved, import, removed or override block resolves to.
	Targets map[syntax.Expr]Declared
	// Subjects holds the module of each run block in a test file. References inside the block are to that module.
	Subjects map[*syntax.Block]*module.Module
}

// Declared is a declaration and its module.
type Declared struct {
	Module *module.Module
	Decl   *module.Decl
}

// RenderedTemplate is a template file and the variables that one call gives it.
type RenderedTemplate struct {
	File *syntax.File
	Vars *types.Type
}

// NewFacts returns empty facts.
func NewFacts() *Facts {
	return &Facts{
		Types: map[syntax.Expr]*types.Type{}, Expected: map[syntax.Expr]*types.Type{}, References: map[syntax.Expr]module.Address{},
		Scopes: map[*syntax.Name]*resolve.Binding{}, Bindings: map[syntax.Location]*types.Type{}, Calls: map[*syntax.Call]*funcs.Function{},
		Bodies: map[*syntax.Body]*lang.Body{}, Args: map[*syntax.Attribute]*lang.Arg{},
		Children: map[*module.Decl]*Result{}, Files: map[*syntax.Call]string{},
		Targets: map[syntax.Expr]Declared{}, Subjects: map[*syntax.Block]*module.Module{},
	}
}

func (c *frame) bind(name syntax.Ident, value *types.Type) {
	c.scope.Bind(c.file.Path, name, value)
	if c.isRecording() && name.Name != "" {
		at := c.scope.Bindings.At
		c.facts.Bindings[at] = types.Join(c.facts.Bindings[at], value)
	}
}

// TypeOf returns the type that a reference to the declaration has.
func (c *Checker) TypeOf(decl *module.Decl) *types.Type { return c.head(decl).value }

// Variable returns what a variable block declares.
func (c *Checker) Variable(decl *module.Decl) *Variable { return c.head(decl).variable }

// Record adds all that is known about one declaration to facts.
func (c *Checker) Record(decl *module.Decl, facts *Facts) {
	head := c.head(decl)
	c.newDeclChecker(decl, &unit{}, facts).typeHead()
	c.newDeclChecker(decl, &unit{}, facts).checkBody(head)
}

// Evaluate types an expression that stands outside any declaration. Facts may be nil.
func (c *Checker) Evaluate(file *syntax.File, expr syntax.Expr, facts *Facts) (value *types.Type, diagnostics []diag.Diagnostic) {
	f := c.newFileChecker(file, facts)
	value = f.eval(expr)
	return value, f.diagnostics()
}

// record notes an expression's type. A pass in which it failed does not hide one in which it did not.
func (c *frame) record(expr syntax.Expr, value *types.Type) *types.Type {
	if c.isRecording() {
		switch old := c.facts.Types[expr]; {
		case old == nil || isFailed(old):
			c.facts.Types[expr] = value
		case !isFailed(value):
			c.facts.Types[expr] = types.Join(old, value)
		}
	}
	return value
}

func isFailed(t *types.Type) bool { return t.Kind() == types.Unknown && t.Reason() == types.Failed }

// expect notes the constraint on an expression, and on the parts that it is built from.
func (c *frame) expect(expr syntax.Expr, want *types.Type) {
	if !c.isRecording() || want == nil || want.Kind() == types.Unknown {
		return
	}
	c.facts.Expected[expr] = want
	switch expr := expr.(type) {
	case *syntax.Paren:
		c.expect(expr.Inner, want)
	case *syntax.Template:
		if expr.Lone {
			c.expect(expr.Parts[0], want)
		}
	case *syntax.Conditional:
		c.expect(expr.Then, want)
		c.expect(expr.Else, want)
	case *syntax.For:
		c.expect(expr.Value, memberConstraint(want, ""))
	case *syntax.Tuple:
		for i, element := range expr.Elements {
			c.expect(element, elementConstraint(want, i))
		}
	case *syntax.Object:
		for _, item := range expr.Items {
			key, _ := syntax.StringOf(item.Key)
			c.expect(item.Value, memberConstraint(want, key))
		}
	case *syntax.Call:
		if keepsShape[expr.Name.Name] && !expr.Expand {
			for _, arg := range expr.Args {
				c.expect(arg, want)
			}
		}
	}
}

// keepsShape lists the functions whose arguments all end up in the result as they are.
var keepsShape = map[string]bool{"merge": true, "concat": true, "try": true, "coalesce": true, "toset": true, "tolist": true, "tomap": true}

func elementConstraint(want *types.Type, i int) *types.Type {
	if items, _ := want.Items(); want.Kind() == types.Tuple && i < len(items) {
		return items[i]
	}
	if want.Kind() == types.List || want.Kind() == types.Set {
		return want.Elem()
	}
	return nil
}

func memberConstraint(want *types.Type, key string) *types.Type {
	if field := want.Field(key); field != nil {
		return field.Type
	}
	if kind := want.Kind(); kind == types.Map || key == "" && (kind == types.List || kind == types.Set) {
		return want.Elem()
	}
	return nil
}
