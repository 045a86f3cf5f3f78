package main

// A packed operand is a series of panels of 16 columns. Each step of a panel is
// one cache line: a float32, or four int8, for each column.
const (
	panelCols = 16
	stepBytes = 4 * panelCols
)

var products = []kernel{
	{name: "mulTile", write: mulTile, signature: "(c, start, a, b []float32, cStride, startStride, aStride, aStep, panelStride, rows, cols, steps int)"},
	{name: "packPanel", write: packPanel, signature: "(dst, src []float32, srcStride, rows, cols int)"},
	{name: "packPanelTransposed", write: packPanelTransposed, narrow: true, signature: "(dst, src []float32, srcStride, rows, cols int)"},
	{name: "peakFloat", write: peakFloat, signature: "(count int)"},
}

// A tile is the part of a product that is held in registers: at most this many rows, and vectors in all.
type tile struct{ rows, sums int }

func (w *writer) fullTile() tile { return tile{rows: 6, sums: w.registers * 3 / 4} }

// tiles covers "rows" by "cols" with tiles. It gives body the first panel of each.
// A tile of few rows is wider, so that it still has enough independent sums.
func (w *writer) tiles(t tile, body func(rows int, b block, panel scalar)) {
	w.byCount(w.argument("rows"), 1, t.rows, func(rows int) {
		vectors := 4
		if rows*vectors > t.sums {
			vectors = 2
		}
		panel := w.argument("b")
		w.blocks(w.argument("cols"), vectors, func(b block) {
			body(rows, b, panel)
			if b.last == nil {
				w.compute(panel, address{base: panel, index: w.byteStride("panelStride"), scale: vectors * w.width / panelCols})
			}
		})
	})
}

// A step passes each pair of a tile's operands at one depth to multiply, and moves on to the next depth.
type step func(multiply func(row, v int, a, b vector))

// steps starts at the top of a tile. The strides of a are in bytes; a nil aStep means that the steps of a row follow one another.
func (w *writer) steps(rows, vectors int, panel, aStride, aStep scalar) step {
	a, b := w.argument("a"), w.valueOf(address{base: panel})
	aRows := w.strided(a, aStride, rows)
	panels := w.strided(b, w.byteStride("panelStride"), (vectors*w.width+panelCols-1)/panelCols)
	loadA := func(row int) vector { return w.broadcast(aRows[row]) }
	loadB := func(v int) vector { return w.load(panels[v*w.width/panelCols].plus(v*w.width%panelCols*4), nil) }
	return func(multiply func(row, v int, a, b vector)) {
		// The shorter side stays in registers while the longer one passes by.
		if rows < vectors {
			pairUp(times(rows, loadA), vectors, loadB, multiply)
		} else {
			pairUp(times(vectors, loadB), rows, loadA, func(v, row int, b, a vector) { multiply(row, v, a, b) })
		}
		w.advance(b, stepBytes)
		if aStep == nil {
			w.advance(a, 4)
		} else {
			w.compute(a, address{base: a, index: aStep, scale: 1})
		}
	}
}

func pairUp(held []vector, passing int, load func(j int) vector, visit func(i, j int, x, y vector)) {
	for j := range passing {
		y := load(j)
		for i, x := range held {
			visit(i, j, x, y)
		}
	}
}

// rowPointers returns a function that steps through the rows of the named matrix.
func (w *writer) rowPointers(name string) func() scalar {
	var row, stride scalar
	return func() scalar {
		if row == nil {
			row, stride = w.argument(name), w.argument(name+"Stride")
		} else {
			w.compute(row, floats(row, stride))
		}
		return row
	}
}

func mulTile(w *writer) {
	w.tiles(w.fullTile(), func(rows int, b block, panel scalar) {
		spans, nextStart := w.spans(b), w.rowPointers("start")
		sums := times(rows, func(int) []vector {
			start := nextStart()
			return times(b.vectors, func(v int) vector { return spans[v].load(start) })
		})
		step := w.steps(rows, b.vectors, panel, w.byteStride("aStride"), w.byteStride("aStep"))
		w.countDown(w.argument("steps"), 1, func() {
			step(func(row, v int, a, b vector) { w.apply(mulAdd, sums[row][v], a, b) })
		})
		spans, nextC := w.spans(b), w.rowPointers("c")
		for _, row := range sums {
			c := nextC()
			for v, s := range spans {
				s.store(c, row[v])
			}
		}
	})
}

func packPanel(w *writer) {
	w.blocks(w.argument("cols"), panelCols/w.width, func(b block) {
		spans, dst := w.spans(b), w.argument("dst")
		w.eachRow([]string{"src"}, func(src []scalar) {
			for _, s := range spans {
				s.whole().store(dst, s.load(src[0]))
			}
			w.advance(dst, stepBytes)
		})
	})
}

// packPanelTransposed transposes 4×4 squares, one in each group of four lanes.
// It needs at least four columns, as the last square overlaps the one before.
func packPanelTransposed(w *writer) {
	src, dst, left := w.argument("src"), w.argument("dst"), w.argument("rows")
	w.advance(left, w.width-1)
	w.countDown(left, w.width, func() {
		// Lanes past the last row repeat it.
		rows := times(w.width, func(i int) scalar {
			row, stay := w.valueOf(address{base: src}), w.newLabel("stay")
			w.jumpIf(left, atMost, w.width+i, stay)
			w.compute(src, floats(src, w.argument("srcStride")))
			w.ctx.Label(stay)
			return row
		})
		col, out := w.number(0), w.valueOf(address{base: dst})
		square := func() {
			in := times(4, func(i int) vector {
				return w.loadQuads(times(w.width/4, func(quad int) address { return floats(rows[4*quad+i], col) }))
			})
			for range 2 {
				in = []vector{w.do(zipLow, in[0], in[2]), w.do(zipHigh, in[0], in[2]), w.do(zipLow, in[1], in[3]), w.do(zipHigh, in[1], in[3])}
			}
			for i, v := range in {
				w.store(address{base: out, offset: i * stepBytes}, nil, v)
			}
		}
		cols := w.argument("cols")
		w.countDown(cols, 4, func() {
			square()
			w.advance(col, 4)
			w.advance(out, 4*stepBytes)
		})
		w.byCount(cols, 4, 1, func(int) {
			w.compute(col, address{base: col, index: cols, scale: 1, offset: -4})
			w.shiftScalar(cols, 4)
			w.compute(out, floats(out, cols).plus(-4*stepBytes))
			square()
		})
		w.advance(dst, 4*w.width)
	})
}

func peakFloat(w *writer) { peak(w, 1, func(sum, a, b vector) { w.apply(mulAdd, sum, a, b) }) }

// peak does count multiply-adds of 32-bit lanes, of which multiply does steps a lane, without loading operands.
func peak(w *writer, steps int, multiply func(sum, a, b vector)) {
	sums, operands := w.zeros(w.fullTile().sums*w.width), w.zeros(2*w.width)
	w.countDown(w.argument("count"), len(sums)*steps*w.width, func() {
		for _, sum := range sums {
			multiply(sum, operands[0], operands[1])
		}
	})
}
