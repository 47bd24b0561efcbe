package analysis_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"tfls/analysis/analysistest"
)

// generatedPackage is a schema whose resources take about 2 kB each.
func generatedPackage(resources int) []byte {
	entries := make([]string, resources)
	for i := range entries {
		var properties []string
		for n := range 8 {
			properties = append(properties, fmt.Sprintf(`"p%d": {"type": "integer", "description": "%080d"}`, n, i*8+n))
		}
		entries[i] = fmt.Sprintf(`"big:m%d/r%d:R%d": {"inputProperties": {%s}, "properties": {%[4]s}}`, i/100, i, i, strings.Join(properties, ","))
	}
	return fmt.Appendf(nil, `{"name": "big", "version": "1.0.0", "resources": {%s}}`, strings.Join(entries, ","))
}

// BenchmarkPulumiCheck checks one program from a cold start, with the schema already in the cache.
func BenchmarkPulumiCheck(b *testing.B) {
	program := "-- Pulumi.yaml --\nname: app\nruntime: yaml\nresources:\n  r0: {type: 'big:m0:R0'}\n"
	for i := 1; i < 20; i++ {
		program += fmt.Sprintf("  r%d:\n    type: big:m0:R%[1]d\n    properties:\n      p0: ${r%d.p1}\n", i, i-1)
	}
	for _, size := range []struct {
		name      string
		resources int
	}{{"300kB", 150}, {"80MB", 40_000}} {
		b.Run(size.name, func(b *testing.B) {
			p := analysistest.Write(b, program)
			p.Options.Schemas = []string{p.Path("big.json")}
			if err := os.WriteFile(p.Path("big.json"), generatedPackage(size.resources), 0o644); err != nil {
				b.Fatal(err)
			}
			p.Snapshot() // fills the cache
			b.ReportAllocs()
			for b.Loop() {
				if report, err := p.Snapshot().Check(b.Context(), p.Dir); err != nil || len(report.Diagnostics) > 0 {
					b.Fatal(report, err)
				}
			}
		})
	}
}
