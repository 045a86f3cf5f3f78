package linear

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/internal/parsing"
	"github.com/stemma/stemma/nn"
	"github.com/stemma/stemma/trainer"
)

// chain returns a sentence whose words have the given number of different tags, and each depend on the one before.
func chain(words, tags int) []*conllu.Sentence {
	random, s := rand.New(rand.NewPCG(1, 2)), &conllu.Sentence{}
	for i := range words {
		word := conllu.NewWord(fmt.Sprint("w", string(rune('a'+random.IntN(26)))))
		word.UPOS, word.Head, word.Deprel = fmt.Sprint("T", random.IntN(tags)), i, "dep"
		s.Words = append(s.Words, word)
	}
	return []*conllu.Sentence{s}
}

// randomGraph returns a model of the sentences with small whole weights, whose sums are exact.
func randomGraph(t *testing.T, sentences []*conllu.Sentence) (*graphModel, *nn.Params) {
	spec, p := &GraphSpec{}, nn.NewParams(0, nil)
	if _, err := spec.Extend(sentences); err != nil {
		t.Fatal(err)
	}
	m, random := spec.Build(p, nil).(*graphModel), rand.New(rand.NewPCG(3, 4))
	if p.Err() != nil {
		t.Fatal(p.Err())
	}
	for i := range m.weights.Values().Data {
		m.weights.Values().Data[i] = float32(random.IntN(41) - 20)
	}
	return m, p
}

func TestHashesAreThoseOfEarlierReleases(t *testing.T) {
	r := &reader{}
	word := r.token(&conllu.Word{Form: "Cats", Lemma: "cat", UPOS: "NOUN", XPOS: "NNS", Feats: "Number=Plur"}, columns{true, true, true, true})
	var v view
	v.setToken(1, &word)
	v.set(0, leftRelations, fold(1<<40|5))
	got := compile(nn.NewParams(0, nil), "b.w b.m&b.x&b.p&b.t a.ll&b.f", []string{"a", "b"}).appendFeatures(nil, &v, golden)
	if want := []feature{0x58c03372, 0x8ff26776, 0x87931224}; !slices.Equal(got, want) {
		t.Errorf("got %#v", got)
	}
}

func TestFaultyTemplatesAreRefused(t *testing.T) {
	for _, table := range []string{"a", "a.z", "c.w", "a.w&", "a.w&a.w&a.w&a.w&a.w", strings.Repeat("a.w ", maxTemplates+1)} {
		p := nn.NewParams(0, nil)
		if compile(p, table, []string{"a"}); p.Err() == nil {
			t.Errorf("%.30q was accepted", table)
		}
	}
}

func TestAStoredTableSumsLikeItsFloats(t *testing.T) {
	m, p := randomGraph(t, chain(3, 2))
	param := m.spec.Build(nn.LoadParams(p.Compact()), nil).(*graphModel).weights
	stored, floats := tableOf(param), param.Values().Data
	features := []feature{0, 7, 63, 1 << 15, 0x12345678, math.MaxUint32}
	expect := func(got float32, index func(feature) uint32) {
		t.Helper()
		for _, f := range features {
			got -= floats[int(index(f))%len(floats)]
		}
		if math.Abs(float64(got)) > 1e-3 {
			t.Errorf("a sum is off by %g", got)
		}
	}
	if stored.bytes == nil {
		t.Fatal("the table is not used as stored")
	}
	for _, weights := range []*table{stored, floatTable(floats)} {
		four := weights.sumFour(features)
		for lane, sum := range four {
			expect(sum, func(f feature) uint32 { return f ^ uint32(lane) })
		}
		expect(weights.sumTwo(features, 1, 21)-four[1], func(f feature) uint32 { return f ^ 21 })
		scores := newLabelScores(150)
		weights.sumLabels(scores, features)
		for label, sum := range scores {
			expect(sum, func(f feature) uint32 { return f/rowWidth*rowWidth + uint32(label) })
		}
	}
}

func TestArcScoresAreTheSumsOfTheirFeatures(t *testing.T) {
	sentences := chain(60, 25)
	m, _ := randomGraph(t, sentences)
	s, words := m.newScorer(tableOf(m.weights)), m.readerToParse(nn.Int8).read(sentences, false)[0]
	for i, got := range s.score(words) {
		dependent, head := i/61, i%61
		if dependent == 0 || dependent == head {
			continue
		}
		var want float32
		for _, f := range s.look(head, dependent) {
			byDirection, byLength := arcLanes(head, dependent)
			want += s.weights.floats[(f^byDirection)&s.weights.mask] + s.weights.floats[(f^byLength)&s.weights.mask]
		}
		tags := map[string]bool{}
		for _, word := range sentences[0].Words[min(head, dependent) : max(head, dependent)-1] {
			tags[word.UPOS] = true
		}
		if got != want || len(s.passed) != min(len(tags), maxBetween) {
			t.Fatalf("%d → %d scores %g, not %g, or passes %d of %d tags", head, dependent, got, want, len(s.passed), len(tags))
		}
	}
}

func TestAGrownTableScoresAsBefore(t *testing.T) {
	sentences := chain(20, 5)
	small, p := randomGraph(t, sentences)
	scores := func(m *graphModel) []float32 {
		return m.newScorer(tableOf(m.weights)).score(m.readerToParse(nn.Int8).read(sentences, false)[0])
	}
	spec := *small.spec
	if _, err := spec.Extend(chain(2000, 5)); err != nil {
		t.Fatal(err)
	}
	grown := spec.Build(nn.NewParams(0, p.Snapshot()), nil).(*graphModel)
	grown.Tasks(parsing.Lesson{})
	if spec.Shared.Weights != 4*small.spec.Shared.Weights || !slices.Equal(scores(grown), scores(small)) {
		t.Errorf("with %d weights, the scores differ or the table has not grown", spec.Shared.Weights)
	}
}

func TestThePublishedWeightsAreTheMeanOfAllSteps(t *testing.T) {
	mean := make([]float32, rowWidth)
	mean[3] = 10
	p := newPerceptron(mean)
	p.pupils = []*pupil{{}, {corrections: corrections{{3, 100}}}}
	for i, change := range []float32{1, 2, 0, -4} { // so the weight is 11, 13, 13 and 9
		p.pupils[0].corrections = corrections{{rowWidth + 3, change}}
		if err := p.Update(trainer.Step{Number: i + 1, Workers: 1, EndsEpoch: i == 3}); err != nil || i < 3 && mean[3] != 10 {
			t.Fatalf("step %d published %g: %v", i+1, mean[3], err)
		}
	}
	if mean[3] != 11.5 {
		t.Errorf("got %g", mean[3])
	}
}
