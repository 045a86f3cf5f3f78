package transition

import "slices"

// None stands for a word, head or label that is not there.
const None = -1

// A Node is a word with the arcs that it has so far. It must not be modified.
type Node struct {
	// Word is the word's number, 0 for the root, or None for an empty position.
	Word int32
	// Head and Label are None until the word is attached.
	Head, Label int32
	// LeftCount and RightCount are the numbers of dependents on each side.
	LeftCount, RightCount int32
	// next is the node below on the stack, or behind in the buffer.
	next ref
	// left and right are the two outermost dependents on each side.
	left, right [2]ref
	// LeftLabels and RightLabels have bit label%64 set for each dependent on that side.
	LeftLabels, RightLabels uint64
}

// A ref is an index into arena.nodes.
type ref int32

const (
	absent ref = iota
	rootNode
)

// An arena holds the nodes and histories of many configurations. Nothing in it
// is overwritten, so configurations share what they have in common.
type arena struct {
	system System
	nodes  []Node
	steps  []step
}

// A step is one move of a history, with the arc that it made, if any.
type step struct {
	previous        int32 // index into arena.steps, or None
	move            Move
	head, dependent int32
}

func (a *arena) reset(system System) {
	a.system, a.steps = system, a.steps[:0]
	a.nodes = append(a.nodes[:0], Node{Word: None, Head: None, Label: None}, Node{Head: None, Label: None})
}

func (a *arena) start(sentence, words int) Config {
	c := Config{Sentence: sentence, arena: a, top: rootNode, last: None, swapsLeft: swapsPerWord * words}
	for word := words; word > 0; word-- {
		a.nodes = append(a.nodes, Node{Word: int32(word), Head: None, Label: None, next: c.front})
		c.front = ref(len(a.nodes) - 1)
	}
	return c
}

// A Config is a parser's state: a stack, a buffer and the arcs so far. It is a
// small value, and a copy is unaffected by later moves. It is valid until its
// Walker starts another walk.
//
// The methods that return a Node never return nil: an empty position has the
// Word None and no relatives, so calls can be chained without checks.
type Config struct {
	// Sentence is the index of the sentence in its batch.
	Sentence int

	arena      *arena
	top, front ref
	last       int32 // index into arena.steps, or None
	// headless counts the words on the stack that have no head.
	headless  int32
	swapsLeft int
}

// Stack returns the node i places below the top of the stack, whose bottom is the root.
func (c *Config) Stack(i int) *Node { return c.follow(c.top, i) }

// Buffer returns the node i places behind the front of the buffer.
func (c *Config) Buffer(i int) *Node { return c.follow(c.front, i) }

func (c *Config) follow(from ref, links int) *Node {
	nodes := c.arena.nodes
	for range links {
		from = nodes[from].next
	}
	return &nodes[from]
}

// LeftChild returns the leftmost (i = 0) or second leftmost (i = 1) dependent to the left of n.
func (c *Config) LeftChild(n *Node, i int) *Node { return &c.arena.nodes[n.left[i]] }

// RightChild returns the rightmost (i = 0) or second rightmost (i = 1) dependent
// to the right of n. In ArcEager a dependent may still be on the stack; below
// the top, it is then shown as it was when it was attached.
func (c *Config) RightChild(n *Node, i int) *Node {
	child, top := &c.arena.nodes[n.right[i]], &c.arena.nodes[c.top]
	if child.Word == top.Word {
		return top
	}
	return child
}

// Head returns the head of a node that came from Stack or Head. Only in ArcEager is there ever one.
func (c *Config) Head(n *Node) *Node {
	if n.Head == None {
		return &c.arena.nodes[absent]
	}
	return &c.arena.nodes[n.next]
}

// AppendStack appends the words on the stack, from the root at its bottom to its top.
func (c *Config) AppendStack(words []int) []int {
	start := len(words)
	words = c.appendList(words, c.top)
	slices.Reverse(words[start:])
	return words
}

// AppendBuffer appends the words in the buffer, from its front.
func (c *Config) AppendBuffer(words []int) []int { return c.appendList(words, c.front) }

func (c *Config) appendList(words []int, from ref) []int {
	for ; from != absent; from = c.arena.nodes[from].next {
		words = append(words, int(c.arena.nodes[from].Word))
	}
	return words
}

// AppendMoves appends the moves that led to c, in order.
func (c *Config) AppendMoves(moves []Move) []Move {
	start := len(moves)
	for at := c.last; at != None; at = c.arena.steps[at].previous {
		moves = append(moves, c.arena.steps[at].move)
	}
	slices.Reverse(moves[start:])
	return moves
}

// Arcs writes the head and label of each attached word w to index w-1. At the
// end of a walk, that is every word.
func (c *Config) Arcs(heads, labels []int) {
	for at := c.last; at != None; at = c.arena.steps[at].previous {
		if s := c.arena.steps[at]; s.dependent > 0 {
			heads[s.dependent-1] = int(s.head)
			_, labels[s.dependent-1] = c.arena.system.Describe(s.move)
		}
	}
}

func (c *Config) done() bool { return c.front == absent && c.top == rootNode }
