package cli

import (
	"encoding/xml"
	"path/filepath"
	"testing"
)

func TestDrawOutputs(t *testing.T) {
	wantParts(t, invoke(t, 0, crossing, "draw", "-").stdout, "─ 2  root  X  b\n", "# a b c\n")
	wantParts(t, invoke(t, 0, crossing, "draw", "-", "--output", "trace").stdout, "# system: swap\n", "SWAP\n", "LEFT-ARC amod\n")
	wantParts(t, invoke(t, 0, crossing, "draw", "-", "--output", "trace", "--system", "arc-eager").stdout, "REDUCE\n", "lifted")
	var document struct {
		Sentences []struct{} `xml:"g"`
	}
	svg := invoke(t, 0, crossing+crossing, "draw", "-", "--output", "svg").stdout
	if err := xml.Unmarshal([]byte(svg), &document); err != nil || len(document.Sentences) != 2 {
		t.Errorf("%v in\n%s", err, svg)
	}
}

func TestDrawRefuses(t *testing.T) {
	wantParts(t, invoke(t, 2, crossing, "draw", "-", "--system", "swap").stderr, "--system applies only with --output trace")
	got := invoke(t, 1, crossing+block("1 x 0 root", "2 y 2 obj"), "draw", "-")
	wantParts(t, got.stdout, "# a b c\n")
	wantParts(t, got.stderr, "stdin:6: word 2 is its own head")
}

func TestInferDraws(t *testing.T) {
	graph, moves := filepath.Join(t.TempDir(), "graph"), filepath.Join(t.TempDir(), "moves")
	invoke(t, 0, "", "train", "--train", sampleTest, "--preset", "fast", "--epochs", "1", "--out", graph)
	invoke(t, 0, "", "train", "--train", sampleTest, "--preset", "fast", "--epochs", "1", "--out", moves, "--parser", "chenmanning", "--system", "arc-hybrid")
	wantParts(t, invoke(t, 2, crossing, "infer", "--model", graph, "--output", "trace").stderr, "--output trace does not apply")
	wantParts(t, invoke(t, 0, crossing, "infer", "--model", moves, "--output", "trace").stdout, "# system: arc-hybrid\n", "[root] │ a b c", "ROOT root\n")
	for _, output := range []string{"tree", "svg", "trace"} {
		got := invoke(t, 0, crossing+"1\tbroken\n\n", "infer", "--model", moves, "--output", output, "--skip-invalid")
		wantParts(t, got.stdout, "a b c", "stdin:5: not parsed")
	}
}
