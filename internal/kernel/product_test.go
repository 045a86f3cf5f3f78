package kernel

import (
	"fmt"
	"math"
	"slices"
	"testing"
)

type shape struct{ m, k, n int }

func (s shape) String() string { return fmt.Sprintf("%dx%dx%d", s.m, s.k, s.n) }

// testShapes reach every tile with every tail, empty operands, and several blocks each way.
func testShapes() []shape {
	shapes := []shape{{7, 1100, 150}, {3, 130, 2100}, {13, 64, 128}, {25, 3, 40}}
	for m := range 8 {
		for n := range 71 {
			shapes = append(shapes, shape{m, (5*m + n) % 23, n})
		}
	}
	return shapes
}

// product returns the elements of a·b, row after row.
func product(a, b Matrix) []float64 {
	c := make([]float64, a.Rows*b.Cols)
	for i := range a.Rows {
		for k, x := range a.Row(i) {
			for j, y := range b.Row(k) {
				c[i*b.Cols+j] += float64(x) * float64(y)
			}
		}
	}
	return c
}

func TestFloatProducts(t *testing.T) {
	onEveryPath(t, func(t *trial) {
		var packed, fromTransposed Packed
		for _, s := range testShapes() {
			a, b, c, bias := t.matrix(s.m, s.k), t.matrix(s.k, s.n), t.matrix(s.m, s.n), t.vector(s.n)
			want, aT, tolerance := product(a, b), t.transposed(a), 1e-6*float64(s.k+1)
			packed.Pack(b)
			fromTransposed.PackTransposed(t.transposed(b))
			check := func(name string, count, biases float64) {
				t.near(fmt.Sprint(name, " ", s), flat(c), tolerance, func(i int) float64 { return count*want[i] + biases*float64(bias[i%s.n]) })
			}
			Mul(c, a, &packed, bias)
			check("Mul with bias", 1, 1)
			MulAdd(c, a, &fromTransposed)
			check("MulAdd", 2, 1)
			MulTransposed(c, aT, &packed)
			check("MulTransposed", 1, 0)
			MulAddTransposed(c, aT, &packed)
			check("MulAddTransposed", 2, 0)
			Mul(c, a, &fromTransposed, nil)
			check("Mul", 1, 0)

			alone := t.matrix(1, s.n)
			for i := range s.m {
				Mul(alone, a.RowRange(i, i+1), &packed, nil)
				t.same("a row alone and in its batch", alone.Row(0), c.Row(i))
			}
		}
	})
}

func TestGatheringDoesNotChangeATransposedProduct(t *testing.T) {
	onEveryPath(t, func(t *trial) {
		const rows, depth, cols = 15, gatherSteps + 45, 21
		var p Packed
		p.Pack(t.matrix(depth, cols))
		a, spread := t.matrix(depth, rows), NewMatrix(depth, conflictStride).ColRange(conflictStride-rows, conflictStride)
		for k := range depth {
			copy(spread.Row(k), a.Row(k))
		}
		got, want := t.matrix(rows, cols), t.matrix(rows, cols)
		MulTransposed(got, spread, &p)
		MulTransposed(want, a, &p)
		t.same("products at two strides", flat(got), flat(want))
	})
}

// rounded returns the levels of m, and a scale for each row, whose range rangeOf gives.
func rounded(m Matrix, rangeOf func(row []float32) float32) (levels Matrix, scales []float32) {
	levels = NewMatrix(m.Rows, m.Cols)
	for i := range m.Rows {
		top := rangeOf(m.Row(i))
		for j, x := range m.Row(i) {
			levels.Row(i)[j] = float32(int(math.RoundToEven(float64(x * (63 / top)))))
		}
		scales = append(scales, top/63)
	}
	return levels, scales
}

