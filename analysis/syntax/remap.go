package syntax

// Remap returns a deep copy of node with every span moved. Digests are kept,
// so a caller whose move is not a plain shift must clear them in the copy.
func Remap[N Node](node N, move func(Span) Span) N {
	m := mover(move)
	var moved Node
	switch node := Node(node).(type) {
	case *Body:
		moved = m.body(node)
	case *Attribute:
		moved = m.attribute(node)
	case *Block:
		moved = m.block(node)
	case Expr:
		moved = m.expr(node)
	case Ident:
		moved = m.ident(node)
	case Span:
		moved = m(node)
	default:
		var none N
		return none
	}
	return moved.(N)
}

type mover func(Span) Span

func each[T any](items []T, move func(T) T) []T {
	if items == nil {
		return nil
	}
	moved := make([]T, len(items))
	for i, item := range items {
		moved[i] = move(item)
	}
	return moved
}

func (m mover) ident(ident Ident) Ident {
	if ident == (Ident{}) {
		return ident // a name that was left out has no place
	}
	return Ident{m(ident.Span), ident.Name}
}

func (m mover) body(b *Body) *Body {
	return &Body{m(b.Span), each(b.Attributes, m.attribute), each(b.Blocks, m.block), b.Partial}
}

func (m mover) attribute(a *Attribute) *Attribute {
	return &Attribute{m(a.Span), m.ident(a.Name), m.expr(a.Value)}
}

func (m mover) block(b *Block) *Block {
	return &Block{m(b.Span), m.ident(b.Type), each(b.Labels, m.ident), m.body(b.Body), b.Digest}
}

func (m mover) template(t *Template) *Template {
	if t == nil {
		return nil
	}
	return &Template{m(t.Span), each(t.Parts, m.expr), t.Heredoc, t.Lone}
}

func (m mover) item(item Item) Item { return Item{m.expr(item.Key), m.expr(item.Value)} }

// The literals have no field names so that a field added to a node fails to compile here.
func (m mover) expr(expr Expr) Expr {
	switch e := expr.(type) {
	case *Literal:
		return &Literal{m(e.Span), e.Value}
	case *Template:
		return m.template(e)
	case *Text:
		return &Text{m(e.Span), e.Value}
	case *TemplateIf:
		return &TemplateIf{m(e.Span), m.expr(e.Condition), m.template(e.Then), m.template(e.Else)}
	case *TemplateFor:
		return &TemplateFor{m(e.Span), m.ident(e.KeyVar), m.ident(e.ValueVar), m.expr(e.Collection), m.template(e.Body)}
	case *Name:
		return &Name{m(e.Span), e.Name}
	case *GetAttr:
		return &GetAttr{m(e.Span), m.expr(e.Source), m.ident(e.Name)}
	case *Index:
		return &Index{m(e.Span), m.expr(e.Source), m.expr(e.Key)}
	case *Splat:
		return &Splat{m(e.Span), m.expr(e.Source), m.expr(e.Each)}
	case *SplatItem:
		return &SplatItem{m(e.Span)}
	case *Call:
		return &Call{m(e.Span), m.ident(e.Name), each(e.Args, m.expr), e.Expand}
	case *Unary:
		return &Unary{m(e.Span), e.Op, m.expr(e.Operand)}
	case *Binary:
		return &Binary{m(e.Span), e.Op, m.expr(e.Left), m.expr(e.Right)}
	case *Conditional:
		return &Conditional{m(e.Span), m.expr(e.Condition), m.expr(e.Then), m.expr(e.Else)}
	case *Paren:
		return &Paren{m(e.Span), m.expr(e.Inner)}
	case *Tuple:
		return &Tuple{m(e.Span), each(e.Elements, m.expr)}
	case *Object:
		return &Object{m(e.Span), each(e.Items, m.item)}
	case *For:
		return &For{
			m(e.Span), m.ident(e.KeyVar), m.ident(e.ValueVar),
			m.expr(e.Collection), m.expr(e.Key), m.expr(e.Value), m.expr(e.Filter), e.Group,
		}
	case *Bad:
		return &Bad{m(e.Span)}
	}
	return nil
}
