package kernel

// Dots sets dst[i] = m.Row(i)·v.
func Dots(dst []float32, m Matrix, v []float32) {
	require(m.is(len(dst), len(v)))
	dots(dst, m.Data, v, m.Stride)
}

func dotsGo(dst, m, v []float32, mStride int) {
	for i := range dst {
		var sum float32
		for j, x := range v {
			sum += m[i*mStride+j] * x
		}
		dst[i] = sum
	}
}

// AddWeightedRows adds Σ w[i]·m.Row(i) to dst.
func AddWeightedRows(dst []float32, m Matrix, w []float32) {
	require(m.is(len(w), len(dst)))
	if m.Cols > 0 {
		addWeightedRows(dst, m.Data, w, m.Stride, m.Rows)
	}
}

func addWeightedRowsGo(dst, m, weights []float32, mStride, rows int) {
	for i := range rows {
		addScaledGo(dst, m[i*mStride:][:len(dst)], weights[i])
	}
}

// Outer sets m[i][j] = u[i]·v[j].
func Outer(m Matrix, u, v []float32) {
	require(m.is(len(u), len(v)))
	if m.Cols > 0 {
		outer(m.Data, u, v, m.Stride, m.Rows)
	}
}

func outerGo(m, u, v []float32, mStride, rows int) {
	for i := range rows {
		scaleGo(m[i*mStride:], v, u[i])
	}
}
