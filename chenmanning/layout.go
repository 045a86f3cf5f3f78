package chenmanning

import "github.com/stemma/stemma/transition"

// The 48 positions are the word and the tags of 18 nodes, and the labels of the last 12 of those.
const (
	wordSlots  = 18
	labelSlots = 12
)

type nodes = [wordSlots]*transition.Node

// A layout returns the nodes that the classifier sees. Each system needs the dependents of the words that its arcs join.
type layout func(c *transition.Config) nodes

var layouts = map[string]layout{
	transition.ArcStandard.String(): standardLayout,
	transition.ArcEager.String():    eagerLayout,
	transition.ArcHybrid.String():   hybridLayout,
	transition.ArcSwap.String():     hybridLayout,
}

// standardLayout is Chen and Manning's: three words of the stack and of the buffer, and six descendants of each of the top two.
func standardLayout(c *transition.Config) nodes {
	s0, s1 := c.Stack(0), c.Stack(1)
	s0l, s0r, s1l, s1r := c.LeftChild(s0, 0), c.RightChild(s0, 0), c.LeftChild(s1, 0), c.RightChild(s1, 0)
	return nodes{
		s0, s1, c.Stack(2), c.Buffer(0), c.Buffer(1), c.Buffer(2),
		s0l, s0r, c.LeftChild(s0, 1), c.RightChild(s0, 1), c.LeftChild(s0l, 0), c.RightChild(s0r, 0),
		s1l, s1r, c.LeftChild(s1, 1), c.RightChild(s1, 1), c.LeftChild(s1l, 0), c.RightChild(s1r, 0),
	}
}

// hybridLayout gives the grandchildren's slots to the front of the buffer, which has a right dependent only after a swap.
func hybridLayout(c *transition.Config) nodes {
	s0, s1, b0 := c.Stack(0), c.Stack(1), c.Buffer(0)
	s0r := c.RightChild(s0, 0)
	return nodes{
		s0, s1, c.Stack(2), b0, c.Buffer(1), c.Buffer(2),
		c.LeftChild(s0, 0), s0r, c.LeftChild(s0, 1), c.RightChild(s0, 1), c.RightChild(s0r, 0),
		c.LeftChild(s1, 0), c.RightChild(s1, 0), c.LeftChild(s1, 1), c.RightChild(s1, 1),
		c.LeftChild(b0, 0), c.LeftChild(b0, 1), c.RightChild(b0, 0),
	}
}

// eagerLayout also reads the labels of the stack's words, which may have their heads already.
func eagerLayout(c *transition.Config) nodes {
	s0, s1, b0 := c.Stack(0), c.Stack(1), c.Buffer(0)
	return nodes{
		c.Stack(3), b0, c.Buffer(1), c.Buffer(2), c.Buffer(3), c.Buffer(4),
		s0, s1, c.Stack(2),
		c.LeftChild(s0, 0), c.RightChild(s0, 0), c.LeftChild(s0, 1), c.RightChild(s0, 1),
		c.LeftChild(s1, 0), c.LeftChild(s1, 1), c.RightChild(s1, 1),
		c.LeftChild(b0, 0), c.LeftChild(b0, 1),
	}
}
