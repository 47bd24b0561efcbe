// Package parallel is the worker pool of the analysis.
package parallel

import (
	"errors"
	"fmt"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Each calls work for each index below n, on at most the given number of goroutines, of which the caller's is one.
// A panic in any call is raised again in the caller, where it can be contained, once the other calls have ended.
func Each(n, workers int, work func(i int)) {
	var taken atomic.Int64
	take := func() {
		for i := int(taken.Add(1)); i <= n; i = int(taken.Add(1)) {
			work(i - 1)
		}
	}
	var helpers errgroup.Group
	for range min(n, workers) - 1 {
		helpers.Go(func() (err error) {
			defer func() {
				if cause := recover(); cause != nil {
					err = panicked{cause}
				}
			}()
			take()
			return nil
		})
	}
	defer func() {
		if err, ok := errors.AsType[panicked](helpers.Wait()); ok {
			panic(err.cause)
		}
	}()
	take()
}

type panicked struct{ cause any }

func (p panicked) Error() string { return fmt.Sprint(p.cause) }
