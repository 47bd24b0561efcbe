package types

import (
	"math/bits"
	"strings"

	"tfls/analysis/internal/limit"
)

// Interpolate is the interpolation rule, for every dialect: a template that is
// exactly one interpolation has that expression's type, and any other is a string.
//
// The caller has checked that the parts of a mixed template convert to strings.
// The result remembers when its text rules out a number or a bool.
func Interpolate(parts []*Type, lone bool) *Type {
	if lone {
		return parts[0]
	}
	result := Concatenate(parts)
	if len(parts) < 2 && result.IsConstant() {
		return result
	}
	return result.with(result.flags|templated, result.marks)
}

// Concatenate returns the string that the parts make when they are printed one after another.
func Concatenate(parts []*Type) *Type {
	var marks Marks
	var text strings.Builder
	known := true
	for _, part := range parts {
		marks |= part.marks
		piece, ok := part.AsString()
		known = known && ok && text.Len()+len(piece) <= limit.ConstantBytes
		if known {
			text.WriteString(piece)
		}
	}
	marks &^= Loose
	if known {
		return StringValue(text.String()).Mark(marks)
	}
	asNumber, asBool := states(1), states(1)
	for _, part := range parts {
		asNumber, asBool = numberAutomaton.feed(asNumber, part), boolAutomaton.feed(asBool, part)
	}
	result := Type{kind: String, flags: notNull, marks: marks}
	if !asNumber.accepted(numberAutomaton) {
		result.flags |= neverNumber
	}
	if !asBool.accepted(boolAutomaton) {
		result.flags |= neverBool
	}
	return seal(result)
}

// automaton recognises the strings that convert to one type. It starts in state 0.
type automaton struct {
	edges  [][]edge
	accept states
}

type edge struct {
	on string
	to uint
}

// states is a set of an automaton's states.
type states uint16

const digits = "0123456789"

var numberAutomaton = &automaton{
	edges: [][]edge{
		0:  {{"+-", 1}, {digits, 2}, {".", 3}, {"Ii", 8}},
		1:  {{digits, 2}, {".", 3}, {"Ii", 8}},
		2:  {{digits, 2}, {".", 4}, {"eEpP", 5}},
		3:  {{digits, 4}},
		4:  {{digits, 4}, {"eEpP", 5}},
		5:  {{"+-", 6}, {digits, 7}},
		6:  {{digits, 7}},
		7:  {{digits, 7}},
		8:  {{"n", 9}},
		9:  {{"f", 10}},
		10: nil,
	},
	accept: 1<<2 | 1<<4 | 1<<7 | 1<<10,
}

var boolAutomaton = &automaton{
	edges: [][]edge{
		0: {{"01", 7}, {"t", 1}, {"f", 3}},
		1: {{"r", 2}},
		2: {{"u", 6}},
		3: {{"a", 4}},
		4: {{"l", 5}},
		5: {{"s", 6}},
		6: {{"e", 7}},
		7: nil,
	},
	accept: 1 << 7,
}

func (s states) accepted(a *automaton) bool { return s&a.accept != 0 }

// step follows the edges that take any of the characters, or all edges for "".
func (a *automaton) step(from states, anyOf string) (to states) {
	for ; from != 0; from &= from - 1 {
		for _, e := range a.edges[bits.TrailingZeros16(uint16(from))] {
			if anyOf == "" || strings.ContainsAny(e.on, anyOf) {
				to |= 1 << e.to
			}
		}
	}
	return to
}

func (a *automaton) run(from states, text string) states {
	for i := 0; i < len(text) && from != 0; i++ {
		from = a.step(from, text[i:i+1])
	}
	return from
}

func (a *automaton) repeat(from states, anyOf string) states {
	for {
		next := from | a.step(from, anyOf)
		if next == from {
			return from
		}
		from = next
	}
}

// feed returns the states after any text that the part may print.
func (a *automaton) feed(from states, part *Type) states {
	if from == 0 {
		return 0
	}
	if text, ok := part.AsString(); ok {
		return a.run(from, text)
	}
	switch part.kind {
	case Bool:
		return a.run(from, "true") | a.run(from, "false")
	case Number:
		whole := a.repeat(a.step(from|a.step(from, "-"), digits), digits)
		return whole | a.repeat(a.step(a.step(whole, "."), digits), digits)
	}
	return a.repeat(from, "")
}
