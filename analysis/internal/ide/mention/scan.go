package mention

import (
	"path/filepath"
	"slices"
	"strconv"

	"tfls/analysis/internal/dialect/jinja/template"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
)

// scanner collects the mentions in one file.
type scanner struct {
	project *Project
	file    *File
	// wants picks mentions by name and reach, before any costly work is done for them.
	wants func(name string, reach syntax.Span) bool
	// members makes it resolve the members of values, which needs their types.
	members bool

	found []Mention
	// wholeCalls are the module calls whose value is used without picking an output.
	wholeCalls []Target

	dir   string // of the module whose declarations are in scope, or ""
	scope *binding
	owner Owner
	test  *testFile // nil outside tests and mocks
}

type binding struct {
	Target
	outer *binding
}

// Scan returns the mentions in a file that a test of their name and reach picks.
func (p *Project) Scan(file *File, wants func(name string, reach syntax.Span) bool) []Mention {
	s := &scanner{project: p, file: file, wants: wants, members: true}
	s.scan()
	return s.found
}

// At returns the mention under a cursor, or nil.
func (p *Project) At(file *File, offset int) *Mention {
	if found := p.AllAt(file, offset); len(found) > 0 {
		return &found[0]
	}
	return nil
}

// AllAt returns every meaning of the name under a cursor. A name in a test or a template file may have several.
func (p *Project) AllAt(file *File, offset int) []Mention {
	found := p.Scan(file, func(_ string, reach syntax.Span) bool { return reach.Touches(offset) })
	if len(found) < 2 {
		return found
	}
	best := found[max(0, slices.IndexFunc(found, func(m Mention) bool { return m.Span.Touches(offset) }))].Span
	return slices.DeleteFunc(found, func(m Mention) bool { return m.Span != best })
}

func (s *scanner) scan() {
	if s.file.Module != nil {
		s.dir = s.file.Module.Dir
	}
	switch role := s.file.Role; {
	case s.file.Template != nil:
		s.dir = ""
		s.expr(s.file.Template)
	case role == source.Config:
		s.config()
	case role == source.Test || role == source.Mock:
		s.testFile()
	default:
		s.values()
	}
}

func (s *scanner) at(span syntax.Span) syntax.Location {
	return syntax.Location{Path: s.file.Path, Span: span}
}

func (s *scanner) wanted(name syntax.Ident) bool {
	return name.Name != "" && s.wants(name.Name, name.Span)
}

func (s *scanner) add(name syntax.Ident, m Mention) {
	if m.Reach == (syntax.Span{}) {
		m.Reach = name.Span
	}
	if name.Name != "" && s.wants(name.Name, m.Reach) && (m.Target.Sort != Declaration || m.Target.Dir != "") {
		m.Location, m.Within = s.at(name.Span), s.owner
		s.found = append(s.found, m)
	}
}

func (s *scanner) bind(sort Sort, name string, at syntax.Span) Target {
	s.scope = &binding{introduced(sort, name, s.at(at)), s.scope}
	return s.scope.Target
}

func (s *scanner) introduce(name syntax.Ident) {
	if name.Name != "" {
		s.add(name, Mention{Target: s.bind(Loop, name.Name, name.Span), Role: Declares})
	}
}

// values scans a variables file, or a file of which only the syntax is known.
func (s *scanner) values() {
	dir := s.dir
	s.dir = ""
	for _, attribute := range s.file.Body.Attributes {
		s.owner = Owner{Title: filepath.Base(s.file.Path), Span: attribute.Span, Name: attribute.Name.Span}
		if s.file.Role == source.Variables {
			s.add(attribute.Name, Mention{Target: declared(dir, module.Variable, attribute.Name.Name), Role: Sets})
		}
		s.expr(attribute.Value)
	}
	for _, block := range s.file.Body.Blocks {
		s.body(block.Body, nil)
	}
}

func (s *scanner) config() {
	for _, block := range s.file.Body.Blocks {
		s.topLevel(block)
	}
	if s.file.Dialect != syntax.Jinja {
		return
	}
	for _, read := range template.Parse(s.file.Text).Variables {
		reach := syntax.Span{Start: read.Root.Start, End: read.Name.End}
		s.owner = Owner{Title: filepath.Base(s.file.Path), Span: reach, Name: reach}
		s.add(read.Name, Mention{Target: declared(s.dir, module.Variable, read.Name.Name), Reach: reach})
	}
}

// Header spells a block's type and labels as they are usually written.
func Header(block *syntax.Block) string {
	header := block.Type.Name
	for _, label := range block.Labels {
		header += " " + strconv.Quote(label.Name)
	}
	return header
}

// OwnerOf describes a top-level block. A block that declares nothing has an address without a kind.
func OwnerOf(block *syntax.Block) (Owner, module.Address) {
	kind := lang.Config.KindOf(block.Type.Name)
	owner := Owner{Title: Header(block), Kind: kind, Span: block.Span, Name: block.Type.Span}
	if n := len(block.Labels); n > 0 {
		owner.Name = block.Labels[n-1].Span
	}
	if !owner.Span.Covers(owner.Name) {
		// The blocks of a JSON array share one key.
		owner.Span.Start = min(owner.Span.Start, owner.Name.Start)
	}
	if !kind.IsNamed() || kind == module.Local || len(block.Labels) != len(lang.Module.Blocks[block.Type.Name].Labels) {
		return owner, module.Address{}
	}
	address := module.AddressOf(kind, block)
	owner.Title = address.String()
	return owner, address
}

