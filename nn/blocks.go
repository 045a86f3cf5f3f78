package nn

import "github.com/stemma/stemma/internal/kernel"

// SumBlocks cuts each table into blocks of the given width, numbered row by row, and adds up chosen ones:
// row r of the result is the sum, over the tables t, of the blocks in bag r of bags[t].
// It is a layer whose input is a few items in fixed slots, given each item's product with the weights of each slot.
//
// choose, unless it is nil, is called first with the tables' values, and may fill the bags by them.
func (g *Graph) SumBlocks(width int, tables []*Value, bags []Bags, choose func(tables []Matrix)) *Value {
	return g.apply(sumBlocks{width, bags, choose}, width, tables...)
}

type sumBlocks struct {
	width  int
	bags   []Bags
	choose func([]Matrix)
}

func (op sumBlocks) block(table *Matrix, id int32) []float32 {
	return table.Data[int(id)*op.width:][:op.width]
}

func (op sumBlocks) forward(out *Matrix, in []Matrix) {
	if op.choose != nil {
		op.choose(in)
	}
	out.Resize(op.bags[0].Len(), op.width)
	for r := range out.Rows {
		sum := out.Row(r)
		clear(sum)
		for t := range in {
			for _, id := range op.bags[t].Bag(r) {
				kernel.Add(sum, op.block(&in[t], id))
			}
		}
	}
}

func (op sumBlocks) backward(gradients, in []Matrix, _, dOut Matrix) {
	for t, table := range in {
		zeroed(&gradients[t], table.Rows, table.Cols)
		for r := range dOut.Rows {
			for _, id := range op.bags[t].Bag(r) {
				kernel.Add(op.block(&gradients[t], id), dOut.Row(r))
			}
		}
	}
}
