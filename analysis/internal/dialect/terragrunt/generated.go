package terragrunt

import (
	"strings"

	"tfls/analysis/internal/parse"
	"tfls/analysis/syntax"
)

// Placeholder stands in generated text for an interpolation whose value is not known. As an expression its type is unknown.
const Placeholder = "tflsunknown"

// File is one that a generate block writes into a module.
type File struct {
	Name, Text string
	// Yields means that a file of the same name stays.
	Yields bool
	// Unknown means that nothing is known of its text.
	Unknown bool
}

// Reduce returns generated configuration without the strings that cannot matter to the module: those with a
// placeholder, and the settings of providers and backends. Units that differ only in these then share one check.
// It reports false if the text may declare names that it does not show.
func Reduce(name, text string) (reduced string, complete bool) {
	if strings.HasSuffix(name, ".json") {
		return text, !strings.Contains(text, Placeholder)
	}
	parsed := parse.Native(name, text, nil)
	if len(parsed.Diagnostics) > 0 {
		return "", false
	}
	r := &reducer{text: text, complete: true}
	r.body(parsed.File.Body, false)
	reduced, err := syntax.ApplyEdits(text, r.edits)
	return reduced, r.complete && err == nil
}

type reducer struct {
	text     string
	edits    []syntax.Edit
	complete bool
}

func (r *reducer) body(body *syntax.Body, isSettings bool) {
	for _, attribute := range body.Attributes {
		r.declares(attribute.Name)
		switch name := attribute.Name.Name; name {
		case "alias":
			alias, _ := syntax.StringOf(attribute.Value)
			r.declares(syntax.Ident{Name: alias})
		case "version":
			r.blankStrings(attribute.Value, false)
		default:
			r.blankStrings(attribute.Value, isSettings)
		}
	}
	for _, block := range body.Blocks {
		for _, label := range block.Labels {
			r.declares(label)
		}
		name := block.Type.Name
		r.body(block.Body, isSettings || name == "provider" || name == "backend" || name == "cloud")
	}
}

func (r *reducer) declares(name syntax.Ident) {
	r.complete = r.complete && !strings.Contains(name.Name, Placeholder)
}

// blankStrings replaces strings with the bare placeholder: all those that refer to nothing, or only those that hold it.
func (r *reducer) blankStrings(expr syntax.Expr, all bool) {
	syntax.Walk(expr, func(node syntax.Node) bool {
		_, isLiteral := node.(*syntax.Literal)
		_, isTemplate := node.(*syntax.Template)
		if !isLiteral && !isTemplate {
			return true
		}
		span := node.Range()
		if written := r.text[span.Start:span.End]; all && isLiteral && strings.HasPrefix(written, `"`) || strings.Contains(written, Placeholder) {
			r.edits = append(r.edits, syntax.Edit{Location: syntax.Location{Span: span}, Text: "(" + Placeholder + ")"})
		}
		return false
	})
}
