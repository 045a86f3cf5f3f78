package parallel

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

func TestEachVisitsEveryItemOnce(t *testing.T) {
	visits := make([]atomic.Int32, 100)
	if err := Each(7, len(visits), func(_, i int) error { visits[i].Add(1); return nil }); err != nil {
		t.Fatal(err)
	}
	for i := range visits {
		if visits[i].Load() != 1 {
			t.Errorf("item %d had %d visits", i, visits[i].Load())
		}
	}
}

func TestEachTurnsAPanicIntoAnError(t *testing.T) {
	if err := Each(3, 9, func(int, int) error { panic("boom") }); err == nil || !strings.Contains(err.Error(), "boom") {
		t.Errorf("got %v", err)
	}
}

func count(n int, end error) func(func(int, int) error) error {
	return func(add func(int, int) error) error {
		for i := range n {
			if err := add(i, 1); err != nil {
				return err
			}
		}
		return end
	}
}

func echo(_ context.Context, items []int) ([]int, error) {
	for range items[0] % 5 {
		runtime.Gosched()
	}
	return items, nil
}

func TestStreamDeliversInOrderBeforeTheProducersError(t *testing.T) {
	var got []int
	end := errors.New("end")
	err := Stream[int, int]{4, 7, count(1000, end), echo, func(results []int) error {
		got = append(got, results...)
		return nil
	}}.Run(t.Context())
	if !errors.Is(err, end) || len(got) != 1000 || !slices.IsSorted(got) {
		t.Errorf("got %d results and %v", len(got), err)
	}
}

func TestStreamAnswersBeforeMoreInputArrives(t *testing.T) {
	answered, total := make(chan struct{}), 0
	produce := func(add func(int, int) error) error {
		for i := range 20 {
			if err := add(i, 1); err != nil {
				return err
			}
			<-answered
		}
		return nil
	}
	err := Stream[int, int]{2, 1000, produce, echo, func(results []int) error {
		total += len(results)
		answered <- struct{}{}
		return nil
	}}.Run(t.Context())
	if err != nil || total != 20 {
		t.Errorf("got %d results and %v", total, err)
	}
}

func TestStreamStopsWhileItsInputIsBlocked(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	produce := func(func(int, int) error) error {
		cancel()
		<-t.Context().Done()
		return nil
	}
	if err := (Stream[int, int]{2, 10, produce, echo, nil}).Run(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestCancellingLeavesBlockedWorkBehind(t *testing.T) {
	for name, run := range map[string]func(context.Context, func() error) error{
		"Await": Await,
		"Stream": func(ctx context.Context, work func() error) error {
			return Stream[int, int]{
				Threads: 1, JobSize: 1,
				Produce: func(add func(int, int) error) error { return errors.Join(add(1, 1), add(2, 1), add(3, 1)) },
				Work: func(_ context.Context, items []int) ([]int, error) {
					if items[0] == 1 {
						return nil, work()
					}
					return nil, nil
				},
			}.Run(ctx)
		},
	} {
		ctx, cancel := context.WithCancel(t.Context())
		if err := run(ctx, func() error {
			runtime.Gosched()
			cancel()
			<-t.Context().Done()
			return nil
		}); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
