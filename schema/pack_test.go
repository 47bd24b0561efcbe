package schema

import (
	"bytes"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"tfls/schema/internal/pack"
	"tfls/schema/internal/record"
)

func widgetPack(t testing.TB, source, version string) []byte {
	t.Helper()
	data, err := record.Pack(source, version, widgetSchema(t), record.WithProse)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestPackRoundTrip(t *testing.T) {
	for _, prose := range []record.Prose{record.WithProse, record.FactsOnly} {
		data, err := record.Pack(widgetSource, "1.0.0", widgetSchema(t), prose)
		if err != nil {
			t.Fatal(err)
		}
		checkProvider(t, reopen(t, string(data)), widgetSchema(t), prose)
	}
}

func TestPackIsReproducible(t *testing.T) {
	first := widgetPack(t, widgetSource, "1.0.0")
	for range 5 {
		if !bytes.Equal(first, widgetPack(t, widgetSource, "1.0.0")) {
			t.Fatal("one schema gave two packs")
		}
	}
}

// Users have such entries on disk. Never regenerate this one.
func TestVersion1CacheEntryOpens(t *testing.T) {
	choice := mustOpen(t, Options{CacheDir: "testdata/cache"}).Choose(Request{Address: mustAddress(t, widgetSource), Locked: "1.0.0"})
	checkProvider(t, choice.Provider, widgetSchema(t), record.WithProse)
}

func TestEveryDamagedByteAndCutIsNoticed(t *testing.T) {
	data := widgetPack(t, widgetSource, "1.0.0")
	for i := range data {
		flipped := bytes.Clone(data)
		flipped[i] ^= 0x10
		for _, damaged := range [][]byte{flipped, data[:i]} {
			if _, err := pack.OpenChecked(damaged); err == nil {
				t.Errorf("damage at byte %d went unnoticed", i)
			}
			readEverything(damaged)
		}
	}
}

func TestNewerFormatIsNamed(t *testing.T) {
	data := widgetPack(t, widgetSource, "1.0.0")
	data[len("TFLSPACK")] = 2
	if _, err := pack.OpenChecked(data); err == nil || !strings.Contains(err.Error(), "format 2") {
		t.Errorf("got %v", err)
	}
}

// readEverything skips the checksum, so that damage reaches the index and the decoder.
func readEverything(data []byte) {
	if contents, err := pack.Open(string(data)); err == nil {
		_ = (&Provider{source: contents}).decodeAll()
	}
}

func FuzzPack(f *testing.F) {
	f.Add(widgetPack(f, widgetSource, "1.0.0"))
	f.Add([]byte(timePack))
	f.Fuzz(func(_ *testing.T, data []byte) { readEverything(data) })
}

// FuzzRecord reaches the decoder without having to make a valid DEFLATE stream.
func FuzzRecord(f *testing.F) {
	source := reopen(f, string(widgetPack(f, widgetSource, "1.0.0"))).source
	for section, name := range map[byte]string{record.Resources: "widget_box", record.Functions: "weigh"} {
		data, err := source.Record(section, name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = decodeFunction(data)
		root, err := decodeBlock(data)
		if err != nil {
			return
		}
		walk(root, map[*Block]bool{}, func(block *Block) {
			for name, attribute := range block.Attributes {
				if attribute.Nested == nil && attribute.Type == cty.NilType {
					t.Errorf("%q has no usable type", name)
				}
			}
		})
	})
}
