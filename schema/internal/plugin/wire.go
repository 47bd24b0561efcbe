package plugin

import (
	"encoding/binary"
	"iter"
)

// message is a protobuf message. The protocol's messages hold only varints and byte strings.
type message string

// field has a number if it is a varint, and otherwise data.
type field struct {
	number uint64
	data   message
}

const (
	varintField = 0
	bytesField  = 2
)

// fields lists the fields by their tags. It stops at anything malformed.
func (m message) fields() iter.Seq2[uint64, field] {
	return func(yield func(uint64, field) bool) {
		for m != "" {
			key, rest, ok := m.varint()
			value, rest, complete := rest.varint()
			var next field
			switch {
			case ok && complete && key&7 == varintField:
				next.number, m = value, rest
			case ok && complete && key&7 == bytesField && value <= uint64(len(rest)):
				next.data, m = rest[:value], rest[value:]
			default:
				return
			}
			if !yield(key>>3, next) {
				return
			}
		}
	}
}

func (m message) varint() (value uint64, rest message, ok bool) {
	value, size := binary.Uvarint([]byte(m[:min(len(m), binary.MaxVarintLen64)]))
	return value, m[max(size, 0):], size > 0
}

// get returns the first field with a tag, or a zero one.
func (m message) get(tag uint64) field {
	for found, value := range m.fields() {
		if found == tag {
			return value
		}
	}
	return field{}
}

func appendField(encoded []byte, tag uint64, data []byte) []byte {
	encoded = binary.AppendUvarint(encoded, tag<<3|bytesField)
	return append(binary.AppendUvarint(encoded, uint64(len(data))), data...)
}
