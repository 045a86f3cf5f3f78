package kernel

// A tile's rows of the left operand stay in the L1 cache while a block of the
// right operand streams past them from L2.
const (
	tileRows   = 6
	blockSteps = 512
	blockBytes = 256 << 10
)

// Mul sets c = a·b + bias. The bias has one value a column, and may be nil.
func Mul(c, a Matrix, b *Packed, bias []float32) {
	require(a.is(c.Rows, b.depth))
	b.multiply(c, biasRows(c, bias, b.zeros), a.Data, a.Stride, 1)
}

// MulAdd adds a·b to c.
func MulAdd(c, a Matrix, b *Packed) {
	require(a.is(c.Rows, b.depth))
	b.multiply(c, c, a.Data, a.Stride, 1)
}

// MulTransposed sets c = aᵀ·b.
func MulTransposed(c, a Matrix, b *Packed) {
	require(a.is(b.depth, c.Rows))
	b.multiply(c, biasRows(c, nil, b.zeros), a.Data, 1, a.Stride)
}

// MulTransposedAdd adds aᵀ·b to c.
func MulTransposedAdd(c, a Matrix, b *Packed) {
	require(a.is(b.depth, c.Rows))
	b.multiply(c, c, a.Data, 1, a.Stride)
}

// biasRows returns a matrix shaped like c whose every row is bias, or zeros if that is nil.
func biasRows(c Matrix, bias, zeros []float32) Matrix {
	if bias == nil {
		bias = zeros
	}
	require(len(bias) == c.Cols)
	return Matrix{Rows: c.Rows, Cols: c.Cols, Data: bias}
}

// multiply sets c = start + a·p, where a[i*aStride+k*aStep] is row i, column k of a.
// Each sum runs from start through k in order, however the work is cut up.
func (p *Packed) multiply(c, start Matrix, a []float32, aStride, aStep int) {
	if !p.hasWork(c, start) {
		return
	}
	stride := p.stride()
	for k, steps := 0, evenShare(p.steps, blockSteps); k < p.steps; k += steps {
		steps = min(steps, p.steps-k)
		for col, width := 0, blockCols(p.cols, steps); col < p.cols; col += width {
			b, cols := p.data[col/panelCols*stride+k*panelCols:], min(width, p.cols-col)
			for row, rows := 0, 0; row < c.Rows; row += rows {
				rows = nextTile(c.Rows-row, tileRows)
				mulTile(c.Data[row*c.Stride+col:], start.Data[row*start.Stride+col:], a[row*aStride+k*aStep:], b,
					c.Stride, start.Stride, aStride, aStep, stride, rows, cols, steps)
			}
		}
		start = c
	}
}

// hasWork checks c, and finishes a product that has nothing to multiply.
func (p *panels) hasWork(c, start Matrix) bool {
	require(c.is(c.Rows, p.cols))
	if c.Rows == 0 || c.Cols == 0 {
		return false
	}
	if p.depth == 0 {
		for i := range c.Rows {
			copy(c.Row(i), start.Row(i))
		}
	}
	return p.depth > 0
}

// evenShare returns the size of the fewest equal parts of n that are within limit.
func evenShare(n, limit int) int {
	if n <= limit {
		return n
	}
	return ceilDiv(n, ceilDiv(n, limit))
}

// blockCols returns the width of a block: a multiple of the widest tile's.
func blockCols(cols, steps int) int {
	const widestTile = 4 * panelCols
	if 4*cols*steps <= blockBytes {
		return cols
	}
	return widestTile * evenShare(ceilDiv(cols, widestTile), max(1, blockBytes/(4*steps*widestTile)))
}

// nextTile returns how many of the rows that are left to take. The last two
// tiles share theirs, since a tile of one or two rows waits on memory.
func nextTile(left, most int) int {
	if left > most && left < 2*most {
		return (left + 1) / 2
	}
	return min(left, most)
}

// mulTileGo sets c = start + a·b for at most tileRows rows, with b in panels.
func mulTileGo(c, start, a, b []float32, cStride, startStride, aStride, aStep, panelStride, rows, cols, steps int) {
	const lanes = 8 // sums that fit in registers
	for col := 0; col < cols; col += lanes {
		n, panel := min(lanes, cols-col), b[col/panelCols*panelStride+col%panelCols:]
		for row := range rows {
			var s [lanes]float32
			copy(s[:], start[row*startStride+col:][:n])
			s0, s1, s2, s3, s4, s5, s6, s7 := s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7]
			for i, j := row*aStride, 0; j < steps*panelCols; i, j = i+aStep, j+panelCols {
				x, y := a[i], panel[j:j+lanes:j+lanes]
				s0, s1, s2, s3 = s0+x*y[0], s1+x*y[1], s2+x*y[2], s3+x*y[3]
				s4, s5, s6, s7 = s4+x*y[4], s5+x*y[5], s6+x*y[6], s7+x*y[7]
			}
			s = [lanes]float32{s0, s1, s2, s3, s4, s5, s6, s7}
			copy(c[row*cStride+col:][:n], s[:])
		}
	}
}
