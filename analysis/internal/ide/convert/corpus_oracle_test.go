//go:build oracle && corpus

package convert_test

import (
	"path/filepath"
	"testing"
)

func TestTerraformValidatesTheConvertedVPCModule(t *testing.T) {
	dir := copyOf(t, filepath.Join(corpus(t), "terraform-aws-vpc"))
	for _, toJSON := range []bool{true, false} {
		convertTree(t, dir, toJSON)
		initialize(t, dir)
		mustRun(t, dir, "validate")
	}
}
