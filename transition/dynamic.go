package transition

import (
	"math"
	"slices"
)

// An oracle follows one sentence move by move and finds the cheapest moves: those
// after which the most gold arcs can still be built. It is exact for the three
// projective systems, their single-root rule included.
//
// For ArcEager and ArcHybrid a move costs the gold arcs that it puts out of
// reach (Goldberg and Nivre 2013). ArcSwap does the same between its swaps,
// which stay static. ArcStandard needs a dynamic program; see forecast.
type oracle struct {
	gold  *Gold
	words []wordState
	// unread is the first word that has never been at the front of the buffer.
	unread int
	// anchor is the word on the spine that was pushed last, or 0.
	anchor int
}

type wordState struct {
	// pending says that the word's gold arc is neither built nor lost.
	pending           bool
	pendingDependents int
	stacked           bool
	// The spine is the chain of given arcs down to the last word.
	onSpine   bool
	spineNext int
	// headless is Config.headless as it was just after the word was pushed.
	headless int32
}

func (o *oracle) reset(gold *Gold) {
	n := gold.Words()
	*o = oracle{gold: gold, words: slices.Grow(o.words[:0], n+1)[:n+1], unread: 2}
	clear(o.words)
	o.words[0].stacked = true
	for word, head := range gold.head {
		if head != None {
			o.words[word].pending = true
			o.words[head].pendingDependents++
		}
	}
	for word, next := n, 0; word > 0; word, next = gold.head[word], word {
		o.words[word].onSpine, o.words[word].spineNext = true, next
	}
}

// cheapest returns the legal moves of least cost.
func (o *oracle) cheapest(c *Config, legal MoveSet, f *forecast) MoveSet {
	var moves MoveSet
	switch {
	case legal.Len() == 1:
		return legal
	case o.gold.swapIsDue(c):
		moves.add(Swap, c.arena.system)
		return moves
	}
	least := math.MaxInt
	for a := range actions {
		if a == Swap || !legal.hasAction(a) {
			continue
		}
		var cost int
		if c.arena.system.kind == ArcStandard {
			cost = -f.arcsAfter(o.gold, c, a)
		} else {
			cost = o.arcsLost(c, a) + o.strandingCost(c, a)
		}
		if cost < least {
			least, moves = cost, MoveSet{}
		}
		if cost == least {
			o.gold.include(&moves, c, a)
		}
	}
	return moves
}

func pushes(kind Kind, a Action) bool { return a == Shift || a == Right && kind == ArcEager }

func (o *oracle) arcsLost(c *Config, a Action) int {
	s0, b0 := int(c.Stack(0).Word), int(c.Buffer(0).Word)
	lost := 0
	if a >= Left {
		head, dependent := c.arc(a)
		word := c.arena.nodes[dependent].Word
		lost += oneIf(o.words[word].pending && o.gold.head[word] != int(c.arena.nodes[head].Word))
	}
	if !pushes(c.arena.system.kind, a) {
		return lost + o.words[s0].pendingDependents
	}
	if o.willReturn(b0) {
		return 0
	}
	for _, child := range o.gold.children[b0] {
		lost += oneIf(o.words[child].pending && o.words[child].stacked)
	}
	return lost + oneIf(a == Shift && o.shiftLosesHead(c))
}

// willReturn reports whether a swap is going to bring a pushed word back to the buffer.
func (o *oracle) willReturn(word int) bool { return o.gold.lowestRank[o.unread] < o.gold.rank[word] }

func (o *oracle) shiftLosesHead(c *Config) bool {
	word := c.Buffer(0).Word
	head := o.gold.head[word]
	if !o.words[word].pending || !o.words[head].stacked {
		return false
	}
	return head != int(c.Stack(0).Word) || c.arena.system.kind == ArcEager && head != 0
}

// strandingCost accounts for the single-root rule of ArcEager. The spine keeps
// its anchor on the stack until the buffer is empty. If that would strand a
// second word without a head, one arc of the spine has to be given up.
func (o *oracle) strandingCost(c *Config, a Action) int {
	if c.arena.system.kind != ArcEager {
		return 0
	}
	anchor, b0 := o.words[o.anchor], o.words[c.Buffer(0).Word]
	before := anchor.headless > 1 && o.words[anchor.spineNext].pending
	after := before
	if !pushes(ArcEager, a) {
		after = before && int(c.Stack(0).Word) != o.anchor
	} else if b0.onSpine {
		after = b0.spineNext != 0 && int(c.headless)+oneIf(a == Shift) > 1
	}
	return oneIf(after) - oneIf(before)
}

// advance takes note of an action, before it is applied to c.
func (o *oracle) advance(c *Config, a Action) {
	kind, s0, b0 := c.arena.system.kind, int(c.Stack(0).Word), int(c.Buffer(0).Word)
	switch {
	case kind == ArcStandard:
	case a == Swap:
		o.words[s0].stacked = false
	case pushes(kind, a):
		if !o.willReturn(b0) {
			for _, child := range o.gold.children[b0] {
				if o.words[child].stacked {
					o.settle(child)
				}
			}
			if a == Right || o.shiftLosesHead(c) {
				o.settle(b0)
			}
		}
		o.words[b0].stacked, o.words[b0].headless = true, c.headless+int32(oneIf(a == Shift))
		if o.words[b0].onSpine {
			o.anchor = b0
		}
		o.unread = max(o.unread, int(c.Buffer(1).Word)+1)
	default:
		o.words[s0].stacked = false
		o.settle(s0)
		for _, child := range o.gold.children[s0] {
			o.settle(child)
		}
	}
}

// settle notes that a word's gold arc is built or lost.
func (o *oracle) settle(word int) {
	if o.words[word].pending {
		o.words[word].pending = false
		o.words[o.gold.head[word]].pendingDependents--
	}
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
