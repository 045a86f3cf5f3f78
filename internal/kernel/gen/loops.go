package main

// countDown runs body and takes step off count while count is at least step.
func (w *writer) countDown(count scalar, step int, body func()) {
	loop, done := w.newLabel("loop"), w.newLabel("done")
	w.jumpIf(count, less, step, done)
	w.ctx.Label(loop)
	body()
	w.advance(count, -step)
	w.jumpIf(count, atLeast, step, loop)
	w.ctx.Label(done)
}

// byCount runs body(i) for the least i from 1 to most with count ≤ i·step,
// and nothing if count is zero.
func (w *writer) byCount(count scalar, step, most int, body func(i int)) {
	done := w.newLabel("done")
	w.jumpIf(count, atMost, 0, done)
	for i := 1; i < most; i++ {
		more := w.newLabel("more")
		w.jumpIf(count, greater, i*step, more)
		body(i)
		w.jump(done)
		w.ctx.Label(more)
	}
	body(most)
	w.ctx.Label(done)
}

// A block is a run of vectors that starts at element index.
type block struct {
	index   scalar
	vectors int
	last    scalar // the lanes in use in the last vector; nil if the block is whole
}

// blocks covers count elements with whole blocks and at most one shorter one.
// It uses count up.
func (w *writer) blocks(count scalar, vectors int, body func(block)) {
	index := w.number(0)
	w.countDown(count, vectors*w.width, func() {
		body(block{index: index, vectors: vectors})
		w.advance(index, vectors*w.width)
	})
	w.byCount(count, w.width, vectors, func(n int) {
		if n > 1 {
			w.advance(count, -(n-1)*w.width)
		}
		body(block{index: index, vectors: n, last: count})
	})
}

// A span is one vector's worth of elements, at the same place in every operand.
type span struct {
	w      *writer
	index  scalar
	offset int
	mask   mask
}

func (w *writer) spans(b block) []span {
	spans := times(b.vectors, func(i int) span { return span{w: w, index: b.index, offset: 4 * i * w.width} })
	if b.last != nil {
		spans[b.vectors-1].mask = w.firstLanes(b.last)
	}
	return spans
}

func (s span) in(base scalar) address {
	return address{base: base, index: s.index, scale: 4, offset: s.offset}
}

func (s span) load(base scalar) vector                { return s.w.load(s.in(base), s.mask) }
func (s span) loadOr(base scalar, fill vector) vector { return s.w.loadOr(s.in(base), s.mask, fill) }
func (s span) store(base scalar, v vector)            { s.w.store(s.in(base), s.mask, v) }

// whole is s in a buffer of our own, which is padded and so needs no mask.
func (s span) whole() span {
	s.mask = nil
	return s
}

// each runs body on every vector of count elements.
func (w *writer) each(count scalar, body func(span)) {
	w.blocks(count, 1, func(b block) { body(w.spans(b)[0]) })
}

// sumLanes is the number of partial sums that a reduction keeps. It is the same
// on every machine so that their results are.
const sumLanes = 16

func (w *writer) zeros(lanes int) []vector {
	return times(lanes/w.width, func(int) vector { return w.constant(0) })
}

// sum returns, in every lane, what body adds up over count elements.
func (w *writer) sum(count scalar, lanes int, body func(s span, sum vector)) vector {
	sums := w.zeros(lanes)
	w.blocks(count, len(sums), func(b block) {
		for i, s := range w.spans(b) {
			body(s, sums[i])
		}
	})
	return w.reduce(add, sums...)
}

// eachRow runs body "rows" times with pointers into the named matrices. Matrix x
// has its stride in argument xStride.
func (w *writer) eachRow(names []string, body func(rows []scalar)) {
	rows := times(len(names), func(i int) scalar { return w.argument(names[i]) })
	w.countDown(w.argument("rows"), 1, func() {
		body(rows)
		for i, name := range names {
			w.compute(rows[i], floats(rows[i], w.argument(name+"Stride")))
		}
	})
}

// byteStride loads a stride that is given in 32-bit values.
func (w *writer) byteStride(name string) scalar {
	stride := w.argument(name)
	w.shiftScalar(stride, 2)
	return stride
}

// strided returns the addresses base + i·stride for i below n, which is at most six.
func (w *writer) strided(base, stride scalar, n int) []address {
	return times(n, func(i int) address {
		switch i {
		case 0:
			return address{base: base}
		case 3, 5:
			return address{base: base, index: w.valueOf(address{base: stride, index: stride, scale: i - 1}), scale: 1}
		default:
			return address{base: base, index: stride, scale: i}
		}
	})
}

func (a address) plus(bytes int) address {
	a.offset += bytes
	return a
}
