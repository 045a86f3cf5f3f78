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
	{name: "peakFloat", write: func(w *writer) { peak(w, w.floatTile()) }, signature: "(count int)"},
}

// A tile is the part of a product that is held in registers.
type tile struct {
	rows, sums int // at most this many rows, and vectors in all
	steps      int // that multiply takes at once
	multiply   func(sum vector, a, b []vector)
}

func (w *writer) floatTile() tile {
	return tile{rows: 6, sums: w.registers * 3 / 4, steps: 1, multiply: func(sum vector, a, b []vector) {
		w.apply(mulAdd, sum, a[0], b[0])
	}}
}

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

// accumulate runs the inner loop of a tile. The strides of a are in bytes;
// a nil aStep means that the steps of a row follow one another.
func (w *writer) accumulate(t tile, sums [][]vector, panel, aStride, aStep scalar) {
	rows, vectors := len(sums), len(sums[0])
	a, b := w.argument("a"), w.valueOf(address{base: panel})
	aRows := w.strided(a, aStride, rows)
	panels := w.strided(b, w.byteStride("panelStride"), (vectors*w.width+panelCols-1)/panelCols)
	loadA := func(row int) []vector {
		return times(t.steps, func(step int) vector { return w.broadcast(aRows[row].plus(4 * step)) })
	}
	loadB := func(v int) []vector {
		first := panels[v*w.width/panelCols].plus(v * w.width % panelCols * 4)
		return times(t.steps, func(step int) vector { return w.load(first.plus(step*stepBytes), nil) })
	}
	w.countDown(w.argument("steps"), t.steps, func() {
		// The shorter side stays in registers while the longer one passes by.
		if rows < vectors {
			left := times(rows, loadA)
			for v := range vectors {
				right := loadB(v)
				for row := range rows {
					t.multiply(sums[row][v], left[row], right)
				}
			}
		} else {
			right := times(vectors, loadB)
			for row := range rows {
				left := loadA(row)
				for v := range vectors {
					t.multiply(sums[row][v], left, right[v])
				}
			}
		}
		w.advance(b, t.steps*stepBytes)
		if aStep == nil {
			w.advance(a, 4*t.steps)
		} else {
			w.compute(a, address{base: a, index: aStep, scale: 1})
		}
	})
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
	t := w.floatTile()
	w.tiles(t, func(rows int, b block, panel scalar) {
		spans, nextStart := w.spans(b), w.rowPointers("start")
		sums := times(rows, func(int) []vector {
			start := nextStart()
			return times(b.vectors, func(v int) vector { return spans[v].load(start) })
		})
		w.accumulate(t, sums, panel, w.byteStride("aStride"), w.byteStride("aStep"))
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

// peak does count of a tile's multiply-adds of 32-bit lanes without loading operands.
func peak(w *writer, t tile) {
	sums, operands := w.zeros(t.sums*w.width), w.zeros(2*t.steps*w.width)
	w.countDown(w.argument("count"), t.sums*t.steps*w.width, func() {
		for _, sum := range sums {
			t.multiply(sum, operands[:t.steps], operands[t.steps:])
		}
	})
}
