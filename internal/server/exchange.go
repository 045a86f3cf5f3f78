package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/stemma/stemma/internal/parallel"
	"github.com/stemma/stemma/internal/textio"
)

const (
	plainText = "text/plain; charset=utf-8"
	jsonType  = "application/json"

	// statusClientLeft is nginx's code for a request that its client gave up. It is only logged.
	statusClientLeft = 499
	// drainedBodies is how many times the limit on a body is read and dropped before a refusal.
	drainedBodies = 4
)

// An exchange is one request and its answer.
type exchange struct {
	writer  http.ResponseWriter
	request *http.Request
	// status is 0 until the answer begins.
	status    int
	bodyBegun bool

	// These are for the log and the metrics.
	model       string
	size, words int
}

// A refusal is an error that is the client's to read. It may quote the request, so it is never logged.
type refusal struct {
	status  int
	message string
}

func (r *refusal) Error() string { return r.message }

func badRequest(format string, args ...any) error {
	return &refusal{http.StatusBadRequest, fmt.Sprintf(format, args...)}
}

// answer handles a request from start to end.
func (s *Server) answer(access *access, w http.ResponseWriter, r *http.Request) {
	x, start := &exchange{writer: w, request: r}, time.Now()
	err := s.dispatch(access, x)
	cutShort := err != nil && x.status != 0
	if err != nil {
		refused := explain(r, err)
		if !cutShort {
			s.refuse(x, refused)
		}
		x.status = refused.status
	}
	s.record(x, time.Since(start), err)
	if cutShort {
		panic(http.ErrAbortHandler) // a broken connection keeps part of an answer from passing for the whole
	}
}

func (s *Server) dispatch(access *access, x *exchange) (err error) {
	defer parallel.Recover(&err) // net/http would log the panic's value, which may hold the user's text
	if err := access.check(x.writer.Header(), x.request); err != nil {
		return err
	}
	route, found := s.routes[x.request.URL.Path]
	if !found {
		return &refusal{http.StatusNotFound, "there is nothing at this path"}
	}
	if slices.Contains(route.methods, x.request.Method) {
		return route.handle(x)
	}
	allowed := strings.Join(route.methods, ", ")
	x.writer.Header().Set("Allow", allowed)
	if x.request.Method == http.MethodOptions {
		x.status = http.StatusNoContent
		x.writer.WriteHeader(x.status)
		return nil
	}
	return &refusal{http.StatusMethodNotAllowed, "this path takes " + allowed}
}

// explain says whose fault an error is.
func explain(r *http.Request, err error) *refusal {
	var refused *refusal
	switch {
	case errors.As(err, &refused):
		return refused
	case errors.As(err, new(*textio.Error)):
		return &refusal{http.StatusBadRequest, err.Error()}
	case r.Context().Err() != nil:
		return &refusal{statusClientLeft, "the client has left"}
	case errors.Is(err, context.DeadlineExceeded):
		return &refusal{http.StatusServiceUnavailable, "the request was not done in time; try again, or send less at once"}
	}
	return &refusal{http.StatusInternalServerError, "internal error"}
}

func (s *Server) refuse(x *exchange, refused *refusal) {
	// Many clients send a whole body before they read, and would see a broken connection instead of the refusal.
	if x.bodyBegun || !strings.EqualFold(x.request.Header.Get("Expect"), "100-continue") {
		_, _ = io.CopyN(io.Discard, x.request.Body, drainedBodies*s.config.MaxBody)
	}
	if refused.status == http.StatusServiceUnavailable {
		x.writer.Header().Set("Retry-After", "1")
	}
	// If the client cannot be told, there is no more to do.
	_ = x.sendStatus(refused.status, plainText, []byte(refused.message+"\n"))
}

func (x *exchange) begin(status int, contentType string) {
	x.status = status
	x.writer.Header().Set("Content-Type", contentType)
	x.writer.WriteHeader(status)
}

func (x *exchange) write(content []byte) error {
	if err := http.NewResponseController(x.writer).SetWriteDeadline(time.Now().Add(writeTimeout)); err != nil {
		return err
	}
	_, err := x.writer.Write(content)
	return err
}

func (x *exchange) sendStatus(status int, contentType string, content []byte) error {
	x.writer.Header().Set("Content-Length", strconv.Itoa(len(content)))
	x.begin(status, contentType)
	return x.write(content)
}

func (x *exchange) send(contentType string, content []byte) error {
	return x.sendStatus(http.StatusOK, contentType, content)
}

func sendJSON[Answer any](x *exchange, answer Answer) error {
	content, err := json.Marshal(answer)
	if err != nil {
		return err
	}
	return x.send(jsonType, append(content, '\n'))
}