func (t *trial) checkInt8(a, b Matrix, q *Quantized, p *PackedInt8) {
	aLevels, aScales := rounded(a, func(row []float32) float32 {
		top := float32(smallestRange)
		for _, x := range row {
			top = max(top, x, -x)
		}
		return top
	})
	bLevels, bScales := rounded(t.transposed(b), func(column []float32) float32 { return columnRange(column, len(column), 1) })
	sums := product(aLevels, t.transposed(bLevels))
	c, bias := t.matrix(a.Rows, b.Cols), t.vector(b.Cols)
	check := func(name string, start []float32) {
		want := slices.Clone(start)
		for i, sum := range sums {
			want[i] += float32(float32(sum) * aScales[i/b.Cols] * bScales[i%b.Cols])
		}
		t.same(fmt.Sprint(name, " and its definition at ", shape{a.Rows, a.Cols, b.Cols}), flat(c), want)
	}
	q.Quantize(a)
	p.Pack(b)
	before := flat(c)
	MulAddInt8(c, q, p)
	check("MulAddInt8", before)
	MulInt8(c, q, p, bias)
	check("MulInt8 with bias", slices.Repeat(bias, a.Rows))
	MulInt8(c, q, p, nil)
	check("MulInt8", make([]float32, len(sums)))

	rest, later := q.RowRange(a.Rows/2, a.Rows), t.matrix(a.Rows-a.Rows/2, b.Cols)
	MulInt8(later, &rest, p, nil)
	t.same("some rows alone and in their batch", flat(later), flat(c)[a.Rows/2*b.Cols:])

	want := product(a, b)
	t.near("MulInt8", flat(c), 0.12*math.Sqrt(float64(a.Cols)), func(i int) float64 { return want[i] })
}

func TestInt8ProductsAreExact(t *testing.T) {
	onEveryPath(t, func(t *trial) {
		var q Quantized
		var p PackedInt8
		for _, s := range testShapes() {
			t.checkInt8(t.matrix(s.m, s.k), t.matrix(s.k, s.n), &q, &p)
		}
	})
}

func TestInt8ExtremesDoNotOverflow(t *testing.T) {
	onEveryPath(t, func(t *trial) {
		a, b := NewMatrix(3, 300), NewMatrix(300, 3)
		for k := range a.Cols {
			for i, v := range []float32{1, -1, 0} {
				a.Row(i)[k], b.Row(k)[i] = v, v
			}
		}
		t.checkInt8(a, b, new(Quantized), new(PackedInt8))

		// Each of these columns fills its runs with one sign, more densely than the one before.
		b = NewMatrix(300, 200)
		for k := range b.Rows {
			for j := range b.Cols {
				if t.random.IntN(b.Cols) <= j {
					b.Row(k)[j] = float32(1-j%2*2) * (1 + t.random.Float32()/8)
				}
			}
		}
		t.checkInt8(a, b, new(Quantized), new(PackedInt8))
	})
}

func TestOnlyHeavyRunsWidenAColumnsRange(t *testing.T) {
	for want, column := range map[float64][]float32{
		2:              slices.Repeat([]float32{2, -1, 0, 0, 0, 0, 1, -2}, 3),
		16 * 63 / 250.: slices.Repeat([]float32{-1}, 64),
	} {
		if got := columnRange(column, len(column), 1); math.Abs(float64(got)-want) > 1e-6 {
			t.Errorf("got %g for %v, want %g", got, column, want)
		}
	}
}

func TestInt8KeepsBadRowsToThemselves(t *testing.T) {
	onEveryPath(t, func(t *trial) {
		a, c := t.matrix(5, 37), t.matrix(5, 20)
		a.Row(1)[36], a.Row(2)[0], a.Row(3)[20] = nan, infinity, -infinity
		var q Quantized
		var p PackedInt8
		q.Quantize(a)
		p.Pack(t.matrix(37, 20))
		MulInt8(c, &q, &p, nil)
		for i, v := range flat(c) {
			if row := i / c.Cols; isNaN(v) != (row >= 1 && row <= 3) {
				t.Fatalf("row %d has %g", row, v)
			}
		}
	})
}
