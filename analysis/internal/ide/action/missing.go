package action

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/ide/edit"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse/jsontree"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// addMissingArguments adds all the required arguments that a block lacks.
func addMissingArguments(s site, _ diag.Diagnostic) []diag.Fix {
	block, _ := nearest[*syntax.Block](s)
	if block == nil {
		return nil
	}
	arguments := s.requiredArguments(s.Facts.Bodies[block.Body], block.Body)
	if len(arguments) == 0 {
		return nil
	}
	title := "Add the " + strconv.Itoa(len(arguments)) + " missing arguments"
	if len(arguments) == 1 {
		title = "Add the argument " + strconv.Quote(arguments[0].Name)
	}
	write := func(arguments []edit.Member) []syntax.Edit {
		return edit.Tidy(s.File, edit.AddArguments(s.File, block, arguments))
	}
	edits := write(arguments)
	// Only a module's own code can refuse an empty value.
	if block == s.topBlock() && block.Type.Name == "module" && s.Module != nil {
		typeOf := func(name string) *types.Type {
			arg, _ := s.Facts.Bodies[block.Body].Arg(name)
			return arg.Type
		}
		if fixes := s.fromVariables(title, s.newFindings(edits), arguments, typeOf, write); fixes != nil {
			return fixes
		}
	}
	return offer(title, edits)
}

// requiredArguments gives a first value to each required argument that is neither written nor misspelt.
func (s site) requiredArguments(contents *lang.Body, written *syntax.Body) (arguments []edit.Member) {
	var meant []string
	for _, attribute := range written.Attributes {
		if arg, _ := contents.Arg(attribute.Name.Name); arg == nil {
			meant = append(meant, diag.Nearest(attribute.Name.Name, contents.ArgNames()))
		}
	}
	for part := contents; part != nil && !contents.Lenient; part = part.Base {
		for _, name := range part.Required() {
			if written.Attribute(name) != nil || countBlocks(written, name) > 0 || slices.Contains(meant, name) {
				continue
			}
			if value := s.firstValue(name, part.Args[name]); value != "" {
				arguments = append(arguments, edit.Member{Name: name, Value: value})
			}
		}
	}
	return arguments
}

func countBlocks(body *syntax.Body, name string) (count int) {
	for _, block := range body.Blocks {
		if block.Type.Name == name || block.Type.Name == "dynamic" && block.Label(0) == name {
			count++
		}
	}
	return count
}

// firstValue is the variable of the same name if that fits, or else an empty value.
// It is "" for an address or a module's source, for which nothing can stand in.
func (s site) firstValue(name string, arg *lang.Arg) string {
	switch arg.Use {
	case lang.Condition:
		// Terraform refuses a condition that refers to nothing.
		if top := s.topBlock(); top.Type.Name == "variable" {
			return valueIn(s.File, "var."+top.Label(0)+" != null")
		}
		return valueIn(s.File, `terraform.workspace != ""`)
	case lang.Repetition, lang.Keywords, lang.References:
		return "[]"
	case lang.Value:
		if s.hasVariable(name, arg.Type) {
			return valueIn(s.File, "var."+name)
		}
	case lang.Constant, lang.Setting:
	default:
		return ""
	}
	if arg.Nullable && arg.Type.Kind() == types.Unknown {
		return "null"
	}
	return emptyValue(s.File, arg.Type)
}

func (s site) hasVariable(name string, want *types.Type) bool {
	if s.Module == nil || s.topBlock().Type.Name == "variable" {
		return false
	}
	decl := s.Module.Lookup(module.Address{Kind: module.Variable, Name: name})
	if decl == nil {
		return false
	}
	have := s.Checker.TypeOf(decl)
	_, fault := types.Convert(have, want)
	return fault == nil && types.Doubt(have, want) == nil && have.Marks()&types.Ephemeral == 0
}

