package schema

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"tfls/schema/internal/record"
	"tfls/schema/rule"
)

// Provider is the schema of one provider. Each loaded schema has one pointer, which
// is safe for concurrent use.
type Provider struct {
	Address Address
	Version string // "" if unknown

	source  recordSource
	decoded sync.Map // recordKey to what it decodes to, nil for a broken record

	// merged is set, in place of source, on a schema that accepts whatever either of two releases does.
	merged *neighbours
	// lender is the built-in release whose rules fit a given schema best.
	lender atomic.Pointer[Provider]

	mu  sync.Mutex // held while decoding; guards err
	err error      // about the first broken record
}

// recordSource is a pack, or one provider in a JSON file.
type recordSource interface {
	Names(section byte) []string
	// Record returns nil if there is no such name.
	Record(section byte, name string) ([]byte, error)
}

type recordKey struct {
	section byte
	name    string
}

// Block returns the schema of one type, or nil if the provider has none of that
// name. It decodes the type on first use, and returns the same pointer afterwards.
func (p *Provider) Block(kind Kind, name string) *Block {
	if p.merged != nil {
		return p.mergedBlock(kind, name)
	}
	return load(p, recordKey{byte(kind), name}, decodeBlock)
}

// Names lists the types of one kind in order, without decoding any.
func (p *Provider) Names(kind Kind) []string { return p.names(byte(kind)) }

// Function returns the signature of a provider-defined function, or nil.
func (p *Provider) Function(name string) *Function {
	if p.merged != nil {
		return cmp.Or(p.merged.later.Function(name), p.merged.earlier.Function(name))
	}
	return load(p, recordKey{record.Functions, name}, decodeFunction)
}

// FunctionNames lists the provider's functions in order.
func (p *Provider) FunctionNames() []string { return p.names(record.Functions) }

func (p *Provider) names(section byte) []string {
	if p.merged == nil {
		return p.source.Names(section)
	}
	names := slices.Concat(p.merged.earlier.names(section), p.merged.later.names(section))
	slices.Sort(names)
	return slices.Compact(names)
}

// Rules returns what the provider's own validation refuses in one type, or nil.
// Choice.Rules gives those that apply to a module.
func (p *Provider) Rules(kind Kind, name string) *rule.Block {
	if p.merged != nil {
		return nil
	}
	key := recordKey{record.Rules + byte(kind), name}
	rules := load(p, key, rule.Decode)
	// To find that a type has none takes inflating those that it has in other releases.
	if rules == nil && p.Block(kind, name) != nil {
		p.decoded.LoadOrStore(key, rules)
	}
	return rules
}

func load[T any](p *Provider, key recordKey, decode func([]byte) (*T, error)) *T {
	if value, ok := p.decoded.Load(key); ok {
		return value.(*T)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if value, ok := p.decoded.Load(key); ok {
		return value.(*T)
	}
	data, err := p.source.Record(key.section, key.name)
	if data == nil && err == nil {
		return nil // not remembered, or every half-typed name would be
	}
	var value *T
	if err == nil {
		value, err = decode(data)
	}
	if err != nil && p.err == nil {
		p.err = fmt.Errorf("%s: %s: %w", p.Address, key, err)
	}
	p.decoded.Store(key, value)
	return value
}

func (k recordKey) String() string {
	if k.section == record.Config {
		return "provider configuration"
	}
	return k.name
}

// failure reports the first record that could not be decoded.
func (p *Provider) failure() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.err
}

// decodeAll decodes every record, to find a broken one early.
func (p *Provider) decodeAll() error {
	for kind := Config; kind <= ListResource; kind++ {
		for _, name := range p.Names(kind) {
			p.Block(kind, name)
		}
	}
	for _, name := range p.FunctionNames() {
		p.Function(name)
	}
	return p.failure()
}
