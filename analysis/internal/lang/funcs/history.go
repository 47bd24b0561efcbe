package funcs

import (
	"slices"

	"tfls/analysis/internal/lang/release"
)

// history holds the releases that have each function which some release lacks. It comes from the tools' tagged sources.
var history = map[release.Set][]string{
	release.Inherited("0.13"):     {"sum"},
	release.Inherited("0.14"):     {"alltrue", "anytrue", "textdecodebase64", "textencodebase64"},
	release.Inherited("0.15"):     {"nonsensitive", "one", "sensitive"},
	release.Inherited("1.3"):      {"endswith", "startswith", "timecmp"},
	release.Inherited("1.5"):      {"plantimestamp", "strcontains"},
	release.Since("1.8", "1.7"):   {"issensitive"},
	release.Since("1.9", "1.7"):   {"templatestring"},
	release.Since("1.10", "1.11"): {"ephemeralasnull"},
	release.Since("1.15", "1.13"): {"convert"},
	release.OpenTofu("1.7"):       {"base64gunzip", "cidrcontains", "urldecode"},
	release.OpenTofu("1.13"): {
		"assumeequal", "assumenotnull", "assumestringprefix",
		"assumelistlength", "assumelistlengthmax", "assumelistlengthmin",
		"assumemaplength", "assumemaplengthmax", "assumemaplengthmin",
		"assumesetlength", "assumesetlengthmax", "assumesetlengthmin",
	},
}

// AddedAfter015 lists the functions that Terraform 0.15 lacks, other than some.
func AddedAfter015(except ...string) (later []string) {
	old := release.Allowed([]string{"0.15.3"})
	for releases, names := range history {
		if !releases.Overlaps(old) {
			later = append(later, names...)
		}
	}
	return slices.DeleteFunc(later, func(name string) bool { return slices.Contains(except, name) })
}
