package tagger

import (
	"math"
	"slices"
	"testing"

	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/internal/edit"
	"github.com/stemma/stemma/internal/kernel"
)

func specOf(words ...conllu.Word) *Spec {
	spec := &Spec{}
	for i := range words {
		words[i].XPOS = conllu.Gap
	}
	spec.Extend([]*conllu.Sentence{{Words: words}})
	return spec
}

func TestFeatureLossIsOneLogisticLossAFeature(t *testing.T) {
	word := func(feats string) conllu.Word { return conllu.Word{UPOS: "NOUN", Lemma: conllu.Gap, Feats: feats} }
	spec := specOf(word("Case=Acc|Number=Plur"), word("Case=Acc|Number=Sing"), word("Case=Nom|Number=Sing"))
	if want := []string{"Case=Acc", "Number=Sing"}; !slices.Equal(spec.Features.Items(), want) {
		t.Fatalf("features %q, want %q", spec.Features.Items(), want)
	}
	scores, gradient := kernel.NewMatrix(2, 2), kernel.NewMatrix(2, 2)
	copy(scores.Data, []float32{-1, 2, 5, 5})
	loss := spec.featureLoss(&[]int32{spec.Feats.ID("Case=Acc|Number=Plur"), data.Unknown})(scores, gradient)
	has, lacks := 1/(1+math.Exp(1)), 1/(1+math.Exp(-2))
	got, want := append(gradient.Data, loss), []float64{has - 1, lacks, 0, 0, -math.Log(has) - math.Log(1-lacks)}
	if !slices.EqualFunc(got, want, func(a float32, b float64) bool { return math.Abs(float64(a)-b) < 1e-5 }) {
		t.Errorf("gradient and loss %v, want %v", got, want)
	}
}

func TestTheLexiconLeavesAmbiguousWordsToTheContext(t *testing.T) {
	word := func(form, lemma string) conllu.Word {
		return conllu.Word{Form: form, Lemma: lemma, UPOS: "NOUN", Feats: conllu.Gap}
	}
	spec := specOf(word("mice", "mouse"), word("bases", "base"), word("bases", "basis"), word("cats", "cat"))
	if want := []string{"cats\tNOUN", "mice\tNOUN"}; !slices.Equal(spec.Lemmas.Entries.Items(), want) || !slices.Equal(spec.Columns(), []string{"LEMMA", "UPOS"}) {
		t.Errorf("entries %q, columns %q", spec.Lemmas.Entries.Items(), spec.Columns())
	}
}

func TestALemmaIsNeverEmpty(t *testing.T) {
	scripts := []edit.Script{{}, edit.Between("walking", "walk")}
	for form, want := range map[string]string{"Going": "go", "ing": "ing", "12 000": "12"} {
		if got := bestLemma(form, scripts, []float32{0, 1}); got != want {
			t.Errorf("%q has the lemma %q, want %q", form, got, want)
		}
	}
}

func TestFineTuningStartsNoFeatureLoss(t *testing.T) {
	word := func(feats string) conllu.Word { return conllu.Word{UPOS: "NOUN", Lemma: conllu.Gap, Feats: feats} }
	values := []conllu.Word{word("Case=Acc|Number=Plur"), word("Case=Acc|Number=Sing")}
	spec := specOf(slices.Repeat(values, 2*wordsPerValue)...)
	if spec.Extend([]*conllu.Sentence{{Words: values}}); spec.Features.Len() > 0 {
		t.Errorf("two more words added the features %q", spec.Features.Items())
	}
}
