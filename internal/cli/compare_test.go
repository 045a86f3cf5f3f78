package cli

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stemma/stemma"
	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/data/conllu"
)

type comparedSystem struct {
	Name, Parser   string
	GoldTags       *bool   `json:"gold_tags"`
	WordsPerSecond float64 `json:"words_per_second"`
	ModelBytes     int     `json:"model_bytes"`
	Scores         struct{ LAS struct{ F1 float64 } }
}

func comparedSystems(t *testing.T, output string) []comparedSystem {
	t.Helper()
	var comparison struct{ Systems []comparedSystem }
	if err := json.Unmarshal([]byte(output), &comparison); err != nil {
		t.Fatal(err)
	}
	return comparison.Systems
}

func TestCompareTellsModelsFromParses(t *testing.T) {
	model, page := filepath.Join(t.TempDir(), "model.conllu"), filepath.Join(t.TempDir(), "report.html")
	invoke(t, 0, "", "train", "--train", samplePath, "--preset", "fast", "--epochs", "2", "--gold-tags", "--out", model)
	parses := fileWith(t, "parses.model", invoke(t, 0, "", "infer", "--model", model, sampleTest).stdout)
	systems := comparedSystems(t, invoke(t, 0, "", "compare", "--test", sampleTest, model, parses, sampleTest, "--json", "--html", page).stdout)
	run, read, gold := systems[0], systems[1], systems[2]
	if run.Parser != "biaffine" || !*run.GoldTags || run.WordsPerSecond <= 0 || run.ModelBytes != len(contentOf(t, model)) {
		t.Errorf("%+v", run)
	}
	if read.Name != "parses.model" || read.GoldTags != nil || read.Scores != run.Scores || gold.Scores.LAS.F1 != 100 {
		t.Errorf("%+v", systems)
	}
	wantParts(t, contentOf(t, page), "<title>Parsers compared on test.conllu</title>", "model.conllu read the gold tags")
	cut := fileWith(t, "cut", contentOf(t, model)[:2000])
	wantParts(t, invoke(t, 1, "", "compare", "--test", sampleTest, cut).stderr, "cut: the model file is truncated")
}

func TestCompareHidesAnswers(t *testing.T) {
	gold, err := data.ReadTreebank(t.Context(), sampleTest, nil)
	if err != nil {
		t.Fatal(err)
	}
	bare, tagged := withoutAnswers(gold, false)[0].Words[0], withoutAnswers(gold, true)[0].Words[0]
	if bare.Head != conllu.NoHead || bare.Deprel+bare.UPOS+bare.Lemma != "___" || tagged.Head != conllu.NoHead || tagged.UPOS != "DET" || gold[0].Words[0].Head != 2 {
		t.Errorf("%+v, %+v", bare, tagged)
	}
}

func TestCompareRefuses(t *testing.T) {
	gold, folder := fileWith(t, "gold", crossing), t.TempDir()
	for _, c := range []struct {
		code  int
		cause string
		args  []string
	}{
		{2, "needs models or CoNLL-U files", nil},
		{2, "--epochs applies only with --train", []string{gold, "--epochs", "2"}},
		{2, "--train needs --out", []string{"--train", gold}},
		{1, "would replace the input", []string{sampleTest, "--html", gold}},
		{1, "would replace the input", []string{"--train", samplePath, "--out", folder, "--log", gold}},
		{1, "two of the outputs", []string{"--train", gold, "--out", folder, "--html", filepath.Join(folder, "biaffine.model")}},
		{1, "test.conllu:5: the text differs", []string{sampleTest, "--train", gold, "--out", folder}},
		{1, "empty: the file has no sentences", []string{fileWith(t, "empty", "")}},
	} {
		wantParts(t, invoke(t, c.code, "", append([]string{"compare", "--test", gold}, c.args...)...).stderr, c.cause)
	}
	if made, _ := os.ReadDir(folder); len(made) > 0 || contentOf(t, gold) != crossing {
		t.Errorf("a refused command wrote %v", made)
	}
}

func TestCompareTrainsKeepsAndResumes(t *testing.T) {
	train, test, folder := fileWith(t, "train", contentOf(t, sampleTest)), fileWith(t, "test", crossing), filepath.Join(t.TempDir(), "models")
	compare := func(code, kept int, flags ...string) outcome {
		t.Helper()
		got := invoke(t, code, "", append([]string{"compare", "--train", train, "--test", test, "--out", folder, "--preset", "fast", "--json"}, flags...)...)
		if strings.Count(got.stderr, "keeping "+folder) != kept {
			t.Fatalf("%q should keep %d models:\n%s", flags, kept, got.stderr)
		}
		return got
	}
	systems := comparedSystems(t, compare(0, 0, "--epochs", "2", "--system", "swap").stdout)
	if len(systems) != 3 || systems[0].Parser != "chenmanning" || systems[1].Parser != "lstm-transition" || systems[2].Parser != "biaffine" {
		t.Fatalf("%+v", systems)
	}
	compare(0, 3, "--epochs", "2", "--system", "swap")
	wantParts(t, compare(1, 0, "--system", "swap").stderr, "other settings", "--epochs=2", "--force")
	compare(0, 1, "--epochs", "2", "--force")

	biaffine := filepath.Join(folder, "biaffine.model")
	unbroken := contentOf(t, biaffine)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := stemma.Train(ctx, stemma.Training{
		Train: []string{train}, Out: biaffine, Force: true, Preset: stemma.Fast, Epochs: 2,
		OnEpoch: func(stemma.Epoch) error { cancel(); return nil },
	})
	if !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	wantParts(t, compare(0, 2, "--epochs", "2").stderr, "resuming from")
	if contentOf(t, biaffine) != unbroken {
		t.Error("the resumed model differs")
	}

	if err := os.WriteFile(train, []byte(strings.Replace(contentOf(t, train), "\tamod\t", "\tnmod\t", 1)), 0o666); err != nil {
		t.Fatal(err)
	}
	wantParts(t, compare(1, 0, "--epochs", "2").stderr, "other data")
}
