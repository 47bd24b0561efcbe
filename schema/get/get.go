// Package get downloads what root modules need into the user's cache: remote modules, and the schemas and
// documentation of providers. terraform, tofu and git do the downloading, so that the user's mirrors, tokens
// and checksums apply. It uses the network and runs providers, so call it only on the user's word.
package get

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"tfls/schema"
	"tfls/schema/modcache"
)

// DefaultTimeout is the time allowed for each download, unless the options say otherwise.
const DefaultTimeout = 5 * time.Minute

const (
	parallelDownloads = 6
	// maxDownloads ends a run in which each module calls a new one without end.
	maxDownloads = 5000
	// maxAge is how long the answer to a branch or a range of versions stands.
	maxAge = 24 * time.Hour
)

// Needs is what some root modules need, as far as their modules can be read.
type Needs struct {
	Modules   []Module
	Providers []Provider
}

// Module is a call of a remote module.
type Module struct {
	Source   modcache.Source
	Version  string // the call's constraint
	OpenTofu bool   // tofu is preferred to terraform
}

// Provider is a provider that one root module needs.
type Provider struct {
	Request  schema.Request // with the constraints of all the root's modules
	LockFile string         // the path of the lock file that locks it, or ""
	OpenTofu bool
}

// Options adjusts Run.
type Options struct {
	CacheDir string
	// Program is the name or path of terraform or tofu. By default it is the root's own tool, or else the other.
	Program string
	// Timeout limits each download. Zero means DefaultTimeout.
	Timeout time.Duration
	// Update downloads again what may have changed, however young the cached copy is.
	Update bool
	// Docs adds the documentation of providers.
	Docs bool
	// Started and Finished are told of each download, one call at a time. Either may be nil.
	Started  func(name string)
	Finished func(Outcome)
}

// Outcome is the end of one download.
type Outcome struct {
	Name          string // such as "module acme/net/aws 1.2.0"
	AlreadyCached bool
	Err           error // without credentials
	// Optional marks a failure that leaves checking as it is: missing documentation or rules, or a cached copy that stays in use.
	Optional bool
}

type run struct {
	Options
	modules modcache.Cache
	library *schema.Library
	scratch string     // private, and outside the cache, since what is put there may hold credentials
	syncing sync.Mutex // one running provider can take a gigabyte

	mu       sync.Mutex // guards the rest, and the calls of Started and Finished
	taken    map[string]bool
	failures []error
}

// Run downloads modules until needs names no new one, and then the providers that all of them use.
// It calls needs again after each round, which must then see what the cache has gained.
// One failure stops no other download. The error joins those that are not optional.
func Run(ctx context.Context, needs func() (Needs, error), options Options) error {
	r, err := newRun(options)
	if err != nil {
		return err
	}
	defer os.RemoveAll(r.scratch)
	for ctx.Err() == nil {
		needed, err := needs()
		if err != nil {
			return err
		}
		missing := slices.DeleteFunc(needed.Modules, func(m Module) bool { return !r.take(modcache.Key(m.Source, m.Version)) })
		if len(missing) == 0 {
			r.getProviders(ctx, needed.Providers)
			break
		}
		if len(r.taken) > maxDownloads {
			return fmt.Errorf("the modules call more packages than the limit of %d", maxDownloads)
		}
		inParallel(missing, func(m Module) { r.getModule(ctx, m) })
	}
	slices.SortFunc(r.failures, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
	return cmp.Or(ctx.Err(), errors.Join(r.failures...))
}

func newRun(options Options) (*run, error) {
	options.Timeout = cmp.Or(options.Timeout, DefaultTimeout)
	r := &run{Options: options, modules: modcache.Cache{Dir: options.CacheDir}, taken: map[string]bool{}}
	// An unwritable cache fails here, before the slow part.
	staging, err := r.modules.Stage()
	if err != nil {
		return nil, err
	}
	os.Remove(staging)
	r.library, err = schema.Open(schema.Options{CacheDir: options.CacheDir})
	if err != nil {
		return nil, err
	}
	r.scratch, err = os.MkdirTemp("", "tfls-get-")
	return r, err
}

func inParallel[Item any](items []Item, work func(Item)) {
	var group errgroup.Group
	group.SetLimit(parallelDownloads)
	for _, item := range items {
		group.Go(func() error {
			work(item)
			return nil
		})
	}
	_ = group.Wait() // failures are recorded, not returned
}

// take reports whether this is the run's first request for something.
func (r *run) take(key string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	isFirst := !r.taken[key]
	r.taken[key] = true
	return isFirst
}

// isCurrent reports whether an answer that may change still stands.
func (r *run) isCurrent(downloaded time.Time) bool {
	return !r.Update && time.Since(downloaded) < maxAge
}

// download gives the work an empty folder and a time limit.
func (r *run) download(ctx context.Context, name string, work func(ctx context.Context, dir string) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if r.Started != nil {
		r.mu.Lock()
		r.Started(name)
		r.mu.Unlock()
	}
	dir, err := os.MkdirTemp(r.scratch, "")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	ctx, cancel := context.WithTimeoutCause(ctx, r.Timeout, fmt.Errorf("it did not finish in %s and was stopped", r.Timeout))
	defer cancel()
	return work(ctx, dir)
}

func (r *run) finish(ctx context.Context, outcome Outcome) {
	if ctx.Err() != nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if outcome.Err != nil && !outcome.Optional {
		r.failures = append(r.failures, fmt.Errorf("cannot get %s: %w", outcome.Name, outcome.Err))
	}
	if r.Finished != nil {
		r.Finished(outcome)
	}
}
