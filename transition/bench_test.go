package transition

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// A noiseScorer costs next to nothing, so that benchmarks time the walks alone.
type noiseScorer struct {
	moves, offset int
	noise         []float32
}

func newNoiseScorer(s System, rows int) *noiseScorer {
	random, noise := rand.New(rand.NewPCG(1, 2)), make([]float32, (rows+64)*s.Moves())
	for i := range noise {
		noise[i] = random.Float32()
		if i%s.Moves() == int(Shift) {
			noise[i] += 0.5 // so that it wins about half the time
		}
	}
	return &noiseScorer{moves: s.Moves(), noise: noise}
}

func (s *noiseScorer) Score(configs []Config) []float32 {
	s.offset = (s.offset + 7) % 64
	return s.noise[s.offset*s.moves:][:len(configs)*s.moves]
}

func BenchmarkParse(b *testing.B) {
	const words = 1000
	for kind := ArcStandard; kind <= ArcSwap; kind++ {
		for _, width := range []int{1, 8} {
			for _, n := range []int{10, 1000} {
				b.Run(fmt.Sprintf("%v/width%d/words%d", kind, width, n), func(b *testing.B) {
					s, lengths := System{kind, 50, 0}, slices.Repeat([]int{n}, words/n)
					w, scorer := s.NewWalker(), newNoiseScorer(s, width*len(lengths))
					for b.Loop() {
						w.Parse(scorer, lengths, width)
					}
					b.ReportMetric(float64(b.Elapsed())/float64(b.N*words), "ns/word")
				})
			}
		}
	}
}

func BenchmarkRollIn(b *testing.B) {
	bank := readTreebank(b, "en_ewt")
	for kind := ArcStandard; kind <= ArcSwap; kind++ {
		s, words := System{kind, bank.labelCount, 0}, 0
		var golds []*Gold
		for i, heads := range bank.heads[:100] {
			golds, words = append(golds, mustGold(b, s, heads, bank.labels[i])), words+len(heads)
		}
		run := func(name string, golds []*Gold, words int) {
			b.Run(kind.String()+name, func(b *testing.B) {
				w, scorer := s.NewWalker(), newNoiseScorer(s, len(golds))
				for policy := (Policy{true, 0.5, rand.New(rand.NewPCG(1, 2))}); b.Loop(); {
					w.RollIn(scorer, golds, policy, func(*Visit) {})
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*words), "ns/word")
			})
		}
		run("/treebank", golds, words)
		run("/words1000", randomGolds(b, s, []int{1000}), 1000)
	}
}
