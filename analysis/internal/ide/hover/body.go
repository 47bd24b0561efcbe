package hover

import (
	"fmt"
	"slices"

	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// header describes a block's type, or a label that is not the block's own name.
func (q *describer) header(block *syntax.Block) *Hover {
	word, isLabel := block.Type, false
	if i := slices.IndexFunc(block.Labels, func(label syntax.Ident) bool { return label.Touches(q.offset) }); i >= 0 {
		word, isLabel = block.Labels[i], true
	}
	if !word.Touches(q.offset) {
		return nil
	}
	decl, name := q.enclosing(), block.Type.Name
	if isLabel && decl != nil && decl.Kind.HasType() && word.Name == decl.Type && block.Type.Name == decl.Block.Type.Name {
		hover := &Hover{Signature: word.Name}
		if provided := q.Module.Provided(decl); provided != nil {
			hover = typed(word.Name, provided.Type, false, leadingNames(q.Module, decl)...)
		} else if decl.Provider != nil {
			hover.note(decl.Provider.Choice.Reason)
		}
		hover.Span = word.Span
		q.describeProvided(hover, q.Module, decl)
		return hover
	}
	if name == "dynamic" && !isLabel {
		return &Hover{Span: word.Span, Signature: "dynamic block", Doc: "Generates one nested block for each element of for_each."}
	} else if name == "dynamic" {
		name = word.Name
	}
	def, definer := q.place.Contents.Block(name)
	if def == nil {
		return nil
	}
	hover := &Hover{Span: word.Span, Signature: name + " block", Doc: def.Doc}
	hover.flag(def.Min > 0, "required")
	hover.flag(def.Max > 0, fmt.Sprintf("at most %d", def.Max))
	hover.flag(def.Deprecated, "deprecated")
	q.noteRules(hover, name)
	q.citeMember(hover, definer, name, decl)
	return hover
}

// noteValueRule adds what a provider allows for the argument or input whose name is at the cursor.
func (q *describer) noteValueRule(hover *Hover) {
	if _, isArgument := q.Node().(*syntax.Attribute); isArgument {
		hover.noteWanted(q.Facts.TakesAt(q.Checker, q.Nodes, nil))
		ruled := q.Facts.RuledAt(q.Checker, q.Nodes, nil)
		hover.Notes = append(hover.Notes, ruled.Rule.Sentences(ruled.IsNumber)...)
	}
}

// noteRules adds the limits and relations that a provider gives an argument or block.
func (q *describer) noteRules(hover *Hover, name string) {
	hover.Notes = append(hover.Notes, q.Facts.RulesAt(q.Nodes).Sentences(name)...)
}

// citeMember adds the releases and page of an argument or block, if a provider defines it.
func (q *describer) citeMember(hover *Hover, definer *lang.Body, name string, decl *module.Decl) {
	if definer != nil && definer.Source != nil && definer.Base == nil {
		hover.preferManual(q.manual().Argument(definer.Source, q.Nodes, name))
		hover.noteReleases(definer.Source.Member(name))
		hover.cite(q.Module, decl)
	}
}

func (q *describer) argument(attribute *syntax.Attribute) *Hover {
	if !attribute.Name.Touches(q.offset) {
		return nil
	}
	name := attribute.Name.Name
	arg, definer := q.place.Contents.Arg(name)
	if arg == nil {
		// Without a schema, all that is known is the type of what it is given.
		if value := q.Facts.Types[attribute.Value]; value != nil && value.Kind() != types.Unknown {
			hover := typed(name, value.Widen(), q.isSecret())
			hover.Span = attribute.Name.Span
			return hover
		}
		return nil
	}
	shown := arg.Type
	if value := q.Facts.Types[attribute.Value]; shown == types.Any && value != nil {
		shown = value
	} else if shown == types.Any && arg.Use != lang.Value {
		shown = nil // it is read as syntax, and has no type
	}
	hover := typed(name, shown, q.isSecret())
	hover.Span, hover.Doc = attribute.Name.Span, arg.Doc
	hover.flag(arg.Required, "required")
	hover.flag(!arg.Required && !arg.ReadOnly, "optional")
	hover.flag(arg.ReadOnly, "read-only")
	hover.flag(arg.Sensitive, "sensitive")
	hover.flag(arg.TakesEphemeral && definer.Source != nil && definer.Base == nil, "write-only")
	hover.deprecate(arg.Deprecated)
	q.noteValueRule(hover)
	q.noteRules(hover, name)
	q.citeMember(hover, definer, name, q.enclosing())
	return hover
}
