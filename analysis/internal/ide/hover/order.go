package hover

import (
	"slices"

	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
)

// usualNames are set or read on resources of most types.
var usualNames = []string{"id", "arn", "name", "description", "tags", "labels"}

// leadingNames orders the attributes of a resource's type by how likely a reader is to want them: those that its block sets,
// those that the module's other blocks of that type set, the required, the usual, and those that can be set.
// The rest, which are read-only or deprecated, are left out. It returns nil for any other declaration.
func leadingNames(m *module.Module, decl *module.Decl) []string {
	provided := m.Provided(decl)
	if provided == nil {
		return nil
	}
	names := namesSetIn(decl.Body)
	for _, other := range m.Decls {
		if other.Kind == decl.Kind && other.Type == decl.Type {
			names = append(names, namesSetIn(other.Body)...)
		}
	}
	var required, usual, optional []string
	for _, name := range provided.Type.FieldNames() {
		switch about := provided.Type.Field(name).About; {
		case about != nil && about.Deprecated:
		case about != nil && about.Required:
			required = append(required, name)
		case slices.Contains(usualNames, name):
			usual = append(usual, name)
		case about == nil || about.Optional || !about.Computed:
			optional = append(optional, name)
		}
	}
	return slices.Concat(names, required, usual, optional)
}

// namesSetIn lists a body's arguments and nested blocks, in the order in which they are written.
func namesSetIn(body *syntax.Body) (names []string) {
	syntax.Walk(body, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Attribute:
			names = append(names, node.Name.Name)
		case *syntax.Block:
			if node.Type.Name == "dynamic" {
				names = append(names, node.Label(0))
			} else {
				names = append(names, node.Type.Name)
			}
		}
		return node == body
	})
	return names
}
