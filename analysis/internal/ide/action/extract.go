package action

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/ide/edit"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

// ExtractLocal offers to move the selected expression into a new local value.
// Asked by name with no selection, it takes the value of the argument at the cursor.
func ExtractLocal(ctx context.Context, request *Request) []Action {
	isCursor := request.Span.Start == request.Span.End
	if !request.Wants(Extract) || isCursor && !request.AsksFor(Extract) || source.IsOverride(filepath.Base(request.Path)) {
		return nil
	}
	s, ok := siteAt(ctx, request.Snapshot, request.Location)
	if !ok || !s.hasLocals() || request.Span.End > len(s.Text) {
		return nil
	}
	if attribute, at := nearest[*syntax.Attribute](s); isCursor && attribute != nil {
		s = at.down(attribute.Value)
	} else if selected := trim(s.File, request.Span); trim(s.File, s.over(selected).span()) == selected {
		s = s.over(selected)
	} else {
		return nil
	}
	if !s.canExtract() {
		return nil
	}
	name, value := s.localName(), astutil.TextOf(s.File, s.Node())
	if !s.isJSONValue() {
		value = valueIn(s.File, s.codeMovedTo(atLarge, edit.IndentUnit(s.Text)))
	}
	var changes edit.Builder
	changes.Add(s.File, s.addLocal(edit.Member{Name: name, Value: value}))
	changes.Add(s.File, s.write(fit("local."+name, s.position())))
	if edits := changes.Edits(); len(edits) > 0 && value != "" {
		return []Action{{Title: "Extract to local." + name, Kind: Extract, Change: Change{Edits: edits}}}
	}
	return nil
}

func trim(file *syntax.File, span syntax.Span) syntax.Span {
	text := astutil.TextOf(file, span)
	span.Start += len(text) - len(strings.TrimLeft(text, " \t\r\n"))
	span.End = span.Start + len(strings.TrimSpace(text))
	return span
}

// codeMovedTo is codeAt for a line with another indentation. The lines of a heredoc are its value, so they stay.
func (s site) codeMovedTo(at position, indent string) string {
	code := s.codeAt(at)
	if s.Dialect == syntax.JSON || astutil.Any(s.Node(), isHeredoc) {
		return code
	}
	old := lexical.IndentAt(s.Text, s.span().Start)
	lines := strings.Split(code, "\n")
	for i, line := range lines {
		if rest, ok := strings.CutPrefix(line, old); i > 0 && ok && !edit.IsBlank(line) {
			lines[i] = indent + rest
		}
	}
	return strings.Join(lines, "\n")
}

// canExtract reports whether the expression means the same in a local.
func (s site) canExtract() bool {
	expr := s.expr()
	if expr == nil || s.Facts.Types[expr] == nil || !s.isEvaluated() || isSplatPart(expr) || astutil.Any(expr, astutil.Is[*syntax.Bad]) {
		return false
	}
	if s.Place().Destroying {
		return false
	}
	if slices.ContainsFunc(s.Nodes, s.forbidsLocals) || s.position() == atKey && astutil.Is[*syntax.Literal](expr) {
		return false
	}
	switch expr.(type) {
	case *syntax.Name, *syntax.Text, *syntax.TemplateIf, *syntax.TemplateFor:
		return false
	case *syntax.Template:
		if astutil.Is[*syntax.TemplateIf](s.Above(1)) || astutil.Is[*syntax.TemplateFor](s.Above(1)) {
			return false
		}
	}
	return !astutil.Any(expr, s.needsThisPlace) && !astutil.Any(expr, s.mayNeedGuard())
}

// forbidsLocals reports whether a node around the site keeps a local from standing there.
func (s site) forbidsLocals(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Block:
		if node.Type.Name == "check" && s.Module.Language == lang.Deployment {
			return true // only its conditions have a plan to read
		}
		// A variable's validation must name the variable itself.
		if s.Module.Language.IsTerragrunt() {
			// Includes are evaluated before locals, and the blocks of experiments bind names of their own.
			return slices.Contains([]string{"include", "feature", "autoinclude"}, node.Type.Name) || node.Body.Block("expansion") != nil
		}
		return node == s.topBlock() && slices.Contains([]string{"variable", "terraform", "removed"}, node.Type.Name)
	case *syntax.Call:
		return node.Name.Name == "convert" && len(node.Args) == 2 && node.Args[1].Range().Covers(s.span())
	}
	return false
}

