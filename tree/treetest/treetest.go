// Package treetest makes head slices for tests of tree algorithms.
package treetest

import (
	"math/rand/v2"
	"slices"
)

// All returns every tree over n words that has one root.
func All(n int) [][]int {
	var trees [][]int
	heads := make([]int, n)
	var choose func(word int)
	choose = func(word int) {
		if word > n {
			trees = append(trees, slices.Clone(heads))
			return
		}
		for head := 0; head <= n; head++ {
			top := head
			for top != 0 && top < word {
				top = heads[top-1]
			}
			if top != word && (head != 0 || !slices.Contains(heads[:word-1], 0)) {
				heads[word-1] = head
				choose(word + 1)
			}
		}
	}
	choose(1)
	return trees
}

// Random returns a tree over n words that has one root and is seldom projective.
func Random(random *rand.Rand, n int) []int {
	heads, order := make([]int, n), random.Perm(n)
	for i := 1; i < n; i++ {
		heads[order[i]] = order[random.IntN(i)] + 1
	}
	return heads
}

// WithGaps returns a copy of heads in which heads[i] is -1 wherever mask has bit i.
func WithGaps(heads []int, mask int) []int {
	heads = slices.Clone(heads)
	for i := range heads {
		if mask>>i&1 != 0 {
			heads[i] = -1
		}
	}
	return heads
}
