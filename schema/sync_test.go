package schema

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"tfls/schema/internal/record"
)

// listing describes everything under dir, so that any write shows.
func listing(t *testing.T, dir string) string {
	t.Helper()
	var all strings.Builder
	err := filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			fmt.Fprintln(&all, path, info.Size(), info.ModTime())
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all.String()
}

func mustSync(t *testing.T, library *Library, root string, options SyncOptions) []Synced {
	t.Helper()
	outcomes, err := library.Sync(t.Context(), root, options)
	if err != nil {
		t.Fatal(err)
	}
	return outcomes
}

func checkWidgetCached(t *testing.T, cacheDir string) {
	t.Helper()
	choice := mustOpen(t, Options{CacheDir: cacheDir}).Choose(Request{Address: mustAddress(t, widgetSource), Locked: "1.0.0"})
	checkProvider(t, choice.Provider, widgetSchema(t), record.WithProse)
	if files := listing(t, cacheDir); strings.Contains(files, partialSuffix) {
		t.Errorf("a partial file is left:\n%s", files)
	}
}

func TestSync(t *testing.T) {
	log := standIns(t, "terraform")
	root, cacheDir, temporary := initializedRoot(t, widgetSource), t.TempDir(), t.TempDir()
	t.Setenv("TMPDIR", temporary)
	for _, name := range []string{"AWS_SECRET_ACCESS_KEY", "TF_TOKEN_example_com", "TF_PLUGIN_CACHE_DIR", "TF_CLI_CONFIG_FILE"} {
		t.Setenv(name, "must-not-pass")
	}
	library, before, address := mustOpen(t, Options{CacheDir: cacheDir}), listing(t, root), mustAddress(t, widgetSource)
	var progress []SyncProgress
	options := SyncOptions{Progress: func(p SyncProgress) { progress = append(progress, p) }}

	if got := mustSync(t, library, root, options); !slices.Equal(got, []Synced{{Address: address, Version: "1.0.0"}}) {
		t.Errorf("got %+v", got)
	}
	checkWidgetCached(t, cacheDir)
	calls := log()
	if strings.Contains(calls, "must-not-pass") || !strings.Contains(calls, "-backend=false") || !strings.Contains(calls, "CHECKPOINT_DISABLE=1") {
		t.Errorf("calls:\n%s", calls)
	}
	if left, _ := os.ReadDir(temporary); listing(t, root) != before || len(left) > 0 {
		t.Errorf("the project changed, or temporary files are left: %v", left)
	}
	if again := mustSync(t, library, root, options); !again[0].AlreadyCached || log() != calls {
		t.Error("a cached provider ran again")
	}
	if !slices.Equal(progress, []SyncProgress{{address, "1.0.0", 0, 1}}) {
		t.Errorf("progress: %+v", progress)
	}
}

func TestSyncRebuildsDamageAndClearsWhatAKilledRunLeft(t *testing.T) {
	standIns(t, "terraform")
	cacheDir := t.TempDir()
	path := putInCache(t, cacheDir, widgetSource, "1.0.0")
	writeFile(t, path, string(readFile(t, path)[:200]))
	abandoned := writeFile(t, path+partialSuffix, "half")
	if err := os.Chtimes(abandoned, time.Time{}, time.Now().Add(-48*time.Hour)); err != nil {
		t.Fatal(err)
	}
	library := mustOpen(t, Options{CacheDir: cacheDir})
	request := Request{Address: mustAddress(t, widgetSource), Locked: "1.0.0"}
	before := library.Choose(request).Origin
	mustSync(t, library, initializedRoot(t, widgetSource), SyncOptions{})
	if after := library.Choose(request).Origin; before != None || after != Cached {
		t.Errorf("origin %s, then %s", before, after)
	}
	checkWidgetCached(t, cacheDir)
}

