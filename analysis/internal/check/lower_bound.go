package check

import (
	"slices"
	"strconv"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
	"tfls/schema"
)

// lowerBound finds the names that a module uses and that the lowest release it allows of one provider lacks.
type lowerBound struct {
	provider *module.Provider
	// oldest is the first built-in release from the bound on. What came after it, the bound lacks too.
	oldest *schema.Provider
	hints  []diag.Diagnostic
	hinted map[string]bool
}

// usedType is a provider's type as the oldest release has it.
type usedType struct {
	bound *lowerBound
	kind  schema.Kind
	name  string
	block *schema.Block
}

// lowerBoundHints hints at the first use of each such name.
func lowerBoundHints(m *module.Module) (hints []diag.Diagnostic) {
	bounds := map[*module.Provider]*lowerBound{}
	for _, provider := range m.Providers {
		oldest := schema.RangeOf(provider.ConstraintTexts()...).OldestBuiltIn(provider.Request.Address)
		if oldest != nil && oldest != provider.Choice.Provider && provider.Choice.Standing != schema.Far {
			bounds[provider] = &lowerBound{provider: provider, oldest: oldest, hinted: map[string]bool{}}
		}
	}
	used := map[module.Address]usedType{}
	for _, decl := range m.Decls {
		bound := bounds[decl.Provider]
		if bound == nil || m.Provided(decl) == nil {
			continue
		}
		source := m.Provided(decl).Body.Source
		t := usedType{bound, source.Kind, source.Type, bound.oldest.Block(source.Kind, source.Type)}
		if t.block == nil {
			t.hint(decl.File, decl.Block.Labels[0], nil)
			continue
		}
		used[decl.Address] = t
		t.checkBody(decl.File, decl.Block.Body, t.block, nil)
	}
	if len(used) > 0 {
		for _, file := range m.Files {
			checkReads(file, used)
		}
	}
	for _, bound := range bounds {
		hints = append(hints, bound.hints...)
	}
	return hints
}

func (t usedType) checkBody(file *syntax.File, body *syntax.Body, old *schema.Block, path []string) {
	for _, attribute := range body.Attributes {
		t.checkName(file, attribute.Name, old, path)
	}
	for _, block := range body.Blocks {
		name, content := block.Type, block
		if name.Name == "dynamic" && len(block.Labels) == 1 {
			name, content = block.Labels[0], block.Body.Block("content")
		}
		t.checkName(file, name, old, path)
		if nested := old.Blocks[name.Name]; nested != nil && content != nil {
			t.checkBody(file, content.Body, nested.Block, append(path, name.Name))
		}
	}
}

// checkReads checks the attributes that are read directly from the module's resources and data sources.
func checkReads(file *syntax.File, used map[module.Address]usedType) {
	syntax.Walk(file.Body, func(node syntax.Node) bool {
		read, ok := node.(*syntax.GetAttr)
		if !ok {
			return true
		}
		holder := read.Source
		if index, ok := holder.(*syntax.Index); ok {
			holder = index.Source
		}
		if t, ok := used[directAddress(holder)]; ok {
			t.checkName(file, read.Name, t.block, nil)
		}
		return true
	})
}

// directAddress reads `type.name` and `data.type.name`. It gives the zero address for anything else.
func directAddress(expr syntax.Expr) (address module.Address) {
	name, ok := expr.(*syntax.GetAttr)
	if !ok {
		return address
	}
	switch prefix := name.Source.(type) {
	case *syntax.Name:
		return module.Address{Kind: module.Resource, Type: prefix.Name, Name: name.Name.Name}
	case *syntax.GetAttr:
		if root, ok := prefix.Source.(*syntax.Name); ok && root.Name == "data" {
			return module.Address{Kind: module.Data, Type: prefix.Name.Name, Name: name.Name.Name}
		}
	}
	return address
}

func (t usedType) checkName(file *syntax.File, name syntax.Ident, old *schema.Block, path []string) {
	if old.Attributes[name.Name] == nil && old.Blocks[name.Name] == nil {
		t.hint(file, name, append(slices.Clip(path), name.Name))
	}
}

// hint reports a name that the oldest release lacks, if it was added later. An empty path stands for the type.
func (t usedType) hint(file *syntax.File, name syntax.Ident, path []string) {
	b := t.bound
	// Meta-arguments and mistakes are in no release.
	if !b.provider.Choice.Provider.Has(t.kind, t.name, path...) {
		return
	}
	key := strconv.Itoa(int(t.kind)) + t.name + "." + strings.Join(path, ".")
	if b.hinted[key] {
		return
	}
	b.hinted[key] = true
	history := b.oldest.History(t.kind, t.name, path...)
	if history.Before == "" || !schema.RangeOf(">= "+b.oldest.Version).Allows(history.Before) {
		return
	}
	constraint := b.provider.Constraints[0]
	hint := diag.ProviderLowerBound.At(file.Path, name.Span, "%q needs a later release of %s than %s, which the module allows",
		name.Name, b.provider.Name, history.Before)
	hint.Detail = "Release " + history.First + " has it."
	hint.Related = []diag.Related{{Location: constraint.At, Message: "the module asks for " + strconv.Quote(constraint.Text)}}
	if len(b.provider.Constraints) == 1 && strings.HasPrefix(constraint.Text, ">=") && !strings.Contains(constraint.Text, ",") {
		edit := syntax.Edit{Location: constraint.At, Text: `">= ` + history.First + `"`}
		hint.Fixes = []diag.Fix{{Title: "Require " + b.provider.Name + " " + history.First + " or later", Edits: []syntax.Edit{edit}}}
	}
	b.hints = append(b.hints, hint)
}
