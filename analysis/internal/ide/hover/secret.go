package hover

import (
	"slices"

	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// isSecret reports whether the cursor is in a value that becomes sensitive only where it goes,
// such as a provider's password or a sensitive variable's default. Its type has no mark yet.
func (q *describer) isSecret() bool {
	return slices.ContainsFunc(q.Nodes, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Attribute:
			arg := q.Facts.Args[node]
			return arg != nil && (arg.Sensitive || arg.TakesEphemeral && arg.Type != types.Any && arg != lang.Assertion.Args[node.Name.Name]) ||
				q.setsSecret(node)
		case *syntax.Block:
			return declaresSecret(node.Body)
		case *syntax.Call:
			return node.Name.Name == "sensitive"
		}
		return false
	})
}

func (q *describer) setsSecret(attribute *syntax.Attribute) bool {
	m := q.project.At(q.Inspection, attribute.Name.Start)
	if m == nil || m.Target.Kind != module.Variable {
		return false
	}
	decl := q.project.Lookup(m.Target)
	return decl != nil && declaresSecret(decl.Body)
}

func declaresSecret(body *syntax.Body) bool {
	return mayBeTrue(body, "sensitive") || mayBeTrue(body, "ephemeral")
}

func mayBeTrue(body *syntax.Body, name string) bool {
	attribute := body.Attribute(name)
	if attribute == nil {
		return false
	}
	literal, ok := attribute.Value.(*syntax.Literal)
	if !ok {
		return true
	}
	value, known := types.FromValue(literal.Value).AsBool()
	return value || !known
}
