package hover

import (
	"slices"

	"tfls/analysis/internal/check"
	"tfls/analysis/internal/files/data"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/resolve"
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
				q.setsSecret(node.Name.Start) || q.isInSecretInput(node)
		case *syntax.Block:
			return declaresSecret(node.Body)
		case *syntax.Call:
			return node.Name.Name == "sensitive"
		}
		return false
	})
}

// isInSecretInput is isSecret for the inputs of a Terragrunt unit or in a stack. As a whole, they may hold any variable's value.
func (q *describer) isInSecretInput(attribute *syntax.Attribute) bool {
	if attribute.Name.Name != "inputs" || q.Checker.Module.Language == lang.Config {
		return false
	}
	for _, item := range check.WrittenInputs(attribute.Value) {
		if key := item.Key.Range(); key.Start <= q.offset && q.offset <= item.Value.Range().End {
			name, _ := syntax.StringOf(item.Key)
			return data.MentionsSecret(name) || q.setsSecret(resolve.Unquoted(item.Key, name).Start)
		}
	}
	return true
}

// setsSecret reports whether the name at an offset is that of a secret variable.
func (q *describer) setsSecret(offset int) bool {
	m := q.project.At(q.Inspection, offset)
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
