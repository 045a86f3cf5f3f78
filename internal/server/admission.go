package server

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/semaphore"
)

// A request that is being parsed takes many times its size in memory, up to a few jobs' worth, so
// only a few run at once. They wait in lanes by size, so that none is held up by a far longer one.
const (
	// A short request never waits for a place, and is bounded only by the count of requests.
	shortBytes = 2 << 10
	// A long one can keep every core busy by itself.
	longBytes  = 256 << 10
	longPlaces = 2

	// minQueueBytes is the least room for the bodies in hand.
	minQueueBytes = 32 << 20
)

// A quota is an amount that is taken without waiting, or not at all.
type quota struct {
	limit int64
	used  atomic.Int64
}

func (q *quota) take(amount int64) bool {
	for {
		used := q.used.Load()
		if used+amount > q.limit {
			return false
		}
		if q.used.CompareAndSwap(used, used+amount) {
			return true
		}
	}
}

func (q *quota) giveBack(amount int64) { q.used.Add(-amount) }

// An admission bounds the requests in hand, their bytes, and how many of them run.
type admission struct {
	requests, bytes quota
	medium, long    *semaphore.Weighted
}

func newAdmission(maxRequests int, maxBody int64) *admission {
	a := &admission{medium: semaphore.NewWeighted(int64(runtime.GOMAXPROCS(0) + 2)), long: semaphore.NewWeighted(longPlaces)}
	a.requests.limit, a.bytes.limit = int64(maxRequests), max(minQueueBytes, 2*maxBody)
	return a
}

var errBusy = &refusal{http.StatusServiceUnavailable, "the server is busy; try again shortly"}

// admitted runs a handler within the server's limits, with the request's body read.
func (s *Server) admitted(handle func(ctx context.Context, x *exchange, body []byte) error) func(*exchange) error {
	a := s.admission
	return func(x *exchange) error {
		if x.request.ContentLength > s.config.MaxBody {
			return s.tooLarge()
		}
		if !a.requests.take(1) {
			return errBusy
		}
		defer a.requests.giveBack(1)
		charged := chargedBody{Reader: x.request.Body, quota: &a.bytes}
		defer func() { a.bytes.giveBack(charged.taken) }()
		body, err := s.readBody(&charged, x.request.ContentLength)
		x.bodyBegun = charged.read > 0
		if err != nil {
			return err
		}
		x.size = len(body) + len(x.request.URL.RawQuery)

		ctx, cancel := context.WithTimeout(x.request.Context(), s.config.Timeout)
		defer cancel()
		if x.size > shortBytes {
			lane := a.medium
			if x.size > longBytes {
				lane = a.long
			}
			if err := lane.Acquire(ctx, 1); err != nil {
				return err
			}
			defer lane.Release(1)
		}
		return handle(ctx, x, body)
	}
}

func (s *Server) tooLarge() error {
	return &refusal{http.StatusRequestEntityTooLarge, fmt.Sprintf("the request is larger than the limit of %d bytes", s.config.MaxBody)}
}

// readBody pays for a body of known length before reading it, and for any other as it comes.
func (s *Server) readBody(body *chargedBody, length int64) ([]byte, error) {
	if !body.cover(length) {
		return nil, errBusy
	}
	content := bytes.NewBuffer(make([]byte, 0, max(length, 0)+bytes.MinRead))
	switch _, err := content.ReadFrom(io.LimitReader(body, s.config.MaxBody+1)); {
	case errors.Is(err, errBusy):
		return nil, errBusy
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, &refusal{http.StatusRequestTimeout, "the request took too long to arrive"}
	case err != nil:
		return nil, badRequest("the request's body is cut short or malformed")
	case body.read > s.config.MaxBody:
		return nil, s.tooLarge()
	}
	return content.Bytes(), nil
}

// A chargedBody takes from a quota for what is read of it, unless it is short.
type chargedBody struct {
	io.Reader
	quota       *quota
	read, taken int64
}

// cover makes sure that a length is paid for.
func (b *chargedBody) cover(length int64) bool {
	if length <= max(b.taken, shortBytes) {
		return true
	}
	if !b.quota.take(length - b.taken) {
		return false
	}
	b.taken = length
	return true
}

func (b *chargedBody) Read(p []byte) (int, error) {
	n, err := b.Reader.Read(p)
	if b.read += int64(n); !b.cover(b.read) {
		return n, errBusy
	}
	return n, err
}
