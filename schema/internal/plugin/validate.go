package plugin

import (
	"context"

	"tfls/schema/internal/record"
)

// Diagnostic is an error or a warning about a block.
type Diagnostic struct {
	Summary, Detail string
	IsWarning       bool
	// Path has the names that lead to the argument, without indexes. It stops at the first set.
	Path []string
}

var validateMethods = map[byte][2]string{
	record.Config:      {"PrepareProviderConfig", "ValidateProviderConfig"},
	record.Resources:   {"ValidateResourceTypeConfig", "ValidateResourceConfig"},
	record.DataSources: {"ValidateDataSourceConfig", "ValidateDataResourceConfig"},
	record.Ephemerals:  {"ValidateEphemeralResourceConfig", "ValidateEphemeralResourceConfig"},
}

// Validate returns what the provider says about a block, which is given in MessagePack.
func (p *Provider) Validate(ctx context.Context, of Type, config []byte) ([]Diagnostic, error) {
	value := appendField(nil, 1, config)
	request, diagnosticsTag := appendField(appendField(nil, 1, []byte(of.Name)), 2, value), uint64(1)
	switch of.Section {
	case record.Config:
		request, diagnosticsTag = appendField(nil, 1, value), 2
	case record.Resources:
		allowWriteOnly := []byte{2<<3 | varintField, 1}
		request = appendField(request, 3, allowWriteOnly)
	}
	answer, err := p.call(ctx, validateMethods[of.Section], request)
	if err != nil {
		return nil, err
	}
	var diagnostics []Diagnostic
	for tag, entry := range answer.fields() {
		if tag == diagnosticsTag {
			diagnostics = append(diagnostics, readDiagnostic(entry.data))
		}
	}
	return diagnostics, nil
}

func readDiagnostic(encoded message) Diagnostic {
	diagnostic := Diagnostic{Summary: string(encoded.get(2).data), Detail: string(encoded.get(3).data)}
	const errorSeverity = 1
	diagnostic.IsWarning = encoded.get(1).number != errorSeverity
	for _, step := range encoded.get(4).data.fields() {
		if name := step.data.get(1).data; name != "" {
			diagnostic.Path = append(diagnostic.Path, string(name))
		}
	}
	return diagnostic
}
