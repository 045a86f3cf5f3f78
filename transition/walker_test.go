package transition

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stemma/stemma/tree"
)

func requireWellFormed(t *testing.T, s System, c Config, n int) {
	t.Helper()
	heads, labels := arcsOf(c, n)
	if tree.Check(heads) != nil || s.kind != ArcSwap && !tree.IsProjective(heads) {
		t.Fatalf("built %v", heads)
	}
	for i, label := range labels {
		if label < 0 || label >= s.labels || (label == s.rootLabel) != (heads[i] == 0) {
			t.Fatalf("built %v with labels %v", heads, labels)
		}
	}
}

func TestWalksEndInATreeWhateverTheScores(t *testing.T) {
	forEachSystem(t, func(t *testing.T, s System) {
		s.labels = 20
		random, lengths := rand.New(rand.NewPCG(1, 2)), []int{3, 0, 1, 2, 17, 300}
		wild := []float32{float32(math.NaN()), float32(math.Inf(-1)), float32(math.Inf(1)), math.MaxFloat32, 0}
		scores := []func(*Config, Move) float32{
			hashed(1),
			func(*Config, Move) float32 { return wild[0] },
			func(*Config, Move) float32 { return wild[random.IntN(len(wild))] },
			func(_ *Config, m Move) float32 { return float32(2*oneIf(m == Move(Swap)) + oneIf(m == Move(Shift))) },
		}
		w, golds := s.NewWalker(), randomGolds(t, s, lengths[:5])
		for _, score := range scores {
			for _, width := range []int{1, 3} {
				for i, c := range w.Parse(scorerOf(s, score), lengths, width) {
					requireWellFormed(t, s, c, lengths[i])
					if moves := len(c.AppendMoves(nil)); moves > 2*(1+swapsPerWord)*lengths[i] {
						t.Fatalf("%d moves for %d words", moves, lengths[i])
					}
				}
			}
			for i, c := range w.RollIn(scorerOf(s, score), golds, Policy{true, 0.5, random}, func(v *Visit) {
				if v.Cheapest.Len() == 0 || !v.Legal.Has(v.Cheapest.Best(v.Scores)) {
					t.Fatalf("cheapest %v of legal %v", v.Cheapest, v.Legal)
				}
			}) {
				requireWellFormed(t, s, c, lengths[i])
			}
		}
	})
}

func TestResultDependsNeitherOnBatchNorOnWalk(t *testing.T) {
	forEachSystem(t, func(t *testing.T, s System) {
		scorer, lengths, alone := scorerOf(s, hashed(2)), []int{9, 1, 30, 0, 4}, s.NewWalker()
		for _, width := range []int{1, 4} {
			for i, c := range s.NewWalker().Parse(scorer, lengths, width) {
				alone.reset()
				alone.addSentence(lengths[i])
				alone.search(scorer, width, nil)
				if got, want := c.AppendMoves(nil), alone.results[0].AppendMoves(nil); !slices.Equal(got, want) {
					t.Errorf("width %d: %v in a batch, %v in a beam alone", width, got, want)
				}
			}
		}
	})
}

func TestWideBeamFindsTheBestSequence(t *testing.T) {
	forEachSystem(t, func(t *testing.T, s System) {
		s.labels = 2
		for seed := range uint64(10) {
			score, w := hashed(seed), s.NewWalker()
			got := 0.0
			for c, m := range w.Replay(0, 4, w.Parse(scorerOf(s, score), []int{4}, 5000)[0].AppendMoves(nil)) {
				got += float64(score(c, m))
			}
			if want := bestSum(w.arena.start(0, 4), score); got != want {
				t.Errorf("the beam's sum is %v, the best is %v", got, want)
			}
		}
	})
}

func bestSum(c Config, score func(*Config, Move) float32) float64 {
	if c.done() {
		return 0
	}
	best := math.Inf(-1)
	for m := range c.Legal().All() {
		next := c
		next.apply(m)
		best = max(best, float64(score(&c, m))+bestSum(next, score))
	}
	return best
}

