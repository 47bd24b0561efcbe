package record

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

// Block encodes the body of a resource type, action or provider configuration.
func Block(block *tfjson.SchemaBlock, prose Prose) ([]byte, error) {
	e := encoder{prose: prose}
	// The root is the last row: no block equals one that it contains.
	if _, err := e.block(block); err != nil {
		return nil, err
	}
	return e.blocks.appendTo(e.types.appendTo(nil)), nil
}

// Identity encodes a resource identity as the block that an import writes.
func Identity(identity *tfjson.IdentitySchema, prose Prose) ([]byte, error) {
	block := &tfjson.SchemaBlock{Attributes: map[string]*tfjson.SchemaAttribute{}}
	for name, attribute := range orZero(identity).Attributes {
		attribute = orZero(attribute)
		block.Attributes[name] = &tfjson.SchemaAttribute{
			AttributeType: attribute.IdentityType,
			Description:   attribute.Description,
			Required:      attribute.RequiredForImport,
			Optional:      !attribute.RequiredForImport,
		}
	}
	return Block(block, prose)
}

// Function encodes the signature of a provider-defined function.
func Function(function *tfjson.FunctionSignature, prose Prose) ([]byte, error) {
	function = orZero(function)
	e := encoder{prose: prose}
	returns, err := e.typeRow(function.ReturnType)
	if err != nil {
		return nil, fmt.Errorf("result: %w", err)
	}
	var variadic []*tfjson.FunctionParameter
	if function.VariadicParameter != nil {
		variadic = append(variadic, function.VariadicParameter)
	}
	body := e.description(nil, cmp.Or(function.Description, function.Summary)).numbers(returns)
	for _, parameters := range [][]*tfjson.FunctionParameter{function.Parameters, variadic} {
		body = body.numbers(len(parameters))
		for _, parameter := range parameters {
			parameter = orZero(parameter)
			ty, err := e.typeRow(parameter.Type)
			if err != nil {
				return nil, fmt.Errorf("parameter %q: %w", parameter.Name, err)
			}
			body = body.text(parameter.Name).numbers(ty, flag(parameter.IsNullable, Nullable))
		}
	}
	return append(e.types.appendTo(nil), body...), nil
}

type encoder struct {
	prose         Prose
	types, blocks table
}

// block adds a block and those within it to the table, and returns its row.
func (e *encoder) block(block *tfjson.SchemaBlock) (int, error) {
	block = orZero(block)
	out := e.description(row{}.numbers(flag(block.Deprecated, Deprecated)), block.Description)
	var err error
	out = out.numbers(len(block.Attributes))
	for _, name := range slices.Sorted(maps.Keys(block.Attributes)) {
		out, err = e.attribute(out.text(name), orZero(block.Attributes[name]))
		if err != nil {
			return 0, fmt.Errorf("attribute %q: %w", name, err)
		}
	}
	out = out.numbers(len(block.NestedBlocks))
	for _, name := range slices.Sorted(maps.Keys(block.NestedBlocks)) {
		out, err = e.nested(out.text(name), orZero(block.NestedBlocks[name]))
		if err != nil {
			return 0, fmt.Errorf("block %q: %w", name, err)
		}
	}
	return e.blocks.add(out), nil
}

func (e *encoder) attribute(out row, a *tfjson.SchemaAttribute) (row, error) {
	shape := a.AttributeNestedType
	out = out.numbers(flag(a.Required, Required) | flag(a.Optional, Optional) | flag(a.Computed, Computed) |
		flag(a.Sensitive, Sensitive) | flag(a.WriteOnly, WriteOnly) | flag(a.Deprecated, Deprecated) |
		flag(shape != nil, HasNested))
	out = e.description(out, a.Description)
	if shape != nil {
		return e.nested(out, &tfjson.SchemaBlockType{
			Block:       &tfjson.SchemaBlock{Attributes: shape.Attributes},
			NestingMode: shape.NestingMode,
			MinItems:    shape.MinItems,
			MaxItems:    shape.MaxItems,
		})
	}
	ty, err := e.typeRow(a.AttributeType)
	return out.numbers(ty), err
}

func (e *encoder) nested(out row, nested *tfjson.SchemaBlockType) (row, error) {
	// In the order of schema.Nesting.
	mode := slices.Index([]tfjson.SchemaNestingMode{"single", "group", "list", "set", "map"}, nested.NestingMode)
	if mode < 0 {
		return nil, fmt.Errorf("unknown nesting mode %q", nested.NestingMode)
	}
	block, err := e.block(nested.Block)
	return out.numbers(block, mode, int(min(nested.MinItems, math.MaxInt32)), int(min(nested.MaxItems, math.MaxInt32))), err
}

// typeRow adds a type and those within it to the table, and returns its row.
func (e *encoder) typeRow(ty cty.Type) (int, error) {
	switch {
	case ty == cty.NilType:
		return 0, errors.New("it has no type")
	case ty == cty.String:
		return String, nil
	case ty == cty.Number:
		return Number, nil
	case ty == cty.Bool:
		return Bool, nil
	case ty.IsListType():
		return e.composite(row{}.numbers(List), ty.ElementType())
	case ty.IsSetType():
		return e.composite(row{}.numbers(Set), ty.ElementType())
	case ty.IsMapType():
		return e.composite(row{}.numbers(Map), ty.ElementType())
	case ty.IsTupleType():
		return e.composite(row{}.numbers(Tuple, ty.Length()), ty.TupleElementTypes()...)
	case ty.IsObjectType():
		return e.object(ty)
	}
	return Dynamic, nil
}

func (e *encoder) composite(out row, elements ...cty.Type) (int, error) {
	for _, element := range elements {
		ty, err := e.typeRow(element)
		if err != nil {
			return 0, err
		}
		out = out.numbers(ty)
	}
	return Predeclared + e.types.add(out), nil
}

func (e *encoder) object(object cty.Type) (int, error) {
	attributes := object.AttributeTypes()
	out := row{}.numbers(Object, len(attributes))
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		ty, err := e.typeRow(attributes[name])
		if err != nil {
			return 0, err
		}
		out = out.text(name).numbers(ty, flag(object.AttributeOptional(name), Optional))
	}
	return Predeclared + e.types.add(out), nil
}

func (e *encoder) description(out row, description string) row {
	if e.prose == FactsOnly {
		description = ""
	}
	return out.text(description)
}

// row is an encoded type or block.
type row []byte

func (r row) numbers(numbers ...int) row {
	for _, n := range numbers {
		r = binary.AppendUvarint(r, uint64(n))
	}
	return r
}

func (r row) text(s string) row { return append(r.numbers(len(s)), s...) }

// table holds distinct rows in the order they were first added.
type table struct {
	index map[string]int
	rows  []byte
}

func (t *table) add(r row) int {
	i, ok := t.index[string(r)]
	if !ok {
		if t.index == nil {
			t.index = map[string]int{}
		}
		i = len(t.index)
		t.index[string(r)] = i
		t.rows = append(t.rows, r...)
	}
	return i
}

func (t *table) appendTo(out row) row { return append(out.numbers(len(t.index)), t.rows...) }

func flag(set bool, bit int) int {
	if set {
		return bit
	}
	return 0
}

// orZero reads a JSON null as an empty object.
func orZero[T any](p *T) *T {
	if p == nil {
		return new(T)
	}
	return p
}
