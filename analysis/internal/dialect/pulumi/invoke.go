package pulumi

import (
	"tfls/analysis/diag"
	"tfls/analysis/internal/dialect/pulumi/yamltree"
	"tfls/analysis/types"
	"tfls/schema/pulumi"
)

// inferInvoke types the long form, fn::invoke.
func (c *checker) inferInvoke(call *node) *types.Type {
	if call.Kind == yamltree.Null {
		c.report(diag.MissingArgument, head(call), `an invoke needs "function"`)
	}
	c.checkRecord(call, invokeKeys(), "an invoke", warnOfUnknown)
	c.checkRecord(call.Get("options"), c.invokeOptionKeys(), "an invoke's options", warnOfUnknown)
	c.checkProviderOptions(call.Get("options"))
	from, spec := c.resolveToken(call.Get("function"), 0, pulumi.Functions, call.Get("options"))
	arguments := call.Get("arguments")
	if !c.isMapping(arguments, "the value of arguments") && !isAbsent(arguments) {
		c.infer(arguments)
		spec = nil
	}
	outputs := c.invoke(from, spec, call.Get("function"), arguments)
	if picked := call.Get("return"); !isAbsent(picked) {
		return c.pickOutput(picked, outputs, from)
	}
	return outputs
}

// invoke checks a function's arguments, which may be missing, and returns its outputs.
func (c *checker) invoke(from *provider, spec *pulumi.Spec, token, arguments *node) *types.Type {
	if arguments != nil {
		c.infer(arguments)
	}
	if spec == nil {
		return types.UnknownBecause(types.NoSchema)
	}
	to := target{name: shortToken(spec.Token), from: from, unchecked: true}
	inputs := types.ObjectOf()
	if spec.Inputs != nil {
		inputs = types.ObjectOf(c.fields(from, spec.Inputs.Properties, spec.Inputs.Required)...)
	}
	switch missing := missingFields(inputs, func(string) bool { return false }); {
	case arguments.Is(yamltree.Map):
		c.value(arguments, inputs, to)
	case !isAbsent(arguments):
		soften(c.report(diag.InvalidCall, head(arguments), "the arguments of %s must be a mapping", to.name), "Pulumi ignores any other value.")
	case len(missing) > 0:
		c.reportMissing(token.Span, missing, to)
	}
	outputs := spec.Outputs
	if outputs != nil && (outputs.Properties != nil || outputs.Type == "object" && outputs.AdditionalProperties == nil && outputs.Ref == "") {
		return c.namedType(from, outputs, to.name+" result").Mark(from.marks())
	}
	return c.typeOfSpec(from, outputs).Mark(from.marks())
}

func (c *checker) pickOutput(picked *node, outputs *types.Type, from *provider) *types.Type {
	if picked.Kind != yamltree.String || interpolates(picked) {
		c.report(diag.InvalidProgram, head(picked), `"return" must be a literal string`)
		return failed()
	}
	body := c.unfold(outputs)
	c.offerOutputs(picked, body)
	if isUnknown(body) {
		return body
	}
	if field := body.Field(picked.Text); field != nil {
		c.noteField(picked.Span, field)
		return field.Type.Mark(body.Marks())
	}
	problem := c.report(diag.UnknownAttribute, picked.Span, "the function returns %s, which has no output %q", describe(body), picked.Text)
	c.suggest(problem, content(picked), picked.Text, body.FieldNames())
	from.qualify(problem)
	return failed()
}
