package kernel

import "math"

// Both operands of an integer product are rounded to levels from -63 to 63. The
// x86 instructions want one unsigned operand, so activations are stored plus
// zeroLevel, and each column's sum starts at an offset that takes this out again.
const (
	largestLevel = 63
	zeroLevel    = 64

	// smallestRange keeps the product of two scales from being denormal.
	smallestRange = 0x1p-50
)

// A step is four levels. Without an instruction for dot products, the assembly sums the first two and the last
// two products of each step in 16 bits, over a run of steps. So in such a half of a run, a column's levels of
// one sign may come to largestRun before they are rounded: with the rounding 258, which times 127 still fits.
const (
	runSteps   = 8
	largestRun = 250
)

// PackedInt8 is the right operand of an integer product. The zero value is an empty matrix.
type PackedInt8 struct {
	panels
	levels  []int8
	scales  []float32
	offsets []int32
	zeros   []float32 // the bias of a product that has none
}

// Pack stores b in 7 bits, with one scale a column.
func (p *PackedInt8) Pack(b Matrix) {
	require(b.valid())
	p.panels = panels{depth: b.Rows, cols: b.Cols, steps: ceilDiv(b.Rows, 4)}
	size := 4 * p.stride()
	p.levels = resized(p.levels, p.count()*size)
	p.scales = resized(p.scales, p.count()*panelCols)
	p.offsets = resized(p.offsets, p.count()*panelCols)
	p.zeros = resized(p.zeros, b.Cols) // never written
	for col := 0; col < b.Cols && b.Rows > 0; col += panelCols {
		panel := p.levels[col/panelCols*size:][:size]
		clear(panel[b.Rows/4*4*panelCols:])
		packPanelInt8(panel, p.scales[col:], p.offsets[col:], b.Data[col:], b.Stride, b.Rows, min(panelCols, b.Cols-col))
	}
}

// Quantized is the left operand of an integer product. The zero value is an empty matrix.
type Quantized struct {
	cols   int
	levels []uint8
	scales []float32
}

// stride is the distance between rows in steps. Rows are padded to whole vectors.
func (q *Quantized) stride() int { return 4 * ceilDiv(q.cols, 16) }

// Quantize stores a in 7 bits, with one scale a row, and reuses q's storage.
// A row with a value that is not finite gives a row of NaN in products.
func (q *Quantized) Quantize(a Matrix) {
	require(a.valid())
	q.cols = a.Cols
	q.levels = resized(q.levels, 4*a.Rows*q.stride())
	q.scales = resized(q.scales, a.Rows)
	if a.Cols > 0 {
		quantizeRows(q.levels, q.scales, a.Data, q.stride(), a.Stride, a.Rows, a.Cols)
	}
}

// RowRange returns a view of the rows from from up to, but not including, to.
func (q *Quantized) RowRange(from, to int) Quantized {
	return Quantized{q.cols, q.levels[4*from*q.stride() : 4*to*q.stride()], q.scales[from:to]}
}

// MulInt8 sets c = a·b + bias. The bias may be nil. Every path gives the same bits.
func MulInt8(c Matrix, a *Quantized, b *PackedInt8, bias []float32) {
	b.multiply(c, biasRows(c, bias, b.zeros), a)
}

// MulAddInt8 adds a·b to c. Every path gives the same bits.
func MulAddInt8(c Matrix, a *Quantized, b *PackedInt8) { b.multiply(c, c, a) }

func (p *PackedInt8) multiply(c, start Matrix, a *Quantized) {
	require(len(a.scales) == c.Rows && a.cols == p.depth)
	if !p.hasWork(c, start) {
		return
	}
	most := tileRows
	if active == pathNEON {
		most /= 2 // its sums take two registers each
	}
	var scratch [tileRows * panelCols]int32
	aStride, stride := a.stride(), p.stride()
	for col, width := 0, blockCols(p.cols, p.steps); col < p.cols; col += width {
		b, cols := p.levels[col/panelCols*4*stride:], min(width, p.cols-col)
		for row, rows := 0, 0; row < c.Rows; row += rows {
			rows = nextTile(c.Rows-row, most)
			mulTileInt8(c.Data[row*c.Stride+col:], start.Data[row*start.Stride+col:], a.levels[4*row*aStride:], b,
				a.scales[row:], p.scales[col:], p.offsets[col:], scratch[:], c.Stride, start.Stride, aStride, stride, rows, cols, p.steps)
		}
	}
}

