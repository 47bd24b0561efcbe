package schema

import (
	"slices"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"tfls/schema/internal/record"
)

// coreProvider returns the schema of the provider inside Terraform and OpenTofu.
var coreProvider = sync.OnceValue(func() *Provider {
	anything := cty.DynamicPseudoType
	members := map[recordKey]any{
		{record.Config, ""}: &Block{},
		{record.Resources, "terraform_data"}: &Block{
			Description: "Keeps a value in the state, and gives provisioners and triggers a resource to belong to.",
			Attributes: map[string]*Attribute{
				"id":               {Type: cty.String, Computed: true, Description: "A text that is unique to this instance."},
				"input":            {Type: anything, Optional: true, Description: "The value to keep."},
				"output":           {Type: anything, Computed: true, Description: "The value of `input`, once it has been applied."},
				"triggers_replace": {Type: anything, Optional: true, Description: "The instance is replaced when this value changes."},
			},
		},
		{record.Identities, "terraform_data"}: &Block{Attributes: map[string]*Attribute{"id": {Type: cty.String, Required: true}}},
		{record.DataSources, "terraform_remote_state"}: &Block{
			Description: "Reads the outputs of another root module from its state.",
			Attributes: map[string]*Attribute{
				"backend":   {Type: cty.String, Required: true, Description: "The type of the backend that holds the state."},
				"config":    {Type: anything, Optional: true, Description: "The backend's settings."},
				"defaults":  {Type: anything, Optional: true, Description: "Values for the outputs that the state lacks."},
				"outputs":   {Type: anything, Computed: true, Description: "The other module's outputs, by name."},
				"workspace": {Type: cty.String, Optional: true, Description: "The workspace whose state is read."},
			},
		},
		{record.Functions, "decode_tfvars"}: &Function{
			Parameters: []Parameter{{Name: "src", Type: cty.String}}, Returns: anything,
			Description: "Reads the text of a tfvars file into an object.",
		},
		{record.Functions, "encode_expr"}: &Function{
			Parameters: []Parameter{{Name: "value", Type: anything}}, Returns: cty.String,
			Description: "Writes a value as an expression.",
		},
		{record.Functions, "encode_tfvars"}: &Function{
			Parameters: []Parameter{{Name: "value", Type: anything}}, Returns: cty.String,
			Description: "Writes an object as the text of a tfvars file.",
		},
	}
	names := declaredNames{}
	provider := &Provider{Address: Address{"terraform.io", "builtin", "terraform"}, source: names}
	for key, member := range members {
		names[key.section] = append(names[key.section], key.name)
		provider.decoded.Store(key, member)
	}
	return provider
})

// declaredNames is the source of a provider whose members are all declared in Go, by section.
type declaredNames map[byte][]string

func (d declaredNames) Names(section byte) []string { return slices.Sorted(slices.Values(d[section])) }

func (declaredNames) Record(byte, string) ([]byte, error) { return nil, nil }