// OwnerOfLocal describes a local value.
func OwnerOfLocal(attribute *syntax.Attribute) Owner {
	return Owner{Title: "local." + attribute.Name.Name, Kind: module.Local, Span: attribute.Span, Name: attribute.Name.Span}
}

func (s *scanner) topLevel(block *syntax.Block) {
	var address module.Address
	s.owner, address = OwnerOf(block)
	target := Target{Sort: Declaration, Dir: s.dir, Address: address}
	switch {
	case s.owner.Kind == module.Local:
		for _, attribute := range block.Body.Attributes {
			s.owner = OwnerOfLocal(attribute)
			s.add(attribute.Name, Mention{Target: declared(s.dir, module.Local, attribute.Name.Name), Role: Declares})
			s.expr(attribute.Value)
		}
	case address.Kind == module.ProviderConfig:
		s.providerBlock(block, Declares)
	case address.Kind != 0:
		name := block.Labels[len(block.Labels)-1]
		reach := name.Span
		if s.file.Dialect != syntax.JSON {
			reach = syntax.Span{Start: block.Start, End: name.End + 1}
		}
		s.add(name, Mention{Target: target, Role: Declares, Reach: reach})
	}
	if address.Kind == module.Call {
		s.inputs(target, block.Body)
	}
	outer := s.scope
	s.bindImplicit(block.Body)
	if def := lang.Module.Blocks[block.Type.Name]; def == nil {
		s.body(block.Body, nil)
	} else if s.owner.Kind == module.Local {
		s.blocks(block.Body, nil)
	} else {
		s.body(block.Body, def.Body)
	}
	s.scope = outer
}

func (s *scanner) bindImplicit(body *syntax.Body) {
	s.bind(Implicit, "self", s.owner.Name)
	if attribute := body.Attribute("count"); attribute != nil {
		s.bind(Implicit, "count", attribute.Name.Span)
	}
	if attribute := body.Attribute("for_each"); attribute != nil {
		s.bind(Implicit, "each", attribute.Name.Span)
	}
}

// inputs notes the arguments of a module call that its child defines.
func (s *scanner) inputs(call Target, body *syntax.Body) {
	set := func(name syntax.Ident) {
		if s.wanted(name) {
			s.add(name, Mention{Target: declared(s.project.Child(call), module.Variable, name.Name), Role: Sets})
		}
	}
	for _, attribute := range body.Attributes {
		if own, _ := lang.Module.Blocks["module"].Body.Arg(attribute.Name.Name); own == nil {
			set(attribute.Name)
		} else if own.Use == lang.ProviderMap {
			s.providerMap(attribute.Value, func() string { return s.project.Child(call) })
		}
	}
	if escape := body.Block("_"); escape != nil {
		for _, attribute := range escape.Body.Attributes {
			set(attribute.Name)
		}
	}
}

// body scans a body. Contents says how Terraform reads its own arguments, and may be nil.
func (s *scanner) body(body *syntax.Body, contents *lang.Body) {
	for _, attribute := range body.Attributes {
		arg, _ := contents.Arg(attribute.Name.Name)
		if arg == nil && contents != nil {
			arg = contents.Rest
		}
		if arg == nil {
			s.expr(attribute.Value)
		} else {
			s.argument(attribute, arg.Use)
		}
	}
	s.blocks(body, contents)
}

func (s *scanner) blocks(body *syntax.Body, contents *lang.Body) {
	for _, block := range body.Blocks {
		switch def, _ := contents.Block(block.Type.Name); {
		case block.Type.Name == "dynamic" && len(block.Labels) == 1:
			s.dynamic(block)
		case def == nil:
			s.body(block.Body, nil)
		case def.Provided:
			// A check's data source is a declaration of its own.
			outer := s.owner
			s.topLevel(block)
			s.owner = outer
		default:
			s.body(block.Body, def.Body)
		}
	}
}

func (s *scanner) argument(attribute *syntax.Attribute, use lang.Use) {
	switch use {
	case lang.Keyword, lang.Keywords, lang.OwnPaths, lang.ProviderMap:
	case lang.DependsOn:
		whole := s.wholeCalls
		for _, element := range elements(attribute.Value) {
			s.expr(s.unquote(element))
		}
		s.wholeCalls = whole
	case lang.Address:
		role := Reads
		if s.owner.Kind == module.Moved {
			role = Recalls
		}
		s.address(attribute.Value, role)
	case lang.ProviderRef:
		s.providerRef(attribute.Value, Reads, func() string { return s.dir })
	case lang.Requirement:
		s.requirement(attribute)
	default:
		s.expr(attribute.Value)
	}
}

func elements(expr syntax.Expr) []syntax.Expr {
	if list, ok := expr.(*syntax.Tuple); ok {
		return list.Elements
	}
	return []syntax.Expr{expr}
}

func (s *scanner) dynamic(block *syntax.Block) {
	iterator := block.Labels[0]
	if attribute := block.Body.Attribute("iterator"); attribute != nil {
		if name, ok := s.unquote(attribute.Value).(*syntax.Name); ok {
			iterator = syntax.Ident{Span: name.Span, Name: name.Name}
		}
	}
	if attribute := block.Body.Attribute("for_each"); attribute != nil {
		s.expr(attribute.Value)
	}
	outer := s.scope
	s.introduce(iterator)
	for _, attribute := range block.Body.Attributes {
		if name := attribute.Name.Name; name != "for_each" && name != "iterator" {
			s.expr(attribute.Value)
		}
	}
	s.blocks(block.Body, nil)
	s.scope = outer
}