// In the twins below, conversions to float32 stop the compiler from fusing a
// multiplication with an addition, which would change the rounding.

// largest returns the greatest magnitude, where that of NaN is above all.
func largest(x, y float32) float32 {
	return math.Float32frombits(max(math.Float32bits(x)&math.MaxInt32, math.Float32bits(y)&math.MaxInt32))
}

// columnRange returns what largestLevel must stand for in n weights, stride apart.
// That is their greatest magnitude, or more where a run would pass largestRun.
func columnRange(x []float32, n, stride int) float32 {
	top := float32(smallestRange)
	for from := 0; from < n; from += 4 * runSteps {
		var sums, magnitudes [2]float32
		for i := from; i < min(n, from+4*runSteps); i++ {
			top = largest(top, x[i*stride])
			sums[i%4/2] += x[i*stride]
			magnitudes[i%4/2] += largest(0, x[i*stride])
		}
		for half, sum := range sums {
			// The weights of the heavier sign come to half of this.
			top = largest(top, (magnitudes[half]+largest(0, sum))*(largestLevel/2.0/largestRun))
		}
	}
	return top
}

// scalesOf returns the value of one level and its inverse, if largestLevel stands for top.
func scalesOf(top float32) (scale, inverse float32) {
	if !(top <= math.MaxFloat32) {
		return float32(math.NaN()), 0
	}
	return top / largestLevel, largestLevel / top
}

// level rounds x·inverse to the nearest integer, ties to even.
func level(x, inverse float32) int8 { return int8(math.Float32bits(float32(x*inverse) + 0x1.8p23)) }

func quantizeRowsGo(dst []uint8, scales, src []float32, dstStride, srcStride, rows, cols int) {
	for i := range rows {
		row, levels := src[i*srcStride:][:cols], dst[4*i*dstStride:][:cols]
		top := float32(smallestRange)
		for _, x := range row {
			top = largest(top, x)
		}
		var inverse float32
		scales[i], inverse = scalesOf(top)
		for j, x := range row {
			levels[j] = uint8(level(x, inverse) + zeroLevel)
		}
	}
}

func packPanelInt8Go(dst []int8, scales []float32, offsets []int32, src []float32, srcStride, rows, cols int) {
	for j := range cols {
		var inverse float32
		scales[j], inverse = scalesOf(columnRange(src[j:], rows, srcStride))
		offsets[j] = 0
		for i := range rows {
			l := level(src[i*srcStride+j], inverse)
			dst[4*(i/4*panelCols+j)+i%4] = l
			offsets[j] -= zeroLevel * int32(l)
		}
	}
}

func mulTileInt8Go(c, start []float32, a []uint8, b []int8, aScales, bScales []float32, offsets, _ []int32, cStride, startStride, aStride, panelStride, rows, cols, steps int) {
	for col := 0; col < cols; col += panelCols {
		panel := b[col/panelCols*4*panelStride:]
		for row := range rows {
			sums := [panelCols]int32(offsets[col:])
			for step := range steps {
				x, y := a[4*(row*aStride+step):][:4], (*[4 * panelCols]int8)(panel[4*panelCols*step:])
				x0, x1, x2, x3 := int32(x[0]), int32(x[1]), int32(x[2]), int32(x[3])
				for j := range panelCols {
					sums[j] += x0*int32(y[4*j]) + x1*int32(y[4*j+1]) + x2*int32(y[4*j+2]) + x3*int32(y[4*j+3])
				}
			}
			for j, sum := range sums[:min(panelCols, cols-col)] {
				c[row*cStride+col+j] = float32(float32(sum)*aScales[row]*bScales[col+j]) + start[row*startStride+col+j]
			}
		}
	}
}
