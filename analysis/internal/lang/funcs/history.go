package funcs

import "tfls/analysis/internal/lang/release"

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
