package cursor

import (
	"context"
	"slices"
	"strings"

	"tfls/analysis/internal/engine"
	"tfls/analysis/internal/lang/funcs"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

// Call is the function call whose arguments hold a cursor.
type Call struct {
	Signature, Doc string
	// Parameters are spans of Signature.
	Parameters []syntax.Span
	// Active is the parameter at the cursor. Past the last one, it is their number.
	Active int
}

// CallAt returns the innermost call of a known function around an offset, or nil.
func CallAt(ctx context.Context, snapshot *engine.Snapshot, path string, offset int) (*Call, error) {
	text, err := snapshot.View.Read(path)
	if err != nil {
		return nil, err
	}
	p, err := newProbe(ctx, snapshot, path, text, max(0, min(offset, len(text))), "", "")
	if err != nil {
		return nil, err
	}
	for _, node := range slices.Backward(p.Nodes) {
		call, ok := node.(*syntax.Call)
		if !ok || !call.Covers(p.mark) || p.mark.Start <= call.Name.End {
			continue
		}
		function := p.Facts.Calls[call]
		if function == nil {
			function = p.place.Language.Functions.Lookup(call.Name.Name)
		}
		if function == nil {
			return nil, nil
		}
		return describe(function, p.argumentIndex(call)), nil
	}
	return nil, nil
}

// argumentIndex counts the commas between a call's arguments before the cursor.
func (p *probe) argumentIndex(call *syntax.Call) (index int) {
	for _, arg := range call.Args {
		next := lexical.SkipTrivia(p.Text, arg.Range().End)
		if next < p.mark.Start && p.Text[next] == ',' {
			index++
		}
	}
	return index
}

func describe(function *funcs.Function, argument int) *Call {
	call := &Call{Signature: function.Signature(), Doc: function.Doc, Active: min(argument, len(function.Params))}
	at := len(function.Name)
	for _, label := range function.ParamLabels() {
		start := at + strings.Index(call.Signature[at:], label)
		at = start + len(label)
		call.Parameters = append(call.Parameters, syntax.Span{Start: start, End: at})
	}
	return call
}
