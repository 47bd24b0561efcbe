package xref

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"tfls/analysis/internal/dialect/jinja/template"
	"tfls/analysis/internal/engine"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
)

// scanner collects the occurrences in one file.
type scanner struct {
	project *Project
	file    *engine.Inspection
	// wants picks occurrences by name and reach, before any costly work is done for them.
	wants func(name string, reach syntax.Span) bool
	// members makes it resolve the members of values, which needs their types.
	members bool
	// enters, if set, picks the top-level blocks of a native file in which an occurrence may be wanted.
	enters func(block syntax.Span) bool

	found []Occurrence
	// wholeCalls are the module calls whose value is used without picking an output.
	wholeCalls []Target

	dir   string // of the module whose declarations are in scope, or ""
	place resolve.Place
	owner Owner
	test  *testFile // nil outside tests and mocks

	// inputKeys are the keys of an inputs argument, and inputModules are the IDs of the modules that get them.
	inputKeys    map[syntax.Expr]bool
	inputModules []string
}

// Within returns the occurrences in a part of a file.
func (p *Project) Within(file *engine.Inspection, part syntax.Span) []Occurrence {
	return p.scan(file, func(_ string, reach syntax.Span) bool { return part.Covers(reach) }, func(block syntax.Span) bool {
		return block.Start <= part.End && part.Start <= block.End
	})
}

