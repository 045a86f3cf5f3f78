package tree

import (
	"cmp"
	"slices"
)

// Complete returns a copy of heads with its gaps filled: a tree with one root,
// which is projective if any such tree is.
func Complete(heads []int) []int {
	full := slices.Clone(heads)
	if !slices.Contains(heads, Gap) {
		return full
	}
	// above leads from a word towards the top of its fragment.
	above := slices.Clone(heads)
	top := func(word int) int {
		for above[word-1] > 0 {
			if next := above[above[word-1]-1]; next > 0 {
				above[word-1] = next
			}
			word = above[word-1]
		}
		return word
	}
	for i, head := range coveringHeads(heads) {
		if heads[i] == Gap && head != 0 && top(head) != i+1 {
			full[i], above[i] = head, head
		}
	}
	root := slices.Index(full, 0)
	if root < 0 {
		root = slices.Index(full, Gap)
		full[root] = 0
	}
	for i, head := range full {
		if head == Gap {
			full[i] = root + 1
		}
	}
	return full
}

// coveringHeads gives for each word the head of the innermost arc over it, or 0.
func coveringHeads(heads []int) []int {
	type arc struct{ left, right, head int }
	var arcs, open []arc
	for i, head := range heads {
		if head > 0 {
			arcs = append(arcs, arc{min(head, i+1), max(head, i+1), head})
		}
	}
	slices.SortFunc(arcs, func(a, b arc) int { return cmp.Or(a.left-b.left, b.right-a.right) })
	covering := make([]int, len(heads))
	for word := 1; word <= len(heads); word++ {
		for len(arcs) > 0 && arcs[0].left < word {
			open, arcs = append(open, arcs[0]), arcs[1:]
		}
		for len(open) > 0 && open[len(open)-1].right <= word {
			open = open[:len(open)-1]
		}
		if len(open) > 0 {
			covering[word-1] = open[len(open)-1].head
		}
	}
	return covering
}
