package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestAForbiddenFolderFailsOnlyIfItIsNamed(t *testing.T) {
	top := t.TempDir()
	volume := filepath.Join(top, "volume")
	err := errors.Join(os.WriteFile(filepath.Join(top, "main.tf"), nil, 0o644), os.Mkdir(volume, 0), os.Chmod(filepath.Dir(top), 0o755))
	if err != nil {
		t.Fatal(err)
	}
	if os.Geteuid() == 0 { // root may read anything
		const nobody = 65534
		if err := syscall.Seteuid(nobody); err != nil {
			t.Fatal(err)
		}
		defer func() { _ = syscall.Seteuid(0) }()
	}
	for path, want := range map[string]int{top: 0, volume: 2} {
		var output strings.Builder
		status := run(t.Context(), []string{"check", path}, nil, &output, &output)
		if status != want || !strings.Contains(output.String(), "permission denied") {
			t.Errorf("checking %s exits with %d:\n%s", path, status, &output)
		}
	}
}
