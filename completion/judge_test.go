//go:build corpus

package completion_test

import (
	"maps"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfls/schema"
)

// judge decides whether a reference's type is declared somewhere, without tfls's parser or inference.
// It follows no value, so it errs towards yes: the name need only be declared for anything in the module.
type judge struct {
	*corpus
	names map[string]map[string]bool // by folder
}

func (j *judge) isDeclared(c cut) bool {
	if !c.isAttribute() {
		return true
	}
	dir := filepath.Dir(c.path)
	if c.before != nil && !c.bound {
		switch block := j.block(dir, c.before[0], c.before[1:]); {
		case block == nil:
		case block.Type == "variable" && !mentionsObject(block.Body.Attributes["type"]):
			return false
		case block.Type == "module" && localSource(block) == "":
			return false
		}
	}
	return j.declaredIn(dir)[c.name]
}

// block finds the variable or module call that a reference starts with, or nil.
func (j *judge) block(dir, root string, rest []string) *hclsyntax.Block {
	blockType := map[string]string{"var": "variable", "module": "module"}[root]
	for _, body := range j.bodies[dir] {
		for _, block := range body.Blocks {
			if block.Type == blockType && block.Labels[0] == rest[0] {
				return block
			}
		}
	}
	return nil
}

func mentionsObject(constraint *hclsyntax.Attribute) (found bool) {
	if constraint != nil {
		_ = hclsyntax.VisitAll(constraint.Expr, func(node hclsyntax.Node) hcl.Diagnostics {
			_, isObject := node.(*hclsyntax.ObjectConsExpr)
			found = found || isObject
			return nil
		})
	}
	return found
}

func localSource(call *hclsyntax.Block) string {
	if attribute := call.Body.Attributes["source"]; attribute != nil {
		if value, _ := attribute.Expr.Value(nil); value.Type() == cty.String && value.IsKnown() && strings.HasPrefix(value.AsString(), ".") {
			return value.AsString()
		}
	}
	return ""
}

// declaredIn gathers the keys of a module's object types and literals, its outputs,
// the attributes of its resource types, and the same for the local modules that it calls.
func (j *judge) declaredIn(dir string) map[string]bool {
	if j.names[dir] != nil {
		return j.names[dir]
	}
	names := map[string]bool{}
	j.names[dir] = names
	for _, body := range j.bodies[dir] {
		_ = hclsyntax.VisitAll(body, func(node hclsyntax.Node) hcl.Diagnostics {
			if key, ok := node.(*hclsyntax.ObjectConsKeyExpr); ok {
				if value, _ := key.Value(nil); value.Type() == cty.String && value.IsKnown() {
					names[value.AsString()] = true
				}
			}
			return nil
		})
		for _, block := range body.Blocks {
			section, provided := map[string]schema.Kind{"resource": schema.Resource, "data": schema.DataSource}[block.Type]
			switch {
			case block.Type == "output":
				names[block.Labels[0]] = true
			case block.Type == "module" && localSource(block) != "":
				maps.Copy(names, j.declaredIn(filepath.Join(dir, localSource(block))))
			case provided:
				for _, provider := range schema.BuiltInProviders() {
					addSchemaNames(names, provider.Block(section, block.Labels[0]), map[*schema.Block]bool{})
				}
			}
		}
	}
	return names
}

func addSchemaNames(names map[string]bool, block *schema.Block, seen map[*schema.Block]bool) {
	if block == nil || seen[block] {
		return
	}
	seen[block] = true
	for name, attribute := range block.Attributes {
		names[name] = true
		if attribute.Nested != nil {
			addSchemaNames(names, attribute.Nested.Block, seen)
		} else {
			addTypeNames(names, attribute.Type)
		}
	}
	for name, nested := range block.Blocks {
		names[name] = true
		addSchemaNames(names, nested.Block, seen)
	}
}

func addTypeNames(names map[string]bool, ty cty.Type) {
	if ty.IsCollectionType() {
		addTypeNames(names, ty.ElementType())
	} else if ty.IsObjectType() {
		for name, member := range ty.AttributeTypes() {
			names[name] = true
			addTypeNames(names, member)
		}
	}
}
