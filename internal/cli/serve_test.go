package cli

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"testing"
)

// serve runs the command on a free loopback port until the test ends, and returns its URL.
func serve(t *testing.T, args ...string) string {
	log, stderr := io.Pipe()
	cmd := newServe()
	cmd.SetArgs(append(args, "--addr", "127.0.0.1:0"))
	cmd.SetErr(stderr)
	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	go func() { ended <- cmd.ExecuteContext(ctx) }()
	var first struct{ URL string }
	err := json.NewDecoder(log).Decode(&first)
	log.Close()
	t.Cleanup(func() {
		stop()
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return first.URL
}

func TestServeAgreesWithInfer(t *testing.T) {
	model := filepath.Join(t.TempDir(), "tiny.model")
	invoke(t, 0, "", "train", "--train", sampleTest, "--preset", "fast", "--epochs", "1", "--out", model)
	const text = "We left early.\n\nIt rained."
	both := serve(t, "--model", model, "--model", english)
	for _, c := range []struct{ address, asked, name, file string }{
		{serve(t), "", english, english}, {both, "en", english, english}, {both, "", "tiny", model}, {both, "tiny.model", "tiny", model},
	} {
		response, err := http.PostForm(c.address+"/process?tokenizer=normalized_spaces&tagger&parser", url.Values{"data": {text}, "model": {c.asked}})
		if err != nil {
			t.Fatal(err)
		}
		var got struct{ Model, Result string }
		err = json.NewDecoder(response.Body).Decode(&got)
		response.Body.Close()
		if want := invoke(t, 0, text, "infer", "--model", c.file).stdout; err != nil || got.Model != c.name || got.Result != want {
			t.Errorf("model %q: got %v and %v, want\n%s", c.asked, err, got, want)
		}
	}
}

func TestServeRefusesWrongSettings(t *testing.T) {
	if address := newServe().Flag("addr").DefValue; address != "127.0.0.1:8001" {
		t.Errorf("it listens on %s by default", address)
	}
	for _, args := range []string{
		"--addr 8001", "--timeout 0s", "--max-body 0", "--max-body 16000000", "--max-requests 0", "--threads 2000",
		"--allow-origin example.org", "--allow-origin https://example.org/", "--allow-host a:80", "--model english --model english",
	} {
		words := strings.Fields(args)
		wantParts(t, invoke(t, exitUsage, "", append([]string{"serve"}, words...)...).stderr, words[0])
	}
	wantParts(t, invoke(t, exitFailure, "", "serve", "--model", "missing.model").stderr, "missing.model")
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	wantParts(t, invoke(t, exitFailure, "", "serve", "--addr", taken.Addr().String()).stderr, taken.Addr().String())
}
