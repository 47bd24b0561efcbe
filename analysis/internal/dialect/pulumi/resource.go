package pulumi

import (
	"strings"

	"github.com/hashicorp/go-version"

	"tfls/analysis/diag"
	"tfls/analysis/internal/dialect/pulumi/yamltree"
	"tfls/analysis/types"
	"tfls/schema/pulumi"
)

// resourceType depends on the token alone, so resources can be typed in any order.
func (c *checker) resourceType(d *declaration) *types.Type {
	token := d.value.Get("type")
	from, spec := c.resolveToken(token, 0, pulumi.Resources, d.value.Get("options"))
	if from == nil {
		return c.anyResource
	}
	if spec != nil {
		d.doc = spec.Description
	}
	return c.resource(from, token.Text, spec).Mark(from.marks())
}

func (p *provider) marks() types.Marks {
	if p.Package != nil && !p.Exact {
		return types.Inexact
	}
	return 0
}

func (c *checker) checkResource(d *declaration) {
	body := d.value
	if body.Kind == yamltree.Null {
		c.report(diag.MissingArgument, head(body), `a resource needs "type"`)
	}
	c.checkRecord(body, resourceKeys(), "a resource", refuseUnknown)
	c.checkRecord(body.Get("options"), c.options, "a resource's options", refuseUnknown)
	c.checkRecord(body.Get("options").Get("customTimeouts"), timeoutKeys(), "customTimeouts", warnOfUnknown)
	c.checkRecord(body.Get("get"), getKeys(), "get", warnOfUnknown)
	c.checkProviderOptions(body.Get("options"))
	c.readDefaultProvider(d)
	token := body.Get("type").Str()
	if flag := body.Get("defaultProvider"); flag != nil && token != "" && !isProviderToken(token) {
		c.report(diag.InvalidProgram, flag.Key.Span, "only a provider resource takes %q", "defaultProvider")
	}
	definition := c.definitions[d.typ.Label()]
	to := target{name: d.typ.Label().Name, from: definition.from}
	properties, get := body.Get("properties"), body.Get("get")
	if id := get.Get("id"); id != nil {
		c.value(id, types.AnyString, target{name: "id", from: definition.from})
	}
	if state := get.Get("state"); state != nil {
		c.value(state, c.stateOf(definition), to)
	}
	inputs := c.inputsOf(definition)
	switch hasProperties := !isAbsent(properties) && (properties.Kind != yamltree.Map || len(properties.Items) > 0); {
	case get.Get("id") != nil || len(get.Get("state").Entries()) > 0:
		if hasProperties {
			problem := c.report(diag.InvalidProgram, body.Key.Span, `a resource takes "properties" or "get", not both`)
			problem.Related = []diag.Related{{Location: c.locate(get.Key.Span), Message: "this reads an existing resource"}}
			c.infer(properties)
		}
	case !isAbsent(properties):
		c.value(properties, inputs, to)
	case body.Get("<<") == nil && !properties.Is(yamltree.Alias):
		if missing := missingFields(inputs, func(string) bool { return false }); len(missing) > 0 {
			problem := c.reportMissing(body.Key.Span, missing, to)
			soften(problem, "Pulumi leaves a resource without properties to its provider.")
		}
	}
}

// checkProviderOptions checks what the types of a resource's or invoke's options leave open.
func (c *checker) checkProviderOptions(options *node) {
	if n := options.Get("provider"); n != nil {
		if d := c.definitions[c.infer(n).Label()]; d != nil && d.form == resourceForm && d.spec != nil && !isProviderToken(d.spec.Token) {
			c.report(diag.TypeMismatch, head(n), `"provider" needs a provider, not %s`, describe(c.infer(n)))
		}
	}
	if n := options.Get("version"); n.Str() != "" && !interpolates(n) {
		if _, err := version.NewSemver(strings.TrimSpace(n.Text)); err != nil {
			c.report(diag.InvalidProgram, n.Span, "%q is not a version, such as 1.2.3", n.Text)
		}
	}
}

// readDefaultProvider makes a resource that names no provider depend on its package's default one.
func (c *checker) readDefaultProvider(d *declaration) {
	token := d.value.Get("type")
	name, _, _ := strings.Cut(token.Str(), ":")
	if provider := c.defaults[name]; provider != nil && d.value.Get("options").Get("provider") == nil {
		d.reads = append(d.reads, use{token.Span, provider})
	}
}

func (u *universe) inputsOf(d *definition) *types.Type {
	if d.spec == nil {
		return types.Any
	}
	if u.inputs[d.spec] == nil {
		var fields []types.Field
		if isProviderToken(d.spec.Token) {
			fields = append(fields, types.Field{Name: "version", Type: types.AnyString, Optional: true})
		}
		u.inputs[d.spec] = types.ObjectOf(append(fields, u.fields(d.from, d.spec.InputProperties, d.spec.RequiredInputs)...)...)
	}
	return u.inputs[d.spec]
}

func (u *universe) stateOf(d *definition) *types.Type {
	if d.spec == nil {
		return types.Any
	}
	return types.ObjectOf(u.fields(d.from, d.spec.Properties, nil)...)
}
