package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// The bytes of garbage that may gather between collections.
const (
	checkHeadroom = 128 << 20
	serveHeadroom = 14 << 20
)

var collecting sync.Once

// collectLessOften lets the heap grow by the headroom between garbage collections, or double
// if that is more; a large heap grows by a fixed amount, and a huge one by 40%. A small run then ends before its first. GOGC overrules it.
func collectLessOften(headroom uint64) {
	if os.Getenv("GOGC") == "" {
		collecting.Do(func() { pace(headroom) })
	}
}

// pace sets the next collection, and runs again after it.
func pace(headroom uint64) {
	const smallestHeap, largeHeap = 4 << 20, 100 << 20 // the runtime takes a smaller heap to be the first
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	size := max(live[0].Value.Uint64(), smallestHeap)
	growth := max(headroom, min(size, largeHeap), size*40/100)
	debug.SetGCPercent(int(100 * growth / size))
	runtime.AddCleanup(new(*int), pace, headroom)
}
