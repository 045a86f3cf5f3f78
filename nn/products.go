package nn

import "github.com/stemma/stemma/internal/kernel"

// products holds the operands of a graph's matrix products. All layers share it, since they run one at a time.
type products struct {
	// whole is the value source in 8 bits. It is kept, because several layers often read one value in turn.
	whole  kernel.Quantized
	source *Value
	part   kernel.Quantized
	packed kernel.Packed
}

// multiply sets c to a·w + bias at the graph's precision, for the rows of a from first on. a is the matrix of source.
func (g *Graph) multiply(c Matrix, source *Value, a Matrix, first int, w, bias *Param) {
	if g.mode != Int8 {
		kernel.Mul(c, a.RowRange(first, first+c.Rows), w.operand(), bias.Values().Data)
		return
	}
	p := &g.products
	if p.source != source {
		p.whole.Quantize(a)
		p.source = source
	}
	rows := p.whole.RowRange(first, first+c.Rows)
	kernel.MulInt8(c, &rows, w.int8Operand(), bias.Values().Data)
}

// multiplyAdd adds a·w to c, at the graph's precision.
func (g *Graph) multiplyAdd(c, a Matrix, w *Param) {
	if g.mode != Int8 {
		kernel.MulAdd(c, a, w.operand())
		return
	}
	g.products.part.Quantize(a)
	kernel.MulAddInt8(c, &g.products.part, w.int8Operand())
}

// A block of this size is still in the L2 cache when it is multiplied, along with as many rows of the inputs.
const (
	gradientRows = 256
	gradientCols = 128
)

// layerGradients differentiates the sum of inputs[i]·weights[i] and a bias. It sets
// gradients to those of the weights and then the bias, and packs dOut once for all of them.
func (g *Graph) layerGradients(gradients []Matrix, dOut Matrix, inputs ...Matrix) {
	dBias, packed := zeroed(&gradients[len(inputs)], 1, dOut.Cols), &g.products.packed
	for i, x := range inputs {
		gradients[i].Resize(x.Cols, dOut.Cols)
	}
	blocks := 1 + dOut.Rows/gradientRows
	for b := range blocks {
		from, to := b*dOut.Rows/blocks, (b+1)*dOut.Rows/blocks
		multiply := kernel.MulAddTransposed
		if b == 0 {
			multiply = kernel.MulTransposed
		}
		for row := from; row < to; row++ {
			kernel.Add(dBias.Data, dOut.Row(row))
		}
		for left := 0; left < dOut.Cols; left += gradientCols {
			right := min(left+gradientCols, dOut.Cols)
			packed.Pack(dOut.RowRange(from, to).ColRange(left, right))
			for i, x := range inputs {
				multiply(gradients[i].ColRange(left, right), x.RowRange(from, to), packed)
			}
		}
	}
}
