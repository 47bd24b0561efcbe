package hover

import (
	_ "embed" // for usage
	"slices"
	"strings"

	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse/astutil"
)

//go:embed usage.txt
var usage string

// usualNames are set or read on resources of most types.
var usualNames = []string{"id", "arn", "name", "description", "tags", "labels"}

// leadingNames orders the attributes of a resource's type by how likely a reader is to want them: those that its block sets,
// those that the module's other blocks of that type set, the required, those that most people set, the usual,
// and those that can be set. The rest, which are read-only or deprecated, are left out.
// It returns nil for any other declaration.
func leadingNames(m *module.Module, decl *module.Decl) []string {
	provided := m.Provided(decl)
	if provided == nil {
		return nil
	}
	names := astutil.NamesSetIn(decl.Body)
	for _, other := range m.Decls {
		if other.Kind == decl.Kind && other.Type == decl.Type {
			names = append(names, astutil.NamesSetIn(other.Body)...)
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
	popular := slices.DeleteFunc(mostSet(decl), func(name string) bool {
		field := provided.Type.Field(name)
		return field == nil || field.About != nil && field.About.Deprecated
	})
	return slices.Concat(names, required, popular, usual, optional)
}

// mostSet returns the arguments of a declaration's type that public repositories set, the most frequent first.
func mostSet(decl *module.Decl) []string {
	_, rest, _ := strings.Cut(usage, "\n"+decl.Block.Type.Name+"."+decl.Type+" ")
	line, _, _ := strings.Cut(rest, "\n")
	return strings.Fields(line)
}
