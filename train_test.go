package stemma

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stemma/stemma/checkpoints"
	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/eval"
)

func saved(t testing.TB, parser *Parser) []byte {
	var content bytes.Buffer
	if err := parser.Save(&content); err != nil {
		t.Fatal(err)
	}
	return content.Bytes()
}

func reload(t testing.TB, parser *Parser) *Parser {
	return must(Load(bytes.NewReader(saved(t, parser))))
}

func score(t *testing.T, parser *Parser, path string) *eval.Result {
	gold := readSample(t, path)
	parsed := data.Clone(gold)
	if err := parser.Annotate(t.Context(), parsed); err != nil {
		t.Fatal(err)
	}
	expectTrees(t, parser, parsed)
	return must(eval.Score(gold, parsed))
}

// edited writes the sample's training file with each word changed.
func edited(t *testing.T, edit func(sentence, id int, word *Word)) string {
	sentences := readSample(t, sampleTrain)
	for s, sentence := range sentences {
		for i := range sentence.Words {
			edit(s, i+1, &sentence.Words[i])
		}
	}
	return writeFile(t, "edited.conllu", format(sentences))
}

func TestEveryKindLearnsTheSample(t *testing.T) {
	forEachKind(t, func(t *testing.T, kind string) {
		if result := score(t, reload(t, sampleParser(t, kind)), sampleTest); result.LAS.F1() < 60 || result.UPOS.F1() < 75 {
			t.Errorf("LAS %.1f, UPOS %.1f", result.LAS.F1(), result.UPOS.F1())
		}
	})
}

func TestAResumedRunEndsWithTheSameFile(t *testing.T) {
	forEachKind(t, func(t *testing.T, kind string) {
		settings := quick(kind)
		settings.Epochs, settings.Dev = 3, sampleTest
		want := saved(t, must(Train(t.Context(), settings)))
		settings.Out = filepath.Join(t.TempDir(), "model")
		for interruptions := 0; ; interruptions++ {
			ctx, cancel := context.WithCancel(t.Context())
			batches := 0
			settings.OnProgress = func(Progress) {
				if batches++; batches == 11 {
					cancel()
				}
			}
			_, err := Train(ctx, settings)
			if cancel(); err == nil && interruptions > 0 {
				break
			} else if !errors.Is(err, context.Canceled) || interruptions > 50 {
				t.Fatal(err)
			}
			settings.Resume = true
		}
		if _, err := os.Stat(CheckpointPath(settings.Out)); !bytes.Equal(must(os.ReadFile(settings.Out)), want) || err == nil {
			t.Error("the model differs from that of an unbroken run, or its checkpoint is left")
		}
	})
}

func TestNothingIsReplacedWithoutForce(t *testing.T) {
	settings := quick(Biaffine)
	settings.Epochs, settings.Out = 1, writeFile(t, "model", "precious")
	try := func(want string, change func(*Training)) {
		t.Helper()
		changed := settings
		change(&changed)
		_, err := Train(t.Context(), changed)
		expectError(t, err, want)
	}
	try("replace it with --force", func(*Training) {})
	try("no unfinished run", func(s *Training) { s.Resume = true })
	try("input", func(s *Training) { s.Force, s.Dev = true, s.Out })
	try("missing", func(s *Training) { s.Out = filepath.Join(t.TempDir(), "missing", "model") })
	try("stop", func(s *Training) { s.Force, s.OnEpoch = true, func(Epoch) error { return errors.New("stop") } })
	try("go on with --resume", func(*Training) {})
	try("other settings", func(s *Training) { s.Resume, s.Seed = true, 1 })
	try("other data", func(s *Training) { s.Resume, s.Dev = true, sampleTest })
	if string(must(os.ReadFile(settings.Out))) != "precious" {
		t.Error("the earlier model is gone")
	}
}

