package tree

import "slices"

// Children returns, at index w, the dependents of word w from left to right.
// Index 0 holds the root word, so there are len(heads)+1 entries.
func Children(heads []int) [][]int {
	counts := make([]int, len(heads)+1)
	for _, head := range heads {
		if head != Gap {
			counts[head]++
		}
	}
	children := make([][]int, len(heads)+1)
	free := make([]int, len(heads))
	for head, count := range counts {
		children[head], free = free[:0:count], free[count:]
	}
	for i, head := range heads {
		if head != Gap {
			children[head] = append(children[head], i+1)
		}
	}
	return children
}

// Depths returns each word's number of arcs from the root. The root word has
// depth 1, and so has a word whose head is a gap.
func Depths(heads []int) []int {
	depths := make([]int, len(heads))
	children := Children(heads)
	var words []int
	for i, head := range heads {
		if head > 0 {
			continue
		}
		depths[i] = 1
		words = appendSubtree(words[:0], children, i+1)
		for _, word := range words[1:] {
			depths[word-1] = depths[heads[word-1]-1] + 1
		}
	}
	return depths
}

// Subtree returns word and all its descendants from left to right.
func Subtree(heads []int, word int) []int {
	words := appendSubtree(nil, Children(heads), word)
	slices.Sort(words)
	return words
}

// appendSubtree appends top and its descendants, breadth first.
func appendSubtree(words []int, children [][]int, top int) []int {
	next := len(words)
	for words = append(words, top); next < len(words); next++ {
		words = append(words, children[words[next]]...)
	}
	return words
}

// Path returns the words on the shortest path between two words, both included.
// It returns nil if a gap parts them.
func Path(heads []int, from, to int) []int {
	up, down := ancestry(heads, from), ancestry(heads, to)
	shared := 0
	for shared < min(len(up), len(down)) && up[shared] == down[shared] {
		shared++
	}
	if shared == 0 {
		return nil
	}
	slices.Reverse(up[shared:])
	return append(up[shared:], down[shared-1:]...)
}

// ancestry lists the words from the topmost ancestor down to word.
func ancestry(heads []int, word int) []int {
	var words []int
	for ; word > 0; word = heads[word-1] {
		words = append(words, word)
	}
	slices.Reverse(words)
	return words
}
