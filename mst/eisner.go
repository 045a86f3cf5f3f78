package mst

import "math"

// A chart holds the tables of Eisner's algorithm, over words numbered from 0.
// They are laid out so that every search for a split reads two contiguous runs.
// Splits are found again on the way back, and not stored.
type chart struct {
	n int
	// complete[h*n+e] scores the best span from h to e, on either side, that h heads.
	complete []float64
	// byEnd[e*n+h] equals complete[h*n+e].
	byEnd []float64
	// open[h*n+d] scores the best span from h to d that has the arc from h to d.
	open    []float64
	pending []item
}

// An item is a complete span whose arcs are still to be read off.
type item struct{ head, end int }

func (c *chart) decode(w weights, heads []int) {
	n := len(heads)
	c.n = n
	c.complete, c.byEnd, c.open = resize(c.complete, n*n), resize(c.byEnd, n*n), resize(c.open, n*n)
	for right := range n {
		c.complete[right*n+right], c.byEnd[right*n+right] = 0, 0
		for left := right - 1; left >= 0; left-- {
			_, inside := c.splitOpen(left, right)
			c.open[left*n+right] = inside + w.arc(left+1, right+1)
			c.open[right*n+left] = inside + w.arc(right+1, left+1)
			_, rightward := c.splitComplete(left, right)
			c.complete[left*n+right], c.byEnd[right*n+left] = rightward, rightward
			_, leftward := c.splitComplete(right, left)
			c.complete[right*n+left], c.byEnd[left*n+right] = leftward, leftward
		}
	}
	root, best := 0, math.Inf(-1)
	for word := range n {
		if score := c.complete[word*n] + c.complete[word*n+n-1] + w.arc(0, word+1); score > best {
			root, best = word, score
		}
	}
	c.readTree(root, heads)
}

func (c *chart) readTree(root int, heads []int) {
	heads[root] = 0
	c.pending = append(c.pending[:0], item{root, 0}, item{root, c.n - 1})
	for len(c.pending) > 0 {
		span := c.pending[len(c.pending)-1]
		c.pending = c.pending[:len(c.pending)-1]
		if span.head == span.end {
			continue
		}
		child, _ := c.splitComplete(span.head, span.end)
		heads[child] = span.head + 1
		left, right := min(span.head, child), max(span.head, child)
		split, _ := c.splitOpen(left, right)
		c.pending = append(c.pending, item{child, span.end}, item{left, split}, item{right, split + 1})
	}
}

// splitOpen finds where the half headed by left should end, under an arc between left and right.
func (c *chart) splitOpen(left, right int) (int, float64) {
	at, score := bestSum(c.complete[left*c.n+left:left*c.n+right], c.complete[right*c.n+left+1:])
	return left + at, score
}

// splitComplete finds the outermost child of head in a complete span.
func (c *chart) splitComplete(head, end int) (int, float64) {
	from, to := head+1, end+1
	if end < head {
		from, to = end, head
	}
	at, score := bestSum(c.open[head*c.n+from:head*c.n+to], c.byEnd[end*c.n+from:])
	return from + at, score
}

// bestSum returns the first i with the highest a[i]+b[i], and that sum.
func bestSum(a, b []float64) (int, float64) {
	b = b[:len(a)]
	at, best := 0, math.Inf(-1)
	for i, x := range a {
		if sum := x + b[i]; sum > best {
			at, best = i, sum
		}
	}
	return at, best
}
