package rewrite

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// killedAfter leaves what ApplyAsOne would if it were killed after replacing some of three files.
func killedAfter(t *testing.T, replaced int) (top string, changes []Change) {
	top = t.TempDir()
	for _, name := range []string{"a/main.tf", "a/versions.tf", "b/main.tf"} {
		change := Change{Path: filepath.Join(top, name), Before: "old \xff" + name, After: "new " + name}
		if err := errors.Join(os.MkdirAll(filepath.Dir(change.Path), 0o755), os.WriteFile(change.Path, []byte(change.Before), 0o644)); err != nil {
			t.Fatal(err)
		}
		changes = append(changes, change)
	}
	record, err := journalOf(changes)
	if err := errors.Join(err, Apply(append([]Change{record}, changes[:replaced]...))); err != nil {
		t.Fatal(err)
	}
	return top, changes
}

func TestAKilledRunIsTakenBack(t *testing.T) {
	for replaced := range 4 {
		top, changes := killedAfter(t, replaced)
		undo, err := Interrupted([]string{filepath.Join(top, "b")})
		// Applying fails unless each file has its old text, and no journal is in the way.
		if err := errors.Join(err, Apply(undo), ApplyAsOne(changes)); err != nil {
			t.Errorf("after %d files: %v", replaced, err)
		}
		if undo, err := Interrupted([]string{top}); len(undo) > 0 || err != nil {
			t.Errorf("a whole run leaves %v, %v", undo, err)
		}
	}
}

func TestAnEditAfterAKilledRunIsNotLost(t *testing.T) {
	top, changes := killedAfter(t, 1)
	if err := os.WriteFile(changes[0].Path, []byte("edited"), 0o644); err != nil {
		t.Fatal(err)
	}
	if _, err := Interrupted([]string{top}); err == nil || !strings.Contains(err.Error(), "a/main.tf has been edited") {
		t.Error(err)
	}
}
