// Package funcs types calls to Terraform's and OpenTofu's functions.
//
// A call is converted to the signature, typed by the function's rule, folded
// if it is pure and constant, and given the marks of its arguments. Nothing
// here reads a file, the clock or the environment.
package funcs

import (
	"math"
	"slices"
	"strings"
	"sync"

	"tfls/analysis/internal/lang/release"
	"tfls/analysis/types"
	"tfls/schema"
)

// Param is one parameter of a Function.
type Param struct {
	Name     string
	Type     *types.Type
	Nullable bool
}

// Function is a built-in or provider-defined function. Do not change one.
type Function struct {
	Name     string
	Params   []Param
	Variadic *Param
	Returns  *types.Type
	Doc      string

	Releases release.Set // those that have it

	behaviour
	result *types.Type // of a call about which nothing more is known
}

// behaviour is what a signature does not say.
type behaviour struct {
	// The variadic parameter takes from atLeast to atMost arguments. An atMost of zero is no limit.
	atLeast, atMost int

	rule rule
	fold folder
	flow flow
	// unevaluated means that the arguments are expressions, which the checker types itself.
	unevaluated bool
}

var builtins = sync.OnceValue(func() map[string]*Function {
	table := make(map[string]*Function, 128)
	for _, entry := range slices.Concat(collectionTable(), valueTable(), textTable(), systemTable(), assumptionTable()) {
		f := entry.function()
		table[f.Name] = f
	}
	for releases, names := range history {
		for _, name := range names {
			table[name].Releases = releases
		}
	}
	return table
})

// Lookup returns the built-in function with the name, or nil.
func Lookup(name string) *Function { return Builtin.Lookup(name) }

// All returns the built-in functions in name order.
func All() []*Function { return Builtin.All() }

// FromProvider returns a provider-defined function under the name that calls it.
func FromProvider(name string, signature *schema.Function) *Function {
	param := func(p schema.Parameter) Param {
		return Param{Name: p.Name, Type: fromSchema(p.Type), Nullable: p.Nullable}
	}
	f := &Function{Name: name, Returns: fromSchema(signature.Returns), Doc: signature.Description}
	for _, p := range signature.Parameters {
		f.Params = append(f.Params, param(p))
	}
	if signature.Variadic != nil {
		variadic := param(*signature.Variadic)
		f.Variadic = &variadic
	}
	// A provider may accept unknown arguments and still answer.
	f.flow, f.result = deepSecrets, types.Instance(f.Returns)
	if f.result.Kind() == types.Unknown {
		f.result = dynamic
	}
	return f
}

// Signature formats the function as in "join(separator string, lists ...list(string)) string".
// A last parameter that may be left out is followed by a question mark.
func (f *Function) Signature() string {
	return f.Name + "(" + strings.Join(f.ParamLabels(), ", ") + ") " + f.Returns.String()
}

// ParamLabels formats each parameter as Signature does.
func (f *Function) ParamLabels() []string {
	params := make([]string, 0, len(f.Params)+1)
	for _, p := range f.Params {
		params = append(params, p.Name+" "+p.Type.String())
	}
	if v := f.Variadic; v != nil && f.atMost == 1 {
		params = append(params, v.Name+"? "+v.Type.String())
	} else if v != nil {
		params = append(params, v.Name+" ..."+v.Type.String())
	}
	return params
}

// param returns the parameter that takes the argument at an index, or nil.
func (f *Function) param(i int) *Param {
	if i < len(f.Params) {
		return &f.Params[i]
	}
	return f.Variadic
}

func (f *Function) arity() (least, most int) {
	least = len(f.Params) + f.atLeast
	switch {
	case f.Variadic == nil:
		return least, least
	case f.atMost == 0:
		return least, math.MaxInt
	}
	return least, len(f.Params) + f.atMost
}
