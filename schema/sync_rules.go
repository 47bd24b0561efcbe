package schema

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"tfls/schema/internal/extract"
	"tfls/schema/internal/pack"
	"tfls/schema/internal/probe"
	"tfls/schema/internal/record"
)

// LearnRules follows Sync. It asks each provider whose schema is cached which values it refuses, unless those rules
// are cached or built in. That takes from a second to two minutes. Like Sync, it runs the providers and never
// configures them. It returns an outcome for each provider that it ran.
func (l *Library) LearnRules(ctx context.Context, root string, options SyncOptions) (outcomes []Synced) {
	entries, _ := readLock(root) // Sync reports why
	installed := func(entry lockEntry) extract.Provider {
		mirror := filepath.Join(cmp.Or(options.DataDir, DataDir(root)), "providers")
		return extract.Provider{Address: entry.address.String(), Version: entry.version, Hashes: entry.hashes, Mirror: mirror}
	}
	entries = slices.DeleteFunc(entries, func(entry lockEntry) bool {
		return l.cache.find(entry.address, entry.version) == nil || !holdsPackage(installed(entry).Dir()) || l.hasRulesOf(entry)
	})
	for done, entry := range entries {
		if ctx.Err() != nil {
			break
		}
		if options.Progress != nil {
			options.Progress(SyncProgress{entry.address, entry.version, done, len(entries)})
		}
		err := l.learnRules(ctx, entry, installed(entry), options)
		outcomes = append(outcomes, Synced{Address: entry.address, Version: entry.version, Err: err})
	}
	return outcomes
}

func (l *Library) hasRulesOf(entry lockEntry) bool {
	if l.rules.find(entry.address, entry.version) != nil {
		return true
	}
	if builtInAt(entry.address) == nil {
		return false
	}
	builtIn, _ := l.chooseBuiltIn(Request{Address: entry.address, Locked: entry.version})
	return builtIn.rules.earlier == builtIn.rules.later && builtIn.RulesVersion() == entry.version
}

func (l *Library) learnRules(ctx context.Context, entry lockEntry, installed extract.Provider, options SyncOptions) error {
	program, err := findProgram(options.Program, entry.address)
	if err != nil {
		return err
	}
	timeout := cmp.Or(options.Timeout, defaultSyncTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("the provider did not finish in %s and was stopped", timeout))
	defer cancel()
	return l.rules.store(entry.address, entry.version, func() ([]byte, error) {
		plugin, err := extract.VerifiedPlugin(ctx, program, installed)
		if err != nil {
			return nil, err
		}
		learnt, err := new(probe.Prober).Learn(ctx, plugin)
		if err != nil {
			return nil, err
		}
		records := learnt.Entries()
		for i := range records {
			records[i].Section += record.Rules
		}
		return pack.Write(installed.Address, installed.Version, records)
	})
}
