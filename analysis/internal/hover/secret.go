package hover

import (
	"slices"

	"tfls/analysis/internal/module"
	"tfls/analysis/internal/spec"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

const secretMarks = types.Sensitive | types.Ephemeral

// isSecret reports whether the cursor is in a value that becomes sensitive only where it goes,
// such as a provider's password or a sensitive variable's default. Its type has no mark yet.
// Nor has an element of a sensitive collection, inside a loop over it.
func (q *query) isSecret() bool {
	return slices.ContainsFunc(q.nodes, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Attribute:
			arg := q.facts.Args[node]
			return arg != nil && (arg.Sensitive || arg.TakesEphemeral && arg.Type != types.Any && arg != spec.Assertion.Args[node.Name.Name]) ||
				q.setsSecret(node)
		case *syntax.Block:
			forEach := node.Body.Attribute("for_each")
			return declaresSecret(node.Body) || forEach != nil && q.isMarked(forEach.Value)
		case *syntax.For:
			return q.isMarked(node.Collection)
		case *syntax.TemplateFor:
			return q.isMarked(node.Collection)
		case *syntax.Splat:
			return q.isMarked(node.Source)
		case *syntax.Call:
			return node.Name.Name == "sensitive"
		}
		return false
	})
}

func (q *query) setsSecret(attribute *syntax.Attribute) bool {
	m := q.At(q.file, attribute.Name.Start)
	if m == nil || m.Target.Kind != module.Variable {
		return false
	}
	decl := q.Lookup(m.Target)
	return decl != nil && declaresSecret(decl.Body)
}

func (q *query) isMarked(expr syntax.Expr) bool {
	value := q.facts.Types[expr]
	return value != nil && value.Marks()&secretMarks != 0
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

// hasSecretNames reports whether a type would give a secret away, through attribute names that were computed from it.
func hasSecretNames(t *types.Type, secret bool) bool {
	if t == nil || t.Label() != nil && t.Label().Schema != "" {
		return false
	}
	secret = secret || t.Marks()&secretMarks != 0
	inPart := func(part *types.Type) bool { return hasSecretNames(part, secret) }
	fields, all := t.Fields()
	switch t.Kind() {
	case types.Union:
		return slices.ContainsFunc(t.Choices(), inPart)
	case types.Tuple:
		items, _ := t.Items()
		return slices.ContainsFunc(items, inPart)
	case types.Object, types.Dict:
		if t.Kind() == types.Dict && all {
			return inPart(t.Elem())
		}
		return inPart(t.Rest()) || slices.ContainsFunc(fields, func(f types.Field) bool {
			return secret && f.Site.Owner == nil && f.About == nil || inPart(f.Type)
		})
	}
	return inPart(t.Elem())
}
