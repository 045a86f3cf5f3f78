package nn

import (
	"math"

	"github.com/stemma/stemma/internal/kernel"
)

// A BiLSTM is one bidirectional layer: left to right, then right to left.
type BiLSTM [2]lstmWeights

// The columns of each matrix are the input, forget and output gates, then the candidate.
type lstmWeights struct {
	input, recurrent, bias *Param
}

// NewBiLSTM returns a layer with hidden units in each direction.
func NewBiLSTM(p *Params, in, hidden int) BiLSTM {
	var layer BiLSTM
	deviation := 1 / math.Sqrt(3*float64(hidden))
	for i, name := range []string{"forward", "backward"} {
		p := p.Scope(name)
		layer[i] = lstmWeights{
			input:     p.Weights("input", in, 4*hidden, deviation),
			recurrent: p.Weights("recurrent", hidden, 4*hidden, deviation),
			bias:      p.Weights("bias", 1, 4*hidden, 0),
		}
	}
	return layer
}

// BiLSTM runs the layer over x, whose rows are laid out by time, and returns both
// directions' states side by side.
func (g *Graph) BiLSTM(layer BiLSTM, x *Value, layout *Sequences) *Value {
	op := &biLSTM{graph: g, layout: layout, hidden: layer[0].recurrent.rows, lstmScratch: &g.lstm}
	inputs := []*Value{x}
	for i, weights := range layer {
		op.directions[i] = direction{lstmWeights: weights, reversed: i == 1}
		inputs = append(inputs, g.param(weights.input), g.param(weights.recurrent), g.param(weights.bias))
	}
	return g.apply(op, 2*op.hidden, inputs...)
}

type biLSTM struct {
	graph      *Graph
	layout     *Sequences
	hidden     int
	directions [2]direction
	*lstmScratch
}

// lstmScratch is shared by all the layers of a graph, since they run one at a time.
type lstmScratch struct {
	// state and cell have one row a sequence. The backward pass keeps their gradients in them.
	state, cell Matrix
	// gates holds a few rows at a time, in prediction.
	gates  Matrix
	packed kernel.Packed
}

type direction struct {
	lstmWeights
	reversed bool
	// Training keeps these for every row.
	gates, previousStates, previousCells, cells Matrix
}

// inputRows is about how many rows share one input product: enough to be efficient, few enough that their gates stay in cache.
const inputRows = 48

func (op *biLSTM) forward(out *Matrix, in []Matrix) {
	out.Resize(in[0].Rows, 2*op.hidden)
	for i := range op.directions {
		op.run(&op.directions[i], out.ColRange(i*op.hidden, (i+1)*op.hidden), in[0])
	}
}

func (op *biLSTM) run(d *direction, out, x Matrix) {
	op.clearState()
	if op.graph.Training() {
		d.gates.Resize(x.Rows, 4*op.hidden)
		shapedLike(&d.previousStates, out)
		shapedLike(&d.previousCells, out)
		shapedLike(&d.cells, out)
	}
	var gates Matrix
	first, last := 0, 0 // the rows whose input product gates holds
	for i := range op.layout.duration() {
		from, to := op.layout.step(i, d.reversed)
		if from < first || to > last {
			first, last = from, to
			for next := i + 1; next < op.layout.duration() && last-first < inputRows; next++ {
				nextFrom, nextTo := op.layout.step(next, d.reversed)
				first, last = min(first, nextFrom), max(last, nextTo)
			}
			gates = op.gatesFor(d, first, last)
			op.graph.multiply(gates, x.RowRange(first, last), nil, d.input, d.bias.Values().Data)
		}
		op.step(d, gates.RowRange(from-first, to-first), from, i == 0)
		copyRows(out.RowRange(from, to), op.state.RowRange(0, to-from))
	}
}

func (op *biLSTM) clearState() {
	zeroed(&op.state, len(op.layout.order), op.hidden)
	zeroed(&op.cell, len(op.layout.order), op.hidden)
}

func (op *biLSTM) gatesFor(d *direction, first, last int) Matrix {
	if op.graph.Training() {
		return d.gates.RowRange(first, last)
	}
	op.gates.Resize(last-first, 4*op.hidden)
	return op.gates
}

// step advances the sequences that are still running, whose rows start at from.
func (op *biLSTM) step(d *direction, gates Matrix, from int, isFirst bool) {
	state, cell := op.state.RowRange(0, gates.Rows), op.cell.RowRange(0, gates.Rows)
	to := from + gates.Rows
	if op.graph.Training() {
		copyRows(d.previousStates.RowRange(from, to), state)
		copyRows(d.previousCells.RowRange(from, to), cell)
	}
	if !isFirst {
		op.graph.multiplyAdd(gates, state, d.recurrent)
	}
	kernel.LSTMForward(gates, cell, cell, state)
	if op.graph.Training() {
		copyRows(d.cells.RowRange(from, to), cell)
	}
}

func (op *biLSTM) backward(gradients, in []Matrix, _, dOut Matrix) {
	x := in[0]
	dx := zeroed(&gradients[0], x.Rows, x.Cols)
	for i := range op.directions {
		d := &op.directions[i]
		op.unroll(d, dOut.ColRange(i*op.hidden, (i+1)*op.hidden))
		weights, dWeights := in[1+3*i:], gradients[1+3*i:]
		kernel.MulAdd(dx, d.gates, d.input.transposedOperand())
		op.packed.Pack(d.gates)
		kernel.MulTransposed(shapedLike(&dWeights[0], weights[0]), x, &op.packed)
		kernel.MulTransposed(shapedLike(&dWeights[1], weights[1]), d.previousStates, &op.packed)
		kernel.SumRows(shapedLike(&dWeights[2], weights[2]).Data, d.gates)
	}
}

// unroll goes back through time, turning the direction's gates into their gradients.
func (op *biLSTM) unroll(d *direction, dOut Matrix) {
	op.clearState()
	for i := op.layout.duration() - 1; i >= 0; i-- {
		from, to := op.layout.step(i, d.reversed)
		gates, dState := d.gates.RowRange(from, to), op.state.RowRange(0, to-from)
		for row := range dState.Rows {
			kernel.Add(dState.Row(row), dOut.Row(from+row))
		}
		kernel.LSTMBackward(gates, d.previousCells.RowRange(from, to), d.cells.RowRange(from, to), dState, op.cell.RowRange(0, to-from))
		if i > 0 {
			kernel.Mul(dState, gates, d.recurrent.transposedOperand(), nil)
		}
	}
}
