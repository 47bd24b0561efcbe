package hover

import (
	"cmp"
	"slices"

	"tfls/analysis/internal/check"
	"tfls/analysis/internal/ide/docurl"
	"tfls/analysis/internal/ide/providerdoc"
	"tfls/analysis/internal/ide/xref"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

var implicitDocs = map[string]string{
	"each":  "The element of for_each that this instance is for.",
	"count": "The place of this instance among those that count makes.",
	"self":  "The instance that this block belongs to.",

	"each.key":            "The key of this instance in for_each.",
	"each.value":          "The value of this instance in for_each.",
	"count.index":         "The number of this instance, from 0.",
	"path.module":         "The folder of this module.",
	"path.root":           "The folder of the root module.",
	"path.cwd":            "The folder in which Terraform was started.",
	"terraform.workspace": "The name of the selected workspace.",
	"terraform.applying":  "Whether this is an apply rather than a plan.",
}

func (q *describer) occurrence(m *xref.Occurrence) *Hover {
	value := q.Facts.Types[m.Expr]
	switch m.Target.Class {
	case xref.Declaration:
		return q.declaration(m, value)
	case xref.Member, xref.External:
		return q.member(m, value)
	case xref.Loop:
		value = cmp.Or(value, q.Facts.Bindings[m.Target.At])
	}
	if value == nil {
		return nil
	}
	hover := typed(m.Target.Name, value, q.isSecret())
	if m.Target.Class == xref.Implicit {
		hover.Doc = implicitDocs[m.Target.Name]
	}
	return hover
}

// declaration describes a declaration. The value is that of this reference to it, or nil.
func (q *describer) declaration(m *xref.Occurrence, value *types.Type) *Hover {
	checker, decl := q.CheckerOf(m.Target.Dir), q.project.Lookup(m.Target)
	if m.Target.Kind == module.ProviderConfig && q.project.IsDeclared(m.Target) {
		return providerHover(checker.Module, m.Target.Address)
	}
	if decl == nil {
		return nil
	}
	if decl.Kind == module.Variable {
		hover := variable(decl, checker.Variable(decl))
		hover.noteWanted(checker.Takes(decl))
		return hover
	}
	if decl.Kind == module.Check {
		return &Hover{Signature: decl.String(), Doc: lang.Module.Blocks["check"].Doc}
	}
	title := decl.String()
	if decl.Kind == module.Output && m.Expr != nil {
		title = q.title(m.Expr, title)
	}
	hover := typed(title, cmp.Or(value, checker.TypeOf(decl)), q.isSecret(), leadingNames(checker.Module, decl)...)
	switch {
	case decl.Kind == module.Output:
		hover.Doc, hover.Plain = module.StringArgument(decl.Body, "description"), true
		hover.deprecate(module.StringArgument(decl.Body, "deprecated"))
	case decl.Kind == module.Call, decl.Kind == lang.ComponentKind:
		hover.URL = docurl.Call(decl, checker.Module.Flavor)
	case decl.Kind.HasType():
		q.describeProvided(hover, checker.Module, decl)
	}
	return hover
}

func (h *Hover) deprecate(reason string) {
	h.flag(reason != "", "deprecated")
	h.note(reason)
}

func variable(decl *module.Decl, v *check.Variable) *Hover {
	hover := typed(decl.String(), v.Constraint, false)
	hover.Doc, hover.Plain = v.Description, true
	hover.flag(v.Default == nil, "required")
	hover.flag(v.Default != nil, "optional")
	hover.flag(v.Sensitive, "sensitive")
	hover.flag(v.Ephemeral, "ephemeral")
	hover.flag(!v.Nullable, "not nullable")
	hover.deprecate(v.Deprecated)
	if !declaresSecret(decl.Body) && !decl.Body.Partial {
		hover.showDefault(v.Default)
	}
	return hover
}

func (h *Hover) showDefault(value *types.Type) {
	if value == nil {
		return
	}
	if text, ok := value.ValueText(valueBytesShown); ok {
		h.Signature += "\ndefault = " + text
	}
}

func providerHover(m *module.Module, address module.Address) *Hover {
	hover := &Hover{Signature: address.String()}
	if provider := m.Providers[address.Type]; provider != nil {
		if source := provider.Request.Address; source.Namespace != "" {
			hover.Signature += ": " + source.Namespace + "/" + source.Name
		}
		hover.note(provider.Choice.Reason)
		hover.URL = docurl.Provided(provider, m.Flavor, module.ProviderConfig, "")
	}
	return hover
}

// describeProvided adds what a provider says of a declaration's type.
func (q *describer) describeProvided(h *Hover, m *module.Module, decl *module.Decl) {
	if provided := m.Provided(decl); provided != nil {
		h.Doc = provided.Doc
		h.flag(provided.Deprecated, "deprecated")
		h.noteReleases(provided.Body.Source)
		if source := provided.Body.Source; source != nil && decl.Provider != nil {
			h.preferManual(providerdoc.For(q.Snapshot, m).Summary(decl.Provider.Name, source.Kind, decl.Type))
		}
	}
	h.cite(m, decl)
}

func (q *describer) manual() providerdoc.Reader { return providerdoc.For(q.Snapshot, q.Module) }

// preferManual shows a paragraph of the provider's manual, if there is one, in place of the schema's description.
func (h *Hover) preferManual(paragraph string) { h.Doc = cmp.Or(paragraph, h.Doc) }

// noteReleases says when a provider's name came or went, and what replaces it. It follows the flags.
func (h *Hover) noteReleases(source *lang.Source) {
	if source == nil {
		return
	}
	if slices.Contains(h.Flags, "deprecated") {
		h.note(source.Advice())
	}
	h.note(source.Changes())
	h.note(source.Note)
}

// cite adds the page of a declaration's type.
func (h *Hover) cite(m *module.Module, decl *module.Decl) {
	if decl == nil || decl.Provider == nil {
		return
	}
	h.URL = docurl.Provided(decl.Provider, m.Flavor, decl.Kind, decl.Type)
}

func (q *describer) member(m *xref.Occurrence, value *types.Type) *Hover {
	field, title := m.Field(), m.Target.Name
	switch {
	case m.Role == xref.Reads:
		title = q.title(m.Expr, title)
	case field != nil:
		value = field.Type
	}
	if value == nil || value.Kind() == types.Unknown && value.Reason() == types.Failed {
		return nil
	}
	secret := q.isSecret()
	hover := typed(title, value, secret)
	if m.Target.Class == xref.External && m.Base.Class != xref.Loop {
		hover.Doc = implicitDocs[title]
	}
	if field != nil && field.About != nil {
		hover.describeField(field.About)
		if m.Role == xref.Sets && !secret {
			hover.showDefault(field.Default)
		}
		hover.Plain = field.Site.Owner != nil
		if !hover.Plain {
			q.citeHolder(hover, m)
		}
	}
	return hover
}

func (h *Hover) describeField(about *types.About) {
	h.Doc = about.Description
	h.flag(about.Required, "required")
	h.flag(about.Optional, "optional")
	h.flag(about.Computed, "computed")
	h.flag(about.WriteOnly, "write-only")
	h.flag(about.Deprecated, "deprecated")
}

// citeHolder adds the releases and page of the resource that an attribute is read from or set in.
func (q *describer) citeHolder(hover *Hover, m *xref.Occurrence) {
	label := m.Holder.Label()
	hover.preferManual(q.manual().Attribute(lang.SourceOfType(m.Holder), m.Target.Name))
	hover.noteReleases(lang.SourceOfType(m.Holder).Member(m.Target.Name))
	if !q.HasModule() {
		return
	}
	switch decls := q.Module.Decls; {
	case m.Role != xref.Reads:
		hover.cite(q.Module, q.enclosing())
	case m.Base.Kind.HasType():
		hover.cite(q.Module, q.project.Lookup(m.Base))
	case label != nil:
		// The resource came through a loop or a local value.
		if i := slices.IndexFunc(decls, func(d *module.Decl) bool {
			return d.Type == label.Name && q.Module.Provided(d) != nil && q.Module.Provided(d).Type.Label() == label
		}); i >= 0 {
			hover.cite(q.Module, decls[i])
		}
	}
}

// enclosing returns the innermost declaration that holds the cursor, in its header or its body, or nil.
func (q *describer) enclosing() *module.Decl {
	if block, ok := q.Node().(*syntax.Block); ok {
		return q.place.Inside(block).Decl
	}
	return q.place.Decl
}
