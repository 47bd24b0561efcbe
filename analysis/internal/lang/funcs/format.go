package funcs

import (
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfls/analysis/types"
)

// verb is one directive of a format string, with the text that comes before it.
type verb struct {
	before string
	letter byte // zero for the text after the last directive
	arg    int  // counted from 1, as in the call
	plain  bool // without flags, width or precision
}

// widest is the largest width or precision that is folded.
const widest = 256

// formatParser reads a format string as cty does.
type formatParser struct {
	text string
	wide bool
}

// parse returns the verbs, or false if the text is not a format.
func (p *formatParser) parse() ([]verb, bool) {
	verbs := make([]verb, 0, 1+strings.Count(p.text, "%"))
	before, next := "", 1
	for {
		text, rest, found := strings.Cut(p.text, "%")
		before, p.text = before+text, rest
		if !found {
			return append(verbs, verb{before: before}), true
		}
		if p.skip("%") {
			before += "%"
			continue
		}
		v, ok := p.verb(next)
		if !ok {
			return nil, false
		}
		v.before, before, next = before, "", v.arg+1
		verbs = append(verbs, v)
	}
}

func (p *formatParser) verb(arg int) (verb, bool) {
	length := len(p.text)
	p.text = strings.TrimLeft(p.text, "0#-+ ")
	width := p.number()
	if p.skip(".") {
		width = max(width, p.number())
	}
	p.wide = p.wide || width > widest
	v := verb{arg: arg, plain: len(p.text) == length}
	if p.skip("[") {
		v.arg = p.number()
		if v.arg == 0 || !p.skip("]") {
			return v, false
		}
	}
	if p.text == "" || !strings.Contains("vtbdoxXeEfgGsq", p.text[:1]) {
		return v, false
	}
	v.letter, p.text = p.text[0], p.text[1:]
	return v, true
}

func (p *formatParser) skip(prefix string) (found bool) {
	p.text, found = strings.CutPrefix(p.text, prefix)
	return found
}

func (p *formatParser) number() (n int) {
	for ; p.text != "" && isDigit(p.text[0]); p.text = p.text[1:] {
		n = min(10*n+int(p.text[0]-'0'), 1<<20)
	}
	return n
}

// verbs reads a call's format string, if it is constant, and checks that it uses the arguments.
func (c call) verbs() ([]verb, *Fault) {
	text, ok := c.args[0].AsString()
	if !ok {
		return nil, nil
	}
	parser := formatParser{text: text}
	verbs, ok := parser.parse()
	if !ok {
		return nil, valueFault(0, c.args[0], `the format has a "%%" that starts no verb; write "%%%%" for a percent sign`)
	}
	used := 0
	for _, v := range verbs {
		used = max(used, v.arg)
	}
	given := len(c.args) - 1
	if given > used {
		return nil, valueFault(used+1, c.args[used+1], "the format uses %s, but is given %d", counted(used, "value"), given)
	}
	if given < used && c.rest == nil {
		return nil, valueFault(0, c.args[0], "the format uses %s, but is given %d", counted(used, "value"), given)
	}
	return verbs, nil
}

// print describes the text that a verb makes of a value.
func (v verb) print(value *types.Type) (*types.Type, *Fault) {
	want := types.AnyNumber
	switch v.letter {
	case 'v':
		if v.plain && value.Kind() == types.String && value.IsNotNull() {
			return value, nil
		}
		return types.AnyString, nil
	case 't':
		want = types.AnyBool
	case 's', 'q':
		want = types.AnyString
	}
	if value.IsNull() {
		return nil, nullFault(v.arg, value, "the %%%c verb cannot print null", v.letter)
	}
	converted, fault := types.Convert(value, want)
	if fault != nil {
		fault.Message = "the %" + string(v.letter) + " verb " + fault.Message
		return nil, at(v.arg, fault)
	}
	if number, ok := converted.Value(); ok && strings.IndexByte("bdoxX", v.letter) >= 0 && !number.AsBigFloat().IsInt() {
		return nil, valueFault(v.arg, value, "the %%%c verb expected a whole number", v.letter)
	}
	switch {
	case v.plain && v.letter == 's':
		return value, nil
	case v.plain && v.letter == 'd' && !converted.IsConstant():
		return types.AnyNumber, nil
	}
	return types.AnyString, nil
}

// formatted describes the text made by the verbs. The operand function picks what is printed of an argument.
func (c call) formatted(verbs []verb, operand func(*types.Type) *types.Type) (*types.Type, *Fault) {
	parts := make([]*types.Type, 0, 2*len(verbs))
	for _, v := range verbs {
		if v.before != "" {
			parts = append(parts, types.StringValue(v.before))
		}
		if v.letter == 0 {
			break
		}
		part := types.AnyString
		if v.arg < len(c.args) {
			var fault *Fault
			part, fault = v.print(operand(c.args[v.arg]))
			if fault != nil {
				return nil, fault
			}
		}
		parts = append(parts, part)
	}
	return types.Concatenate(parts).Unmark(travelling | doubts), nil
}

func format(c call) (*types.Type, *Fault) {
	verbs, fault := c.verbs()
	if verbs == nil {
		return nil, fault
	}
	return c.formatted(verbs, func(arg *types.Type) *types.Type { return arg })
}

func formatList(c call) (*types.Type, *Fault) {
	length, marks := -1, c.args[0].Marks()
	for i, arg := range c.args[1:] {
		n, known := arg.Length()
		if arg.Kind() == types.List || arg.Kind() == types.Set {
			marks |= arg.Marks()
		}
		if !known || !arg.Kind().IsSequence() || !arg.IsNotNull() {
			continue
		}
		if length >= 0 && n != length {
			return nil, valueFault(i+1, arg, "this list has length %d, but an earlier one has length %d", n, length)
		}
		length = n
	}
	if length == 0 {
		// The format is not even read.
		return types.ListOf(someString).WithItems(nil), nil
	}
	verbs, fault := c.verbs()
	line := someString
	if verbs != nil {
		line, fault = c.formatted(verbs, eachOperand)
	}
	if fault != nil {
		return nil, fault
	}
	return types.ListOf(line).NotNull().Mark(marks & types.AfterApply), nil
}

// eachOperand describes what formatlist prints of an argument: its elements, if it has any.
func eachOperand(arg *types.Type) (operand *types.Type) {
	for _, choice := range arg.Choices() {
		if choice.Kind().IsSequence() && !choice.IsNull() {
			choice = partOf(choice, elemOrUnknown(choice))
		}
		operand = types.Join(operand, choice)
	}
	return operand
}

// isCostlyFormat picks out wide verbs, many verbs, and strings that would become huge numbers.
func isCostlyFormat(args []cty.Value) bool {
	const mostVerbs, longestFormat = 64, 4096
	parser := formatParser{text: args[0].AsString()}
	verbs, ok := parser.parse()
	if !ok || parser.wide || len(verbs) > mostVerbs || len(args[0].AsString()) > longestFormat {
		return true
	}
	for _, v := range verbs {
		if v.letter != 0 && v.arg < len(args) && isCostlyOperand(v, args[v.arg]) {
			return true
		}
	}
	return false
}

func isCostlyOperand(v verb, operand cty.Value) (costly bool) {
	const longestOperand = 1024
	numeric := strings.IndexByte("vtsq", v.letter) < 0
	for _, part := range cty.DeepValues(operand) {
		if part.Type() == cty.String && !part.IsNull() {
			text := part.AsString()
			costly = costly || len(text) > longestOperand || numeric && strings.ContainsAny(text, "eEpPIi")
		}
	}
	return costly
}
