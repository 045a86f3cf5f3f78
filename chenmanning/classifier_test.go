package chenmanning

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/embed"
	"github.com/stemma/stemma/internal/kernel"
	"github.com/stemma/stemma/internal/parsing"
	"github.com/stemma/stemma/internal/tagger"
	"github.com/stemma/stemma/nn"
	"github.com/stemma/stemma/transition"
)

// walk calls visit with each step of the static oracle of arc-standard, over three labels.
func walk(t *testing.T, heads []int, visit func(*transition.Visit)) transition.System {
	system, err := transition.NewSystem(transition.ArcStandard, 3, 0)
	if err != nil {
		t.Fatal(err)
	}
	gold, err := system.NewGold(heads, slices.Repeat([]int{1}, len(heads)))
	if err != nil {
		t.Fatal(err)
	}
	system.NewWalker().RollIn(nil, []*transition.Gold{gold}, transition.Policy{}, visit)
	return system
}

func TestTheEighteenNodes(t *testing.T) {
	var seen [][wordSlots]int32
	walk(t, []int{2, 4, 4, 0, 4, 4, 6, 9, 11, 11, 4, 11, 4, 4}, func(v *transition.Visit) {
		var words [wordSlots]int32
		for slot, node := range standardLayout(v.Config) {
			words[slot] = node.Word
		}
		seen = append(seen, words)
	})
	const none = transition.None
	want := [wordSlots]int32{11, 4, 0, 13, 14, none, 9, 12, 10, none, 8, none, 2, 6, 3, 5, 1, 7}
	if !slices.Contains(seen, want) {
		t.Errorf("no configuration has %v among %v", want, seen)
	}
}

func TestTheLossIsThatOfTheSetOfCheapestMoves(t *testing.T) {
	l := &learner{}
	system := walk(t, []int{2, 0, -1, 2}, func(v *transition.Visit) { l.choices = append(l.choices, choice{v.Legal, v.Cheapest}) })
	scores, random := kernel.NewMatrix(len(l.choices), system.Moves()), rand.New(rand.NewPCG(1, 1))
	for i := range scores.Data {
		scores.Data[i] = float32(random.NormFloat64())
	}
	slow := func() (loss float64) {
		for i, c := range l.choices {
			var legal, cheapest float64
			for move, score := range scores.Row(i) {
				if c.legal.Has(transition.Move(move)) {
					legal += math.Exp(float64(score))
				}
				if c.cheapest.Has(transition.Move(move)) {
					cheapest += math.Exp(float64(score))
				}
			}
			loss -= math.Log(cheapest / legal)
		}
		return loss
	}
	gradient := kernel.NewMatrix(scores.Rows, scores.Cols)
	if got, want := float64(l.loss(scores, gradient)), slow(); math.Abs(got-want) > 1e-4 {
		t.Errorf("loss %g, want %g", got, want)
	}
	for i, got := range gradient.Data {
		const h = 1e-3
		before := slow()
		scores.Data[i] += h
		want := (slow() - before) / h
		if scores.Data[i] -= h; math.Abs(float64(got)-want) > 2e-3 {
			t.Errorf("score %d: gradient %g, finite difference %g", i, got, want)
		}
	}
}

func TestDamagedSizesAreRefused(t *testing.T) {
	word := conllu.NewWord("go")
	word.UPOS, word.Head, word.Deprel = "VERB", 0, "root"
	encoder := embed.Spec{Dimensions: embed.Dimensions{Word: 4, Spelling: 4, Hidden: 4, Layers: 1}}
	moves := parsing.Transitions{System: "swap"}
	plain := &Spec{Transitions: moves, Dimensions: Dimensions{4, 4, 4, 4}, Tagger: &tagger.StandaloneSpec{Encoder: encoder}}
	lstm := &LSTMSpec{Transitions: moves, Encoder: encoder, Hidden: 4}
	for spec, sizes := range map[parsing.Spec][]*int{
		plain: {&plain.Dimensions.Word, &plain.Dimensions.Tag, &plain.Dimensions.Label, &plain.Dimensions.Hidden, &plain.Tagger.Encoder.Dimensions.Layers},
		lstm:  {&lstm.Hidden, &lstm.Encoder.Dimensions.Hidden},
	} {
		if _, err := spec.Extend([]*conllu.Sentence{{Words: []conllu.Word{word}}}); err != nil {
			t.Fatal(err)
		}
		trained := nn.NewParams(0, nil)
		spec.Build(trained, nil)
		fault := func() error {
			p := nn.LoadParams(trained.Compact())
			spec.Build(p, nil)
			return p.Err()
		}
		for i, size := range sizes {
			sound := *size
			for _, *size = range []int{-1, 0, 5, math.MaxInt, sound} {
				if err := fault(); (err == nil) != (*size == sound) {
					t.Errorf("%T, size %d set to %d: %v", spec, i, *size, err)
				}
			}
		}
	}
}
