package server

import (
	"log/slog"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

type metrics struct {
	handler         http.Handler
	requests, words *prometheus.CounterVec
	durations       *prometheus.HistogramVec
}

func newMetrics(a *admission) *metrics {
	m := &metrics{
		requests: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "stemma_requests_total", Help: "Requests that have ended, by path and status.",
		}, []string{"path", "status"}),
		words: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "stemma_words_total", Help: "Words processed, by model.",
		}, []string{"model"}),
		durations: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "stemma_request_duration_seconds", Help: "Time from a request's headers to the end of its answer.",
			Buckets: prometheus.ExponentialBuckets(0.00025, 4, 11),
		}, []string{"path"}),
	}
	gauge := func(name, help string, q *quota) prometheus.Collector {
		return prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(q.used.Load()) })
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		m.requests, m.words, m.durations,
		gauge("stemma_queue_requests", "Requests that are waiting or being parsed.", &a.requests),
		gauge("stemma_queue_bytes", "Bytes of the bodies of those requests, but for short ones.", &a.bytes),
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
	)
	m.handler = promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
	return m
}

func (m *metrics) expose(x *exchange) error {
	x.status = http.StatusOK
	m.handler.ServeHTTP(x.writer, x.request)
	return nil
}

// record logs and counts a request. It takes only numbers and the server's own names, never what a client has written.
func (s *Server) record(x *exchange, elapsed time.Duration, err error) {
	path, method := x.request.URL.Path, x.request.Method
	route, found := s.routes[path]
	if !found {
		path = "other"
	}
	if !slices.Contains(route.methods, method) {
		method = "other"
	}
	s.metrics.requests.WithLabelValues(path, strconv.Itoa(x.status)).Inc()
	s.metrics.durations.WithLabelValues(path).Observe(elapsed.Seconds())
	if x.model != "" {
		s.metrics.words.WithLabelValues(x.model).Add(float64(x.words))
	}
	level := slog.LevelInfo
	switch {
	case x.status == http.StatusInternalServerError:
		level = slog.LevelError
		s.config.Log.Error("internal error", "stack", stackOf(err))
	case x.status == http.StatusServiceUnavailable:
		level = slog.LevelWarn
	case x.status == http.StatusOK && (path == "/healthz" || path == "/metrics"):
		level = slog.LevelDebug
	}
	s.config.Log.LogAttrs(x.request.Context(), level, "request",
		slog.String("method", method), slog.String("path", path), slog.Int("status", x.status), slog.String("model", x.model),
		slog.Int("bytes", x.size), slog.Int("words", x.words), slog.Int64("microseconds", elapsed.Microseconds()))
}

// stackOf returns where a recovered panic happened, without its message.
func stackOf(err error) string {
	message := err.Error()
	if start := strings.LastIndex(message, "\ngoroutine "); start >= 0 {
		return message[start+1:]
	}
	return ""
}
