package parallel

import (
	"context"
	"runtime"
)

// A Stream turns a sequence of items into results on several goroutines, and delivers them in order.
// A worker takes all the items that are waiting, so a busy stream runs in large jobs and an idle one answers at once.
type Stream[Item, Result any] struct {
	Threads int
	// JobSize is the total size of the items that may wait. With Threads, it bounds the memory in use.
	JobSize int
	// Produce hands over items, each with its size, until it has no more or add fails.
	Produce func(add func(item Item, size int) error) error
	// Work may return results together with an error: they are delivered first.
	Work func(ctx context.Context, items []Item) ([]Result, error)
	// Deliver runs on the goroutine that called Run.
	Deliver func(results []Result) error
}

type job[Item any] struct {
	items []Item
	size  int
}

type outcome[Result any] struct {
	results []Result
	err     error
}

// Run returns the first error in the order of the items. It does not wait for a Produce
// that is blocked on its input, nor for any Work once the context has ended.
func (s Stream[Item, Result]) Run(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	waiting := make(chan job[Item], 1)
	outcomes := make(chan chan outcome[Result], s.Threads+1)
	var produceErr error
	go func() {
		defer close(waiting)
		defer Recover(&produceErr)
		produceErr = s.Produce(s.adder(ctx, waiting))
	}()
	go s.dispatch(ctx, waiting, outcomes)
	for pending := range outcomes {
		var done outcome[Result]
		select {
		case done = <-pending:
		case <-ctx.Done():
			return ctx.Err()
		}
		if len(done.results) > 0 && ctx.Err() == nil {
			if err := s.Deliver(done.results); err != nil {
				return err
			}
		}
		if done.err != nil {
			return done.err
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return produceErr
}

// adder returns the function that takes the waiting job back, adds an item to it, and offers it again.
func (s Stream[Item, Result]) adder(ctx context.Context, waiting chan job[Item]) func(Item, int) error {
	return func(item Item, size int) error {
		var next job[Item]
		select {
		case next = <-waiting:
		default:
		}
		if next.size >= s.JobSize {
			waiting <- next
			next = job[Item]{}
		}
		select {
		case waiting <- job[Item]{append(next.items, item), next.size + size}:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (s Stream[Item, Result]) dispatch(ctx context.Context, waiting chan job[Item], outcomes chan chan outcome[Result]) {
	defer close(outcomes)
	running := make(chan struct{}, s.Threads)
	for ctx.Err() == nil {
		running <- struct{}{}
		runtime.Gosched() // on a single core, let the producer fill the job first
		var next job[Item]
		select {
		case next = <-waiting:
		case <-ctx.Done():
		}
		if len(next.items) == 0 {
			return
		}
		pending := make(chan outcome[Result], 1)
		go func() {
			var done outcome[Result]
			defer func() { pending <- done; <-running }()
			defer Recover(&done.err)
			done.results, done.err = s.Work(ctx, next.items)
		}()
		select {
		case outcomes <- pending:
		case <-ctx.Done():
		}
	}
}
