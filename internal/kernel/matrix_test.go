package kernel

import (
	"slices"
	"testing"
	"unsafe"
)

func TestViews(t *testing.T) {
	m := NewMatrix(3, 4)
	for i := range m.Data {
		m.Data[i] = float32(i)
	}
	if got := flat(m.RowRange(1, 3).ColRange(1, 3)); !slices.Equal(got, []float32{5, 6, 9, 10}) {
		t.Errorf("got %v", got)
	}
	if got := flat(m.ColRange(4, 4).RowRange(3, 3)); got != nil {
		t.Errorf("an empty view has %v", got)
	}
}

func TestResizeAlignsAndReuses(t *testing.T) {
	var m Matrix
	m.Resize(30, 7)
	first := &m.Data[0]
	m.Resize(5, 9)
	if uintptr(unsafe.Pointer(first))%cacheLine != 0 || &m.Data[0] != first || len(m.Data) != 45 || m.Stride != 9 {
		t.Errorf("storage went from %p to %p, with length %d and stride %d", first, m.Data, len(m.Data), m.Stride)
	}
}

func TestMismatchedSizesPanic(t *testing.T) {
	m, x := NewMatrix(2, 2), make([]float32, 3)
	short := Matrix{Rows: 2, Cols: 2, Stride: 3, Data: m.Data}
	var p Packed
	var p8 PackedInt8
	p.Pack(m)
	p8.Pack(m)
	for name, call := range map[string]func(){
		"depth":        func() { Mul(m, NewMatrix(2, 3), &p, nil) },
		"bias":         func() { Mul(m, m, &p, x) },
		"short result": func() { MulAdd(short, m, &p) },
		"short left":   func() { MulTransposed(m, short, &p) },
		"short right":  func() { p.Pack(short) },
		"int8":         func() { MulAddInt8(m, new(Quantized), &p8) },
		"gates":        func() { LSTMForward(m, m, m, m) },
		"vector":       func() { Add(x, x[1:]) },
		"rows":         func() { Dots(x, m, x[1:]) },
		"view":         func() { m.ColRange(1, 3) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if got := recover(); got != "kernel: mismatched sizes" {
					t.Errorf("panic: %v", got)
				}
			}()
			call()
		})
	}
}

func TestNothingIsAllocatedOnceBuffersHaveGrown(t *testing.T) {
	a, c := NewMatrix(20, conflictStride).ColRange(0, 20), NewMatrix(20, 20)
	var p Packed
	var p8 PackedInt8
	var q Quantized
	allocations := testing.AllocsPerRun(3, func() {
		var onStack [20]float32
		p.PackTransposed(a)
		MulTransposed(c, a, &p)
		p8.Pack(a)
		q.Quantize(a)
		MulInt8(c, &q, &p8, onStack[:])
		Softmax(onStack[:], c.Row(0))
		Adam(a.Row(0), a.Row(1), a.Row(2), a.Row(3), &AdamStep{Epsilon: 1})
	})
	if allocations != 0 {
		t.Errorf("%g allocations", allocations)
	}
}
