// Package nn holds parameters, layers, losses and the optimizer.
//
// A model describes its computation once, as a Graph of coarse operations. To
// train, Compile turns that into a Gorgonia graph, which Grad differentiates and
// a tape machine runs. To parse, Value.Eval runs the same operations' forward
// halves. A graph is built once for each goroutine and reused for every batch:
// operations read the batch through the pointers that they were built with.
package nn

import (
	"github.com/stemma/stemma/internal/kernel"
)

// Matrix is a row-major float32 matrix.
type Matrix = kernel.Matrix

// A Mode says what a graph is for.
type Mode int

const (
	// Int8 predicts with 8-bit matrix products.
	Int8 Mode = iota
	// Float32 predicts with float32 products.
	Float32
	// Training applies dropout and keeps what the backward pass needs.
	Training
)

// A Graph is one goroutine's copy of a computation, with its buffers.
type Graph struct {
	mode   Mode
	pass   int
	seed   uint64
	values int
	params map[*Param]*Value
	// spare holds, by width, the buffers of values that nothing will read again in this pass.
	spare    map[int][]Matrix
	lstm     lstmScratch
	products products
}

// NewGraph returns an empty graph.
func NewGraph(mode Mode) *Graph {
	return &Graph{mode: mode, pass: 1, params: map[*Param]*Value{}, spare: map[int][]Matrix{}}
}

// Training reports whether the graph is for training.
func (g *Graph) Training() bool { return g.mode == Training }

// Reset marks every value as out of date. Call it when the batch has changed.
func (g *Graph) Reset() { g.pass++ }

// An operation is one kind of node.
type operation interface {
	// forward resizes out and fills it.
	forward(out *Matrix, in []Matrix)
	// backward resizes and fills the gradient of each input. It changes nothing else that it is given.
	backward(gradients, in []Matrix, out, dOut Matrix)
}

// A Value is a matrix in a graph, with a fixed number of columns and as many rows as the batch gives it.
type Value struct {
	graph  *Graph
	serial int
	cols   int
	op     operation // nil for a parameter
	param  *Param
	inputs []*Value
	// trained says that a gradient flows through the value to some parameter.
	trained bool
	// touched lists the rows of a table that its gradient is for.
	touched *[]int32

	in   []Matrix
	out  Matrix
	pass int
	// Of a value's readers, unread have not yet run in this pass. A kept value has been handed to a caller.
	readers, unread int
	kept            bool
}

// Cols returns the width of the value.
func (v *Value) Cols() int { return v.cols }

func (v *Value) forward() {
	if v.graph.products.source == v {
		v.graph.products.source = nil
	}
	v.op.forward(&v.out, v.in)
}

func (g *Graph) apply(op operation, cols int, inputs ...*Value) *Value {
	g.values++
	v := &Value{graph: g, serial: g.values, cols: cols, op: op, inputs: inputs, in: make([]Matrix, len(inputs))}
	for _, input := range inputs {
		v.trained = v.trained || input.trained
		input.readers++
	}
	return v
}

func (g *Graph) param(p *Param) *Value {
	if g.params[p] == nil {
		v := g.apply(nil, p.cols)
		v.param, v.trained = p, p.kind != frozen
		g.params[p] = v
	}
	return g.params[p]
}

// Input returns a value that is whatever m holds when the graph runs. It has no gradient.
func (g *Graph) Input(m *Matrix, cols int) *Value {
	return g.apply(input{m}, cols)
}

type input struct{ source *Matrix }

func (op input) forward(out *Matrix, _ []Matrix)  { *out = *op.source }
func (input) backward(_, _ []Matrix, _, _ Matrix) {}

// zeroed resizes m and clears it.
func zeroed(m *Matrix, rows, cols int) Matrix {
	m.Resize(rows, cols)
	clear(m.Data)
	return *m
}

// shapedLike resizes m to the shape of another matrix.
func shapedLike(m *Matrix, other Matrix) Matrix {
	m.Resize(other.Rows, other.Cols)
	return *m
}

func copyRows(dst, src Matrix) {
	for i := range src.Rows {
		copy(dst.Row(i), src.Row(i))
	}
}
