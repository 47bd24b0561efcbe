package schema

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"
)

func checkNoneRunning(t *testing.T, log string) {
	t.Helper()
	for _, match := range regexp.MustCompile(`pid=(\d+)`).FindAllStringSubmatch(log, -1) {
		// An ended process has no executable, even before it is reaped.
		if _, err := os.Readlink("/proc/" + match[1] + "/exe"); err == nil {
			t.Errorf("process %s is still running", match[1])
		}
	}
}

func TestSyncTimesOut(t *testing.T) {
	log := standIns(t, "terraform")
	root := initializedRoot(t, "example.com/a/hangs")
	_, err := mustOpen(t, Options{CacheDir: t.TempDir()}).Sync(t.Context(), root, SyncOptions{Timeout: 300 * time.Millisecond})
	checkError(t, err, "terraform did not finish in 300ms")
	checkNoneRunning(t, log())
}

func TestCancelEndsAHungProvider(t *testing.T) {
	log := standIns(t, "terraform")
	root, library := initializedRoot(t, "example.com/a/hangs"), mustOpen(t, Options{CacheDir: t.TempDir()})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	done := make(chan error, 1)
	go func() {
		_, err := library.Sync(ctx, root, SyncOptions{})
		done <- err
	}()
	for !strings.Contains(log(), "terraform provider pid=") && len(done) == 0 {
		time.Sleep(10 * time.Millisecond)
	}
	cancel()
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	checkNoneRunning(t, log())
}

func TestSyncFollowsLinksIntoAPluginCache(t *testing.T) {
	standIns(t, "terraform")
	for _, linked := range []string{".terraform/providers", ".terraform/providers/" + widgetSource + "/1.0.0/os_arch"} {
		root, cacheDir, shared := initializedRoot(t, widgetSource), t.TempDir(), filepath.Join(t.TempDir(), "shared")
		link := filepath.Join(root, linked)
		if err := errors.Join(os.Rename(link, shared), os.Symlink(shared, link)); err != nil {
			t.Fatal(err)
		}
		mustSync(t, mustOpen(t, Options{CacheDir: cacheDir}), root, SyncOptions{})
		checkWidgetCached(t, cacheDir)

		if err := os.RemoveAll(shared); err != nil {
			t.Fatal(err)
		}
		if _, err := mustOpen(t, Options{CacheDir: t.TempDir()}).Sync(t.Context(), root, SyncOptions{}); !errors.Is(err, ErrNotInstalled) {
			t.Errorf("with the plugin cache emptied: %v", err)
		}
	}
}

// A limit on file size stands in for a full disk: the write fails part of the way.
func TestFullCacheKeepsNoHalfEntry(t *testing.T) {
	const room = 4 << 20
	var old syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &old); err != nil {
		t.Fatal(err)
	}
	c := &cache{dir: t.TempDir()}
	err := c.store(mustAddress(t, widgetSource), "1.0.0", func() ([]byte, error) {
		return make([]byte, room+1), syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: room, Max: old.Max})
	})
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &old); err != nil {
		t.Fatal(err)
	}
	checkError(t, err, "cannot write to the schema cache", "file too large")
	if files := listing(t, c.dir); strings.Contains(files, ".pa") {
		t.Errorf("left:\n%s", files)
	}
}
