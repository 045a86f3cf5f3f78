package main

import "math"

// The twins of these kernels have the same constants, and explain them.
const (
	largestLevel     = 63
	activationShift  = 6
	smallestRange    = 0x1p-50
	magnitudeBitMask = math.MaxInt32
)

var integers = []kernel{
	{name: "mulTileInt8", write: mulTileInt8, dots: true, signature: "(c, start []float32, a []uint8, b []int8, aScales, bScales []float32, offsets []int32, cStride, startStride, aStride, panelStride, rows, cols, steps int)"},
	{name: "quantizeRows", write: quantizeRows, signature: "(dst []uint8, scales, src []float32, dstStride, srcStride, rows, cols int)"},
	{name: "packPanelInt8", write: packPanelInt8, signature: "(dst []int8, scales []float32, offsets []int32, src []float32, srcStride, rows, cols int)"},
	{name: "peakInt8", write: func(w *writer) { peak(w, w.int8Tile()) }, dots: true, signature: "(count int)"},
}

func (w *writer) int8Tile() tile {
	if w.hasDot {
		return tile{rows: 6, sums: 24, steps: 1, multiply: w.dotBytes}
	}
	return tile{rows: 4, sums: w.registers / 2, steps: 2, multiply: w.dotBytes}
}

func mulTileInt8(w *writer) {
	t := w.int8Tile()
	w.tiles(t, func(rows int, b block, panel scalar) {
		padded, offsets := w.spans(block{index: b.index, vectors: b.vectors}), w.argument("offsets")
		sums := times(rows, func(int) []vector {
			return times(b.vectors, func(v int) vector { return padded[v].load(offsets) })
		})
		w.accumulate(t, sums, panel, w.byteStride("aStride"), nil)

		aScales, bScales := w.argument("aScales"), w.argument("bScales")
		colScales := times(b.vectors, func(v int) vector { return padded[v].load(bScales) })
		spans, nextStart, nextC := w.spans(b), w.rowPointers("start"), w.rowPointers("c")
		for i, row := range sums {
			start, c, rowScale := nextStart(), nextC(), w.broadcast(address{base: aScales, offset: 4 * i})
			for v, s := range spans {
				product := w.do(mul, w.do(mul, w.do(toFloat, row[v]), rowScale), colScales[v])
				s.store(c, w.do(add, product, s.load(start)))
			}
		}
	})
}

// scales turns the largest magnitude into the value of one level, which is NaN
// unless the magnitude is finite, and the levels in one unit.
func (w *writer) scales(top vector) (scale, inverse vector) {
	levels := w.constant(largestLevel)
	return w.do(add, w.do(div, top, levels), w.do(sub, top, top)), w.do(div, levels, top)
}

func quantizeRows(w *writer) {
	magnitude, zeroLevel, scales := w.bits(magnitudeBitMask), w.bits(1<<activationShift), w.argument("scales")
	w.eachRow([]string{"dst", "src"}, func(rows []scalar) {
		dst, src := rows[0], rows[1]
		// Magnitudes are ordered as integers too, and there NaN is the largest.
		tops := times(2, func(int) vector { return w.constant(smallestRange) })
		w.blocks(w.argument("cols"), len(tops), func(b block) {
			for i, s := range w.spans(b) {
				w.apply(maxInt, tops[i], tops[i], w.do(and, s.load(src), magnitude))
			}
		})
		scale, inverse := w.scales(w.reduce(maxInt, tops...))
		w.storeFirst(address{base: scales}, scale)
		w.advance(scales, 4)
		w.each(w.argument("cols"), func(s span) {
			level := w.do(toInt, w.do(mul, s.load(src), inverse))
			w.storeLowBytes(address{base: dst, index: s.index, scale: 1}, w.do(addInt, level, zeroLevel))
		})
	})
}

func packPanelInt8(w *writer) {
	magnitude, lowByte := w.bits(magnitudeBitMask), w.bits(0xFF)
	w.each(w.argument("cols"), func(s span) {
		top, src, stride := w.constant(smallestRange), w.argument("src"), w.argument("srcStride")
		w.countDown(w.argument("rows"), 1, func() {
			w.apply(maxInt, top, top, w.do(and, s.load(src), magnitude))
			w.compute(src, floats(src, stride))
		})
		scale, inverse := w.scales(top)
		s.whole().store(w.argument("scales"), scale)

		// Going back up the rows shifts each level into its byte. A step is stored
		// after each of its rows, and is complete the last time.
		levels, offset, dst, left := w.constant(0), w.constant(0), w.argument("dst"), w.argument("rows")
		w.negate(stride)
		w.countDown(left, 1, func() {
			w.compute(src, floats(src, stride))
			level := w.do(toInt, w.do(mul, s.load(src), inverse))
			w.apply(subInt, offset, offset, level)
			w.apply(or, levels, w.shiftLeft(levels, 8), w.do(and, level, lowByte))
			step := w.valueOf(address{base: left, offset: -1})
			w.shiftScalar(step, -2)
			w.shiftScalar(step, 4)
			s.whole().store(w.valueOf(floats(dst, step)), levels)
		})
		s.whole().store(w.argument("offsets"), w.shiftLeft(offset, activationShift))
	})
}
