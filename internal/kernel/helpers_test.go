package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

var (
	nan      = float32(math.NaN())
	infinity = float32(math.Inf(1))
)

func (p path) label() string {
	return [...]string{"go", "avx2", "avxvnni", "avx512", "avx512vnni", "neon", "neondot"}[p]
}

// A trial is one run of a test on one path. Its operands are the same on every path.
type trial struct {
	*testing.T
	random  *rand.Rand
	results []float32
	guarded []guarded
}

type guarded struct {
	all []float32
	m   Matrix
}

// onEveryPath runs test on each path that the CPU has, and checks that all
// assembly gives the same bits in whatever the test passes to near.
func onEveryPath(t *testing.T, test func(*trial)) {
	defer func(p path) { active = p }(active)
	var first []float32
	for _, p := range supported() {
		active = p
		t.Run(p.label(), func(t *testing.T) {
			trial := &trial{T: t, random: rand.New(rand.NewPCG(1, 2))}
			test(trial)
			trial.checkGuards()
			if first == nil {
				first = trial.results
			} else if p != pathGo {
				trial.same("results on the fastest path and this one", trial.results, first)
			}
		})
	}
}

// Guard cells are a NaN of their own, so that reading one spoils a result too.
const (
	guardBits  = 0x7FC12345
	guardCells = 17
)

// matrix returns normal random values with guard cells before, between and after the rows.
func (t *trial) matrix(rows, cols int) Matrix {
	stride := cols + t.random.IntN(3)
	all := slices.Repeat([]float32{math.Float32frombits(guardBits)}, 2*guardCells+rows*stride)
	m := Matrix{Rows: rows, Cols: cols, Stride: stride, Data: all[guardCells:]}.RowRange(0, rows)
	for i := range rows {
		for j := range cols {
			m.Row(i)[j] = float32(t.random.NormFloat64())
		}
	}
	t.guarded = append(t.guarded, guarded{all, m})
	return m
}

func (t *trial) vector(n int) []float32 { return t.matrix(1, n).Row(0) }

func (t *trial) checkGuards() {
	for _, g := range t.guarded {
		for i, v := range g.all {
			i -= guardCells
			inside := i >= 0 && i < len(g.m.Data) && i%g.m.Stride < g.m.Cols
			if !inside && math.Float32bits(v) != guardBits {
				t.Fatalf("cell %d round a %d×%d matrix was overwritten", i, g.m.Rows, g.m.Cols)
			}
		}
	}
}

// near checks got[i] against want(i), relatively where that is above one.
func (t *trial) near(what string, got []float32, tolerance float64, want func(i int) float64) {
	for i, v := range got {
		if w := want(i); !(math.Abs(float64(v)-w) <= tolerance*max(1, math.Abs(w))) {
			t.Helper()
			t.Fatalf("%s: element %d of %d is %g, want %g", what, i, len(got), v, w)
		}
	}
	t.results = append(t.results, got...)
}

func (t *trial) same(what string, got, want []float32) {
	if !slices.EqualFunc(got, want, func(a, b float32) bool { return math.Float32bits(a) == math.Float32bits(b) }) {
		t.Helper()
		t.Fatalf("%s differ", what)
	}
}

// flat returns a copy of m's values, row after row.
func flat(m Matrix) []float32 {
	var values []float32
	for i := range m.Rows {
		values = append(values, m.Row(i)...)
	}
	return values
}

// exact returns a copy of x for reference arithmetic.
func exact(x []float32) []float64 {
	wide := make([]float64, len(x))
	for i, v := range x {
		wide[i] = float64(v)
	}
	return wide
}

func (t *trial) transposed(m Matrix) Matrix {
	out := t.matrix(m.Cols, m.Rows)
	for i := range m.Rows {
		for j, v := range m.Row(i) {
			out.Row(j)[i] = v
		}
	}
	return out
}

func isNaN(x float32) bool { return math.IsNaN(float64(x)) }
