package convert

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
)

// guessBlocks marks the keys that no schema knows and that are better read
// as blocks. It reports whether it found any, so that the file is read again.
func guessBlocks(body *syntax.Body, in scope) (found bool) {
	uses := map[string]int{}
	for _, block := range body.Blocks {
		uses[module.GeneratedType(block)]++
		found = guessBlocks(block.Body, in.enter(block)) || found
	}
	for _, attribute := range body.Attributes {
		uses[attribute.Name.Name]++
	}
	for _, attribute := range body.Attributes {
		name, value := attribute.Name.Name, attribute.Value
		if in.path == "" || !in.isUnknown(name) || in.guessed[in.path+name] {
			continue
		}
		if looksLikeBlocks(value) || isBodyLike(value) && (uses[name] > 1 || holdsComment(value)) {
			in.guessed[in.path+name], found = true, true
		}
	}
	return found
}

// looksLikeBlocks reports an array of objects that could be bodies. Block form is the better
// guess for it, since older providers' lists of objects accept that form too.
func looksLikeBlocks(expr syntax.Expr) bool {
	tuple, ok := expr.(*syntax.Tuple)
	return ok && len(tuple.Elements) > 0 &&
		!slices.ContainsFunc(tuple.Elements, func(element syntax.Expr) bool { return !isBodyLike(element) })
}

func isBodyLike(expr syntax.Expr) bool {
	object, ok := expr.(*syntax.Object)
	return ok && !slices.ContainsFunc(object.Items, func(item syntax.Item) bool {
		key, _ := syntax.StringOf(item.Key)
		return key != commentKey && !hclsyntax.ValidIdentifier(key)
	})
}

// holdsComment reports a comment key at any depth, which only bodies have.
func holdsComment(expr syntax.Expr) bool {
	switch expr := expr.(type) {
	case *syntax.Tuple:
		return slices.ContainsFunc(expr.Elements, holdsComment)
	case *syntax.Object:
		return slices.ContainsFunc(expr.Items, func(item syntax.Item) bool {
			key, _ := syntax.StringOf(item.Key)
			return key == commentKey || holdsComment(item.Value)
		})
	}
	return false
}

// isStructured reports a value that holds an object, as a block would.
func isStructured(expr syntax.Expr) bool {
	if tuple, ok := expr.(*syntax.Tuple); ok {
		return slices.ContainsFunc(tuple.Elements, isStructured)
	}
	_, isObject := expr.(*syntax.Object)
	return isObject
}
