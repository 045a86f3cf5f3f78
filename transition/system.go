// Package transition holds the transition systems, their oracles, and the greedy,
// beam and training walks over a Scorer. It knows integers only: words are
// numbered from 1, 0 is the root, and heads follow the conventions of package tree.
package transition

import (
	"fmt"
	"slices"
	"strings"
)

// A Kind names a transition system. In all four the root lies at the bottom of
// the stack and gets its one dependent in the last move.
type Kind int

// The systems. The first three build the projective trees, in 2n moves.
const (
	ArcStandard Kind = iota
	// ArcEager takes the last word only when that leaves one word without a head.
	ArcEager
	ArcHybrid
	// ArcSwap is arc-hybrid with SWAP (de Lhoneux, Stymne and Nivre 2017).
	ArcSwap
)

// swapsPerWord keeps ArcSwap linear in time and memory, whatever the scorer
// does. It rules out no tree of up to 129 words.
const swapsPerWord = 64

var kindNames = []string{"arc-standard", "arc-eager", "arc-hybrid", "swap"}

func (k Kind) String() string { return kindNames[k] }

// ParseKind is the inverse of Kind.String.
func ParseKind(name string) (Kind, error) {
	if k := slices.Index(kindNames, name); k >= 0 {
		return Kind(k), nil
	}
	return 0, fmt.Errorf("unknown transition system %q: choose from %s", name, strings.Join(kindNames, ", "))
}

// An Action is a move without its label.
type Action int

// The actions. Root attaches the last word on the stack to the root.
const (
	Shift Action = iota
	Reduce
	Swap
	Root
	Left
	Right
	actions
)

func (a Action) String() string {
	return [actions]string{"SHIFT", "REDUCE", "SWAP", "ROOT", "LEFT-ARC", "RIGHT-ARC"}[a]
}

// A Move is an index into a row of scores. Shift, Reduce, Swap and Root come
// first. Then Left and Right alternate for each label but the root's, so adding
// labels only appends moves.
type Move int32

const firstArc = Move(Left)

func (m Move) action() Action {
	if m < firstArc {
		return Action(m)
	}
	return Left + Action(m-firstArc)&1
}

// A System is a kind of transition system over a set of labels.
type System struct {
	kind              Kind
	labels, rootLabel int
}

// NewSystem returns a system over the labels 0 to labels-1. It gives rootLabel
// to the root word and to no other.
func NewSystem(kind Kind, labels, rootLabel int) (System, error) {
	switch {
	case kind < ArcStandard || kind > ArcSwap:
		return System{}, fmt.Errorf("unknown transition system number %d", int(kind))
	case labels < 2:
		return System{}, fmt.Errorf("a transition system needs the root's label and at least one other, not %d in all", labels)
	case rootLabel < 0 || rootLabel >= labels:
		return System{}, fmt.Errorf("the root's label %d is not among the %d labels", rootLabel, labels)
	}
	return System{kind, labels, rootLabel}, nil
}

// Moves returns the number of moves.
func (s System) Moves() int { return int(firstArc) + 2*(s.labels-1) }

// Describe returns the action of a move, and its label or None.
func (s System) Describe(m Move) (Action, int) {
	switch {
	case m == Move(Root):
		return Root, s.rootLabel
	case m < firstArc:
		return Action(m), None
	}
	label := int(m-firstArc) / 2
	if label >= s.rootLabel {
		label++
	}
	return m.action(), label
}

// arcMove numbers Left or Right with a label other than the root's.
func (s System) arcMove(a Action, label int) Move {
	if label > s.rootLabel {
		label--
	}
	return Move(a) + Move(2*label)
}
