package check

import (
	"slices"
	"strings"
	"unicode"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang/cloud"
)

// meantName returns the name in a list that an unknown one is a slip for, or "".
func meantName(written string, names *cloud.Names) string {
	candidates := names.Beside(written)
	if names.Closed {
		return diag.Nearest(written, candidates)
	}
	if names == cloud.Actions {
		return meantAction(written, candidates)
	}
	for _, known := range candidates {
		// db.t3.micro is often written without its first word, or with dashes.
		_, rest, _ := strings.Cut(known, ".")
		if rest == written && strings.Contains(rest, ".") || slices.Equal(nameWords(known), nameWords(written)) {
			return known
		}
	}
	near := diag.Nearest(written, candidates)
	writtenWords, nearWords := nameWords(written), nameWords(near)
	if len(writtenWords) != len(nearWords) {
		return ""
	}
	for i, word := range writtenWords {
		if word != nearWords[i] && !isSlipOfWord(word, nearWords[i], candidates) {
			return ""
		}
	}
	return near
}

func nameWords(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune(".-_ ", r) })
}

// isSlipOfWord leaves out codes such as c7gn, which are near each other by design, and words that other names have.
func isSlipOfWord(word, near string, known []string) bool {
	const shortestWord = 4
	letters := strings.TrimLeftFunc(near, unicode.IsDigit)
	return len(letters) >= shortestWord && !strings.ContainsFunc(letters, unicode.IsDigit) && isMistyped(word, near) &&
		!slices.ContainsFunc(known, func(name string) bool { return slices.Contains(nameWords(name), word) })
}

func meantAction(written string, candidates []string) string {
	if strings.ContainsAny(written, "*?") {
		return ""
	}
	near := diag.Nearest(written, candidates)
	service, action, _ := strings.Cut(strings.ToLower(written), ":")
	nearService, nearAction, _ := strings.Cut(strings.ToLower(near), ":")
	switch {
	case near == "" || action == "":
	case service != nearService:
		// Short prefixes are near each other, and many services have a TagResource.
		const shortestService = 5
		if action == nearAction && len(nearService) >= shortestService && isMistyped(service, nearService) {
			return near
		}
	case action[0] == nearAction[0] && isMistyped(action, nearAction):
		// Get and Set differ in their first letter.
		return near
	}
	return ""
}
