package cli

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	builtin "github.com/stemma/stemma/checkpoints/english"
)

const samplePath = "../../data/sample/train.conllu"

// succeed runs a command line and returns its standard output.
func succeed(t *testing.T, stdin string, args ...string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if code := Run(args, strings.NewReader(stdin), &stdout, &stderr); code != 0 {
		t.Fatalf("%q: exit %d: %s", args, code, &stderr)
	}
	return stdout.String()
}

// fail runs a command line that must end with the code and a message that matches the pattern.
func fail(t *testing.T, code int, pattern, stdin string, args ...string) {
	t.Helper()
	var stderr bytes.Buffer
	if got := Run(args, strings.NewReader(stdin), io.Discard, &stderr); got != code || !regexp.MustCompile(pattern).Match(stderr.Bytes()) {
		t.Errorf("%q: exit %d: %swant exit %d and %q", args, got, &stderr, code, pattern)
	}
}

func TestWrongUsageExitsWithTwo(t *testing.T) {
	train := "train --train " + samplePath + " --out " + filepath.Join(t.TempDir(), "m")
	for line, pattern := range map[string]string{
		"parse":                    "unknown command",
		"train":                    "required",
		train + " --parser best":   "must be one of",
		train + " --epochs 0":      "1 or more",
		train + " --system swap":   "--system does not apply",
		train + " --max-vectors 5": "only with --vectors",
		train + " --raw x":         "only with --teacher",
		train + " --init english --force --preset fast": "--preset does not apply",
		"infer --beam 4":                   "--beam does not apply",
		"infer --keep heads":               "--keep takes",
		"infer --keep arcs":                "only to CoNLL-U",
		"infer --offsets " + samplePath:    "only to raw text",
		"infer --keep=":                    "--keep is empty",
		"infer --offsets --output svg":     "--offsets does not show",
		"infer --confidence --output tree": "--confidence does not show",
		"infer --model=":                   "--model is empty",
		"infer -o -":                       "--out does not take -",
		train + " --train -":               "--train does not take -",
		"infer - -":                        "only one of the files",
		"info":                             "accepts 1 arg",
	} {
		fail(t, exitUsage, pattern, "Go.", strings.Fields(line)...)
	}
}

func TestTrainLogsItsEpochsAndInfoDescribesTheModel(t *testing.T) {
	model, log := filepath.Join(t.TempDir(), "m.gz"), filepath.Join(t.TempDir(), "log")
	if out := succeed(t, "", "train", "--train", samplePath, "--dev", samplePath, "--out", model, "--log", log, "--preset", "fast", "--epochs", "2"); out != "" {
		t.Errorf("train wrote %q to standard output", out)
	}
	epoch := `\{"epoch":\d,"loss":[\d.]+,"words_per_second":[\d.]+,"dev_uas":[\d.]+,"dev_las":[\d.]+.*"parser":"biaffine"\}\n`
	if !regexp.MustCompile("^(" + epoch + "){2}$").MatchString(contentOf(t, log)) {
		t.Errorf("the log is %s", contentOf(t, log))
	}
	info := succeed(t, "", "info", model)
	for _, want := range []string{"biaffine", "train.conllu (44 sentences, 330 words)", "--preset=fast --epochs=2", "dev LAS", "format version      1"} {
		if !strings.Contains(info, want) {
			t.Errorf("info lacks %q:\n%s", want, info)
		}
	}
	if piped := succeed(t, builtin.Model, "info", "-"); piped != succeed(t, "", "info", english) {
		t.Errorf("from standard input, info prints\n%s", piped)
	}
	fail(t, exitFailure, "no such file|cannot find", "", "info", "")
	treesOf(t, succeed(t, "The cat sleeps.", "infer", "--model", model))
	fail(t, exitFailure, "not a Stemma model", "", "infer", "--model", samplePath)
}

func TestAnOutputFileIsWholeOrUntouched(t *testing.T) {
	folder := t.TempDir()
	in, out := filepath.Join(folder, "in.txt"), filepath.Join(folder, "out.conllu.gz")
	if err := os.WriteFile(in, []byte("Birds sing."), 0o600); err != nil {
		t.Fatal(err)
	}
	succeed(t, "", "infer", in, in, "-o", out)
	before := contentOf(t, out)
	if again := succeed(t, "", "infer", out); !strings.Contains(again, "# sent_id = 1\n") || !strings.Contains(again, "# sent_id = 2\n") {
		t.Errorf("the IDs of two files are not unique:\n%s", again)
	}
	fail(t, exitFailure, "stdin:3: invalid UTF-8", "Fine.\n\ncaf\xe9", "infer", "-o", out)
	fail(t, exitFailure, "input", "", "infer", in, "-o", in)
	if left, _ := os.ReadDir(folder); contentOf(t, out) != before || contentOf(t, in) != "Birds sing." || len(left) != 2 {
		t.Errorf("a file changed, or one is left over among %v", left)
	}
}

func TestInferDoesNotReadItsOwnOutput(t *testing.T) {
	in, out := fileWith(t, "a.txt", "Birds sing."), filepath.Join(t.TempDir(), "all.txt")
	stdout, err := os.Create(out)
	if err != nil {
		t.Fatal(err)
	}
	defer stdout.Close()
	var stderr strings.Builder
	if code := Run([]string{"infer", in, out}, nil, stdout, &stderr); code != exitFailure || contentOf(t, out) != "" {
		t.Errorf("exit %d, after writing %q", code, contentOf(t, out))
	}
	wantParts(t, stderr.String(), "all.txt: the input is also standard output")
	if code := Run([]string{"infer", in}, nil, stdout, &stderr); code != 0 {
		t.Errorf("exit %d: %s", code, &stderr)
	}
}

func TestAFullDiskIsAFailure(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("needs /dev/full")
	}
	fail(t, exitFailure, "no space left", "Birds sing.", "infer", "-o", "/dev/full")
}

func TestAPipeThatIsHeldOpenGetsEachAnswer(t *testing.T) {
	for input, unit := range map[string]string{
		"lines": "%s\n", "tokens": "%s\r\n", "text": "%s\n\n", "jsonl": `{"text": "%s"}` + "\n", "conllu": "1\t%s" + strings.Repeat("\t_", 8) + "\n\n",
	} {
		stdin, ask := io.Pipe()
		answers, stdout := io.Pipe()
		exit := make(chan int)
		go func() {
			exit <- Run([]string{"infer", "--input", input, "--output", "json"}, stdin, stdout, io.Discard)
		}()
		for lines, i := bufio.NewScanner(answers), 0; i < 3; i++ {
			form := []string{"a", "cats", "sleep"}[i]
			if fmt.Fprintf(ask, unit, form); !lines.Scan() || !strings.Contains(lines.Text(), `"form":"`+form+`"`) {
				t.Fatalf("%s: got %q", input, lines.Text())
			}
		}
		if ask.Close(); <-exit != 0 {
			t.Errorf("%s: the command failed", input)
		}
	}
}