func TestExplorationFollowsTheScorer(t *testing.T) {
	forEachSystem(t, func(t *testing.T, s System) {
		golds, w := randomGolds(t, s, []int{25}), s.NewWalker()
		scorer := scorerOf(s, hashed(3))
		requireTree(t, w.RollIn(scorer, golds, Policy{Dynamic: true}, func(*Visit) {})[0], golds[0].head[1:], labelsFor(golds[0].head[1:]))
		if s.kind == ArcSwap {
			return
		}
		got := w.RollIn(scorer, golds, Policy{true, 1, rand.New(rand.NewPCG(1, 2))}, func(*Visit) {})[0].AppendMoves(nil)
		if want := w.Parse(scorer, []int{25}, 1)[0].AppendMoves(nil); !slices.Equal(got, want) {
			t.Errorf("explored %v, want the greedy %v", got, want)
		}
	})
}

func TestEarlyUpdateTrainsAPerceptron(t *testing.T) {
	forEachSystem(t, func(t *testing.T, s System) {
		lengths := []int{7, 0, 1, 10, 5}
		golds, w := randomGolds(t, s, lengths), s.NewWalker()
		golds[0].label[2] = None
		weights := map[[5]int32]float32{}
		feature := func(c *Config, m Move) [5]int32 {
			return [5]int32{int32(c.Sentence), c.Stack(0).Word, c.Buffer(0).Word, int32(len(c.AppendMoves(nil))), int32(m)}
		}
		scorer := scorerOf(s, func(c *Config, m Move) float32 { return weights[feature(c, m)] })
		for epoch, wrong := 0, true; wrong; epoch++ {
			if wrong = false; epoch == 500 {
				t.Fatal("no convergence")
			}
			w.EarlyUpdate(scorer, golds, 4, func(v *Violation) {
				wrong = true
				margin := float32(0)
				for i, moves := range [][]Move{v.Gold, v.Predicted} {
					for c, m := range w.Replay(v.Sentence, lengths[v.Sentence], moves) {
						margin += float32(1-2*i) * weights[feature(c, m)]
					}
				}
				if margin > 0 || !slices.Equal(v.Gold[:v.Shared], v.Predicted[:v.Shared]) {
					t.Fatalf("%+v is no violation: margin %v", v, margin)
				}
				for i, moves := range [][]Move{v.Gold, v.Predicted} {
					for c, m := range w.Replay(v.Sentence, lengths[v.Sentence], moves) {
						weights[feature(c, m)] += float32(1 - 2*i)
					}
				}
			})
		}
		for i, c := range w.Parse(scorer, lengths, 4) {
			if heads, _ := arcsOf(c, lengths[i]); !slices.Equal(heads, golds[i].head[1:]) {
				t.Errorf("parsed %v, want %v", heads, golds[i].head[1:])
			}
		}
	})
}

func TestGrownWalkerDoesNotAllocate(t *testing.T) {
	forEachSystem(t, func(t *testing.T, s System) {
		lengths, source := []int{12, 30}, rand.NewPCG(1, 2)
		w, scorer, golds, policy := s.NewWalker(), scorerOf(s, hashed(4)), randomGolds(t, s, lengths), Policy{true, 0.5, rand.New(source)}
		if got := testing.AllocsPerRun(20, func() {
			source.Seed(1, 2)
			w.Parse(scorer, lengths, 1)
			w.Parse(scorer, lengths, 8)
			w.RollIn(scorer, golds, policy, func(*Visit) {})
			w.EarlyUpdate(scorer, golds, 8, func(v *Violation) {
				for range w.Replay(v.Sentence, lengths[v.Sentence], v.Gold) {
				}
			})
		}); got != 0 {
			t.Errorf("%v allocations", got)
		}
	})
}
