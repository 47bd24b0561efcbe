package server

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"

	"go.lsp.dev/protocol"

	"tfls/analysis"
	"tfls/completion"
	"tfls/server/internal/markdown"
)

func init() {
	register(feature{
		advertise: func(c *protocol.ServerCapabilities, _ client) {
			c.CompletionProvider = &protocol.CompletionOptions{TriggerCharacters: []string{".", `"`, "/", "{"}, ResolveProvider: new(true)}
		},
		requests: requests{
			protocol.MethodTextDocumentCompletion: handle(complete),
			protocol.MethodCompletionItemResolve:  handle(resolveCompletion),
		},
	})
}

const completionItem = "textDocument.completion.completionItem."

// lastCompletion keeps the latest list, whose details the client may still ask for.
type lastCompletion struct {
	mu         sync.Mutex // guards the rest
	serial     int
	candidates []completion.Candidate
}

// keep replaces the list, and returns the number that its items carry.
func (l *lastCompletion) keep(candidates []completion.Candidate) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.serial++
	l.candidates = candidates
	return l.serial
}

// find returns the candidate that an item's data names, or nil if its list is gone.
func (l *lastCompletion) find(data []byte) *completion.Candidate {
	var serial, index int
	_, err := fmt.Sscanf(string(data), `"%d:%d"`, &serial, &index)
	l.mu.Lock()
	defer l.mu.Unlock()
	if err != nil || serial != l.serial || index < 0 || index >= len(l.candidates) {
		return nil
	}
	return &l.candidates[index]
}

func complete(ctx context.Context, r *request, params *protocol.CompletionParams) (*protocol.CompletionList, error) {
	path, offset := r.cursor(params.TextDocumentPositionParams)
	result := &protocol.CompletionList{Items: []protocol.CompletionItem{}}
	text, exists := r.snapshot.Text(path)
	// Of all braces, only that of an interpolation asks for the list.
	if trigger := params.Context.TriggerCharacter; !exists ||
		trigger != nil && *trigger == "{" && !strings.HasSuffix(text[:min(offset, len(text))], "${") {
		return result, nil
	}
	list, err := completion.At(ctx, r.snapshot, path, offset)
	if err != nil {
		return nil, err
	}
	if trigger := params.Context.TriggerCharacter; trigger != nil && (*trigger == `"` || *trigger == "/") && list.OpensExpression {
		return result, nil
	}
	serial := r.server.completed.keep(list.Candidates)
	snippets, tags := r.client.has(completionItem+"snippetSupport"), r.client.lists(completionItem+"tagSupport.valueSet", 1.0)
	asIs := r.client.lists(completionItem+"insertTextModeSupport.valueSet", 1.0)
	labelDetails := r.client.has(completionItem + "labelDetailsSupport")
	allKinds := r.client.has("textDocument.completion.completionItemKind.valueSet")
	result.IsIncomplete, result.Items = list.Incomplete, make([]protocol.CompletionItem, len(list.Candidates))
	for i, c := range list.Candidates {
		edit := &protocol.TextEdit{Range: r.rangeOf(path, c.Replace), NewText: c.Insert}
		item := protocol.CompletionItem{
			Label: c.Label, Kind: completionKinds[c.Kind], TextEdit: edit,
			SortText: protocol.NewOptional(fmt.Sprintf("%04d", i)), Data: fmt.Appendf(nil, `"%d:%d"`, serial, i),
		}
		if item.Kind > protocol.CompletionItemKindReference && !allKinds {
			item.Kind = protocol.CompletionItemKindValue
		}
		if c.Detail != "" {
			item.Detail = protocol.NewOptional(c.Detail)
			if labelDetails { // VS Code shows Detail on the selected row alone
				item.LabelDetails = &protocol.CompletionItemLabelDetails{Description: new(c.Detail)}
			}
		}
		if c.Filter != c.Label {
			item.FilterText = protocol.NewOptional(c.Filter)
		}
		if snippets && c.Snippet != "" {
			edit.NewText, item.InsertTextFormat = c.Snippet, protocol.InsertTextFormatSnippet
		} else if asIs && strings.Contains(c.Insert, "\n") {
			item.InsertTextMode = protocol.InsertTextModeAsIs
		}
		if c.Deprecated && tags {
			item.Tags = []protocol.CompletionItemTag{protocol.CompletionItemTagDeprecated}
		}
		result.Items[i] = item
	}
	return result, nil
}

var completionKinds = map[analysis.OfferKind]protocol.CompletionItemKind{
	analysis.OfferKeyword:          protocol.CompletionItemKindKeyword,
	analysis.OfferConstant:         protocol.CompletionItemKindValue,
	analysis.OfferVariable:         protocol.CompletionItemKindVariable,
	analysis.OfferResource:         protocol.CompletionItemKindReference,
	analysis.OfferModule:           protocol.CompletionItemKindModule,
	analysis.OfferProvider:         protocol.CompletionItemKindModule,
	analysis.OfferAttribute:        protocol.CompletionItemKindField,
	analysis.OfferElementAttribute: protocol.CompletionItemKindField,
	analysis.OfferKey:              protocol.CompletionItemKindField,
	analysis.OfferFunction:         protocol.CompletionItemKindFunction,
	analysis.OfferTypeName:         protocol.CompletionItemKindKeyword,
	analysis.OfferArgument:         protocol.CompletionItemKindProperty,
	analysis.OfferBlock:            protocol.CompletionItemKindClass,
	analysis.OfferResourceType:     protocol.CompletionItemKindClass,
	analysis.OfferFolder:           protocol.CompletionItemKindFolder,
}

func resolveCompletion(_ context.Context, r *request, item *protocol.CompletionItem) (*protocol.CompletionItem, error) {
	c := r.server.completed.find(item.Data)
	if c == nil {
		return item, nil
	}
	isMarkdown := r.client.lists(completionItem+"documentationFormat", "markdown")
	full, doc := c.Type(), c.Doc
	if isMarkdown {
		doc = cmp.Or(markdown.Clean(c.Manual()), markdown.Escape(doc))
		if full != "" {
			full = markdown.CodeBlock("terraform", full)
		}
	} else {
		doc = cmp.Or(markdown.Plain(c.Manual()), doc)
	}
	switch text := strings.TrimSpace(doc + "\n\n" + full); {
	case text == "":
	case isMarkdown:
		item.Documentation = &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: text}
	default:
		item.Documentation = protocol.String(text)
	}
	return item, nil
}
