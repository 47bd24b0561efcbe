package server

import (
	"slices"
	"testing"

	"go.lsp.dev/protocol"
)

func (e *editor) completions(trigger string) *protocol.CompletionList {
	params := &protocol.CompletionParams{TextDocumentPositionParams: e.at()}
	params.Context.TriggerKind = protocol.CompletionTriggerKindInvoked
	if trigger != "" {
		params.Context = protocol.CompletionContext{TriggerKind: protocol.CompletionTriggerKindTriggerCharacter, TriggerCharacter: &trigger}
	}
	return call[*protocol.CompletionList](e, protocol.MethodTextDocumentCompletion, params)
}

func (e *editor) completion(label string) protocol.CompletionItem {
	e.t.Helper()
	items := e.completions("").Items
	i := slices.IndexFunc(items, func(item protocol.CompletionItem) bool { return item.Label == label })
	if i < 0 {
		e.t.Fatalf("%q is not among %d items", label, len(items))
	}
	return items[i]
}

const completionVariables = `
variable "a_size" { type = number }
variable "region" {
  type        = string
  description = "See [this](x)."
}
`

func TestCompletionRanksByTypeAndEditsAfterEmoji(t *testing.T) {
	e := open(t, `locals { x = "😀${var.‸}" }`+completionVariables)
	items := e.completions(".").Items
	if len(items) != 2 {
		t.Fatalf("got %d items", len(items))
	}
	first, _ := items[0].SortText.Get()
	second, _ := items[1].SortText.Get()
	if detail, _ := items[0].Detail.Get(); items[0].Label != "region" || detail != "string" || first >= second {
		t.Errorf("got %+v", items)
	}
	got := e.apply("main.tf", []protocol.TextEdit{*items[0].TextEdit.(*protocol.TextEdit)})
	if want := `locals { x = "😀${var.region}" }` + completionVariables; got != want {
		t.Errorf("got %s", got)
	}
}

func TestCompletionUsesSnippetsOnlyIfTheClientHasThem(t *testing.T) {
	const text = "resource \"aws_subn‸\"\n"
	item := open(t, text, capability(completionItem+"snippetSupport", true)).completion("aws_subnet")
	if got := item.TextEdit.(*protocol.TextEdit).NewText; got != "aws_subnet\" \"${1:name}\" {\n  vpc_id = \"${2}\"\n}" || item.InsertTextFormat != protocol.InsertTextFormatSnippet {
		t.Errorf("got %q in format %d", got, item.InsertTextFormat)
	}
	item = open(t, text).completion("aws_subnet")
	if got := item.TextEdit.(*protocol.TextEdit).NewText; got != "aws_subnet\" \"name\" {\n  vpc_id = \"\"\n}" || item.InsertTextFormat == protocol.InsertTextFormatSnippet {
		t.Errorf("got %q in format %d", got, item.InsertTextFormat)
	}
}

func TestCompletionOfResourceTypesIsCutShort(t *testing.T) {
	if list := open(t, "resource \"aws_‸\"\n").completions(""); !list.IsIncomplete || len(list.Items) != 50 {
		t.Errorf("got %d items, incomplete %v", len(list.Items), list.IsIncomplete)
	}
}

func TestCompletionDetailsComeThroughResolve(t *testing.T) {
	e := open(t, "locals { x = var.‸ }"+completionVariables, capability(completionItem+"documentationFormat", []string{"markdown"}))
	item := e.completion("region")
	resolved := call[protocol.CompletionItem](e, protocol.MethodCompletionItemResolve, &item)
	if doc, _ := resolved.Documentation.(*protocol.MarkupContent); item.Documentation != nil || doc == nil || doc.Value != `See \[this\](x).` {
		t.Errorf("got %v, then %v", item.Documentation, resolved.Documentation)
	}
	e.completions("")
	if stale := call[protocol.CompletionItem](e, protocol.MethodCompletionItemResolve, &item); stale.Label != "region" || stale.Documentation != nil {
		t.Errorf("an item of an earlier list gave %+v", stale)
	}
}

func TestQuoteDoesNotOpenExpressionCompletion(t *testing.T) {
	e := open(t, "-- main.tf.json --\n{\"variable\": {\"a\": {}}, \"locals\": {\"x\": \"‸\"}}\n")
	if typed, asked := e.completions(`"`).Items, e.completions("").Items; len(typed) > 0 || len(asked) == 0 {
		t.Errorf("got %d items after a quote, and %d on request", len(typed), len(asked))
	}
}
