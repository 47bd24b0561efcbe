package pulumi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/dialect/pulumi/yamltree"
	"tfls/schema"
	"tfls/schema/pulumi"
)

const providerPrefix = "pulumi:providers:"

// builtinSchema describes the resources that Pulumi's engine itself provides.
const builtinSchema = `{"name": "pulumi", "resources": {
"pulumi:pulumi:StackReference": {"description": "Reads the outputs of another stack.",
  "inputProperties": {"name": {"type": "string", "description": "The stack, as ORGANIZATION/PROJECT/STACK."}},
  "properties": {"name": {"type": "string"}, "outputs": {"type": "object", "additionalProperties": {}, "description": "The other stack's outputs."},
    "secretOutputNames": {"type": "array", "items": {"type": "string"}}}},
"pulumi:index:Stash": {"description": "Keeps a value in the stack's state.",
  "inputProperties": {"input": {"description": "The value to keep."}},
  "properties": {"input": {"description": "The latest value."}, "output": {"description": "The value that was first kept."}}}}}`

// Need is a package that a program uses.
type Need = schema.PackageNeed

// provider is a package at the version that the program asks for.
type provider struct {
	schema.PackageChoice
	name, wanted string
	used         bool // by the program itself, not only by another package's types
	damaged      bool
}

func (u *universe) provider(name, version string) *provider {
	p := u.providers[[2]string{name, version}]
	if p != nil {
		return p
	}
	p = &provider{name: name, wanted: version}
	if name == "pulumi" {
		p.Package, _ = pulumi.Parse([]byte(builtinSchema)) // a test holds that it parses
		p.Exact = true
	} else {
		p.PackageChoice = u.schemas.PulumiPackage(name, version)
	}
	u.providers[[2]string{name, version}] = p
	return p
}

func (p *provider) lookup(section pulumi.Section, token string) *pulumi.Spec {
	if p.Package == nil {
		return nil
	}
	spec, err := p.Package.Lookup(section, token)
	p.damaged = p.damaged || err != nil
	return spec
}

// resolve tries the spellings that Pulumi tries.
func (p *provider) resolve(section pulumi.Section, token string) *pulumi.Spec {
	spellings := []string{token}
	parts := strings.Split(token, ":")
	if len(parts) == 2 {
		parts = []string{parts[0], "index", parts[1]}
		spellings = append(spellings, strings.Join(parts, ":"))
	}
	for _, spelling := range append(spellings, parts[0]+":"+parts[1]+"/"+parts[2]+":"+parts[2]) {
		if spec := p.lookup(section, spelling); spec != nil {
			return spec
		}
	}
	return nil
}

func (p *provider) shortTokens(section pulumi.Section) []string {
	if p.Package == nil {
		return nil
	}
	tokens := p.Package.Tokens(section)
	for i, token := range tokens {
		tokens[i] = shortToken(token)
	}
	return tokens
}

// qualify says which schema a finding is based on, and makes it a warning if that is of another version.
func (p *provider) qualify(d *diag.Diagnostic) {
	switch {
	case p == nil || p.Package == nil:
	case !p.Exact:
		soften(d, fmt.Sprintf("This is based on the schema of %s %s, not %s.", p.name, p.Version, p.wanted))
	case p.Origin != "given" && p.wanted == "" && p.Version != "":
		addDetail(d, fmt.Sprintf("This is based on the schema of %s %s; `tfls schema sync` renews it.", p.name, p.Version))
	}
}

func isProviderToken(token string) bool { return strings.HasPrefix(token, providerPrefix) }

// packageOf returns the package that a token names, and whether the token is well formed.
func packageOf(token string) (string, bool) {
	parts := strings.Split(token, ":")
	if len(parts) == 3 && isProviderToken(token) {
		return parts[2], parts[2] != ""
	}
	return parts[0], (len(parts) == 2 || len(parts) == 3) && parts[0] != ""
}

// shortToken is the spelling that people write: aws:s3:Bucket for aws:s3/bucket:Bucket.
func shortToken(token string) string {
	parts := strings.Split(token, ":")
	if len(parts) != 3 {
		return token
	}
	if i := strings.LastIndexByte(parts[1], '/'); i >= 0 && strings.EqualFold(parts[1][i+1:], parts[2]) {
		parts[1] = parts[1][:i]
	}
	if parts[1] == "index" {
		return parts[0] + ":" + parts[2]
	}
	return strings.Join(parts, ":")
}