func TestGapsAreSkippedAndEmptyColumnsStayEmpty(t *testing.T) {
	path := edited(t, func(s, id int, word *Word) {
		word.XPOS, word.Feats = conllu.Gap, conllu.Gap
		switch (s + id) % 9 {
		case 0:
			if s%3 == 0 {
				word.Head, word.Deprel = conllu.NoHead, conllu.Gap
			}
		case 1:
			word.Deprel = conllu.Gap
		case 2:
			word.UPOS, word.Lemma = conllu.Gap, conllu.Gap
		}
	})
	forEachKind(t, func(t *testing.T, kind string) {
		settings := quick(kind)
		settings.Train = []string{path}
		parser := must(Train(t.Context(), settings))
		for _, word := range must(parser.ParseWords(t.Context(), []string{"The", "cat", "sleeps"})).Words {
			if word.XPOS != "_" || word.Feats != "_" || word.UPOS == "_" || word.Lemma == "_" {
				t.Errorf("got %+v", word)
			}
		}
		if las := score(t, parser, sampleTest).LAS.F1(); las < 45 || slices.Contains(parser.Info().Labels, "_") {
			t.Errorf("LAS %.1f with the labels %v", las, parser.Info().Labels)
		}
	})
}

func TestGoldTagModelsReadTagsAndKeepThem(t *testing.T) {
	forEachKind(t, func(t *testing.T, kind string) {
		settings := quick(kind)
		settings.GoldTags = true
		parser := must(Train(t.Context(), settings))
		if result := score(t, parser, sampleTest); result.LAS.F1() < 70 || result.AllTags.F1() != 100 || result.Lemmas.F1() != 100 {
			t.Errorf("LAS %.1f, tags %.1f", result.LAS.F1(), result.AllTags.F1())
		}
		_, err := stream(t, parser, Source{}, rows("1 a _ NEW", "2 b"))
		expectError(t, err, "in:2: word 2 has no UPOS")
		_, err = parser.ParseText(t.Context(), "Go.")
		expectError(t, err, "has no UPOS")
	})
}

func TestFineTuningAddsWordsAndLabelsAndKeepsTheRest(t *testing.T) {
	path := writeFile(t, "new.conllu", strings.Repeat(rows("1 Zork zork INTJ _ _ 2 discourse", "2 sing sing VERB _ _ 0 root"), 4)+format(readSample(t, sampleTrain)[:8]))
	forEachKind(t, func(t *testing.T, kind string) {
		start := sampleParser(t, kind)
		before := saved(t, start)
		tuned := must(Train(t.Context(), Training{Train: []string{path}, Init: start}))
		if word := must(tuned.ParseWords(t.Context(), []string{"Zork", "sing"})).Words[0]; word.UPOS != "INTJ" || word.Deprel != "discourse" {
			t.Errorf("got %+v", word)
		}
		afresh := quick(kind)
		afresh.Train, afresh.Epochs = []string{path}, minTuningEpochs
		las, without := score(t, tuned, sampleTrain).LAS.F1(), score(t, must(Train(t.Context(), afresh)), sampleTrain).LAS.F1()
		if las < without+5 || !bytes.Equal(saved(t, start), before) {
			t.Errorf("LAS %.1f on the earlier data and %.1f without the earlier model, or that model changed", las, without)
		}
	})
}

func TestFineTuningFollowsTheRecipeOfTheModelsNetwork(t *testing.T) {
	for _, c := range []struct {
		kind, preset string
		words        int
	}{{Biaffine, Fast, 5000}, {Biaffine, Accurate, 5000}, {Biaffine, Accurate, 2 * wideFrom}, {LSTMTransition, Accurate, 5000}} {
		settings := tiny(t, c.kind)
		settings.Preset, settings.Epochs = c.preset, 1
		tuning := Training{Train: settings.Train, Init: must(Train(t.Context(), settings))}
		if err := tuning.complete(); err != nil {
			t.Fatal(err)
		}
		settings.revise = nil
		if got, want := newRecipe(&tuning, c.words), newRecipe(&settings, 100); got.encoder.Layers != want.encoder.Layers || got.members != want.members {
			t.Errorf("%v: got %+v, want the network of %+v", c, got, want)
		}
	}
}

func TestAStudentLearnsFromItsTeachersRawText(t *testing.T) {
	var raw strings.Builder
	for _, sentence := range readSample(t, sampleTrain) {
		raw.WriteString(sentence.Text() + "\n\n")
	}
	// The treebank has every label and tag, but only five sentences have arcs to learn from.
	settings := quick(Biaffine)
	settings.Train = []string{edited(t, func(s, _ int, word *Word) {
		if s >= 5 {
			word.Head, word.Deprel = conllu.NoHead, conllu.Gap
		}
	})}
	alone := score(t, must(Train(t.Context(), settings)), sampleTrain).UAS.F1()
	settings.Teachers, settings.Raw = []*Parser{sampleParser(t, Biaffine), sampleParser(t, Biaffine)}, writeFile(t, "raw.txt", raw.String())
	if taught := score(t, must(Train(t.Context(), settings)), sampleTrain).UAS.F1(); taught < alone+10 {
		t.Errorf("UAS %.1f with a teacher, %.1f without", taught, alone)
	}
}

