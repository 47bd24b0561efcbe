package funcs

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// Set is the functions of one language. It is safe for concurrent use.
type Set struct {
	// Only, if set, names the built-in functions that the language has, and Except names those that it lacks.
	Only, Except []string
	// Own are functions that only this language has. Their results are never constants.
	Own []Row
	// Providers means that provider::NAME::FUNCTION calls a provider's function.
	Providers bool

	once   sync.Once
	byName map[string]*Function
}

// Row describes a function by a signature that is written as Function.Signature writes it.
type Row struct{ Signature, Doc string }

// Builtin holds all the functions of Terraform and OpenTofu.
var Builtin = &Set{Providers: true}

func (s *Set) table() map[string]*Function {
	s.once.Do(func() {
		s.byName = maps.Clone(builtins())
		maps.DeleteFunc(s.byName, func(name string, _ *Function) bool {
			return s.Only != nil && !slices.Contains(s.Only, name) || slices.Contains(s.Except, name)
		})
		for _, row := range s.Own {
			f := entry{signature: row.Signature, doc: row.Doc}.function()
			s.byName[f.Name] = f
		}
	})
	return s.byName
}

// Lookup returns the function with the name, or nil. Where providers have functions too, the name may start with `core::`.
func (s *Set) Lookup(name string) *Function {
	if s.Providers {
		name = strings.TrimPrefix(name, "core::")
	}
	return s.table()[name]
}

// All returns the functions in name order.
func (s *Set) All() []*Function {
	return slices.SortedFunc(maps.Values(s.table()), func(a, b *Function) int { return strings.Compare(a.Name, b.Name) })
}
