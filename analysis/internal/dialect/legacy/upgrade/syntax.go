package upgrade

import (
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/dialect/legacy"
	"tfls/analysis/internal/dialect/legacy/hcl1"
	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/parse"
	"tfls/analysis/syntax"
)

// ExplainSyntax replaces a modern file's syntax errors with the names of the old constructs that cause them.
func ExplainSyntax(file *syntax.File, diagnostics []diag.Diagnostic) []diag.Diagnostic {
	values := legacy.IsValues(file.Path)
	isSymptom := func(d diag.Diagnostic) bool {
		return d.Path == file.Path && (d.Code == diag.Syntax || d.Code == diag.DuplicateArgument || values && d.Code == diag.UnknownBlock)
	}
	isHCL := isNative(file) || file.Dialect == syntax.Jinja
	if !isHCL || !slices.ContainsFunc(diagnostics, isSymptom) && (values || len(file.Body.Attributes) == 0) {
		return diagnostics
	}
	old := hcl1.Parse(file.Path, file.Text, hcl1.Options{Values: values, Mixed: true})
	dated := diag.Normalize(old.Dated)
	diagnostics = slices.Clone(diagnostics)
	named := 0
	for _, region := range regions(old.File) {
		count := 0
		for count < len(dated) && dated[count].Span.Start < region.End {
			count++
		}
		own := dated[:count]
		within := func(d diag.Diagnostic) bool {
			return d.Path == file.Path && d.Span.Start >= region.Start && (d.Span.Start < region.End || region.End == len(file.Text))
		}
		refused := func(d diag.Diagnostic) bool { return d.Severity == diag.Error && within(d) }
		dated = dated[count:]
		if count == 0 || named > limit.SyntaxErrors || !slices.ContainsFunc(diagnostics, refused) {
			continue
		}
		// Once a region is known to be good 0.11, whatever else was made of its text is beside the point.
		sound := !slices.ContainsFunc(
			old.Diagnostics,
			func(d diag.Diagnostic) bool { return d.Code != diag.NotInLegacy && overlap(d.Span, region) },
		)
		diagnostics = slices.DeleteFunc(diagnostics, func(d diag.Diagnostic) bool {
			if !within(d) {
				return false
			}
			near := slices.ContainsFunc(own, func(o diag.Diagnostic) bool { return onOneLine(file.Text, o.Span, d.Span) })
			return isSymptom(d) && (sound || near) || sound && d.Severity == diag.Error && isEcho(d)
		})
		diagnostics, named = append(diagnostics, own...), named+count
	}
	return diagnostics
}

// isEcho reports whether a finding may come from what the modern parser made of old syntax.
func isEcho(d diag.Diagnostic) bool {
	return d.Code == diag.UnknownArgument || d.Code == diag.UnknownBlock || d.Code == diag.MissingArgument || d.Code == diag.InvalidLabel
}

// regions cuts a file at the start of each top-level item.
func regions(file *syntax.File) (spans []syntax.Span) {
	start := 0
	syntax.Walk(file.Body, func(node syntax.Node) bool {
		if node == file.Body {
			return true
		}
		if at := node.Range().Start; at > start {
			spans, start = append(spans, span(start, at)), at
		}
		return false
	})
	return append(spans, span(start, len(file.Text)))
}

func onOneLine(text string, a, b syntax.Span) bool {
	return !strings.Contains(text[min(a.Start, b.Start):max(a.Start, b.Start)], "\n")
}

// Respell rewrites a file that was written for 0.11 in today's syntax, with the same values.
// The faults are those that keep 0.11 from reading it; with any, the text is unchanged.
func Respell(path, text string) (respelt string, faults []diag.Diagnostic) {
	old := hcl1.Parse(path, text, hcl1.Options{Values: legacy.IsValues(path)})
	faults = slices.DeleteFunc(old.Diagnostics, func(d diag.Diagnostic) bool { return d.Code == diag.NotInLegacy })
	if len(faults) > 0 {
		return text, faults
	}
	return applyAll(text, old.Dated), nil
}

// respellBlocks rewrites blocks whose bodies were maps, and reports whether they now parse.
func respellBlocks(text string) (string, bool) {
	const path = "blocks.tf"
	text = applyAll(text, hcl1.Parse(path, text, hcl1.Options{Mixed: true}).Dated)
	return text, len(parse.Native(path, text, nil).Diagnostics) == 0
}

// IsOld reports whether 0.11 can read a file, which uses nothing that came later.
func IsOld(file *syntax.File) bool {
	return len(legacy.Parse(file.Path, file.Text, nil).Diagnostics) == 0 && !hcl1.HasDirective(file.Text)
}
