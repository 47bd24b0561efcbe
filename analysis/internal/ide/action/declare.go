package action

import (
	"maps"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfls/analysis/diag"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/ide/edit"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/lazy"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/internal/parse/jsontree"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// declareReferenced declares a variable or local with the type that its uses call for.
func declareReferenced(s site, _ diag.Diagnostic) []diag.Fix {
	address := s.Facts.References[s.expr()]
	if s.Module == nil || address.Kind != module.Variable && address.Kind != module.Local {
		return nil
	}
	// A validation must name its own variable, so that is what was meant.
	if top := s.topBlock(); top != nil && top.Type.Name == "variable" && address.Kind == module.Variable {
		own := module.Address{Kind: module.Variable, Name: top.Label(0)}
		attribute, _ := nearest[*syntax.Attribute](s)
		isOwn := func(node syntax.Node) bool {
			step, ok := node.(*syntax.GetAttr)
			return ok && s.Facts.References[step] == own
		}
		if attribute.Name.Name == "condition" && !astutil.Any(attribute, isOwn) {
			return offer("Change to "+strconv.Quote(own.Name), s.write(own.String()))
		}
	}
	var wanted demand
	uses, _ := s.uses(address)
	for _, use := range uses {
		wanted.add(use)
	}
	if address.Kind == module.Variable {
		return declareVariable(s.Module, s.File, address.Name, wanted.constraint())
	}
	if !s.hasLocals() || source.IsOverride(filepath.Base(s.Path)) {
		return nil
	}
	return s.declareLocal(address, wanted.constraint())
}

// declareLocal adds a local with an empty value. Where its uses name no type, as merge
// and for_each do not, it takes the kind of value that causes the fewest findings.
func (s site) declareLocal(address module.Address, want *types.Type) []diag.Fix {
	values := []string{emptyValue(s.File, want)}
	if want.Kind() == types.Unknown {
		values = append(values, "{}", "[]")
	}
	write := func(locals []edit.Member) []syntax.Edit { return edit.Tidy(s.File, s.addLocal(locals[0])) }
	var best []edit.Member
	fewest := 0
	for _, value := range values {
		local := []edit.Member{{Name: address.Name, Value: value}}
		if count := s.newFindings(write(local)); best == nil || count < fewest {
			best, fewest = local, count
		}
	}
	title := "Declare " + address.String()
	if fixes := s.fromVariables(title, fewest, best, func(string) *types.Type { return want }, write); fixes != nil {
		return fixes
	}
	return offer(title, write(best))
}

// declareGiven declares the variable that a tfvars file or a call to a local module sets.
func declareGiven(s site, _ diag.Diagnostic) []diag.Fix {
	attribute, ok := s.Node().(*syntax.Attribute)
	if !ok || s.Module == nil {
		return nil
	}
	target := s.Module
	if s.Role != source.Variables {
		block, _ := nearest[*syntax.Block](s)
		if block == nil || block != s.topBlock() || block.Type.Name != "module" {
			return nil
		}
		call := s.Module.Lookup(module.Address{Kind: module.Call, Name: block.Label(0)})
		if call == nil || s.Facts.Children[call] == nil || s.FolderOf(s.Module, call).ReadOnly {
			return nil
		}
		target = s.Facts.Children[call].Module
	}
	return declareVariable(target, s.File, attribute.Name.Name, s.typeOf(attribute.Value))
}

func declareVariable(m *module.Module, current *syntax.File, name string, t *types.Type) []diag.Fix {
	file := homeOfVariables(m, current)
	meta, _ := lang.Module.Blocks["module"].Body.Arg(name)
	if file == nil || meta != nil || !hclsyntax.ValidIdentifier(name) || m.Lookup(module.Address{Kind: module.Variable, Name: name}) != nil {
		return nil
	}
	title, constraint := "Declare variable "+strconv.Quote(name), constraintCode(t)
	if m.Language == lang.Stack {
		constraint = anyType().ReplaceAllString(constraint, "string${1}") // a stack has no type any
	}
	if constraint != "any" && len(constraint) <= longestTitledType {
		title += " as " + constraint
	}
	if relative, err := filepath.Rel(filepath.Dir(current.Path), file.Path); err == nil && file.Path != current.Path {
		title += " in " + filepath.ToSlash(relative)
	}
	if file.Dialect == syntax.JSON {
		body := edit.JSONObject(edit.Member{Name: "type", Value: jsontree.Quote(constraint)})
		return offer(title, edit.DeclareInJSON(file, "variable", edit.Member{Name: name, Value: body}))
	}
	return offer(title, edit.AppendBlock(file, edit.BlockLines("variable "+quote(name), []string{"type = " + constraint})))
}

const longestTitledType = 40

var anyType = lazy.Regexp(`\bany(\)|,| }|$)`)

// homeOfVariables returns variables.tf, or else the file with the most variables, or nil. The current file wins a tie.
func homeOfVariables(m *module.Module, current *syntax.File) (home *syntax.File) {
	best := -1
	for _, file := range m.Files {
		name := filepath.Base(file.Path)
		if !edit.IsEditable(file) || source.IsOverride(name) {
			continue
		}
		if name == "variables"+source.KindOf(name).Suffix {
			return file
		}
		if count := countBlocks(file.Body, "variable"); count > best || count == best && file.Path == current.Path {
			home, best = file, count
		}
	}
	return home
}

// addLocal adds a local to the locals block around the site, or the file's last one above it, or a new one.
func (s site) addLocal(local edit.Member) []syntax.Edit {
	if s.Dialect == syntax.JSON {
		return edit.DeclareInJSON(s.File, "locals", local)
	}
	if len(s.Nodes) < 2 {
		return nil
	}
	top, around := s.Nodes[1], s.topBlock()
	attribute, _ := nearest[*syntax.Attribute](s)
	if around != nil && around.Type.Name == "locals" && attribute != nil && edit.StartsLine(s.Text, attribute.Start) {
		line := lexical.IndentAt(s.Text, attribute.Start) + local.Name + " = " + local.Value + lexical.Newline(s.Text)
		return edit.Insert(s.File, edit.AboveComments(s.File, attribute), line)
	}
	for _, block := range slices.Backward(s.Body.Blocks) {
		// Terragrunt allows one such block, wherever it stands.
		if block.Type.Name == "locals" && (block.Start < top.Range().Start || s.Module.Language.IsTerragrunt()) && !block.Body.Partial {
			return edit.AddArguments(s.File, block, []edit.Member{local})
		}
	}
	end := lexical.Newline(s.Text)
	text := edit.LayOut(s.Text, "", edit.BlockLines("locals", edit.ArgumentLines([]edit.Member{local})))
	return edit.Insert(s.File, edit.AboveComments(s.File, top), text[len(end):]+end+end)
}

// demand is what the uses of a value need of it.
type demand struct {
	whole  *types.Type // the constraint on the value itself, or nil
	fields map[string]*demand
	// elem is set for a value that is indexed, and kind then says whether as a list or a map.
	elem *demand
	kind types.Kind
}

func (d *demand) add(use site) {
	up := use
	up.Nodes = use.Nodes[:len(use.Nodes)-1]
	switch parent := use.Above(1).(type) {
	case *syntax.GetAttr:
		if d.fields == nil {
			d.fields = map[string]*demand{}
		}
		if d.fields[parent.Name.Name] == nil {
			d.fields[parent.Name.Name] = &demand{}
		}
		d.fields[parent.Name.Name].add(up)
		return
	case *syntax.Index:
		if parent.Source == use.expr() {
			d.indexed(use.typeOf(parent.Key).Kind()).add(up)
			return
		}
	case *syntax.Splat:
		if parent.Source == use.expr() {
			d.indexed(types.Number)
			return
		}
	}
	// A string is the weakest demand, since numbers and bools convert to one.
	if want := use.Facts.Expected[use.expr()]; want != nil &&
		(d.whole == nil || d.whole.Kind() == types.String && want.Kind().IsPrimitive()) {
		d.whole = want
	}
}

func (d *demand) indexed(key types.Kind) *demand {
	if d.elem == nil {
		d.elem = &demand{}
	}
	switch key {
	case types.Number:
		d.kind = types.List
	case types.String:
		d.kind = types.Map
	}
	return d.elem
}

func (d *demand) constraint() *types.Type {
	switch {
	case d.elem != nil && d.fields == nil && d.kind != types.Unknown:
		if elem := d.elem.constraint(); elem.Kind() != types.Unknown || d.whole == nil || d.whole.Kind() != d.kind {
			return types.CollectionOf(d.kind, elem)
		}
		return d.whole
	case d.elem != nil || d.fields != nil && d.whole != nil:
		return types.Any
	case d.whole != nil:
		return d.whole
	case d.fields != nil:
		var fields []types.Field
		for _, name := range slices.Sorted(maps.Keys(d.fields)) {
			if name != "" {
				fields = append(fields, types.Field{Name: name, Type: d.fields[name].constraint()})
			}
		}
		return types.ObjectOf(fields...)
	}
	return types.Any
}

// mostFields bounds an object type that is written out, so that a whole resource becomes `any`.
const mostFields = 16

// constraintCode writes the constraint that a person would declare for a value or constraint.
func constraintCode(t *types.Type) string {
	if t == nil {
		return "any"
	}
	switch kind := t.Kind(); kind {
	case types.String, types.Number, types.Bool:
		return t.String()
	case types.List, types.Tuple, types.Seq:
		if elem := t.Elem(); elem == nil || elem.Kind() != types.Union {
			return "list(" + constraintCode(elem) + ")"
		}
	case types.Set:
		return "set(" + constraintCode(t.Elem()) + ")"
	case types.Map, types.Dict:
		return "map(" + constraintCode(t.Elem()) + ")"
	case types.Object:
		fields, _ := t.Fields()
		members := make([]edit.Member, len(fields))
		for i, field := range fields {
			if keyCode(field.Name) != field.Name || len(fields) > mostFields {
				return "any"
			}
			members[i] = (edit.Member{Name: field.Name, Value: constraintCode(field.Type)})
			if field.Optional {
				members[i].Value = "optional(" + members[i].Value + ")"
			}
		}
		if len(fields) == 0 {
			return "map(any)"
		}
		return "object(" + nativeObject(members) + ")"
	}
	return "any"
}
