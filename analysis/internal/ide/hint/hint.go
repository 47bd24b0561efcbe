// Package hint picks the inferred types that are worth showing inside the text.
package hint

import (
	"cmp"
	"slices"

	"tfls/analysis/internal/check"
	"tfls/analysis/internal/ide/outline"
	"tfls/analysis/internal/lang"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// Level is how many hints to show.
type Level string

// The levels. Any other value counts as Quiet.
const (
	Off   Level = "off"
	Quiet Level = "quiet" // locals and outputs whose type cannot be read off their text
	All   Level = "all"   // every local and output, loop variables, and arguments that are converted
)

// Hint is a type to show after an offset. It never holds a value.
type Hint struct {
	Offset int
	Label  string
	// Detail is the type at more length, or "" if the label says it all.
	Detail string
}

const (
	longestLabel = 40
	detailFields = 30
)

// List returns the hints in a span, in order. An unknown type gets none.
func List(file *syntax.File, facts *check.Facts, span syntax.Span, level Level) []Hint {
	if level == Off {
		return nil
	}
	l := lister{file: file, facts: facts, span: span, all: level == All}
	for _, block := range file.Body.Blocks {
		for _, attribute := range block.Body.Attributes {
			if block.Type.Name == "locals" || block.Type.Name == "output" && attribute.Name.Name == "value" {
				l.declared(attribute)
			}
		}
	}
	if l.all {
		syntax.Walk(file.Root(), l.visit)
	}
	// A Jinja loop repeats its text.
	slices.SortStableFunc(l.hints, func(a, b Hint) int { return cmp.Compare(a.Offset, b.Offset) })
	return slices.CompactFunc(l.hints, func(a, b Hint) bool { return a.Offset == b.Offset })
}

type lister struct {
	file  *syntax.File
	facts *check.Facts
	span  syntax.Span
	all   bool
	hints []Hint
}

func (l *lister) declared(attribute *syntax.Attribute) {
	if l.all || !isEvident(attribute.Value) {
		end := attribute.Name.End
		if l.file.Dialect == syntax.JSON {
			end++ // the key's closing quote
		}
		l.add(end, ": ", l.facts.Types[attribute.Value])
	}
}

// isEvident reports whether an expression's text shows its kind.
func isEvident(expr syntax.Expr) bool {
	switch expr := expr.(type) {
	case *syntax.Literal, *syntax.Tuple, *syntax.Object, *syntax.Binary, *syntax.Unary:
		return true
	case *syntax.Template:
		return !expr.Lone
	case *syntax.Paren:
		return isEvident(expr.Inner)
	}
	return false
}

func (l *lister) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.For, *syntax.TemplateFor:
		for _, name := range outline.Names(node) {
			l.add(name.End, ": ", l.facts.Bindings[syntax.Location{Path: l.file.Path, Span: name.Span}])
		}
	case *syntax.Attribute:
		l.conversion(node)
	}
	return true
}

// conversion shows where Terraform silently turns one primitive into another.
func (l *lister) conversion(attribute *syntax.Attribute) {
	arg, have := l.facts.Args[attribute], l.facts.Types[attribute.Value]
	if arg == nil || arg.Use == lang.TypeExpr || have == nil || !have.Kind().IsPrimitive() || !arg.Type.Kind().IsPrimitive() ||
		have.Kind() == arg.Type.Kind() {
		return
	}
	if _, fault := types.Convert(have, arg.Type); fault == nil {
		l.add(attribute.Value.Range().End, ": "+have.Brief()+" → ", arg.Type)
	}
}

func (l *lister) add(offset int, prefix string, t *types.Type) {
	if t == nil || t.Kind() == types.Unknown || !l.span.Touches(offset) || offset > len(l.file.Text) {
		return
	}
	hint, label := Hint{Offset: offset}, t.Brief()
	if runes := []rune(label); len(runes) > longestLabel {
		label = string(runes[:longestLabel-1]) + "…"
	}
	hint.Label = prefix + label
	if kind := lang.IdentityOf(t); kind != "" {
		hint.Label += " (" + kind.Short() + ")"
	}
	if label != t.String() {
		hint.Detail = t.Pretty(detailFields)
	}
	l.hints = append(l.hints, hint)
}
