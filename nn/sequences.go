package nn

import "slices"

// Sequences lays sequences of different lengths out by time step, with no
// padding: the first items of all of them, longest sequence first, then the second items, and so on.
type Sequences struct {
	// ByTime lists, for each row in that layout, its row when the sequences stand one after another.
	ByTime []int32
	// InOrder is the inverse of ByTime.
	InOrder []int32
	// Ranks gives, for each row by time, its sequence's place among the longest.
	Ranks []int32
	// steps[t] is the first row of time step t; a last entry closes the last step.
	steps []int
	order []int32
}

// Arrange lays out sequences of which number i has rows starts[i] to starts[i+1]-1.
func (s *Sequences) Arrange(starts []int32) {
	length := func(i int32) int32 { return starts[i+1] - starts[i] }
	s.order = s.order[:0]
	for i := range int32(len(starts) - 1) {
		s.order = append(s.order, i)
	}
	slices.SortStableFunc(s.order, func(a, b int32) int { return int(length(b) - length(a)) })
	rows := int(starts[len(starts)-1])
	s.InOrder = slices.Grow(s.InOrder[:0], rows)[:rows]
	s.ByTime, s.Ranks, s.steps = s.ByTime[:0], s.Ranks[:0], append(s.steps[:0], 0)
	for t := int32(0); len(s.ByTime) < rows; t++ {
		for rank, i := range s.order {
			if length(i) <= t {
				break
			}
			s.InOrder[starts[i]+t] = int32(len(s.ByTime))
			s.ByTime = append(s.ByTime, starts[i]+t)
			s.Ranks = append(s.Ranks, int32(rank))
		}
		s.steps = append(s.steps, len(s.ByTime))
	}
}

func (s *Sequences) duration() int { return len(s.steps) - 1 }

// A turn is one time step as a direction meets it: rows from to to-1, of which
// the first few continue the rows that start at before. The others start their sequences.
type turn struct{ from, to, before, continuing int }

func (s *Sequences) turn(i int, reversed bool) turn {
	now, earlier := i, i-1
	if reversed {
		now, earlier = s.duration()-1-i, s.duration()-i
	}
	t := turn{from: s.steps[now], to: s.steps[now+1]}
	if i > 0 {
		t.before, t.continuing = s.steps[earlier], min(t.to-t.from, s.steps[earlier+1]-s.steps[earlier])
	}
	return t
}

// previous returns the rows of m that the turn continues.
func (t turn) previous(m Matrix) Matrix { return m.RowRange(t.before, t.before+t.continuing) }
