//go:build linux

package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stemma/stemma"
	"github.com/stemma/stemma/internal/files"
)

// commandVariable holds a command line, one word a line, for a copy of the test program to run.
const commandVariable = "STEMMA_TEST_COMMAND"

func TestAsTheProgram(*testing.T) {
	if line := os.Getenv(commandVariable); line != "" {
		os.Exit(Run(strings.Split(line, "\n"), os.Stdin, os.Stdout, os.Stderr))
	}
}

func need(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func pipe(t *testing.T) (from, to *os.File) {
	from, to, err := os.Pipe()
	need(t, err)
	t.Cleanup(func() { from.Close(); to.Close() })
	return from, to
}

// stopAfter runs the program, signals it once it has printed the given text, and returns its exit code.
// Its input stays open, and its output is read no further.
func stopAfter(t *testing.T, text string, signal os.Signal, args ...string) int {
	t.Helper()
	stdin, _ := pipe(t)
	printed, stdout := pipe(t)
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestAsTheProgram$")
	cmd.Env = append(os.Environ(), commandVariable+"="+strings.Join(args, "\n"))
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, io.Discard
	if args[0] == "train" {
		cmd.Stderr = stdout
	}
	need(t, errors.Join(cmd.Start(), stdout.Close()))
	for seen, next := "", make([]byte, 1); !strings.Contains(seen, text); seen += string(next) {
		if _, err := printed.Read(next); err != nil {
			t.Fatalf("no %q in %q", text, seen)
		}
	}
	need(t, cmd.Process.Signal(signal))
	_ = cmd.Wait() // the exit code tells
	return cmd.ProcessState.ExitCode()
}

func trainQuickly(out string, flags ...string) []string {
	return slices.Concat([]string{"train", "--train", samplePath, "--preset", "fast", "--epochs", "3", "--out", out}, flags)
}

func TestCtrlCStopsACommandThatWaitsOnAPipe(t *testing.T) {
	overflowing := fileWith(t, "long.conllu", "# "+strings.Repeat("long ", 1<<20)+"\n"+crossing)
	if code := stopAfter(t, "# long", os.Interrupt, "infer", overflowing); code != exitFailure {
		t.Errorf("infer: exit %d", code)
	}
	out := filepath.Join(t.TempDir(), "m")
	code := stopAfter(t, "no dev file", os.Interrupt, trainQuickly(out, "--vectors", "/dev/stdin")...)
	if code != exitFailure || !exists(stemma.CheckpointPath(out)) {
		t.Errorf("train: exit %d, or there is no checkpoint", code)
	}
}

func TestAKilledRunResumesToTheSameModel(t *testing.T) {
	unbroken := filepath.Join(t.TempDir(), "m")
	succeed(t, "", trainQuickly(unbroken)...)
	for _, moment := range []string{"no dev file", "training a", "parser epoch 1", "parser epoch 3"} {
		out := fileWith(t, "m", "earlier")
		if stopAfter(t, moment, os.Kill, trainQuickly(out, "--force")...); exists(stemma.CheckpointPath(out)) {
			succeed(t, "", trainQuickly(out, "--resume")...)
		}
		if contentOf(t, out) != contentOf(t, unbroken) {
			t.Errorf("killed at %q, the model differs", moment)
		}
	}
}

func TestARunWhoseLogIsClosedFailsAndItsCheckpointIsKnownAsOne(t *testing.T) {
	out, log := filepath.Join(t.TempDir(), "m"), filepath.Join(t.TempDir(), "log")
	need(t, syscall.Mkfifo(log, 0o600))
	// The treebank arrives only once the log's reader has come and gone.
	treebank, feed := pipe(t)
	sample := contentOf(t, samplePath)
	go func() {
		reader, _ := os.Open(log)
		reader.Close()
		fmt.Fprint(feed, sample)
		feed.Close()
	}()
	fail(t, exitFailure, "cannot keep the log", "", trainQuickly(out, "--log", log, "--train", fmt.Sprint("/dev/fd/", treebank.Fd()))...)

	checkpoint := stemma.CheckpointPath(out)
	wantParts(t, invoke(t, 0, "Birds sing.", "infer", "--model", checkpoint).stderr, "unfinished run")
	fail(t, exitFailure, "would replace the input", "", "train", "--train", samplePath, "--init", checkpoint, "--out", out, "--force")
	fail(t, exitUsage, "its checkpoint", "", trainQuickly(out, "--log", checkpoint)...)
}

func TestAModelGoesToADeviceWithoutACheckpointAndALogCanBeCompressed(t *testing.T) {
	out, log := filepath.Join(t.TempDir(), "m"), filepath.Join(t.TempDir(), "log.gz")
	need(t, errors.Join(os.Symlink(os.DevNull, out), os.Mkdir(stemma.CheckpointPath(out), 0o700)))
	succeed(t, "", trainQuickly(out, "--log", log)...)
	file, err := files.Open(log)
	need(t, err)
	defer file.Close()
	if lines, err := io.ReadAll(file); err != nil || strings.Count(string(lines), `{"epoch":`) != 3 {
		t.Errorf("the log is %q: %v", lines, err)
	}
}
