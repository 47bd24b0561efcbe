package action

import (
	"fmt"
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/ide/edit"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// useSuccessor renames a deprecated or removed argument or attribute to the one beside it that replaces it.
func useSuccessor(s site, d diag.Diagnostic) []diag.Fix {
	var name syntax.Ident
	var holder *lang.Source
	var others []string
	switch node := s.Node().(type) {
	case *syntax.Attribute:
		body, _ := s.Above(1).(*syntax.Body)
		contents := s.Facts.Bodies[body]
		if contents == nil {
			return nil
		}
		name, holder = node.Name, contents.Source
		others = slices.DeleteFunc(contents.ArgNames(), func(other string) bool { return body.Attribute(other) != nil })
	case *syntax.GetAttr:
		object := s.typeOf(node.Source)
		name, holder, others = node.Name, lang.SourceOfType(object), object.FieldNames()
	}
	if holder == nil || name.Span != d.Span || astutil.TextOf(s.File, name.Span) != name.Name {
		return nil
	}
	old := holder.Member(name.Name)
	// Only a name that says the same in another order surely takes the same values.
	successor, isRespelt := enabledForm(name.Name), true
	if !slices.Contains(others, successor) || old.History().After == "" {
		successor, isRespelt = old.Replacement(), false
	}
	if !slices.Contains(others, successor) {
		return nil
	}
	return safeIf(isRespelt, offer(fmt.Sprintf("Change to %q", successor), edit.Tidy(s.File, edit.Replace(s.File, name.Span, successor))))
}

// enabledForm turns enable_x into x_enabled, as azurerm did to many names. It gives "" for any other name.
func enabledForm(name string) string {
	if feature, ok := strings.CutPrefix(name, "enable_"); ok {
		return feature + "_enabled"
	}
	return ""
}

// dropIndexOfObject removes [0] from a provider's object, which in earlier releases was a list of one.
func dropIndexOfObject(s site, d diag.Diagnostic) []diag.Fix {
	index, at := nearest[*syntax.Index](s)
	if index == nil || d.Span.Start < index.Source.Range().End {
		return nil
	}
	object := s.typeOf(index.Source)
	if source := lang.SourceOfType(object); source == nil || len(source.Path) == 0 || object.Kind() != types.Object {
		return nil
	}
	return dropIndex(at, d)
}
