package check

import (
	"tfls/analysis/diag"
	"tfls/analysis/syntax"
)

// This file warns of fallbacks that cannot do what they are written for.

func (c *evaluator) checkFallback(call *syntax.Call) {
	if call.Name.Name != "coalesce" || len(call.Args) < 2 || call.Expand || c.isInstance() {
		return
	}
	last := call.Args[len(call.Args)-1]
	if text, isString := syntax.StringOf(last); isString && text == "" {
		c.warnOfFallback(last.Range(), "coalesce skips an empty string, so it fails where this fallback is needed")
	}
}

func (c *evaluator) checkFallbackOfForEach(expr syntax.Expr) {
	call, ok := unwrap(expr).(*syntax.Call)
	if !ok || call.Name.Name != "try" || len(call.Args) < 2 || c.isInstance() {
		return
	}
	last := call.Args[len(call.Args)-1]
	if value := literalValue(last); value != nil && value.IsNull() {
		c.warnOfFallback(last.Range(), "for_each cannot be null, so it fails where this fallback is needed")
	}
}

// warnOfFallback leaves the outcome of a try around it as it was.
func (c *evaluator) warnOfFallback(span syntax.Span, message string) {
	risks := c.risks
	c.reportIfReached(diag.FutileFallback, span, "%s", message)
	c.risks = risks
}
