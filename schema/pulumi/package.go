// Package pulumi reads Pulumi package schemas, from their JSON or from a pack of
// which only the parts in use are ever read.
package pulumi

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Section is one of a package's tables of tokens.
type Section byte

// The sections. A package's provider is the resource pulumi:providers:NAME.
const (
	Resources Section = 'r'
	Functions Section = 'f'
	Types     Section = 't'
)

// Spec describes a resource, function, named type or property. It holds the keys
// of Pulumi's schema format that bear on checking. Do not change one.
type Spec struct {
	Token              string `json:"token,omitempty"`
	Description        string `json:"description,omitempty"`
	DeprecationMessage string `json:"deprecationMessage,omitempty"`

	Type                 string           `json:"type,omitempty"`
	Ref                  string           `json:"$ref,omitempty"`
	Items                *Spec            `json:"items,omitzero"`
	AdditionalProperties *Spec            `json:"additionalProperties,omitzero"`
	OneOf                []*Spec          `json:"oneOf,omitempty"`
	Enum                 []EnumValue      `json:"enum,omitempty"`
	Properties           map[string]*Spec `json:"properties,omitzero"`
	Required             []string         `json:"required,omitempty"`
	Const                any              `json:"const,omitzero"`
	Secret               bool             `json:"secret,omitzero"`

	InputProperties map[string]*Spec `json:"inputProperties,omitempty"`
	RequiredInputs  []string         `json:"requiredInputs,omitempty"`
	IsComponent     bool             `json:"isComponent,omitzero"`

	Inputs  *Spec `json:"inputs,omitzero"`
	Outputs *Spec `json:"outputs,omitzero"`
}

// EnumValue is one member of an enum: a string, float64 or bool.
type EnumValue struct {
	Value       any    `json:"value"`
	Description string `json:"description,omitempty"`
}

// Package is one package's schema. It is safe for concurrent use.
type Package struct {
	Name, Version string
	// Bridged means that it wraps a Terraform provider, and so converts numbers and
	// booleans given for strings. The schema's attribution is the only sign of that.
	Bridged bool

	source source
}

type source interface {
	lookup(section Section, token string) (*Spec, error)
	tokens(section Section) ([]string, error)
}

// Lookup returns the spec of a token, or else of one that differs only in case, or
// else nil. It fails only if the package's pack is damaged.
func (p *Package) Lookup(section Section, token string) (*Spec, error) {
	return p.source.lookup(section, token)
}

// Tokens lists a section in order. The list is empty if the package's pack is damaged.
func (p *Package) Tokens(section Section) []string {
	tokens, _ := p.source.tokens(section)
	return tokens
}

// Parse reads a schema as `pulumi package get-schema` prints it.
func Parse(data []byte) (*Package, error) {
	var file struct {
		Name        string           `json:"name"`
		Version     string           `json:"version"`
		Attribution string           `json:"attribution"`
		Provider    *Spec            `json:"provider"`
		Resources   map[string]*Spec `json:"resources"`
		Functions   map[string]*Spec `json:"functions"`
		Types       map[string]*Spec `json:"types"`
	}
	if err := json.Unmarshal(data, &file, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)); err != nil {
		return nil, explain(err)
	}
	if file.Name == "" {
		return nil, errors.New("the package has no name")
	}
	all := tables{Resources: {}, Functions: {}, Types: {}}
	all.add(Resources, map[string]*Spec{"pulumi:providers:" + file.Name: file.Provider})
	all.add(Resources, file.Resources)
	all.add(Functions, file.Functions)
	all.add(Types, file.Types)
	bridged := strings.Contains(strings.ToLower(file.Attribution), "terraform")
	return &Package{Name: file.Name, Version: strings.TrimPrefix(file.Version, "v"), Bridged: bridged, source: all}, nil
}

func explain(err error) error {
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		return errors.New("not a valid Pulumi package schema: the value at \"" + string(wrong.JSONPointer) + "\" has the wrong type")
	}
	return err
}

// tables is a package held in memory.
type tables map[Section]map[string]*Spec

func (t tables) add(section Section, specs map[string]*Spec) {
	for token, spec := range specs {
		if spec == nil {
			spec = &Spec{}
		}
		spec.Token, spec.Description = token, withoutExamples(spec.Description)
		t[section][token] = spec
	}
}

// withoutExamples drops the programs in six languages that make up most of a description.
func withoutExamples(description string) string {
	for _, start := range []string{"{{% examples %}}", "## Example", "<!--Start PulumiCodeChooser", "\n## Import"} {
		description, _, _ = strings.Cut(description, start)
	}
	return strings.TrimSpace(description)
}

func (t tables) lookup(section Section, token string) (*Spec, error) {
	if spec := t[section][token]; spec != nil {
		return spec, nil
	}
	var found *Spec
	for other, spec := range t[section] {
		if strings.EqualFold(other, token) && (found == nil || other < found.Token) {
			found = spec
		}
	}
	return found, nil
}

func (t tables) tokens(section Section) ([]string, error) {
	return slices.Sorted(maps.Keys(t[section])), nil
}
