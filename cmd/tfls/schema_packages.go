package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"tfls/cmd/tfls/internal/report"
	"tfls/schema"
)

// packageUse is a Pulumi package, and the first folder whose program uses it.
type packageUse struct {
	dir  string
	need schema.PackageNeed
}

// packagesToSync lists each package once, leaving out those whose schema the user gives.
func packagesToSync(p *project) (uses []packageUse) {
	snapshot, seen := p.snapshot(), map[string]bool{}
	for _, dir := range p.Dirs() {
		for _, used := range snapshot.Packages(dir) {
			if key := fmt.Sprintf("%q", used.Need); used.Origin() != schema.Given && !seen[key] {
				seen[key], uses = true, append(uses, packageUse{dir, used.Need})
			}
		}
	}
	return uses
}

func syncPackages(ctx context.Context, w io.Writer, library *schema.Library, uses []packageUse, options schema.SyncOptions) error {
	var failures []error
	for _, use := range uses {
		version, alreadyCached, err := library.SyncPulumi(ctx, use.dir, use.need, options.Timeout)
		if err != nil {
			failures = append(failures, fmt.Errorf("cannot sync the Pulumi package %s for %s: %w", use.need.Name, displayPath(use.dir), err))
			continue
		}
		state := "synced"
		if alreadyCached {
			state = "already cached"
		}
		fmt.Fprintf(w, "%s: %s\n", report.Line(strings.TrimSpace("pulumi/"+use.need.Name+" "+version)), state)
	}
	return errors.Join(failures...)
}
