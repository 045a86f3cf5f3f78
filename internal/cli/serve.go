package cli

import (
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/stemma/stemma"
	"github.com/stemma/stemma/internal/server"
)

// maxBodyMiB keeps sums of body sizes far from overflow.
const maxBodyMiB = 4096

type serveCommand struct {
	config            server.Config
	models            []string
	address, logLevel string
	threads, bodyMiB  int
}

func newServe() *cobra.Command {
	c := serveCommand{logLevel: "info"}
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Parse over HTTP, for UDPipe's clients, as JSON, and on a page",
		Example: `  stemma serve
  stemma serve --model english --model french.model --addr :8001
  curl -d '{"text": "Time flies."}' http://127.0.0.1:8001/v1/parse`,
		Args: cobra.NoArgs,
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&c.models, "model", nil, "a model `file`, or english; repeat for more, the default first (default: built-in English)")
	flags.StringVar(&c.address, "addr", "127.0.0.1:8001", "listen on this `host:port`")
	flags.IntVar(&c.threads, "threads", 0, "cores to use (default: all)")
	flags.IntVar(&c.bodyMiB, "max-body", 16, "the largest request, in `MiB`")
	flags.IntVar(&c.config.MaxRequests, "max-requests", 256, "how many requests may wait or run; more get a 503")
	flags.DurationVar(&c.config.Timeout, "timeout", 5*time.Minute, "the longest that a request may wait and run")
	flags.StringArrayVar(&c.config.Origins, "allow-origin", nil, "let pages of this `origin` call the server, or * for any; may be repeated")
	flags.StringArrayVar(&c.config.Hosts, "allow-host", nil, "answer to this host `name` as well as to localhost and addresses; may be repeated")
	addChoice(cmd, &c.logLevel, "log-level", "the least that is logged; info has a line for each request", "debug", "info", "warn", "error")
	return cmd
}

func (c *serveCommand) run(cmd *cobra.Command, _ []string) error {
	if err := c.check(); err != nil {
		return err
	}
	limitRuntime(c.threads)
	var level slog.Level
	if err := level.UnmarshalText([]byte(c.logLevel)); err != nil {
		return err
	}
	c.config.Log = slog.New(slog.NewJSONHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: level}))
	c.config.MaxBody = int64(c.bodyMiB) << 20
	if len(c.models) == 0 {
		c.models = []string{""}
	}
	var names []string
	for _, path := range c.models {
		model, err := openServed(path)
		if err != nil {
			return err
		}
		c.config.Models, names = append(c.config.Models, model), append(names, model.Name)
	}
	service, err := server.New(c.config)
	if err != nil {
		return err
	}
	ctx, stop := interruptible(cmd)
	defer stop()
	listener, err := net.Listen("tcp", c.address)
	if err != nil {
		return err
	}
	c.config.Log.Info("listening", "url", "http://"+listener.Addr().String(), "models", names)
	return service.Serve(ctx, listener)
}

func (c *serveCommand) check() error {
	if _, _, err := net.SplitHostPort(c.address); err != nil {
		return &stemma.UsageError{Setting: "addr", Problem: "must be a host and a port, like 127.0.0.1:8001"}
	}
	if c.config.Timeout <= 0 {
		return &stemma.UsageError{Setting: "timeout", Problem: "must be more than 0"}
	}
	if c.threads > stemma.MaxThreads {
		return &stemma.UsageError{Setting: "threads", Problem: fmt.Sprintf("must be at most %d", stemma.MaxThreads)}
	}
	if c.bodyMiB > maxBodyMiB {
		return &stemma.UsageError{Setting: "max-body", Problem: fmt.Sprintf("is in MiB, and must be at most %d", maxBodyMiB)}
	}
	for _, origin := range c.config.Origins {
		if site, err := url.Parse(origin); origin != "*" && (err != nil || site.Host == "" || !strings.EqualFold(origin, site.Scheme+"://"+site.Host)) {
			return &stemma.UsageError{Setting: "allow-origin", Problem: "must be * or a site with no path, like https://example.org"}
		}
	}
	for _, host := range c.config.Hosts {
		if host == "" || strings.ContainsAny(host, ":/*") {
			return &stemma.UsageError{Setting: "allow-host", Problem: "must be a name with no port, like parser.example.org"}
		}
	}
	return nil
}

// openServed opens a model, which is named after its file and answers to that with or without the extension.
func openServed(path string) (server.Model, error) {
	parser, err := openModel(path)
	if isBuiltIn(path) {
		return server.Model{Name: english, Aliases: []string{"en"}, Parser: parser}, err
	}
	base := filepath.Base(path)
	name := strings.TrimSuffix(base, ".gz")
	return server.Model{Name: strings.TrimSuffix(name, filepath.Ext(name)), Aliases: []string{base}, Parser: parser}, err
}
