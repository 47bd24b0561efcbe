package engine

import (
	"sync"

	"tfls/analysis/internal/check"
)

// scenarioResults keeps the last result of each of a module's scenarios, so that after
// an edit a scenario types only what has changed. It is safe for concurrent use.
type scenarioResults struct {
	mu      sync.Mutex
	general *check.Result
	// current are of that general result, and before of the one before it. So those of a scenario that is gone are dropped.
	current, before map[scenarioKey]*check.Result
}

type scenarioKey struct{ name, path string }

func (s *Scenario) key() scenarioKey { return scenarioKey{s.Name, s.At.Path} }

func (r *scenarioResults) get(scenario *Scenario) *check.Result {
	r.mu.Lock()
	defer r.mu.Unlock()
	if result := r.current[scenario.key()]; result != nil {
		return result
	}
	return r.before[scenario.key()]
}

func (r *scenarioResults) put(scenario *Scenario, general, result *check.Result) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.general != general {
		r.general, r.current, r.before = general, map[scenarioKey]*check.Result{}, r.current
	}
	r.current[scenario.key()] = result
	delete(r.before, scenario.key())
}

// inScenario is host.instance for a scenario of a root.
func (h *host) inScenario(general *check.Result, scenario *Scenario) (*run, error) {
	input := instanceOf(general, scenario.Given, rootFanOut(general))
	input.IsScenario = true
	if !h.snapshot.Workspace.isKept(h.dir) {
		return h.instance(input)
	}
	f := h.snapshot.folder(h.dir)
	f.mu.Lock()
	results := f.under(h.own).scenarios
	f.mu.Unlock()
	input.Recurs, input.Earlier = true, results.get(scenario)
	r, err := h.instance(input)
	if err == nil {
		results.put(scenario, general, r.result)
	}
	return r, err
}

// comparableResult returns the module's general result under another setting, or nil.
// Settings often differ only in what they mean for the called modules.
func (l *loaded) comparableResult(digest uint64) *check.Result {
	l.folder.mu.Lock()
	defer l.folder.mu.Unlock()
	for _, other := range l.folder.modules {
		if other.general != nil && other.general.result.Module.Digest == digest {
			return other.general.result
		}
	}
	return nil
}
