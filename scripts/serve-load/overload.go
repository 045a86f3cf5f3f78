package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"
)

const (
	overloadFactor = 2
	maxMemory      = 300e6
	// maxGrowth is how far the last third's peak of memory may be above the middle third's. The queue fills in the first.
	maxGrowth   = 1.1
	sampleEvery = 250 * time.Millisecond
)

// A tally counts how requests have ended.
type tally struct {
	mutex                  sync.Mutex
	answered, busy, failed int
	failure                error
}

func (t *tally) add(err error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	switch {
	case err == nil:
		t.answered++
	case errors.Is(err, errBusy):
		t.busy++
	default:
		t.failed++
		t.failure = cmp.Or(t.failure, err)
	}
}

// overloaded offers text at twice the server's best rate, whatever it answers: a third each as sentences, pages and books.
func (b *bench) overloaded() (row, error) {
	documents := func(size int) func(int) request {
		document := request{body: form(b.corpus.document(size), ""), bytes: size}
		return func(int) request { return document }
	}
	kinds := []func(int) request{b.sentence, documents(50_000), documents(2_000_000)}
	var ends tally
	var group sync.WaitGroup
	inFlight, start := make(chan struct{}, maxInFlight), time.Now()
	rate, offered := overloadFactor*b.capacity/float64(len(kinds)), make([]int, len(kinds))
	for k, kind := range kinds {
		group.Go(func() {
			for i := 0; ; i++ {
				next := kind(i)
				due := time.Duration(float64(offered[k]) / rate * float64(time.Second))
				if max(due, time.Since(start)) >= b.overload {
					return
				}
				time.Sleep(due - time.Since(start))
				inFlight <- struct{}{}
				offered[k] += next.bytes
				group.Go(func() {
					_, err := b.client.time(next.body)
					<-inFlight
					ends.add(err)
				})
			}
		})
	}
	peaks, err := b.watchMemory(start)
	group.Wait()
	factor := float64(offered[0]+offered[1]+offered[2]) / b.overload.Seconds() / b.capacity
	r := row{
		what: fmt.Sprintf("%v at twice what it can serve", b.overload), target: "An answer or a 503 for each; memory level and under 300 MB",
		met: ends.failed == 0 && slices.Max(peaks[:]) < maxMemory && peaks[2] <= maxGrowth*peaks[1],
		measured: fmt.Sprintf("offered %.1f times its best rate: %d answered, %d got 503, %d failed; peak memory by thirds %.0f, %.0f, %.0f MB",
			factor, ends.answered, ends.busy, ends.failed, peaks[0]/1e6, peaks[1]/1e6, peaks[2]/1e6),
	}
	if ends.failure != nil {
		r.measured += fmt.Sprintf("; first failure: %v", ends.failure)
	}
	return r, err
}

// watchMemory returns the most that the server held in each third of the phase.
func (b *bench) watchMemory(start time.Time) (peaks [3]float64, err error) {
	for elapsed := time.Since(start); elapsed < b.overload; elapsed = time.Since(start) {
		memory, err := b.client.memory()
		if err != nil {
			return peaks, err
		}
		third := 3 * elapsed / b.overload
		peaks[third] = max(peaks[third], memory)
		time.Sleep(sampleEvery)
	}
	return peaks, nil
}
