package probe

import (
	"cmp"
	"slices"
	"strings"

	"tfls/schema/rule"
)

var (
	azureKind    = lazyRegexp(`parsing the (\w+) ID| as an? ([A-Z][\w ]*) ID|Azure ID`)
	azureExample = lazyRegexp(`ID that matched.*:\s+> (/\S+)`)
	azureMissing = lazyRegexp("ID was missing the [`'](\\w+)[`'] element")
)

// azureIDs are what an argument may take besides the kind of id that its message names.
var azureIDs = []string{
	"/subscriptions/" + sampleUUID, sampleResourceGroup, sampleResourceGroup + "/providers/Microsoft.Name/things/name",
	"/providers/Microsoft.Management/managementGroups/name", "name", sampleUUID,
}

// confirmAzureID finds an id that the provider accepts, and which of its segments are fixed.
func (l *learner) confirmAzureID(text string) rule.Test {
	kinds := azureKind().FindAllStringSubmatch(text, -1)
	if kinds == nil {
		return unknown
	}
	test := rule.Test{Kind: rule.AzureID}
	for _, kind := range kinds {
		test.Name = cmp.Or(kind[1], test.Name, strings.ReplaceAll(kind[2], " ", ""))
	}
	example, isFixed := l.azureExample(text)
	if !l.accepts(example) {
		return unknown
	}
	segments := strings.Split(example, "/")
	shape, recased := slices.Clone(segments), slices.Clone(segments)
	for i := 1; i < len(segments); i++ {
		changed := slices.Concat(segments[:i], []string{"zq"}, segments[i+1:])
		if isFixed(segments[i-1], segments[i]) && !l.explore(strings.Join(changed, "/")) {
			recased[i] = otherCase(segments[i])
			alone := slices.Concat(segments[:i], recased[i:i+1], segments[i+1:])
			test.IgnoreCase = test.IgnoreCase || l.explore(strings.Join(alone, "/"))
		} else {
			shape[i] = "*"
		}
	}
	l.accepts(strings.Join(recased, "/"))
	// An id that may stand under any scope, or be of any kind, has no one shape.
	otherScope := "/providers/Microsoft.Management/managementGroups/name/" + strings.Join(segments[min(5, len(segments)):], "/")
	test.Text = strings.Join(shape, "/")
	for _, other := range append([]string{example + "/things/name", otherScope}, azureIDs...) {
		if l.explore(other) && !test.Passes(other) {
			return rule.Test{Kind: rule.AzureID, Name: test.Name}
		}
	}
	return test
}

// azureExample takes the example in the newer parser's message. The older parser names one missing segment at a time.
func (l *learner) azureExample(text string) (id string, isFixed func(previous, segment string) bool) {
	if groups := azureExample().FindStringSubmatch(text); groups != nil {
		return groups[1], func(previous, segment string) bool {
			return previous == "providers" || strings.Contains(text, `literal value "`+segment+`"`)
		}
	}
	id = sampleResourceGroup + "/providers/Microsoft.Name"
	const mostLevels = 6
	for range mostLevels {
		messages := l.messages(id)
		i := slices.IndexFunc(messages, func(m message) bool { return azureMissing().MatchString(m.text()) })
		if i < 0 {
			break
		}
		id += "/" + azureMissing().FindStringSubmatch(messages[i].text())[1] + "/name"
	}
	return id, func(previous, segment string) bool {
		return previous != "providers" && segment != "name" && segment != sampleUUID
	}
}
