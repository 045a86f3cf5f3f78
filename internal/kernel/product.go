package kernel

// A tile's rows of the left operand stay in the L1 cache while a block of the
// right operand streams past them from L2.
const (
	tileRows   = 6
	blockSteps = 512
	blockBytes = 256 << 10
)

// The steps of a transposed operand evict one another from the cache when they lie
// a multiple of conflictStride apart, so such a tile is gathered on the stack first.
// An AVX-512 tile is wide enough to hide those misses, and is faster without.
const (
	conflictStride = 1024
	gatherSteps    = 256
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

// MulAddTransposed adds aᵀ·b to c.
func MulAddTransposed(c, a Matrix, b *Packed) {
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
	stride, mostSteps := p.stride(), blockSteps
	var gathered []float32
	if aStep%conflictStride == 0 && active != pathAVX512 && active != pathAVX512VNNI {
		mostSteps, gathered = gatherSteps, make([]float32, gatherSteps*panelCols)
	}
	for k, steps := 0, evenShare(p.steps, mostSteps); k < p.steps; k += steps {
		steps = min(steps, p.steps-k)
		for col, width := 0, blockCols(p.cols, steps); col < p.cols; col += width {
			b, cols := p.data[col/panelCols*stride+k*panelCols:], min(width, p.cols-col)
			for row, rows := 0, 0; row < c.Rows; row += rows {
				rows = nextTile(c.Rows-row, tileRows)
				tile, tileStep := a[row*aStride+k*aStep:], aStep
				if gathered != nil {
					packPanel(gathered, tile, aStep, steps, rows)
					tile, tileStep = gathered, panelCols
				}
				mulTile(c.Data[row*c.Stride+col:], start.Data[row*start.Stride+col:], tile, b,
					c.Stride, start.Stride, aStride, tileStep, stride, rows, cols, steps)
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
	for col := 0; col < cols; col += panelCols {
		n, panel := min(panelCols, cols-col), b[col/panelCols*panelStride:][:steps*panelCols]
		for row := range rows {
			var sums [panelCols]float32
			copy(sums[:], start[row*startStride+col:][:n])
			accumulateGo(&sums, a[row*aStride:], panel, aStep)
			copy(c[row*cStride+col:][:n], sums[:])
		}
	}
}

// accumulateGo rounds every product, so that the compiler cannot fuse them with
// their additions in one loop and not in the other.
func accumulateGo(sums *[panelCols]float32, a, panel []float32, aStep int) {
	i := 0
	for ; len(panel) >= 4*panelCols; i, panel = i+4*aStep, panel[4*panelCols:] {
		x0, x1, x2, x3, y := a[i], a[i+aStep], a[i+2*aStep], a[i+3*aStep], (*[4 * panelCols]float32)(panel)
		for j := range panelCols {
			sums[j] = sums[j] + float32(x0*y[j]) + float32(x1*y[panelCols+j]) + float32(x2*y[2*panelCols+j]) + float32(x3*y[3*panelCols+j])
		}
	}
	for ; len(panel) > 0; i, panel = i+aStep, panel[panelCols:] {
		for j, y := range panel[:panelCols] {
			sums[j] += float32(a[i] * y)
		}
	}
}
