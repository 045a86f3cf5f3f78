package transition

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stemma/stemma/tree"
	"github.com/stemma/stemma/tree/treetest"
)

const testLabels, testRoot = 4, 1

func forEachSystem(t *testing.T, test func(*testing.T, System)) {
	for kind := ArcStandard; kind <= ArcSwap; kind++ {
		t.Run(kind.String(), func(t *testing.T) { test(t, System{kind, testLabels, testRoot}) })
	}
}

// buildable returns the trees over n words that the system can build.
func buildable(s System, n int) [][]int {
	return slices.DeleteFunc(treetest.All(n), func(heads []int) bool { return s.kind != ArcSwap && !tree.IsProjective(heads) })
}

func labelsFor(heads []int) []int {
	labels := make([]int, len(heads))
	for i, head := range heads {
		if labels[i] = []int{0, 2, 3}[i%3]; head == 0 {
			labels[i] = testRoot
		}
	}
	return labels
}

func mustGold(t testing.TB, s System, heads, labels []int) *Gold {
	t.Helper()
	gold, err := s.NewGold(heads, labels)
	if err != nil {
		t.Fatal(err)
	}
	return gold
}

func randomGolds(t testing.TB, s System, lengths []int) []*Gold {
	random := rand.New(rand.NewPCG(7, 8))
	var golds []*Gold
	for _, n := range lengths {
		heads := treetest.Random(random, n)
		golds = append(golds, mustGold(t, s, heads, labelsFor(heads)))
	}
	return golds
}

func arcsOf(c Config, n int) (heads, labels []int) {
	heads, labels = slices.Repeat([]int{None}, n), slices.Repeat([]int{None}, n)
	c.Arcs(heads, labels)
	return heads, labels
}

// A fakeScorer scores by a function, in rows that are longer than needed.
type fakeScorer struct {
	moves  int
	score  func(*Config, Move) float32
	scores []float32
}

func (s *fakeScorer) Score(configs []Config) []float32 {
	s.scores = s.scores[:0]
	for i := range configs {
		for m := range Move(s.moves) {
			s.scores = append(s.scores, s.score(&configs[i], m))
		}
		s.scores = append(s.scores, 1e9)
	}
	return s.scores
}

func scorerOf(s System, score func(*Config, Move) float32) Scorer {
	return &fakeScorer{moves: s.Moves(), score: score}
}

// hashed gives arbitrary scores that depend on the configuration alone.
func hashed(seed uint64) func(*Config, Move) float32 {
	return func(c *Config, m Move) float32 {
		h := seed
		for _, part := range [...]int32{c.Stack(0).Word, c.Stack(1).Word, c.Buffer(0).Word, c.Stack(0).LeftCount, int32(m)} {
			h = (h ^ h>>29 + uint64(part)) * 0x9e3779b97f4a7c15
		}
		return float32(h>>44)/(1<<20) - 0.5
	}
}
