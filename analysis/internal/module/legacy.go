package module

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/parse"
	"tfls/analysis/syntax"
	"tfls/schema"
)

// doubtSchemas marks every schema as another major version's, since none is of a provider that 0.11 ran.
func (m *Module) doubtSchemas(choice schema.Choice) schema.Choice {
	if m.Legacy && choice.Provider != nil {
		choice.Standing, choice.RuleStanding = schema.Far, schema.Far
		choice.Fit, choice.Reason = schema.OtherMajor, "The module is for Terraform 0.11, whose providers are older than this schema."
	}
	return choice
}

// reshape gives each map and block of a 0.11 file the form that its schema expects. HCL 1 takes either for both.
func (m *Module) reshape(file *parse.Result) *parse.Result {
	shaped, body := *file.File, *file.File.Body
	shaped.Body, body.Blocks = &body, slices.Clone(body.Blocks)
	for i, block := range body.Blocks {
		if lang.Module.Blocks[block.Type.Name] != nil {
			body.Blocks[i] = reshapeBlock(m, block, m.InsideBlock(lang.Module, block.Type.Name, block.Label(0), block.Body))
		}
	}
	return &parse.Result{File: &shaped, Diagnostics: file.Diagnostics}
}

func reshapeBlock(m *Module, block *syntax.Block, contents *lang.Body) *syntax.Block {
	shaped, body := *block, &syntax.Body{Span: block.Body.Span, Partial: block.Body.Partial}
	blocks := slices.Clone(block.Body.Blocks)
	for _, attribute := range block.Body.Attributes {
		arg, _ := contents.Arg(attribute.Name.Name)
		def, _ := contents.Block(attribute.Name.Name)
		if written := asBlocks(attribute); arg == nil && def != nil && written != nil {
			blocks = append(blocks, written...)
		} else if arg != nil && arg.Use == lang.TypeExpr {
			body.Attributes = append(body.Attributes, unquoteType(attribute))
		} else {
			body.Attributes = append(body.Attributes, attribute)
		}
	}
	for _, nested := range blocks {
		if def, _ := contents.Block(nested.Type.Name); def != nil {
			body.Blocks = append(body.Blocks, reshapeBlock(m, nested, m.Contents(def, nested.Label(0), nil)))
		} else if len(nested.Labels) == 0 && !nested.Body.Partial && TakesMap(contents, nested.Type.Name) {
			body.Attributes = append(body.Attributes, &syntax.Attribute{Span: nested.Span, Name: nested.Type, Value: asObject(nested.Body)})
		} else {
			body.Blocks = append(body.Blocks, nested)
		}
	}
	slices.SortFunc(body.Attributes, func(a, b *syntax.Attribute) int { return a.Start - b.Start })
	slices.SortFunc(body.Blocks, func(a, b *syntax.Block) int { return a.Start - b.Start })
	shaped.Body = body
	return &shaped
}

// TakesMap reports whether a name in a body is an argument that may hold a map, and not a block.
func TakesMap(contents *lang.Body, name string) bool {
	if def, _ := contents.Block(name); def != nil {
		return false
	}
	if arg, _ := contents.Arg(name); arg != nil {
		return !arg.Type.Kind().IsPrimitive() && !arg.Type.Kind().IsSequence()
	}
	return contents.Rest != nil && !contents.Open
}

func unquoteType(attribute *syntax.Attribute) *syntax.Attribute {
	name, quoted := syntax.StringOf(attribute.Value)
	span := attribute.Value.Range()
	if !quoted || span.End-span.Start != len(name)+2 {
		return attribute
	}
	unquoted := *attribute
	unquoted.Value = &syntax.Name{Span: syntax.Span{Start: span.Start + 1, End: span.End - 1}, Name: name}
	return &unquoted
}

func asObject(body *syntax.Body) *syntax.Object {
	object := &syntax.Object{Span: body.Span}
	add := func(name syntax.Ident, value syntax.Expr) {
		object.Items = append(object.Items, syntax.Item{Key: &syntax.Literal{Span: name.Span, Value: cty.StringVal(name.Name)}, Value: value})
	}
	for _, attribute := range body.Attributes {
		add(attribute.Name, attribute.Value)
	}
	for _, block := range body.Blocks {
		add(block.Type, asObject(block.Body))
	}
	slices.SortFunc(object.Items, func(a, b syntax.Item) int { return a.Key.Range().Start - b.Key.Range().Start })
	return object
}

// asBlocks returns the blocks that a map, or a list of maps, stands for. It is nil for any other value.
func asBlocks(attribute *syntax.Attribute) (blocks []*syntax.Block) {
	values := []syntax.Expr{attribute.Value}
	if list, ok := attribute.Value.(*syntax.Tuple); ok {
		values = list.Elements
	}
	for _, value := range values {
		object, ok := value.(*syntax.Object)
		if !ok {
			return nil
		}
		block := &syntax.Block{Span: object.Span, Type: attribute.Name, Body: &syntax.Body{Span: object.Span}}
		if blocks == nil {
			block.Start = attribute.Start
		}
		for _, item := range object.Items {
			name, literal := syntax.StringOf(item.Key)
			if !literal {
				return nil
			}
			key := item.Key.Range()
			span := syntax.Span{Start: key.Start, End: item.Value.Range().End}
			if key.End-key.Start == len(name)+2 {
				key = syntax.Span{Start: key.Start + 1, End: key.End - 1}
			}
			block.Body.Attributes = append(
				block.Body.Attributes,
				&syntax.Attribute{Span: span, Name: syntax.Ident{Span: key, Name: name}, Value: item.Value},
			)
		}
		blocks = append(blocks, block)
	}
	return blocks
}
