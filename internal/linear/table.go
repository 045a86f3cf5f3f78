package linear

import (
	"encoding/binary"
	"math"

	"github.com/stemma/stemma/internal/kernel"
	"github.com/stemma/stemma/nn"
)

// rowWidth makes a stored row the size of a cache line. All that a feature says of actions or arcs lies in one row.
const rowWidth = 64

// A table is a power of two of weights, as floats or as a model file stores them.
//
// A feature's weight in a lane is at feature XOR lane, so in the same row. Its weights
// for the labels are the whole of that row, and of as many of the next as they need.
type table struct {
	mask   uint32
	floats []float32
	bytes  []int8
	scales []byte
}

func floatTable(values []float32) *table {
	return &table{mask: uint32(len(values) - 1), floats: values}
}

func tableOf(param *nn.Param) *table {
	if bytes, scales := param.Stored(); bytes != nil {
		return &table{mask: uint32(len(bytes) - 1), bytes: bytes, scales: scales}
	}
	return floatTable(param.Values().Data)
}

func scaleAt(scales []byte, index uint32) float32 {
	at := int(index / rowWidth * 4)
	return math.Float32frombits(binary.LittleEndian.Uint32(scales[at : at+4]))
}

// sumFour returns the features' total weight in each of the first four lanes.
func (t *table) sumFour(features []feature) [4]float32 {
	var a, b, c, d float32
	mask, floats, bytes, scales := t.mask, t.floats, t.bytes, t.scales
	if bytes == nil {
		for _, f := range features {
			f &= mask
			a, b, c, d = a+floats[f], b+floats[f^1], c+floats[f^2], d+floats[f^3]
		}
		return [4]float32{a, b, c, d}
	}
	for _, f := range features {
		f &= mask
		scale := scaleAt(scales, f)
		a, b = a+float32(scale*float32(bytes[f])), b+float32(scale*float32(bytes[f^1]))
		c, d = c+float32(scale*float32(bytes[f^2])), d+float32(scale*float32(bytes[f^3]))
	}
	return [4]float32{a, b, c, d}
}

// sumTwo returns the features' total weight in two lanes together.
func (t *table) sumTwo(features []feature, first, second uint32) (sum float32) {
	mask, floats, bytes, scales := t.mask, t.floats, t.bytes, t.scales
	if bytes == nil {
		for _, f := range features {
			f &= mask
			sum += floats[f^first] + floats[f^second]
		}
		return sum
	}
	for _, f := range features {
		f &= mask
		sum += float32(scaleAt(scales, f) * float32(int32(bytes[f^first])+int32(bytes[f^second])))
	}
	return sum
}

// labelIndex returns the place of a feature's weight for a label, before the table's mask.
func labelIndex(f feature, label int) uint32 { return f&^(rowWidth-1) + uint32(label) }

// newLabelScores returns room for sumLabels, which works in whole rows.
func newLabelScores(labels int) []float32 {
	return make([]float32, labels, (labels+rowWidth-1)/rowWidth*rowWidth)
}

// sumLabels sets scores, which came from newLabelScores, to the features' total weight for each label.
func (t *table) sumLabels(scores []float32, features []feature) {
	for first := 0; first < len(scores); first += rowWidth {
		sums := scores[first : first+rowWidth]
		clear(sums)
		for _, f := range features {
			if at := labelIndex(f, first) & t.mask; t.bytes == nil {
				kernel.Add(sums, t.floats[at:at+rowWidth])
			} else {
				kernel.AddInt8(sums, t.bytes[at:at+rowWidth], scaleAt(t.scales, at))
			}
		}
	}
}
