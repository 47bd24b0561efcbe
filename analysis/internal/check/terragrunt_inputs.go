package check

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/dialect/terragrunt"
	"tfls/analysis/internal/files/data"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// Supplied is the variables that a unit sets by other means than inputs. Those win over inputs.
type Supplied struct {
	Names []string
	// Files are the variables files that extra_arguments passes, whose names the caller must add.
	Files []string
	// Open means that there may be others.
	Open bool
}

// Supplied reads the unit's extra_arguments.
func (t *Terragrunt) Supplied() (s Supplied) {
	addFile := func(text string) {
		// A relative path starts from the copy of the module, which holds the unit's files.
		if path := terragrunt.Locate(t.Dir, text); path != "" && !strings.Contains(text, terragrunt.Placeholder) {
			s.Files = append(s.Files, path)
		}
	}
	for _, block := range t.blocks("terraform") {
		for _, extra := range block.body.Blocks {
			if extra.Type.Name != "extra_arguments" {
				continue
			}
			inner := written{block.checker, block.decl, extra.Body}
			for _, name := range [...]string{"required_var_files", "optional_var_files"} {
				paths, all := constantStrings(inner.value(name))
				s.Open = s.Open || !all || t.Dir == ""
				for _, path := range paths {
					addFile(path)
				}
			}
			words, all := constantStrings(inner.value("arguments"))
			s.Open = s.Open || !all
			for i, word := range words {
				flag, value, joined := strings.Cut(strings.Replace(word, " ", "=", 1), "=")
				if !joined && i+1 < len(words) {
					value = words[i+1]
				}
				switch strings.TrimLeft(flag, "-") {
				case "var":
					name, _, _ := strings.Cut(value, "=")
					s.Names = append(s.Names, name)
				case "var-file":
					addFile(value)
				}
			}
			if environment := inner.value("env_vars"); environment != nil {
				fields, all := environment.Fields()
				s.Open = s.Open || !all
				for _, field := range fields {
					if name, isVariable := strings.CutPrefix(field.Name, "TF_VAR_"); isVariable {
						s.Names = append(s.Names, name)
					}
				}
			}
		}
	}
	return s
}

// Inputs returns the unit's inputs, with those that it inherits.
func (t *Terragrunt) Inputs() *types.Type {
	inputs := mergedInputs(t.layers)
	if t.open {
		return terragrunt.Merge(unknown, inputs, true)
	}
	return inputs
}

// Module returns the general result of the unit's module, or nil if it cannot be seen.
func (t *Terragrunt) Module() *Result { return t.host.Module() }

// inputsConstraint describes the module's variables as an object, for an editor. It is nil if the module cannot be seen.
func (t *Terragrunt) inputsConstraint(writer *Checker) *types.Type {
	general := t.Module()
	if general == nil {
		return nil
	}
	others := mergedInputs(slices.DeleteFunc(slices.Clone(t.layers), func(file layer) bool { return file.Checker == writer }))
	return variablesObject(general, others)
}

// Passed is the value that a variable gets from an input, and where that is written.
type Passed struct {
	Name  string
	Value *types.Type
	At    syntax.Location
}

// CheckInputs checks the unit's inputs against its module, and returns what the variables get.
func (t *Terragrunt) CheckInputs(general *Result, supplied Supplied) (passed []Passed, found []diag.Diagnostic) {
	inputs := t.Inputs()
	fields, all := inputs.Fields()
	for _, field := range fields {
		decl := general.Module.Lookup(module.Address{Kind: module.Variable, Name: field.Name})
		if decl == nil || field.Optional || slices.Contains(supplied.Names, field.Name) {
			continue
		}
		c, expr := t.writerOf(field.Name)
		value := c.passInput(expr, field.Type, decl, general.Variable(field.Name))
		if !general.TypeOf(decl).IsSecret() {
			c.checkShapedInput(documentPart{expr: expr, value: field.Type, key: field.Name}, general.shaped)
		}
		for _, have := range identifiersIn(expr, field.Type, []string{field.Name}, nil) {
			c.checkKind(have, general.Takes(have.path), subject{"the input", field.Name})
		}
		passed = append(passed, Passed{field.Name, value, syntax.Location{Path: c.file.Path, Span: expr.Range()}})
		for i := range c.unit.findings {
			c.unit.findings[i].relate(decl.NameAt(), "declared here")
		}
		found = append(found, c.diagnostics()...)
	}
	unset := slices.DeleteFunc(general.Module.Names(module.Variable, ""), func(name string) bool { return inputs.Field(name) != nil })
	found = append(found, t.undeclaredInputs(general.Module, unset)...)
	missing := slices.DeleteFunc(unset, func(name string) bool {
		isMeant := func(d diag.Diagnostic) bool { return d.Wanted == name }
		return general.Variable(name).Default != nil || slices.Contains(supplied.Names, name) || slices.ContainsFunc(found, isMeant)
	})
	if all && !supplied.Open && len(missing) > 0 {
		found = append(found, t.missingInputs(missing))
	}
	return passed, found
}

