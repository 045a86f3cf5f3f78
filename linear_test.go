package stemma

import (
	"bytes"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stemma/stemma/checkpoints"
	"github.com/stemma/stemma/data/conllu"
)

func TestLinearTransitionLearnsInEveryWay(t *testing.T) {
	gapped := edited(t, func(s, id int, word *Word) {
		if s%4 == 0 && id == 2 {
			word.Head, word.Deprel = conllu.NoHead, conllu.Gap
		} else if s%4 == 1 && id == 1 {
			word.Deprel = conllu.Gap
		}
	})
	for _, system := range Systems() {
		for _, oracle := range []string{Dynamic, Static} {
			for _, beam := range []int{0, 4} {
				settings := quick(LinearTransition)
				settings.Train, settings.GoldTags, settings.System, settings.Oracle, settings.Beam = []string{gapped}, true, system, oracle, beam
				settings.PseudoProjective = system != "swap" && oracle == Static
				if las := score(t, must(Train(t.Context(), settings)), sampleTest).LAS.F1(); las < 80 {
					t.Errorf("%s, %s, beam %d: LAS %.1f", system, oracle, beam, las)
				}
			}
		}
	}
}

func TestAModelKeepsTheBeamThatItLearnedWith(t *testing.T) {
	settings := quick(LinearTransition)
	settings.Beam, settings.Epochs = 8, 3
	parser := reload(t, must(Train(t.Context(), settings)))
	parse := func(beam int) string {
		sentences := babble(t, 30, 30)
		if err := must(parser.With(Options{Beam: beam})).Annotate(t.Context(), sentences); err != nil {
			t.Fatal(err)
		}
		return format(sentences)
	}
	if parse(0) != parse(8) || parse(0) == parse(1) {
		t.Error("the default is not a beam of 8")
	}
	for given, want := range map[int]string{0: "8", 1: "1"} {
		tuned := must(Train(t.Context(), Training{Train: settings.Train, Init: parser, Epochs: 1, Beam: given}))
		if got := tuned.Info().Settings; !slices.Contains(got, checkpoints.Setting{Name: "beam", Value: want}) {
			t.Errorf("fine-tuning with beam %d has the settings %v", given, got)
		}
	}
}

func TestAResumedBeamRunEndsWithTheSameFile(t *testing.T) {
	settings := quick(LinearTransition)
	settings.GoldTags, settings.Beam, settings.Epochs = true, 4, 3
	want := saved(t, must(Train(t.Context(), settings)))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	settings.Out, settings.OnProgress = filepath.Join(t.TempDir(), "model"), func(p Progress) {
		if 2*p.Words > p.Total {
			cancel()
		}
	}
	if _, err := Train(ctx, settings); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	if settings.Resume = true; !bytes.Equal(saved(t, must(Train(t.Context(), settings))), want) {
		t.Error("the model differs from that of an unbroken run")
	}
}

func TestLinearParsersIgnoreColumnsThatTrainingLacked(t *testing.T) {
	path := edited(t, func(_, _ int, word *Word) { word.Lemma, word.XPOS, word.Feats = conllu.Gap, conllu.Gap, conllu.Gap })
	for _, kind := range []string{LinearTransition, LinearGraph} {
		settings := quick(kind)
		settings.GoldTags, settings.Train = true, []string{path}
		parser := must(Train(t.Context(), settings))
		if full, bare := score(t, parser, sampleTrain).LAS.F1(), score(t, parser, path).LAS.F1(); full != bare || bare < 90 {
			t.Errorf("%s: LAS %.1f with all the columns, %.1f with UPOS alone", kind, full, bare)
		}
	}
}

func TestLinearGraphKeepsGivenArcs(t *testing.T) {
	parser := must(sampleParser(t, LinearGraph).With(Options{KeepArcs: true}))
	words := must(stream(t, parser, Source{}, rows("1 The _ _ _ _ 3 odd", "2 cat _ _ _ _ _ root", "3 sleeps", "4 . _ _ _ _ 1")))[0].Words
	if words[0].Head != 3 || words[0].Deprel != "odd" || words[1].Head != 0 || words[2].Head != 2 || words[3].Head != 1 || words[3].Deprel != "punct" {
		t.Errorf("got %+v", words)
	}
}
