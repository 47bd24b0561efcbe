package check

import (
	"slices"

	"tfls/analysis/internal/lang/cloud"
	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// shapedInputs says, by variable, which of its strings reach a place that has a shape.
type shapedInputs map[string][]shapedInput

type shapedInput struct {
	steps []string // from the variable to the string, or to a list of them
	shape *cloud.Shape
}

func (c *Checker) shapedInputs() shapedInputs {
	if c.PreviousIsCurrent && c.Previous != nil && c.Previous.shaped != nil {
		return c.Previous.shaped
	}
	if c.shaped != nil {
		return c.shaped
	}
	c.shaped = shapedInputs{}
	for _, decl := range c.Module.Decls {
		switch {
		case decl.Body == nil:
		case decl.Kind == module.Call:
			c.shaped.addCall(flow{module: c.Module}, decl, c.childOf(decl))
		case decl.Kind.HasType() && c.usesAWS():
			c.shaped.addBody(flow{module: c.Module}.looping("each", decl.Body), decl.Type, decl.Body)
		}
	}
	return c.shaped
}

func (s shapedInputs) addCall(f flow, call *module.Decl, child *Result) {
	if child == nil || len(child.shaped) == 0 {
		return
	}
	f = f.looping("each", call.Body)
	for _, attribute := range call.Body.Attributes {
		for _, input := range child.shaped[attribute.Name.Name] {
			s.add(f, attribute.Value, input)
		}
	}
}

func (s shapedInputs) addBody(f flow, typeName string, body *syntax.Body) {
	for _, attribute := range body.Attributes {
		s.addValue(f, attribute.Value, cloud.ShapeOf(typeName, body, attribute.Name.Name))
	}
	for _, block := range body.Blocks {
		inner := f
		if block.Type.Name == "dynamic" && len(block.Labels) == 1 {
			inner = f.looping(resolve.Iterator(block).Name, block.Body)
		}
		s.addBody(inner, typeName, block.Body)
	}
}

func (s shapedInputs) addValue(f flow, expr syntax.Expr, shape *cloud.Shape) {
	if shape == nil {
		return
	}
	switch expr := unwrap(expr).(type) {
	case *syntax.Tuple:
		for _, element := range expr.Elements {
			s.addValue(f, element, shape.Element)
		}
		return
	case *syntax.Object:
		for _, item := range expr.Items {
			s.addValue(f, item.Value, shape.Member(keyStep(item.Key)))
		}
		return
	case *syntax.Call:
		if expr.Name.Name == "jsonencode" && len(expr.Args) == 1 {
			s.addValue(f, expr.Args[0], shape.Encoded)
			return
		}
	}
	// An object is left out, since the variable's type may add or drop its keys.
	if shape.Names != nil || shape.Encoded != nil || shape.Takes != nil {
		s.add(f, expr, shapedInput{shape: shape})
	}
}

// add notes the parts of variables that an expression passes on.
func (s shapedInputs) add(f flow, expr syntax.Expr, input shapedInput) {
	if len(input.steps) > 0 {
		step, rest := input.steps[0], shapedInput{input.steps[1:], input.shape}
		switch expr := unwrap(expr).(type) {
		case *syntax.Tuple:
			for _, element := range expr.Elements {
				s.add(f, element, rest)
			}
		case *syntax.Object:
			for _, item := range expr.Items {
				if step == AnyElement || step == keyStep(item.Key) {
					s.add(f, item.Value, rest)
				}
			}
		}
	}
	for _, origin := range f.origins(expr, 0) {
		known, steps := s[origin[0]], slices.Concat(origin[1:], input.steps)
		isKnown := slices.ContainsFunc(known, func(other shapedInput) bool { return slices.Equal(other.steps, steps) })
		if !isKnown && len(known) < limit.ShapedParts {
			s[origin[0]] = append(known, shapedInput{steps, input.shape})
		}
	}
}

// checkShapedInput checks the value that a call, a variables file or a default gives to the variable that the part's key names.
func (c *bodyChecker) checkShapedInput(part documentPart, inputs shapedInputs) {
	part.converted, part.uncertain = true, true
	for _, input := range inputs[part.key] {
		c.checkAtSteps(part, input)
	}
}

func (c *bodyChecker) checkAtSteps(part documentPart, input shapedInput) {
	if len(input.steps) == 0 {
		part.shape = input.shape
		c.checkWhole(part)
		return
	}
	step, rest := input.steps[0], shapedInput{input.steps[1:], input.shape}
	items, _ := part.value.Items()
	for i, item := range items {
		if step == AnyElement {
			c.checkAtSteps(part.at(types.Step{Index: i}, item, nil), rest)
		}
	}
	fields, _ := part.value.Fields()
	for _, field := range fields {
		if step == AnyElement || step == field.Name {
			c.checkAtSteps(part.at(types.Step{Name: field.Name}, field.Type, nil), rest)
		}
	}
}

// checkShapedDefault checks the current variable's default.
func (c *declChecker) checkShapedDefault() {
	if c.head(c.decl).value.IsSecret() {
		return
	}
	if attribute := c.enter("default"); attribute != nil {
		c.checkShapedInput(documentPart{expr: attribute.Value, value: c.peek(attribute.Value), key: c.decl.Name}, c.shapedInputs())
	}
}

// checkNamesInValue checks what a variables file gives to a variable.
func (c *bodyChecker) checkNamesInValue(attribute *syntax.Attribute, value *types.Type) {
	c.checkShapedInput(documentPart{expr: attribute.Value, value: value, key: attribute.Name.Name}, c.shapedInputs())
	if c.usesAWS() {
		c.checkNamesByKey(attribute.Name.Name, attribute.Value)
	}
}
