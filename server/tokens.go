package server

import (
	"context"

	"go.lsp.dev/protocol"

	"tfls/analysis"
	"tfls/analysis/syntax"
)

func init() {
	register(feature{
		advertise: func(c *protocol.ServerCapabilities, client client) {
			if client.has("textDocument.semanticTokens") {
				kinds, modifiers := analysis.TokenLegend()
				c.SemanticTokensProvider = &protocol.SemanticTokensOptions{
					Legend: protocol.SemanticTokensLegend{TokenTypes: kinds, TokenModifiers: modifiers},
					Full:   protocol.Boolean(true), Range: protocol.Boolean(true),
				}
			}
		},
		requests: requests{
			protocol.MethodTextDocumentSemanticTokensFull:  handle(allTokens),
			protocol.MethodTextDocumentSemanticTokensRange: handle(tokensInRange),
		},
	})
}

func allTokens(ctx context.Context, r *request, params *protocol.SemanticTokensParams) (*protocol.SemanticTokens, error) {
	path := r.path(params.TextDocument.URI)
	return r.tokens(ctx, path, syntax.Span{End: len(r.mapper(path).Text())})
}

func tokensInRange(ctx context.Context, r *request, params *protocol.SemanticTokensRangeParams) (*protocol.SemanticTokens, error) {
	path, span := r.selection(params.TextDocument.URI, params.Range)
	return r.tokens(ctx, path, span)
}

// tokens encodes each token relative to the one before.
func (r *request) tokens(ctx context.Context, path string, span syntax.Span) (*protocol.SemanticTokens, error) {
	tokens, err := r.snapshot.Tokens(ctx, path, span)
	if err != nil {
		return nil, err
	}
	data := make([]uint32, 0, 5*len(tokens))
	var previous protocol.Position
	mapper := r.mapper(path)
	for _, token := range tokens {
		at := mapper.Range(token.Span)
		if at.Start.Line != previous.Line {
			previous.Character = 0
		}
		data = append(data, at.Start.Line-previous.Line, at.Start.Character-previous.Character,
			at.End.Character-at.Start.Character, uint32(token.Kind), uint32(token.Modifiers))
		previous = at.Start
	}
	return &protocol.SemanticTokens{Data: data}, nil
}
