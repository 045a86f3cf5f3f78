package stemma

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"
)

func TestGroupedCallsGetTheirOwnResults(t *testing.T) {
	parser := must(sampleParser(t, Biaffine).With(Options{Threads: 1}))
	const callers = 12
	text := func(i int) string { return fmt.Sprintf("Caller %d saw%s dogs.", i, strings.Repeat(" big", i)) }
	var want [callers]string
	for i := range want {
		want[i] = format(must(parser.ParseText(t.Context(), text(i))))
	}

	parser.workers.turns <- struct{}{} // the only worker is busy
	var calls sync.WaitGroup
	for i := range want {
		calls.Go(func() {
			if got, err := parser.ParseText(t.Context(), text(i)); err != nil || format(got) != want[i] {
				t.Errorf("caller %d got %v and\n%s", i, err, format(got))
			}
		})
	}
	calls.Go(func() {
		if _, err := parser.ParseText(t.Context(), "bad \xff"); err == nil {
			t.Error("a fault was lost")
		}
	})
	leaving, leave := context.WithCancel(t.Context())
	left := make(chan error)
	go func() {
		_, err := parser.ParseText(leaving, "Never mind.")
		left <- err
	}()
	for joined := 0; joined < callers+2; runtime.Gosched() {
		parser.workers.mutex.Lock()
		if g := parser.workers.gathering[parser.options]; g != nil {
			joined = len(g.units)
		}
		parser.workers.mutex.Unlock()
	}
	leave()
	if err := <-left; !errors.Is(err, context.Canceled) {
		t.Errorf("the caller that left got %v", err)
	}
	<-parser.workers.turns
	calls.Wait()
}