// writerOf returns a checker of the inputs that set a name last, and the value's expression or else a stand-in for it.
func (t *Terragrunt) writerOf(name string) (*declChecker, syntax.Expr) {
	for _, file := range slices.Backward(t.layers) {
		decl := file.topArgument("inputs")
		if decl == nil || file.TypeOf(decl).Field(name) == nil {
			continue
		}
		c, site := file.newDeclChecker(decl, &unit{}, nil), file.TypeOf(decl).Field(name).Site
		for _, item := range WrittenInputs(decl.Body.Attributes[0].Value) {
			if site.Owner != nil && *site.Owner == *decl.Owner() && item.Key.Range() == site.Span.Shift(decl.Span().Start) {
				return c, item.Value
			}
		}
		return c, &syntax.Bad{Span: decl.NameAt().Span}
	}
	panic("check: no file sets the input " + name)
}

// WrittenInputs returns the entries that are written out in the value of inputs.
func WrittenInputs(expr syntax.Expr) (items []syntax.Item) {
	switch expr := unwrap(expr).(type) {
	case *syntax.Object:
		return expr.Items
	case *syntax.Conditional:
		return slices.Concat(WrittenInputs(expr.Then), WrittenInputs(expr.Else))
	case *syntax.Call:
		for _, arg := range expr.Args {
			if expr.Name.Name == "merge" {
				items = append(items, WrittenInputs(arg)...)
			}
		}
	}
	return items
}

// passInput checks a value that travels to a variable as text: a string as it is, and anything else as JSON.
func (c *declChecker) passInput(expr syntax.Expr, value *types.Type, decl *module.Decl, variable *Variable) *types.Type {
	want, what := variable.Constraint, subject{"the input", decl.Name}
	value = concealInput(decl.Name, value)
	if variable.Sensitive || variable.Ephemeral {
		value = value.Mark(types.Private)
	}
	switch kind := value.Kind(); {
	case value.IsNull() || kind == types.Unknown || kind == types.Union:
		return unknown.Mark(value.Marks())
	case want.Kind() == types.String || decl.Body.Attribute("type") == nil:
		if !kind.IsPrimitive() {
			return someString.Mark(value.Marks())
		}
		want = types.AnyString
	case want.Kind() == types.Bool && kind == types.Number:
		value, _ = types.Convert(value, types.AnyString)
	case want.Kind().IsPrimitive():
	case kind == types.String:
		value = c.parseInput(expr, value, want, what)
	default:
		value = terragrunt.ThroughJSON(value)
	}
	converted := c.assign(expr, value, want, what, nil)
	if anyError(c.unit.findings) {
		return failed
	}
	return converted
}

// concealInput hides what a name suggests is a secret, as in a variables file.
func concealInput(name string, value *types.Type) *types.Type {
	if data.MentionsSecret(name) {
		return value.Mark(types.Private)
	}
	return value.ConcealMembers(data.MentionsSecret)
}

// parseInput reads a string as Terraform does for a variable that is no string, number or bool.
func (c *declChecker) parseInput(expr syntax.Expr, value, want *types.Type, what subject) *types.Type {
	text, known := value.AsString()
	// Later releases escape an interpolation, where earlier ones pass it on.
	if !known || strings.Contains(text, "${") {
		return unknown.Mark(value.Marks())
	}
	inner, faults := parse.Expression("", text)
	reader := c.newFileChecker(&syntax.File{Path: c.file.Path, Text: text, Body: &syntax.Body{}}, nil)
	reader.scope.Constant = true
	parsed := reader.eval(inner)
	if len(faults) == 0 && !anyError(reader.unit.findings) && !astutil.Any(inner, astutil.Is[*syntax.Bad]) {
		return parsed.Mark(value.Marks())
	}
	c.report(diag.TypeMismatch, expr.Range(), "%s: expected %s, found a string that is no constant expression", what, want.Brief()).
		explain("Terragrunt passes a string as it is, and Terraform parses it for a variable of this type. Use jsonencode to pass a string.")
	return failed
}

