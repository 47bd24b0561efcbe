package check

import (
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// stopWords are functions of other languages that people call to fail on purpose.
var stopWords = []string{"abort", "error", "fail", "panic", "raise", "throw"}

// result types one result of a conditional. Modules older than preconditions assert by writing
// one that fails with a message, as in `ok ? true : tobool("too many zones")`, and they run.
func (c *evaluator) result(expr syntax.Expr, condition *types.Type) *types.Type {
	call, isCall := unwrap(expr).(*syntax.Call)
	if !isCall || condition.IsConstant() || len(call.Args) != 1 {
		return c.eval(expr)
	}
	mark, name := len(c.unit.findings), call.Name.Name
	value := c.eval(expr)
	for i := mark; i < len(c.unit.findings); i++ {
		switch f := &c.unit.findings[i]; {
		case f.Span == call.Name.Span && f.Code == diag.UnknownFunction && slices.Contains(stopWords, name):
			f.explain("Reaching it stops the run, but without this message. A precondition gives one.").demote()
		case f.Span == call.Args[0].Range() && (name == "tobool" || name == "tonumber") && isSentence(call.Args[0]):
			f.withdraw()
		}
	}
	return value
}

// isSentence reports whether an expression is a string written with several words.
func isSentence(expr syntax.Expr) bool {
	if text, literal := syntax.StringOf(expr); literal {
		return len(strings.Fields(text)) > 1
	}
	template, ok := expr.(*syntax.Template)
	return ok && slices.ContainsFunc(template.Parts, func(part syntax.Expr) bool {
		text, ok := part.(*syntax.Text)
		return ok && strings.Contains(text.Value, " ")
	})
}
