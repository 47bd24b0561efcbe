package upgrade

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// kindOf returns Bool, Number, String, List, Map or Unknown. It is sure of what the checker knows.
// In an old module it goes on to guess, as 0.11 typed a variable by its default.
func (f *finder) kindOf(expr syntax.Expr) (kind types.Kind, sure bool) {
	expr = bare(expr)
	if value := f.facts.Types[expr]; value != nil {
		kind = coarse(value.Kind())
	}
	if !f.old || kind != types.Unknown && kind != types.String {
		return kind, kind != types.Unknown
	}
	if guess := f.guess(expr); kind == types.Unknown || guess == types.Bool {
		return guess, false
	}
	return kind, true
}

func coarse(kind types.Kind) types.Kind {
	switch {
	case kind.IsPrimitive():
		return kind
	case kind.IsSequence():
		return types.List
	case kind.IsMapping():
		return types.Map
	}
	return types.Unknown
}

var (
	givesList = strings.Fields("list concat split compact distinct flatten keys values slice sort formatlist coalescelist chunklist matchkeys")
	givesMap  = strings.Fields("map merge zipmap transpose")
)

func (f *finder) guess(expr syntax.Expr) types.Kind {
	switch expr := bare(expr).(type) {
	case *syntax.Literal:
		return map[cty.Type]types.Kind{cty.Bool: types.Bool, cty.Number: types.Number, cty.String: types.String}[expr.Value.Type()]
	case *syntax.Tuple, *syntax.Splat:
		return types.List
	case *syntax.Object:
		return types.Map
	case *syntax.Template:
		return types.String
	case *syntax.Call:
		if slices.Contains(givesList, expr.Name.Name) {
			return types.List
		} else if slices.Contains(givesMap, expr.Name.Name) {
			return types.Map
		}
		return types.String // element and lookup took only flat collections
	case *syntax.Conditional:
		then, _ := f.kindOf(expr.Then)
		if otherwise, _ := f.kindOf(expr.Else); then == otherwise && then != types.Unknown {
			return then
		}
		return types.String
	case *syntax.GetAttr:
		if decl := f.module.Lookup(addressOf(expr)); decl != nil {
			return f.guessDeclared(decl)
		}
		if slices.Contains([]string{"id", "arn", "name", "rendered"}, expr.Name.Name) && addressOf(expr.Source).Kind != module.Call {
			return types.String
		}
	}
	return types.Unknown
}

func (f *finder) guessDeclared(decl *module.Decl) types.Kind {
	if kind, known := f.guesses[decl]; known {
		return kind
	}
	f.guesses[decl] = types.Unknown // in a cycle
	switch decl.Kind {
	case module.Local:
		f.guesses[decl], _ = f.kindOf(decl.Final().Attribute.Value)
	case module.Variable:
		f.guesses[decl] = f.guessVariable(decl.Body)
	}
	return f.guesses[decl]
}

func (f *finder) guessVariable(body *syntax.Body) types.Kind {
	if value := body.Attribute("default"); value != nil {
		return f.guess(value.Value)
	}
	if declared := body.Attribute("type"); declared != nil {
		name, _ := syntax.StringOf(declared.Value)
		return map[string]types.Kind{"string": types.String, "list": types.List, "map": types.Map}[name]
	}
	if body.Block("default") != nil {
		return types.Map
	}
	return types.String
}

// mayBeFraction reports whether 0.11 held a number as a float. It took any string for an integer.
func mayBeFraction(expr syntax.Expr, text string) bool {
	switch expr := bare(expr).(type) {
	case *syntax.Literal:
		return expr.Value.Type() == cty.Number && strings.Contains(text[expr.Start:expr.End], ".")
	case *syntax.Call:
		return slices.Contains([]string{"abs", "log", "max", "min", "pow"}, expr.Name.Name)
	case *syntax.Binary:
		return mayBeFraction(expr.Right, text) || mayBeFraction(expr.Left, text)
	case *syntax.Unary:
		return mayBeFraction(expr.Operand, text)
	case *syntax.Conditional:
		return mayBeFraction(expr.Then, text)
	}
	return false
}
