// Package probe learns a provider's rules by asking it to validate blocks.
//
// A message is only a lead. A rule is kept if the provider accepts values on one side of it and
// refuses values on the other, and if it refuses nothing that the provider was seen to accept.
// For each type, relations come first, since the older SDK does not look at the value of an
// argument that breaks one. Then each argument has a learner of its own, and one request carries
// the next question of every learner.
package probe

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"tfls/schema/internal/plugin"
	"tfls/schema/internal/record"
	"tfls/schema/rule"
)

const (
	// typeBudget is the provider's time for one type. What is confirmed by then is kept.
	typeBudget = 1500 * time.Millisecond
	// maxTypeSize leaves out types so large that the newer SDK takes seconds over each request.
	maxTypeSize = 30_000
	maxCrashes  = 40
)

// validator is a running provider.
type validator interface {
	Validate(ctx context.Context, of plugin.Type, config []byte) ([]plugin.Diagnostic, error)
	Busy() time.Duration
}

// Prober learns rules. It remembers the validators that it has met, so one Prober is quicker over
// several releases of a provider. The zero value is ready to use, by one goroutine at a time.
type Prober struct {
	// Line, if set, names the provider and major of the next release. Within a line, an argument that answers
	// the survey as it did in the last release keeps its rule, which saves nine requests in ten.
	// Go from the newest release to the oldest: validators mostly loosen, so a stale rule then refuses too little.
	Line string

	known    map[string][]lesson // by the answers to the survey
	memories map[typeKey]*memory
}

// Learn runs the provider at an absolute path.
func (p *Prober) Learn(ctx context.Context, path string) (*Result, error) {
	provider, types, err := start(ctx, path)
	if err != nil {
		return nil, err
	}
	defer func() { provider.Close() }()
	result := &Result{Version: rule.Version}
	crashes := 0
	for _, of := range types {
		var learnt TypeResult
		// Some validators crash on a null that Terraform would not let through. The second try has none.
		for _, fillsRequired := range []bool{false, true} {
			var failure error
			learnt, failure = p.learnType(ctx, provider, of, fillsRequired)
			if failure == nil {
				break
			}
			crashes++
			if ctx.Err() != nil {
				return nil, context.Cause(ctx)
			}
			if crashes > maxCrashes {
				return nil, fmt.Errorf("%s: %w", of.Name, failure)
			}
			restarted, _, err := start(ctx, path)
			if err != nil {
				return nil, err
			}
			provider.Close()
			provider = restarted
		}
		if learnt.Rules != nil || len(learnt.Deprecations) > 0 {
			result.Types = append(result.Types, learnt)
		}
	}
	return result, nil
}

func start(ctx context.Context, path string) (*plugin.Provider, []plugin.Type, error) {
	provider, err := plugin.Start(ctx, path)
	if err != nil {
		return nil, nil, err
	}
	types, err := provider.Types(ctx)
	if err != nil {
		provider.Close()
		return nil, nil, err
	}
	return provider, types, nil
}

var errOverBudget = errors.New("the type takes too long")

// session is the probing of one type.
type session struct {
	validate func(config) ([]plugin.Diagnostic, error)
	err      error // once set, no more requests are made

	nodes []*node // the root is first
	// fillsRequired gives plain values to required arguments, whose messages then blur those of others.
	fillsRequired bool
	// claims are the relations and sizes that the provider's messages state, in the order found.
	claims  []*claim
	claimed map[string]*claim
	// excludes and needs index the claims.
	excludes, needs map[*node][]*node
	// apart keeps nodes out of one request, because their messages cannot be told from each other.
	apart map[*node][]*node

	deprecations map[string]string
}

func sessionOf(object *plugin.Object, deprecations map[string]string) *session {
	return &session{
		nodes: unfold(object), claimed: map[string]*claim{}, deprecations: deprecations,
		excludes: map[*node][]*node{}, needs: map[*node][]*node{}, apart: map[*node][]*node{},
	}
}

// learnType returns what it could confirm, even with an error.
func (p *Prober) learnType(ctx context.Context, provider validator, of plugin.Type, fillsRequired bool) (TypeResult, error) {
	learnt := TypeResult{Section: of.Section, Name: of.Name, Deprecations: map[string]string{}}
	if of.Object.Size > maxTypeSize {
		return learnt, nil
	}
	s := sessionOf(of.Object, learnt.Deprecations)
	s.fillsRequired = fillsRequired
	if of.Section == record.Config {
		// The first request of all may take a provider seconds, which are not this type's. A crash shows again below.
		_, _ = provider.Validate(ctx, of, config{}.appendObject(nil, of.Object, nil))
	}
	began, busy, budget := time.Now(), provider.Busy(), typeBudget/3
	s.validate = func(c config) ([]plugin.Diagnostic, error) {
		if time.Since(began) > budget && provider.Busy()-busy > budget {
			return nil, errOverBudget
		}
		return provider.Validate(ctx, of, c.appendObject(nil, of.Object, s.nodes[0]))
	}
	// Each stage gets a share of the budget, so that a slow one leaves time for the next.
	extend := func(by time.Duration) {
		budget += by
		if errors.Is(s.err, errOverBudget) {
			s.err = nil
		}
	}
	last := p.recall(of)
	if !s.inheritClaims(last) {
		s.findClaims()
	}
	extend(typeBudget / 2)
	values := p.learnValues(s, last)
	extend(typeBudget / 6)
	claims := s.confirmClaims()
	extend(0)
	if of.Section == record.Config {
		// The environment may supply what a provider block lacks.
		claims = slices.DeleteFunc(claims, func(c *claim) bool { return c.kind == atLeastOne })
	}
	if s.err == nil {
		last.remember(s.nodes, claims)
	}
	var err error
	if rules := assemble(s.nodes, values, claims); rules != nil {
		learnt.Rules, err = rule.Encode(rules)
	}
	return learnt, errors.Join(s.err, err)
}

// assemble arranges what was learnt as the tree of the type's blocks.
func assemble(nodes []*node, values map[*node]*rule.Value, claims []*claim) *rule.Block {
	held := map[*node][]*claim{}
	for _, claim := range claims {
		held[claim.holder()] = append(held[claim.holder()], claim)
	}
	built := map[*node]*rule.Block{}
	var build func(*node) *rule.Block
	build = func(n *node) *rule.Block {
		if n.repeats != nil {
			n = n.repeats
		}
		if block, ok := built[n]; ok || n.Object == nil {
			return block
		}
		block := &rule.Block{Values: map[string]*rule.Value{}, Sizes: map[string]rule.Test{}, Blocks: map[string]*rule.Block{}}
		for _, child := range n.children {
			if value := values[child]; value != nil {
				block.Values[child.Name] = value
			}
			if nested := build(child); nested != nil {
				block.Blocks[child.Name] = nested
			}
		}
		for _, claim := range held[n] {
			claim.addTo(block)
		}
		tidyRelations(block)
		if len(block.Values)+len(block.Sizes)+len(block.Blocks)+len(block.Relations) == 0 {
			block = nil
		}
		built[n] = block
		return block
	}
	return build(nodes[0])
}
