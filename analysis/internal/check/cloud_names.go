package check

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang/cloud"
)

// meantName returns the name in a list that an unknown one is a slip for, or "".
func (c *Checker) meantName(written string, names *cloud.Names) string {
	if names == cloud.Actions {
		return c.meantAction(written)
	}
	if names == cloud.ManagedPolicies {
		return c.meantPolicy(written)
	}
	candidates := names.All()
	if !c.mayCompare(len(candidates)) {
		return ""
	}
	if names.Closed {
		return diag.Nearest(written, candidates)
	}
	return meantInGrowingList(written, candidates)
}

// meantPolicy returns the ARN of the policy of AWS that has the same name under another path, or else a name one slip away.
func (c *Checker) meantPolicy(written string) (meant string) {
	if !strings.HasPrefix(written, "arn:aws:iam::aws:policy/") || !c.mayCompare(len(cloud.ManagedPolicies.All())) {
		return ""
	}
	name := path.Base(written)
	for _, arn := range cloud.ManagedPolicies.All() {
		known := path.Base(arn)
		if strings.EqualFold(known, name) {
			return arn
		}
		// Services such as ECS and EKS differ by a capital, and so do the names of their policies.
		if isMistyped(name, known) && (len(name) != len(known) || capitals(name) == capitals(known)) {
			meant = arn
		}
	}
	return meant
}

func capitals(name string) string { return strings.Join(strings.FieldsFunc(name, unicode.IsLower), "") }

func meantInGrowingList(written string, candidates []string) string {
	writtenWords := nameWords(written)
	joined := strings.Join(writtenWords, "")
	for _, known := range candidates {
		// db.t3.micro is taken for t3.micro and the reverse, or is written with other separators.
		if differsByPrefix(known, written) || differsByPrefix(written, known) || strings.Join(nameWords(known), "") == joined {
			return known
		}
	}
	near := diag.Nearest(written, candidates)
	nearWords := nameWords(near)
	if len(writtenWords) != len(nearWords) {
		return ""
	}
	for i, word := range writtenWords {
		// A family of machines may gain a size that others have.
		isSize := func(name string) bool { return strings.HasSuffix(name, "."+word) }
		if word != nearWords[i] && (!isSlipOfWord(word, nearWords[i]) || slices.ContainsFunc(candidates, isSize)) {
			return ""
		}
	}
	return near
}

func differsByPrefix(longer, shorter string) bool {
	_, rest, _ := strings.Cut(longer, ".")
	return rest == shorter && strings.Contains(rest, ".")
}

func nameWords(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune(".-_ ", r) })
}

// isSlipOfWord leaves out codes such as c7gn, which are near each other by design.
func isSlipOfWord(word, near string) bool {
	const shortestWord = 4
	letters := strings.TrimLeftFunc(near, unicode.IsDigit)
	return len(letters) >= shortestWord && !strings.ContainsFunc(letters, unicode.IsDigit) && isMistyped(word, near)
}

func (c *Checker) meantAction(written string) string {
	service, action, _ := strings.Cut(written, ":")
	service = strings.ToLower(service)
	stem, isPattern := strings.CutSuffix(action, "*")
	if strings.ContainsAny(service+stem, "*?") || action == "" {
		return ""
	}
	if _, known := slices.BinarySearch(cloud.Services(), service); !known {
		if cloud.Actions.Has("aws-" + written) {
			return "aws-" + written
		}
		// Short prefixes are near each other by design.
		const shortestService = 5
		near := diag.Nearest(service, cloud.Services())
		if len(near) >= shortestService && isMistyped(service, near) && (isPattern || cloud.Actions.Has(near+":"+action)) {
			return near + ":" + action
		}
		return ""
	}
	candidates := cloud.Actions.Beside(written)
	if !c.mayCompare(len(candidates)) {
		return ""
	}
	if isPattern {
		candidates = patternsBeside(written, candidates)
	}
	near := diag.Nearest(written, candidates)
	_, nearAction, _ := strings.Cut(strings.ToLower(near), ":")
	action = strings.ToLower(action)
	// Get and Set differ in their first letter.
	if near != "" && action[0] == nearAction[0] && isMistyped(action, nearAction) {
		return near
	}
	return ""
}

// patternsBeside returns the first words of each action with a star after them, unless the pattern matches an action or is short.
func patternsBeside(pattern string, actions []string) (patterns []string) {
	const shortestStem = 4
	prefix := pattern[:len(pattern)-1]
	firstWord := strings.IndexByte(pattern, ':') + 1
	for _, action := range actions {
		if len(prefix) < firstWord+shortestStem || len(action) >= len(prefix) && strings.EqualFold(action[:len(prefix)], prefix) {
			return nil
		}
		for end := firstWord + 1; end <= len(action); end++ {
			if end == len(action) || unicode.IsUpper(rune(action[end])) {
				patterns = append(patterns, action[:end]+"*")
			}
		}
	}
	return patterns
}
