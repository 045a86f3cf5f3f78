package main

import "math"

const leak = 0.1

var vectors = []kernel{
	{name: "add", signature: "(dst, x, y []float32)", write: func(w *writer) {
		w.elementwise(func(v []vector) vector { return w.do(add, v[0], v[1]) }, "x", "y")
	}},
	{name: "addScaled", signature: "(dst, x []float32, s float32)", write: func(w *writer) {
		s := w.floatArgument("s")
		w.elementwise(func(v []vector) vector {
			w.apply(mulAdd, v[0], v[1], s)
			return v[0]
		}, "dst", "x")
	}},
	{name: "scale", signature: "(dst, x []float32, s float32)", write: func(w *writer) {
		s := w.floatArgument("s")
		w.elementwise(func(v []vector) vector { return w.do(mul, v[0], s) }, "x")
	}},
	{name: "multiply", signature: "(dst, x, y []float32)", write: func(w *writer) {
		w.elementwise(func(v []vector) vector { return w.do(mul, v[0], v[1]) }, "x", "y")
	}},
	{name: "leak", signature: "(dst, x, sign []float32)", write: func(w *writer) {
		zero, slope := w.constant(0), w.constant(leak)
		w.elementwise(func(v []vector) vector { return w.ifLess(zero, v[1], v[0], w.do(mul, v[0], slope)) }, "x", "sign")
	}},
	{name: "timesSquare", signature: "(dst, x, y []float32, s float32)", write: func(w *writer) {
		s := w.floatArgument("s")
		w.elementwise(func(v []vector) vector { return w.do(mul, w.do(mul, v[0], s), w.do(mul, v[1], v[1])) }, "x", "y")
	}},
	{name: "addInt8", signature: "(dst []float32, x []int8, s float32)", write: func(w *writer) {
		w.scaledInts(1, func(dst address, v vector) vector { return w.do(add, w.load(dst, nil), v) })
	}},
	{name: "scaleInt16", signature: "(dst []float32, x []byte, s float32)", write: func(w *writer) {
		w.scaledInts(2, func(_ address, v vector) vector { return v })
	}},
	{name: "argMax", write: argMax, signature: "(x []float32) (index int32)"},
	{name: "sumSquares", write: sumSquares, signature: "(x []float32) (sum float32)"},
	{name: "dots", write: dots, signature: "(dst, m, v []float32, mStride int)"},
	{name: "addWeightedRows", write: addWeightedRows, signature: "(dst, m, weights []float32, mStride, rows int)"},
	{name: "outer", write: outer, signature: "(m, u, v []float32, mStride, rows int)"},
	{name: "adam", write: adam, signature: "(weights, gradient, mean, variance []float32, gradientScale, beta1, beta2, rate, epsilon, shrink float32)"},
}

// elementwise sets "dst" to f of the named slices.
func (w *writer) elementwise(f func([]vector) vector, names ...string) {
	dst, inputs := w.argument("dst"), times(len(names), func(i int) scalar { return w.argument(names[i]) })
	w.each(w.length("dst"), func(s span) {
		s.store(dst, f(times(len(inputs), func(i int) vector { return s.load(inputs[i]) })))
	})
}

// scaledInts sets "dst" to f of s·x, in whole vectors only: AVX2 cannot mask bytes.
func (w *writer) scaledInts(size int, f func(dst address, v vector) vector) {
	dst, x, s := w.argument("dst"), w.argument("x"), w.floatArgument("s")
	w.countDown(w.length("dst"), w.width, func() {
		v := w.do(mul, w.do(toFloat, w.loadInts(address{base: x}, size)), s)
		w.store(address{base: dst}, nil, f(address{base: dst}, v))
		w.advance(dst, 4*w.width)
		w.advance(x, size*w.width)
	})
}

// argMax keeps negated indices, so that the first of equals is their maximum.
func argMax(w *writer) {
	x, nothing, zero, step := w.argument("x"), w.constant(float32(math.Inf(-1))), w.constant(0), w.bits(uint32(w.width))
	best, bestIndex, index := w.copyOf(nothing), w.copyOf(zero), w.do(subInt, zero, w.laneNumbers())
	w.each(w.length("x"), func(s span) {
		v := s.loadOr(x, nothing)
		w.assign(bestIndex, w.ifLess(best, v, index, bestIndex))
		w.assign(best, w.ifLess(best, v, v, best))
		w.apply(subInt, index, index, step)
	})
	winners := w.ifLess(best, w.reduce(maximum, best), w.bits(1<<31), bestIndex)
	w.result("index", w.do(subInt, zero, w.reduce(maxInt, winners)))
}

