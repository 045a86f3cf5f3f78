package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners/prism"
	"golang.org/x/text/encoding/unicode"

	"github.com/stemma/stemma/beam/internal/fixture"
	"github.com/stemma/stemma/internal/cli"
	"github.com/stemma/stemma/internal/files"
)

const roleVariable = "STEMMA_TEST_ROLE"

// TestMain lets the test binary stand in for the other programs.
func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "stemma-beam":
		main()
	case "stemma":
		cli.Main()
	case "prism":
		fixture.Must(prism.CreateJobServer(context.Background(), prism.Options{}))
		fixture.Must(io.Copy(io.Discard, os.Stdin)) // serves for as long as the test lives
	default:
		os.Exit(m.Run())
	}
}

func command(t *testing.T, role string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), fixture.Must(os.Executable()), args...)
	cmd.Env = append(os.Environ(), roleVariable+"="+role, "TMPDIR="+t.TempDir())
	return cmd
}

func expectRun(t *testing.T, code int, message string, args ...string) {
	t.Helper()
	cmd := command(t, "stemma-beam", args...)
	output, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != code || !strings.Contains(string(output), message) {
		t.Fatalf("%q: got %v and %s\nwant exit status %d and %q", args, cmd.ProcessState, output, code, message)
	}
}

func modelFile(t *testing.T) string { return fixture.Write(t.TempDir(), "tiny.model", fixture.Model()) }

func TestJoinedShardsAreWhatInferWrites(t *testing.T) {
	in, out, model := t.TempDir(), t.TempDir(), modelFile(t)
	text := strings.Repeat("Zoë ate 寿司と天ぷら in\r\nthe café. 🙂🙂 It rained.\r\n \r\nThey left\rearly.\r\r", 8)
	fixture.Write(in, "a.txt", "\ufeff"+text+"A bad \xff byte.\n\n"+text)
	fixture.Write(in, "b", regexp.MustCompile(`(?m)^# sent_id.*\n`).ReplaceAllString(fixture.Join(fixture.Root("data/sample/test.conllu")), ""))
	fixture.Write(in, "c.jsonl", strings.Repeat(`{"id": "é", "text": "寿司 is good. So is tea.\n\nMore?"}`+"\r\n", 12)+"{\n")
	fixture.Write(in, "d.txt", fixture.Must(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)))
	fixture.Check(files.Write(in+"/e.txt.gz", func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}))
	infer := command(t, "stemma", append([]string{"infer", "--skip-invalid", "--model", model}, fixture.Must(filepath.Glob(in+"/*"))...)...)
	var notes strings.Builder
	infer.Stderr = &notes
	want := string(fixture.Must(infer.Output()))

	fixture.Check(os.Mkdir(in+"/folder", 0o700))
	expectRun(t, 0, "documents 16, ", "--input", in+"/*", "--output", out, "--model", model, "--shard-bytes", "197")
	got, id := fixture.Join(out+"/part-*.conllu"), regexp.MustCompile(`sent_id = .*`)
	if id.ReplaceAllString(got, "") != id.ReplaceAllString(want, "") {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if ids := slices.Sorted(slices.Values(id.FindAllString(got, -1))); len(ids) != len(slices.Compact(ids)) {
		t.Error("a sentence ID is used twice")
	}
	for file, divided := range []bool{true, true, true, false, false} {
		if count := len(fixture.Read(fmt.Sprintf("%s/part-%06d-*", out, file))); (count > 1) != divided {
			t.Errorf("file %d has %d shards", file, count)
		}
	}
	rejects := slices.Collect(strings.Lines(fixture.Join(out + "/rejects-*.txt")))
	for i, place := range []string{"a.txt:49: ", "c.jsonl:13: "} {
		if len(rejects) != 2 || !strings.Contains(rejects[i], place) || !strings.Contains(notes.String(), rejects[i]) {
			t.Fatalf("got rejects %q, and infer said %q", rejects, notes.String())
		}
	}
}

// startPrism starts a job server in a process of its own, and returns the flags that use it.
func startPrism(t *testing.T) (server *exec.Cmd, flags []string) {
	server = command(t, "prism")
	fixture.Must(server.StdinPipe())
	log := bufio.NewReader(fixture.Must(server.StderrPipe()))
	fixture.Check(server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	endpoint := regexp.MustCompile(`localhost:\d+`).FindString(fixture.Must(log.ReadString('\n')))
	if endpoint == "" {
		t.Fatal("Prism did not say where it listens")
	}
	go func() { _, _ = io.Copy(io.Discard, log) }()
	return server, []string{"--runner", "universal", "--endpoint", endpoint, "--environment_type", "LOOPBACK"}
}

func TestKilledJobGoesOn(t *testing.T) {
	const shards = 40
	paragraph := strings.Repeat("The night train to Zürich leaves at nine, and we will be on it. ", 200) + "\n\n"
	in, unbroken, out := fixture.Write(t.TempDir(), "in.txt", strings.Repeat(paragraph, shards)), t.TempDir(), t.TempDir()
	args := []string{"--input", in, "--model", modelFile(t), "--shard-bytes", fmt.Sprint(len(paragraph)), "--output"}
	server, runner := startPrism(t)
	expectRun(t, 0, "shards 40 (0 finished before)", slices.Concat(runner, args, []string{unbroken})...)

	job := command(t, "stemma-beam", slices.Concat(runner, args, []string{out})...)
	fixture.Check(job.Start())
	ended := make(chan struct{}, 1)
	go func() {
		_ = job.Wait() // it is about to be killed
		ended <- struct{}{}
	}()
	for len(fixture.Must(filepath.Glob(out+"/part-*"))) < shards/2 && len(ended) == 0 {
		time.Sleep(time.Millisecond)
	}
	_ = job.Process.Kill() // on a stalled machine it may have ended already
	fixture.Check(server.Process.Kill())
	<-ended
	finished := len(fixture.Read(out + "/part-*"))
	t.Logf("killed after %d of %d shards", finished, shards)

	_, runner = startPrism(t)
	expectRun(t, 0, fmt.Sprintf("shards 40 (%d finished before)", finished), slices.Concat(runner, args, []string{out})...)
	if !maps.Equal(fixture.Read(out+"/[^.]*"), fixture.Read(unbroken+"/[^.]*")) {
		t.Error("the output differs from that of an unbroken run")
	}
}

func TestFailures(t *testing.T) {
	in, out, model := t.TempDir(), t.TempDir(), modelFile(t)
	text := fixture.Write(in, "part-1.conllu", "")
	for _, c := range []struct {
		code    int
		message string
		args    []string
	}{
		{2, "--input is needed", []string{"--input", ""}},
		{2, "--shard-bytes must not be negative", []string{"--shard-bytes", "-1"}},
		{2, `--format is "xml"`, []string{"--format", "xml"}},
		{2, "put the --input pattern in quotes", []string{"second.txt"}},
		{1, "no file matches", []string{"--input", in}},
		{1, "stemma-beam: " + text + ": ", []string{"--model", text}},
		{1, "the output would replace this input", []string{"--output", in}},
		{1, "part-1.conllu: stemma-beam did not write this file", []string{"--input", model, "--output", in}},
		{1, "1 of the shards could not be read to its end", []string{"--input", fixture.Write(in, "a.gz", "plain")}},
	} {
		expectRun(t, c.code, c.message, append([]string{"--input", text, "--output", out, "--model", model}, c.args...)...)
	}
	edited := fixture.Write(out, "part-000000-000000.conllu", "mine")
	expectRun(t, 1, "stemma-beam: "+edited+": stemma-beam did not write", "--input", text, "--output", out, "--model", model)
}
