package kernel

// panelCols is the width of the panels that a right operand is cut into. One step
// down a panel is one cache line, and the layout is the same on every path.
const panelCols = 16

// panels is the shape of a packed operand.
type panels struct {
	depth, cols int // of the matrix
	steps       int // in a panel
}

// stride is the distance between panels in 32-bit values. An odd number of cache
// lines keeps neighbouring panels out of each other's cache sets.
func (p *panels) stride() int { return (p.steps | 1) * panelCols }

func (p *panels) count() int { return ceilDiv(p.cols, panelCols) }

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// Packed is the right operand of a float product. The zero value is an empty
// matrix, and packing again reuses the storage.
type Packed struct {
	panels
	data  []float32
	zeros []float32 // the bias of a product that has none
}

func (p *Packed) resize(depth, cols int) {
	p.panels = panels{depth: depth, cols: cols, steps: depth}
	p.data = resized(p.data, p.count()*p.stride())
	p.zeros = resized(p.zeros, cols) // never written
}

// Pack stores a copy of b.
func (p *Packed) Pack(b Matrix) {
	require(b.valid())
	p.resize(b.Rows, b.Cols)
	const band = 16 // rows that are read side by side
	for row := 0; row < b.Rows; row += band {
		for col := 0; col < b.Cols; col += panelCols {
			packPanel(p.data[col/panelCols*p.stride()+row*panelCols:], b.Data[row*b.Stride+col:], b.Stride,
				min(band, b.Rows-row), min(panelCols, b.Cols-col))
		}
	}
}

// PackTransposed stores the transpose of b.
func (p *Packed) PackTransposed(b Matrix) {
	require(b.valid())
	p.resize(b.Cols, b.Rows)
	for row := 0; row < b.Rows && b.Cols > 0; row += panelCols {
		dst, src, rows := p.data[row/panelCols*p.stride():], b.Data[row*b.Stride:], min(panelCols, b.Rows-row)
		if b.Cols < 4 { // narrower than the squares that the assembly transposes
			packPanelTransposedGo(dst, src, b.Stride, rows, b.Cols)
		} else {
			packPanelTransposed(dst, src, b.Stride, rows, b.Cols)
		}
	}
}

func packPanelGo(dst, src []float32, srcStride, rows, cols int) {
	for i := range rows {
		copy(dst[i*panelCols:], src[i*srcStride:][:cols])
	}
}

func packPanelTransposedGo(dst, src []float32, srcStride, rows, cols int) {
	for i := range rows {
		for j, v := range src[i*srcStride:][:cols] {
			dst[j*panelCols+i] = v
		}
	}
}
