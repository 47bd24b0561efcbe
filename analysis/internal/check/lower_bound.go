package check

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
	"tfls/schema"
)

// lowerBound is a provider whose lowest allowed release may lack names that the module uses.
type lowerBound struct {
	// oldest is the first built-in release from the bound on. What came after it, the bound lacks too.
	oldest, chosen *schema.Provider
}

// lowerBounds is a module's bounds by local name, and which of its top-level blocks use no name that they lack.
type lowerBounds struct {
	bounds map[string]lowerBound
	clean  map[uint64]bool // by digest, so that the next check passes over them
}

// boundChecker looks for such names in one module.
type boundChecker struct {
	lowerBounds
	module *module.Module
	hints  []diag.Diagnostic
	hinted map[string]bool
	// lacking counts the names found so far, hinted at or not.
	lacking int
}

// usedType is a provider's type as the oldest release has it.
type usedType struct {
	*boundChecker
	provider *module.Provider
	kind     schema.Kind
	name     string
	block    *schema.Block
}

// lowerBoundHints hints at the first use of each such name. Previous may be nil.
func lowerBoundHints(result, previous *Result) []diag.Diagnostic {
	m := result.Module
	b := &boundChecker{lowerBounds: lowerBounds{map[string]lowerBound{}, map[uint64]bool{}}, module: m, hinted: map[string]bool{}}
	for name, provider := range m.Providers {
		oldest := schema.RangeOf(provider.ConstraintTexts()...).OldestBuiltIn(provider.Request.Address)
		if oldest != nil && oldest != provider.Choice.Provider && provider.Choice.Standing != schema.Far {
			b.bounds[name] = lowerBound{oldest, provider.Choice.Provider}
		}
	}
	if len(b.bounds) == 0 {
		return nil
	}
	var wasClean map[uint64]bool
	if previous != nil && maps.Equal(previous.lowerBounds.bounds, b.bounds) {
		wasClean = previous.lowerBounds.clean
	}
	for _, file := range m.Files {
		for _, block := range file.Body.Blocks {
			lacking := b.lacking
			if !wasClean[block.Digest] {
				b.checkBlock(file, block)
				b.checkReads(file, block)
			}
			if b.lacking == lacking && block.Digest != 0 {
				b.clean[block.Digest] = true
			}
		}
	}
	result.lowerBounds = b.lowerBounds
	return b.hints
}

// typeOf fails unless the provider with a local name has a bound.
func (b *boundChecker) typeOf(providerName string, kind schema.Kind, name string) (usedType, bool) {
	bound, ok := b.bounds[providerName]
	if !ok {
		return usedType{}, false
	}
	return usedType{b, b.module.Providers[providerName], kind, name, bound.oldest.Block(kind, name)}, true
}

func (b *boundChecker) checkBlock(file *syntax.File, block *syntax.Block) {
	def := lang.Module.Blocks[block.Type.Name]
	if def == nil || !def.Provided || len(block.Labels) == 0 {
		return
	}
	providerName, typeName := module.ProviderName(block.Label(0), block.Body), block.Label(0)
	if def.Section == schema.Config {
		providerName, typeName = typeName, ""
	}
	switch t, ok := b.typeOf(providerName, def.Section, typeName); {
	case !ok:
	case t.block == nil:
		t.hint(file, block.Labels[0], nil)
	default:
		t.checkBody(file, block.Body, t.block, nil)
	}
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
func (b *boundChecker) checkReads(file *syntax.File, block *syntax.Block) {
	syntax.Walk(block.Body, func(node syntax.Node) bool {
		read, ok := node.(*syntax.GetAttr)
		if !ok {
			return true
		}
		holder := read.Source
		if index, ok := holder.(*syntax.Index); ok {
			holder = index.Source
		}
		kind, typeName := typeNamedBy(holder)
		if t, ok := b.typeOf(module.ImpliedProvider(typeName), kind, typeName); ok && t.block != nil {
			t.checkName(file, read.Name, t.block, nil)
		}
		return true
	})
}

// typeNamedBy reads `type.name` and `data.type.name`. It gives no name for anything else.
func typeNamedBy(expr syntax.Expr) (kind schema.Kind, typeName string) {
	name, ok := expr.(*syntax.GetAttr)
	if !ok {
		return kind, ""
	}
	switch prefix := name.Source.(type) {
	case *syntax.Name:
		return schema.Resource, prefix.Name
	case *syntax.GetAttr:
		if root, ok := prefix.Source.(*syntax.Name); ok && root.Name == "data" {
			return schema.DataSource, prefix.Name.Name
		}
	}
	return kind, ""
}

func (t usedType) checkName(file *syntax.File, name syntax.Ident, old *schema.Block, path []string) {
	if old.Attributes[name.Name] == nil && old.Blocks[name.Name] == nil {
		t.hint(file, name, append(slices.Clip(path), name.Name))
	}
}

// hint reports a name that the oldest release lacks, if it was added later. An empty path stands for the type.
func (t usedType) hint(file *syntax.File, name syntax.Ident, path []string) {
	oldest := t.bounds[t.provider.Name].oldest
	// Meta-arguments and mistakes are in no release.
	if !t.provider.Choice.Provider.Has(t.kind, t.name, path...) {
		return
	}
	t.lacking++
	key := strconv.Itoa(int(t.kind)) + t.name + "." + strings.Join(path, ".")
	if t.hinted[key] {
		return
	}
	t.hinted[key] = true
	history := oldest.History(t.kind, t.name, path...)
	if history.Before == "" || !schema.RangeOf(">= "+oldest.Version).Allows(history.Before) {
		return
	}
	constraint := t.provider.Constraints[0]
	hint := diag.ProviderLowerBound.At(file.Path, name.Span, "%q needs a later release of %s than %s, which the module allows",
		name.Name, t.provider.Name, history.Before)
	hint.Detail = "Release " + history.First + " has it."
	hint.Related = []diag.Related{{Location: constraint.At, Message: "the module asks for " + strconv.Quote(constraint.Text)}}
	if len(t.provider.Constraints) == 1 && strings.HasPrefix(constraint.Text, ">=") && !strings.Contains(constraint.Text, ",") {
		edit := syntax.Edit{Location: constraint.At, Text: `">= ` + history.First + `"`}
		hint.Fixes = []diag.Fix{{Title: "Require " + t.provider.Name + " " + history.First + " or later", Edits: []syntax.Edit{edit}}}
	}
	t.hints = append(t.hints, hint)
}
