// Package baseline reads and writes the file of findings that a team has accepted for now.
//
// The file is a header, then one line for each finding, in order. No line depends on
// another, and none holds a line number or a total, so two branches' changes merge.
package baseline

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lazy"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

// FileName is the name of a baseline that applies to its folder and those below with no setting.
const FileName = ".tfls-baseline"

const (
	headerPrefix  = "# tfls baseline, version "
	formatVersion = "1"
)

// Entry stands for one finding.
type Entry struct {
	File string // relative to the baseline's folder, with forward slashes
	Code string // a name, so that the entries of a newer tfls are kept
	// Identity is a digest of where the finding is in its module, and of the code that it marks.
	Identity string
	// Wording is a digest of its message and line. It only tells apart findings with the same identity.
	Wording string
}

func (e Entry) String() string {
	return fmt.Sprintf("%s %s %s-%s", strconv.Quote(e.File), e.Code, e.Identity, e.Wording)
}

// Baseline is the content of one file. It is immutable.
type Baseline struct {
	// Fault is the first thing wrong with the file, or nil.
	Fault *diag.Diagnostic
	// Foreign means that the file is no baseline of a known version, so it must not be written over.
	Foreign bool

	byFolder map[string][]Entry
}

var entryLine = lazy.Regexp(`^(".*")\s+([\w-]+)\s+([0-9a-f]{16})-([0-9a-f]{4})$`)

// Parse reads the baseline at an absolute path. An empty text is an empty baseline.
func Parse(filename, text string) *Baseline {
	b := &Baseline{byFolder: map[string][]Entry{}}
	fail := func(offset int, summary, detail string) {
		if b.Fault == nil {
			fault := diag.Config.At(filename, syntax.Span{Start: offset, End: offset}, "%s", summary)
			fault.Detail, fault.Secret = detail, true // a setting may name any file
			b.Fault = &fault
		}
	}
	header, _, _ := strings.Cut(strings.TrimPrefix(text, lexical.BOM), "\n")
	version, isBaseline := strings.CutPrefix(strings.TrimSpace(header), headerPrefix)
	switch {
	case strings.TrimSpace(text) == "":
		return b
	case !isBaseline || strings.Trim(version, "0123456789") != "":
		fail(0, "this file is not a tfls baseline", "The first line of a baseline holds only: "+headerPrefix+formatVersion)
	case version != formatVersion:
		fail(0, "this tfls reads only version "+formatVersion+" of a baseline", "Upgrade tfls.")
	}
	if b.Fault != nil {
		b.Foreign = true
		return b
	}
	offset := 0
	for line := range strings.Lines(text) {
		content := strings.TrimSpace(strings.TrimPrefix(line, lexical.BOM))
		if entry, ok := parseEntry(content); ok {
			b.byFolder[path.Dir(entry.File)] = append(b.byFolder[path.Dir(entry.File)], entry)
		} else if content != "" && content[0] != '#' {
			fail(offset, "this line is not an entry of a baseline",
				"After a merge conflict, keep the lines of both sides, then run tfls check --prune-baseline.")
		}
		offset += len(line)
	}
	return b
}

func parseEntry(line string) (Entry, bool) {
	fields := entryLine().FindStringSubmatch(line)
	if fields == nil {
		return Entry{}, false
	}
	file, err := strconv.Unquote(fields[1])
	return Entry{File: file, Code: fields[2], Identity: fields[3], Wording: fields[4]}, err == nil
}

// Entries returns every entry, in no order.
func (b *Baseline) Entries() (all []Entry) {
	for _, entries := range b.byFolder {
		all = append(all, entries...)
	}
	return all
}

// In returns the entries of the files directly in a folder, which is written as an entry's file is.
func (b *Baseline) In(folder string) []Entry { return b.byFolder[folder] }

// Encode returns the text of a baseline with the entries.
func Encode(entries []Entry, newline string) string {
	lines := make([]string, len(entries))
	for i, entry := range entries {
		lines[i] = entry.String() + newline
	}
	slices.Sort(lines)
	return headerPrefix + formatVersion + newline + strings.Join(lines, "")
}

// likenesses reduce an entry to what must be equal for a match, from the closest match to the loosest.
var likenesses = []func(Entry) Entry{
	func(e Entry) Entry { return e },
	// The message was reworded, or the rest of the line was edited.
	func(e Entry) Entry { return Entry{File: e.File, Code: e.Code, Identity: e.Identity} },
	// The block moved to another file of its module.
	func(e Entry) Entry { return Entry{File: path.Dir(e.File), Code: e.Code, Identity: e.Identity} },
}

// Match pairs recorded entries with today's findings, each at most once, and reports which of each list have a partner.
func Match(recorded, found []Entry) (isUsed, isKnown []bool) {
	isUsed, isKnown = make([]bool, len(recorded)), make([]bool, len(found))
	for _, likeness := range likenesses {
		free := map[Entry][]int{}
		for i, entry := range recorded {
			if !isUsed[i] {
				free[likeness(entry)] = append(free[likeness(entry)], i)
			}
		}
		for i, entry := range found {
			key := likeness(entry)
			if partners := free[key]; !isKnown[i] && len(partners) > 0 {
				isUsed[partners[0]], isKnown[i] = true, true
				free[key] = partners[1:]
			}
		}
	}
	return isUsed, isKnown
}
