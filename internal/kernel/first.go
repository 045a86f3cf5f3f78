package kernel

import "math"

// Packed is the right operand of a float product.
type Packed struct{ m Matrix }

// Pack stores b.
func (p *Packed) Pack(b Matrix) {
	p.m.Resize(b.Rows, b.Cols)
	for i := range b.Rows {
		copy(p.m.Row(i), b.Row(i))
	}
}

// PackTransposed stores the transpose of b.
func (p *Packed) PackTransposed(b Matrix) {
	p.m.Resize(b.Cols, b.Rows)
	for i := range b.Rows {
		for j, v := range b.Row(i) {
			p.m.Data[j*b.Rows+i] = v
		}
	}
}

func fill(c Matrix, bias []float32) {
	require(c.valid() && (bias == nil || len(bias) == c.Cols))
	for i := range c.Rows {
		clear(c.Row(i))
		copy(c.Row(i), bias)
	}
}

// Mul sets c = a·b + bias.
func Mul(c, a Matrix, b *Packed, bias []float32) { fill(c, bias); MulAdd(c, a, b) }

// MulAdd adds a·b to c.
func MulAdd(c, a Matrix, b *Packed) {
	require(c.Rows == a.Rows && a.Cols == b.m.Rows && c.Cols == b.m.Cols)
	for i := range c.Rows {
		AddWeightedRows(c.Row(i), b.m, a.Row(i))
	}
}

// MulTransposed sets c = aᵀ·b.
func MulTransposed(c, a Matrix, b *Packed) { fill(c, nil); MulTransposedAdd(c, a, b) }

// MulTransposedAdd adds aᵀ·b to c.
func MulTransposedAdd(c, a Matrix, b *Packed) {
	require(c.Rows == a.Cols && a.Rows == b.m.Rows && c.Cols == b.m.Cols)
	for k := range a.Rows {
		for i, v := range a.Row(k) {
			AddScaled(c.Row(i), b.m.Row(k), v)
		}
	}
}

// PackedInt8 is the right operand of an integer product.
type PackedInt8 struct{ p Packed }

// Pack rounds b to 7 bits, with one scale a column.
func (p *PackedInt8) Pack(b Matrix) {
	var t Packed
	var q Quantized
	t.PackTransposed(b)
	q.Quantize(t.m)
	p.p.PackTransposed(q.m)
}

// Quantized is the left operand of an integer product.
type Quantized struct{ m Matrix }

// Quantize rounds a to 7 bits, with one scale a row.
func (q *Quantized) Quantize(a Matrix) {
	q.m.Resize(a.Rows, a.Cols)
	for i := range a.Rows {
		top := 1e-30
		for _, v := range a.Row(i) {
			top = max(top, math.Abs(float64(v)))
		}
		for j, v := range a.Row(i) {
			q.m.Row(i)[j] = float32(math.RoundToEven(float64(v)*63/top) * top / 63)
		}
	}
}

// MulInt8 sets c = a·b + bias.
func MulInt8(c Matrix, a *Quantized, b *PackedInt8, bias []float32) { Mul(c, a.m, &b.p, bias) }

// MulAddInt8 adds a·b to c.
func MulAddInt8(c Matrix, a *Quantized, b *PackedInt8) { MulAdd(c, a.m, &b.p) }

func sigmoid(x float32) float32 { return float32(1 / (1 + math.Exp(-float64(x)))) }
func tanh(x float32) float32    { return float32(math.Tanh(float64(x))) }

// LSTMForward steps the cells.
func LSTMForward(gates, previousCell, cell, hidden Matrix) {
	n := cell.Cols
	for r := range gates.Rows {
		g, p, c, h := gates.Row(r), previousCell.Row(r), cell.Row(r), hidden.Row(r)
		for j := range n {
			g[j], g[n+j], g[2*n+j], g[3*n+j] = sigmoid(g[j]), sigmoid(g[n+j]), sigmoid(g[2*n+j]), tanh(g[3*n+j])
			c[j] = g[n+j]*p[j] + g[j]*g[3*n+j]
			h[j] = g[2*n+j] * tanh(c[j])
		}
	}
}

// LSTMBackward differentiates LSTMForward.
func LSTMBackward(gates, previousCell, cell, dHidden, dCell Matrix) {
	n := cell.Cols
	for r := range gates.Rows {
		g, p, c, dh, dc := gates.Row(r), previousCell.Row(r), cell.Row(r), dHidden.Row(r), dCell.Row(r)
		for j := range n {
			i, f, o, u, t := g[j], g[n+j], g[2*n+j], g[3*n+j], tanh(c[j])
			d := dc[j] + dh[j]*o*(1-t*t)
			g[j], g[n+j], g[2*n+j], g[3*n+j] = d*u*i*(1-i), d*p[j]*f*(1-f), dh[j]*t*o*(1-o), d*i*(1-u*u)
			dc[j] = d * f
		}
	}
}

