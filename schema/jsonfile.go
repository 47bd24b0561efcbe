package schema

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"

	"tfls/schema/internal/record"
)

// eagerLimit is the size up to which every type in a file is decoded at once. Files
// that people write or edit are small, and their mistakes are best reported at once.
const eagerLimit = 256 << 10

var errNotSchema = errors.New("it is neither the output of `terraform providers schema -json` nor a Pulumi package schema")

// schemaFile is a JSON file split into the text of each type, in one pass.
type schemaFile struct {
	providers []*Provider

	data    []byte
	decoder *jsontext.Decoder
	keys    map[string]bool // at the top level
}

func parseSchemaFile(data []byte) (*schemaFile, error) {
	data, err := toUTF8(data)
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, errors.New("it is empty")
	}
	// With a bytes.Buffer the decoder reads in place.
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	f := &schemaFile{data: data, decoder: decoder, keys: map[string]bool{}}
	if err := f.split(); err != nil {
		return nil, f.explain(err)
	}
	// With no provider installed, Terraform prints the format version alone.
	isTerraform := f.keys["provider_schemas"] || f.keys["format_version"] && len(f.keys) == 1
	if !isTerraform && !f.isPulumi() {
		return nil, errNotSchema
	}
	if len(data) <= eagerLimit {
		for _, provider := range f.providers {
			if err := provider.decodeAll(); err != nil {
				return nil, err
			}
		}
	}
	return f, nil
}

// toUTF8 honours a byte order mark: Windows PowerShell redirects output as UTF-16.
func toUTF8(data []byte) ([]byte, error) {
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
		return unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Bytes(data)
	}
	return bytes.TrimPrefix(data, []byte("\xef\xbb\xbf")), nil
}

func (f *schemaFile) isPulumi() bool {
	return !f.keys["provider_schemas"] && f.keys["name"] && (f.keys["resources"] || f.keys["functions"])
}

func (f *schemaFile) split() error {
	var err error
	if f.decoder.PeekKind() == '{' {
		err = f.members(f.topLevel)
	} else {
		err = f.decoder.SkipValue()
	}
	if err == nil && len(bytes.TrimSpace(f.data[f.decoder.InputOffset():])) > 0 {
		return errors.New("more text follows the JSON value")
	}
	return err
}

func (f *schemaFile) topLevel(key string) error {
	f.keys[key] = true
	switch key {
	case "provider_schemas":
		return f.members(f.provider)
	case "format_version":
		value, err := f.decoder.ReadValue()
		major, _, _ := strings.Cut(strings.Trim(string(value), `"`), ".")
		if err == nil && major != "0" && major != "1" {
			return fmt.Errorf("format_version %s is not supported; 0.x and 1.x are", value)
		}
		return err
	}
	return f.decoder.SkipValue()
}

func (f *schemaFile) provider(source string) error {
	address, err := ParseAddress(source)
	if err != nil {
		return err
	}
	texts := jsonRecords{record.Config: {"": []byte("{}")}}
	f.providers = append(f.providers, &Provider{Address: address, source: texts})
	return f.members(func(key string) error {
		if key == "provider" {
			return f.keep(texts[record.Config], "")
		}
		section, ok := sectionNamed(key)
		if !ok {
			return f.decoder.SkipValue()
		}
		texts[section] = map[string][]byte{}
		return f.members(func(name string) error { return f.keep(texts[section], name) })
	})
}

func sectionNamed(key string) (byte, bool) {
	switch key {
	case "resource_schemas":
		return record.Resources, true
	case "data_source_schemas":
		return record.DataSources, true
	case "ephemeral_resource_schemas":
		return record.Ephemerals, true
	case "action_schemas":
		return record.Actions, true
	case "resource_identity_schemas":
		return record.Identities, true
	case "list_resource_schemas":
		return record.ListResources, true
	case "functions":
		return record.Functions, true
	}
	return 0, false
}

// keep stores the next value as a slice of the file.
func (f *schemaFile) keep(texts map[string][]byte, name string) error {
	value, err := f.decoder.ReadValue()
	if err != nil {
		return err
	}
	end := int(f.decoder.InputOffset())
	texts[name] = f.data[end-len(value) : end]
	return nil
}

// members calls read for each key of the next object. read must consume the value.
func (f *schemaFile) members(read func(key string) error) error {
	token, err := f.decoder.ReadToken()
	if err != nil || token.Kind() == 'n' {
		return err
	}
	if token.Kind() != '{' {
		return fmt.Errorf("line %d: expected an object", f.line(f.decoder.InputOffset()))
	}
	for {
		token, err := f.decoder.ReadToken()
		if err != nil || token.Kind() == '}' {
			return err
		}
		if err := read(token.String()); err != nil {
			return err
		}
	}
}

func (f *schemaFile) explain(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("invalid JSON: the file is cut short")
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("invalid JSON on line %d: %w", f.line(syntax.ByteOffset), syntax.Err)
	}
	return err
}

func (f *schemaFile) line(offset int64) int {
	return 1 + bytes.Count(f.data[:min(int(offset), len(f.data))], []byte("\n"))
}

// jsonRecords is the JSON text of each type of one provider, by section and name.
type jsonRecords map[byte]map[string][]byte

func (r jsonRecords) Names(section byte) []string { return slices.Sorted(maps.Keys(r[section])) }

func (r jsonRecords) Record(section byte, name string) ([]byte, error) {
	text, ok := r[section][name]
	if section >= record.Messages && section < record.Replacements {
		text, ok = r[section-record.Messages][name]
		section = record.Messages
	}
	if !ok {
		return nil, nil
	}
	return record.FromJSON(section, text)
}
