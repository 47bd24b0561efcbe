package action

import (
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/ide/edit"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/parse"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// blocksToArgument turns all the blocks of one type into the argument that holds them as objects, as Helm 3 needs.
func blocksToArgument(s site, d diag.Diagnostic) []diag.Fix {
	block, ok := s.Node().(*syntax.Block)
	body, _ := s.Above(1).(*syntax.Body)
	if !ok || body == nil || body.Partial || s.Dialect != syntax.Native {
		return nil
	}
	name, arg := argumentForBlocks(s.Facts.Bodies[body], generatedType(block))
	if arg == nil || body.Attribute(name) != nil {
		return nil
	}
	edits, ok := objectWriter{s.File}.argument(name, arg.Type, blocksLike(body, block))
	if !ok {
		return nil
	}
	// The blocks of a provider that nothing uses yet get only a warning, but are just as wrong.
	source := s.Facts.Bodies[body].Source
	isCertain := d.Severity == diag.Error || source != nil && source.ListsKeys()
	return safeIf(isCertain, offer("Make it an argument", edit.Tidy(s.File, edits)))
}

// argumentForBlocks finds the argument with a block type's name or, if the provider removed that name, with its plural.
func argumentForBlocks(contents *lang.Body, blockType string) (string, *lang.Arg) {
	names := []string{blockType}
	if contents != nil && contents.Source != nil && contents.Source.Member(blockType).History().After != "" {
		names = append(names, blockType+"s", strings.TrimSuffix(blockType, "y")+"ies")
	}
	for _, name := range names {
		if arg, _ := contents.Arg(name); arg != nil && !arg.ReadOnly && objectIn(arg.Type) != nil {
			return name, arg
		}
	}
	return "", nil
}

// objectIn returns an object type itself, or that of a list's or set's elements, or nil.
func objectIn(t *types.Type) *types.Type {
	if t != nil && (t.Kind() == types.List || t.Kind() == types.Set) {
		t = t.Elem()
	}
	if t == nil || t.Kind() != types.Object {
		return nil
	}
	return t
}

func isDynamicBlock(block *syntax.Block) bool { return block.Type.Name == "dynamic" }

func generatedType(block *syntax.Block) string {
	if isDynamicBlock(block) {
		return block.Label(0)
	}
	return block.Type.Name
}

func blocksLike(body *syntax.Body, block *syntax.Block) []*syntax.Block {
	return slices.DeleteFunc(slices.Clone(body.Blocks), func(other *syntax.Block) bool { return generatedType(other) != generatedType(block) })
}

// objectWriter writes blocks as objects. Each of its methods fails on what it cannot keep equal.
type objectWriter struct{ file *syntax.File }

// argument puts the argument in place of the first block, and removes the others. Their comments go with them.
func (w objectWriter) argument(name string, want *types.Type, blocks []*syntax.Block) (edits []syntax.Edit, ok bool) {
	object, newline := objectIn(want), lexical.Newline(w.file.Text)
	if object == nil || object == want && len(blocks) > 1 {
		return nil, false
	}
	indent := w.file.Text[lexical.LineStart(w.file.Text, blocks[0].Start):blocks[0].Start]
	var lists, elements []string
	endList := func() {
		if len(elements) > 0 {
			lists = append(lists, "["+newline+strings.Join(elements, ","+newline)+","+newline+indent+"]")
		}
		elements = nil
	}
	var value string
	for i, block := range blocks {
		value, ok = w.value(block, object)
		if !ok || !edit.StartsLine(w.file.Text, block.Start) {
			return nil, false
		}
		comments := ""
		if i > 0 {
			comments = w.file.Text[edit.AboveComments(w.file, block):lexical.LineStart(w.file.Text, block.Start)]
			edits = append(edits, edit.Replace(w.file, w.linesOf(block), "")...)
		}
		if isDynamicBlock(block) {
			endList()
			lists = append(lists, comments+value)
		} else {
			elements = append(elements, comments+indent+value)
		}
	}
	endList()
	switch {
	case object == want && isDynamicBlock(blocks[0]):
		value = "one(" + value + ")"
	case object == want:
	case len(lists) == 1:
		value = lists[0]
	default:
		value = "concat(" + newline + strings.Join(lists, ","+newline) + "," + newline + indent + ")"
	}
	return append(edit.Replace(w.file, blocks[0].Span, name+" = "+value), edits...), true
}

// linesOf spans a block, the comments above it and the blank lines before those. A comment after it stays.
func (w objectWriter) linesOf(block *syntax.Block) syntax.Span {
	text := w.file.Text
	start := edit.AboveComments(w.file, block)
	if !edit.IsBlank(text[block.End:lexical.LineEnd(text, block.End)]) {
		return syntax.Span{Start: start, End: block.End}
	}
	return syntax.Span{Start: len(strings.TrimRight(text[:start], " \t\r\n")), End: block.End}
}

// value writes a block as an object, and a dynamic block as a for expression that makes objects.
func (w objectWriter) value(block *syntax.Block, object *types.Type) (string, bool) {
	if !isDynamicBlock(block) {
		return w.object(block, object)
	}
	content, collection := block.Body.Block("content"), block.Body.Attribute("for_each")
	if content == nil || collection == nil || block.Body.Attribute("labels") != nil || len(block.Body.Blocks) > 1 ||
		edit.HasComment(w.file, block.Span, content.Body.Span) {
		return "", false
	}
	iterator := block.Label(0)
	if named := block.Body.Attribute("iterator"); named != nil {
		iterator = astutil.TextOf(w.file, named.Value)
	}
	text, ok := w.object(content, object)
	if !ok {
		return "", false
	}
	variables, text, ok := withLoopVariables(text, iterator)
	return "[for " + variables + " in " + astutil.TextOf(w.file, collection.Value) + " : " + text + "]", ok
}

func (w objectWriter) object(block *syntax.Block, object *types.Type) (string, bool) {
	body := block.Body
	// Terraform would drop a key that the type lacks without a word, and would take a leading `for` for a loop.
	isLost := func(a *syntax.Attribute) bool { return object.Field(a.Name.Name) == nil || a.Name.Name == "for" }
	if body.Partial || len(block.Labels) > 0 || slices.ContainsFunc(body.Attributes, isLost) {
		return "", false
	}
	var edits []syntax.Edit
	for _, nested := range body.Blocks {
		name, alike := generatedType(nested), blocksLike(body, nested)
		if alike[0] != nested {
			continue
		}
		if object.Field(name) == nil || body.Attribute(name) != nil {
			return "", false
		}
		inner, ok := w.argument(name, object.Field(name).Type, alike)
		if !ok {
			return "", false
		}
		edits = append(edits, inner...)
	}
	braces := syntax.Span{Start: block.Type.End, End: block.End}
	return strings.TrimLeft(edit.Apply(astutil.TextOf(w.file, braces), braces.Start, edits), " \t"), true
}

// withLoopVariables rewrites ITERATOR.key and ITERATOR.value in an expression as ITERATOR_key and ITERATOR_value,
// and returns the variables that its loop must declare. It fails if the iterator is used in another way, or is hidden.
func withLoopVariables(text, iterator string) (variables, rewritten string, ok bool) {
	expr, faults := parse.Expression("", text)
	key, value := iterator+"_key", iterator+"_value"
	variables, ok = value, len(faults) == 0
	var edits []syntax.Edit
	syntax.Walk(expr, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.GetAttr:
			root, isName := node.Source.(*syntax.Name)
			if isName && root.Name == iterator && (node.Name.Name == "key" || node.Name.Name == "value") {
				edits = append(edits, syntax.Edit{Location: syntax.Location{Span: node.Span}, Text: iterator + "_" + node.Name.Name})
				if node.Name.Name == "key" {
					variables = key + ", " + value
				}
				return false
			}
		case *syntax.Name:
			ok = ok && node.Name != iterator && node.Name != key && node.Name != value
		case *syntax.For:
			ok = ok && node.KeyVar.Name != iterator && node.ValueVar.Name != iterator
		case *syntax.TemplateFor:
			ok = ok && node.KeyVar.Name != iterator && node.ValueVar.Name != iterator
		}
		return true
	})
	return variables, edit.Apply(text, 0, edits), ok
}
