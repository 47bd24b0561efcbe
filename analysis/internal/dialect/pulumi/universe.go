package pulumi

import (
	"net/url"
	"slices"
	"strings"

	"tfls/analysis/types"
	"tfls/schema/pulumi"
)

// form is a sort of type that Terraform lacks.
type form uint8

const (
	plain form = iota // the shared type says it all
	objectForm
	resourceForm
	enumForm
	unionForm
	assetForm
	archiveForm
)

// definition is what stands behind a labelled type. Package types are recursive and
// vast, so an object is only a label until something looks into it.
type definition struct {
	form    form
	from    *provider    // nil for a built-in type
	spec    *pulumi.Spec // nil for a resource without a schema
	choices []*types.Type
	actual  *types.Type // the choice that a union's value is known to be, though Pulumi's checker does not know it
	body    *types.Type
}

// universe holds the types of one program.
type universe struct {
	schemas      Schemas
	providers    map[[2]string]*provider // by name and version
	definitions  map[*types.Label]*definition
	named        map[*pulumi.Spec]*types.Type
	inputs       map[*pulumi.Spec]*types.Type
	deprecations map[*types.About]string
	options      []key

	integer, asset, archive, anyResource *types.Type
}

func newUniverse(schemas Schemas) *universe {
	u := &universe{
		schemas: schemas, providers: map[[2]string]*provider{}, definitions: map[*types.Label]*definition{},
		named: map[*pulumi.Spec]*types.Type{}, inputs: map[*pulumi.Spec]*types.Type{}, deprecations: map[*types.About]string{},
	}
	u.integer = u.define(types.AnyNumber, "integer", definition{})
	u.asset = u.define(types.Any, "asset", definition{form: assetForm})
	u.archive = u.define(types.Any, "archive", definition{form: archiveForm})
	u.anyResource = u.define(types.Any, "resource", definition{form: resourceForm})
	u.options = u.optionKeys()
	return u
}

func (u *universe) define(base *types.Type, name string, d definition) *types.Type {
	label := &types.Label{Name: name}
	u.definitions[label] = &d
	return base.WithLabel(label)
}

func (u *universe) formOf(t *types.Type) form {
	if d := u.definitions[t.Label()]; d != nil {
		return d.form
	}
	return plain
}

func failed() *types.Type { return types.UnknownBecause(types.Failed) }

func isUnknown(t *types.Type) bool { return t.Kind() == types.Unknown && t.Label() == nil }

// union keeps its choices apart, where types.Join would merge two objects into one.
func (u *universe) union(all ...*types.Type) *types.Type {
	var choices []*types.Type
	seen := map[uint64]bool{}
	for _, t := range all {
		for _, choice := range u.choices(t) {
			if !seen[choice.Hash()] {
				seen[choice.Hash()], choices = true, append(choices, choice)
			}
		}
	}
	if len(choices) == 1 {
		return choices[0]
	}
	if len(choices) == 0 || len(choices) > unionChoices {
		return types.Any
	}
	var names []string
	for _, choice := range choices {
		names = append(names, describe(choice))
	}
	return u.define(types.Any, shortList(slices.Compact(names), " | "), definition{form: unionForm, choices: choices})
}

const unionChoices = 200

func (u *universe) choices(t *types.Type) []*types.Type {
	if u.formOf(t) != unionForm {
		return []*types.Type{t}
	}
	choices := slices.Clone(u.definitions[t.Label()].choices)
	for i := range choices {
		choices[i] = choices[i].Mark(t.Marks())
	}
	return choices
}

// element describes any one element of a list.
func (u *universe) element(list *types.Type) *types.Type {
	items, listed := list.Items()
	if !listed {
		return list.Elem().Mark(list.Marks())
	}
	wide := make([]*types.Type, len(items))
	for i, item := range items {
		wide[i] = item.Widen()
	}
	return u.union(wide...).Mark(list.Marks())
}

// knownAs notes which of a union's choices a value really is.
func (u *universe) knownAs(union, actual *types.Type) *types.Type {
	if u.formOf(union) != unionForm {
		return actual
	}
	return u.define(types.Any, union.Label().Name, definition{form: unionForm, choices: u.choices(union), actual: u.actual(actual)}).
		Mark(actual.Marks())
}

// actual undoes knownAs, and returns any other type as it is.
func (u *universe) actual(t *types.Type) *types.Type {
	if d := u.definitions[t.Label()]; d != nil && d.actual != nil {
		return d.actual.Mark(t.Marks())
	}
	return t
}

// pick types a list's element at an index. Pulumi's checker gives it the types of all the elements.
func (u *universe) pick(list *types.Type, index int) *types.Type {
	if items, listed := list.Items(); listed {
		return u.knownAs(u.element(list), items[index].Mark(list.Marks()))
	}
	return u.element(list)
}

// unfold returns the properties of a named object or resource, and any other type as it is.
func (u *universe) unfold(t *types.Type) *types.Type {
	d := u.definitions[t.Label()]
	if d == nil || d.form != objectForm && d.form != resourceForm {
		return t
	}
	if d.body == nil {
		d.body = u.bodyOf(d)
	}
	return d.body.Mark(t.Marks())
}

