package check

import (
	"strings"

	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

func unknownPieces() []string { return []string{"", ""} }

// appendPieces continues one string's pieces with another's.
func appendPieces(pieces []string, more ...string) []string {
	pieces[len(pieces)-1] += more[0]
	return append(pieces, more[1:]...)
}

// knownPieces returns the constant text of a string, in pieces between which unknown text stands.
func (c *bodyChecker) knownPieces(expr syntax.Expr, hops int) []string {
	if text, ok := expr.(*syntax.Text); ok {
		return []string{text.Value}
	}
	if template, ok := unwrap(expr).(*syntax.Template); ok {
		pieces := []string{""}
		for _, part := range template.Parts {
			pieces = appendPieces(pieces, c.knownPieces(part, hops)...)
		}
		return pieces
	}
	if text, ok := syntax.StringOf(unwrap(expr)); ok {
		return []string{text}
	}
	if call, ok := unwrap(expr).(*syntax.Call); ok && len(call.Args) > 0 && !call.Expand {
		return c.piecesOfCall(call, hops)
	}
	// Only a reference is typed again. Anything else may be costly, and is hardly ever constant.
	r, rest := c.scope.ResolveExpr(unwrap(expr))
	if r.Root == nil {
		return unknownPieces()
	}
	value := c.peek(expr)
	if text, known := constantText(value, types.AnyString); known {
		return []string{text}
	}
	if r.Decl != nil && r.Decl.Kind == module.Local && len(rest) == 0 && value.Kind() == types.String && hops < maxLocalHops {
		// The local's text can change while its type does not.
		c.unit.readsText = true
		outer := c.place
		defer func() { c.place = outer }()
		c.scope.Bindings = nil
		return c.knownPieces(r.Decl.Final().Attribute.Value, hops+1)
	}
	return unknownPieces()
}

// piecesOfCall is knownPieces for the functions that names are commonly built with.
func (c *bodyChecker) piecesOfCall(call *syntax.Call, hops int) []string {
	first, isWritten := syntax.StringOf(call.Args[0])
	switch name := call.Name.Name; {
	case name == "lower":
		pieces := c.knownPieces(call.Args[0], hops)
		for i, piece := range pieces {
			pieces[i] = strings.ToLower(piece)
		}
		return pieces
	case name == "format" && isWritten:
		return c.piecesOfFormat(first, call.Args[1:], hops)
	case name == "join" && isWritten && len(call.Args) == 2:
		list, ok := unwrap(call.Args[1]).(*syntax.Tuple)
		if !ok {
			break
		}
		pieces := []string{""}
		for i, element := range list.Elements {
			if i > 0 {
				pieces = appendPieces(pieces, first)
			}
			pieces = appendPieces(pieces, c.knownPieces(element, hops)...)
		}
		return pieces
	}
	return unknownPieces()
}

// piecesOfFormat reads a format up to its first verb that is not a plain %s or %d.
func (c *bodyChecker) piecesOfFormat(format string, args []syntax.Expr, hops int) []string {
	pieces := []string{""}
	for {
		text, rest, hasVerb := strings.Cut(format, "%")
		pieces = appendPieces(pieces, text)
		switch {
		case !hasVerb:
			return pieces
		case len(args) > 0 && strings.HasPrefix(rest, "s"):
			pieces = appendPieces(pieces, c.knownPieces(args[0], hops)...)
		case len(args) > 0 && strings.HasPrefix(rest, "d"):
			pieces = append(pieces, "")
		default:
			return append(pieces, "")
		}
		format, args = rest[1:], args[1:]
	}
}
