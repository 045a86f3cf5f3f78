package main

import "math"

// The twins of these kernels have the same constants, and explain them.
const (
	largestLevel     = 63
	activationShift  = 6
	runSteps         = 8
	largestRun       = 250
	smallestRange    = 0x1p-50
	magnitudeBitMask = math.MaxInt32
)

var integers = []kernel{
	{name: "mulTileInt8", write: mulTileInt8, dots: true, signature: "(c, start []float32, a []uint8, b []int8, aScales, bScales []float32, offsets, scratch []int32, cStride, startStride, aStride, panelStride, rows, cols, steps int)"},
	{name: "quantizeRows", write: quantizeRows, signature: "(dst []uint8, scales, src []float32, dstStride, srcStride, rows, cols int)"},
	{name: "packPanelInt8", write: packPanelInt8, signature: "(dst []int8, scales []float32, offsets []int32, src []float32, srcStride, rows, cols int)"},
	{name: "peakInt8", write: peakInt8, dots: true, signature: "(count int)"},
}

func peakInt8(w *writer) {
	if w.hasDot {
		peak(w, 1, w.dotBytes)
		return
	}
	peak(w, runSteps, func(sum, a, b vector) {
		var shorts []vector
		for range runSteps {
			shorts = w.shortDots(shorts, a, b)
		}
		w.addShorts(sum, shorts)
	})
}

// dotTotals adds a tile's products to the offsets of its columns, and returns a way to each of the totals.
func (w *writer) dotTotals(rows, vectors int, offset func(v int) vector, step step) func(row, v int) vector {
	sums := times(rows, func(int) []vector { return times(vectors, offset) })
	w.countDown(w.argument("steps"), 1, func() {
		step(func(row, v int, a, b vector) { w.dotBytes(sums[row][v], a, b) })
	})
	return func(row, v int) vector { return sums[row][v] }
}

// shortTotals does the same in 16-bit sums, which it adds to totals in memory after each run of steps.
func (w *writer) shortTotals(rows, vectors int, offset func(v int) vector, step step) func(row, v int) vector {
	scratch := w.argument("scratch")
	place := func(i int) address { return address{base: scratch, offset: 4 * w.width * i} }
	for v := range vectors {
		start := offset(v)
		for row := range rows {
			w.store(place(row*vectors+v), nil, start)
		}
	}
	left := w.argument("steps")
	w.countDown(left, 1, func() {
		shorts := make([][]vector, rows*vectors)
		multiply := func(row, v int, a, b vector) { shorts[row*vectors+v] = w.shortDots(shorts[row*vectors+v], a, b) }
		step(multiply)
		rest, whole := w.number(runSteps-1), w.newLabel("whole")
		w.jumpIf(left, atLeast, runSteps, whole)
		w.compute(rest, address{base: left, offset: -1})
		w.ctx.Label(whole)
		w.countDown(rest, 1, func() { step(multiply) })
		for i := range shorts {
			total := w.load(place(i), nil)
			w.addShorts(total, shorts[i])
			w.store(place(i), nil, total)
		}
		w.advance(left, 1-runSteps)
	})
	return func(row, v int) vector { return w.load(place(row*vectors+v), nil) }
}

func mulTileInt8(w *writer) {
	totals, t := w.dotTotals, w.fullTile()
	switch w.target {
	case avx2:
		totals, t.sums = w.shortTotals, 8 // which leaves a wide tile a register for its products
	case plainNEON:
		totals, t.rows = w.shortTotals, 3 // since a vector of sums takes two of shorts
	}
	w.tiles(t, func(rows int, b block, panel scalar) {
		padded, offsets := w.spans(block{index: b.index, vectors: b.vectors}), w.argument("offsets")
		step := w.steps(rows, b.vectors, panel, w.byteStride("aStride"), nil)
		total := totals(rows, b.vectors, func(v int) vector { return padded[v].load(offsets) }, step)

		aScales, bScales := w.argument("aScales"), w.argument("bScales")
		spans, nextStart, nextC := w.spans(b), w.rowPointers("start"), w.rowPointers("c")
		for row := range rows {
			start, c, rowScale := nextStart(), nextC(), w.broadcast(address{base: aScales, offset: 4 * row})
			for v, s := range spans {
				product := w.do(mul, w.do(mul, w.do(toFloat, total(row, v)), rowScale), padded[v].load(bScales))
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

// columnRange equals its twin on the "rows" of src, and moves src past them.
func (w *writer) columnRange(s span, src, stride scalar) vector {
	magnitude, top, left := w.bits(magnitudeBitMask), w.constant(smallestRange), w.argument("rows")
	w.countDown(left, 1, func() {
		sums, magnitudes, end := w.zeros(2*w.width), w.zeros(2*w.width), w.newLabel("end")
		w.countDown(w.number(runSteps), 1, func() {
			for i := range 4 {
				w.jumpIf(left, atMost, 0, end)
				x := s.load(src)
				size := w.do(and, x, magnitude)
				w.apply(maxInt, top, top, size)
				w.apply(add, sums[i/2], sums[i/2], x)
				w.apply(add, magnitudes[i/2], magnitudes[i/2], size)
				w.compute(src, floats(src, stride))
				w.advance(left, -1)
			}
		})
		w.ctx.Label(end)
		for half, sum := range sums {
			run := w.do(mul, w.do(add, magnitudes[half], w.do(and, sum, magnitude)), w.constant(largestLevel/2.0/largestRun))
			w.apply(maxInt, top, top, w.do(and, run, magnitude))
		}
		w.advance(left, 1) // for countDown to take off
	})
	return top
}

func packPanelInt8(w *writer) {
	lowByte := w.bits(0xFF)
	w.each(w.argument("cols"), func(s span) {
		src, stride := w.argument("src"), w.argument("srcStride")
		scale, inverse := w.scales(w.columnRange(s, src, stride))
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
