package action

import (
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/ide/edit"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// dropText leaves only the interpolation of a template that has one, so that it keeps its type.
// The diagnostic is on the template, or on the part that cannot be printed.
func dropText(s site, d diag.Diagnostic) []diag.Fix {
	if !astutil.Is[*syntax.Template](s.Node()) || s.span() != d.Span {
		s.Nodes = s.Nodes[:max(len(s.Nodes)-1, 1)]
	}
	template, ok := s.Node().(*syntax.Template)
	if !ok || template.Lone || astutil.Is[*syntax.TemplateIf](s.Above(1)) || astutil.Is[*syntax.TemplateFor](s.Above(1)) {
		return nil
	}
	parts := slices.DeleteFunc(slices.Clone(template.Parts), func(part syntax.Expr) bool { return astutil.Is[*syntax.Text](part) })
	if len(parts) != 1 || astutil.Is[*syntax.TemplateIf](parts[0]) || astutil.Is[*syntax.TemplateFor](parts[0]) ||
		edit.HasComment(s.File, template.Span, parts[0].Range()) {
		return nil
	}
	return offer("Drop the text around the interpolation", s.write(s.down(parts[0]).codeAt(s.position())))
}

// reshape guesses how a value of the wrong kind was meant to be used.
func reshape(s site, d diag.Diagnostic) (fixes []diag.Fix) {
	if s.expr() == nil || s.span() != d.Span {
		return nil
	}
	want, whole := s.Facts.Expected[s.expr()], s
	if want == nil {
		return nil
	}
	s = s.unwrapped()
	have := s.typeOf(s.expr())
	switch kind := have.Kind(); {
	case kind.IsSequence() && want.Kind().IsSequence():
		if elem := have.Elem(); elem != nil && elem.Kind().IsSequence() {
			fixes = offer("Flatten it with flatten()", s.wrap("flatten(", ")"))
		} else if elem != nil && elem.Field("id") != nil {
			fixes = offer("Read the ids with [*].id", s.follow("[*].id"))
		}
	case kind.IsSequence():
		if length, known := have.Length(); !known || length == 1 {
			fixes = offer("Take the only element with one()", s.wrap("one(", ")"))
		}
		if kind != types.Set {
			fixes = append(fixes, offer("Take the first element with [0]", s.follow("[0]"))...)
		}
		if want.Kind() == types.String {
			fixes = append(fixes, offer("Join the elements with commas", s.wrap(`join(",", `, ")"))...)
		}
	case want.Kind().IsSequence():
		if kind == types.Map || kind == types.Dict {
			fixes = offer("Take the values with values()", s.wrap("values(", ")"))
		}
		fixes = append(fixes, offer("Put it in a list", whole.inList())...)
	case have.Label() != nil && have.Field("json") != nil && want.Kind() == types.String:
		// A data source that renders a document has an id too, which is only a checksum.
		return offer("Read its json", s.follow(".json"))
	case have.Label() != nil && have.Field("id") != nil:
		return offer("Read its id", s.follow(".id"))
	}
	if want.Kind() == types.String && !have.Kind().IsPrimitive() {
		fixes = append(fixes, offer("Encode it with jsonencode()", s.wrap("jsonencode(", ")"))...)
	}
	return fixes
}

// dropBrackets unwraps a list that is written as the only element of another. The diagnostic is on either.
func dropBrackets(s site, d diag.Diagnostic) []diag.Fix {
	if s.expr() == nil || s.span() != d.Span {
		return nil
	}
	if !astutil.Is[*syntax.Tuple](s.Node()) || s.isOnlyElement() {
		s.Nodes = s.Nodes[:max(len(s.Nodes)-1, 1)]
	}
	tuple, ok := s.Node().(*syntax.Tuple)
	if !ok || len(tuple.Elements) != 1 || edit.HasComment(s.File, tuple.Span, tuple.Elements[0].Range()) {
		return nil
	}
	if inner := s.down(tuple.Elements[0]).unwrapped(); !inner.typeOf(inner.expr()).Kind().IsSequence() {
		return nil
	}
	return offer("Remove the brackets", edit.Replace(s.File, tuple.Span, astutil.TextOf(s.File, tuple.Elements[0])))
}

func (s site) isOnlyElement() bool {
	tuple, ok := s.Above(1).(*syntax.Tuple)
	return ok && len(tuple.Elements) == 1
}

func (s site) inList() []syntax.Edit {
	if s.isJSONValue() {
		return edit.Replace(s.File, s.span(), "["+astutil.TextOf(s.File, s.Node())+"]")
	}
	return s.wrap("[", "]")
}

func convertExplicitly(s site, _ diag.Diagnostic) []diag.Fix {
	want := s.Facts.Expected[s.expr()]
	if want == nil || !want.Kind().IsPrimitive() {
		return nil
	}
	function := "to" + want.String()
	return offer("Convert it with "+function+"()", s.unwrapped().wrap(function+"(", ")"))
}

// makeSet gives for_each a set in place of a list. A list of strings can mean nothing else.
func makeSet(s site, _ diag.Diagnostic) []diag.Fix {
	s = s.unwrapped()
	have := s.typeOf(s.expr())
	if !have.Kind().IsSequence() {
		return nil
	}
	elem := have.Elem()
	if elem == nil || elem.Kind() == types.String || elem.Kind() == types.Unknown {
		return safeIf(elem == nil || elem.Kind() == types.String, offer("Make it a set with toset()", s.wrap("toset(", ")")))
	}
	if elem.Kind().IsPrimitive() {
		return offer("Make it a set of strings", s.wrap("toset([for item in ", " : tostring(item)])"))
	}
	for _, key := range [...]string{"name", "key", "id"} {
		if elem.Field(key) != nil {
			return offer("Key the elements by "+key, s.wrap("{ for item in ", " : item."+key+" => item }"))
		}
	}
	return nil
}

// mostKeys bounds the instance keys that are offered one by one.
const mostKeys = 3

// pickElement adds what is missing between a collection and an attribute of its elements.
func pickElement(s site, d diag.Diagnostic) (fixes []diag.Fix) {
	step, ok := s.Node().(*syntax.GetAttr)
	if !ok || step.Name.Span != d.Span {
		return nil
	}
	collection, from := s.typeOf(step.Source), s.down(step.Source)
	end := syntax.Span{Start: step.Source.Range().End, End: step.Source.Range().End}
	index := func(key string) {
		fixes = append(fixes, offer("Add the index ["+key+"]", s.writeIn(end, "["+key+"]"))...)
	}
	switch kind := collection.Kind(); {
	case kind.IsSequence():
		if kind != types.Set {
			if s.isBound("count") {
				index("count.index")
			}
			index("0")
		}
		fixes = append(fixes, offer("Read it from every element with [*]", s.writeIn(end, "[*]"))...)
		if length, known := collection.Length(); !isSplatPart(step) && (!known || length <= 1) {
			fixes = append(
				fixes,
				offer(
					"Read it from the only element with one()",
					s.write(joinCode("one(", []string{from.code()}, "", "[*]."+step.Name.Name+")")),
				)...)
		}
	case kind == types.Dict && d.Code == diag.InstanceKey:
		if s.isBound("each") {
			index("each.key")
		}
		if keys := collection.FieldNames(); !collection.IsSecret() {
			for _, key := range keys[:min(len(keys), mostKeys)] {
				index(quote(key))
			}
		}
		if !isSplatPart(step) {
			fixes = append(fixes, offer("Read it from every instance with values()[*]", from.wrap("values(", ")[*]"))...)
		}
	}
	return fixes
}

// dropIndex removes the index of a block that has one instance. Only [0] surely meant that instance.
func dropIndex(s site, _ diag.Diagnostic) []diag.Fix {
	index, ok := s.Node().(*syntax.Index)
	if !ok {
		return nil
	}
	span := syntax.Span{Start: index.Source.Range().End, End: index.End}
	return safeIf(astutil.TextOf(s.File, index.Key) == "0", offer("Remove the index", s.writeIn(span, "")))
}

func splatOverValues(s site, d diag.Diagnostic) []diag.Fix {
	splat, at := nearest[*syntax.Splat](s)
	if splat == nil || splat.Each.Range() != d.Span || isSplatPart(splat.Source) {
		return nil
	}
	return offer("Apply the splat to values()", at.down(splat.Source).wrap("values(", ")"))
}

// readSet replaces an index into a set.
func readSet(s site, _ diag.Diagnostic) (fixes []diag.Fix) {
	index, ok := s.Node().(*syntax.Index)
	if !ok || s.typeOf(index.Source).Kind() != types.Set || isSplatPart(index) {
		return nil
	}
	set := s.down(index.Source)
	if astutil.TextOf(s.File, index.Key) == "0" {
		fixes = offer("Take the only element with one()", s.write(joinCode("one(", []string{set.code()}, "", ")")))
	}
	return append(fixes, offer("Make it a list with tolist()", set.wrap("tolist(", ")"))...)
}

// compareLength turns a comparison with [] or {} into a test for emptiness.
func compareLength(s site, _ diag.Diagnostic) []diag.Fix {
	comparison, at := nearest[*syntax.Binary](s)
	if comparison == nil {
		return nil
	}
	for _, sides := range [...][2]syntax.Expr{{comparison.Left, comparison.Right}, {comparison.Right, comparison.Left}} {
		value, empty := sides[0], sides[1]
		if length, known := s.typeOf(empty).
			Length(); known && length == 0 &&
			(astutil.Is[*syntax.Tuple](empty) || astutil.Is[*syntax.Object](empty)) {
			return offer("Test its length", append(at.down(value).wrap("length(", ")"), at.down(empty).write("0")...))
		}
	}
	return nil
}
