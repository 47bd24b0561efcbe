package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tfls/schema/internal/pack"
	"tfls/schema/internal/record"
)

func TestMakeExtendAndDrop(t *testing.T) {
	out, cache := t.TempDir(), t.TempDir()
	if err := os.Mkdir(filepath.Join(cache, "x"), 0o700); err != nil {
		t.Fatal(err)
	}
	for version, name := range map[string]string{"1.9.0": "fact", "1.10.0": "fact", "2.0.0": "later"} {
		text := fmt.Sprintf(`{"format_version":"1.0","provider_schemas":{"registry.terraform.io/acme/x":{"resource_schemas":{
			"x_y":{"block":{"description":"prose","attributes":{%q:{"type":"string","description":"prose"},
			"old":{"type":"string","deprecated":true,"deprecation_message":"This prose says to use fact instead."}}}}}}}}`, name)
		if err := os.WriteFile(filepath.Join(cache, "x", version+".json"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	generate := func(args ...string) error {
		return run(t.Context(), append([]string{"-out", out, "-cache", cache, "-no-probe"}, args...))
	}
	mustGenerate := func(want string, args ...string) (*pack.Series, []byte) {
		t.Helper()
		if err := generate(args...); err != nil {
			t.Fatal(err)
		}
		data, err := os.ReadFile(filepath.Join(out, "x.pack"))
		if err != nil {
			t.Fatal(err)
		}
		series, err := pack.OpenSeries(string(data))
		if err != nil || !slices.Equal(series.Versions, strings.Fields(want)) {
			t.Fatalf("%v: got %+v, %v", args, series, err)
		}
		return series, data
	}
	mustGenerate("1.10.0", "acme/x=1.10.0")
	series, extended := mustGenerate("1.9.0 1.10.0 2.0.0", "x=2.0.0", "x=1.9.0")
	variants, err := series.Variants(record.Resources, "x_y")
	if err != nil || len(variants) != 2 || variants[1].Releases != 0b011 {
		t.Fatalf("equal records do not stand once: %v, %v", variants, err)
	}
	if got := variants[1].Record; !bytes.Contains(got, []byte("fact")) || bytes.Contains(got, []byte("prose")) {
		t.Errorf("record %q", got)
	}
	// The newest release lacks the name that its message recommends.
	replacements, _ := series.Variants(record.Replacements+record.Resources, "x_y")
	if len(replacements) != 1 || replacements[0].Releases != 0b011 || string(replacements[0].Record) != `{"old":"fact"}` {
		t.Errorf("replacements %v", replacements)
	}
	if _, remade := mustGenerate("1.9.0 1.10.0 2.0.0"); !bytes.Equal(remade, extended) {
		t.Error("remaking a pack gave other bytes than extending it")
	}
	mustGenerate("1.9.0 2.0.0", "-drop", "x=1.10.0")
	for argument, want := range map[string]string{"z": "give a version", "x=new": "new", "other/x=1.9.0": "is the pack of"} {
		if err := generate(argument); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", argument, err)
		}
	}
}
