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
// directions' states side by side. Where x is a Gather, prediction multiplies each of its source's rows only once.
func (g *Graph) BiLSTM(layer BiLSTM, x *Value, layout *Sequences) *Value {
	op := &biLSTM{graph: g, x: x, layout: layout, hidden: layer[0].recurrent.rows, lstmScratch: &g.lstm}
	if gathered, ok := x.op.(gather); ok && !g.Training() {
		op.x, op.rows = x.inputs[0], gathered.rows
	}
	inputs := []*Value{op.x}
	for i, weights := range layer {
		op.directions[i] = direction{lstmWeights: weights, reversed: i == 1}
		inputs = append(inputs, g.param(weights.input), g.param(weights.recurrent), g.param(weights.bias))
	}
	return g.apply(op, 2*op.hidden, inputs...)
}

type biLSTM struct {
	graph *Graph
	x     *Value
	// rows, if set, lists the row of x for each place in the layout.
	rows       *[]int32
	layout     *Sequences
	hidden     int
	directions [2]direction
	*lstmScratch
}

// lstmScratch is shared by all the layers of a graph, since they run one at a time.
type lstmScratch struct {
	// These have one row a sequence: the running cells of prediction, and the gradients of the backward pass.
	cell, dState, dCell Matrix
	// gates holds a few rows at a time, in prediction.
	gates Matrix
	// products holds the input products of all of x, where its rows are listed.
	products Matrix
	zeros    Matrix
}

type direction struct {
	lstmWeights
	reversed bool
	// Training keeps these for every row.
	gates, cells, previousStates Matrix
}

// inputRows is about how many rows share one input product: enough to be efficient, few enough that their gates stay in cache.
const inputRows = 48

func (op *biLSTM) forward(out *Matrix, in []Matrix) {
	out.Resize(len(op.layout.ByTime), 2*op.hidden)
	zeroed(&op.zeros, 1, op.hidden)
	for i := range op.directions {
		op.run(&op.directions[i], out.ColRange(i*op.hidden, (i+1)*op.hidden), in[0])
	}
}

func (op *biLSTM) run(d *direction, states, x Matrix) {
	if op.graph.Training() {
		d.gates.Resize(x.Rows, 4*op.hidden)
		shapedLike(&d.cells, states)
		shapedLike(&d.previousStates, states)
	} else {
		zeroed(&op.cell, len(op.layout.order), op.hidden)
	}
	if op.rows != nil {
		op.products.Resize(x.Rows, 4*op.hidden)
		op.graph.multiply(op.products, op.x, x, 0, d.input, d.bias)
	}
	var gates Matrix
	first, last := 0, 0 // the rows whose input product gates holds
	for i := range op.layout.duration() {
		t := op.layout.turn(i, d.reversed)
		if t.from < first || t.to > last {
			first, last = t.from, t.to
			for next := i + 1; next < op.layout.duration() && last-first < inputRows; next++ {
				later := op.layout.turn(next, d.reversed)
				first, last = min(first, later.from), max(last, later.to)
			}
			gates = op.inputProducts(d, x, first, last)
		}
		op.step(d, t, gates.RowRange(t.from-first, t.to-first), states)
	}
}

// inputProducts starts the gates of rows first to last-1.
func (op *biLSTM) inputProducts(d *direction, x Matrix, first, last int) (gates Matrix) {
	if op.graph.Training() {
		gates = d.gates.RowRange(first, last)
	} else {
		op.gates.Resize(last-first, 4*op.hidden)
		gates = op.gates
	}
	if op.rows == nil {
		op.graph.multiply(gates, op.x, x, first, d.input, d.bias)
	} else {
		gatherRows(gates, op.products, (*op.rows)[first:last])
	}
	return gates
}

// step advances the sequences that are running at one turn.
func (op *biLSTM) step(d *direction, t turn, gates, states Matrix) {
	previous, current := t.previous(states), states.RowRange(t.from, t.to)
	op.graph.multiplyAdd(gates.RowRange(0, t.continuing), previous, d.recurrent)
	if !op.graph.Training() {
		cell := op.cell.RowRange(0, gates.Rows)
		kernel.LSTMForward(gates, cell, cell, current)
		return
	}
	op.withPreviousCells(d, t, func(from, to int, previousCells Matrix) {
		kernel.LSTMForward(gates.RowRange(from, to), previousCells, d.cells.RowRange(t.from+from, t.from+to), current.RowRange(from, to))
	})
	copyRows(d.previousStates.RowRange(t.from, t.from+t.continuing), previous)
	clear(d.previousStates.Data[(t.from+t.continuing)*op.hidden : t.to*op.hidden])
}

// withPreviousCells visits a turn's sequences in runs: those that continue, and then each that starts from zero.
func (op *biLSTM) withPreviousCells(d *direction, t turn, visit func(from, to int, previousCells Matrix)) {
	visit(0, t.continuing, t.previous(d.cells))
	for i := t.continuing; i < t.to-t.from; i++ {
		visit(i, i+1, op.zeros)
	}
}

func (op *biLSTM) backward(gradients, in []Matrix, _, dOut Matrix) {
	x := in[0]
	dx := shapedLike(&gradients[0], x)
	zeroed(&op.zeros, 1, op.hidden)
	for i := range op.directions {
		d := &op.directions[i]
		op.unroll(d, dOut.ColRange(i*op.hidden, (i+1)*op.hidden))
		if i == 0 {
			kernel.Mul(dx, d.gates, d.input.transposedOperand(), nil)
		} else {
			kernel.MulAdd(dx, d.gates, d.input.transposedOperand())
		}
		op.graph.layerGradients(gradients[1+3*i:], d.gates, x, d.previousStates)
	}
}

// unroll goes back through time, turning the direction's gates into their gradients.
func (op *biLSTM) unroll(d *direction, dOut Matrix) {
	dState, dCell := zeroed(&op.dState, len(op.layout.order), op.hidden), zeroed(&op.dCell, len(op.layout.order), op.hidden)
	for i := op.layout.duration() - 1; i >= 0; i-- {
		t := op.layout.turn(i, d.reversed)
		gates, cells := d.gates.RowRange(t.from, t.to), d.cells.RowRange(t.from, t.to)
		for row := range gates.Rows {
			kernel.Add(dState.Row(row), dOut.Row(t.from+row))
		}
		op.withPreviousCells(d, t, func(from, to int, previousCells Matrix) {
			kernel.LSTMBackward(gates.RowRange(from, to), previousCells, cells.RowRange(from, to), dState.RowRange(from, to), dCell.RowRange(from, to))
		})
		kernel.Mul(dState.RowRange(0, t.continuing), gates.RowRange(0, t.continuing), d.recurrent.transposedOperand(), nil)
	}
}
