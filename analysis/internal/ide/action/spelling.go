package action

import (
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/ide/edit"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

// unquoteType writes a quoted type as terraform fmt does.
func unquoteType(s site, _ diag.Diagnostic) []diag.Fix {
	name, ok := syntax.StringOf(s.expr())
	if !ok || s.Dialect != syntax.Native {
		return nil
	}
	if name == "list" || name == "map" {
		// 0.11 did not enforce the type of the elements, so this one needs a look.
		return offer("Change to "+name+"(string)", s.write(name+"(string)"))
	}
	return safeIf(true, offer("Remove the quotes", s.write(name)))
}

// makeArgument adds the equals sign to an argument that is written as a block. Objects are left to blocksToArgument.
func makeArgument(s site, d diag.Diagnostic) []diag.Fix {
	block, ok := s.Node().(*syntax.Block)
	if !ok || s.Dialect != syntax.Native || block.Type.Span != d.Span || len(block.Labels) > 0 || block.Body.Partial {
		return nil
	}
	body, _ := s.Above(1).(*syntax.Body)
	arg, _ := s.Facts.Bodies[body].Arg(block.Type.Name)
	if arg == nil || objectIn(arg.Type) != nil || body.Attribute(block.Type.Name) != nil || isRepeated(body, block) {
		return nil
	}
	return safeIf(true, offer("Make it an argument", edit.Insert(s.File, block.Type.End, " =")))
}

func isRepeated(body *syntax.Body, block *syntax.Block) bool {
	for _, other := range body.Blocks {
		if other != block && other.Type.Name == block.Type.Name {
			return true
		}
	}
	return false
}

// makeBlock removes the equals sign of a block that is written as an argument.
// It serves files that 0.11 never had, such as tests; in a module the upgrade offers the same.
func makeBlock(s site, _ diag.Diagnostic) []diag.Fix {
	attribute, ok := s.Node().(*syntax.Attribute)
	if !ok || s.Dialect != syntax.Native || !astutil.Is[*syntax.Object](attribute.Value) {
		return nil
	}
	body, _ := s.Above(1).(*syntax.Body)
	sign := syntax.Span{Start: attribute.Name.End, End: lexical.SkipSpaces(s.Text, attribute.Value.Range().Start)}
	if def, _ := s.Facts.Bodies[body].Block(attribute.Name.Name); def == nil || strings.TrimSpace(astutil.TextOf(s.File, sign)) != "=" {
		return nil
	}
	return safeIf(true, offer("Write it as a block", edit.Replace(s.File, sign, " ")))
}
