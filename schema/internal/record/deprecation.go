package record

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"tfls/schema/internal/pack"
)

// Notes are texts about the parts of one type, by their path with dots. The path of the type itself is "".
// Their record is this map in JSON.
type Notes map[string]string

// deprecatedPart is what terraform-json leaves out of a block or attribute.
type deprecatedPart struct {
	Message    string                    `json:"deprecation_message"`
	Attributes map[string]deprecatedPart `json:"attributes"`
	Blocks     map[string]deprecatedPart `json:"block_types"`
	Block      *deprecatedPart           `json:"block"`
	Nested     *deprecatedPart           `json:"nested_type"`
}

func (p deprecatedPart) collect(path string, notes Notes) Notes {
	if p.Message != "" {
		notes[path] = p.Message
	}
	for _, inner := range []*deprecatedPart{p.Block, p.Nested} {
		if inner != nil {
			inner.collect(path, notes)
		}
	}
	for _, members := range []map[string]deprecatedPart{p.Attributes, p.Blocks} {
		for name, member := range members {
			member.collect(strings.TrimPrefix(path+"."+name, "."), notes)
		}
	}
	return notes
}

// Deprecations are a provider's deprecation messages, by section and type.
type Deprecations map[byte]map[string]Notes

// ReadDeprecations reads one provider's messages from the output of `terraform providers schema -json`.
func ReadDeprecations(output []byte, address string) (Deprecations, error) {
	var file struct {
		Providers map[string]struct {
			Config      deprecatedPart            `json:"provider"`
			Resources   map[string]deprecatedPart `json:"resource_schemas"`
			DataSources map[string]deprecatedPart `json:"data_source_schemas"`
			Ephemerals  map[string]deprecatedPart `json:"ephemeral_resource_schemas"`
			Actions     map[string]deprecatedPart `json:"action_schemas"`
		} `json:"provider_schemas"`
	}
	if err := json.Unmarshal(output, &file); err != nil {
		return nil, err
	}
	provider := file.Providers[address]
	deprecations := Deprecations{}
	for section, members := range map[byte]map[string]deprecatedPart{
		Config: {"": provider.Config}, Resources: provider.Resources, DataSources: provider.DataSources,
		Ephemerals: provider.Ephemerals, Actions: provider.Actions,
	} {
		deprecations[section] = map[string]Notes{}
		for name, member := range members {
			deprecations[section][name] = member.collect("", Notes{})
		}
	}
	return deprecations, nil
}

// Entries encodes the notes of each type that has any, in one of the side sections.
func (d Deprecations) Entries(side byte) (entries []pack.Entry) {
	for section, members := range d {
		for name, notes := range members {
			if len(notes) > 0 {
				record, _ := json.Marshal(notes) // a map of strings always encodes
				entries = append(entries, pack.Entry{Section: side + section, Name: name, Record: record})
			}
		}
	}
	return entries
}

// Replacements reduces each message to the name that it recommends, if the schema has that name.
// That is a fact, where the message is prose.
func (d Deprecations) Replacements(provider *tfjson.ProviderSchema) Deprecations {
	recommendation := regexp.MustCompile(`\b(?i:use|using|favou?r of|replaced (?:by|with)|superseded by|renamed to) +(?:the +)?(?:new +)?` +
		"(?:(?:attribute|argument|field|property|resource|data source) +)?[`'\"]?([a-z0-9_]+(?:\\.[a-z0-9_]+)*)")
	sections := map[byte]map[string]*tfjson.Schema{
		Config: {"": provider.ConfigSchema}, Resources: provider.ResourceSchemas,
		DataSources: provider.DataSourceSchemas, Ephemerals: provider.EphemeralResourceSchemas,
	}
	replacements := Deprecations{}
	for section, members := range sections {
		replacements[section] = map[string]Notes{}
		for name, notes := range d[section] {
			found := Notes{}
			for path, message := range notes {
				match := recommendation.FindStringSubmatch(message)
				// Google's IAM resources repeat the message of the resource that they belong to.
				if match == nil || match[1] == name || strings.HasPrefix(message, "The parent resource") {
					continue
				}
				if members[match[1]] != nil || isOtherMember(orZero(members[name]).Block, path, match[1]) {
					found[path] = match[1]
				}
			}
			replacements[section][name] = found
		}
	}
	return replacements
}

// isOtherMember reports whether a name leads to another member than the one at a path, from beside it or from the top.
func isOtherMember(top *tfjson.SchemaBlock, path, name string) bool {
	own, steps := strings.Split(path, "."), strings.Split(name, ".")
	beside := slices.Concat(own[:len(own)-1], steps)
	return path != "" && !slices.Equal(own, beside) && !slices.Equal(own, steps) && (hasPath(top, beside) || hasPath(top, steps))
}

func hasPath(block *tfjson.SchemaBlock, path []string) bool {
	block = orZero(block)
	if nested := block.NestedBlocks[path[0]]; nested != nil {
		return len(path) == 1 || hasPath(nested.Block, path[1:])
	}
	return len(path) == 1 && block.Attributes[path[0]] != nil
}
