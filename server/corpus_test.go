//go:build corpus

package server

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"tfls/analysis/syntax"
)

// openVPC opens main.tf of terraform-aws-vpc where it is. Nothing is saved.
func openVPC(t testing.TB) *editor {
	e := connect(t, "")
	e.dir = resolveFolder(filepath.Join(os.Getenv("TFLS_TEST_CORPUS"), "terraform-aws-vpc"))
	if e.text("main.tf") == "" {
		t.Fatal("set TFLS_TEST_CORPUS to a folder that holds terraform-aws-vpc")
	}
	e.initialize(richClient...)
	e.open("main.tf")
	return e
}

// probe adds a local value in the middle of main.tf, and returns a function that retypes it.
func (e *editor) probe() func(value string) {
	text := e.text("main.tf")
	at := len(text)/2 + strings.Index(text[len(text)/2:], "\n}\n") + 3
	e.edit("main.tf", syntax.Span{Start: at, End: at}, "locals {\n  probe = \n}\n")
	typed := syntax.Span{}.Shift(at + len("locals {\n  probe = "))
	return func(value string) {
		e.edit("main.tf", typed, value)
		typed.End = typed.Start + len(value)
		e.cursor = syntax.Location{Path: e.path("main.tf"), Span: syntax.Span{}.Shift(typed.End)}
	}
}

func TestEveryRequestAtEveryOffset(t *testing.T) {
	askInTruncatedFiles(t, 1)
}

func TestEveryRequestInTruncatedRealFiles(t *testing.T) {
	e, random := openVPC(t), rand.New(rand.NewPCG(1, 0))
	for _, name := range []string{"main.tf", "variables.tf", "outputs.tf", "examples/complete/main.tf"} {
		whole := e.text(name)
		for range 25 {
			cut := strings.ToValidUTF8(whole[:random.IntN(len(whole))], "")
			e.openText(name, cut)
			e.askEverything(name, len(cut))
		}
		e.close(name)
	}
}

func TestIncrementalEqualsFreshAtLength(t *testing.T) {
	for seed := range uint64(40) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { compareWithFresh(t, 100+seed, 150) })
	}
}

func BenchmarkStartToCompletion(b *testing.B) {
	for b.Loop() {
		e := openVPC(b)
		e.probe()("var.c")
		call[protocol.CompletionList](e, protocol.MethodTextDocumentCompletion, e.at())
	}
}

func BenchmarkEditToCompletion(b *testing.B) {
	e := openVPC(b)
	retype := e.probe()
	e.settle()
	for n := 0; b.Loop(); n++ {
		retype("var." + "cd"[n%2:][:1])
		call[protocol.CompletionList](e, protocol.MethodTextDocumentCompletion, e.at())
	}
}

// BenchmarkEditToDiagnostics also reports by how much the heap has grown.
func BenchmarkEditToDiagnostics(b *testing.B) {
	e := openVPC(b)
	retype := e.probe()
	heap := func() float64 {
		e.settle()
		clear(e.received)
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / (1 << 20)
	}
	before := heap()
	for n := 0; b.Loop(); n++ {
		retype(fmt.Sprint("var.absent_", n))
		e.settle()
	}
	b.ReportMetric(heap()-before, "MiB-grown")
}