func TestConcurrentSyncs(t *testing.T) {
	standIns(t, "terraform")
	root, cacheDir := initializedRoot(t, widgetSource), t.TempDir()
	var group sync.WaitGroup
	for range 6 {
		library := mustOpen(t, Options{CacheDir: cacheDir})
		group.Go(func() {
			if _, err := library.Sync(t.Context(), root, SyncOptions{}); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	checkWidgetCached(t, cacheDir)
}

func TestSyncPicksTheProgram(t *testing.T) {
	const tofuSource = "registry.opentofu.org/acme/widget"
	for _, test := range []struct{ installed, source, named, want string }{
		{"terraform tofu", widgetSource, "", "terraform"},
		{"terraform tofu", tofuSource, "", "tofu"},
		{"terraform tofu", tofuSource, "terraform", "terraform"},
		{"tofu", widgetSource, "", "tofu"},
	} {
		log := standIns(t, strings.Fields(test.installed)...)
		mustSync(t, mustOpen(t, Options{CacheDir: t.TempDir()}), initializedRoot(t, test.source), SyncOptions{Program: test.named})
		if got, _, _ := strings.Cut(log(), " "); got != test.want {
			t.Errorf("%+v: ran %s", test, got)
		}
	}
}

func TestSyncHonoursDataDir(t *testing.T) {
	standIns(t, "terraform")
	root := initializedRoot(t, widgetSource)
	if err := os.Rename(filepath.Join(root, ".terraform"), filepath.Join(root, "data")); err != nil {
		t.Fatal(err)
	}
	if _, err := mustOpen(t, Options{CacheDir: t.TempDir()}).Sync(t.Context(), root, SyncOptions{}); !errors.Is(err, ErrNotInstalled) {
		t.Errorf("got %v", err)
	}
	for _, dataDir := range []string{"data", filepath.Join(root, "data")} {
		t.Setenv("TF_DATA_DIR", dataDir)
		cacheDir := t.TempDir()
		mustSync(t, mustOpen(t, Options{CacheDir: cacheDir}), root, SyncOptions{})
		checkWidgetCached(t, cacheDir)
	}
}

func TestOneFailureSparesTheRest(t *testing.T) {
	standIns(t, "terraform")
	cacheDir := t.TempDir()
	root := initializedRoot(t, widgetSource, "example.com/a/crashes", "example.com/a/babbles", "example.com/a/silent")
	outcomes, err := mustOpen(t, Options{CacheDir: cacheDir}).Sync(t.Context(), root, SyncOptions{})
	checkError(t, err, "example.com/a/babbles 1.0.0", "example.com/a/crashes 1.0.0", "example.com/a/silent 1.0.0")
	checkError(t, outcomes[0].Err, "`terraform", "providers schema` failed", "invalid character")
	checkError(t, outcomes[1].Err, "the plugin crashed")
	checkError(t, outcomes[2].Err, "printed no schema")
	if outcomes[3].Err != nil || len(fmt.Sprint(err)) > 5000 {
		t.Errorf("got %v, and an error of %d bytes", outcomes[3].Err, len(fmt.Sprint(err)))
	}
	checkWidgetCached(t, cacheDir)
}

func TestSyncThatCannotStart(t *testing.T) {
	log := standIns(t, "terraform")
	root, cacheDir := initializedRoot(t, widgetSource), t.TempDir()
	brokenRoot := filepath.Dir(writeFile(t, filepath.Join(t.TempDir(), LockFileName), "{"))
	for _, test := range []struct{ cacheDir, root, program, want string }{
		{"", root, "", "TFLS_CACHE_DIR"},
		{filepath.Join(root, LockFileName), root, "", "cannot write to the schema cache"},
		{cacheDir, t.TempDir(), "", "terraform init"},
		{cacheDir, filepath.Join(root, "absent"), "", "cannot read the root module"},
		{cacheDir, brokenRoot, "", LockFileName + ":1"},
		{cacheDir, root, "absent-program", "absent-program"},
	} {
		_, err := mustOpen(t, Options{CacheDir: test.cacheDir}).Sync(t.Context(), test.root, SyncOptions{Program: test.program})
		checkError(t, err, test.want)
	}
	library := mustOpen(t, Options{CacheDir: cacheDir})
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := library.Sync(cancelled, root, SyncOptions{}); !errors.Is(err, context.Canceled) || log() != "" {
		t.Errorf("got %v after these calls:\n%s", err, log())
	}
	standIns(t)
	_, err := library.Sync(t.Context(), root, SyncOptions{})
	checkError(t, err, "neither terraform nor tofu")
}
