package server

import (
	"testing"

	"go.lsp.dev/protocol"
)

// activeParameter returns the signature at the cursor and the label of its active parameter.
func (e *editor) activeParameter() (string, protocol.ParameterInformationLabel) {
	help := call[*protocol.SignatureHelp](e, protocol.MethodTextDocumentSignatureHelp, &protocol.SignatureHelpParams{TextDocumentPositionParams: e.at()})
	if help == nil {
		return "", nil
	}
	signature := help.Signatures[0]
	if active, _ := help.ActiveParameter.Get(); int(active) < len(signature.Parameters) {
		return signature.Label, signature.Parameters[active].Label
	}
	return signature.Label, nil
}

func TestSignatureHelp(t *testing.T) {
	const aws = "terraform {\n  required_providers {\n    aws = {}\n  }\n}\n"
	for text, want := range map[string]string{
		"locals {\n  x = lookup(‸)\n}":                                      "inputMap any",
		"locals {\n  x = lookup({ a = 1, b = 2 }‸, 1)\n}":                   "inputMap any",
		"locals {\n  x = lookup({}, ‸\n}":                                   "key string",
		"locals {\n  x = lookup({}, \"a,‸b\")\n}":                           "key string",
		"locals {\n  x = lookup({}, upper(\"a\")‸)\n}":                      "key string",
		"locals {\n  x = lookup(\n    {}, # a, b\n    1,\n    ‸\n  )\n}":    "default? any",
		"locals {\n  x = upper(merge({}, {}, ‸))\n}":                        "maps ...any",
		aws + "locals {\n  x = provider::aws::arn_parse(‸)\n}":              "arn string",
		"-- main.tf.json --\n" + `{"locals": {"x": "${lookup(\"a\", ‸)}"}}`: "key string",
		"-- a.tftpl --\n${lookup(a, ‸":                                      "key string",
		"locals {\n  x = upper(1, ‸)\n}":                                    "",
		"locals {\n  x = upper(1)‸\n}":                                      "",
		"locals {\n  x = upp‸er(1)\n}":                                      "",
		"locals {\n  x = upper(nothing(‸))\n}":                              "",
	} {
		_, label := open(t, text).activeParameter()
		if got, _ := label.(protocol.String); string(got) != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestSignatureHelpWithLabelOffsets(t *testing.T) {
	e := open(t, "locals {\n  x = lookup({}, ‸)\n}", capability("textDocument.signatureHelp.signatureInformation.parameterInformation.labelOffsetSupport", true))
	signature, label := e.activeParameter()
	if at, _ := label.(protocol.ParameterInformationLabelTuple); signature[at[0]:at[1]] != "key string" {
		t.Errorf("got %v of %q", label, signature)
	}
}
