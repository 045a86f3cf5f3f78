package mst

import (
	"math"
	"slices"
)

// A contraction runs Chu–Liu/Edmonds by growing one path of best incoming arcs
// and contracting each cycle that closes on it (Tarjan 1977). The root is not
// offered as a head until all words have merged. That equals an infinite
// penalty on root arcs, so the best tree with one root is found, and no
// precision is lost to the penalty.
type contraction struct {
	// nodes holds the words, from index 1, and then the cycles as they close.
	nodes []node
	path  []group
	// visited lists the words on the path, group by group.
	visited []int
	// groupOf gives each word's index in path, or -1.
	groupOf []int
	// rows[:rowsInUse] belong to the cycles on the path, in order. A lone word
	// has no row, which keeps memory far below a full matrix.
	rows      []row
	rowsInUse int
}

// A node is a word or a contracted cycle, with the best arc that enters it.
type node struct {
	head, dependent int
	cycle           int
	// entered says that an arc into an enclosing cycle replaces this node's own.
	entered bool
}

// A group is a node on the path.
type group struct {
	node       int
	firstWord  int     // index in visited
	bestWeight float64 // of the arc that enters it
}

// A row holds, for each head, the best arc from it into a cycle.
type row struct {
	gain      []float64
	dependent []int32
}

func (c *contraction) decode(w weights, heads []int) {
	n := len(heads)
	c.nodes = slices.Grow(c.nodes[:0], 2*n)[:n+1]
	c.path, c.visited, c.rowsInUse = c.path[:0], c.visited[:0], 0
	c.groupOf = resize(c.groupOf, n+1)
	for word := range c.groupOf {
		c.groupOf[word] = -1
	}
	if n == 1 {
		heads[0] = 0
		return
	}
	for head := 1; head != 0; {
		if at := c.groupOf[head]; at < 0 {
			head = c.extend(&w, head)
		} else {
			head = c.contract(&w, at)
		}
	}
	c.expand(heads)
}

// extend adds a word to the path and returns its best head other than the root.
func (c *contraction) extend(w *weights, word int) int {
	best, bestWeight := 0, math.Inf(-1)
	for head := 1; head < w.width; head++ {
		if weight := w.arc(head, word); weight > bestWeight && head != word {
			best, bestWeight = head, weight
		}
	}
	c.nodes[word] = node{head: best, dependent: word}
	c.groupOf[word] = len(c.path)
	c.path = append(c.path, group{word, len(c.visited), bestWeight})
	c.visited = append(c.visited, word)
	return best
}

// contract merges path[at:] into one group and returns its best head, which is
// the root only when no word is left outside.
func (c *contraction) contract(w *weights, at int) int {
	merged := c.mergeRows(w, c.path[at:])
	for _, member := range c.path[at:] {
		c.nodes[member.node].cycle = len(c.nodes)
	}
	firstWord := c.path[at].firstWord
	for _, word := range c.visited[firstWord:] {
		c.groupOf[word] = at
		merged.gain[word] = math.Inf(-1)
	}
	best, bestGain := 0, math.Inf(-1)
	for i, gain := range merged.gain[1:] {
		if gain > bestGain {
			best, bestGain = i+1, gain
		}
	}
	c.path = append(c.path[:at], group{len(c.nodes), firstWord, bestGain})
	c.nodes = append(c.nodes, node{head: best, dependent: int(merged.dependent[best])})
	return best
}

// mergeRows replaces the rows of a cycle's members by one. An arc gains its own
// weight less that of the arc in the cycle which it would replace.
func (c *contraction) mergeRows(w *weights, members []group) row {
	if c.rowsInUse == len(c.rows) {
		c.rows = append(c.rows, row{})
	}
	spare := c.rowsInUse
	gain, dependent := resize(c.rows[spare].gain, w.width), resize(c.rows[spare].dependent, w.width)
	for head := range gain {
		gain[head] = math.Inf(-1)
	}
	for _, member := range slices.Backward(members) {
		if member.node < w.width {
			for head := range gain {
				if g := w.arc(head, member.node) - member.bestWeight; g > gain[head] {
					gain[head], dependent[head] = g, int32(member.node)
				}
			}
			continue
		}
		c.rowsInUse--
		inner := c.rows[c.rowsInUse]
		for head, g := range inner.gain {
			if g -= member.bestWeight; g > gain[head] {
				gain[head], dependent[head] = g, inner.dependent[head]
			}
		}
	}
	merged := row{gain, dependent}
	c.rows[spare] = c.rows[c.rowsInUse]
	c.rows[c.rowsInUse] = merged
	c.rowsInUse++
	return merged
}

// expand opens the cycles from the outermost in.
func (c *contraction) expand(heads []int) {
	for outer := len(c.nodes) - 1; outer > 0; outer-- {
		arc := c.nodes[outer]
		if arc.entered {
			continue
		}
		heads[arc.dependent-1] = arc.head
		for inner := arc.dependent; inner != outer; inner = c.nodes[inner].cycle {
			c.nodes[inner].entered = true
		}
	}
}
