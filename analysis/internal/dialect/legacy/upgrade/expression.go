package upgrade

import (
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfls/analysis/diag"
	"tfls/analysis/internal/dialect/legacy/hcl1"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// value looks through an argument's value.
func (f *finder) value(expr syntax.Expr) {
	f.splicedLists(expr)
	f.expression(expr, nil, false)
}

// expression visits all of an expression. Only what is interpolated can have been evaluated by 0.11.
func (f *finder) expression(expr, parent syntax.Expr, interpolated bool) {
	switch expr := expr.(type) {
	case *syntax.Call:
		f.constructor(expr)
	case *syntax.GetAttr:
		f.attributeRead(expr)
	case *syntax.Index:
		f.instanceIndex(expr)
	case *syntax.Splat:
		f.remoteStates(expr)
	case *syntax.Binary:
		if interpolated {
			f.division(expr, parent)
		}
		// What is left to review is listed after an old module's interpolations are unwrapped.
		if interpolated || f.old {
			f.equality(expr)
		}
	case *syntax.Template:
		f.printedBools(expr)
	}
	f.dottedKeys(expr)
	if interpolated || astutil.Is[*syntax.Literal](expr) && (f.old || f.isCount(expr)) {
		f.conversion(expr, parent)
	}
	syntax.Walk(expr, func(node syntax.Node) bool {
		if child := node.(syntax.Expr); child != expr {
			f.expression(child, expr, interpolated || astutil.Is[*syntax.Template](expr))
		}
		return node == expr
	})
}

// isCount reports whether an expression is the whole of the current block's count.
func (f *finder) isCount(expr syntax.Expr) bool {
	return hasCount(f.decl) && f.decl.Body.Attribute("count").Value == expr
}

// splicedLists finds brackets around interpolated lists, which 0.11 flattened.
func (f *finder) splicedLists(expr syntax.Expr) {
	list, ok := expr.(*syntax.Tuple)
	lists, unknowns := 0, 0
	for _, member := range members(expr) {
		if kind, _ := f.kindOf(member); ok && isLone(member) && kind == types.List {
			lists++
		} else if ok && isLone(member) && kind == types.Unknown && f.old {
			unknowns++
		}
	}
	if lists+unknowns == 0 {
		for _, member := range members(expr) {
			f.splicedLists(member)
		}
		return
	}
	c := f.add(list.Span, "Flatten the list", "brackets around a list make a list of lists; only Terraform 0.11 flattened them").
		shownBy(diag.TypeMismatch)
	if only := list.Elements[0].Range(); lists == 1 && len(list.Elements) == 1 && len(hcl1.Comments(f.gaps(list, list.Elements))) == 0 {
		c.title = "Remove the brackets"
		c.replace(span(list.Start, only.Start), "").replace(span(only.End, list.End), "")
	} else {
		c.wrap(list, "flatten(", ")")
	}
}

// constructor finds the functions list and map.
func (f *finder) constructor(call *syntax.Call) {
	name := call.Name.Name
	if name != "list" && name != "map" || call.Expand || !strings.HasSuffix(f.text(call), ")") {
		return
	}
	today := map[string]string{"list": "[...]", "map": "{ key = value }"}[name]
	c := f.add(call.Name.Span, "Write "+today, "the function %s is Terraform 0.11's way to write %s", name, today).
		shownBy(diag.UnknownFunction).lingering()
	if name == "list" {
		c.replace(span(call.Start, call.Name.End+strings.IndexByte(f.file.Text[call.Name.End:], '(')+1), "[").
			replace(span(call.End-1, call.End), "]")
		return
	}
	if len(call.Args)%2 == 1 || len(hcl1.Comments(f.gaps(call, call.Args))) > 0 {
		return
	}
	separator, opening, closing := ", ", "{ ", " }"
	if strings.Contains(f.gaps(call, call.Args), "\n") {
		closing = hcl1.Newline(f.file.Text) + hcl1.Indent(f.file.Text, call.Start)
		separator, opening, closing = closing+"  ", "{"+closing+"  ", closing+"}"
	}
	if len(call.Args) == 0 {
		opening, closing = "", "{}"
	}
	end, after := call.Start, ""
	for i, arg := range call.Args {
		gap, enclose := separator, !astutil.Is[*syntax.Template](arg) && !astutil.Is[*syntax.Paren](arg) && !isString(arg)
		if i%2 == 1 {
			gap, enclose = " = ", needsParens(arg, f.text(arg))
		} else if i == 0 {
			gap = opening
		}
		gap, after = after+gap, ""
		if enclose {
			gap, after = gap+"(", ")"
		}
		c.replace(span(end, arg.Range().Start), gap)
		end = arg.Range().End
	}
	c.replace(span(end, call.End), after+closing)
}

func isString(expr syntax.Expr) bool {
	_, ok := syntax.StringOf(expr)
	return ok
}

// needsParens reports whether a line end could cut an expression short where it is not within brackets.
func needsParens(expr syntax.Expr, text string) bool {
	switch expr := expr.(type) {
	case *syntax.Paren, *syntax.Tuple, *syntax.Object, *syntax.For, *syntax.Template:
		return false
	case *syntax.Call:
		return !strings.HasPrefix(strings.TrimLeft(text[len(expr.Name.Name):], " \t"), "(")
	}
	return strings.Contains(text, "\n")
}

// conversion finds a bool that stands for a number, and a number that stands for a bool.
func (f *finder) conversion(expr, parent syntax.Expr) {
	want := f.facts.Expected[expr]
	// What is expected of these is expected of their parts.
	if want == nil || expr != bare(expr) || astutil.Is[*syntax.Conditional](expr) || isEquality(parent) {
		return
	}
	scope := expr.Range()
	if isLone(parent) || astutil.Is[*syntax.Paren](parent) || astutil.Is[*syntax.Conditional](parent) {
		scope = parent.Range()
	}
	switch kind, sure := f.kindOf(expr); {
	case kind == types.Bool && want.Kind() == types.Number:
		c := f.add(expr.Range(), "Write ? 1 : 0", "a bool stands for a number, which only Terraform 0.11 converted").
			shownBy(diag.TypeMismatch).
			within(scope)
		f.boolToNumber(c, expr, parent)
	case kind == types.Number && want.Kind() == types.Bool:
		c := f.add(expr.Range(), "Compare with 0", "a number stands for a bool, which only Terraform 0.11 converted").
			shownBy(diag.TypeMismatch).
			within(scope)
		before, after := "", " != 0"
		if !sure {
			before, after = "tonumber(", ")"+after // a caller may pass "0"
		}
		if literal, ok := expr.(*syntax.Literal); ok {
			c.replace(literal.Span, strconv.FormatBool(literal.Value.AsBigFloat().Sign() != 0))
		} else if astutil.Is[*syntax.Unary](parent) {
			c.wrap(expr, "("+before, after+")")
		} else {
			c.wrap(expr, before, after)
		}
	}
}

func (f *finder) boolToNumber(c *construct, expr, parent syntax.Expr) {
	if literal, ok := expr.(*syntax.Literal); ok && literal.Value.Type() == cty.Bool {
		c.replace(literal.Span, map[bool]string{true: "1", false: "0"}[literal.Value.True()])
	} else if astutil.IsOperation(parent) {
		c.wrap(expr, "(", " ? 1 : 0)")
	} else {
		c.insert(expr.Range().End, " ? 1 : 0")
	}
}

func isEquality(node syntax.Node) bool {
	binary, ok := node.(*syntax.Binary)
	return ok && (binary.Op == "==" || binary.Op == "!=")
}

func (f *finder) division(expr *syntax.Binary, parent syntax.Expr) {
	if call, ok := parent.(*syntax.Call); expr.Op != "/" || ok && call.Name.Name == "floor" || mayBeFraction(expr, f.file.Text) {
		return
	}
	c := f.add(expr.Span, "Round down", "this division has a fraction; only Terraform 0.11 rounded it down").
		shownBy(diag.InvalidRepetition).
		wrap(expr, "floor(", ")")
	if count := f.decl.Body; count != nil && count.Attribute("count") != nil && count.Attribute("count").Covers(expr.Span) {
		c.within(count.Attribute("count").Span)
	}
}

// equality finds operands of different types. In 0.11 the right one was converted to the type of the left.
func (f *finder) equality(expr *syntax.Binary) {
	left, leftSure := f.kindOf(expr.Left)
	right, rightSure := f.kindOf(expr.Right)
	text, isText := syntax.StringOf(bare(expr.Right))
	_, notNumber := strconv.Atoi(text)
	if isText && isEquality(expr) && f.old && left == types.String && !leftSure {
		f.comparedWithText(expr, text, notNumber == nil)
	}
	scalars := !slices.ContainsFunc([]types.Kind{left, right}, func(kind types.Kind) bool { return kind == types.List || kind == types.Map })
	if !isEquality(expr) || !scalars || left == right && (leftSure && rightSure || left != types.Number || !leftSure && !rightSure) {
		return
	}
	add := func() *construct {
		return f.add(expr.Span, "Convert the operand", "== and != converted their operands only in Terraform 0.11").
			shownBy(diag.ConstantComparison).
			silent()
	}
	switch {
	case left == types.Bool && right == types.Number:
		f.boolToNumber(add(), expr.Left, expr)
	case left == types.Bool && leftSure:
		add().wrap(expr.Right, "tobool(", ")")
	case left == types.Bool && right == types.String:
		add().advise(`A variable set to true was the string "1", and is now a bool. Test the variable itself.`)
	case left == types.Number && leftSure && right == types.Bool:
		f.boolToNumber(add(), expr.Right, expr)
	case left == types.Number && leftSure && isText && notNumber == nil:
		add().replace(expr.Right.Range(), text)
	case left == types.Number && leftSure:
		add().wrap(expr.Right, "tonumber(", ")")
	case left == types.Number && right == types.Number:
		add().wrap(expr.Left, "tonumber(", ")")
	case left == types.Bool || right != types.Number && right != types.Bool && (left != types.Number || isText && notNumber != nil):
	case !leftSure:
		add().wrap(expr.Left, "tostring(", ")")
	case astutil.Is[*syntax.Literal](expr.Right):
		add().wrap(expr.Right, `"`, `"`)
	default:
		add().wrap(expr.Right, "tostring(", ")")
	}
}

// comparedWithText finds a variable with no type that is compared with a quoted number or bool.
// What a caller passed was a string in 0.11, and now keeps its type.
func (f *finder) comparedWithText(expr *syntax.Binary, text string, isNumber bool) {
	decl := f.module.Lookup(addressOf(bare(expr.Left)))
	if decl == nil || decl.Kind != module.Variable || decl.Body.Attribute("type") != nil {
		return
	}
	const summary = "%s was always a string in Terraform 0.11; now a %s that a caller passes never equals %q"
	if isNumber {
		f.add(expr.Span, "Convert the operand", summary, decl.Address, "number", text).silent().wrap(expr.Left, "tostring(", ")")
	} else if text == "true" || text == "false" {
		// A bare true became "1" and a computed one "true", so no rewrite keeps both.
		f.add(expr.Span, "", summary, decl.Address, "bool", text).silent().advise("Give the variable a type.")
	}
}

// printedBools finds a variable that printed as 1 or 0.
func (f *finder) printedBools(template *syntax.Template) {
	for _, part := range template.Parts {
		if !f.old || template.Lone || variableName(part) == "" {
			continue
		}
		if kind, sure := f.kindOf(part); kind == types.Bool && !sure {
			f.add(part.Range(), "", "%s printed as 1 or 0 in Terraform 0.11, and now prints as true or false", f.text(part)).silent().
				advise("If the digits are needed, add ? 1 : 0.")
		}
	}
}
