// Package parallel spreads work over a bounded number of goroutines.
package parallel

import (
	"fmt"
	"runtime/debug"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Each calls do for items 0 to count-1 on up to threads goroutines, which are
// numbered as workers from 0. It stops at the first error; a panic becomes one.
func Each(threads, count int, do func(worker, item int) error) error {
	var next atomic.Int64
	work := func(worker int) (err error) {
		defer Recover(&err)
		defer func() { next.Store(int64(count)) }()
		for item := int(next.Add(1) - 1); item < count && err == nil; item = int(next.Add(1) - 1) {
			err = do(worker, item)
		}
		return err
	}
	var group errgroup.Group
	for worker := 1; worker < min(threads, count); worker++ {
		group.Go(func() error { return work(worker) })
	}
	err := work(0)
	if others := group.Wait(); err == nil {
		return others
	}
	return err
}

// Recover, when deferred, turns a panic into an error.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("internal error: %v\n%s", cause, debug.Stack())
	}
}
