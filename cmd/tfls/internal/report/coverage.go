package report

import (
	"fmt"
	"slices"
	"strings"

	"tfls/analysis/diag"
)

const coverageTitle = "Not fully checked:"

// gapWords describe what the notices with a code have in common. The verb is for one thing, then for several.
var gapWords = map[*diag.Code]struct{ noun, one, several string }{
	diag.ModuleNotInstalled: {"remote module", "is not installed", "are not installed"},
	diag.NoSchema:           {"provider", "has no schema", "have no schema"},
	diag.InexactSchema:      {"provider", "has the schema of another version", "have the schema of another version"},
}

// coverage sums up the notices in a few lines: what was not checked, and the commands that would have it checked.
func (p printer) coverage() (lines []string) {
	var commands []string
	for _, code := range diag.Codes() {
		var subjects, others []string
		for _, notice := range p.Notices {
			switch _, hasWords := gapWords[code]; {
			case notice.Code != code:
			case notice.Gap != nil && hasWords:
				subjects = append(subjects, Line(notice.Gap.Subject))
				commands = append(commands, notice.Gap.Command)
			default:
				others = append(others, fmt.Sprintf("%s: %s", p.place(notice.Location), Line(notice.Summary)))
			}
		}
		if len(subjects) > 0 {
			lines = append(lines, describeGaps(code, subjects))
		}
		if len(others) > 0 {
			lines = append(lines, fmt.Sprintf("%s [%s]", abridged(others), code.Name))
		}
	}
	commands = slices.DeleteFunc(commands, func(command string) bool { return command == "" })
	slices.Sort(commands)
	if len(commands) > 0 {
		lines = append(lines, "To check these too, run: "+strings.Join(slices.Compact(commands), " and "))
	}
	return lines
}

func describeGaps(code *diag.Code, subjects []string) string {
	slices.Sort(subjects)
	subjects = slices.Compact(subjects)
	words := gapWords[code]
	verb := words.several
	if len(subjects) == 1 {
		verb = words.one
	}
	return fmt.Sprintf("%s %s: %s [%s]", Plural(len(subjects), words.noun), verb, abridged(subjects), code.Name)
}

// abridged lists the first item and as many more as fit on a line, and counts the rest.
func abridged(items []string) string {
	const width = 72
	text := items[0]
	for i, item := range items[1:] {
		if len(text)+len(item) > width {
			return fmt.Sprintf("%s and %d more", text, len(items)-1-i)
		}
		text += ", " + item
	}
	return text
}
