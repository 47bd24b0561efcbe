package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"tfls/analysis/diag"
)

const (
	foldAbove     = 10 // a report with no more diagnostics than this is printed whole
	shownOfFolder = 3  // of a folder's many diagnostics with one code
	mostInFull    = 6  // entries that fit on a screen with their source and related places
	mostEntries   = 50 // leaves room on a screen of 80 lines for what follows them
)

// kind is what diagnostics must share to be counted together.
type kind struct {
	severity diag.Severity
	code     *diag.Code
}

func kindOf(d diag.Diagnostic) kind { return kind{d.Severity, d.Code} }

// entry is one item of a folded report: diagnostics of one kind, in order of place, of which the first is shown.
type entry struct {
	members []diag.Diagnostic
	// isRestOfFolder means that it holds what is left of a folder's many diagnostics, and shows only their number.
	isRestOfFolder bool
}

func (e entry) first() diag.Diagnostic { return e.members[0] }

func (e entry) folders() int {
	dirs := map[string]bool{}
	for _, d := range e.members {
		dirs[filepath.Dir(d.Path)] = true
	}
	return len(dirs)
}

// headline returns the first diagnostic, with the number of its repeats in its summary.
func (e entry) headline() diag.Diagnostic {
	d := e.first()
	if len(e.members) > 1 {
		d.Summary += fmt.Sprintf(" (%d times in %s)", len(e.members), Plural(e.folders(), "folder"))
	}
	return d
}

// foldRepeats gives one entry to the diagnostics that say the same, wherever they are.
func foldRepeats(diagnostics []diag.Diagnostic) (entries []entry) {
	type message struct {
		kind
		summary string
	}
	indexes := map[message]int{}
	for _, d := range diagnostics {
		key := message{kindOf(d), d.Summary}
		i, seen := indexes[key]
		if !seen {
			i = len(entries)
			indexes[key] = i
			entries = append(entries, entry{})
		}
		entries[i].members = append(entries[i].members, d)
	}
	return entries
}

// foldFolders joins all but the first few entries of a folder that has many of one kind, as a folder of fragments does.
func foldFolders(entries []entry) (folded []entry) {
	type crowd struct {
		kind
		dir string
	}
	crowdOf := func(e entry) crowd { return crowd{kindOf(e.first()), filepath.Dir(e.first().Path)} }
	total, seen, rests := map[crowd]int{}, map[crowd]int{}, map[crowd]int{}
	for _, e := range entries {
		if e.folders() == 1 {
			total[crowdOf(e)]++
		}
	}
	for _, e := range entries {
		key := crowdOf(e)
		if total[key] <= foldAbove || e.folders() > 1 {
			folded = append(folded, e)
			continue
		}
		seen[key]++
		switch {
		case seen[key] <= shownOfFolder:
			folded = append(folded, e)
		case seen[key] == shownOfFolder+1:
			rests[key] = len(folded)
			folded = append(folded, entry{members: slices.Clone(e.members), isRestOfFolder: true})
		default:
			rest := &folded[rests[key]]
			rest.members = append(rest.members, e.members...)
		}
	}
	return folded
}

// choose picks at most limit entries, and returns them with the most serious first.
// One of each kind is picked before any second, so that no kind hides another, and then the most serious and most repeated.
func choose(entries []entry, limit int) (shown, omitted []entry) {
	bySeverity := func(a, b entry) int { return cmp.Compare(a.first().Severity, b.first().Severity) }
	entries = slices.Clone(entries)
	slices.SortStableFunc(entries, bySeverity)
	byWeight := make([]int, len(entries))
	for i := range byWeight {
		byWeight[i] = i
	}
	slices.SortStableFunc(byWeight, func(a, b int) int {
		return cmp.Or(bySeverity(entries[a], entries[b]), cmp.Compare(len(entries[b].members), len(entries[a].members)))
	})
	picked, kinds := map[int]bool{}, map[kind]bool{}
	for _, i := range byWeight {
		if key := kindOf(entries[i].first()); !kinds[key] && len(picked) < limit {
			picked[i], kinds[key] = true, true
		}
	}
	for _, i := range byWeight {
		if len(picked) < limit {
			picked[i] = true
		}
	}
	for i, e := range entries {
		if picked[i] {
			shown = append(shown, e)
		} else {
			omitted = append(omitted, e)
		}
	}
	return shown, omitted
}

// countByCode says how many diagnostics the entries hold, as in "12 deprecated, 3 futile-try".
func countByCode(entries []entry) []string {
	counts := map[string]int{}
	for _, e := range entries {
		counts[e.first().Code.Name] += len(e.members)
	}
	var parts []string
	for _, name := range mostFrequentFirst(counts) {
		parts = append(parts, fmt.Sprintf("%d %s", counts[name], name))
	}
	return parts
}
