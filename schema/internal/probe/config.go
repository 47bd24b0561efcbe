package probe

import (
	"encoding/binary"
	"math"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"tfls/schema/internal/plugin"
)

// config is a block to validate. It maps each node that is set to a string, a float64, false, a count,
// or nil for a plain value.
// All else is null: the older SDK does not look into a block that holds an unknown value.
type config map[*node]any

// count stands for a collection of so many plain elements.
type count int

// set gives a node a value, and makes the blocks around it present.
func (c config) set(n *node, value any) {
	c[n] = value
	for n = n.parent; n != nil && !c.has(n); n = n.parent {
		c[n] = nil
	}
}

func (c config) has(n *node) bool {
	_, ok := c[n]
	return ok
}

// The MessagePack markers in use.
const (
	packNil    = 0xc0
	packFalse  = 0xc2
	packTrue   = 0xc3
	packFloat  = 0xcb
	packInt    = 0xd3
	packString = 0xdb
	packArray  = 0xdd
	packMap    = 0xdf
)

// appendObject encodes an object in MessagePack. Its node is nil if nothing in it is set.
func (c config) appendObject(out []byte, object *plugin.Object, n *node) []byte {
	out = appendHeader(out, packMap, len(object.Members))
	for _, member := range object.Members {
		out = appendString(out, member.Name)
		var child *node
		if n != nil {
			child = n.child(member.Name)
		}
		switch {
		case child != nil && c.has(child):
			out = c.appendValue(out, child, member.Collections, 0)
		case member.IsGroup:
			out = c.appendObject(out, member.Object, nil)
		case member.IsBlock && member.Collections != nil:
			out = appendHeader(out, markerOf(member.Collections[0]), 0)
		default:
			out = append(out, packNil)
		}
	}
	return out
}

// appendValue encodes a node within the collections that remain. The index keeps the elements of a set distinct.
func (c config) appendValue(out []byte, n *node, collections []plugin.Collection, index int) []byte {
	if len(collections) > 0 {
		size, isCounted := c[n].(count)
		if !isCounted || len(collections) < len(n.Collections) {
			size = count(max(1, n.MinItems))
		}
		out = appendHeader(out, markerOf(collections[0]), int(size))
		for i := range int(size) {
			if collections[0] == plugin.Map {
				out = appendString(out, "key"+strconv.Itoa(i))
			}
			out = c.appendValue(out, n, collections[1:], index+i)
		}
		return out
	}
	switch value := c[n].(type) {
	case string:
		return appendString(out, value)
	case float64:
		return appendNumber(out, value)
	case bool:
		return append(out, packFalse)
	}
	switch {
	case n.Object != nil:
		return c.appendObject(out, n.Object, n)
	case n.isString():
		return appendString(out, "value"+strconv.Itoa(index))
	case n.isNumber():
		return appendNumber(out, float64(index+1))
	case n.Element == cty.Bool:
		return append(out, packTrue)
	}
	return append(out, packNil)
}

func markerOf(collection plugin.Collection) byte {
	if collection == plugin.Map {
		return packMap
	}
	return packArray
}

func appendHeader(out []byte, marker byte, size int) []byte {
	return binary.BigEndian.AppendUint32(append(out, marker), uint32(size))
}

func appendString(out []byte, text string) []byte {
	return append(appendHeader(out, packString, len(text)), text...)
}

func appendNumber(out []byte, number float64) []byte {
	if whole := int64(number); float64(whole) == number {
		return binary.BigEndian.AppendUint64(append(out, packInt), uint64(whole))
	}
	return binary.BigEndian.AppendUint64(append(out, packFloat), math.Float64bits(number))
}
