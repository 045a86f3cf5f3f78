package files

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func text(content string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	}
}

func read(path string, counter io.Writer) (string, error) {
	r, err := OpenCounted(path, counter)
	if err != nil {
		return "", err
	}
	defer r.Close()
	content, err := io.ReadAll(r)
	return string(content), err
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := read(path, io.Discard); got != want || err != nil {
		t.Errorf("%s holds %.20q, %v; want %.20q", path, got, err, want)
	}
}

func TestWriteThenOpen(t *testing.T) {
	t.Chdir(t.TempDir())
	content := strings.Repeat("word ", 50000)
	for name, start := range map[string]string{"a.txt": "word", "a.txt.gz": "\x1f\x8b"} {
		must(t, Write(name, text(content)))
		var counted bytes.Buffer
		got, err := read(name, &counted)
		must(t, err)
		raw, err := os.ReadFile(name)
		must(t, err)
		if got != content || !bytes.HasPrefix(raw, []byte(start)) || !bytes.Equal(raw, counted.Bytes()) {
			t.Errorf("%s: read %d bytes, counted %d of %d", name, len(got), counted.Len(), len(raw))
		}
	}
}

func TestOpenFaults(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, Write("cut.gz", text("some words")))
	must(t, os.Truncate("cut.gz", 20))
	must(t, os.WriteFile("plain.gz", []byte("some plain words"), 0o600))
	must(t, os.WriteFile("empty.gz", nil, 0o600))
	for name, want := range map[string]string{"cut.gz": "cut short", "plain.gz": "not gzip", "empty.gz": "not gzip", ".": "folder", "absent": "absent: "} {
		if _, err := read(name, io.Discard); err == nil || errors.Is(err, io.EOF) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", name, err, want)
		}
	}
}

func TestFailedWriteLeavesNoTrace(t *testing.T) {
	folder := t.TempDir()
	path, failure := filepath.Join(folder, "out"), errors.New("failure")
	must(t, Write(path, text("old")))
	err := Write(path, func(w io.Writer) error {
		must(t, text(strings.Repeat("new", 99999))(w))
		wantContent(t, path, "old")
		return failure
	})
	wantContent(t, path, "old")
	if left, _ := os.ReadDir(folder); !errors.Is(err, failure) || len(left) != 1 {
		t.Errorf("%v, and left %v", err, left)
	}
}

func TestCheckOutput(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, Write("in", text("input")))
	must(t, os.Link("in", "same"))
	must(t, CheckOutput("out", "in", "absent"))
	for path, want := range map[string]string{
		"./in": "would replace the input", "same": "would replace the input", ".": "is a folder", "no/out": "folder no does not exist", "": "no name",
	} {
		if err := CheckOutput(path, "absent", "in"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", path, err, want)
		}
	}
	if left, _ := os.ReadDir("."); len(left) != 2 {
		t.Errorf("left %v", left)
	}
}
