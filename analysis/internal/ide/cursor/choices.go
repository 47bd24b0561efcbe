package cursor

import (
	"slices"

	"tfls/analysis/internal/check"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// allowedValues lists what a provider or the language allows for the value at the cursor, as the content of a string or as an expression.
func (p *probe) allowedValues(inString bool) (offers []Offer) {
	ruled := p.ruled()
	for _, choice := range slices.Concat(ruled.Rule.Choices(), p.listedValues()) {
		offer := Offer{Name: choice, Kind: Constant, Type: types.AnyString, Detail: "allowed value", Near: true}
		switch {
		case choice == "":
			continue
		case ruled.IsNumber:
			offer.Type = types.AnyNumber
		case !inString:
			offer.Kind = Key
		}
		offers = append(offers, offer)
	}
	return offers
}

// listedValues returns the strings that the language's table allows for the value at the cursor.
func (p *probe) listedValues() []string {
	if _, steps, ok := p.pathInArgument(); !ok || len(steps) > 0 {
		return nil
	}
	return p.argument().Choices
}

// ruled finds the rule for the value at the cursor.
func (p *probe) ruled() check.Ruled {
	if nodes, steps, ok := p.pathInArgument(); ok {
		return p.Facts.RuledAt(p.Checker, nodes, steps)
	}
	return check.Ruled{}
}

// pathInArgument returns the nodes down to the argument at the cursor, and the keys and elements from there to the value being written.
func (p *probe) pathInArgument() (nodes []syntax.Node, steps []string, ok bool) {
	for i, node := range slices.Backward(p.Nodes[:len(p.Nodes)-1]) {
		inner := p.Nodes[i+1]
		switch node := node.(type) {
		case *syntax.Attribute:
			return p.Nodes[:i+1], steps, true
		case *syntax.Tuple:
			steps = slices.Insert(steps, 0, check.AnyElement)
		case *syntax.Object:
			at := slices.IndexFunc(node.Items, func(item syntax.Item) bool { return item.Value == inner })
			if at < 0 {
				return nil, nil, false
			}
			key, _ := syntax.StringOf(node.Items[at].Key)
			steps = slices.Insert(steps, 0, key)
		case *syntax.Conditional:
			if node.Condition == inner {
				return nil, nil, false
			}
		case *syntax.Template:
			if !node.Lone {
				return nil, nil, false
			}
		case *syntax.Paren:
		default:
			return nil, nil, false
		}
	}
	return nil, nil, false
}
