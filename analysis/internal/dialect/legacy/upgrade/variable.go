package upgrade

import (
	"path/filepath"
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
)

func baseName(file *syntax.File) string { return filepath.Base(file.Path) }
func isOverride(file *syntax.File) bool { return source.IsOverride(baseName(file)) }

func (f *finder) quotedType(value syntax.Expr) {
	name, _ := syntax.StringOf(value)
	if name != "string" && name != "list" && name != "map" {
		return
	}
	today := name
	switch {
	case name == "string":
	case f.holdsCollections():
		// With list(any) the elements would need one type, which 0.11 never asked of them.
		today = "any"
	default:
		today += "(string)"
	}
	f.add(value.Range(), "Write "+today, "the quoted type %q is Terraform 0.11's way to write %s", name, today).lingering().
		shownBy(diag.InvalidType).advise("A type is written without quotes.").replace(value.Range(), today)
}

// holdsCollections reports whether the current variable's default, or a use of it, shows elements that are no strings.
func (f *finder) holdsCollections() bool {
	if value := f.decl.Body.Attribute("default"); value != nil && slices.ContainsFunc(members(value.Value), isCollection) {
		return true
	}
	if block := f.decl.Body.Block("default"); block != nil {
		if len(block.Body.Blocks) > 0 ||
			slices.ContainsFunc(block.Body.Attributes, func(a *syntax.Attribute) bool { return isCollection(a.Value) }) {
			return true
		}
	}
	if f.nested == nil {
		f.nested = nestedVariables(f.module)
	}
	return f.nested[f.decl.Name]
}

func isCollection(value syntax.Expr) bool {
	return astutil.Is[*syntax.Tuple](value) || astutil.Is[*syntax.Object](value)
}

func isObject(value syntax.Expr) bool { return astutil.Is[*syntax.Object](value) }

func members(value syntax.Expr) (all []syntax.Expr) {
	switch value := value.(type) {
	case *syntax.Tuple:
		return value.Elements
	case *syntax.Object:
		for _, item := range value.Items {
			all = append(all, item.Value)
		}
	}
	return all
}

// takesCollection holds the functions whose first argument is a list or a map. For join it is the others.
var takesCollection = []string{
	"lookup",
	"keys",
	"values",
	"merge",
	"element",
	"concat",
	"contains",
	"compact",
	"distinct",
	"sort",
	"slice",
	"index",
	"coalescelist",
	"zipmap",
}

// nestedVariables finds the variables with an element that is given to a function of collections, or that stand for blocks.
func nestedVariables(m *module.Module) map[string]bool {
	nested := map[string]bool{}
	mark := func(expr syntax.Expr) {
		syntax.Walk(expr, func(node syntax.Node) bool {
			if name := variableName(node); name != "" {
				nested[name] = true
			}
			call, isCall := node.(*syntax.Call)
			return !isCall || slices.Contains([]string{"concat", "merge", "coalescelist", "flatten"}, call.Name.Name)
		})
	}
	for _, file := range m.Files {
		syntax.Walk(file.Body, func(node syntax.Node) bool {
			if call, ok := node.(*syntax.Call); ok {
				for i, arg := range call.Args {
					name := call.Name.Name
					takes := slices.Contains(takesCollection, name) && (i == 0 || name == "merge" || name == "concat") || name == "join" && i > 0
					if index, ok := bare(arg).(*syntax.Index); ok && takes {
						mark(index.Source)
					} else if name == "transpose" {
						mark(arg)
					}
				}
			}
			return true
		})
	}
	for _, decl := range m.Decls {
		if provided := m.Provided(decl); provided != nil {
			for _, attribute := range decl.Body.Attributes {
				if def, _ := provided.Body.Block(
					attribute.Name.Name,
				); def != nil &&
					!slices.ContainsFunc(append(members(attribute.Value), attribute.Value), isObject) {
					mark(attribute.Value)
				}
			}
		}
	}
	return nested
}

func variableName(node syntax.Node) string {
	if address := addressOf(node); address.Kind == module.Variable {
		return address.Name
	}
	return ""
}

// addressOf returns the declaration that a node names as a whole. Without one, it has no kind.
func addressOf(node syntax.Node) module.Address {
	if access, ok := node.(*syntax.GetAttr); ok {
		root, steps := resolve.Chain(access, nil)
		if name, ok := root.(*syntax.Name); ok {
			if address, taken := resolve.AddressOf(lang.Config, name, steps); taken == len(steps) {
				return address
			}
		}
	}
	return module.Address{}
}

// bare looks through parentheses and lone interpolations.
func bare(expr syntax.Expr) syntax.Expr {
	for {
		if paren, ok := expr.(*syntax.Paren); ok {
			expr = paren.Inner
		} else if isLone(expr) {
			expr = expr.(*syntax.Template).Parts[0]
		} else {
			return expr
		}
	}
}

func isLone(node syntax.Node) bool {
	template, ok := node.(*syntax.Template)
	return ok && template.Lone
}
