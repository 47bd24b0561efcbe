package funcs

import (
	"fmt"
	"math"
	"slices"

	"tfls/analysis/types"
)

// Fault is a provable reason why a call fails.
type Fault struct {
	*types.Fault
	// Arg is the index of the argument at fault, or -1 for the call as a whole.
	// An expanded argument of unknown length comes after all the others.
	Arg int
	// Arity means that the number of arguments is wrong.
	Arity bool
}

// call holds the arguments of one call, converted to the parameters' types.
type call struct {
	f    *Function
	args []*types.Type // at least one for each of f.Params
	rest *types.Type   // any number of further arguments, or nil
}

// rule works out a result more precise than the signature's. It may answer nil to leave it at that.
type rule func(call) (*types.Type, *Fault)

// Apply types a call. Rest is the element type of a final `...` argument of
// unknown length, or nil. With a fault, the type is what the function usually returns.
func (f *Function) Apply(args []*types.Type, rest *types.Type) (*types.Type, *Fault) {
	fault := f.checkArity(len(args), rest != nil)
	if fault == nil && f.unevaluated {
		return f.result, nil
	}
	var result *types.Type
	if fault == nil {
		result, fault = f.apply(args, rest)
	}
	if fault == nil {
		return result, nil
	}
	fault.locate(args, rest)
	if f.result.Kind() == types.Unknown {
		return types.UnknownBecause(types.Failed), fault
	}
	return f.result, fault
}

func (f *Function) apply(args []*types.Type, rest *types.Type) (*types.Type, *Fault) {
	c, fault := f.bind(args, rest)
	if fault != nil {
		return nil, fault
	}
	var result *types.Type
	if f.rule != nil {
		result, fault = f.rule(c)
		if fault != nil {
			return nil, fault
		}
	}
	folded, fault := c.fold(f.fold)
	switch {
	case fault != nil:
		return nil, fault
	case folded != nil:
		result = folded
	case result == nil:
		result = f.result
	}
	return c.conceal(f.flow.mark(result, args, c), folded != nil), nil
}

func (f *Function) checkArity(count int, open bool) *Fault {
	least, most := f.arity()
	if count <= most && (count >= least || open) {
		return nil
	}
	want := fmt.Sprintf("from %d to %d arguments", least, most)
	switch most {
	case least:
		want = counted(least, "argument")
	case math.MaxInt:
		want = "at least " + counted(least, "argument")
	case least + 1:
		want = fmt.Sprintf("%d or %d arguments", least, most)
	}
	fault := faultf(-1, nil, "%s takes %s, not %d", f.Name, want, count)
	fault.Arity = true
	if count > most {
		fault.Arg = most
	}
	return fault
}

// bind converts the arguments, taking those that are missing from rest.
func (f *Function) bind(args []*types.Type, rest *types.Type) (call, *Fault) {
	c := call{f: f, args: args}
	shared := true
	for i := range max(len(args), len(f.Params)) {
		arg := rest
		if i < len(args) {
			arg = args[i]
		}
		converted, fault := f.convert(i, arg)
		if fault != nil {
			return c, fault
		}
		if i < len(args) && converted == arg {
			continue
		}
		if shared {
			c.args, shared = make([]*types.Type, max(len(args), len(f.Params))), false
			copy(c.args, args)
		}
		c.args[i] = converted
	}
	if _, most := f.arity(); rest == nil || len(c.args) == most {
		return c, nil
	}
	var fault *Fault
	c.rest, fault = f.convert(len(c.args), rest)
	if fault != nil && len(c.args) > len(args) {
		// The elements may have run out with the named parameters.
		c.rest, fault = nil, nil
	}
	return c, fault
}

func (f *Function) convert(i int, arg *types.Type) (*types.Type, *Fault) {
	param := f.param(i)
	if arg.IsNull() && !param.Nullable {
		return nil, nullFault(i, arg, "the %q argument of %s cannot be null", param.Name, f.Name)
	}
	if arg.Shape() == param.Type.Shape() {
		return arg, nil
	}
	converted, fault := types.Convert(arg, param.Type)
	return converted, at(i, fault)
}

// locate points the fault at a written argument, and lets it share the doubts about what it is based on.
func (f *Fault) locate(args []*types.Type, rest *types.Type) {
	if rest != nil {
		args = append(slices.Clip(args), rest)
	}
	f.Arg = min(f.Arg, len(args)-1)
	if f.Have == nil {
		f.Have = dynamic
	}
	if f.Arg >= 0 {
		args = args[f.Arg : f.Arg+1]
	}
	for _, arg := range args {
		if !f.Arity {
			f.Have = f.Have.Mark(arg.Marks() & schemaDoubts)
		}
	}
}

// all returns the arguments, with rest as a last one.
func (c call) all() []*types.Type {
	if c.rest == nil {
		return c.args
	}
	return append(slices.Clip(c.args), c.rest)
}

// byChoice applies a rule to each choice of one argument. It fails only if all of them do.
func byChoice(i int, inner rule) rule {
	return func(c call) (*types.Type, *Fault) {
		if c.args[i].Kind() != types.Union {
			return inner(c)
		}
		union, arg := c.args[i], i
		c.args = slices.Clone(c.args)
		result, failed := types.Distribute(union, func(choice *types.Type) (*types.Type, *types.Fault) {
			c.args[i] = choice
			result, fault := inner(c)
			switch {
			case fault != nil && fault.Arg != i:
				arg = -1
				fallthrough
			case fault != nil:
				return nil, fault.Fault
			case result == nil:
				return c.f.result, nil
			}
			return result, nil
		})
		return result, at(arg, failed)
	}
}

func at(arg int, fault *types.Fault) *Fault {
	if fault == nil {
		return nil
	}
	return &Fault{Fault: fault, Arg: arg}
}

func faultf(arg int, have *types.Type, format string, args ...any) *Fault {
	return at(arg, &types.Fault{Kind: types.Mismatch, Have: have, Message: fmt.Sprintf(format, args...)})
}

// valueFault is a fault that is based on a constant or a length.
func valueFault(arg int, have *types.Type, format string, args ...any) *Fault {
	fault := faultf(arg, have, format, args...)
	fault.ByValue = true
	return fault
}

func nullFault(arg int, have *types.Type, format string, args ...any) *Fault {
	fault := valueFault(arg, have, format, args...)
	fault.Kind = types.NullUse
	return fault
}

func wrongKind(arg int, have *types.Type, want string) *Fault {
	return faultf(arg, have, "expected %s, found %s", want, have.Brief())
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
