package module

import (
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/syntax"
)

// override merges a block from an override file into the declaration that it names.
func (m *Module) override(decl *Decl, part Part) {
	decl.Overrides, decl.Digest = append(decl.Overrides, part), 0
	if decl.Kind == Local {
		return
	}
	if attribute := part.Block.Body.Attribute("depends_on"); attribute != nil {
		m.report(diag.InvalidOverride, part.File, attribute.Name.Span, "depends_on cannot be overridden")
	}
	conditions := part.Block.Body
	if decl.Kind.HasType() {
		conditions = &syntax.Body{}
		if lifecycle := part.Block.Body.Block("lifecycle"); lifecycle != nil {
			conditions = lifecycle.Body
		}
	}
	for _, block := range conditions.Blocks {
		if slices.Contains([]string{"precondition", "postcondition", "validation"}, block.Type.Name) && decl.Kind != ProviderConfig {
			m.report(diag.InvalidOverride, part.File, block.Type.Span, "a %s block cannot stand in an override file", block.Type.Name)
		}
	}
	if decl.origins == nil {
		decl.origins = map[syntax.Node]*syntax.File{}
	}
	decl.Body = decl.merge(decl.Body, part.Block.Body, part.File)
}

// merge replaces arguments one by one, and nested blocks by type. Only lifecycle is merged in turn.
func (d *Decl) merge(base, over *syntax.Body, file *syntax.File) *syntax.Body {
	replaced := func(name string) bool {
		return over.Attribute(name) != nil || slices.ContainsFunc(over.Blocks, func(b *syntax.Block) bool { return GeneratedType(b) == name })
	}
	merged := &syntax.Body{Span: base.Span, Partial: base.Partial || over.Partial}
	for _, attribute := range base.Attributes {
		if !replaced(attribute.Name.Name) {
			merged.Attributes = append(merged.Attributes, attribute)
		}
	}
	for _, attribute := range over.Attributes {
		merged.Attributes = append(merged.Attributes, attribute)
		d.origins[attribute] = file
	}
	for _, block := range base.Blocks {
		if !replaced(GeneratedType(block)) {
			merged.Blocks = append(merged.Blocks, block)
		}
	}
	for _, block := range over.Blocks {
		d.origins[block] = file
		if original := base.Block("lifecycle"); original != nil && block.Type.Name == "lifecycle" {
			both := *original
			both.Body = d.merge(original.Body, block.Body, file)
			block = &both
			d.origins[block] = d.FileOf(original, nil)
		}
		merged.Blocks = append(merged.Blocks, block)
	}
	return merged
}

// GeneratedType is the type of the blocks that a block stands for.
func GeneratedType(block *syntax.Block) string {
	if block.Type.Name == "dynamic" {
		return block.Label(0)
	}
	return block.Type.Name
}

// IsOverride reports whether the part stands in an override file.
func (p Part) IsOverride() bool { return overrideRank(p.File) > 0 }
