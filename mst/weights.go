package mst

import "math"

// weights reads scores as finite numbers, so that sums and differences stay meaningful.
type weights struct {
	scores []float32
	width  int
	// beyond is larger than the magnitude of every finite score.
	beyond float64
	// forbidden is so low that no choice of the other arcs makes up for it.
	forbidden float64
}

func newWeights(scores []float32, words int) weights {
	const signBit, infinity = 1 << 31, 0x7f800000
	width := words + 1
	largest := uint32(1) // magnitudes are ordered as their bits are
	for word := 1; word < width; word++ {
		for head, score := range scores[word*width:][:width] {
			if size := math.Float32bits(score) &^ signBit; size > largest && size < infinity && head != word {
				largest = size
			}
		}
	}
	beyond := 2 * float64(math.Float32frombits(largest))
	return weights{scores, width, beyond, -2 * float64(width) * beyond}
}

func (w *weights) arc(head, dependent int) float64 {
	score := float64(w.scores[dependent*w.width+head])
	switch {
	case score-score == 0:
		return score
	case score < 0:
		return w.forbidden
	case score > 0:
		return w.beyond
	}
	return -w.beyond
}
