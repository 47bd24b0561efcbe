package navigate

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/internal/engine"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/ide/xref"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
)

// SymbolKind is what a symbol is, in terms that every dialect shares.
type SymbolKind uint8

// The kinds.
const (
	BlockSymbol SymbolKind = iota
	ArgumentSymbol
	VariableSymbol
	LocalSymbol
	OutputSymbol
	ModuleSymbol
	ResourceSymbol
	DataSymbol
	ProviderSymbol
)

var symbolKinds = map[module.Kind]SymbolKind{
	module.Variable: VariableSymbol, module.Local: LocalSymbol, module.Output: OutputSymbol, module.Call: ModuleSymbol,
	module.Resource: ResourceSymbol, module.Ephemeral: ResourceSymbol, module.Action: ResourceSymbol,
	module.Data: DataSymbol, module.ProviderConfig: ProviderSymbol, lang.ListKind: DataSymbol,
	lang.ComponentKind: ModuleSymbol, lang.EmbeddedStackKind: ModuleSymbol, lang.DeploymentKind: ModuleSymbol,
	lang.StackProviderKind: ProviderSymbol, lang.StoreKind: DataSymbol, lang.UpstreamInputKind: DataSymbol, lang.PublishOutputKind: OutputSymbol,
}

func kindOf(kind module.Kind) SymbolKind { return symbolKinds[kind] }

// Symbol is an entry of an outline.
type Symbol struct {
	Name string
	Kind SymbolKind
	Path string
	// Span is all of it, and covers Head, its name.
	Span, Head syntax.Span
	Children   []Symbol
}

// Outline returns a file's blocks and arguments, nested and in order.
func Outline(ctx context.Context, snapshot *engine.Snapshot, path string) ([]Symbol, error) {
	file := snapshot.Parse(path).File
	if source.KindOf(filepath.Base(path)).Role == source.Config {
		// Its module knows how a JSON file's blocks nest, and renders a template.
		file = xref.NewProject(ctx, snapshot).Open(path).File
	}
	body := file.Body
	if len(file.Text) > limit.LargeFile {
		body = topLevel(body)
	}
	symbols := outline(path, body, ArgumentSymbol, true)
	return symbols, ctx.Err()
}

// topLevel returns the first arguments and blocks of a body, emptied.
func topLevel(body *syntax.Body) *syntax.Body {
	top := &syntax.Body{}
	for _, attribute := range body.Attributes[:min(len(body.Attributes), limit.LargeOutline)] {
		emptied := *attribute
		emptied.Value = &syntax.Bad{Span: attribute.Value.Range()}
		top.Attributes = append(top.Attributes, &emptied)
	}
	for _, block := range body.Blocks[:min(len(body.Blocks), limit.LargeOutline)] {
		emptied := *block
		emptied.Body = &syntax.Body{Span: block.Body.Span}
		top.Blocks = append(top.Blocks, &emptied)
	}
	return top
}

func outline(path string, body *syntax.Body, arguments SymbolKind, top bool) []Symbol {
	symbols := slices.Grow([]Symbol(nil), len(body.Attributes)+len(body.Blocks))
	for _, attribute := range body.Attributes {
		symbols = append(symbols, entry(path, attribute.Name, arguments, attribute.Value))
	}
	for _, block := range body.Blocks {
		owner, _ := xref.OwnerOf(path, block)
		symbol, inner := Symbol{Name: xref.Header(block), Path: path, Span: owner.Span, Head: owner.Name}, ArgumentSymbol
		if top && owner.Kind == module.Local {
			inner = LocalSymbol
		} else if top {
			symbol.Kind = kindOf(owner.Kind)
		}
		symbol.Children = outline(path, block.Body, inner, false)
		symbols = append(symbols, symbol)
	}
	return tidy(symbols)
}

func entry(path string, name syntax.Ident, kind SymbolKind, value syntax.Expr) Symbol {
	symbol := Symbol{Name: name.Name, Kind: kind, Path: path, Head: name.Span}
	symbol.Span = syntax.Span{Start: name.Start, End: max(name.End, value.Range().End)}
	if object, ok := value.(*syntax.Object); ok {
		symbol.Children = slices.Grow(symbol.Children, len(object.Items))
		for _, item := range object.Items {
			key, _ := syntax.StringOf(item.Key)
			symbol.Children = append(symbol.Children, entry(path, syntax.Ident{Span: item.Key.Range(), Name: key}, ArgumentSymbol, item.Value))
		}
	}
	symbol.Children = tidy(symbol.Children)
	return symbol
}