// readPins notes the versions that the project and its default providers set for whole packages.
func (c *checker) readPins() {
	c.pins = map[string]Need{}
	for _, entry := range c.setting("packages").Entries() {
		need := Need{Name: entry.Key.Text, Source: cmp.Or(entry.Str(), entry.Get("source").Str())}
		if source, version, ok := strings.Cut(need.Source, "@"); ok && !strings.ContainsAny(version, ":/") {
			need.Source, need.Version = source, version
		} else if bare := strings.TrimPrefix(need.Source, "v"); bare != "" && strings.Contains("0123456789", bare[:1]) {
			need.Source, need.Version = "", bare
		}
		need.Version = strings.TrimPrefix(cmp.Or(entry.Get("version").Str(), need.Version), "v")
		if parameters := entry.Get("parameters"); parameters != nil {
			for _, parameter := range parameters.Items {
				need.Parameters = append(need.Parameters, parameter.Text)
			}
		}
		need.Server = entry.Get("pluginDownloadURL").Str()
		c.pins[need.Name] = need
	}
	for _, file := range c.sdks {
		c.readSDK(file)
	}
	for _, resource := range c.section("resources") {
		name, ok := strings.CutPrefix(resource.Get("type").Str(), providerPrefix)
		if version := resource.Get("options").Get("version").Str(); ok && version != "" && isTrue(resource.Get("defaultProvider")) {
			c.pins[name] = Need{Name: name, Version: strings.TrimPrefix(version, "v"), Server: resource.Get("options").Get("pluginDownloadURL").Str()}
		}
	}
}

// need returns what to load for a package, under the options of a resource or invoke.
func (c *checker) need(name string, options *node) Need {
	need := c.pins[name]
	need.Name, need.Server = name, cmp.Or(options.Get("pluginDownloadURL").Str(), need.Server)
	if version := options.Get("version").Str(); version != "" && len(need.Parameters) == 0 {
		need.Version = strings.TrimPrefix(version, "v")
	}
	return need
}

// resolveToken finds the token that starts at an offset of a scalar. The spec is nil if it is not known.
func (c *checker) resolveToken(written *node, offset int, section pulumi.Section, options *node) (*provider, *pulumi.Spec) {
	if isAbsent(written) {
		return nil, nil
	}
	what := map[pulumi.Section]string{pulumi.Resources: "resource type", pulumi.Functions: "function"}[section]
	if written.Kind != yamltree.String || interpolates(written) {
		c.report(diag.InvalidProgram, head(written), "a %s must be a literal string", what)
		return nil, nil
	}
	token, span := written.Text[offset:], written.Place(offset, len(written.Text))
	if c.offerTokens(written, offset, section) {
		return nil, nil
	}
	name, ok := packageOf(token)
	if !ok {
		c.report(diag.UnknownType, span, "%q is not a %s: write PACKAGE:NAME or PACKAGE:MODULE:NAME", token, what)
		return nil, nil
	}
	need := c.need(name, options)
	from := c.provider(name, need.SchemaVersion())
	spec := from.resolve(section, token)
	c.noticeSchema(from, need, written)
	switch {
	case spec != nil:
		c.note(span, what+" "+shortToken(spec.Token), nil, spec.Description)
		if spec.DeprecationMessage != "" {
			c.report(diag.Deprecated, span, "the %s %q is deprecated", what, token).Detail = spec.DeprecationMessage
		}
	case from.Package != nil && !from.damaged:
		code := map[pulumi.Section]*diag.Code{pulumi.Resources: diag.UnknownType, pulumi.Functions: diag.UnknownFunction}[section]
		problem := c.report(code, span, "the package %s has no %s %q", name, what, token)
		c.suggest(problem, span, shortToken(token), from.shortTokens(section))
		from.qualify(problem)
	}
	return from, spec
}

// noticeSchema says, at a package's first use, that its schema is missing or of another version.
func (c *checker) noticeSchema(from *provider, need Need, at *node) {
	if from.used || from.name == "pulumi" {
		return
	}
	from.used, c.needs = true, append(c.needs, need)
	var notice *diag.Diagnostic
	switch {
	case from.Package == nil || from.damaged:
		notice = c.report(diag.NoSchema, at.Span, "the Pulumi package %s has no schema, so its resources and functions are not checked", from.name)
	case !from.Exact:
		notice = c.report(diag.InexactSchema, at.Span, "the Pulumi package %s is checked with the schema of %s, not %s",
			from.name, from.Version, from.wanted)
	default:
		return
	}
	notice.Detail = "Run `tfls schema sync`, or pass the package's schema with --schema."
	notice.Gap = &diag.Gap{Subject: from.name + " (Pulumi)", Command: "tfls check --sync"}
}

// Needs lists the packages that the program uses, by name and version.
func (p *Program) Needs() []Need {
	return slices.SortedFunc(slices.Values(p.needs), func(a, b Need) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Version, b.Version))
	})
}

// SchemaOf returns the schema that one of the program's packages is checked with.
func (p *Program) SchemaOf(need Need) schema.PackageChoice {
	return p.schemas.PulumiPackage(need.Name, need.SchemaVersion())
}
