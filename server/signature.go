package server

import (
	"context"

	"go.lsp.dev/protocol"

	"tfls/server/internal/position"
)

func init() {
	register(feature{
		advertise: func(c *protocol.ServerCapabilities, _ client) {
			c.SignatureHelpProvider = &protocol.SignatureHelpOptions{TriggerCharacters: []string{"(", ","}, RetriggerCharacters: []string{")"}}
		},
		requests: requests{protocol.MethodTextDocumentSignatureHelp: handle(signatureHelp)},
	})
}

func signatureHelp(ctx context.Context, r *request, params *protocol.SignatureHelpParams) (*protocol.SignatureHelp, error) {
	path, offset := r.cursor(params.TextDocumentPositionParams)
	if _, exists := r.snapshot.Text(path); !exists {
		return nil, nil
	}
	call, err := r.snapshot.CallAt(ctx, path, offset)
	if call == nil {
		return nil, err
	}
	signature := protocol.SignatureInformation{Label: call.Signature}
	if call.Doc != "" {
		signature.Documentation = protocol.String(call.Doc)
	}
	byOffset := r.client.has("textDocument.signatureHelp.signatureInformation.parameterInformation.labelOffsetSupport")
	label := position.InEditor(call.Signature, r.encoding)
	for _, span := range call.Parameters {
		parameter := protocol.ParameterInformation{Label: protocol.String(call.Signature[span.Start:span.End])}
		if at := label.Range(span); byOffset {
			parameter.Label = protocol.ParameterInformationLabelTuple{at.Start.Character, at.End.Character}
		}
		signature.Parameters = append(signature.Parameters, parameter)
	}
	return &protocol.SignatureHelp{
		Signatures: []protocol.SignatureInformation{
			signature,
		},
		ActiveSignature: new(uint32(0)),
		ActiveParameter: protocol.NewNullable(uint32(call.Active)),
	}, nil
}
