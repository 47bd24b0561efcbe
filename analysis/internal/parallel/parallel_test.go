package parallel

import (
	"slices"
	"sync"
	"testing"
)

func TestEachVisitsEveryIndexOnce(t *testing.T) {
	for _, workers := range []int{0, 1, 3, 200} {
		visits := make([]int, 100)
		Each(len(visits), workers, func(i int) { visits[i]++ })
		if slices.Min(visits) != 1 || slices.Max(visits) != 1 {
			t.Errorf("with %d workers: %v", workers, visits)
		}
	}
}

func TestAPanicOnAnyWorkerReachesTheCaller(t *testing.T) {
	const workers = 4
	defer func() {
		if cause := recover(); cause != "broken" {
			t.Errorf("recovered %v", cause)
		}
	}()
	var started sync.WaitGroup
	started.Add(workers)
	Each(workers, workers, func(int) {
		started.Done()
		started.Wait() // so that each worker has one index
		panic("broken")
	})
}
