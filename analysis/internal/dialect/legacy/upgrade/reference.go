package upgrade

import (
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
)

// resource returns the resource or data source that an expression names as a whole, or nil.
func (f *finder) resource(expr syntax.Expr) *module.Decl {
	if decl := f.module.Lookup(
		addressOf(expr),
	); decl != nil && decl.Kind.HasType() && !decl.Body.Partial &&
		decl.Body.Attribute("for_each") == nil {
		return decl
	}
	return nil
}

func hasCount(decl *module.Decl) bool { return decl.Body != nil && decl.Body.Attribute("count") != nil }

func (f *finder) attributeRead(read *syntax.GetAttr) {
	switch decl, whole := f.resource(read.Source), f.text(read); {
	case whole == "terraform.env":
		f.add(read.Span, "Write terraform.workspace", "terraform.env is Terraform 0.11's name for terraform.workspace").
			shownBy(diag.UnknownAttribute).replace(read.Name.Span, "workspace")
	case whole == "count.index" && f.old && !hasCount(f.decl):
		f.add(read.Span, "Write 0", "count.index with no count was 0 only in Terraform 0.11").replace(read.Span, "0")
	case whole == "count.index" && f.decl.Kind.HasType() && !hasCount(f.decl) && f.decl.Body.Attribute("for_each") == nil:
		// It is as likely that count was forgotten.
		f.add(read.Span, "Write 0", "count.index with no count was 0 only in Terraform 0.11").shownBy(diag.InvalidReference).
			advise("It is available only in a block that has count.").replace(read.Span, "0").Fixes[0].Safe = false
	case decl != nil && read.Name.Name == "count" && f.facts.Types[read.Source] != nil && f.facts.Types[read.Source].Field("count") == nil:
		c := f.add(read.Span, "Count the instances", "%s is Terraform 0.11's way to count instances", whole).
			shownBy(diag.InstanceKey, diag.UnknownAttribute)
		if hasCount(decl) {
			c.advise("Write length("+f.text(read.Source)+").").replace(read.Span, "length("+f.text(read.Source)+")")
		} else {
			c.advise("The block has no count, so this was 1.").replace(read.Span, "1")
		}
	case decl != nil && hasCount(decl) && f.old:
		f.add(read.Span, "Read the first instance", "only Terraform 0.11 read the one instance of a block that has count").
			insert(read.Source.Range().End, "[0]")
	default:
		instance := read.Source
		if index, ok := instance.(*syntax.Index); ok {
			instance = index.Source
		}
		f.remoteState(instance, read)
	}
}

func (f *finder) instanceIndex(index *syntax.Index) {
	key := span(index.Source.Range().End, index.End)
	if decl := f.resource(index.Source); decl != nil && !hasCount(decl) && f.text(key) == ".0" {
		f.add(key, "Remove the index", "%s has no count; only Terraform 0.11 let .0 read it", decl.Address).
			shownBy(diag.InstanceKey).
			replace(key, "")
	}
}

func (f *finder) remoteStates(splat *syntax.Splat) {
	if _, steps := resolve.Chain(splat.Each, nil); len(steps) > 0 && astutil.Is[*syntax.GetAttr](steps[0]) {
		f.remoteState(splat.Source, steps[0].(*syntax.GetAttr))
	}
}

var remoteStateAttributes = []string{"", "outputs", "backend", "config", "defaults", "workspace"}

func (f *finder) remoteState(instance syntax.Expr, read *syntax.GetAttr) {
	name := read.Name
	if decl := f.resource(
		instance,
	); decl == nil || decl.Type != "terraform_remote_state" ||
		slices.Contains(remoteStateAttributes, name.Name) {
		return
	}
	if f.old || diag.Nearest(name.Name, remoteStateAttributes) == "" {
		f.add(name.Span, "Read it from outputs", "only Terraform 0.11 read the output %q straight from a remote state", name.Name).
			shownBy(diag.UnknownAttribute).advise("Write .outputs."+name.Name+".").insert(name.Start, "outputs.")
	}
}
