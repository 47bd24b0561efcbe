package navigate

import (
	"slices"

	"tfls/analysis/internal/dialect/pulumi"
)

// The functions here answer for Pulumi's files. A nil program is that of a file which belongs to none.

// PulumiDefinitions is Definitions for a program.
func PulumiDefinitions(program *pulumi.Program, path string, offset int) (found []Definition) {
	if program == nil {
		return nil
	}
	origin, places := program.Definition(path, offset)
	for _, place := range places {
		definition := Definition{Location: place, Whole: place.Span, Origin: origin}
		for _, symbol := range program.Symbols(place.Path) {
			if symbol.Head.Covers(place.Span) {
				definition.Whole = symbol.Span
			}
		}
		found = append(found, definition)
	}
	return found
}

// PulumiReferences is References for a program.
func PulumiReferences(program *pulumi.Program, path string, offset int) (found []Reference) {
	if program == nil {
		return nil
	}
	_, declarations := program.Definition(path, offset)
	all, uses := program.References(path, offset, true), program.References(path, offset, false)
	for i, place := range all {
		declares := slices.Contains(declarations, place)
		found = append(found, Reference{Location: place, Declares: declares, Sets: !declares && i < len(all)-len(uses)})
	}
	return inOrder(found)
}

var pulumiSymbolKinds = map[string]SymbolKind{
	"config": VariableSymbol, "variables": LocalSymbol, "resources": ResourceSymbol, "outputs": OutputSymbol,
}

// PulumiOutline is Outline for a program.
func PulumiOutline(program *pulumi.Program, path string) (symbols []Symbol) {
	if program == nil {
		return nil
	}
	for _, s := range program.Symbols(path) {
		symbols = append(symbols, Symbol{Name: s.Name, Kind: pulumiSymbolKinds[s.Section], Path: path, Span: s.Span, Head: s.Head})
	}
	return tidy(symbols)
}
