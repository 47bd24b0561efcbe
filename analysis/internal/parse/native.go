package parse

import (
	"hash/maphash"

	"tfls/analysis/internal/parse/strict"
	"tfls/analysis/syntax"
)

// Native parses a file in HCL's native syntax.
func Native(path, text string, _ *Result) *Result {
	body, fault := strict.Body(text, 0)
	if fault != nil {
		if refusal, ok := jsonInHCLFile(path, text, 0); ok {
			return refused(text, syntax.Native, refusal)
		}
		return refused(text, syntax.Native, faultAt(path, fault)[0])
	}
	for _, block := range body.Blocks {
		block.Digest = maphash.String(digestSeed, text[block.Start:block.End]) | 1
	}
	return finish(&syntax.File{Path: path, Text: text, Body: body}, nil)
}
