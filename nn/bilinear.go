package nn

import "github.com/stemma/stemma/internal/kernel"

// Bilinear returns, for each row, (x·U_c + w_c)·y for every class c. The layer
// holds each class's U_c and w_c side by side, so its width is the number of classes times that of y.
func (g *Graph) Bilinear(layer Linear, x, y *Value) *Value {
	op := &bilinear{linear: linear{Linear: layer, x: x}, classes: layer.Weights.cols / y.cols}
	return g.apply(op, op.classes, x, g.param(layer.Weights), g.param(layer.Bias), y)
}

type bilinear struct {
	linear
	classes int
	// products holds x·U + w. It is wide, so prediction keeps only a few rows of it at a time.
	products Matrix
}

const bilinearRows = 24

func (op *bilinear) byClass(products []float32) Matrix {
	width := len(products) / op.classes
	return Matrix{Rows: op.classes, Cols: width, Stride: width, Data: products}
}

func (op *bilinear) forward(out *Matrix, in []Matrix) {
	x, y, g := in[0], in[3], op.x.graph
	out.Resize(x.Rows, op.classes)
	chunk := bilinearRows
	if g.Training() {
		chunk = x.Rows
	}
	for from := 0; from < x.Rows; from += chunk {
		rows := min(chunk, x.Rows-from)
		op.products.Resize(rows, op.Weights.cols)
		g.multiply(op.products, op.x, x, from, op.Weights, op.Bias)
		for i := range rows {
			kernel.Dots(out.Row(from+i), op.byClass(op.products.Row(i)), y.Row(from+i))
		}
	}
}

func (op *bilinear) backward(gradients, in []Matrix, _, dOut Matrix) {
	y := in[3]
	dy := zeroed(&gradients[3], y.Rows, y.Cols)
	// Each row of products is used up as its gradient is written over it.
	op.products.Resize(y.Rows, op.Weights.cols)
	for i := range y.Rows {
		byClass := op.byClass(op.products.Row(i))
		kernel.AddWeightedRows(dy.Row(i), byClass, dOut.Row(i))
		kernel.Outer(byClass, dOut.Row(i), y.Row(i))
	}
	op.linear.backward(gradients, in, Matrix{}, op.products)
}
