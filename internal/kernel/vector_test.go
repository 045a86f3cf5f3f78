package kernel

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"
)

func TestElementwise(t *testing.T) {
	leaky := func(x, sign float64) float64 {
		if sign > 0 {
			return x
		}
		return x / 10
	}
	cases := []struct {
		name string
		run  func(dst, x, y []float32)
		want func(dst, x, y float64) float64
	}{
		{"Add", func(d, x, _ []float32) { Add(d, x) }, func(d, x, _ float64) float64 { return d + x }},
		{"Sum", Sum, func(_, x, y float64) float64 { return x + y }},
		{"AddScaled", func(d, x, _ []float32) { AddScaled(d, x, 1.5) }, func(d, x, _ float64) float64 { return d + 1.5*x }},
		{"Scale", func(d, x, _ []float32) { Scale(d, x, 1.5) }, func(_, x, _ float64) float64 { return 1.5 * x }},
		{"Multiply", Multiply, func(_, x, y float64) float64 { return x * y }},
		{"LeakyReLU", func(d, x, _ []float32) { LeakyReLU(d, x) }, func(_, x, _ float64) float64 { return leaky(x, x) }},
		{"LeakyReLUBackward", LeakyReLUBackward, func(_, x, y float64) float64 { return leaky(x, y) }},
		{"Cube", func(d, x, _ []float32) { Cube(d, x) }, func(_, x, _ float64) float64 { return x * x * x }},
		{"CubeBackward", CubeBackward, func(_, x, y float64) float64 { return 3 * x * y * y }},
	}
	onEveryPath(t, func(t *trial) {
		for _, c := range cases {
			for n := range 50 {
				x, y := t.vector(n), t.vector(n)
				for _, dst := range [][]float32{t.vector(n), x, y} {
					d0, x0, y0 := exact(dst), exact(x), exact(y)
					c.run(dst, x, y)
					t.near(c.name, dst, 5e-7, func(i int) float64 { return c.want(d0[i], x0[i], y0[i]) })
				}
			}
		}
	})
}

func TestStoredIntegers(t *testing.T) {
	onEveryPath(t, func(t *trial) {
		for n := range 50 {
			dst, small, large, stored := t.vector(n), make([]int8, n), make([]int16, n), []byte{}
			for i := range n {
				small[i], large[i] = int8(t.random.Uint32()), int16(t.random.Uint32())
				stored = binary.LittleEndian.AppendUint16(stored, uint16(large[i]))
			}
			before := exact(dst)
			AddInt8(dst, small, 0.25)
			t.near("AddInt8", dst, 1e-7, func(i int) float64 { return before[i] + float64(small[i])/4 })
			ScaleInt16(dst, stored, 0.25)
			t.near("ScaleInt16", dst, 0, func(i int) float64 { return float64(large[i]) / 4 })
		}
	})
}

func TestArgMax(t *testing.T) {
	onEveryPath(t, func(t *trial) {
		for n := 1; n < 50; n++ {
			for _, rest := range []float32{-5, -infinity, nan} {
				x := t.vector(n)
				copy(x, slices.Repeat([]float32{rest}, n))
				if got := ArgMax(x); got != 0 {
					t.Fatalf("ArgMax(%v) = %d", x, got)
				}
				for want := n - 1; want >= 0; want -= 1 + t.random.IntN(3) {
					x[want] = -1
					if got := ArgMax(x); got != want {
						t.Fatalf("ArgMax(%v) = %d, want %d", x, got, want)
					}
				}
			}
		}
	})
}

func TestRowOperations(t *testing.T) {
	asRow := func(x []float32) Matrix { return Matrix{Rows: 1, Cols: len(x), Data: x} }
	onEveryPath(t, func(t *trial) {
		for cols := range 140 {
			rows := (cols + 2) % 11
			m, u, v, perRow, perCol := t.matrix(rows, cols), t.vector(rows), t.vector(cols), t.vector(rows), t.vector(cols)

			want := product(asRow(v), t.transposed(asRow(v)))
			t.near("SumSquares", []float32{SumSquares(v)}, 1e-6, func(int) float64 { return want[0] })

			want = product(asRow(v), t.transposed(m))
			Dots(perRow, m, v)
			t.near("Dots", perRow, 2e-5, func(i int) float64 { return want[i] })

			want = product(asRow(u), m)
			before := exact(perCol)
			AddWeightedRows(perCol, m, u)
			t.near("AddWeightedRows", perCol, 3e-6, func(i int) float64 { return before[i] + want[i] })

			Outer(m, u, v)
			t.near("Outer", flat(m), 1e-7, func(i int) float64 { return float64(u[i/cols]) * float64(v[i%cols]) })
		}
	})
}

func TestAdam(t *testing.T) {
	step := AdamStep{GradientScale: 0.5, Beta1: 0.75, Beta2: 0.875, Rate: 0.25, Epsilon: 0.125, Shrink: 0.9375}
	onEveryPath(t, func(t *trial) {
		for n := range 40 {
			w, gradient, mean, variance := t.vector(n), t.vector(n), t.vector(n), t.vector(n)
			Multiply(variance, variance, variance)
			w0, g, m0, v0 := exact(w), exact(gradient), exact(mean), exact(variance)
			m := func(i int) float64 { return 0.75*m0[i] + 0.25*g[i]/2 }
			v := func(i int) float64 { return 0.875*v0[i] + 0.125*g[i]*g[i]/4 }
			Adam(w, gradient, mean, variance, &step)
			t.near("mean", mean, 1e-6, m)
			t.near("variance", variance, 1e-6, v)
			t.near("weights", w, 1e-6, func(i int) float64 { return 0.9375*w0[i] - 0.25*m(i)/(math.Sqrt(v(i))+0.125) })

			clear(gradient)
			for range 600 {
				Adam(w, gradient, mean, variance, &step)
			}
			t.same("idle averages and zeros", slices.Concat(mean, variance), make([]float32, 2*n))
		}
	})
}