// needsThisPlace reports whether a node names something that is in scope only here.
func (s site) needsThisPlace(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Name:
		binding := s.Facts.Scopes[node].Lookup(node.Name)
		if binding == nil {
			// Terragrunt evaluates locals before it knows any dependency.
			return s.Module.Language.IsTerragrunt() && !slices.Contains([]string{"local", "values", "feature"}, node.Name)
		}
		return binding.At.Path == "" || !s.span().Covers(binding.At.Span)
	case *syntax.GetAttr:
		decl := s.Module.Lookup(s.Facts.References[node])
		// A postcondition or provisioner may name its own block, which a local could only do in a cycle.
		return decl != nil && (decl.Within != nil || decl.Kind != module.Local && decl.File.Path == s.Path && decl.Span().Covers(s.span()))
	}
	return false
}

// mayNeedGuard returns a test for the nodes that what is around the site may keep from failing. A local is always
// evaluated, so nothing that can fail leaves try, can, a loop or a condition, and no lookup leaves a block that may have no instances.
func (s site) mayNeedGuard() func(syntax.Node) bool {
	guarded, repeated := false, false
	for i, node := range s.Nodes[:len(s.Nodes)-1] {
		child := s.Nodes[i+1]
		switch node := node.(type) {
		case *syntax.Call:
			guarded = guarded || node.Name.Name == "try" || node.Name.Name == "can"
		case *syntax.Conditional:
			guarded = guarded || child != node.Condition
		case *syntax.TemplateIf:
			guarded = guarded || child != node.Condition
		case *syntax.For:
			guarded = guarded || child != node.Collection
		case *syntax.TemplateFor:
			guarded = guarded || child != node.Collection
		case *syntax.Binary:
			guarded = guarded || node.Op == "&&" || node.Op == "||"
		case *syntax.Attribute:
			repeated = repeated && (i > 3 || node.Name.Name != "count" && node.Name.Name != "for_each")
		case *syntax.Block:
			repeated = repeated || node.Type.Name == "content" || node.Body.Attribute("count") != nil ||
				node.Type.Name != "dynamic" && node.Body.Attribute("for_each") != nil
		}
	}
	return func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Index:
			return guarded || repeated
		case *syntax.GetAttr:
			// A prefix such as `var` has no type, and a resource is never null.
			from := s.Facts.Types[node.Source]
			return (guarded || repeated) && from != nil && (!from.IsNotNull() || from.Field(node.Name.Name) == nil)
		case *syntax.Call:
			return guarded || repeated && (node.Name.Name == "element" || strings.Contains(node.Name.Name, "file"))
		case *syntax.Template, *syntax.Binary, *syntax.Unary, *syntax.For, *syntax.Splat, *syntax.Conditional:
			_, constant := s.typeOf(node.(syntax.Expr)).Value()
			return guarded && !constant
		}
		return false
	}
}

// localName names a new local after the key or argument that it is in.
func (s site) localName() string {
	attribute, _ := nearest[*syntax.Attribute](s)
	base := attribute.Name.Name
	block, _ := nearest[*syntax.Block](s)
	if block != nil && len(block.Labels) > 0 && slices.Contains([]string{"value", "count", "for_each", "input"}, base) {
		base = strings.TrimSuffix(block.Labels[len(block.Labels)-1].Name+"_"+base, "_value")
	}
	for _, node := range s.Nodes {
		object, ok := node.(*syntax.Object)
		if !ok {
			continue
		}
		for _, item := range object.Items {
			if key, ok := syntax.StringOf(item.Key); ok && item.Value.Range().Covers(s.span()) && hclsyntax.ValidIdentifier(key) {
				base = strings.ToLower(key)
			}
		}
	}
	if !hclsyntax.ValidIdentifier(base) {
		base = "value"
	}
	name := base
	for n := 2; s.Module.Lookup(module.Address{Kind: module.Local, Name: name}) != nil; n++ {
		name = base + "_" + strconv.Itoa(n)
	}
	return name
}
