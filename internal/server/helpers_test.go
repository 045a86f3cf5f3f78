package server

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stemma/stemma"
)

const (
	sampleTrain = "../../data/sample/train.conllu"
	formType    = "application/x-www-form-urlencoded"
	// markup must never become an element.
	markup = "<script>window.ran=1</script>"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func train(t stemma.Training) *stemma.Parser {
	t.Preset, t.Epochs, t.Threads = stemma.Fast, 3, 1
	return must(stemma.Train(context.Background(), t))
}

// testModels are a biaffine parser, a transition parser whose root label is markup, and one that reads tags.
var testModels = sync.OnceValue(func() []Model {
	folder := must(os.MkdirTemp("", "stemma"))
	defer os.RemoveAll(folder)
	marked := filepath.Join(folder, "marked.conllu")
	if err := os.WriteFile(marked, bytes.ReplaceAll(must(os.ReadFile(sampleTrain)), []byte("\troot\t"), []byte("\t<script>\t")), 0o600); err != nil {
		panic(err)
	}
	return []Model{
		{Name: "graph", Aliases: []string{"g", "<b>moves"}, Parser: train(stemma.Training{Train: []string{sampleTrain}})},
		{Name: "<b>moves", Parser: train(stemma.Training{Train: []string{marked}, Parser: stemma.LSTMTransition})},
		{Name: "tagged", Parser: train(stemma.Training{Train: []string{sampleTrain}, GoldTags: true})},
	}
})

type lockedBuffer struct {
	mutex sync.Mutex
	text  strings.Builder
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.text.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.text.String()
}

// A running server listens on a loopback port of its own until its test ends.
type running struct {
	*Server
	t            *testing.T
	address, url string
	log          lockedBuffer
	client       http.Client
	// stop begins the shutdown, and stopped is closed at its end.
	stop    func()
	stopped chan struct{}
}

func start(t *testing.T, changes ...func(*Config)) *running {
	r := &running{t: t, stopped: make(chan struct{}), client: http.Client{Transport: &http.Transport{}}}
	config := Config{Models: testModels(), MaxBody: 1 << 20, MaxRequests: 64, Timeout: time.Minute, Log: slog.New(slog.NewJSONHandler(&r.log, nil))}
	for _, change := range changes {
		change(&config)
	}
	r.Server = must(New(config))
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	r.address, r.url = listener.Addr().String(), "http://"+listener.Addr().String()
	ctx, stop := context.WithCancel(context.Background())
	r.stop = stop
	go func() {
		defer close(r.stopped)
		if err := r.Serve(ctx, listener); err != nil {
			t.Error(err)
		}
	}()
	t.Cleanup(func() {
		r.client.CloseIdleConnections()
		stop()
		<-r.stopped
	})
	return r
}

type reply struct {
	*http.Response
	body string
}

// do sends a request whose headers are given as names and values in turn.
func (r *running) do(method, path string, body io.Reader, headers ...string) reply {
	request := must(http.NewRequest(method, r.url+path, body))
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response := must(r.client.Do(request))
	defer response.Body.Close()
	return reply{response, string(must(io.ReadAll(response.Body)))}
}

func (r *running) get(path string, headers ...string) reply {
	return r.do(http.MethodGet, path, nil, headers...)
}

func (r *running) post(path, body string, headers ...string) reply {
	return r.do(http.MethodPost, path, strings.NewReader(body), headers...)
}

func (r *running) postForm(parameters, data string) reply {
	return r.post("/process", parameters+"&data="+url.QueryEscape(data), "Content-Type", formType)
}

func (r *running) postJSON(path string, fields map[string]string) reply {
	return r.post(path, string(must(json.Marshal(fields))))
}

func decode[T any](t *testing.T, r reply) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(r.body), &value); err != nil || r.StatusCode != http.StatusOK {
		t.Errorf("%s: %v: %.300s", r.Status, err, r.body)
	}
	return value
}

func result(t *testing.T, r reply) string {
	t.Helper()
	return decode[struct{ Result string }](t, r).Result
}

func expect(t *testing.T, r reply, status int, part string) {
	t.Helper()
	if r.StatusCode != status || !strings.Contains(r.body, part) {
		t.Errorf("got %s and %.300q, want %d and %q", r.Status, r.body, status, part)
	}
}

func expectEqual(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got\n%.1000s\nwant\n%.1000s", got, want)
	}
}

// infer is what the library makes of a text with the default model.
func infer(t *testing.T, options stemma.Options, format, text string, write func(*stemma.Sentence, []byte) []byte) string {
	var out []byte
	source := stemma.Source{Reader: strings.NewReader(text), Format: format}
	if err := must(testModels()[0].Parser.With(options)).Stream(t.Context(), source, func(sentences []*stemma.Sentence) error {
		for _, sentence := range sentences {
			out = write(sentence, out)
		}
		return nil
	}); err != nil {
		t.Error(err)
	}
	return string(out)
}

func await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("waited in vain for " + what)
		}
	}
}
