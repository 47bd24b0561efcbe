package server

import (
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"tfls/analysis"
	"tfls/server/internal/position"
)

// nestedSymbols encodes a list of protocol.DocumentSymbol. An editor asks for thousands
// after each keystroke, and the library takes ten times as long over them.
func nestedSymbols(symbols []analysis.Symbol, mapper *position.Mapper) jsonrpc2.RawMessage {
	return appendSymbols(make([]byte, 0, encodedSize(symbols)), symbols, mapper)
}

// encodedSize is a guess that is seldom too low.
func encodedSize(symbols []analysis.Symbol) int {
	const perSymbol, perList = 192, 14
	size := perList
	for i := range symbols {
		size += perSymbol + len(symbols[i].Name)
		if len(symbols[i].Children) > 0 {
			size += encodedSize(symbols[i].Children)
		}
	}
	return size
}

func appendSymbols(text []byte, symbols []analysis.Symbol, mapper *position.Mapper) []byte {
	text = append(text, '[')
	for i := range symbols {
		symbol := &symbols[i]
		if i > 0 {
			text = append(text, ',')
		}
		text, _ = jsontext.AppendQuote(append(text, `{"name":`...), symbol.Name) // it replaces a byte that is not UTF-8
		text = appendNumber(text, `,"kind":`, uint32(symbolKinds[symbol.Kind]))
		text = appendRange(append(text, `,"range":`...), mapper.Range(symbol.Span))
		text = appendRange(append(text, `,"selectionRange":`...), mapper.Range(symbol.Head))
		if len(symbol.Children) > 0 {
			text = appendSymbols(append(text, `,"children":`...), symbol.Children, mapper)
		}
		text = append(text, '}')
	}
	return append(text, ']')
}

func appendRange(text []byte, r protocol.Range) []byte {
	text = appendNumber(text, `{"start":{"line":`, r.Start.Line)
	text = appendNumber(text, `,"character":`, r.Start.Character)
	text = appendNumber(text, `},"end":{"line":`, r.End.Line)
	text = appendNumber(text, `,"character":`, r.End.Character)
	return append(text, "}}"...)
}

func appendNumber(text []byte, before string, number uint32) []byte {
	return strconv.AppendUint(append(text, before...), uint64(number), 10)
}
