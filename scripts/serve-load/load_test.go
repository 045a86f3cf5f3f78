package main

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestOnlyLoopbackAddressesAreTaken(t *testing.T) {
	for address, want := range map[string]bool{"127.0.0.1:8001": true, "[::1]:80": true, "0.0.0.0:80": false, "name.test:80": false, "127.0.0.1": false} {
		if _, err := newClient(address); (err == nil) != want {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestOnlyAWholeAnswerOrA503Counts(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.FormValue("data") {
		case "busy":
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusServiceUnavailable)
		case "cut":
			w.Header().Set("Content-Length", "10")
		case "moved":
			http.Redirect(w, r, "/", http.StatusFound)
		}
	}))
	defer server.Close()
	client, err := newClient(server.Listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	var ends tally
	for _, text := range []string{"fine", "busy", "cut", "moved"} {
		_, err := client.time(form(text, ""))
		ends.add(err)
	}
	if ends.answered != 1 || ends.busy != 1 || ends.failed != 2 {
		t.Errorf("%d answered, %d busy, %d failed", ends.answered, ends.busy, ends.failed)
	}
}

func TestCorpusCountsWordsAlone(t *testing.T) {
	text, inferred := filepath.Join(t.TempDir(), "text"), filepath.Join(t.TempDir(), "inferred")
	if err := errors.Join(
		os.WriteFile(text, []byte("du\n \r\né"), 0o600),
		os.WriteFile(inferred, []byte("# text = du\n1-2\tdu\n1\tde\n2\tle\n\n# text = é\n1\té\n\n"), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	c, err := readCorpus(text, inferred)
	if err != nil {
		t.Fatal(err)
	}
	if c.words != 3 || !slices.Equal(c.sentences, []request{{form("du", ""), 2, 2}, {form("é", ""), 2, 1}}) || !slices.Equal(c.paragraphs(), []string{"du", "é"}) {
		t.Errorf("got %+v", c)
	}
}
