package nn

import (
	"math"
	"testing"
)

func TestSumBlocksGradients(t *testing.T) {
	b, bags := newBench(Training), make([]Bags, 2)
	choose := func(tables []Matrix) {
		bags[0].Reset()
		bags[1].Reset()
		for _, ids := range [][]int32{{0, 5, 5}, {}, {int32(3*tables[0].Rows - 1)}} {
			bags[0].Close(ids...)
			bags[1].Close(int32(len(ids)))
		}
	}
	sums := b.SumBlocks(4, []*Value{b.matrix("x", 3, 12), b.matrix("y", 2, 8)}, bags, choose)
	checkGradients(t, b.Loss(sums, 1, weighted))
}

// Summing the blocks of each item's products equals one layer over the items side by side.
func TestSumBlocksIsALayerOverConcatenatedItems(t *testing.T) {
	const slots, in, width = 3, 5, 4
	b, bags, chosen := newBench(Float32), make([]Bags, 1), [slots]int32{2, 0, 2}
	items, layer := b.matrix("items", 4, in), NewLinear(b.params, in, slots*width)
	for slot, item := range chosen {
		bags[0].Add(item*slots + int32(slot))
	}
	bags[0].Close()
	for unit, got := range b.SumBlocks(width, []*Value{b.Linear(layer, items)}, bags, nil).Eval().Data {
		var want float32
		for slot, item := range chosen {
			for i, x := range items.Eval().Row(int(item)) {
				want += x * layer.Weights.Values().Row(i)[slot*width+unit]
			}
		}
		if math.Abs(float64(got-want)) > 1e-5 {
			t.Errorf("unit %d: got %g, want %g", unit, got, want)
		}
	}
}