func TestTheModelHoldsItsVectors(t *testing.T) {
	settings := quick(Biaffine)
	settings.Epochs, settings.Vectors = 2, writeFile(t, "v.vec", "cat 1 0.5\nlynx 1 0.4\nowl -1 2\n")
	parser := must(reload(t, must(Train(t.Context(), settings))).With(Options{Confidence: true}))
	if err := os.Remove(settings.Vectors); err != nil {
		t.Fatal(err)
	}
	// The two words share every affix that the model knows, and only one has a vector.
	misc := func(form string) string {
		return must(parser.ParseWords(t.Context(), []string{form, form, form})).Words[0].Misc
	}
	if misc("lynx") == misc("lyqx") || misc("lyqx") != misc("lyzx") {
		t.Errorf("lynx: %s, lyqx: %s, lyzx: %s", misc("lynx"), misc("lyqx"), misc("lyzx"))
	}
}

func TestTrainSaysWhatItDidAboutOddData(t *testing.T) {
	var manyTags strings.Builder
	for i := range 1600 {
		manyTags.WriteString(rows(fmt.Sprintf("1 a _ X a%d _ 0 TOP", i), fmt.Sprintf("2 b _ X b%d _ 1 x", i)))
	}
	settings := quick(Biaffine)
	settings.Epochs, settings.SkipInvalid = 1, true
	settings.Train = []string{writeFile(t, "odd.conllu", rows("1 a _ _ _ _ 1 x")+manyTags.String()+manyTags.String())}
	var notes []string
	settings.OnNote = func(note string) { notes = append(notes, note) }
	parser := must(Train(t.Context(), settings))
	for _, want := range []string{"odd.conllu:1: ", "skipped 1 of 3201", "holding out a tenth", "the 3000 most frequent", "Unicode word and sentence boundaries"} {
		if !strings.Contains(strings.Join(notes, "\n"), want) {
			t.Errorf("no note says %q: %q", want, notes)
		}
	}
	if sentences := must(parser.ParseText(t.Context(), "A b. A b.")); len(sentences) != 2 || sentences[0].Word(sentences[0].Root()).Deprel != "TOP" {
		t.Errorf("got\n%s", format(sentences))
	}
}

func TestTrainRefusesDataWithNothingToLearn(t *testing.T) {
	for content, want := range map[string]string{
		"": "no sentences", rows("1 a", "2 b"): "no annotated arcs", rows("1 a _ _ _ _ 0 root", "2 b _ _ _ _ 0 root"): "t.conllu:",
	} {
		_, err := Train(t.Context(), Training{Train: []string{writeFile(t, "t.conllu", content)}})
		expectError(t, err, want)
	}
}

func TestTheAccuratePresetJoinsNetworksOnASmallTreebank(t *testing.T) {
	settings := tiny(t, Biaffine)
	settings.Preset = Accurate
	parser := must(must(Load(bytes.NewReader(saved(t, must(Train(t.Context(), settings)))))).With(Options{Confidence: true}))
	together := babble(t, 20, 40)
	if err := parser.Annotate(t.Context(), together); err != nil {
		t.Fatal(err)
	}
	for i, sentence := range babble(t, 20, 40) {
		if err := parser.Annotate(t.Context(), []*Sentence{sentence}); err != nil || format([]*Sentence{sentence}) != format(together[i:i+1]) {
			t.Fatalf("sentence %d changed with its batch: %v", i, err)
		}
	}
	// The same file with fewer members is its first network alone.
	joined := score(t, parser, sampleTrain)
	file := must(checkpoints.Decode[spec](saved(t, parser)))
	members := file.Spec.Biaffine.Members
	file.Spec.Biaffine.Members = 1
	first := score(t, must((&Parser{model: must(loadModel(file))}).With(Options{})), sampleTrain)
	// On so little data, whether joining helps the tags depends on the seed.
	if members != 3 || joined.LAS.F1() <= first.LAS.F1() || joined.AllTags == first.AllTags {
		t.Errorf("%d networks have LAS %.1f and tags %.1f, the first %.1f and %.1f", members, joined.LAS.F1(), joined.AllTags.F1(), first.LAS.F1(), first.AllTags.F1())
	}
}
