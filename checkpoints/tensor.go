package checkpoints

import (
	"encoding/binary"
	"fmt"
	"math"
)

// An Element is the type of a tensor's stored values.
type Element string

// The integer types hold each row as multiples of that row's scale.
const (
	Float32 Element = "float32"
	Int16   Element = "int16"
	Int8    Element = "int8"
)

// Bytes returns the size of one value, or 0 for an unknown type.
func (e Element) Bytes() int {
	switch e {
	case Float32:
		return 4
	case Int16:
		return 2
	case Int8:
		return 1
	}
	return 0
}

// A Tensor is a named matrix in its stored form: rows of little-endian values.
type Tensor struct {
	Name       string
	Rows, Cols int
	Element    Element
	// Scales holds one little-endian float32 a row, for the integer types.
	Scales []byte
	Data   []byte
}

// NewTensor stores row-major values, cols to a row, as the given type.
func NewTensor(name string, cols int, element Element, values []float32) Tensor {
	t := Tensor{Name: name, Cols: cols, Element: element, Data: make([]byte, 0, len(values)*element.Bytes())}
	for ; len(values) > 0; values = values[cols:] {
		t.AppendRow(values[:cols])
	}
	return t
}

// AppendRow adds a row of Cols values, rounding them if the type is an integer.
func (t *Tensor) AppendRow(row []float32) {
	t.Rows++
	if t.Element == Float32 {
		for _, value := range row {
			t.Data = binary.LittleEndian.AppendUint32(t.Data, math.Float32bits(value))
		}
		return
	}
	var largest float32
	for _, value := range row {
		largest = max(largest, value, -value)
	}
	steps := float64(int(1)<<(8*t.Element.Bytes()-1) - 1)
	t.Scales = binary.LittleEndian.AppendUint32(t.Scales, math.Float32bits(float32(float64(largest)/steps)))
	perUnit := steps / max(float64(largest), math.SmallestNonzeroFloat32)
	for _, value := range row {
		rounded := int16(math.RoundToEven(float64(value) * perUnit))
		if t.Element == Int8 {
			t.Data = append(t.Data, byte(rounded))
		} else {
			t.Data = binary.LittleEndian.AppendUint16(t.Data, uint16(rounded))
		}
	}
}

// Row returns a row's stored bytes and the scale of its values.
func (t *Tensor) Row(i int) (data []byte, scale float32) {
	width := t.Cols * t.Element.Bytes()
	scale = 1
	if t.Element != Float32 {
		scale = math.Float32frombits(binary.LittleEndian.Uint32(t.Scales[4*i:]))
	}
	return t.Data[i*width : (i+1)*width], scale
}

// check holds the claimed shape to the bytes that are there.
func (t *Tensor) check() error {
	size := t.Element.Bytes()
	if size == 0 {
		return fmt.Errorf("tensor %q has the unknown type %q", t.Name, t.Element)
	}
	scales := 4 * t.Rows
	if t.Element == Float32 {
		scales = 0
	}
	fits := t.Rows >= 1 && t.Cols >= 1 && t.Rows <= len(t.Data) && t.Cols <= len(t.Data)/t.Rows
	if !fits || t.Rows*t.Cols*size != len(t.Data) || len(t.Scales) != scales {
		return fmt.Errorf("tensor %q does not hold %d×%d values", t.Name, t.Rows, t.Cols)
	}
	return nil
}
