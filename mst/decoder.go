// Package mst finds the dependency tree with the highest sum of arc scores.
//
// For a sentence of n words, scores is a row-major (n+1)×(n+1) matrix in which
// scores[dependent*(n+1)+head] scores one arc. Words are numbered from 1 and
// head 0 is the root. Row 0 and the diagonal are ignored, and scores is never
// modified. The decoders write the head of word i+1 to heads[i].
//
// The result is a tree with exactly one root, whatever the scores. -Inf forbids
// an arc: the result has as few such arcs as any tree can. NaN counts as lower,
// and +Inf as higher, than every finite score. Sums are taken in float64.
package mst

import (
	"math"
	"slices"
)

// A Decoder holds scratch memory, so that decoding allocates nothing once it has
// grown. The zero value is ready for use, by one goroutine at a time.
type Decoder struct {
	reachedFrom []int
	contraction contraction
	chart       chart
}

// ChuLiuEdmonds writes the best tree to heads, in O(n²) time.
func (d *Decoder) ChuLiuEdmonds(scores []float32, heads []int) {
	if !pickBestHeads(scores, heads) || !d.isTree(heads) {
		d.contraction.decode(newWeights(scores, len(heads)), heads)
	}
}

// Eisner writes the best projective tree to heads, in O(n³) time and O(n²) memory.
func (d *Decoder) Eisner(scores []float32, heads []int) {
	if !pickBestHeads(scores, heads) || !d.isTree(heads) || !isProjective(heads) {
		d.chart.decode(newWeights(scores, len(heads)), heads)
	}
}

// pickBestHeads gives each word its best head, and reports whether all have one.
func pickBestHeads(scores []float32, heads []int) bool {
	width := len(heads) + 1
	for word := 1; word < width; word++ {
		best, bestScore := -1, float32(math.Inf(-1))
		for head, score := range scores[word*width:][:width] {
			if score > bestScore && head != word {
				best, bestScore = head, score
			}
		}
		if best < 0 {
			return false
		}
		heads[word-1] = best
	}
	return true
}

// isTree reports whether heads has no cycle and no second root.
func (d *Decoder) isTree(heads []int) bool {
	d.reachedFrom = resize(d.reachedFrom, len(heads)+1)
	clear(d.reachedFrom)
	roots := 0
	for i, head := range heads {
		if head == 0 {
			roots++
		}
		word := i + 1
		for word != 0 && d.reachedFrom[word] == 0 {
			d.reachedFrom[word] = i + 1
			word = heads[word-1]
		}
		if d.reachedFrom[word] == i+1 {
			return false
		}
	}
	return roots <= 1
}

// isProjective reports whether every word under an arc of a tree has its head under that arc too.
func isProjective(heads []int) bool {
	for i, head := range heads {
		left, right := min(head, i+1), max(head, i+1)
		for _, inner := range heads[left : right-1] {
			if inner < left || inner > right {
				return false
			}
		}
	}
	return true
}

// resize returns a slice of length n with arbitrary contents.
func resize[T int | int32 | float64](s []T, n int) []T {
	return slices.Grow(s[:0], n)[:n]
}
