package refactor

import (
	"fmt"
	"slices"

	"tfls/analysis/internal/check"
	"tfls/analysis/internal/ide/edit"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// crossing is a value that crosses the boundary of the module: an input or an output.
type crossing struct {
	name        string
	value       string // the expression, on the side that has the value
	declaration string // the variable or output block
}

// rewriteReferences routes each reference that crosses the boundary through an input or an output.
func (m *move) rewriteReferences() error {
	references := referencesIn(m.module)
	graph := dependenciesOf(m.module, references)
	var waiting []reference // those that will depend on all of the child
	for _, r := range references {
		var err error
		fromInside, toInside := slices.Contains(m.decls, r.owner()), slices.Contains(m.decls, r.Decl)
		switch {
		case fromInside && r.reads("path", "module"):
			m.rewriteInside(r.attribute().Span, "var."+m.input("module_path", "path.module", []string{"type = string"}))
		case r.Decl == nil || fromInside && toInside:
		case (fromInside || toInside) && r.use() == lang.DependsOn && !astutil.Is[*syntax.Tuple](r.around(r.whole())):
			err = fmt.Errorf("the depends_on at %s is not a list of plain references", m.placeOf(r))
		case fromInside && r.Decl == m.call:
			err = m.readInChild(r)
		case fromInside:
			err = m.passIn(r, graph)
		case toInside && r.isAddress():
			err = m.readdress(r)
		case toInside && r.use() == lang.DependsOn:
			err = m.dependOnCall(r, waiting)
			waiting = append(waiting, r)
		case toInside:
			err = m.passOut(r, graph)
		case r.Decl == m.call && r.attribute() == nil && !r.isAddress():
			waiting = append(waiting, r)
		}
		if err != nil {
			return err
		}
	}
	return m.checkWaiting(waiting, graph)
}

// checkWaiting refuses if something would wait for the whole child while a part of the child waits for it.
func (m *move) checkWaiting(waiting []reference, graph dependencies) error {
	needed := graph.from(append(slices.Clone(m.decls), m.call)...)
	for _, r := range waiting {
		if needed[r.owner()] || r.owner() == m.call && m.call != nil {
			return fmt.Errorf("what stands at %s would wait for all of module.%s, which depends on it in turn", m.placeOf(r), m.name)
		}
		if r.use() != lang.DependsOn && len(m.outputs) > 0 {
			return fmt.Errorf("module.%s is used as a whole value at %s, which new outputs would change", m.name, m.placeOf(r))
		}
	}
	return nil
}

func (m *move) rewriteInside(span syntax.Span, code string) {
	m.inside = append(m.inside, edit.Replace(m.file, span, code)...)
}

// carried is the part of a reference whose value an input or output carries.
type carried struct {
	span       syntax.Span
	name, code string
	value      *types.Type
}

// carry picks that part. An input or output is always evaluated, so it takes only steps that cannot fail:
// an attribute of a single instance. Any index stays where it is, under the conditions that guard it.
func (m *move) carry(r reference, graph dependencies) (carried, error) {
	c := carried{span: r.Span(), name: shortName(r.Decl), code: r.Decl.String(), value: m.CheckerOf(m.module.Dir).TypeOf(r.Decl)}
	isObject := r.Decl.Kind.HasType() || r.Decl.Kind == module.Call
	step := r.attribute()
	if step != nil && isObject && !isRepeated(r.Decl) && r.use() != lang.DependsOn {
		c.span, c.name, c.code = step.Span, c.name+"_"+step.Name.Name, c.code+"."+step.Name.Name
		if field := c.value.Field(step.Name.Name); field != nil {
			c.value = field.Type
		} else if _, closed := c.value.Fields(); closed {
			return c, fmt.Errorf("%s has no attribute %q, which is read at %s", r.Decl.Address, step.Name.Name, m.placeOf(r))
		} else {
			c.value = types.Any
		}
	} else if r.Decl.Kind == module.Call && graph.from(r.Decl)[r.owner()] {
		return c, fmt.Errorf("all of %s would be passed to %s, which it depends on in turn", r.Decl.Address, m.placeOf(r))
	}
	switch use := r.use(); {
	case use == lang.References:
		return c, fmt.Errorf("%s is a trigger at %s, and a trigger must be in the same module", r.Decl.Address, m.placeOf(r))
	case use == lang.Early || use == lang.Setting || use == lang.Repetition && r.owner().Kind == module.ProviderConfig:
		return c, fmt.Errorf("%s is needed at %s before any module is evaluated", r.Decl.Address, m.placeOf(r))
	case r.place.Destroying:
		return c, fmt.Errorf("%s is read on destroy at %s, where no input can be", r.Decl.Address, m.placeOf(r))
	case r.Decl.Kind == module.Ephemeral || c.value.DeepMarks()&types.Ephemeral != 0:
		return c, fmt.Errorf("%s is ephemeral, and would have to cross into another module at %s", r.Decl.Address, m.placeOf(r))
	}
	return c, m.checkNative(r)
}

// passIn makes a reference from the selection read an input. In depends_on, an input stands for what it is made from.
func (m *move) passIn(r reference, graph dependencies) error {
	c, err := m.carry(r, graph)
	if err != nil {
		return err
	}
	if r.use() == lang.DependsOn {
		c.span = r.whole()
	}
	settings := []string{"type = " + constraintOf(c.value)}
	if r.Decl.Kind == module.Variable {
		settings = copiedSettings(r.Decl)
	}
	m.rewriteInside(c.span, "var."+m.input(c.name, c.code, settings))
	return nil
}

// constraintOf returns a type constraint that converts nothing.
func constraintOf(value *types.Type) string {
	if value.Kind().IsPrimitive() && value.IsExact() && value.Marks()&(types.Loose|types.Outdated) == 0 {
		return value.Constraint().String()
	}
	return "any"
}

// copiedSettings returns those of a variable that its twin in the child needs. The default and validations stay with the original.
func copiedSettings(variable *module.Decl) (settings []string) {
	for _, name := range [...]string{"description", "type", "sensitive"} {
		attribute := variable.Body.Attribute(name)
		if file := variable.FileOf(attribute, variable.File); attribute != nil && file.Dialect == syntax.Native {
			settings = append(settings, name+" = "+astutil.TextOf(file, attribute.Value))
		} else if name == "description" {
			settings = append(settings, "description = "+edit.Quote("The caller's "+variable.String()+"."))
		} else if name == "type" {
			settings = append(settings, "type = any")
		}
	}
	return settings
}

// input returns the name of the input that has a value, and adds one if need be.
func (m *move) input(base, code string, settings []string) string {
	if i := slices.IndexFunc(m.inputs, func(c crossing) bool { return c.value == code }); i >= 0 {
		return m.inputs[i].name
	}
	if name := m.existingInput(code, settings); name != "" {
		return name
	}
	name := unusedName(base, func(name string) bool {
		meta, _ := lang.Module.Blocks["module"].Body.Arg(name)
		return meta != nil || slices.Contains(check.ReservedNames, name) || m.isTaken(module.Variable, name, m.inputs)
	})
	if len(settings) == 1 {
		settings = append([]string{"description = " + edit.Quote("The caller's "+code+".")}, settings...)
	}
	m.inputs = append(m.inputs, crossing{name, code, blockOf("variable "+edit.Quote(name), settings)})
	return name
}

// existingInput returns the input to which the call already gives a value, if that arrives unchanged, or "".
func (m *move) existingInput(code string, settings []string) string {
	if m.call == nil {
		return ""
	}
	for _, given := range m.call.Body.Attributes {
		variable := m.child.Lookup(module.Address{Kind: module.Variable, Name: given.Name.Name})
		if variable == nil || astutil.TextOf(m.call.File, given.Value) != code || variable.File.Dialect != syntax.Native || len(variable.Overrides) > 0 {
			continue
		}
		changesValue := func(own *syntax.Attribute) bool {
			name := own.Name.Name
			return name != "description" && name != "default" && !slices.Contains(settings, name+" = "+astutil.TextOf(variable.File, own.Value))
		}
		if !slices.ContainsFunc(variable.Body.Attributes, changesValue) {
			return variable.Name
		}
	}
	return ""
}

func (m *move) isTaken(kind module.Kind, name string, added []crossing) bool {
	return m.child.Lookup(module.Address{Kind: kind, Name: name}) != nil ||
		slices.ContainsFunc(added, func(c crossing) bool { return c.name == name })
}

// readInChild replaces a reference to an output of the module that the selection moves into by that output's value.
func (m *move) readInChild(r reference) error {
	var output *module.Decl
	if r.attribute() != nil && r.use() != lang.DependsOn {
		output = m.child.Lookup(module.Address{Kind: module.Output, Name: r.attribute().Name.Name})
	}
	addsToValue := func(own *syntax.Attribute) bool { return own.Name.Name != "value" && own.Name.Name != "description" }
	if output == nil || output.File.Dialect != syntax.Native || len(output.Overrides) > 0 || len(output.Body.Blocks) > 0 ||
		output.Body.Attribute("value") == nil || slices.ContainsFunc(output.Body.Attributes, addsToValue) {
		return fmt.Errorf("what is read from %s at %s has no equal inside that module", m.call.Address, m.placeOf(r))
	}
	value := output.Body.Attribute("value").Value
	code := astutil.TextOf(output.File, value)
	if template, ok := value.(*syntax.Template); ok && template.Heredoc {
		code += "\n"
	}
	if root, _ := resolve.Chain(value, nil); !astutil.Is[*syntax.Name](root) {
		code = "(" + code + ")"
	}
	m.rewriteInside(r.attribute().Span, code)
	return nil
}

// passOut makes a reference to the selection read an output.
func (m *move) passOut(r reference, graph dependencies) error {
	c, err := m.carry(r, graph)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(m.outputs, func(output crossing) bool { return output.value == c.code })
	if i < 0 {
		name := unusedName(c.name, func(name string) bool { return m.isTaken(module.Output, name, m.outputs) })
		settings := []string{"description = " + edit.Quote("The value of "+c.code+"."), "value = " + c.code}
		// Marking a value that is only partly sensitive would show as a change wherever its other parts go.
		if c.value.Marks()&types.Sensitive != 0 {
			settings = append(settings, "sensitive = true")
		}
		i, m.outputs = len(m.outputs), append(m.outputs, crossing{name, c.code, blockOf("output "+edit.Quote(name), settings)})
	}
	m.outside = append(m.outside, edit.Replace(r.file, c.span, "module."+m.name+"."+m.outputs[i].name)...)
	return nil
}

// dependOnCall makes an entry of depends_on name the call, or drops it if an earlier entry of the same list does.
func (m *move) dependOnCall(r reference, earlier []reference) error {
	span, code := r.whole(), "module."+m.name
	list := r.around(span).(*syntax.Tuple)
	isRepeat := slices.ContainsFunc(earlier, func(other reference) bool { return other.around(other.whole()) == syntax.Node(list) })
	if isRepeat {
		i := slices.IndexFunc(list.Elements, func(element syntax.Expr) bool { return element.Range() == span })
		if gap := (syntax.Span{Start: list.Elements[i-1].Range().End, End: span.End}); !edit.HasComment(r.file, gap, span) {
			span, code = gap, ""
		}
	}
	m.outside = append(m.outside, edit.Replace(r.file, span, code)...)
	return m.checkNative(r)
}

// readdress points an import block into the child. A moved block stays as it is, and the new one chains onto it.
func (m *move) readdress(r reference) error {
	switch owner := r.owner(); {
	case owner.Kind == module.Moved:
		return nil
	case owner.Kind != module.Import || owner.Body.Attribute("provider") != nil:
		return fmt.Errorf("%s is named by the %s block at %s", r.Decl.Address, owner.Block.Type.Name, m.placeOf(r))
	}
	m.outside = append(m.outside, edit.Insert(r.file, r.Root.Start, "module."+m.name+".")...)
	return m.checkNative(r)
}
