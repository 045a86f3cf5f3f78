package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const sampleTest = "../../data/sample/test.conllu"

// An outcome is what a command line has printed.
type outcome struct{ stdout, stderr string }

// invoke runs a command line, which must end with the given exit code.
func invoke(t *testing.T, code int, stdin string, args ...string) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	if got := Run(args, strings.NewReader(stdin), &stdout, &stderr); got != code {
		t.Fatalf("%q: exit %d, want %d\n%s", args, got, code, stderr.String())
	}
	return outcome{stdout.String(), stderr.String()}
}

func wantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in\n%s", part, text)
		}
	}
}

func fileWith(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// block returns a sentence in CoNLL-U, from rows of ID, FORM, HEAD and DEPREL.
func block(rows ...string) string {
	var text strings.Builder
	for _, row := range rows {
		c := strings.Fields(row)
		text.WriteString(c[0] + "\t" + c[1] + "\t_\tX\t_\t_\t" + c[2] + "\t" + c[3] + "\t_\t_\n")
	}
	return text.String() + "\n"
}

var crossing = block("1 a 3 amod", "2 b 0 root", "3 c 2 obj")
