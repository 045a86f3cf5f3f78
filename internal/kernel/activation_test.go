package kernel

import (
	"math"
	"slices"
	"testing"
)

func logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// lstmCell takes four pre-activations and the previous cell.
func lstmCell(x [5]float64) (cell, hidden float64) {
	cell = logistic(x[1])*x[4] + logistic(x[0])*math.Tanh(x[3])
	return cell, logistic(x[2]) * math.Tanh(cell)
}

func TestLSTMAgainstFiniteDifferences(t *testing.T) {
	onEveryPath(t, func(t *trial) {
		for n := range 40 {
			rows := (n + 1) % 4
			gates, previous, cell, hidden := t.matrix(rows, 4*n), t.matrix(rows, n), t.matrix(rows, n), t.matrix(rows, n)
			dHidden, dCell := t.matrix(rows, n), t.matrix(rows, n)
			before, previousValues, dh, dc := exact(flat(gates)), exact(flat(previous)), exact(flat(dHidden)), exact(flat(dCell))
			inputs := func(i int) [5]float64 {
				at := before[i/n*4*n+i%n:]
				return [5]float64{at[0], at[n], at[2*n], at[3*n], previousValues[i]}
			}
			slope := func(i, input int) float64 {
				const step = 1e-5
				up, down := inputs(i), inputs(i)
				up[input] += step
				down[input] -= step
				c1, h1 := lstmCell(up)
				c0, h0 := lstmCell(down)
				return (dc[i]*(c1-c0) + dh[i]*(h1-h0)) / (2 * step)
			}
			LSTMForward(gates, previous, cell, hidden)
			t.near("cell", flat(cell), 1e-6, func(i int) float64 { c, _ := lstmCell(inputs(i)); return c })
			t.near("hidden", flat(hidden), 1e-6, func(i int) float64 { _, h := lstmCell(inputs(i)); return h })
			LSTMBackward(gates, previous, cell, dHidden, dCell)
			t.near("dCell", flat(dCell), 3e-6, func(i int) float64 { return slope(i, 4) })
			t.near("dGates", flat(gates), 3e-6, func(i int) float64 { return slope(i/(4*n)*n+i%n, i/n%4) })
		}
	})
}

func TestGatesOverTheirWholeRange(t *testing.T) {
	x := []float32{infinity, -infinity, 1e30, -1e30, 100, -100, 0, 1e-20}
	for v := float32(-25); v < 25; v += 0.003 {
		x = append(x, v)
	}
	onEveryPath(t, func(t *trial) {
		n := len(x)
		gates, cell := Matrix{Rows: 1, Cols: 4 * n, Data: slices.Repeat(x, 4)}, t.matrix(1, n)
		previous := exact(cell.Data)
		LSTMForward(gates, cell, cell, t.matrix(1, n))
		t.near("sigmoid", gates.Data[:3*n], 3e-7, func(i int) float64 { return logistic(float64(x[i%n])) })
		t.near("tanh", gates.Data[3*n:], 5e-7, func(i int) float64 { return math.Tanh(float64(x[i])) })
		t.near("cell in place", cell.Data, 1e-6, func(i int) float64 {
			return logistic(float64(x[i])) * (previous[i] + math.Tanh(float64(x[i])))
		})
	})
}

func TestNaNIsNotHidden(t *testing.T) {
	onEveryPath(t, func(t *trial) {
		for i := range 4 {
			gates, hidden, x := t.matrix(1, 4), t.matrix(1, 1), t.vector(4)
			gates.Data[i], x[i] = nan, nan
			LSTMForward(gates, t.matrix(1, 1), t.matrix(1, 1), hidden)
			if total := Softmax(x, x); !isNaN(hidden.Data[0]) || !isNaN(total) {
				t.Errorf("NaN at %d gives state %g and log-sum %g", i, hidden.Data[0], total)
			}
		}
	})
}

func TestSoftmax(t *testing.T) {
	onEveryPath(t, func(t *trial) {
		for n := 1; n < 70; n++ {
			x, dst := t.vector(n), t.vector(n)
			for i := range x {
				x[i] = 4*x[i] + float32(n%3-1)*200
			}
			if n > 2 {
				x[n/2], x[n-1] = -infinity, x[0]-95
			}
			var sum float64
			for _, v := range x {
				sum += math.Exp(float64(v))
			}
			t.near("log-sum", []float32{Softmax(dst, x)}, 1e-6, func(int) float64 { return math.Log(sum) })
			t.near("softmax", dst, 1e-6, func(i int) float64 { return math.Exp(float64(x[i])) / sum })
			if n > 2 && (dst[n/2] != 0 || dst[n-1] != 0) {
				t.Fatalf("got %g and %g, want zeros", dst[n/2], dst[n-1])
			}
			Softmax(x, x)
			t.same("results in place and not", x, dst)
		}
		x := []float32{-infinity, -infinity}
		if Softmax(x, x) != -infinity || x[0] != 0 || Softmax(nil, nil) != -infinity {
			t.Errorf("nothing to choose from gives %v", x)
		}
	})
}
