package transition

import (
	"fmt"
	"slices"

	"github.com/stemma/stemma/tree"
)

// A Gold is a tree prepared for the oracles of one system. It is never modified,
// so one serves all epochs and goroutines. Its slices are indexed by word number.
type Gold struct {
	// head and label hold None where they are not given.
	head, label []int
	partial     bool
	// full is head with its gaps filled, and children is its inverse.
	full     []int
	children [][]int
	// rank is each word's place in an order that makes the tree projective.
	rank []int
	// lowestRank[w] is the lowest rank of the words from w on.
	lowestRank []int
}

// NewGold prepares a tree, whose heads and labels may have gaps. A tree that the
// system cannot build is lifted to a projective one. A label that the system
// cannot give to its word counts as a gap.
func (s System) NewGold(heads, labels []int) (*Gold, error) {
	if len(labels) != len(heads) {
		return nil, fmt.Errorf("%d labels for %d words", len(labels), len(heads))
	}
	if err := tree.CheckPartial(heads); err != nil {
		return nil, err
	}
	if s.kind != ArcSwap {
		heads = tree.Lift(heads)
	}
	g := indexHeads(heads)
	if g.needsTooManySwaps() {
		g = indexHeads(tree.Lift(heads))
	}
	g.label = slices.Concat([]int{None}, labels)
	for word, label := range g.label {
		if label < 0 || label >= s.labels || label == s.rootLabel {
			g.label[word] = None
		}
	}
	return g, nil
}

func indexHeads(heads []int) *Gold {
	full := tree.Complete(heads)
	g := &Gold{
		head:     slices.Concat([]int{None}, heads),
		partial:  slices.Contains(heads, tree.Gap),
		full:     slices.Concat([]int{None}, full),
		children: tree.Children(full),
	}
	g.rank = inOrderRanks(g.children)
	g.lowestRank = slices.Concat(g.rank, []int{len(g.rank)})
	for word := len(heads); word >= 0; word-- {
		g.lowestRank[word] = min(g.rank[word], g.lowestRank[word+1])
	}
	return g
}

// inOrderRanks numbers each word after its left subtrees and before its right ones.
func inOrderRanks(children [][]int) []int {
	type task struct {
		word   int
		opened bool
	}
	ranks, next := make([]int, len(children)), 0
	for tasks := []task{{}}; len(tasks) > 0; {
		t := tasks[len(tasks)-1]
		tasks = tasks[:len(tasks)-1]
		if t.opened {
			ranks[t.word] = next
			next++
			continue
		}
		start := len(tasks)
		for _, child := range children[t.word] {
			tasks = append(tasks, task{word: child})
		}
		onLeft, _ := slices.BinarySearch(children[t.word], t.word)
		tasks = slices.Insert(tasks, start+onLeft, task{t.word, true})
		slices.Reverse(tasks[start:])
	}
	return ranks
}

// needsTooManySwaps counts the pairs that are out of order: an oracle swaps each at most once.
func (g *Gold) needsTooManySwaps() bool {
	swaps := 0
	for word, rank := range g.rank {
		for later := word + 1; g.lowestRank[later] < rank; later++ {
			if g.rank[later] < rank {
				swaps++
			}
		}
	}
	return swaps > swapsPerWord*g.Words()
}

// Words returns the length of the sentence.
func (g *Gold) Words() int { return len(g.head) - 1 }

// swapIsDue reports whether the top of the stack belongs behind the front of the buffer.
func (g *Gold) swapIsDue(c *Config) bool {
	return c.front != absent && g.rank[c.Stack(0).Word] > g.rank[c.Buffer(0).Word]
}

// include adds an action to a set: with the gold label if it makes a gold arc that has one, else with any.
func (g *Gold) include(set *MoveSet, c *Config, a Action) {
	if a >= Left {
		head, dependent := c.arc(a)
		word := c.arena.nodes[dependent].Word
		if g.head[word] == int(c.arena.nodes[head].Word) && g.label[word] != None {
			set.addArc(c.arena.system.arcMove(a, g.label[word]))
			return
		}
	}
	set.add(a, c.arena.system)
}
