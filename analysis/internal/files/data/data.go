// Package data types the JSON, YAML and CSV files that a configuration reads.
package data

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"tfls/analysis/internal/limit"
	"tfls/analysis/types"
)

// Format is a way to decode a file.
type Format string

// The formats.
const (
	JSON Format = "JSON"
	YAML Format = "YAML"
	CSV  Format = "CSV"
)

// Decoders gives the format that each of Terraform's functions reads.
var Decoders = map[string]Format{"jsondecode": JSON, "yamldecode": YAML, "csvdecode": CSV}

// File is one content of a file. It decodes that once in each format, and is safe for concurrent use.
type File struct {
	Path, Text string
	// Misencoded means that it is text in another encoding than UTF-8.
	Misencoded bool
	// Value is what the function `file` returns. Any file may hold a key or a password, so it is never shown.
	Value   func() *types.Type
	decoded map[Format]func() Decoded
}

// Decoded is the outcome of decoding a file.
type Decoded struct {
	Value *types.Type // nil if the file is invalid or past a limit
	// Invalid means that Terraform cannot decode the file. The decoder's message is dropped, as it may quote a secret.
	Invalid bool
	Line    int // of the error, from 1, or 0
}

// New returns nil for a text that is too large, or is not what Terraform will see: an encrypted file, or a pointer of Git LFS.
func New(path, text string) *File {
	if len(text) > limit.DataFileBytes || strings.HasPrefix(text, "version https://git-lfs.") {
		return nil
	}
	f := &File{Path: path, Text: text, Misencoded: !utf8.ValidString(text)}
	if f.Misencoded && !looksLikeText(text) {
		return nil
	}
	f.Value = sync.OnceValue(func() *types.Type { return types.StringValue(text).Mark(types.Private) })
	f.decoded = map[Format]func() Decoded{
		JSON: sync.OnceValue(f.decodeJSON),
		YAML: sync.OnceValue(f.decodeYAML),
		CSV:  sync.OnceValue(f.decodeCSV),
	}
	return f
}

// looksLikeText tells UTF-16 and the code pages from ciphertext.
func looksLikeText(text string) bool {
	return strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff") ||
		!strings.ContainsFunc(text, func(r rune) bool { return r < ' ' && !unicode.IsSpace(r) })
}

// Decode returns the file's value in a format. Each key in it has a site that KeyOf can find.
func (f *File) Decode(format Format) Decoded { return f.decoded[format]() }

// decodeJSON does without cty's decoder, whose time is quadratic in the depth.
func (f *File) decodeJSON() Decoded {
	if bad, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(f.Text), new(json.RawMessage))); ok {
		return Decoded{Invalid: true, Line: 1 + strings.Count(f.Text[:max(bad.Offset-1, 0)], "\n")}
	}
	decoder := json.NewDecoder(strings.NewReader(f.Text))
	decoder.UseNumber()
	var value any
	if decoder.Decode(&value) != nil {
		return Decoded{}
	}
	return f.build(value)
}

func (f *File) decodeYAML() (decoded Decoded) {
	// The library panics on some keys. Terraform's own version of it may not, so nothing is known then.
	defer func() { _ = recover() }()
	value, err := ctyyaml.Standard.Unmarshal([]byte(f.Text), cty.DynamicPseudoType)
	if err != nil {
		bad, _ := errors.AsType[ctyyaml.Error](err)
		return Decoded{Invalid: true, Line: bad.Line}
	}
	return f.build(value)
}

func (f *File) decodeCSV() Decoded {
	value, err := stdlib.CSVDecode(cty.StringVal(f.Text))
	if err != nil {
		// cty's error holds the line only as text.
		_, err = csv.NewReader(strings.NewReader(f.Text)).ReadAll()
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return Decoded{Invalid: true, Line: bad.Line}
		}
		return Decoded{Invalid: true, Line: 1}
	}
	// The header's names are those of every row, so they are kept even if the rows are too many.
	b := newBuilder(f.Path)
	header := map[string]cty.Value{}
	for name := range value.Type().ElementType().AttributeTypes() {
		header[name] = cty.UnknownVal(cty.String)
	}
	table := types.ListOf(objectOf(b, headerPointer, header)).NotNull()
	if value.LengthInt() > limit.ConstantMembers {
		return Decoded{Value: table}
	}
	var rows []*types.Type
	for _, member := range value.Elements() {
		rows = append(rows, b.value(member, headerPointer))
	}
	if b.room < 0 {
		return Decoded{Value: table}
	}
	return Decoded{Value: table.WithItems(rows)}
}

func (f *File) build(value any) Decoded {
	b := newBuilder(f.Path)
	result := b.value(value, "/")
	if b.room < 0 || result.Kind() == types.Unknown {
		return Decoded{}
	}
	return Decoded{Value: result}
}
