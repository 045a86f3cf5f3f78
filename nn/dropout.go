package nn

import (
	"math/rand/v2"

	"github.com/stemma/stemma/internal/kernel"
)

// Dropout zeroes values at the given rate and scales up the rest. Rows with the
// same number in groups share a mask; with nil groups each row has its own.
// Outside training it returns x.
func (g *Graph) Dropout(x *Value, rate float64, groups *[]int32) *Value {
	if !g.Training() || rate == 0 {
		return x
	}
	return g.apply(&dropout{masks: g.newMasks(rate, x.cols), groups: groups}, x.cols, x)
}

// DropHalves is Dropout of the two parts of a row as wholes: the columns before split, and the rest.
func (g *Graph) DropHalves(x *Value, rate float64, split int) *Value {
	if !g.Training() || rate == 0 {
		return x
	}
	return g.apply(&dropout{masks: g.newMasks(rate, 2), split: split}, x.cols, x)
}

type dropout struct {
	masks  masks
	groups *[]int32
	// split, if set, is where the second value of a mask of two takes over.
	split int
}

func (op *dropout) forward(out *Matrix, in []Matrix) { op.mask(shapedLike(out, in[0]), in[0]) }

func (op *dropout) backward(gradients, _ []Matrix, _, dOut Matrix) {
	op.mask(shapedLike(&gradients[0], dOut), dOut)
}

func (op *dropout) mask(dst, x Matrix) {
	for i := range x.Rows {
		group := i
		if op.groups != nil {
			group = int((*op.groups)[i])
		}
		if mask := op.masks.of(group); op.split > 0 {
			kernel.Scale(dst.Row(i)[:op.split], x.Row(i)[:op.split], mask[0])
			kernel.Scale(dst.Row(i)[op.split:], x.Row(i)[op.split:], mask[1])
		} else {
			kernel.Multiply(dst.Row(i), x.Row(i), mask)
		}
	}
}

// maskBits sets how many different masks an operation has.
const maskBits = 13

// masks are windows on one long random mask, so that drawing one costs a single random number.
type masks struct {
	graph  *Graph
	serial uint64
	cols   int
	pool   []float32
}

func (g *Graph) newMasks(rate float64, cols int) masks {
	m := masks{g, uint64(g.values), cols, make([]float32, 1<<maskBits+cols)}
	kept := m.pool[int(rate*float64(len(m.pool))):]
	for i := range kept {
		kept[i] = float32(len(m.pool)) / float32(len(kept))
	}
	rand.New(rand.NewPCG(m.serial, 0)).Shuffle(len(m.pool), func(i, j int) { m.pool[i], m.pool[j] = m.pool[j], m.pool[i] })
	return m
}

// of returns a group's mask, which depends only on the run's seed, the operation and the group.
func (m *masks) of(group int) []float32 {
	const golden = 0x9e3779b97f4a7c15
	at := rand.NewPCG(m.graph.seed+m.serial*golden, uint64(group)*golden).Uint64() >> (64 - maskBits)
	return m.pool[at : int(at)+m.cols]
}
