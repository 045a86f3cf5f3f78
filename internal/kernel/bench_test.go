package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

func randomMatrix(rows, cols int) Matrix {
	m := NewMatrix(rows, cols)
	for i := range m.Data {
		m.Data[i] = rand.Float32() - 0.5
	}
	return m
}

func benchmarkPaths(b *testing.B, run func(*testing.B)) {
	defer func(p path) { active = p }(active)
	for _, p := range supported() {
		active = p
		b.Run(p.label(), run)
	}
}

// bestSeconds times each function in turn, in bursts of about 100 µs or one call,
// and keeps the best: on a busy machine most long bursts are interrupted.
func bestSeconds(b *testing.B, functions ...func()) []float64 {
	burst := func(f func(), calls int) float64 {
		start := time.Now()
		for range calls {
			f()
		}
		return time.Since(start).Seconds() / float64(calls)
	}
	calls, samples := make([]int, len(functions)), make([][]float64, len(functions))
	for i, f := range functions {
		calls[i] = 1 + int(100e-6/max(1e-8, min(burst(f, 2), burst(f, 2))))
	}
	for b.Loop() {
		for i, f := range functions {
			samples[i] = append(samples[i], burst(f, calls[i]))
		}
	}
	best := make([]float64, len(functions))
	for i, s := range samples {
		best[i] = slices.Min(s)
	}
	b.ReportMetric(best[0]*1e9, "ns/op")
	return best
}

// benchmarkProducts reports each shape's speed, and its share of the speed of the
// same instructions in registers. A lane of the peak loop holds perLane values.
func benchmarkProducts(b *testing.B, shapes []shape, unit string, peak func(int), perLane int, prepare func(shape) func()) {
	const lanes = 768 * 4096
	benchmarkPaths(b, func(b *testing.B) {
		for _, s := range shapes {
			b.Run(s.String(), func(b *testing.B) {
				seconds := bestSeconds(b, prepare(s), func() { peak(lanes) })
				rate := float64(s.m*s.k*s.n) / seconds[0]
				b.ReportMetric(2*rate/1e9, unit)
				b.ReportMetric(100*rate/(float64(lanes*perLane)/seconds[1]), "%peak")
			})
		}
	})
}

func BenchmarkMul(b *testing.B) {
	shapes := []shape{
		{500, 256, 1024}, {500, 1024, 256}, {500, 256, 512}, {500, 192, 384}, {500, 48, 2448}, {500, 2448, 48},
		{500, 256, 17}, {500, 256, 49}, {500, 256, 230}, {20, 128, 20},
		{4, 128, 512}, {16, 128, 512}, {48, 128, 512}, {4, 512, 128}, {16, 512, 128}, {48, 512, 128},
	}
	benchmarkProducts(b, shapes, "GFLOP/s", peakFloat, 1, func(s shape) func() {
		a, c, p := randomMatrix(s.m, s.k), NewMatrix(s.m, s.n), new(Packed)
		p.Pack(randomMatrix(s.k, s.n))
		return func() { Mul(c, a, p, nil) }
	})
}

func BenchmarkMulTransposed(b *testing.B) {
	shapes := []shape{{256, 500, 512}, {128, 500, 512}, {512, 500, 1024}, {1024, 500, 256}, {48, 500, 2448}, {256, 500, 49}}
	benchmarkProducts(b, shapes, "GFLOP/s", peakFloat, 1, func(s shape) func() {
		a, c, p := randomMatrix(s.k, s.m), NewMatrix(s.m, s.n), new(Packed)
		p.Pack(randomMatrix(s.k, s.n))
		return func() { MulTransposed(c, a, p) }
	})
}

func BenchmarkMulInt8(b *testing.B) {
	shapes := []shape{{96, 256, 512}, {800, 256, 352}, {48, 48, 2448}, {1, 128, 512}, {4, 128, 512}, {16, 128, 512}, {48, 128, 512}}
	benchmarkProducts(b, shapes, "GOP/s", peakInt8, 4, func(s shape) func() {
		c, q, p := NewMatrix(s.m, s.n), new(Quantized), new(PackedInt8)
		q.Quantize(randomMatrix(s.m, s.k))
		p.Pack(randomMatrix(s.k, s.n))
		return func() { MulInt8(c, q, p, nil) }
	})
}

func BenchmarkOthers(b *testing.B) {
	weights, sentence, labels, state := randomMatrix(500, 1024), randomMatrix(20, 128), randomMatrix(51, 48), randomMatrix(48, 128)
	gates, scratch, cell, hidden := randomMatrix(48, 512), NewMatrix(48, 512), NewMatrix(48, 128), NewMatrix(48, 128)
	moments, x, y := randomMatrix(4, 1<<16+16), randomMatrix(1, 64).Data, make([]float32, 1024)
	Multiply(moments.Row(3), moments.Row(3), moments.Row(3))
	var p Packed
	var p8 PackedInt8
	var q Quantized
	cases := []struct {
		name string
		run  func()
	}{
		{"Pack500x1024", func() { p.Pack(weights) }},
		{"PackTransposed500x1024", func() { p.PackTransposed(weights) }},
		{"PackTransposed20x128", func() { p.PackTransposed(sentence) }},
		{"PackInt8_500x1024", func() { p8.Pack(weights) }},
		{"Quantize48x128", func() { q.Quantize(state) }},
		{"LSTMForward48x128", func() { LSTMForward(gates, state, cell, hidden) }},
		{"LSTMBackward48x128", func() { LSTMBackward(scratch, state, cell, state, hidden) }},
		{"Softmax20", func() { Softmax(y[:20], x[:20]) }},
		{"ArgMax20", func() { ArgMax(x[:20]) }},
		{"Dots51x48", func() { Dots(y[:51], labels, x[:48]) }},
		{"Adam65552", func() {
			Adam(moments.Row(0), moments.Row(1), moments.Row(2), moments.Row(3), &AdamStep{1, 0.9, 0.95, 1e-3, 1e-8, 0.99})
		}},
	}
	benchmarkPaths(b, func(b *testing.B) {
		for _, c := range cases {
			b.Run(c.name, func(b *testing.B) { bestSeconds(b, c.run) })
		}
	})
}
