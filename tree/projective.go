package tree

import (
	"container/heap"
	"slices"
)

// IsProjective reports whether heads is a projective tree, or can be completed to one.
func IsProjective(heads []int) bool {
	return !slices.Contains(nonProjective(Complete(heads)), true)
}

// NonProjective reports for each word whether the arc to it passes over a word
// that its head does not dominate. Gaps are read as Complete fills them, and
// are never reported themselves.
func NonProjective(heads []int) []bool {
	marks := nonProjective(Complete(heads))
	for i, head := range heads {
		marks[i] = marks[i] && head != Gap
	}
	return marks
}

func nonProjective(heads []int) []bool {
	reach := reaches(heads, Children(heads))
	marks := make([]bool, len(heads))
	for i, head := range heads {
		marks[i] = !reach[head].holds(i + 1)
	}
	return marks
}

type span struct{ first, last int }

func (s span) holds(word int) bool { return s.first <= word && word <= s.last }

// reaches gives, at index w, the widest unbroken span round w that w dominates.
// An arc is projective just when it stays within the reach of its head.
func reaches(heads []int, children [][]int) []span {
	n := len(heads)
	order := appendSubtree(make([]int, 0, n+1), children, 0)
	size, rank := make([]int, n+1), make([]int, n+1)
	for _, word := range slices.Backward(order[1:]) {
		size[word]++
		size[heads[word-1]] += size[word]
	}
	for _, word := range order {
		next := rank[word] + 1
		for _, child := range children[word] {
			rank[child] = next
			next += size[child]
		}
	}
	reach := make([]span, n+1)
	reach[0] = span{0, n}
	for _, word := range slices.Backward(order[1:]) {
		below := span{rank[word], rank[word] + size[word] - 1}
		first, last := word, word
		// A descendant's reach is known by now, and is crossed in one step.
		for first > 1 && below.holds(rank[first-1]) {
			first = reach[first-1].first
		}
		for last < n && below.holds(rank[last+1]) {
			last = reach[last+1].last
		}
		reach[word] = span{first, last}
	}
	return reach
}

// Lift returns a projective copy of heads. It moves the shortest non-projective
// arc, the leftmost of equals, up to its head's head until none is left (Nivre
// and Nilsson 2005). The root word and the gaps stay as they are.
func Lift(heads []int) []int {
	lifted := Complete(heads)
	children := Children(lifted)
	reach := reaches(lifted, children)
	var queue arcQueue
	queued := make([]bool, len(heads)+1)
	// Reaches only shrink, so an arc in the queue stays non-projective.
	inspect := func(word int) {
		if head := lifted[word-1]; !queued[word] && !reach[head].holds(word) {
			queued[word] = true
			heap.Push(&queue, queuedArc{max(head-word, word-head), word})
		}
	}
	for i := range lifted {
		inspect(i + 1)
	}
	var moved []int
	for len(queue) > 0 {
		word := heap.Pop(&queue).(queuedArc).word
		head := lifted[word-1]
		above := lifted[head-1]
		at := slices.Index(children[head], word)
		children[head] = slices.Delete(children[head], at, at+1)
		children[above] = append(children[above], word)
		lifted[word-1], queued[word] = above, false
		inspect(word)

		moved = appendSubtree(moved[:0], children, word)
		for _, gone := range moved {
			if gone < head {
				reach[head].first = max(reach[head].first, gone+1)
			} else {
				reach[head].last = min(reach[head].last, gone-1)
			}
		}
		for _, child := range children[head] {
			inspect(child)
		}
	}
	for i, head := range heads {
		if head == Gap {
			lifted[i] = Gap
		}
	}
	return lifted
}

type queuedArc struct{ length, word int }

// An arcQueue is a heap with the shortest arc on top.
type arcQueue []queuedArc

func (q arcQueue) Len() int      { return len(q) }
func (q arcQueue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q arcQueue) Less(i, j int) bool {
	return q[i].length < q[j].length || q[i].length == q[j].length && q[i].word < q[j].word
}
func (q *arcQueue) Push(arc any) { *q = append(*q, arc.(queuedArc)) }
func (q *arcQueue) Pop() any {
	arc := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return arc
}