// undeclaredInputs warns of the inputs that are written for this module alone, and that it lacks.
// A file that does not choose the module gives its inputs to many, which each take what they need.
func (t *Terragrunt) undeclaredInputs(m *module.Module, unset []string) (found []diag.Diagnostic) {
	for _, file := range t.layers {
		decl := file.topArgument("inputs")
		if decl == nil || m.Partial || file.Checker != t.Own && !t.isFixedSourceIn(file.Checker) {
			continue
		}
		c := file.newDeclChecker(decl, &unit{}, nil)
		for _, key := range undeclaredIn(m, inputKeys(decl)) {
			f := c.report(diag.UndeclaredInput, key.Span, "the module declares no variable %q, so this input is ignored", key.Name)
			if c.maySuggest() && f.Suggest(key, unset) == "" && m.Generated {
				f.withdraw()
			}
		}
		found = append(found, c.diagnostics()...)
	}
	return found
}

// MisspeltSharedInputs warns of the inputs in an included file that no module takes, though one declares a name near it.
// Modules yields the module of each unit that includes the file, or nil for one that cannot be seen.
func (t *Terragrunt) MisspeltSharedInputs(path string, modules iter.Seq[*Result]) []diag.Diagnostic {
	i := slices.IndexFunc(t.layers, func(file layer) bool { return file.Module.ID == path })
	if i < 0 || t.layers[i].topArgument("inputs") == nil || t.isFixedSourceIn(t.layers[i].Checker) {
		return nil
	}
	file, decl := t.layers[i], t.layers[i].topArgument("inputs")
	keys, variables := inputKeys(decl), map[string]bool{}
	for general := range modules {
		if general == nil || general.Module.Partial {
			return nil
		}
		keys = undeclaredIn(general.Module, keys)
		if len(keys) == 0 {
			return nil
		}
		for _, name := range general.Module.Names(module.Variable, "") {
			variables[name] = true
		}
	}
	unset := slices.DeleteFunc(slices.Sorted(maps.Keys(variables)), func(name string) bool { return file.TypeOf(decl).Field(name) != nil })
	c := file.newDeclChecker(decl, &unit{}, nil)
	for _, key := range keys {
		f := c.report(diag.UndeclaredInput, key.Span, "no module that gets this input declares a variable %q, so it is ignored", key.Name)
		if !c.maySuggest() || f.Suggest(key, unset) == "" {
			f.withdraw()
		}
	}
	return c.diagnostics()
}

// inputKeys returns the names that are written out in a file's inputs.
func inputKeys(inputs *module.Decl) (keys []syntax.Ident) {
	for _, item := range WrittenInputs(inputs.Body.Attributes[0].Value) {
		if name, literal := syntax.StringOf(item.Key); literal && !isBad(item.Value) {
			keys = append(keys, resolve.Unquoted(item.Key, name))
		}
	}
	return keys
}

func undeclaredIn(m *module.Module, keys []syntax.Ident) []syntax.Ident {
	return slices.DeleteFunc(keys, func(key syntax.Ident) bool {
		return m.Lookup(module.Address{Kind: module.Variable, Name: key.Name}) != nil
	})
}

// isFixedSourceIn reports whether a file names the unit's module with a plain string.
func (t *Terragrunt) isFixedSourceIn(file *Checker) bool {
	block, found := setter(t.blocks("terraform"), "source")
	return found && block.checker == file && module.StringArgument(block.body, "source") != ""
}

func (t *Terragrunt) missingInputs(names []string) diag.Diagnostic {
	const mostNamed = 6
	var span syntax.Span
	if decls := t.Own.Module.Decls; len(decls) > 0 {
		span = cmp.Or(t.Own.topArgument("inputs"), decls[0]).NameAt().Span
	}
	quoted := make([]string, 0, mostNamed+1)
	for _, name := range names[:min(len(names), mostNamed)] {
		quoted = append(quoted, strconv.Quote(name))
	}
	if len(names) > mostNamed {
		quoted = append(quoted, "and "+strconv.Itoa(len(names)-mostNamed)+" more")
	}
	d := diag.MissingArgument.At(t.Path, span, "no input sets what the module requires: %s", strings.Join(quoted, ", "))
	d.Severity, d.Detail = diag.Warning, "This works only where a TF_VAR_ environment variable or a flag gives the value."
	return d
}
