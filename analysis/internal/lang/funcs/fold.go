package funcs

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"tfls/analysis/internal/limit"
	"tfls/analysis/types"
)

// folder computes a pure function. Its arguments are known and carry no marks.
type folder func(args []cty.Value) (cty.Value, error)

// errNotFolded is a folder's answer when the work is too much, or it cannot tell what Terraform does.
var errNotFolded = errors.New("not folded")

// Folding reads at most foldBytes of arguments, in which each part counts as partBytes.
const (
	foldBytes = 2 * limit.ConstantBytes
	partBytes = 32
)

// fold computes the call if all its arguments are constant. Otherwise it answers nil.
func (c call) fold(compute folder) (*types.Type, *Fault) {
	if compute == nil || c.rest != nil {
		return nil, nil
	}
	room, marks := foldBytes, types.Marks(0)
	for i, arg := range c.args {
		if !isSmallConstant(arg, &room) || arg.DeepMarks()&types.Loose != 0 && keepsType(c.f.param(i).Type) {
			return nil, nil
		}
		marks |= arg.DeepMarks()
	}
	values := make([]cty.Value, len(c.args))
	for i, arg := range c.args {
		var ok bool
		values[i], ok = arg.Value()
		if !ok {
			return nil, nil
		}
	}
	value, err := safely(compute, values)
	switch {
	case errors.Is(err, errNotFolded):
		return nil, nil
	case err != nil:
		return nil, c.foldFault(err, slices.ContainsFunc(c.args, (*types.Type).HoldsSecret))
	case !value.IsWhollyKnown():
		return nil, nil
	}
	return types.FromValue(value).Mark(marks & schemaDoubts), nil
}

// keepsType reports whether a parameter lets the function see an argument's own type.
func keepsType(param *types.Type) bool {
	for elem := param.Elem(); elem != nil; elem = param.Elem() {
		param = elem
	}
	return param.Kind() == types.Unknown
}

// isSmallConstant rules out most arguments without building their values.
func isSmallConstant(t *types.Type, room *int) bool {
	*room -= partBytes
	if t.Kind() == types.String {
		text, _ := t.AsString()
		*room -= len(text)
	}
	if *room < 0 || t.IsConstant() || t.IsNull() {
		return *room >= 0
	}
	if _, known := t.Length(); !known {
		return false
	}
	items, _ := t.Items()
	for _, item := range items {
		if !isSmallConstant(item, room) {
			return false
		}
	}
	fields, _ := t.Fields()
	for i := range fields {
		*room -= len(fields[i].Name)
		if !isSmallConstant(fields[i].Type, room) {
			return false
		}
	}
	return true
}

func safely(compute folder, args []cty.Value) (value cty.Value, err error) {
	defer func() {
		if recover() != nil {
			err = errNotFolded
		}
	}()
	value, err = compute(args)
	if _, panicked := errors.AsType[function.PanicError](err); panicked {
		// Terraform's own version of the library may not.
		err = errNotFolded
	}
	return value, err
}

func (c call) foldFault(err error, secret bool) *Fault {
	arg, have := -1, dynamic
	if bad, ok := errors.AsType[function.ArgError](err); ok && bad.Index < len(c.args) {
		arg, have = bad.Index, c.args[bad.Index]
	}
	if secret {
		return valueFault(arg, have, "%s fails on a value that is too secret to show", c.f.Name)
	}
	return valueFault(arg, have, "%s fails: %s", c.f.Name, clause(err.Error()))
}

// clause cuts a library's message, which may quote a whole argument, down to one short line.
func clause(message string) string {
	const longest = 160
	runes := []rune(strings.Join(strings.FieldsFunc(message, unicode.IsControl), " "))
	if len(runes) > longest {
		return string(runes[:longest]) + "…"
	}
	return string(runes)
}

// unless declines to fold the calls that a test picks out.
func unless(decline func(args []cty.Value) bool, compute folder) folder {
	return func(args []cty.Value) (cty.Value, error) {
		if decline(args) {
			return cty.NilVal, errNotFolded
		}
		return compute(args)
	}
}

// withSamples is a rule that finds a bad constant among arguments that are not all constant,
// by folding with a harmless sample in place of each other one.
func withSamples(samples ...string) rule {
	return func(c call) (*types.Type, *Fault) {
		constants := 0
		for _, arg := range c.args {
			if arg.IsConstant() {
				constants++
			}
		}
		if constants == 0 || constants == len(c.args) {
			return nil, nil
		}
		sampled := make([]*types.Type, len(c.args))
		for i, arg := range c.args {
			sampled[i] = arg
			if !arg.IsConstant() {
				sampled[i] = types.StringValue(samples[i])
			}
		}
		_, fault := call{f: c.f, args: sampled}.fold(c.f.fold)
		return nil, fault
	}
}
