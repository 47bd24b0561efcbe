//go:build corpus

package main

import (
	"io"
	"os"
	"path/filepath"
	"testing"
)

// BenchmarkCheckOneModule is the command without the start of its process.
func BenchmarkCheckOneModule(b *testing.B) {
	args := []string{"check", filepath.Join(os.Getenv("TFLS_TEST_CORPUS"), "terraform-aws-vpc", "main.tf")}
	b.ReportAllocs()
	for b.Loop() {
		if status := run(b.Context(), args, nil, io.Discard, os.Stderr); status != exitClean {
			b.Fatalf("exit status %d", status)
		}
	}
}