// Named returns the occurrences of a name in a file.
func (p *Project) Named(file *engine.Inspection, name string) []Occurrence {
	// Escapes and normalisation let a string spell other names than those in its text.
	isPlain := !strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf })
	return p.scan(file, func(written string, _ syntax.Span) bool { return written == name }, func(block syntax.Span) bool {
		text := file.Text[block.Start:block.End]
		return !isPlain || strings.Contains(text, name) || strings.Contains(text, `\`)
	})
}

func (p *Project) scan(file *engine.Inspection, wants func(string, syntax.Span) bool, enters func(syntax.Span) bool) []Occurrence {
	s := &scanner{project: p, file: file, wants: wants, members: true}
	if file.Dialect == syntax.Native {
		s.enters = enters
	}
	s.scan()
	return s.found
}

// At returns the occurrence under a cursor, or nil.
func (p *Project) At(file *engine.Inspection, offset int) *Occurrence {
	if found := p.AllAt(file, offset); len(found) > 0 {
		return &found[0]
	}
	return nil
}

// AllAt returns every meaning of the name under a cursor. A name in a test or a template file may have several.
func (p *Project) AllAt(file *engine.Inspection, offset int) []Occurrence {
	found := p.scan(file, func(_ string, reach syntax.Span) bool { return reach.Touches(offset) }, func(block syntax.Span) bool {
		return block.Touches(offset)
	})
	if len(found) < 2 {
		return found
	}
	best := found[max(0, slices.IndexFunc(found, func(m Occurrence) bool { return m.Span.Touches(offset) }))].Span
	return slices.DeleteFunc(found, func(m Occurrence) bool { return m.Span != best })
}

func (s *scanner) begin() {
	if s.file.HasModule() {
		s.dir = s.ownDir()
	}
	s.place = resolve.Top(s.file.Module, s.file.File, nil).WithoutSchemas()
}

func (s *scanner) scan() {
	s.begin()
	switch role := s.file.Role; {
	case s.file.Template != nil:
		s.dir = ""
		s.expr(s.file.Template)
	case s.place.Language.Grouping != lang.Ungrouped:
		s.config()
	case role == source.Test || role == source.Mock:
		s.testFile()
	default:
		s.values()
	}
}

// ownDir returns what stands for the file's module in a target. A Terragrunt file or a stack stands for itself, as its folder may hold a module too.
func (s *scanner) ownDir() string {
	if m := s.file.Module; m.Language.Extends == nil {
		return m.ID
	}
	return s.file.Module.Dir
}

func (s *scanner) at(span syntax.Span) syntax.Location {
	return syntax.Location{Path: s.file.Path, Span: span}
}

func (s *scanner) wanted(name syntax.Ident) bool {
	return name.Name != "" && s.wants(name.Name, name.Span)
}

func (s *scanner) add(name syntax.Ident, m Occurrence) {
	if m.Reach == (syntax.Span{}) {
		m.Reach = name.Span
	}
	if name.Name != "" && s.wants(name.Name, m.Reach) && (m.Target.Class != Declaration || m.Target.Dir != "") {
		if own := s.file.Module; own != nil && m.Target.Dir != "" && m.Target.Dir == s.ownDir() {
			m.Target.Dir = s.project.Snapshot.HomeOf(s.file.Checker, own, m.Target.Address)
		}
		m.Location, m.Within = s.at(name.Span), s.owner
		s.found = append(s.found, m)
	}
}

// targetOf returns what a bound name stands for.
func (s *scanner) targetOf(binding *resolve.Binding) Target {
	if binding.IsImplicit() {
		return introduced(Implicit, binding.Name, s.at(binding.Cause))
	}
	return introduced(Loop, binding.Name, binding.At)
}

// introduce notes where a loop variable or an iterator is named.
func (s *scanner) introduce(name syntax.Ident) {
	s.add(name, Occurrence{Target: introduced(Loop, name.Name, s.at(name.Span)), Role: Declares})
}

// values scans a variables file.
func (s *scanner) values() {
	dir := s.dir
	s.dir = ""
	for _, attribute := range s.file.Body.Attributes {
		s.owner = Owner{Title: filepath.Base(s.file.Path), Span: attribute.Span, Name: attribute.Name.Span}
		if s.file.Role == source.Variables {
			s.add(attribute.Name, Occurrence{Target: declared(dir, module.Variable, attribute.Name.Name), Role: Sets})
		}
		s.expr(attribute.Value)
	}
	for _, block := range s.file.Body.Blocks {
		s.block(block)
	}
}

func (s *scanner) config() {
	for _, block := range s.file.Body.Blocks {
		// A block that is not closed may hold a half-typed name past its end.
		if s.enters == nil || block.Digest == 0 || block.Body.Partial || s.enters(block.Span) {
			s.topLevel(block)
		}
	}
	if s.place.Language.IsTerragrunt() {
		for _, attribute := range s.file.Body.Attributes {
			s.topArgument(attribute)
		}
	}
	if s.file.Dialect != syntax.Jinja {
		return
	}
	for _, read := range template.Parse(s.file.Text).Variables {
		reach := syntax.Span{Start: read.Root.Start, End: read.Name.End}
		s.owner = Owner{Title: filepath.Base(s.file.Path), Span: reach, Name: reach}
		s.add(read.Name, Occurrence{Target: declared(s.dir, module.Variable, read.Name.Name), Reach: reach})
	}
}

// Header formats a block's type and labels as they are usually written.
func Header(block *syntax.Block) string {
	header := block.Type.Name
	for _, label := range block.Labels {
		header += " " + strconv.Quote(label.Name)
	}
	return header
}

// OwnerOf describes a top-level block. A block that declares nothing has an address without a kind.
func OwnerOf(path string, block *syntax.Block) (Owner, module.Address) {
	language := lang.Config
	if file := source.KindOf(filepath.Base(path)); file.Role == source.Declaring {
		language = file.Language
	} else if file.Role == source.Other && source.IsHCL(path) {
		language = lang.Terragrunt
	}
	kind := language.KindOf(block.Type.Name)
	owner := Owner{Kind: kind, Span: block.Span, Name: block.Type.Span}
	if n := len(block.Labels); n > 0 {
		owner.Name = block.Labels[n-1].Span
	}
	if !owner.Span.Covers(owner.Name) {
		// The blocks of a JSON array share one key.
		owner.Span.Start = min(owner.Span.Start, owner.Name.Start)
	}
	if !kind.IsNamed() || kind == module.Local || len(block.Labels) != len(language.Body.Blocks[block.Type.Name].Labels) {
		owner.Title = Header(block)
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
	s.owner, address = OwnerOf(s.file.Path, block)
	target := Target{Class: Declaration, Dir: s.dir, Address: address}
	switch {
	case s.owner.Kind == module.Local:
		for _, attribute := range block.Body.Attributes {
			s.owner = OwnerOfLocal(attribute)
			s.add(attribute.Name, Occurrence{Target: declared(s.dir, module.Local, attribute.Name.Name), Role: Declares})
			s.expr(attribute.Value)
		}
		s.inside(block, func() { s.blocks(block.Body) })
		return
	case address.Kind == module.ProviderConfig:
		s.providerBlock(block, Declares)
	case address.Kind != 0:
		name := block.Labels[len(block.Labels)-1]
		reach := name.Span
		if s.file.Dialect != syntax.JSON {
			reach = syntax.Span{Start: block.Start, End: name.End + 1}
		}
		s.add(name, Occurrence{Target: target, Role: Declares, Reach: reach})
	}
	if address.Kind == lang.StackProviderKind {
		s.add(block.Labels[0], Occurrence{Target: configuration(s.dir, address.Type, "")})
	}
	if address.Kind == module.Call {
		s.inputs(target, block.Body)
	}
	s.block(block)
}

// inputs notes the arguments of a module call that its child defines.
func (s *scanner) inputs(call Target, body *syntax.Body) {
	set := func(name syntax.Ident) {
		if s.wanted(name) {
			s.add(name, Occurrence{Target: declared(s.project.Child(call), module.Variable, name.Name), Role: Sets})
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

// inside runs a scan at the place within a block.
func (s *scanner) inside(block *syntax.Block, scan func()) {
	outer := s.place
	s.place = outer.Inside(block)
	if s.place.Def == nil && s.place.Bindings != outer.Bindings {
		s.introduce(resolve.Iterator(block))
	}
	scan()
	s.place = outer
}

func (s *scanner) block(block *syntax.Block) {
	s.inside(block, func() {
		for _, attribute := range block.Body.Attributes {
			s.argument(attribute)
		}
		s.blocks(block.Body)
	})
}

func (s *scanner) blocks(body *syntax.Body) {
	for _, block := range body.Blocks {
		if def, _ := s.place.Contents.Block(block.Type.Name); def != nil && def.Declares != 0 {
			// A check's data source is a declaration of its own.
			outer := s.owner
			s.topLevel(block)
			s.owner = outer
		} else {
			s.block(block)
		}
	}
}

func (s *scanner) argument(attribute *syntax.Attribute) {
	outer := s.place
	s.place = outer.Argument(attribute)
	defer func() { s.place = outer }()
	if s.stackArgument(attribute) {
		return
	}
	switch s.place.Arg.Use {
	case lang.Keyword, lang.Keywords, lang.OwnPaths, lang.ProviderMap, lang.Iterator:
	case lang.DependsOn:
		whole := s.wholeCalls
		for _, element := range elements(attribute.Value) {
			s.expr(s.unquote(element))
		}
		s.wholeCalls = whole
	case lang.Address:
		role := Reads
		if s.owner.Kind == module.Moved {
			role = Moved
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
