package check

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"tfls/analysis/diag"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

var (
	someNumber = types.AnyNumber.NotNull()
	someBool   = types.AnyBool.NotNull()
	someString = types.AnyString.NotNull()
)

var numberOperators = map[string]struct {
	fold   func(a, b cty.Value) cty.Value
	result *types.Type
}{
	"+": {cty.Value.Add, someNumber}, "-": {cty.Value.Subtract, someNumber}, "*": {cty.Value.Multiply, someNumber},
	"/": {mayFail(stdlib.DivideFunc), someNumber}, "%": {mayFail(stdlib.ModuloFunc), someNumber},
	"<": {cty.Value.LessThan, someBool}, "<=": {cty.Value.LessThanOrEqualTo, someBool},
	">": {cty.Value.GreaterThan, someBool}, ">=": {cty.Value.GreaterThanOrEqualTo, someBool},
}

// mayFail gives an unknown value where an operator fails. The others cannot, as constants are finite.
func mayFail(operator function.Function) func(a, b cty.Value) cty.Value {
	return func(a, b cty.Value) cty.Value {
		if value, err := operator.Call([]cty.Value{a, b}); err == nil {
			return value
		}
		return cty.DynamicVal
	}
}

func (c *evaluator) unary(expr *syntax.Unary) *types.Type {
	want := types.AnyNumber
	if expr.Op == "!" {
		want = types.AnyBool
	}
	operand := c.require(expr.Operand, want, subject{"the operand of", expr.Op})
	result := want.NotNull()
	if value, ok := operand.Value(); ok && expr.Op == "!" {
		result = types.BoolValue(value.False())
	} else if ok {
		result = types.FromValue(value.Negate())
	}
	return result.Mark(operand.Marks() & carried)
}

func (c *evaluator) binary(expr *syntax.Binary) *types.Type {
	switch expr.Op {
	case "&&", "||":
		return c.logical(expr)
	case "==", "!=":
		return c.equality(expr)
	}
	operator, what := numberOperators[expr.Op], subject{"the operand of", expr.Op}
	left, right := c.require(expr.Left, types.AnyNumber, what), c.require(expr.Right, types.AnyNumber, what)
	result := operator.result
	if left.IsConstant() && right.IsConstant() {
		a, _ := left.Value()
		b, _ := right.Value()
		if value := operator.fold(a, b); value.IsKnown() {
			result = types.FromValue(value)
		}
	}
	if !result.IsConstant() {
		c.risks++
	}
	return result.Mark((left.Marks() | right.Marks()) & carried)
}

// logical types && and ||, which discard the faults of either side when the other decides.
func (c *evaluator) logical(expr *syntax.Binary) *types.Type {
	deciding := expr.Op == "||"
	var sides [2]*types.Type
	var faults [2][]finding
	operands := [2]syntax.Expr{expr.Left, expr.Right}
	for i, operand := range operands {
		faults[i] = c.absorb(func() { sides[i] = c.eval(operand) })
		if sides[i].IsNull() {
			// A null operand is no error, but is not quite false either.
			sides[i] = unknown
		}
		sides[i] = c.convert(operand, sides[i], types.AnyBool, subject{"the operand of", expr.Op}, nil)
	}
	marks := (sides[0].Marks() | sides[1].Marks()) & carried
	decided, neutral := false, 0
	for i := range sides {
		switch other, known := sides[1-i].AsBool(); {
		case known && other == deciding:
			decided = true
		case known:
			neutral++
			c.restore(faults[i], 0)
		default:
			c.restore(faults[i], 1)
		}
	}
	switch {
	case decided:
		return types.BoolValue(deciding).Mark(marks &^ types.AfterApply)
	case neutral == len(sides):
		return types.BoolValue(!deciding).Mark(marks)
	}
	c.risks++
	// The other side may decide, in which case one that is known only after apply does not matter.
	return someBool.Mark(marks&^types.AfterApply | marks&sides[0].Marks()&sides[1].Marks() | marks&afterApplyIf(neutral == 1))
}

func afterApplyIf(condition bool) types.Marks {
	if condition {
		return types.AfterApply
	}
	return 0
}

func (c *evaluator) equality(expr *syntax.Binary) *types.Type {
	left, right := c.eval(expr.Left), c.eval(expr.Right)
	c.expect(expr.Right, left)
	c.noteComparison(expr)
	deep := left.DeepMarks() | right.DeepMarks()
	marks := deep&(types.Sensitive|types.Ephemeral) | (left.Marks()|right.Marks())&types.AfterApply
	equal, known := false, false
	switch {
	case left.IsNull() && right.IsNull():
		equal, known = true, true
	case left.IsNull() && right.IsNotNull(), right.IsNull() && left.IsNotNull():
		known, marks = true, marks&^types.AfterApply
	case left.IsNull() || right.IsNull() || deep&types.Loose != 0:
	case neverEqual(left, right):
		f := c.reportIfReached(diag.ConstantComparison, expr.Span,
			"%s never equals %s, so this is always %t", left.Brief(), right.Brief(), expr.Op == "!=")
		f.explain("Equality does not convert its operands.")
		if deep&types.Outdated != 0 {
			f.withdraw()
		} else {
			known = true
		}
	default:
		if a, ok := left.Value(); ok {
			if b, ok := right.Value(); ok {
				result := a.Equals(b)
				known = result.IsKnown()
				equal = known && result.True()
			}
		}
	}
	if !known {
		return someBool.Mark(marks)
	}
	return types.BoolValue(equal == (expr.Op == "==")).Mark(marks)
}

// neverEqual reports whether two values differ by their types alone. Two nulls are equal whatever their types.
func neverEqual(a, b *types.Type) bool {
	ka, kb := comparedKind(a), comparedKind(b)
	if ka == types.Unknown || kb == types.Unknown || !a.IsNotNull() && !b.IsNotNull() {
		return false
	}
	if a.Kind() == types.Object && b.Kind() == types.Object {
		// Objects that differ by value may be picked by a constant, so only a declared one against {} counts.
		return isDeclared(a) && len(b.FieldNames()) == 0 || isDeclared(b) && len(a.FieldNames()) == 0
	}
	return ka != kb
}

func comparedKind(t *types.Type) types.Kind {
	switch kind := t.Kind(); kind {
	case types.Seq:
		return types.Tuple
	case types.Dict:
		return types.Object
	case types.Union:
		return types.Unknown
	default:
		return kind
	}
}

// isDeclared reports whether an object's attributes all come from a type constraint, a schema or a module's outputs.
func isDeclared(t *types.Type) bool {
	fields, _ := t.Fields()
	for _, field := range fields {
		if field.About == nil || field.Optional {
			return false
		}
	}
	return t.Kind() == types.Object && len(fields) > 0
}
