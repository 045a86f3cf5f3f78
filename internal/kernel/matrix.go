// Package kernel holds the arithmetic that training and parsing spend their
// time in: matrix products in float32 and int8, activations and the optimizer
// step. Each routine has generated assembly and a twin in plain Go.
//
// Kernels start no goroutines, allocate nothing once their buffers have grown,
// accept empty operands and panic on sizes that do not match. A row's result
// never depends on the other rows of a call.
package kernel

import "unsafe"

const cacheLine = 64

// Matrix is a row-major view of float32 values. Row i starts at Data[i*Stride].
type Matrix struct {
	Rows, Cols, Stride int
	Data               []float32
}

// NewMatrix returns a zeroed matrix with no gaps between its rows.
func NewMatrix(rows, cols int) Matrix {
	return Matrix{Rows: rows, Cols: cols, Stride: cols, Data: aligned[float32](rows * cols)}
}

// Resize gives m a new shape with no gaps between its rows, reusing its storage
// where that is large enough. The contents are undefined afterwards.
func (m *Matrix) Resize(rows, cols int) {
	*m = Matrix{Rows: rows, Cols: cols, Stride: cols, Data: resized(m.Data, rows*cols)}
}

// Row returns row i.
func (m Matrix) Row(i int) []float32 {
	return m.Data[i*m.Stride:][:m.Cols]
}

// RowRange returns a view of the rows from from up to, but not including, to.
func (m Matrix) RowRange(from, to int) Matrix {
	require(0 <= from && from <= to && to <= m.Rows)
	return m.view(from*m.Stride, to-from, m.Cols)
}

// ColRange returns a view of the columns from from up to, but not including, to.
func (m Matrix) ColRange(from, to int) Matrix {
	require(0 <= from && from <= to && to <= m.Cols)
	return m.view(from, m.Rows, to-from)
}

func (m Matrix) view(start, rows, cols int) Matrix {
	v := Matrix{Rows: rows, Cols: cols, Stride: m.Stride}
	if rows > 0 {
		v.Data = m.Data[start : start+(rows-1)*m.Stride+cols]
	}
	return v
}

// is reports whether m has the given shape and Data holds all of it. Assembly
// checks no bounds, so every matrix passes through here first.
func (m *Matrix) is(rows, cols int) bool {
	return m.Rows == rows && m.Cols == cols && rows|cols|m.Stride >= 0 &&
		(rows == 0 || cols == 0 || (rows-1)*m.Stride+cols <= len(m.Data))
}

func (m *Matrix) valid() bool { return m.is(m.Rows, m.Cols) }

func require(sizesMatch bool) {
	if !sizesMatch {
		panic("kernel: mismatched sizes")
	}
}

type element interface{ float32 | int32 | int8 | uint8 }

// aligned returns n zeros that start on a cache line, unless they are so few
// that the padding would be a large part of them.
func aligned[T element](n int) []T {
	size := int(unsafe.Sizeof(T(0)))
	if n*size < 4*cacheLine {
		return make([]T, n)
	}
	s := make([]T, n+cacheLine/size)
	skip := int(-uintptr(unsafe.Pointer(&s[0]))%cacheLine) / size
	return s[skip : skip+n : skip+n]
}

// resized returns n values of undefined content, in s if they fit. A buffer that
// has to grow gets slack, since it will probably be asked to grow again.
func resized[T element](s []T, n int) []T {
	switch {
	case n <= cap(s):
		return s[:n]
	case cap(s) == 0:
		return aligned[T](n)
	default:
		return aligned[T](n + n/4)[:n]
	}
}
