// Package server serves parsers over HTTP: UDPipe's REST protocol, a JSON endpoint, and a page to try them on.
package server

import (
	"context"
	"embed"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"
)

// A Config is what an operator decides. Only Origins and Hosts may be empty.
type Config struct {
	// Models are those that a request can name. The first is the default.
	Models []Model
	// MaxBody bounds the bytes of a request's body, and MaxRequests the requests that wait or run.
	MaxBody     int64
	MaxRequests int
	// Timeout bounds a request's waiting and parsing together.
	Timeout time.Duration
	// Origins are the sites whose pages may call the server; "*" is any.
	Origins []string
	// Hosts are the names by which the server may be reached, besides localhost and IP addresses.
	Hosts []string
	Log   *slog.Logger
}

// Limits on what a client can hold by being slow.
const (
	headerTimeout = 10 * time.Second
	readTimeout   = time.Minute
	// writeTimeout is for each piece of an answer.
	writeTimeout = 30 * time.Second
	idleTimeout  = 2 * time.Minute
	// maxHeaderBytes includes the text of a GET request.
	maxHeaderBytes = 64 << 10
)

// A Server answers requests with a fixed set of models.
type Server struct {
	config    Config
	models    map[string]*Model
	admission *admission
	metrics   *metrics
	routes    map[string]route
}

// A route is what the server does at one path.
type route struct {
	methods []string
	handle  func(x *exchange) error
}

//go:embed openapi.json page
var assets embed.FS

// New returns a server, unless two of the models have the same name.
func New(config Config) (*Server, error) {
	models, err := indexModels(config.Models)
	if err != nil {
		return nil, err
	}
	s := &Server{config: config, models: models, admission: newAdmission(config.MaxRequests, config.MaxBody)}
	s.metrics = newMetrics(s.admission)
	get, post := []string{http.MethodGet, http.MethodHead}, []string{http.MethodPost}
	both := []string{http.MethodGet, http.MethodPost}
	s.routes = map[string]route{
		"/models":       {both, s.listModels},
		"/process":      {both, s.admitted(s.process)},
		"/v1/parse":     {post, s.admitted(s.parse)},
		"/healthz":      {get, func(x *exchange) error { return x.send(plainText, []byte("ok\n")) }},
		"/metrics":      {get, s.metrics.expose},
		"/openapi.json": {get, asset("openapi.json", jsonType)},

		"/":              {get, asset("page/index.html", "text/html; charset=utf-8")},
		"/page/page.css": {get, asset("page/page.css", "text/css; charset=utf-8")},
		"/page/page.js":  {get, asset("page/page.js", "text/javascript; charset=utf-8")},
		"/page/icon.svg": {get, asset("page/icon.svg", "image/svg+xml")},
		"/page/trees":    {post, s.admitted(s.drawTrees)},
		"/page/moves":    {post, s.admitted(s.drawMoves)},
	}
	return s, nil
}

func asset(name, contentType string) func(*exchange) error {
	return func(x *exchange) error {
		content, err := assets.ReadFile(name)
		if err != nil {
			return err
		}
		return x.send(contentType, content)
	}
}

// Serve answers requests until ctx ends. Then it closes the listener and finishes those in hand.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	access := newAccess(s.config, listener.Addr())
	web := &http.Server{
		Handler:           http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { s.answer(access, w, r) }),
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       readTimeout,
		WriteTimeout:      readTimeout + writeTimeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          slog.NewLogLogger(s.config.Log.Handler(), slog.LevelError),
	}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err := <-failed:
		return errors.Join(err, web.Close())
	case <-ctx.Done():
	}
	s.config.Log.Info("stopping", "requests", s.admission.requests.used.Load())
	// Each request is bounded by the time-outs, so this wait is too.
	return web.Shutdown(context.WithoutCancel(ctx))
}
