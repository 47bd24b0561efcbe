package nickel

import (
	"context"
	"strings"

	"tfls/analysis/internal/ide/action"
	"tfls/analysis/internal/lazy"
	"tfls/analysis/syntax"
)

var (
	// plainReference is a whole string that tf-ncl can write by joining names with dots.
	plainReference = lazy.Regexp(`^\$\{\s*([\pL_][\pL\pN_-]*(?:\.[\pL\pN_-]+|\[\d+\])+)\s*\}$`)
	pathStep       = lazy.Regexp(`[^.\[\]]+`)
	// endsValue matches what may follow a whole value, and so not a field's name, a pattern or an operand.
	endsValue    = lazy.Regexp(`^(?:\s|#[^\n]*\n)*(?:[,}\])]|in\b|else\b|\z)`)
	schemaImport = lazy.Regexp(`(?m)^[^#\n]*?\blet\s+([\w'-]+)\s*=\s*import\s+"(?:[^"\n]*/)?tf-ncl-schema\.ncl"\s+in\b`)
)

// Actions offers to turn a string that is one plain reference into a value that tf-ncl's contracts accept for any type.
func Actions(_ context.Context, request *action.Request) []action.Action {
	text, l, ok := plainLiteralAt(request.Snapshot, request.Path, request.Span.Start)
	if !ok || l.percents > 0 || !l.Covers(request.Span) || l.End == l.content.End {
		return nil
	}
	match := plainReference().FindStringSubmatch(text[l.content.Start:l.content.End])
	before := strings.TrimRight(text[:l.Start], " \t\r\n")
	if match == nil || !endsValue().MatchString(text[l.End:]) || endsWithAny(before, "++", "==", "!=", "%{") ||
		strings.HasSuffix(text[:l.Start], ".") {
		return nil
	}
	steps := `["` + strings.Join(pathStep().FindAllString(match[1], -1), `", "`) + `"]`
	// This is the record that provider_computed builds, for a file with no name for the schema.
	computed := "{ terraform_field_type = 'ProviderComputed, path = " + steps + " }"
	if schema := schemaImport().FindStringSubmatch(before); schema != nil {
		computed = schema[1] + ".TfNcl.provider_computed " + steps
		if !endsWithAny(before, "=", "[", "(", ",") {
			computed = "(" + computed + ")"
		}
	}
	edit := syntax.Edit{Location: syntax.Location{Path: request.Path, Span: l.Span}, Text: computed}
	return []action.Action{
		{Title: "Write as a tf-ncl computed reference", Kind: action.Rewrite, Change: action.Change{Edits: []syntax.Edit{edit}}},
	}
}

func endsWithAny(text string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if strings.HasSuffix(text, suffix) {
			return true
		}
	}
	return false
}
