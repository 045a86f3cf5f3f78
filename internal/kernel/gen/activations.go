package main

import (
	"math"
	"slices"
)

var activations = []kernel{
	{name: "lstmForward", write: lstmForward, signature: "(gates, previous, cell, hidden []float32, gatesStride, previousStride, cellStride, hiddenStride, rows, cols int)"},
	{name: "lstmBackward", write: lstmBackward, signature: "(gates, previous, cell, dHidden, dCell []float32, gatesStride, previousStride, cellStride, dHiddenStride, dCellStride, rows, cols int)"},
	{name: "softmax", write: softmax, signature: "(dst, x []float32) (top, sum float32)"},
}

// An exponential holds the constants for e^-x = 2ⁿ·2ʳ, with n whole and |r| ≤ ½.
// 2ʳ is (a + r² + b·r) / (a + r² − b·r) to a relative error of 5e-7. Sigmoid and
// tanh are fractions in e^-x, so one division serves them and this fraction both.
type exponential struct {
	w                                    *writer
	low, high, minusLog2E, rounder, a, b vector
}

// newExponential returns an exponential that clamps its argument to ±limit.
func newExponential(w *writer, limit float32) exponential {
	return exponential{
		w: w, low: w.constant(-limit), high: w.constant(limit), minusLog2E: w.constant(-math.Log2E),
		rounder: w.constant(0x1.8p23), a: w.constant(25.0384278), b: w.constant(8.6776057),
	}
}

// ofMinus returns e^-x as a fraction.
func (e exponential) ofMinus(x group) (numerator, denominator group) {
	w := e.w
	all := func(v vector) group { return slices.Repeat(group{v}, len(x)) }
	x = w.doAll(minimum, all(e.high), w.doAll(maximum, all(e.low), x))
	n := w.mulAddAll(x, all(e.minusLog2E), w.copyAll(all(e.rounder))) // The sum has n in its low bits.
	r := w.mulAddAll(x, all(e.minusLog2E), w.doAll(sub, all(e.rounder), n))
	n = times(len(n), func(i int) vector { return w.shiftLeft(n[i], 23) })
	odd, even := w.doAll(mul, r, all(e.b)), w.mulAddAll(r, r, w.copyAll(all(e.a)))
	return w.doAll(addInt, w.doAll(add, even, odd), n), w.doAll(sub, even, odd)
}

func (e exponential) sigmoid(x group) group {
	p, q := e.ofMinus(x)
	return e.w.doAll(div, q, e.w.doAll(add, q, p))
}

func (e exponential) tanh(x group) group {
	p, q := e.ofMinus(e.w.doAll(add, x, x))
	return e.w.doAll(div, e.w.doAll(sub, q, p), e.w.doAll(add, q, p))
}

// saturation is where the sigmoid is within 3e-9 of its limits.
const saturation = 20

// gatesOf returns pointers to the four quarters of a row of gates.
func (w *writer) gatesOf(row scalar) (input, forget, output, candidate scalar) {
	cols := w.argument("cols")
	forget = w.valueOf(floats(row, cols))
	output = w.valueOf(floats(forget, cols))
	return row, forget, output, w.valueOf(floats(output, cols))
}

// lstmForward makes several passes over a row: short chains of dependent
// instructions overlap far better than one long one.
func lstmForward(w *writer) {
	e := newExponential(w, saturation)
	w.eachRow([]string{"gates", "previous", "cell", "hidden"}, func(rows []scalar) {
		previous, cell, hidden := rows[1], rows[2], rows[3]
		input, forget, output, candidate := w.gatesOf(rows[0])
		cols := w.argument("cols")
		w.eachGroup(w.valueOf(address{base: cols, index: cols, scale: 2}), func(s spanGroup) { s.store(input, e.sigmoid(s.load(input))) })
		w.eachGroup(w.argument("cols"), func(s spanGroup) {
			g := e.tanh(s.load(candidate))
			c := w.mulAddAll(s.load(input), g, w.doAll(mul, s.load(forget), s.load(previous)))
			s.store(candidate, g)
			s.store(cell, c)
		})
		w.eachGroup(w.argument("cols"), func(s spanGroup) { s.store(hidden, w.doAll(mul, e.tanh(s.load(cell)), s.load(output))) })
	})
}

func lstmBackward(w *writer) {
	e := newExponential(w, saturation)
	tanhSlope := func(y vector) vector {
		slope := w.constant(1)
		w.apply(mulSub, slope, y, y)
		return slope
	}
	sigmoidSlope := func(y vector) vector {
		slope := w.copyOf(y)
		w.apply(mulSub, slope, y, y)
		return slope
	}
	w.eachRow([]string{"gates", "previous", "cell", "dHidden", "dCell"}, func(rows []scalar) {
		previous, cell, dHidden, dCell := rows[1], rows[2], rows[3], rows[4]
		input, forget, output, candidate := w.gatesOf(rows[0])
		w.each(w.argument("cols"), func(s span) {
			t, o, dh, dc := e.tanh(group{s.load(cell)})[0], s.load(output), s.load(dHidden), s.load(dCell)
			w.apply(mulAdd, dc, w.do(mul, dh, o), tanhSlope(t))
			dOutput := w.do(mul, w.do(mul, dh, sigmoidSlope(o)), t)
			i, f, g := s.load(input), s.load(forget), s.load(candidate)
			dForget := w.do(mul, w.do(mul, s.load(previous), sigmoidSlope(f)), dc)
			s.store(output, dOutput)
			s.store(forget, dForget)
			s.store(dCell, w.do(mul, f, dc))
			s.store(input, w.do(mul, w.do(mul, g, sigmoidSlope(i)), dc))
			s.store(candidate, w.do(mul, w.do(mul, i, tanhSlope(g)), dc))
		})
	})
}

func softmax(w *writer) {
	const flushBelow = 60
	dst, x := w.argument("dst"), w.argument("x")
	nothing, top := w.constant(float32(math.Inf(-1))), w.constant(-math.MaxFloat32)
	w.each(w.length("x"), func(s span) { w.apply(maximum, top, top, s.loadOr(x, nothing)) })
	top = w.reduce(maximum, top)
	w.result("top", top)

	e := newExponential(w, flushBelow)
	sum := w.sum(w.length("x"), sumLanes, func(s span, sum vector) {
		gap := w.do(sub, top, s.loadOr(x, nothing))
		p, q := e.ofMinus(group{gap})
		y := w.ifLess(e.high, gap, w.constant(0), w.do(div, p[0], q[0]))
		s.store(dst, y)
		w.apply(add, sum, sum, y)
	})
	w.result("sum", sum)

	one := w.constant(1)
	inverse := w.do(div, one, w.do(maximum, one, sum))
	w.each(w.length("x"), func(s span) { s.store(dst, w.do(mul, s.load(dst), inverse)) })
}
