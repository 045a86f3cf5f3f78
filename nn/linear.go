package nn

import (
	"math"

	"github.com/stemma/stemma/internal/kernel"
)

// Linear is the layer x·Weights + Bias.
type Linear struct {
	Weights, Bias *Param
}

// NewLinear returns a layer whose weights start at random.
func NewLinear(p *Params, in, out int) Linear {
	return newLinear(p, in, out, 1/math.Sqrt(3*float64(in)))
}

// NewZeroLinear returns a layer that starts at zero, as scorers do.
func NewZeroLinear(p *Params, in, out int) Linear {
	return newLinear(p, in, out, 0)
}

func newLinear(p *Params, in, out int, deviation float64) Linear {
	return Linear{p.Weights("weights", in, out, deviation), p.Weights("bias", 1, out, 0)}
}

// Linear applies the layer to each row of x.
func (g *Graph) Linear(layer Linear, x *Value) *Value {
	return g.apply(&linear{Linear: layer, x: x}, layer.Weights.cols, x, g.param(layer.Weights), g.param(layer.Bias))
}

type linear struct {
	Linear
	x *Value
}

func (op *linear) forward(out *Matrix, in []Matrix) {
	out.Resize(in[0].Rows, op.Weights.cols)
	op.x.graph.multiply(*out, op.x, in[0], 0, op.Weights, op.Bias)
}

func (op *linear) backward(gradients, in []Matrix, _, dOut Matrix) {
	if op.x.trained {
		kernel.Mul(shapedLike(&gradients[0], in[0]), dOut, op.Weights.transposedOperand(), nil)
	}
	op.x.graph.layerGradients(gradients[1:], dOut, in[0])
}
