package rewrite

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// JournalName is the file that stands above the files of ApplyAsOne for as long as only some are replaced.
const JournalName = ".tfls-journal.json"

const journalVersion = 1

type journal struct {
	Version int            `json:"version"`
	Files   []journalEntry `json:"files"`
}

type journalEntry struct {
	Path   string `json:"path"` // from the journal's folder
	Before []byte `json:"before"`
	After  []byte `json:"afterSHA256"`
}

func digest(text string) []byte {
	sum := sha256.Sum256([]byte(text))
	return sum[:]
}

// ApplyAsOne is Apply for modifications of files that mean something else if only some are made.
// It first records the old texts, so that Interrupted can take back the work of a process that is killed.
func ApplyAsOne(changes []Change) error {
	if len(changes) < 2 {
		return Apply(changes)
	}
	record, err := journalOf(changes)
	if err != nil {
		return err
	}
	if err := Apply([]Change{record}); err != nil {
		return err
	}
	removal := Change{Path: record.Path, Before: record.After, Kind: Remove}
	err = Apply(append(slices.Clip(changes), removal))
	if err != nil && !slices.ContainsFunc(changes, isMade) {
		err = errors.Join(err, Apply([]Change{removal}))
	}
	return err
}

func isMade(change Change) bool {
	text, err := os.ReadFile(change.Path)
	return err == nil && string(text) == change.After
}

// journalOf returns the change that writes a journal in the deepest folder that holds all the files.
func journalOf(changes []Change) (Change, error) {
	dir := filepath.Dir(changes[0].Path)
	isOutside := func(change Change) bool {
		relative, err := filepath.Rel(dir, change.Path)
		return err != nil || !filepath.IsLocal(relative)
	}
	for slices.ContainsFunc(changes, isOutside) && filepath.Dir(dir) != dir {
		dir = filepath.Dir(dir)
	}
	record := journal{Version: journalVersion}
	for _, change := range changes {
		relative, err := filepath.Rel(dir, change.Path)
		if err != nil {
			return Change{}, err
		}
		record.Files = append(record.Files, journalEntry{filepath.ToSlash(relative), []byte(change.Before), digest(change.After)})
	}
	text, err := json.Marshal(record)
	// The texts may hold secrets.
	return Change{Path: filepath.Join(dir, JournalName), After: string(text), Kind: Create, Mode: 0o600}, err
}

// Interrupted returns the changes that take back each unfinished ApplyAsOne in or above the folders.
func Interrupted(dirs []string) (undo []Change, err error) {
	seen := map[string]bool{}
	for _, dir := range dirs {
		for ; !seen[dir]; dir = filepath.Dir(dir) {
			seen[dir] = true
			path := filepath.Join(dir, JournalName)
			if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
				continue
			}
			changes, err := undoJournal(path)
			if err != nil {
				return nil, fmt.Errorf("%s records a run that was interrupted, which cannot be taken back: %w", path, err)
			}
			undo = append(undo, changes...)
		}
	}
	return undo, nil
}

func undoJournal(path string) (undo []Change, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var record journal
	if json.Unmarshal(text, &record) != nil || record.Version != journalVersion {
		return nil, errors.New("it is damaged, or from a later release")
	}
	for _, entry := range record.Files {
		if !filepath.IsLocal(entry.Path) {
			return nil, fmt.Errorf("it names %s, which is outside its folder", entry.Path)
		}
		file := filepath.Join(filepath.Dir(path), entry.Path)
		now, err := os.ReadFile(file)
		switch {
		case errors.Is(err, fs.ErrNotExist) || err == nil && string(now) == string(entry.Before):
		case err != nil:
			return nil, err
		case slices.Equal(digest(string(now)), entry.After):
			undo = append(undo, Change{Path: file, Before: string(now), After: string(entry.Before)})
		default:
			return nil, fmt.Errorf("%s has been edited since; restore the files from version control, and delete the record", entry.Path)
		}
	}
	return append(undo, Change{Path: path, Before: string(text), Kind: Remove}), nil
}