// tidy orders symbols, and drops those that editors refuse: one without a name, or a repeat from a template's loop.
func tidy(symbols []Symbol) []Symbol {
	if len(symbols) == 0 {
		return nil
	}
	symbols = slices.DeleteFunc(symbols, func(s Symbol) bool { return strings.TrimSpace(s.Name) == "" || !s.Span.Covers(s.Head) })
	slices.SortStableFunc(symbols, func(a, b Symbol) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	return slices.CompactFunc(symbols, func(a, b Symbol) bool { return a.Span == b.Span && a.Name == b.Name })
}

// searchResults is the most symbols that a search returns.
const searchResults = 200

// Search finds the declarations in the project and in some more folders whose address holds every word
// of a query, best first. If none does, the letters of a word may stand apart.
func Search(ctx context.Context, snapshot *engine.Snapshot, query string, dirs []string) ([]Symbol, error) {
	if snapshot.Index != nil {
		dirs = slices.Concat(dirs, snapshot.Index.Dirs)
	}
	dirs = slices.Compact(slices.Sorted(slices.Values(dirs)))
	words := strings.FieldsFunc(strings.ToLower(query), func(r rune) bool { return strings.ContainsRune(" \t.\"", r) })
	found := search(ctx, snapshot, dirs, words, strings.Contains)
	if len(found) == 0 && len(words) > 0 {
		found = search(ctx, snapshot, dirs, words, hasInOrder)
	}
	if len(words) > 0 {
		last := words[len(words)-1]
		slices.SortStableFunc(found, func(a, b Symbol) int { return cmp.Compare(rank(a.Name, last), rank(b.Name, last)) })
	}
	return found[:min(len(found), searchResults)], ctx.Err()
}

func search(ctx context.Context, snapshot *engine.Snapshot, dirs, words []string, has func(text, word string) bool) (found []Symbol) {
	matches := func(text string) bool {
		text = strings.ToLower(text)
		return !slices.ContainsFunc(words, func(word string) bool { return !has(text, word) })
	}
	for _, dir := range dirs {
		if ctx.Err() != nil || len(words) == 0 && len(found) >= searchResults {
			break
		}
		names, _ := snapshot.View.List(dir) // checking the folder reports what cannot be read
		for _, name := range names {
			path, role := filepath.Join(dir, name), source.KindOf(name).Role
			if source.IsPulumi(name) {
				symbols := PulumiOutline(snapshot.PulumiOf(path), path)
				found = append(found, slices.DeleteFunc(symbols, func(s Symbol) bool { return !matches(s.Name) })...)
			}
			if role != source.Config && role != source.Test && role != source.Declaring {
				continue
			}
			// Reading a file costs far less than parsing it.
			if text, _ := snapshot.View.Read(path); !matches(text) {
				continue
			}
			for _, block := range snapshot.Parse(path).File.Body.Blocks {
				for _, owner := range ownersIn(path, block) {
					if matches(owner.Title + " " + block.Type.Name) {
						found = append(found, symbolOf(path, owner))
					}
				}
			}
		}
	}
	return found
}

func ownersIn(path string, block *syntax.Block) (owners []xref.Owner) {
	owner, _ := xref.OwnerOf(path, block)
	if owner.Kind == module.Local {
		for _, attribute := range block.Body.Attributes {
			owners = append(owners, xref.OwnerOfLocal(attribute))
		}
	} else if len(block.Labels) > 0 {
		owners = append(owners, owner)
	}
	return owners
}

func hasInOrder(text, letters string) bool {
	for _, letter := range letters {
		var found bool
		_, text, found = strings.Cut(text, string(letter))
		if !found {
			return false
		}
	}
	return true
}

func rank(address, word string) int {
	switch name := strings.ToLower(address[strings.LastIndexByte(address, '.')+1:]); {
	case name == word:
		return 0
	case strings.HasPrefix(name, word):
		return 1
	case strings.Contains(name, word):
		return 2
	}
	return 3
}