func (u *universe) bodyOf(d *definition) *types.Type {
	if d.form == objectForm {
		return types.ObjectOf(u.fields(d.from, d.spec.Properties, d.spec.Required)...)
	}
	own := []types.Field{
		{Name: "urn", Type: types.AnyString, About: &types.About{Description: "The name by which Pulumi knows the resource."}},
		{
			Name:  "id",
			Type:  types.AnyString,
			About: &types.About{Description: "The ID that the provider gave the resource. It is always a string."},
		},
	}
	if d.spec == nil {
		return types.MapOf(types.UnknownBecause(types.NoSchema)).WithFields(own, false)
	}
	if d.spec.IsComponent {
		own = own[:1]
	}
	var fields []types.Field
	if isProviderToken(d.spec.Token) {
		fields = u.fields(d.from, d.spec.InputProperties, nil)
	}
	return types.ObjectOf(slices.Concat(fields, u.fields(d.from, d.spec.Properties, d.spec.Required), own)...)
}

func (u *universe) fields(from *provider, properties map[string]*pulumi.Spec, required []string) []types.Field {
	fields := make([]types.Field, 0, len(properties))
	for name, spec := range properties {
		if spec == nil {
			spec = &pulumi.Spec{}
		}
		about := &types.About{Description: spec.Description, Deprecated: spec.DeprecationMessage != ""}
		if about.Deprecated {
			u.deprecations[about] = spec.DeprecationMessage
		}
		field := types.Field{Name: name, Type: u.typeOfSpec(from, spec), Optional: !slices.Contains(required, name), About: about}
		if constant, ok := spec.Const.(string); ok {
			field.Default = types.StringValue(constant)
		}
		if spec.Secret {
			field.Type = field.Type.Mark(types.Sensitive)
		}
		fields = append(fields, field)
	}
	return fields
}

func (u *universe) typeOfSpec(from *provider, spec *pulumi.Spec) *types.Type {
	switch {
	case spec == nil:
		return types.Any
	case spec.Ref != "":
		return u.reference(from, spec.Ref)
	case len(spec.OneOf) > 0:
		var choices []*types.Type
		for _, choice := range spec.OneOf {
			choices = append(choices, u.typeOfSpec(from, choice))
		}
		if spec.Type == "string" {
			choices = append(choices, types.AnyString)
		}
		return u.union(choices...)
	case spec.Type == "array":
		return types.ListOf(u.typeOfSpec(from, spec.Items))
	case spec.Type == "object" && spec.AdditionalProperties == nil:
		return types.MapOf(types.AnyString) // the schema format's default
	case spec.Type == "object":
		return types.MapOf(u.typeOfSpec(from, spec.AdditionalProperties))
	}
	return u.primitive(spec.Type)
}

func (u *universe) primitive(name string) *types.Type {
	switch name {
	case "string":
		return types.AnyString
	case "number":
		return types.AnyNumber
	case "integer":
		return u.integer
	case "boolean":
		return types.AnyBool
	}
	return types.Any
}

// reference follows a $ref, such as `#/types/TOKEN` or `/aws/v6.0.0/schema.json#/resources/TOKEN`.
func (u *universe) reference(from *provider, ref string) *types.Type {
	document, fragment, _ := strings.Cut(ref, "#/")
	if document == "pulumi.json" {
		if t := map[string]*types.Type{"Asset": u.asset, "Archive": u.archive, "Resource": u.anyResource}[fragment]; t != nil {
			return t
		}
		return types.Any
	}
	if parts := strings.Split(document, "/"); len(parts) >= 3 {
		from = u.provider(parts[len(parts)-3], "")
	}
	table, token, _ := strings.Cut(fragment, "/")
	if unescaped, err := url.PathUnescape(token); err == nil {
		token = unescaped
	}
	switch table {
	case "provider":
		token = providerPrefix + from.name
		fallthrough
	case "resources":
		return u.resource(from, token, from.lookup(pulumi.Resources, token))
	}
	if spec := from.lookup(pulumi.Types, token); spec != nil {
		return u.namedType(from, spec, spec.Token)
	}
	return types.UnknownBecause(types.NoSchema)
}

func (u *universe) namedType(from *provider, spec *pulumi.Spec, token string) *types.Type {
	if u.named[spec] == nil {
		switch {
		case len(spec.Enum) > 0:
			u.named[spec] = u.define(u.primitive(spec.Type), shortToken(token), definition{form: enumForm, from: from, spec: spec})
		case spec.Type == "object" || spec.Properties != nil:
			u.named[spec] = u.define(types.Any, shortToken(token), definition{form: objectForm, from: from, spec: spec})
		default:
			u.named[spec] = u.primitive(spec.Type)
		}
	}
	return u.named[spec]
}

func (u *universe) resource(from *provider, token string, spec *pulumi.Spec) *types.Type {
	if spec == nil {
		return u.define(types.Any, token, definition{form: resourceForm, from: from})
	}
	if u.named[spec] == nil {
		u.named[spec] = u.define(types.Any, shortToken(spec.Token), definition{form: resourceForm, from: from, spec: spec})
	}
	return u.named[spec]
}