func sumSquares(w *writer) {
	x := w.argument("x")
	w.result("sum", w.sum(w.length("x"), 2*sumLanes, func(s span, sum vector) {
		v := s.load(x)
		w.apply(mulAdd, sum, v, v)
	}))
}

func dots(w *writer) {
	dst, m, v, stride, left := w.argument("dst"), w.argument("m"), w.argument("v"), w.argument("mStride"), w.length("dst")
	for _, together := range []int{4, 1} {
		w.countDown(left, together, func() {
			rows := times(together, func(int) scalar {
				row := w.valueOf(address{base: m})
				w.compute(m, floats(m, stride))
				return row
			})
			sums := times(together, func(int) []vector { return w.zeros(sumLanes) })
			w.blocks(w.length("v"), len(sums[0]), func(b block) {
				for i, s := range w.spans(b) {
					factor := s.load(v)
					for r, row := range rows {
						w.apply(mulAdd, sums[r][i], s.load(row), factor)
					}
				}
			})
			for r := range rows {
				w.storeFirst(address{base: dst, offset: 4 * r}, w.reduce(add, sums[r]...))
			}
			w.advance(dst, 4*together)
		})
	}
}

// eachWeightedRow walks down "m", with each row's element of the named slice in every lane.
func (w *writer) eachWeightedRow(name string, body func(row scalar, weight vector)) {
	weights := w.argument(name)
	w.eachRow([]string{"m"}, func(rows []scalar) {
		body(rows[0], w.broadcast(address{base: weights}))
		w.advance(weights, 4)
	})
}

func addWeightedRows(w *writer) {
	dst := w.argument("dst")
	w.blocks(w.length("dst"), 4, func(b block) {
		spans := w.spans(b)
		sums := times(b.vectors, func(i int) vector { return spans[i].load(dst) })
		w.eachWeightedRow("weights", func(row scalar, weight vector) {
			for i, s := range spans {
				w.apply(mulAdd, sums[i], s.load(row), weight)
			}
		})
		for i, s := range spans {
			s.store(dst, sums[i])
		}
	})
}

func outer(w *writer) {
	v := w.argument("v")
	w.blocks(w.length("v"), 4, func(b block) {
		spans := w.spans(b)
		factors := times(b.vectors, func(i int) vector { return spans[i].load(v) })
		w.eachWeightedRow("u", func(row scalar, weight vector) {
			for i, s := range spans {
				s.store(row, w.do(mul, factors[i], weight))
			}
		})
	})
}

func adam(w *writer) {
	const smallestMoment = 1e-30
	weights, gradient, mean, variance := w.argument("weights"), w.argument("gradient"), w.argument("mean"), w.argument("variance")
	scale, beta1, beta2 := w.floatArgument("gradientScale"), w.floatArgument("beta1"), w.floatArgument("beta2")
	rate, epsilon, shrink := w.floatArgument("rate"), w.floatArgument("epsilon"), w.floatArgument("shrink")
	rest1, rest2, smallest := w.do(sub, w.constant(1), beta1), w.do(sub, w.constant(1), beta2), w.constant(smallestMoment)
	average := func(old, beta, x, rest vector) vector {
		v := w.do(mul, old, beta)
		w.apply(mulAdd, v, x, rest)
		return w.ifLess(w.do(and, v, w.bits(magnitudeBitMask)), smallest, w.constant(0), v)
	}
	w.each(w.length("weights"), func(s span) {
		g := w.do(mul, s.load(gradient), scale)
		m := average(s.load(mean), beta1, g, rest1)
		v := average(s.load(variance), beta2, w.do(mul, g, g), rest2)
		updated := w.do(mul, s.load(weights), shrink)
		w.apply(mulSub, updated, rate, w.do(div, m, w.do(add, w.do(sqrt, v), epsilon)))
		s.store(mean, m)
		s.store(variance, v)
		s.store(weights, updated)
	})
}
