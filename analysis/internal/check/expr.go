package check

import (
	"cmp"
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/limit"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// evaluator infers the types of the expressions of one unit.
type evaluator struct {
	*Checker
	frame
}

// carried are the marks that any computation passes from its operands to its result.
const carried = types.Sensitive | types.Ephemeral | types.Private | types.AfterApply

// eval infers an expression's type. A failed expression is unknown, so one mistake gives one finding.
func (c *evaluator) eval(expr syntax.Expr) *types.Type {
	c.depth++
	value := c.infer(expr)
	c.depth--
	if value.Reason() == types.TooLarge && !c.outgrown {
		c.noteOutgrown(expr)
	}
	return c.record(expr, value)
}

func (c *evaluator) infer(expr syntax.Expr) *types.Type {
	if c.assumption != nil {
		if value := c.assumption.valueAt(expr); value != nil {
			return value
		}
	}
	if c.Module.Legacy {
		if value := c.inferLegacy(expr); value != nil {
			return value
		}
	}
	switch expr := expr.(type) {
	case *syntax.Literal:
		return c.withoutToken(types.FromValue(expr.Value))
	case *syntax.Name, *syntax.GetAttr, *syntax.Index:
		return c.access(expr)
	case *syntax.Call:
		return c.call(expr)
	case *syntax.Template:
		return c.withoutToken(c.template(expr))
	case *syntax.Conditional:
		return c.conditional(expr)
	case *syntax.Binary:
		return c.binary(expr)
	case *syntax.Unary:
		return c.unary(expr)
	case *syntax.Paren:
		return c.eval(expr.Inner)
	case *syntax.Tuple:
		if len(expr.Elements) > limit.TypeParts {
			// No type can hold them, so each is only checked.
			for _, element := range expr.Elements {
				if _, isLiteral := element.(*syntax.Literal); !isLiteral {
					c.eval(element)
				}
			}
			return types.UnknownBecause(types.TooLarge)
		}
		items := make([]*types.Type, len(expr.Elements))
		for i, element := range expr.Elements {
			items[i] = c.eval(element)
		}
		return types.TupleOf(items...)
	case *syntax.Object:
		return c.object(expr)
	case *syntax.For:
		return c.forExpr(expr)
	case *syntax.Splat:
		return c.splat(expr)
	case *syntax.SplatItem:
		// A query may ask about the inside of a splat that was never typed.
		return cmp.Or(c.splatItem, failed)
	}
	c.risks++
	return failed
}

func (c *evaluator) object(expr *syntax.Object) *types.Type {
	fields := make([]types.Field, 0, len(expr.Items))
	var rest *types.Type
	var marks types.Marks
	joins := 0
	for _, item := range expr.Items {
		name, known := "", false
		if literal, ok := item.Key.(*syntax.Literal); ok && !c.isRecording() {
			name, known = syntax.StringOf(literal)
		}
		if !known {
			key := c.require(item.Key, types.AnyString, subject{noun: "an object's key"})
			name, known = key.AsString()
			marks |= key.Marks() & carried
		}
		value := c.eval(item.Value)
		if known {
			field := types.Field{Name: name, Type: value}
			// A computed name is written nowhere.
			if _, written := item.Key.(*syntax.Literal); written {
				field.Site = c.siteOf(item.Key.Range())
			}
			fields = append(fields, field)
			continue
		}
		joins += len(fields)
		if joins > limit.ConstantParts {
			rest, fields = types.Join(rest, types.ObjectOf(fields...).Elem()), nil
		}
		// A computed key may replace any before it.
		for i := range fields {
			fields[i].Type = types.Join(fields[i].Type, value)
		}
		rest = types.Join(rest, value)
	}
	if rest != nil {
		return types.CollectionOf(types.Dict, rest).WithFields(fields, false).Mark(marks)
	}
	object := types.ObjectOf(fields...)
	if length, _ := object.Length(); length < len(expr.Items) && c.file.Dialect != syntax.JSON {
		c.duplicateKeys(expr)
	}
	return object.Mark(marks)
}

func (c *evaluator) duplicateKeys(expr *syntax.Object) {
	last := map[string]syntax.Span{}
	for _, item := range slices.Backward(expr.Items) {
		name, ok := syntax.StringOf(item.Key)
		if winner, repeated := last[name]; ok && repeated {
			c.report(diag.DuplicateKey, item.Key.Range(), "the key %q is set again later, so this value is dropped", name).
				relate(syntax.Location{Path: c.file.Path, Span: winner}, "this one wins")
		} else if ok {
			last[name] = item.Key.Range()
		}
	}
}

// branch types an expression that runs only when a condition has the wanted value.
func (c *frame) branch(condition *types.Type, wanted bool, work func()) {
	outer := c.place
	c.guard(condition, wanted)
	work()
	c.place = outer
}

// guard narrows the current place to where a condition has the wanted value.
func (c *frame) guard(condition *types.Type, wanted bool) {
	if value, known := condition.AsBool(); !known {
		c.level++
	} else if value != wanted {
		c.level++
		c.dead = true
	}
}

func (c *evaluator) conditional(expr *syntax.Conditional) *types.Type {
	condition := c.require(expr.Condition, types.AnyBool, subject{noun: "a condition"})
	var then, otherwise, taken *types.Type
	before := c.picks
	c.branch(condition, true, func() { then = c.result(expr.Then, condition) })
	between := c.picks
	c.branch(condition, false, func() { otherwise = c.result(expr.Else, condition) })
	if value, known := condition.AsBool(); known {
		other := then
		taken = otherwise
		if value {
			taken, other = then, otherwise
		}
		if kind := other.Kind(); taken.Kind().IsSequence() && (kind == types.Unknown || kind == types.Union) {
			// The other branch decides whether this one becomes a list or a set.
			return unknown.Mark(condition.Marks() & carried)
		}
	}
	result, ok := types.Choose(then, otherwise, taken)
	if !ok && before < between && between < c.picks {
		// Each result picks an instance. The one that is not taken usually has none, and then has no type either.
		c.risks++
		result, ok = types.Join(then, otherwise), true
	}
	if !ok {
		f := c.reportIfReached(diag.InconsistentConditional, syntax.Span{Start: expr.Then.Range().Start, End: expr.End},
			"the results of the conditional have no type in common: %s", types.Contrast(then, otherwise))
		if before < between && c.picksInstance(expr.Then) || between < c.picks && c.picksInstance(expr.Else) ||
			c.readsSwitchedBlock(expr.Then) || c.readsSwitchedBlock(expr.Else) {
			f.explain("This works only while the instance that one result picks does not exist.").demote()
		}
		f.basedOnValue(then.DeepMarks()|otherwise.DeepMarks(), constraint)
		return failed
	}
	return result.Mark(condition.Marks() & carried)
}
