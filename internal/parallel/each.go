// Package parallel spreads work over a bounded number of goroutines.
package parallel

import (
	"context"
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

// Start runs work on a goroutine of its own, and returns where its error will arrive. A panic becomes one.
func Start(work func() error) <-chan error {
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() { done <- err }()
		defer Recover(&err)
		err = work()
	}()
	return done
}

// Await runs work that may block, such as a write to a pipe, and leaves it behind if the context ends first.
func Await(ctx context.Context, work func() error) error {
	select {
	case err := <-Start(work):
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Recover turns a panic into an error. It must be deferred.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("internal error: %v\n%s", cause, debug.Stack())
	}
}
