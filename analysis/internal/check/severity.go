package check

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang"
	"tfls/analysis/types"
	"tfls/schema"
)

// claim is what a finding says about a provider. Some claims hold across releases more often than others.
type claim uint8

const (
	unlisted    claim = iota // a name or value is not one of the known ones
	misspelt                 // a name or value is a slip for a known one
	dated                    // a name belongs to other releases than the module's
	wrongKind                // a primitive stands for a collection, or the reverse
	constraint               // any other type, flag, count, limit or relation is violated
	deprecation              // a name is deprecated
)

// severityOf is the most that a claim can be, given how well the module's release is known. Zero means nothing.
// Between two known releases, the schema and rules refuse only what both refuse, so their findings are certain.
func severityOf(standing schema.Standing, what claim) diag.Severity {
	switch standing {
	case schema.Beyond:
		if what == unlisted {
			return diag.Warning
		}
	case schema.Superset:
		if what == unlisted {
			return 0
		}
		if what != wrongKind {
			return diag.Warning
		}
	case schema.Far:
		// No known release has a name that counts as misspelt.
		if what == wrongKind || what == misspelt {
			return diag.Warning
		}
		return 0
	}
	return diag.Error
}

// limit lowers a finding to what its claim can be, and reports whether that made an error a warning.
func (f *finding) limit(standing schema.Standing, what claim) (demoted bool) {
	switch severityOf(standing, what) {
	case 0:
		f.withdraw()
	case diag.Warning:
		demoted = f.isError()
		f.demote()
	}
	return demoted
}

const syncAdvice = "Run `tfls schema sync` after `terraform init` to be sure."

// basedOn gives its severity to a finding that is based on a schema. With a nil source it changes nothing.
func (f *finding) basedOn(source *lang.Source, what claim) *finding {
	if f.limit(source.Standing(), what) {
		f.explain(fmt.Sprintf("The nearest known release is %s, and the module's may differ. %s", source.Release(), syncAdvice))
	}
	return f
}

// basedOnRules is basedOn for a finding that is based on a provider's rules, which may be of another release than its schema.
func (f *finding) basedOnRules(source *lang.Source, what claim) *finding {
	if f.limit(source.Choice.RuleStanding, what) {
		f.explain(fmt.Sprintf("The rule is that of %s %s, and the module's release may differ. %s",
			source.Provider(), source.Choice.RulesVersion(), syncAdvice))
	}
	return f
}

// basedOnValue is basedOn for a value that may have been read through a schema.
func (f *finding) basedOnValue(marks types.Marks, what claim) *finding {
	switch {
	case marks&types.Outdated != 0:
		f.limit(schema.Far, what)
	case marks&types.Inexact != 0:
		f.limit(schema.Beyond, what)
	}
	return f
}

func claimOfType(isOfKind bool) claim {
	if isOfKind {
		return wrongKind
	}
	return constraint
}

// claimOfName tells a slip from a name that a later release may add. Near may be "".
func claimOfName(written, near string) claim {
	if near != "" && isSlip(written, near) {
		return misspelt
	}
	return unlisted
}

// claimOfValue is claimOfName for a value. Codes such as c5ad or ZRS are near each other by design,
// so beyond its case, only a difference in a plain word counts.
func claimOfValue(written, near string) claim {
	const shortestWord = 4
	words := func(value string) []string {
		return strings.FieldsFunc(strings.ToLower(value), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	writtenWords, nearWords := words(written), words(near)
	// 1.10 is no slip for 11.0.
	if strings.Join(writtenWords, "") == strings.Join(nearWords, "") && !strings.ContainsFunc(near, unicode.IsDigit) {
		return claimOfName(written, near)
	}
	for _, word := range nearWords {
		isCode := len(word) < shortestWord || strings.ContainsFunc(word, unicode.IsDigit)
		if isCode && !slices.Contains(writtenWords, word) {
			return unlisted
		}
	}
	return claimOfName(written, near)
}

// basedOnAbsence is basedOn for a name that the schema lacks. It also says which releases have the name.
func (f *finding) basedOnAbsence(absent *lang.Source, written, near string) {
	what := claimOfName(written, near)
	if !isProviderName(written) {
		what = constraint
	}
	if history := absent.History(); history.First != "" {
		// A real name of another release is no slip.
		what = unlisted
		isBetaFeature := absent.Standing() == schema.Superset && history.After == ""
		if absent.Choice.Provider.RulesOut(history) && !isBetaFeature {
			what = dated
		}
		f.explain(absent.Changes()).explain(absent.Advice())
	}
	f.basedOn(absent, what)
}

// isProviderName reports whether a name has the form that providers must use, unlike an index or a name in camel case.
func isProviderName(name string) bool {
	return strings.Trim(name, "0123456789") != "" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_") == ""
}

// basedOnDeprecation gives its severity to the warning about a deprecated name, and says what replaces the name.
func (f *finding) basedOnDeprecation(deprecated *lang.Source) {
	if !f.withdrawn {
		f.explain(deprecated.Advice())
	}
	f.basedOn(deprecated, deprecation)
}

// isSlip reports whether a name differs from one that is near it in a way that new names hardly ever do.
// TestBacktest measures that on the built-in releases.
func isSlip(written, near string) bool {
	written, near = strings.ToLower(written), strings.ToLower(near)
	// Providers often add the plural of a name that they have.
	if written == near+"s" {
		return false
	}
	separators := strings.NewReplacer("_", "", "-", "")
	if separators.Replace(written) == separators.Replace(near) {
		return true
	}
	writtenWords, nearWords := strings.Split(written, "_"), strings.Split(near, "_")
	if len(writtenWords) != len(nearWords) {
		return isMistyped(written, near)
	}
	for i, word := range writtenWords {
		if !isMistyped(word, nearWords[i]) {
			return false
		}
	}
	return true
}

// isMistyped reports whether two words differ by at most one letter or one swap, or by two letters inside a long word.
func isMistyped(a, b string) bool {
	const longWord = 8
	isLong, sameStart := len(b) >= longWord, false
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b, sameStart = a[1:], b[1:], true
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	// Versions and sizes differ in their digits.
	if strings.ContainsAny(a+b, "0123456789") {
		return false
	}
	isSwap := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	longest := max(len(a), len(b))
	return longest <= 1 || isSwap || longest == 2 && isLong && sameStart
}
