package nn

import "github.com/stemma/stemma/internal/kernel"

// Add sums two values of one shape.
func (g *Graph) Add(x, y *Value) *Value { return g.apply(add{}, x.cols, x, y) }

type add struct{}

func (add) forward(out *Matrix, in []Matrix) {
	shapedLike(out, in[0])
	for i := range out.Rows {
		kernel.Sum(out.Row(i), in[0].Row(i), in[1].Row(i))
	}
}

// backward copies, because Gorgonia sums the gradients of a shared value in place.
func (add) backward(gradients, _ []Matrix, _, dOut Matrix) {
	for i := range gradients {
		copy(shapedLike(&gradients[i], dOut).Data, dOut.Data)
	}
}

// Concat sets values with equal numbers of rows side by side.
func (g *Graph) Concat(parts ...*Value) *Value {
	cols := 0
	for _, part := range parts {
		cols += part.cols
	}
	return g.apply(concat{cols}, cols, parts...)
}

type concat struct{ cols int }

func (op concat) forward(out *Matrix, in []Matrix) {
	out.Resize(in[0].Rows, op.cols)
	at := 0
	for _, part := range in {
		copyRows(out.ColRange(at, at+part.Cols), part)
		at += part.Cols
	}
}

func (concat) backward(gradients, in []Matrix, _, dOut Matrix) {
	at := 0
	for i, part := range in {
		copyRows(shapedLike(&gradients[i], part), dOut.ColRange(at, at+part.Cols))
		at += part.Cols
	}
}

// Columns returns columns from to to-1 of x.
func (g *Graph) Columns(x *Value, from, to int) *Value {
	return g.apply(columns{from, to}, to-from, x)
}

type columns struct{ from, to int }

func (op columns) forward(out *Matrix, in []Matrix) {
	out.Resize(in[0].Rows, op.to-op.from)
	copyRows(*out, in[0].ColRange(op.from, op.to))
}

func (op columns) backward(gradients, in []Matrix, _, dOut Matrix) {
	copyRows(zeroed(&gradients[0], in[0].Rows, in[0].Cols).ColRange(op.from, op.to), dOut)
}

// Gather returns the listed rows of x, in that order.
func (g *Graph) Gather(x *Value, rows *[]int32) *Value { return g.apply(gather{rows}, x.cols, x) }

type gather struct{ rows *[]int32 }

func (op gather) forward(out *Matrix, in []Matrix) {
	out.Resize(len(*op.rows), in[0].Cols)
	gatherRows(*out, in[0], *op.rows)
}

func gatherRows(dst, src Matrix, rows []int32) {
	for i, row := range rows {
		copy(dst.Row(i), src.Row(int(row)))
	}
}

func (op gather) backward(gradients, in []Matrix, _, dOut Matrix) {
	dx := zeroed(&gradients[0], in[0].Rows, in[0].Cols)
	for i, row := range *op.rows {
		kernel.Add(dx.Row(int(row)), dOut.Row(i))
	}
}