// valueIn writes native code as an argument's value in a file.
func valueIn(file *syntax.File, code string) string {
	if file.Dialect == syntax.JSON && code != "" {
		return jsontree.Quote("${" + code + "}")
	}
	return code
}

// emptyValue writes the least value of a type.
func emptyValue(file *syntax.File, t *types.Type) string {
	switch t.Kind() {
	case types.Number:
		return "0"
	case types.Bool:
		return "false"
	case types.List, types.Set, types.Tuple, types.Seq:
		items, _ := t.Items()
		values := make([]string, len(items))
		for i, item := range items {
			values[i] = emptyValue(file, item)
		}
		return "[" + strings.Join(values, ", ") + "]"
	case types.Map, types.Object, types.Dict:
		var members []edit.Member
		fields, _ := t.Fields()
		for _, field := range fields {
			if !field.Optional {
				members = append(members, edit.Member{Name: field.Name, Value: emptyValue(file, field.Type)})
			}
		}
		if file.Dialect == syntax.JSON {
			return edit.JSONObject(members...)
		}
		return nativeObject(members)
	}
	return `""`
}

func nativeObject(members []edit.Member) string {
	if len(members) == 0 {
		return "{}"
	}
	items := make([]string, len(members))
	for i, m := range members {
		items[i] = keyCode(m.Name) + " = " + m.Value
	}
	return "{ " + strings.Join(items, ", ") + " }"
}

// addMissingBlocks adds the nested blocks that a block has too few of, with what those require in turn.
func addMissingBlocks(s site, d diag.Diagnostic) []diag.Fix {
	block, _ := nearest[*syntax.Block](s)
	if block == nil {
		return nil
	}
	for name, def := range requiredBlocks(s.Facts.Bodies[block.Body]) {
		have := countBlocks(block.Body, name)
		if have >= def.Min || name != d.Wanted {
			continue
		}
		title := "Add the block " + strconv.Quote(name)
		if s.Dialect == syntax.JSON {
			return offer(title, edit.AddToJSONBody(s.File, block.Body, []edit.Member{s.jsonBlocks(name, def, def.Min-have)}))
		}
		var last syntax.Node
		syntax.Walk(block.Body, func(node syntax.Node) bool {
			if node != block.Body {
				last = node
			}
			return node == block.Body
		})
		lines := slices.Repeat(s.nativeBlock(name, def), def.Min-have)
		if last != nil {
			lines = append([]string{""}, lines...)
		}
		return offer(title, edit.Tidy(s.File, edit.AddLines(s.File, block, last, lines)))
	}
	return nil
}

// requiredBlocks yields, in order, the types of nested block that must appear.
func requiredBlocks(contents *lang.Body) iter.Seq2[string, *lang.Block] {
	return func(yield func(string, *lang.Block) bool) {
		for part := contents; part != nil; part = part.Base {
			for _, name := range part.Limited() {
				if def := part.Blocks[name]; def.Min > 0 && len(def.Labels) == 0 && !yield(name, def) {
					return
				}
			}
		}
	}
}

func (s site) nativeBlock(name string, def *lang.Block) []string {
	lines := edit.ArgumentLines(s.requiredArguments(def.Body, &syntax.Body{}))
	for name, nested := range requiredBlocks(def.Body) {
		lines = append(lines, slices.Repeat(s.nativeBlock(name, nested), nested.Min)...)
	}
	return edit.BlockLines(name, lines)
}

func (s site) jsonBlocks(name string, def *lang.Block, count int) edit.Member {
	members := s.requiredArguments(def.Body, &syntax.Body{})
	for name, nested := range requiredBlocks(def.Body) {
		members = append(members, s.jsonBlocks(name, nested, nested.Min))
	}
	if count == 1 {
		return edit.Member{Name: name, Value: edit.JSONObject(members...)}
	}
	return edit.Member{Name: name, Value: "[" + strings.Join(slices.Repeat([]string{edit.JSONObject(members...)}, count), ", ") + "]"}
}
