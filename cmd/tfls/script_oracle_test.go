//go:build oracle

package main

import "testing"

// TestScriptsWithTerraform needs terraform on PATH, and a mirror that holds random 3.6.3 and 3.9.0.
func TestScriptsWithTerraform(t *testing.T) { runScripts(t, "oracle", "TFLS_TEST_PROVIDERS") }
