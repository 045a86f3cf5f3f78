package cli

import (
	"encoding/json"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stemma/stemma/internal/files"
	"github.com/stemma/stemma/internal/testenv"
)

var misparsed = block("1 a 2 amod", "2 b 0 root", "3 c 2 obl")

func TestEvalPrintsTables(t *testing.T) {
	gold := filepath.Join(t.TempDir(), "gold.conllu.gz")
	if err := files.Write(gold, func(w io.Writer) error { _, err := io.WriteString(w, crossing); return err }); err != nil {
		t.Fatal(err)
	}
	wantParts(t, invoke(t, 0, misparsed, "eval", gold, "-", "--by", "relation,distance,length", "--confusion").stdout,
		"Words      |    100.00 |    100.00 |    100.00 |\n",
		"UAS        |     66.67 |     66.67 |     66.67 |     66.67\n",
		"LAS        |     33.33 |     33.33 |     33.33 |     33.33\n",
		"\nrelation  gold", "\narc length  gold", "\nsentence length  gold",
		"obj               .    .     .    1\n", "obj   obl               1\n")
}

func TestEvalPrintsJSON(t *testing.T) {
	gold := fileWith(t, "gold", crossing)
	var scores map[string]struct{ Precision, Recall, F1 float64 }
	if err := json.Unmarshal([]byte(invoke(t, 0, misparsed, "eval", gold, "-", "--json").stdout), &scores); err != nil {
		t.Fatal(err)
	}
	if len(scores) != 16 || int(scores["LS"].F1) != 66 || scores["Tokens"].Recall != 100 {
		t.Errorf("%v", scores)
	}
	detailed := invoke(t, 0, misparsed, "eval", gold, "-", "--json", "--by", "relation,relation", "--confusion").stdout
	if !json.Valid([]byte(detailed)) || strings.Count(detailed, `"by_relation":[{"name":"amod"`) != 1 || !strings.Contains(detailed, `"confusion":[`) {
		t.Error(detailed)
	}
}

func TestEvalRefuses(t *testing.T) {
	gold, empty := fileWith(t, "gold", crossing), fileWith(t, "empty", "")
	wantParts(t, invoke(t, 1, block("1 a 0 root", "2 x 1 obj"), "eval", gold, "-").stderr, "stdin:2: the text differs")
	wantParts(t, invoke(t, 1, "", "eval", empty, empty).stderr, "empty: the file has no sentences")
	wantParts(t, invoke(t, 2, "", "eval", gold, gold, "--by", "colour").stderr, `not "colour"`)
	invoke(t, 2, "", "eval", "-", "-")
}

func TestEvalTableEqualsOfficial(t *testing.T) {
	udeval := testenv.Program(t, "udeval")
	gold := fileWith(t, "gold.conllu", block("1 a 2 det", "2 b 3 nsubj", "3 c 0 root", "4 d 3 obj", "5 e 3 obl", "6 f 3 punct"))
	system := fileWith(t, "system.conllu", block("1 a 3 det", "2 b 3 nsubj", "3 c 0 root", "4 de 3 obj", "5 f 3 punct"))
	official, err := exec.Command(udeval, "-v", gold, system).Output()
	if err != nil {
		t.Fatal(err)
	}
	want, _, _ := strings.Cut(string(official), "\nELAS")
	if got, _, _ := strings.Cut(invoke(t, 0, "", "eval", gold, system).stdout, "\nLS "); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
