package data

import (
	"encoding/json"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfls/analysis/internal/limit"
	"tfls/analysis/types"
)

// builder makes the type of a value from encoding/json or from cty.
//
// The site of a key names the path to its object, such as "/teams/0/", and no offset.
// So a change to the layout of a file leaves its type as it was.
type builder struct {
	path  string
	room  int // parts, since YAML's aliases unfold a short text into millions
	depth int
	// secret means that the name of the file, or of a key around the value, says that it holds secrets.
	secret bool
}

func newBuilder(path string) *builder {
	name, _, _ := strings.Cut(filepath.Base(path), ".")
	return &builder{path: path, room: limit.DataFileParts, secret: namesSecret(name)}
}

// value hides only the strings and numbers of a secret, so that its keys still complete.
func (b *builder) value(value any, pointer string) *types.Type {
	result := b.typeOf(value, pointer)
	if b.secret && (result.Kind() == types.String || result.Kind() == types.Number) {
		return result.Mark(types.Private)
	}
	return result
}

func (b *builder) typeOf(value any, pointer string) *types.Type {
	b.room--
	if b.depth >= limit.TypeDepth {
		b.room = -1
	}
	if b.room < 0 {
		return types.Any
	}
	b.depth++
	defer func() { b.depth-- }()
	switch value := value.(type) {
	case map[string]any:
		return objectOf(b, pointer, value)
	case []any:
		items := make([]*types.Type, len(value))
		for i, item := range value {
			items[i] = b.value(item, pointer+strconv.Itoa(i)+"/")
		}
		return types.TupleOf(items...)
	case string:
		return types.StringValue(value)
	case bool:
		return types.BoolValue(value)
	case json.Number:
		if number, fault := types.Convert(types.StringValue(string(value)), types.AnyNumber); fault == nil {
			return number
		}
		return types.AnyNumber
	case cty.Value:
		return b.ctyValue(value, pointer)
	}
	return types.NullValue
}

func (b *builder) ctyValue(value cty.Value, pointer string) *types.Type {
	switch {
	case value.Type().IsObjectType():
		return objectOf(b, pointer, value.AsValueMap())
	case value.Type().IsTupleType():
		var items []*types.Type
		for _, item := range value.Elements() {
			items = append(items, b.value(item, pointer+strconv.Itoa(len(items))+"/"))
		}
		return types.TupleOf(items...)
	}
	return types.FromValue(value)
}

func objectOf[Member any](b *builder, pointer string, members map[string]Member) *types.Type {
	site := types.Site{Owner: &types.Owner{Path: b.path, Address: pointer}}
	var fields []types.Field
	outer := b.secret
	defer func() { b.secret = outer }()
	for name, member := range members {
		b.secret = outer || namesSecret(name)
		value := b.value(member, pointer+url.PathEscape(name)+"/")
		fields = append(fields, types.Field{Name: cty.NormalizeString(name), Type: value, Site: site})
	}
	return types.ObjectOf(fields...)
}
