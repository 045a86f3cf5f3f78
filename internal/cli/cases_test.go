package cli

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/internal/testenv"
	"github.com/stemma/stemma/tree"
)

func sharedFiles(t *testing.T, folder, pattern string) []string {
	paths, err := filepath.Glob(filepath.Join(testenv.Shared(t, folder), pattern))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no %s in %s: %v", pattern, folder, err)
	}
	return paths
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// treesOf reads output back, and checks that each sentence is a tree.
func treesOf(t *testing.T, output string) (sentences []*conllu.Sentence) {
	t.Helper()
	for block := range strings.SplitAfterSeq(output, "\n\n") {
		if block == "" {
			continue
		}
		sentence, err := conllu.NewReader(strings.NewReader(block), "output").Read()
		if err == nil {
			err = tree.Check(sentence.Heads())
		}
		if err != nil {
			t.Fatal(err)
		}
		sentences = append(sentences, sentence)
	}
	return sentences
}

func TestAwkwardTreebanksTrainAndParse(t *testing.T) {
	clean := succeed(t, "", "infer", testenv.Shared(t, "inputs/accept/clean.conllu"))
	savedOtherwise := regexp.MustCompile(`bom|crlf|no-final|extra-blank|trailing-space`)
	for _, path := range sharedFiles(t, "inputs/accept", "*") {
		output := succeed(t, "", "infer", path)
		if treesOf(t, output); savedOtherwise.MatchString(filepath.Base(path)) && output != clean {
			t.Errorf("%s parses unlike the clean file", path)
		}
		args := []string{"train", "--train", path, "--out", filepath.Join(t.TempDir(), "m"), "--preset", "fast", "--epochs", "1"}
		if filepath.Base(path) == "unannotated.conllu" {
			fail(t, exitFailure, "no annotated arcs", "", args...)
		} else {
			succeed(t, "", args...)
		}
	}
}

func TestBrokenTreebanksAreRefusedWithTheirLine(t *testing.T) {
	onlyArcs := regexp.MustCompile(`cycle|root|head|^empty\.`)
	for _, path := range sharedFiles(t, "inputs/refuse", "*") {
		place := regexp.QuoteMeta(path) + `:\d+: `
		if filepath.Base(path) == "empty.conllu" {
			place = "no sentences"
		}
		fail(t, exitFailure, place, "", "train", "--train", path, "--out", filepath.Join(t.TempDir(), "m"))
		if onlyArcs.MatchString(filepath.Base(path)) {
			treesOf(t, succeed(t, "", "infer", path))
		} else {
			fail(t, exitFailure, place, "", "infer", path)
		}
	}
}

func TestAwkwardTextLosesNothing(t *testing.T) {
	visible := func(text string) string {
		return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), "")
	}
	for _, path := range sharedFiles(t, "inputs/text", "*") {
		var joined strings.Builder
		for _, sentence := range treesOf(t, succeed(t, "", "infer", path)) {
			for token := range sentence.Tokens() {
				joined.WriteString(strings.ReplaceAll(token.Form, " ", ""))
			}
		}
		if joined.String() != visible(contentOf(t, path)) {
			t.Errorf("%s: the tokens spell %q", path, joined.String())
		}
		for line := range strings.Lines(succeed(t, "", "infer", "--output", "json", path)) {
			if !json.Valid([]byte(line)) {
				t.Errorf("%s: %s is not JSON", path, line)
			}
		}
	}
}

func TestOutputPassesTheOfficialValidator(t *testing.T) {
	validator := testenv.Program(t, "udvalidate")
	for _, input := range []string{"ud/en_ewt-ud-dev.txt", "ud/en_ewt-ud-dev.conllu", "ud/zh_gsdsimp-ud-dev.txt"} {
		out := filepath.Join(t.TempDir(), "out.conllu")
		succeed(t, "", "infer", "--confidence", testenv.Shared(t, input), "-o", out)
		if report, err := exec.Command(validator, "--lang", "en", "--level", "2", out).CombinedOutput(); err != nil {
			t.Errorf("%s: %s", input, report)
		}
	}
}
