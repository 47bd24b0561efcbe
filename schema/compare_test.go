package schema

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"tfls/schema/internal/record"
)

const (
	widgetFile   = "testdata/widget.json"
	widgetSource = "registry.terraform.io/acme/widget"
)

func readFile(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func writeFile(t testing.TB, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

func mustOpen(t testing.TB, options Options) *Library {
	t.Helper()
	library, err := Open(options)
	if err != nil {
		t.Fatal(err)
	}
	return library
}

func parseSchemas(t testing.TB, text []byte) map[string]*tfjson.ProviderSchema {
	t.Helper()
	var schemas tfjson.ProviderSchemas
	if err := json.Unmarshal(text, &schemas); err != nil {
		t.Fatal(err)
	}
	return schemas.Schemas
}

func widgetSchema(t testing.TB) *tfjson.ProviderSchema {
	return parseSchemas(t, readFile(t, widgetFile))[widgetSource]
}

// plain converts terraform-json's structs to the model directly, as a reference for
// the route through records and packs.
type plain struct{ prose record.Prose }

func (p plain) text(description string) string {
	if p.prose {
		return description
	}
	return ""
}

func mapValues[From, To any](from map[string]From, convert func(From) To) map[string]To {
	if len(from) == 0 {
		return nil
	}
	to := map[string]To{}
	for name, value := range from {
		to[name] = convert(value)
	}
	return to
}

func (p plain) block(b *tfjson.SchemaBlock) *Block {
	return &Block{mapValues(b.Attributes, p.attribute), mapValues(b.NestedBlocks, p.nested), p.text(b.Description), b.Deprecated}
}

func (p plain) nested(n *tfjson.SchemaBlockType) *Nested {
	modes := map[tfjson.SchemaNestingMode]Nesting{"single": Single, "group": Group, "list": List, "set": Set, "map": Map}
	return &Nested{p.block(n.Block), modes[n.NestingMode], int(n.MinItems), int(n.MaxItems)}
}

func (p plain) attribute(a *tfjson.SchemaAttribute) *Attribute {
	attribute := &Attribute{
		Type: a.AttributeType, Description: p.text(a.Description), Required: a.Required, Optional: a.Optional,
		Computed: a.Computed, Sensitive: a.Sensitive, WriteOnly: a.WriteOnly, Deprecated: a.Deprecated,
	}
	if n := a.AttributeNestedType; n != nil {
		attribute.Nested = p.nested(&tfjson.SchemaBlockType{
			Block: &tfjson.SchemaBlock{Attributes: n.Attributes}, NestingMode: n.NestingMode, MinItems: n.MinItems, MaxItems: n.MaxItems,
		})
	}
	return attribute
}

func (p plain) identity(i *tfjson.IdentitySchema) *Block {
	return &Block{Attributes: mapValues(i.Attributes, func(a *tfjson.IdentityAttribute) *Attribute {
		return &Attribute{Type: a.IdentityType, Description: p.text(a.Description), Required: a.RequiredForImport, Optional: !a.RequiredForImport}
	})}
}

func (p plain) function(f *tfjson.FunctionSignature) *Function {
	function := &Function{Returns: f.ReturnType, Description: p.text(cmp.Or(f.Description, f.Summary))}
	for _, parameter := range f.Parameters {
		function.Parameters = append(function.Parameters, Parameter{parameter.Name, parameter.Type, parameter.IsNullable})
	}
	if v := f.VariadicParameter; v != nil {
		function.Variadic = &Parameter{v.Name, v.Type, v.IsNullable}
	}
	return function
}

// checkProvider fails unless got says exactly what want does.
func checkProvider(t *testing.T, got *Provider, want *tfjson.ProviderSchema, prose record.Prose) {
	t.Helper()
	if got == nil {
		t.Fatal("no provider")
	}
	p := plain{prose}
	body := func(s *tfjson.Schema) *Block { return p.block(s.Block) }
	config := &Block{}
	if want.ConfigSchema != nil && want.ConfigSchema.Block != nil {
		config = body(want.ConfigSchema)
	}
	for kind, blocks := range map[Kind]map[string]*Block{
		Config:     {"": config},
		Resource:   mapValues(want.ResourceSchemas, body),
		DataSource: mapValues(want.DataSourceSchemas, body),
		Ephemeral:  mapValues(want.EphemeralResourceSchemas, body),
		Action:     mapValues(want.ActionSchemas, func(s *tfjson.ActionSchema) *Block { return p.block(s.Block) }),
		Identity:   mapValues(want.ResourceIdentitySchemas, p.identity),
	} {
		checkSection(t, got.Names(kind), func(name string) *Block { return got.Block(kind, name) }, blocks)
	}
	checkSection(t, got.FunctionNames(), got.Function, mapValues(want.Functions, p.function))
}

func checkSection[T any](t *testing.T, names []string, get func(string) *T, want map[string]*T) {
	t.Helper()
	if wantNames := slices.Sorted(maps.Keys(want)); !slices.Equal(names, wantNames) {
		t.Errorf("names: got %q, want %q", names, wantNames)
	}
	for name, value := range want {
		if !reflect.DeepEqual(get(name), value) {
			t.Errorf("%q: got %+v, want %+v", name, get(name), value)
		}
	}
}
