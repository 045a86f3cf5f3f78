package stemma

import (
	"errors"
	"slices"
	"testing"

	"github.com/stemma/stemma/checkpoints"
	"github.com/stemma/stemma/data/conllu"
)

func TestEverySystemLearnsWithBothOracles(t *testing.T) {
	for _, system := range Systems() {
		for _, oracle := range []string{Dynamic, Static} {
			settings := quick(ChenManning)
			settings.GoldTags, settings.System, settings.Oracle = true, system, oracle
			settings.PseudoProjective = system != "swap" && oracle == Static
			if las := score(t, must(Train(t.Context(), settings)), sampleTest).LAS.F1(); las < 70 {
				t.Errorf("%s, %s: LAS %.1f", system, oracle, las)
			}
		}
	}
}

func TestTransitionSettingsThatClashAreWrongUsage(t *testing.T) {
	for setting, training := range map[string]Training{
		"system":            {Parser: ChenManning, System: "arc"},
		"oracle":            {Parser: ChenManning, Oracle: "wise"},
		"pseudo-projective": {Parser: LSTMTransition, System: "swap", PseudoProjective: true},
		"beam":              {Parser: LSTMTransition, Beam: 4},
	} {
		training.Train = []string{sampleTrain}
		_, err := Train(t.Context(), training)
		if usage, ok := errors.AsType[*UsageError](err); !ok || usage.Setting != setting {
			t.Errorf("%s: got %v", setting, err)
		}
	}
}

func TestFineTuningKeepsTheSystem(t *testing.T) {
	settings := quick(ChenManning)
	settings.Epochs, settings.GoldTags, settings.System, settings.PseudoProjective = 1, true, "arc-eager", true
	tuned := must(Train(t.Context(), Training{Train: settings.Train, Init: must(Train(t.Context(), settings)), Epochs: 1}))
	for _, want := range []checkpoints.Setting{{Name: "system", Value: "arc-eager"}, {Name: "pseudo-projective", Value: "true"}} {
		if !slices.Contains(tuned.Info().Settings, want) {
			t.Errorf("no %v in %v", want, tuned.Info().Settings)
		}
	}
}

func TestBeamsGiveTreesAndWidthOneIsGreedy(t *testing.T) {
	for _, kind := range []string{ChenManning, LSTMTransition} {
		parse := func(options Options) string {
			parser, sentences := must(sampleParser(t, kind).With(options)), readSample(t, sampleTest)
			if err := parser.Annotate(t.Context(), sentences); err != nil {
				t.Fatal(err)
			}
			expectTrees(t, parser, sentences)
			if moves := sentences[0].Derivation; (moves != nil) != options.Trace || moves != nil && len(moves.Moves) < 2*len(sentences[0].Words) {
				t.Errorf("%s with %+v: derivation %v", kind, options, moves)
			}
			return format(sentences)
		}
		if parse(Options{Beam: 1, Trace: true}) != parse(Options{}) || parse(Options{Beam: 8, Trace: true}) != parse(Options{Beam: 8, Threads: 1}) {
			t.Errorf("%s: the parses differ", kind)
		}
	}
}

func TestChenManningTrainsOnATreebankWithoutTags(t *testing.T) {
	settings := quick(ChenManning)
	settings.Epochs = 30
	settings.Train = []string{edited(t, func(_, _ int, word *Word) {
		word.Lemma, word.UPOS, word.XPOS, word.Feats = conllu.Gap, conllu.Gap, conllu.Gap, conllu.Gap
	})}
	if las := score(t, reload(t, must(Train(t.Context(), settings))), sampleTrain).LAS.F1(); las < 50 {
		t.Errorf("LAS %.1f", las)
	}
}

// Every word is seen once, so only its vector can say whether it is a subject or an object.
func TestChenManningReadsPretrainedVectors(t *testing.T) {
	var treebank, vectors string
	for i := range 26 {
		for _, c := range []struct{ form, vector, label string }{{"s", " 1 0\n", "nsubj"}, {"o", " 0 1\n", "obj"}} {
			form := c.form + string(rune('a'+i))
			if vectors += form + c.vector; i < 25 {
				treebank += rows("1 "+form+" _ NOUN _ _ 2 "+c.label, "2 go _ VERB _ _ 0 root")
			}
		}
	}
	settings := quick(ChenManning)
	settings.GoldTags, settings.Train, settings.Vectors = true, []string{writeFile(t, "t.conllu", treebank)}, writeFile(t, "v.vec", vectors)
	parser := reload(t, must(Train(t.Context(), settings)))
	got := must(stream(t, parser, Source{}, rows("1 Sz _ NOUN", "2 go _ VERB")+rows("1 oz _ NOUN", "2 go _ VERB")))
	if got[0].Words[0].Deprel != "nsubj" || got[1].Words[0].Deprel != "obj" {
		t.Errorf("got\n%s", format(got))
	}
}
