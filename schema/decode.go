package schema

import (
	"math"

	"github.com/zclconf/go-cty/cty"

	"tfls/schema/internal/pack"
	"tfls/schema/internal/record"
)

// decoder reads the format that package record describes. After a fault it reads
// zeros, so its callers check once, at the end. Names and descriptions are slices
// of the record, not copies.
type decoder struct {
	rest    string
	damaged bool
	types   []cty.Type
	blocks  []Block
}

func decodeBlock(data []byte) (*Block, error) {
	d := newDecoder(data)
	d.blocks = make([]Block, 0, d.length())
	for range cap(d.blocks) {
		d.blocks = append(d.blocks, d.block())
	}
	if d.damaged || d.rest != "" || len(d.blocks) == 0 {
		return nil, pack.ErrDamaged
	}
	return &d.blocks[len(d.blocks)-1], nil
}

func decodeFunction(data []byte) (*Function, error) {
	d := newDecoder(data)
	function := &Function{Description: d.text(), Returns: d.typeRow(), Parameters: d.parameters()}
	if variadic := d.parameters(); len(variadic) > 0 {
		function.Variadic = &variadic[0]
	}
	if d.damaged || d.rest != "" {
		return nil, pack.ErrDamaged
	}
	return function, nil
}

// newDecoder reads the type table with which every record starts.
func newDecoder(data []byte) *decoder {
	d := &decoder{rest: string(data)}
	count := d.length()
	d.types = make([]cty.Type, 0, record.Predeclared+count)
	d.types = append(d.types, cty.String, cty.Number, cty.Bool, cty.DynamicPseudoType)
	for range count {
		d.types = append(d.types, d.compositeType())
	}
	return d
}

func (d *decoder) compositeType() cty.Type {
	switch d.number() {
	case record.List:
		return cty.List(d.typeRow())
	case record.Set:
		return cty.Set(d.typeRow())
	case record.Map:
		return cty.Map(d.typeRow())
	case record.Tuple:
		elements := make([]cty.Type, d.length())
		for i := range elements {
			elements[i] = d.typeRow()
		}
		return cty.Tuple(elements)
	case record.Object:
		return d.objectType()
	}
	d.fail()
	return cty.DynamicPseudoType
}

func (d *decoder) objectType() cty.Type {
	count := d.length()
	attributes := make(map[string]cty.Type, count)
	var optional []string
	for range count {
		name := d.text()
		attributes[name] = d.typeRow()
		if d.number()&record.Optional != 0 {
			optional = append(optional, name)
		}
	}
	return cty.ObjectWithOptionalAttrs(attributes, optional)
}

func (d *decoder) block() Block {
	block := Block{Deprecated: d.number()&record.Deprecated != 0, Description: d.text()}
	if count := d.length(); count > 0 {
		attributes := make([]Attribute, count)
		block.Attributes = make(map[string]*Attribute, count)
		for i := range attributes {
			block.Attributes[d.text()] = &attributes[i]
			attributes[i] = d.attribute()
		}
	}
	if count := d.length(); count > 0 {
		nested := make([]Nested, count)
		block.Blocks = make(map[string]*Nested, count)
		for i := range nested {
			block.Blocks[d.text()] = &nested[i]
			nested[i] = d.nested()
		}
	}
	return block
}

func (d *decoder) attribute() Attribute {
	flags := d.number()
	attribute := Attribute{
		Description: d.text(),
		Required:    flags&record.Required != 0,
		Optional:    flags&record.Optional != 0,
		Computed:    flags&record.Computed != 0,
		Sensitive:   flags&record.Sensitive != 0,
		WriteOnly:   flags&record.WriteOnly != 0,
		Deprecated:  flags&record.Deprecated != 0,
	}
	if flags&record.HasNested != 0 {
		attribute.Nested = new(d.nested())
	} else {
		attribute.Type = d.typeRow()
	}
	return attribute
}

func (d *decoder) nested() Nested {
	row, nesting := d.number(), d.number()
	if row >= len(d.blocks) || nesting > int(Map) {
		d.fail()
		return Nested{}
	}
	return Nested{Block: &d.blocks[row], Nesting: Nesting(nesting), MinItems: d.number(), MaxItems: d.number()}
}

func (d *decoder) parameters() []Parameter {
	var parameters []Parameter
	for range d.length() {
		parameters = append(parameters, Parameter{Name: d.text(), Type: d.typeRow(), Nullable: d.number()&record.Nullable != 0})
	}
	return parameters
}

func (d *decoder) typeRow() cty.Type {
	row := d.number()
	if row >= len(d.types) {
		d.fail()
		return cty.DynamicPseudoType
	}
	return d.types[row]
}

func (d *decoder) text() string {
	length := d.length()
	text := d.rest[:length]
	d.rest = d.rest[length:]
	return text
}

// length reads the length of a string or list. Each item takes a byte at least,
// which bounds what a damaged record can allocate.
func (d *decoder) length() int {
	length := d.number()
	if length > len(d.rest) {
		d.fail()
		return 0
	}
	return length
}

func (d *decoder) number() int {
	var n uint64
	for i := range min(len(d.rest), 5) {
		n |= uint64(d.rest[i]&0x7f) << (7 * i)
		if d.rest[i] < 0x80 && n <= math.MaxInt32 {
			d.rest = d.rest[i+1:]
			return int(n)
		}
	}
	d.fail()
	return 0
}

func (d *decoder) fail() { d.rest, d.damaged = "", true }
