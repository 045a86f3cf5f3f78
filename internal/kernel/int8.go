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

// int8Steps returns the steps, of four levels each, that hold depth values.
// Without an instruction for dot products the assembly takes two at a time.
func int8Steps(depth int) int { return 2 * ceilDiv(depth, 8) }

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
	p.panels = panels{depth: b.Rows, cols: b.Cols, steps: int8Steps(b.Rows)}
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
	most := 4 // Without dot products, temporaries take the place of two rows.
	if active == pathAVX512VNNI || active == pathNEONDot {
		most = tileRows
	}
	aStride, stride := a.stride(), p.stride()
	for col, width := 0, blockCols(p.cols, p.steps); col < p.cols; col += width {
		b, cols := p.levels[col/panelCols*4*stride:], min(width, p.cols-col)
		for row, rows := 0, 0; row < c.Rows; row += rows {
			rows = nextTile(c.Rows-row, most)
			mulTileInt8(c.Data[row*c.Stride+col:], start.Data[row*start.Stride+col:], a.levels[4*row*aStride:], b,
				a.scales[row:], p.scales[col:], p.offsets[col:], c.Stride, start.Stride, aStride, stride, rows, cols, p.steps)
		}
	}
}

// In the twins below, conversions to float32 stop the compiler from fusing a
// multiplication with an addition, which would change the rounding.

// scalesOf returns the value of one level and its inverse for n values of x, stride apart.
func scalesOf(x []float32, n, stride int) (scale, inverse float32) {
	bits := math.Float32bits(smallestRange)
	for i := range n {
		bits = max(bits, math.Float32bits(x[i*stride])&math.MaxInt32)
	}
	top := math.Float32frombits(bits)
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
		var inverse float32
		scales[i], inverse = scalesOf(row, cols, 1)
		for j, x := range row {
			levels[j] = uint8(level(x, inverse) + zeroLevel)
		}
	}
}

func packPanelInt8Go(dst []int8, scales []float32, offsets []int32, src []float32, srcStride, rows, cols int) {
	for j := range cols {
		var inverse float32
		scales[j], inverse = scalesOf(src[j:], rows, srcStride)
		offsets[j] = 0
		for i := range rows {
			l := level(src[i*srcStride+j], inverse)
			dst[4*(i/4*panelCols+j)+i%4] = l
			offsets[j] -= zeroLevel * int32(l)
		}
	}
}

func mulTileInt8Go(c, start []float32, a []uint8, b []int8, aScales, bScales []float32, offsets []int32, cStride, startStride, aStride, panelStride, rows, cols, steps int) {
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
