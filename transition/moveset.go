package transition

import (
	"iter"
	"math/bits"

	"github.com/stemma/stemma/internal/kernel"
)

// A MoveSet is a set of moves in which Left and Right each have no label, one, or all.
type MoveSet struct {
	plain uint32 // a bit for each move before firstArc
	arcs  [2]run // Left and Right
}

// A run is every second move from first up to, and without, end.
type run struct{ first, end Move }

// add puts an action in the set, with every label of the system.
func (s *MoveSet) add(a Action, system System) {
	if a < Left {
		s.plain |= 1 << a
	} else {
		s.arcs[a-Left] = run{Move(a), Move(a) + Move(2*(system.labels-1))}
	}
}

// addArc puts one labelled move in the set.
func (s *MoveSet) addArc(m Move) { s.arcs[m.action()-Left] = run{m, m + 2} }

func (s MoveSet) hasAction(a Action) bool {
	if a < Left {
		return s.plain>>a&1 != 0
	}
	return s.arcs[a-Left].end != 0
}

// Has reports whether m is in the set.
func (s MoveSet) Has(m Move) bool {
	if m < firstArc {
		return s.plain>>m&1 != 0
	}
	r := s.arcs[(m-firstArc)&1]
	return r.first <= m && m < r.end
}

// Len returns the number of moves in the set.
func (s MoveSet) Len() int {
	return bits.OnesCount32(s.plain) + int(s.arcs[0].end-s.arcs[0].first+s.arcs[1].end-s.arcs[1].first)/2
}

// All yields the unlabelled moves, then the Left ones, then the Right ones.
func (s MoveSet) All() iter.Seq[Move] {
	return func(yield func(Move) bool) {
		for plain := s.plain; plain != 0; plain &= plain - 1 {
			if !yield(Move(bits.TrailingZeros32(plain))) {
				return
			}
		}
		for _, r := range s.arcs {
			for m := r.first; m < r.end; m += 2 {
				if !yield(m) {
					return
				}
			}
		}
	}
}

// first returns the move that All yields first.
func (s MoveSet) first() Move {
	switch {
	case s.plain != 0:
		return Move(bits.TrailingZeros32(s.plain))
	case s.hasAction(Left):
		return s.arcs[0].first
	}
	return s.arcs[1].first
}

// Best returns the move with the highest score in a set that is not empty.
// It returns a member whatever the scores are, NaN included.
func (s MoveSet) Best(scores []float32) Move {
	best := s.first()
	if left, right := s.arcs[0], s.arcs[1]; right.first == left.first+1 && right.end == left.end+1 {
		// The two runs interleave, and so are one contiguous range.
		s.arcs = [2]run{}
		s.addArc(left.first + Move(kernel.ArgMax(scores[left.first:left.end])))
	}
	bestScore := scores[best]
	for m := range s.All() {
		if score := scores[m]; score > bestScore {
			best, bestScore = m, score
		}
	}
	return best
}
