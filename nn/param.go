package nn

import (
	"encoding/binary"
	"math"
	"sync"
	"unsafe"

	"github.com/stemma/stemma/checkpoints"
	"github.com/stemma/stemma/internal/kernel"
)

type paramKind int

const (
	dense paramKind = iota
	table
	frozen
)

// A Param is a matrix of weights. Any number of graphs may read it at once.
type Param struct {
	name       string
	rows, cols int
	kind       paramKind

	// A parameter from a file stays in its stored form, and is decoded only into the forms that get used.
	stored  checkpoints.Tensor
	values  Matrix
	decoded sync.Once

	packed, transposed         kernel.Packed
	packedOnce, transposedOnce sync.Once
	int8                       kernel.PackedInt8
	int8Once                   sync.Once
}

// Values returns the weights as float32.
func (p *Param) Values() Matrix {
	p.decoded.Do(func() {
		if p.values.Rows == 0 {
			p.values = kernel.NewMatrix(p.rows, p.cols)
			decode(p.values, &p.stored)
		}
	})
	return p.values
}

// AddRow adds row i of the weights to dst.
func (p *Param) AddRow(dst []float32, i int) {
	if p.stored.Element != checkpoints.Int8 {
		kernel.Add(dst, p.Values().Row(i))
		return
	}
	data, scale := p.stored.Row(i)
	kernel.AddInt8(dst, signed(data), scale)
}

// changed drops the packed forms. No graph may be running.
func (p *Param) changed() {
	p.packedOnce, p.transposedOnce, p.int8Once = sync.Once{}, sync.Once{}, sync.Once{}
}

func (p *Param) operand() *kernel.Packed {
	p.packedOnce.Do(func() { p.pack(p.packed.Pack) })
	return &p.packed
}

func (p *Param) transposedOperand() *kernel.Packed {
	p.transposedOnce.Do(func() { p.pack(p.transposed.PackTransposed) })
	return &p.transposed
}

func (p *Param) int8Operand() *kernel.PackedInt8 {
	p.int8Once.Do(func() { p.pack(p.int8.Pack) })
	return &p.int8
}

// scratch holds stored weights on their way to a packed form, so that no float32 copy of a model is kept.
var scratch = sync.Pool{New: func() any { return new(Matrix) }}

func (p *Param) pack(into func(Matrix)) {
	if p.stored.Rows == 0 {
		into(p.values)
		return
	}
	values := scratch.Get().(*Matrix)
	values.Resize(p.rows, p.cols)
	decode(*values, &p.stored)
	into(*values)
	scratch.Put(values)
}

func decode(dst Matrix, t *checkpoints.Tensor) {
	for i := range t.Rows {
		decodeRow(dst.Row(i), t, i)
	}
}

func decodeRow(dst []float32, t *checkpoints.Tensor, i int) {
	data, scale := t.Row(i)
	switch t.Element {
	case checkpoints.Int8:
		clear(dst)
		kernel.AddInt8(dst, signed(data), scale)
	case checkpoints.Int16:
		kernel.ScaleInt16(dst, data, scale)
	case checkpoints.Float32:
		for j := range dst {
			dst[j] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*j:]))
		}
	}
}

func signed(data []byte) []int8 {
	return unsafe.Slice((*int8)(unsafe.Pointer(unsafe.SliceData(data))), len(data))
}
