package funcs

import (
	"errors"
	"regexp/syntax"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfls/analysis/types"
)

const longestPattern = 4096

// regex types one match: a string, or a tuple or object of the pattern's groups.
func regex(c call) (*types.Type, *Fault) {
	text, ok := c.args[0].AsString()
	if !ok || len(text) > longestPattern {
		return dynamic.NotNull(), nil
	}
	pattern, err := syntax.Parse(text, syntax.Perl)
	if err != nil {
		reason := syntax.ErrInternalError
		if bad, ok := errors.AsType[*syntax.Error](err); ok {
			reason = bad.Code
		}
		return nil, valueFault(0, c.args[0], "the pattern is not a regular expression: %s", reason)
	}
	var items []*types.Type
	var fields []types.Field
	// A group that takes no part in the match is null.
	for _, name := range pattern.CapNames()[1:] {
		if name == "" {
			items = append(items, types.AnyString)
		} else {
			fields = append(fields, types.Field{Name: name, Type: types.AnyString})
		}
	}
	switch {
	case items != nil && fields != nil:
		return nil, valueFault(0, c.args[0], "the pattern mixes groups that have names with groups that have none")
	case items != nil:
		return types.TupleOf(items...), nil
	case fields != nil:
		return types.ObjectOf(fields...), nil
	}
	return someString, nil
}

func regexAll(c call) (*types.Type, *Fault) {
	match, fault := regex(c)
	if fault != nil {
		return nil, fault
	}
	return types.ListOf(match).NotNull(), nil
}

func hasSlowSearch(args []cty.Value) bool {
	return isSlowSearch(args[0].AsString(), args[1].AsString())
}

// isSlowSearch bounds matching, whose time is the size of the compiled pattern times that of the text.
// Finding every match can read the text once for each.
func isSlowSearch(pattern, text string) bool {
	const steps, longestText, largestRepeat = 1 << 20, 2048, 1000
	size := len(pattern)
	if size > longestPattern || len(text) > longestText {
		return true
	}
	if strings.Contains(pattern, "{") {
		size += strings.Count(pattern, "{") * largestRepeat
	}
	return size*(len(text)+1) > steps
}