// Add adds x to dst.
func Add(dst, x []float32) { AddScaled(dst, x, 1) }

// AddScaled adds s·x to dst.
func AddScaled(dst, x []float32, s float32) {
	require(len(dst) == len(x))
	for i, v := range x {
		dst[i] += s * v
	}
}

// Scale sets dst = s·x.
func Scale(dst, x []float32, s float32) {
	require(len(dst) == len(x))
	for i, v := range x {
		dst[i] = s * v
	}
}

// Multiply sets dst[i] = x[i]·y[i].
func Multiply(dst, x, y []float32) {
	require(len(dst) == len(x) && len(x) == len(y))
	for i, v := range x {
		dst[i] = v * y[i]
	}
}

// AddInt8 adds s·x to dst.
func AddInt8(dst []float32, x []int8, s float32) {
	require(len(dst) == len(x))
	for i, v := range x {
		dst[i] += s * float32(v)
	}
}

// ScaleInt16 sets dst = s·x.
func ScaleInt16(dst []float32, littleEndian []byte, s float32) {
	require(2*len(dst) == len(littleEndian))
	for i := range dst {
		dst[i] = s * float32(int16(littleEndian[2*i])|int16(littleEndian[2*i+1])<<8)
	}
}

// LeakyReLU sets dst = max(x, x/10).
func LeakyReLU(dst, x []float32) { LeakyReLUBackward(dst, x, x) }

// LeakyReLUBackward differentiates LeakyReLU.
func LeakyReLUBackward(dx, dy, y []float32) {
	require(len(dx) == len(dy) && len(dy) == len(y))
	for i, v := range dy {
		if y[i] <= 0 {
			v *= 0.1
		}
		dx[i] = v
	}
}

// Cube sets dst = x³.
func Cube(dst, x []float32) {
	require(len(dst) == len(x))
	for i, v := range x {
		dst[i] = v * v * v
	}
}

// CubeBackward differentiates Cube.
func CubeBackward(dx, dy, x []float32) {
	require(len(dx) == len(dy) && len(dy) == len(x))
	for i, v := range x {
		dx[i] = 3 * v * v * dy[i]
	}
}

// Softmax normalizes the exponentials of x.
func Softmax(dst, x []float32) (logSumExp float32) {
	require(len(dst) == len(x))
	if len(x) == 0 {
		return float32(math.Inf(-1))
	}
	top, sum := x[ArgMax(x)], float32(0)
	for i, v := range x {
		dst[i] = 0
		if !(v-top < -60) {
			dst[i] = float32(math.Exp(float64(v - top)))
		}
		sum += dst[i]
	}
	Scale(dst, dst, 1/sum)
	return top + float32(math.Log(float64(sum)))
}

// ArgMax returns the index of the first maximum.
func ArgMax(x []float32) int {
	best := 0
	for i, v := range x {
		if v > x[best] {
			best = i
		}
	}
	return best
}

func dot(x, y []float32) (sum float32) {
	require(len(x) == len(y))
	for i, v := range x {
		sum += v * y[i]
	}
	return sum
}

// SumSquares returns x·x.
func SumSquares(x []float32) float32 { return dot(x, x) }

// Dots sets dst[i] = m.Row(i)·v.
func Dots(dst []float32, m Matrix, v []float32) {
	require(len(dst) == m.Rows)
	for i := range dst {
		dst[i] = dot(m.Row(i), v)
	}
}

// AddWeightedRows adds Σ w[i]·m.Row(i) to dst.
func AddWeightedRows(dst []float32, m Matrix, w []float32) {
	require(len(w) == m.Rows)
	for i, s := range w {
		AddScaled(dst, m.Row(i), s)
	}
}

// Outer sets m[i][j] = u[i]·v[j].
func Outer(m Matrix, u, v []float32) {
	require(len(u) == m.Rows)
	for i, s := range u {
		Scale(m.Row(i), v, s)
	}
}

// SumRows sets dst to the sum of m's rows.
func SumRows(dst []float32, m Matrix) {
	clear(dst)
	for i := range m.Rows {
		Add(dst, m.Row(i))
	}
}

// AdamStep holds the coefficients of one optimizer step.
type AdamStep struct{ GradientScale, Beta1, Beta2, Rate, Epsilon, Shrink float32 }

// Adam updates w and the moving averages.
func Adam(w, gradient, mean, variance []float32, s *AdamStep) {
	for i := range w {
		g := s.GradientScale * gradient[i]
		mean[i] = s.Beta1*mean[i] + (1-s.Beta1)*g
		variance[i] = s.Beta2*variance[i] + (1-s.Beta2)*g*g
		w[i] = s.Shrink*w[i] - s.Rate*mean[i]/(float32(math.Sqrt(float64(variance[i])))+s.Epsilon)
	}
}

// Path names the kernels in use.
func Path() string { return "go" }

// Err reports a bad STEMMA_KERNEL.
func Err() error { return nil }
