package nn

import "github.com/stemma/stemma/internal/kernel"

// DistanceClasses is the number of classes that Pairs sorts signed distances into.
const DistanceClasses = 32

// distanceClasses maps a distance to its class: exact up to 8, then ever coarser.
var distanceClasses = func() (classes [64]uint8) {
	limits := []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 13, 17, 23, 31, 45, len(classes)}
	class := 0
	for distance := range classes {
		if distance > limits[class] {
			class++
		}
		classes[distance] = uint8(class)
	}
	return classes
}()

// distanceClass returns the class of the arc to i from j, where j = 0 is the root.
func distanceClass(i, j int) uint8 {
	switch {
	case j == 0:
		return DistanceClasses / 2
	case j < i:
		return DistanceClasses/2 + distanceClasses[min(i-j, len(distanceClasses)-1)]
	}
	return distanceClasses[min(j-i, len(distanceClasses)-1)]
}

// Pairs scores every pair of rows within each sequence, where sequence s has rows starts[s] to starts[s+1]-1:
//
//	score[i][j] = left[i]·right[j] + byDistance[i][class of j-i]
//
// The result is one column that holds each sequence's square of scores in turn.
func (g *Graph) Pairs(left, right, byDistance *Value, starts *[]int32) *Value {
	return g.apply(&pairs{starts: starts}, 1, left, right, byDistance)
}

type pairs struct {
	starts *[]int32
	packed kernel.Packed
}

// squares calls visit with each sequence's rows and its square within scores.
func (op *pairs) squares(scores Matrix, visit func(from, to int, square Matrix)) {
	starts, rest := *op.starts, scores.Data
	for s := range len(starts) - 1 {
		n := int(starts[s+1] - starts[s])
		visit(int(starts[s]), int(starts[s+1]), Matrix{Rows: n, Cols: n, Stride: n, Data: rest[:n*n]})
		rest = rest[n*n:]
	}
}

func (op *pairs) forward(out *Matrix, in []Matrix) {
	starts, size := *op.starts, 0
	for s := range len(starts) - 1 {
		n := int(starts[s+1] - starts[s])
		size += n * n
	}
	out.Resize(size, 1)
	op.squares(*out, func(from, to int, square Matrix) {
		op.packed.PackTransposed(in[1].RowRange(from, to))
		kernel.Mul(square, in[0].RowRange(from, to), &op.packed, nil)
		for i := range square.Rows {
			row, byDistance := square.Row(i), in[2].Row(from+i)
			for j := range row {
				row[j] += byDistance[distanceClass(i, j)]
			}
		}
	})
}

func (op *pairs) backward(gradients, in []Matrix, _, dOut Matrix) {
	dLeft, dRight := shapedLike(&gradients[0], in[0]), shapedLike(&gradients[1], in[1])
	dByDistance := zeroed(&gradients[2], in[2].Rows, in[2].Cols)
	op.squares(dOut, func(from, to int, square Matrix) {
		op.packed.Pack(in[1].RowRange(from, to))
		kernel.Mul(dLeft.RowRange(from, to), square, &op.packed, nil)
		op.packed.Pack(in[0].RowRange(from, to))
		kernel.MulTransposed(dRight.RowRange(from, to), square, &op.packed)
		for i := range square.Rows {
			byDistance := dByDistance.Row(from + i)
			for j, gradient := range square.Row(i) {
				byDistance[distanceClass(i, j)] += gradient
			}
		}
	})
}
