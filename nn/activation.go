package nn

import "github.com/stemma/stemma/internal/kernel"

// LeakyReLU is max(x, x/10).
func (g *Graph) LeakyReLU(x *Value) *Value { return g.apply(leakyReLU{}, x.cols, x) }

type leakyReLU struct{}

func (leakyReLU) forward(out *Matrix, in []Matrix) {
	kernel.LeakyReLU(shapedLike(out, in[0]).Data, in[0].Data)
}

func (leakyReLU) backward(gradients, _ []Matrix, out, dOut Matrix) {
	kernel.LeakyReLUBackward(shapedLike(&gradients[0], out).Data, dOut.Data, out.Data)
}

// Cube is x³.
func (g *Graph) Cube(x *Value) *Value { return g.apply(cube{}, x.cols, x) }

type cube struct{}

func (cube) forward(out *Matrix, in []Matrix) {
	kernel.Cube(shapedLike(out, in[0]).Data, in[0].Data)
}

func (cube) backward(gradients, in []Matrix, out, dOut Matrix) {
	kernel.CubeBackward(shapedLike(&gradients[0], out).Data, dOut.Data, in[0].Data)
}
