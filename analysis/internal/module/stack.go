package module

import (
	"strings"

	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/syntax"
)

// CallsStack reports whether a call leads to a stack, and not to a module.
func (d *Decl) CallsStack() bool {
	if d.Kind != lang.StackRemovedKind {
		return d.Kind == lang.EmbeddedStackKind || d.Kind == lang.DeploymentKind
	}
	from := d.Body.Attribute("from")
	return from != nil && !namesComponent(from.Value)
}

// namesComponent reports whether an address ends in a component, which may lie within embedded stacks.
func namesComponent(address syntax.Expr) bool {
	text, _ := syntax.StringOf(address)
	return strings.Contains(text, "component.") || astutil.Any(address, func(node syntax.Node) bool {
		step, isStep := node.(*syntax.GetAttr)
		root, isRoot := node.(*syntax.Name)
		return isStep && step.Name.Name == "component" || isRoot && root.Name == "component"
	})
}

// Source returns the source of a call if that is a plain string, or else "". A deployment calls the stack in its own folder.
func (d *Decl) Source() string {
	switch {
	case d.Kind == lang.DeploymentKind:
		return "./"
	case d.Kind.IsCall():
		return StringArgument(d.Body, "source")
	}
	return ""
}
