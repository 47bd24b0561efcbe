package lang

import (
	"maps"
	"slices"

	"tfls/analysis/internal/lang/release"
	"tfls/analysis/types"
)

// The provider of terraform_data is part of the tool, so its schema changes with the language.
var (
	store = &Block{Max: 1, Releases: release.Terraform("1.16"), Doc: "Keeps a value, which may be ephemeral or sensitive, in the state.", Body: &Body{Args: args{
		"input":            {Type: anything, TakesEphemeral: true, Doc: "The value to keep."},
		"version":          {Type: anything, Doc: "When set, only a change of it updates what is kept."},
		"sensitive":        {Type: boolean, Doc: "Gives the value as sensitive_output, in place of output."},
		"replace":          {Type: boolean, Doc: "Replaces the resource when what is kept changes."},
		"output":           {Type: anything, ReadOnly: true},
		"sensitive_output": {Type: anything, ReadOnly: true},
	}}}
	stored = types.ObjectOf(
		types.Field{Name: "input", Type: types.Instance(anything)},
		types.Field{Name: "version", Type: types.Instance(anything)},
		types.Field{Name: "sensitive", Type: boolean},
		types.Field{Name: "replace", Type: boolean},
		types.Field{Name: "output", Type: types.Instance(anything)},
		types.Field{Name: "sensitive_output", Type: types.Instance(anything).Mark(types.Sensitive)},
	).Nullable()
)

// WithStore returns the schema of terraform_data with its store block, which the built-in schema lacks.
func (c *Catalog) WithStore(data *Provided) *Provided {
	if data.Body.Blocks["store"] != nil {
		return data
	}
	if extended, ok := c.converted.Load(data); ok {
		return extended.(*Provided)
	}
	extended := *data
	extended.Body = &Body{Args: data.Body.Args, Blocks: blocks{"store": store}, Dynamic: true, Source: data.Body.Source}
	maps.Copy(extended.Body.Blocks, data.Body.Blocks)
	fields, _ := data.Type.Fields()
	fields = append(slices.Clone(fields), types.Field{Name: "store", Type: stored, About: &types.About{Description: store.Doc, Optional: true}})
	extended.Type = types.ObjectOf(fields...).WithLabel(data.Type.Label()).Mark(data.Type.Marks())
	kept, _ := c.converted.LoadOrStore(data, &extended)
	return kept.(*Provided)
}
