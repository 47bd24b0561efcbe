package record

import (
	"encoding/json"
	"errors"
	"fmt"

	tfjson "github.com/hashicorp/terraform-json"

	"tfls/schema/internal/pack"
)

// Pack encodes a provider's whole schema as a pack, with any entries of side sections.
func Pack(address, version string, provider *tfjson.ProviderSchema, prose Prose, side ...pack.Entry) ([]byte, error) {
	entries, err := Entries(provider, prose)
	if err != nil {
		return nil, err
	}
	return pack.Write(address, version, append(entries, side...))
}

// Entries encodes each type and function of a provider.
func Entries(provider *tfjson.ProviderSchema, prose Prose) ([]pack.Entry, error) {
	provider = orZero(provider)
	var entries []pack.Entry
	err := errors.Join(
		collect(&entries, Config, map[string]*tfjson.Schema{"": provider.ConfigSchema}, body, prose),
		collect(&entries, Resources, provider.ResourceSchemas, body, prose),
		collect(&entries, DataSources, provider.DataSourceSchemas, body, prose),
		collect(&entries, Ephemerals, provider.EphemeralResourceSchemas, body, prose),
		collect(&entries, Actions, provider.ActionSchemas, action, prose),
		collect(&entries, Identities, provider.ResourceIdentitySchemas, Identity, prose),
		collect(&entries, ListResources, provider.ListResourceSchemas, body, prose),
		collect(&entries, Functions, provider.Functions, Function, prose),
	)
	return entries, err
}

// FromJSON encodes one member of a section of `terraform providers schema -json`.
func FromJSON(section byte, text []byte) (record []byte, err error) {
	defer func() {
		// cty panics on some malformed types, such as an undeclared optional attribute.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("invalid type: %v", cause)
		}
	}()
	switch section {
	case Identities:
		return convert(text, Identity)
	case Functions:
		return convert(text, Function)
	case Messages:
		return convert(text, func(part *deprecatedPart, _ Prose) ([]byte, error) { return json.Marshal(part.collect("", Notes{})) })
	}
	return convert(text, body)
}

func convert[T any](text []byte, encode func(*T, Prose) ([]byte, error)) ([]byte, error) {
	var value T
	if err := json.Unmarshal(text, &value); err != nil {
		return nil, err
	}
	return encode(&value, WithProse)
}

func collect[T any](entries *[]pack.Entry, section byte, members map[string]*T, encode func(*T, Prose) ([]byte, error), prose Prose) error {
	for name, member := range members {
		record, err := encode(member, prose)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		*entries = append(*entries, pack.Entry{Section: section, Name: name, Record: record})
	}
	return nil
}

func body(schema *tfjson.Schema, prose Prose) ([]byte, error) {
	return Block(orZero(schema).Block, prose)
}

func action(schema *tfjson.ActionSchema, prose Prose) ([]byte, error) {
	return Block(orZero(schema).Block, prose)
}
