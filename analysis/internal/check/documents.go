package check

import (
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/lang/cloud"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// documentPart is a value that has a shape: an argument, or something within one.
type documentPart struct {
	// expr writes the value. Where no expression writes just that, it is a Bad one around it.
	expr  syntax.Expr
	value *types.Type
	shape *cloud.Shape
	key   string // the nearest one around it, or the argument's name
	hops  int    // local values followed so far
	// converted means that a primitive may take another type, or stand for "none", before it gets there.
	converted bool
	// uncertain means that the cloud may never see it as it is written.
	uncertain bool
}

// at returns an element or member of a part.
func (p documentPart) at(step types.Step, value *types.Type, shape *cloud.Shape) documentPart {
	inner := narrow(p.expr, []types.Step{step})
	if inner == p.expr {
		inner = &syntax.Bad{Span: inner.Range()}
	}
	if value != nil {
		value = value.Beside(p.value)
	}
	p.expr, p.value, p.shape = inner, value, shape
	return p
}

// checkDocument checks an argument that holds a policy, container definitions or names from a cloud's lists.
func (c *bodyChecker) checkDocument(attribute *syntax.Attribute, value *types.Type, source *lang.Source) {
	if c.isInstance() || c.dead || c.noInstances {
		return
	}
	part := documentPart{expr: attribute.Value, value: value, key: attribute.Name.Name}
	switch {
	case c.decl == nil:
	case source != nil && cloud.MayHaveShape(part.key):
		part.shape = cloud.ShapeOf(source.Type, bodyWith(c.decl.Body, attribute), part.key)
		c.checkWhole(part)
	case c.decl.Kind != module.Call:
	case c.head(c.decl).child != nil:
		c.checkShapedInput(part, c.head(c.decl).child.shaped)
	case strings.Contains(part.key, "polic"):
		part.shape = cloud.PossiblePolicy()
		c.checkWhole(part)
	}
}

// bodyWith returns a body or the one within it that has an argument, or nil.
func bodyWith(body *syntax.Body, attribute *syntax.Attribute) *syntax.Body {
	if slices.Contains(body.Attributes, attribute) {
		return body
	}
	for _, block := range body.Blocks {
		if found := bodyWith(block.Body, attribute); found != nil {
			return found
		}
	}
	return nil
}

// checkWhole is checkPart, but leaves no trace of the expressions that it types a second time.
func (c *bodyChecker) checkWhole(part documentPart) {
	fuel, risks, reads := c.fuel, c.risks, len(c.unit.reads)
	c.checkPart(part)
	c.fuel, c.risks, c.unit.reads = fuel, risks, c.unit.reads[:reads]
}

// checkWritten checks an expression in the place of a part.
func (c *bodyChecker) checkWritten(expr syntax.Expr, part documentPart) {
	part.expr, part.value = expr, c.peek(expr)
	c.checkPart(part)
}

func (c *bodyChecker) checkPart(part documentPart) {
	if part.shape == nil || part.value == nil || part.value.IsNull() {
		return
	}
	shape, have := part.shape, jsonTypeOf(part.value)
	switch {
	case have != 0 && shape.Types != 0 && have&shape.Types == 0:
		c.reportWrongType(part, have)
	case c.checkInLocal(part):
	case shape.Encoded != nil && have&^cloud.String == 0:
		c.checkEncoded(part)
	case c.checkPieces(part):
	case have == cloud.String:
		c.checkString(part)
	case have == cloud.Array:
		c.checkElements(part)
	case have == cloud.Object && !part.value.IsSecret():
		c.checkMembers(part)
	}
}

// checkInLocal checks a part where a local value writes it, and reports whether one does.
// A string that only identifies something is right in itself, so it is judged where it is used.
func (c *bodyChecker) checkInLocal(part documentPart) bool {
	r, rest := c.scope.ResolveExpr(unwrap(part.expr))
	if r.Decl == nil || r.Decl.Kind != module.Local || len(rest) > 0 || lang.IdentityOf(part.value) != "" || !c.mayFollow(part.hops) {
		return false
	}
	// The local's text can change while its type does not.
	c.unit.volatile = c.unit.volatile || !part.value.IsConstant()
	part.hops++
	c.inLocal(r.Decl, func(written syntax.Expr) {
		part.expr = written
		c.checkPart(part)
	})
	return true
}

// inLocal runs work on a local value's expression, in its own file and outside any loop.
func (c *frame) inLocal(decl *module.Decl, work func(written syntax.Expr)) {
	outer, file, local := c.place, c.file, decl.Final()
	c.scope.Bindings, c.file = nil, local.File
	work(local.Attribute.Value)
	c.place, c.file = outer, file
}

// mayFollow reports whether one more local value may be followed. Each takes fuel, since many may name the next many times.
func (c *frame) mayFollow(hops int) bool {
	c.fuel = max(0, c.fuel-1)
	return hops < maxLocalHops && c.fuel > 0
}

// checkPieces checks a value by the pieces that it is chosen from or put together from, and reports whether it has such.
// They still have the constants that the whole has lost.
func (c *bodyChecker) checkPieces(part documentPart) bool {
	var pieces []syntax.Expr
	switch expr := unwrap(part.expr).(type) {
	case *syntax.Conditional:
		if !part.value.IsConstant() {
			pieces = c.possibleBranches(expr)
		}
	case *syntax.Call:
		_, listed := part.value.Items()
		if !listed && !expr.Expand && slices.Contains([]string{"concat", "distinct", "toset", "tolist", "compact"}, expr.Name.Name) {
			pieces = expr.Args
		}
		if !listed && expr.Name.Name == "flatten" && len(expr.Args) == 1 {
			part.converted, part.uncertain = true, true
			c.checkFlattened(expr.Args[0], part)
			return true
		}
	}
	if pieces == nil {
		return false
	}
	part.converted, part.uncertain = true, true
	for _, piece := range pieces {
		c.checkWritten(piece, part)
	}
	return true
}

// checkFlattened checks the elements that an argument of flatten has at any depth, as far as they are written out.
func (c *bodyChecker) checkFlattened(expr syntax.Expr, list documentPart) {
	switch expr := unwrap(expr).(type) {
	case *syntax.Tuple:
		for _, element := range expr.Elements {
			c.checkFlattened(element, list)
		}
	case *syntax.Conditional:
		for _, branch := range c.possibleBranches(expr) {
			c.checkFlattened(branch, list)
		}
	case *syntax.For:
		c.inAnyPass(expr, func() { c.checkFlattened(expr.Value, list) })
	case *syntax.Object, *syntax.Literal, *syntax.Template:
		list.shape = list.shape.Element
		c.checkWritten(expr, list)
	}
}

// inAnyPass runs work with a loop's variables in scope, unless it has no passes.
func (c *evaluator) inAnyPass(loop *syntax.For, work func()) {
	outer := c.place
	entry, _ := types.AnyEntry(c.peek(loop.Collection))
	if entry.Value != nil {
		c.bind(loop.KeyVar, entry.Key)
		c.bind(loop.ValueVar, entry.Value)
		work()
	}
	c.place = outer
}

func (c *evaluator) possibleBranches(expr *syntax.Conditional) []syntax.Expr {
	holds, known := c.peek(expr.Condition).AsBool()
	switch {
	case !known:
		return []syntax.Expr{expr.Then, expr.Else}
	case holds:
		return []syntax.Expr{expr.Then}
	}
	return []syntax.Expr{expr.Else}
}

// jsonTypeOf returns what jsonencode makes of a value, or zero if that is unknown.
func jsonTypeOf(value *types.Type) cloud.JSONType {
	switch kind := value.Kind(); {
	case kind == types.String:
		return cloud.String
	case kind == types.Number:
		return cloud.Number
	case kind == types.Bool:
		return cloud.Boolean
	case kind.IsSequence():
		return cloud.Array
	case kind.IsMapping():
		return cloud.Object
	}
	return 0
}

func (c *bodyChecker) reportWrongType(part documentPart, have cloud.JSONType) {
	marks := part.value.Marks()
	mayBeString := part.value.Kind().IsPrimitive() && have != cloud.String && part.shape.Types&cloud.String != 0
	if marks&types.Outdated != 0 || mayBeString && part.converted || marks&types.Loose != 0 && part.value.Kind().IsPrimitive() {
		return
	}
	isGiven := c.isGiven(part.expr, part.value)
	f := c.reportIfReached(diag.InvalidDocument, part.expr.Range(), "%q takes %s here, not %s", part.key, part.shape.Types, have)
	if part.shape.Decoded && isGiven && !part.uncertain {
		f.Severity = diag.Error
		f.explain("The provider cannot decode it.")
	}
	c.pointToOrigin(f, part.expr)
}

// isGiven reports whether a value is not null, or is a variable that only a caller's explicit null would make so.
func (c *evaluator) isGiven(expr syntax.Expr, value *types.Type) bool {
	if value.IsNotNull() || value.IsNull() {
		return value.IsNotNull()
	}
	r, rest := c.scope.ResolveExpr(unwrap(expr))
	if r.Decl == nil || r.Decl.Kind != module.Variable || len(rest) > 0 {
		return false
	}
	byDefault := c.head(r.Decl).variable.Default
	return byDefault == nil || byDefault.IsNotNull()
}

func (c *bodyChecker) checkElements(part documentPart) {
	items, listed := part.value.Items()
	for i, item := range items {
		c.checkPart(part.at(types.Step{Index: i}, item, part.shape.Element))
	}
	if listed {
		return
	}
	element := part.at(types.Step{Index: -1}, part.value.Elem(), part.shape.Element)
	element.uncertain = true
	if loop, ok := unwrap(part.expr).(*syntax.For); ok {
		element.expr = loop.Value
		c.inAnyPass(loop, func() { c.checkPart(element) })
		return
	}
	c.checkPart(element)
}

func (c *bodyChecker) checkMembers(part documentPart) {
	fields, all := part.value.Fields()
	for _, field := range fields {
		isThere := !field.Type.IsNull()
		if part.shape.Keys != nil && isThere && c.checkName(keyOf(part.expr, field.Name), field.Name, part.shape.Keys) {
			// The key that it stands for is not also missing.
			all = false
			continue
		}
		member := part.at(types.Step{Name: field.Name}, field.Type, part.shape.Member(field.Name))
		member.key, member.uncertain = field.Name, part.uncertain || field.Optional
		c.checkPart(member)
	}
	if object, ok := unwrap(part.expr).(*syntax.Object); ok && part.shape.Guessed {
		// Policies are often listed under names that are made up, and such a map's type has lost its members.
		member := part
		member.shape = part.shape.Rest
		for _, item := range object.Items {
			c.checkWritten(item.Value, member)
		}
	}
	if all {
		for _, group := range part.shape.Required {
			c.checkRequiredKeys(part, group)
		}
	}
}

// checkRequiredKeys checks that an object has exactly one of some keys.
func (c *bodyChecker) checkRequiredKeys(part documentPart, keys []string) {
	fields, _ := part.value.Fields()
	possible, certain := 0, 0
	for _, field := range fields {
		if slices.ContainsFunc(keys, func(key string) bool { return part.shape.IsKey(field.Name, key) }) {
			possible++
			if !field.Optional && field.Type.IsNotNull() {
				certain++
			}
		}
	}
	start := part.expr.Range().Start
	opening := syntax.Span{Start: start, End: start + 1}
	if possible == 0 {
		c.reportIfReached(diag.InvalidDocument, opening, "this object in %q has no %s", part.key, strings.Join(keys, " or "))
	} else if certain > 1 && !part.uncertain {
		c.reportIfReached(diag.InvalidDocument, opening, "this object in %q cannot have both %s", part.key, strings.Join(keys, " and "))
	}
}

// keyOf returns the key of a member where its object is written out, and otherwise the object.
func keyOf(expr syntax.Expr, name string) syntax.Expr {
	if object, ok := unwrap(expr).(*syntax.Object); ok {
		for _, item := range object.Items {
			if key, ok := syntax.StringOf(item.Key); ok && key == name {
				return item.Key
			}
		}
	}
	return expr
}
