package linear

import (
	"math"
	"slices"

	"github.com/stemma/stemma/transition"
)

const (
	// sequenceRate is below 1 because the correction of a sequence is a sum over many moves, most of them sound.
	sequenceRate = 0.375
	// maxSearches bounds the early updates that one sentence gives, and so the time that a long one takes.
	maxSearches = 8
)

// learnSequences searches the scorer's one sentence with a beam. An early update leaves
// the rest of the sentence unseen, so the search then goes on from the gold moves.
func (l *moveLearner) learnSequences(golds []*transition.Gold) {
	l.guide.given = l.guide.given[:0]
	for searches, known := 0, -1; searches < maxSearches && known < len(l.guide.given); searches++ {
		l.guide.step, known = 0, len(l.guide.given)
		l.walker.EarlyUpdate(&l.guide, golds, l.beam, l.learnViolation)
	}
}

func (l *moveLearner) learnViolation(v *transition.Violation) {
	l.correctSequence(sequenceRate, v.Gold, v.Shared)
	l.correctSequence(-sequenceRate, v.Predicted, v.Shared)
	l.guide.given = append(l.guide.given[:0], v.Gold...)
	l.mistakes++
}

func (l *moveLearner) correctSequence(change float32, moves []transition.Move, from int) {
	made := 0
	for config, move := range l.walker.Replay(0, l.scorer.batch[0].words(), moves) {
		if made++; made > from {
			l.correct(change, config, move)
		}
	}
}

// A guide is a transition.Scorer that makes one sentence's beam search begin with the given moves.
type guide struct {
	scorer *moveScorer
	given  []transition.Move
	step   int
	scores []float32
}

func (g *guide) Score(configs []transition.Config) []float32 {
	if g.step >= len(g.given) {
		return g.scorer.Score(configs)
	}
	size := len(configs) * g.scorer.system.Moves()
	g.scores = slices.Grow(g.scores[:0], size)[:size]
	for i := range g.scores {
		g.scores[i] = float32(math.Inf(-1))
	}
	// A beam is sorted, so its first configuration is the one that has made the given moves.
	g.scores[g.given[g.step]] = 0
	g.step++
	return g.scores
}
