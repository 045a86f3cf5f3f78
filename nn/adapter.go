package nn

import (
	"fmt"
	"hash"
	"hash/fnv"
	"slices"

	"github.com/chewxy/hm"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
)

// scalarCols is the width of a value that Gorgonia sees as a scalar: the cost that Grad starts from.
const scalarCols = 0

// An adapter presents a function as a Gorgonia operation. It is the only
// implementation of Op and SDOp: forward passes, backward passes and the
// selectors that hand out further gradients are all adapters.
type adapter struct {
	name string
	// result is the value whose shape the operation's result has.
	result *Value
	do     func(in []gorgonia.Value) gorgonia.Value
	// differentiated is set on a forward pass alone.
	differentiated *Value
	inputDims      []int
}

func (a *adapter) apply(inputs ...*gorgonia.Node) (*gorgonia.Node, error) {
	for _, input := range inputs {
		a.inputDims = append(a.inputDims, input.Dims())
	}
	return gorgonia.ApplyOp(a, inputs...)
}

func forwardAdapter(v *Value) *adapter {
	do := func(in []gorgonia.Value) gorgonia.Value {
		for i, input := range v.inputs {
			v.in[i] = toMatrix(in[i], input.cols)
		}
		v.forward()
		if v.cols == scalarCols {
			return gorgonia.NewF32(v.out.Data[0])
		}
		return toTensor(v.out)
	}
	return &adapter{name: fmt.Sprintf("%T %d", v.op, v.serial), result: v, do: do, differentiated: v}
}

// DiffWRT tells Grad which inputs lead to a parameter.
func (a *adapter) DiffWRT(inputs int) []bool {
	trained := make([]bool, inputs)
	if a.differentiated != nil {
		for i, input := range a.differentiated.inputs {
			trained[i] = input.trained
		}
	}
	return trained
}

// SymDiff adds the backward pass. A Gorgonia operation has one result, so one
// node computes all the gradients and returns the first, and selectors that depend on it return the others.
func (a *adapter) SymDiff(inputs gorgonia.Nodes, output, grad *gorgonia.Node) (gorgonia.Nodes, error) {
	v := a.differentiated
	first := slices.IndexFunc(v.inputs, func(input *Value) bool { return input.trained })
	gradients := make([]Matrix, len(inputs))
	backward := &adapter{name: a.name + " backward", result: v.inputs[first], do: func(in []gorgonia.Value) gorgonia.Value {
		v.op.backward(gradients, v.in, v.out, toMatrix(in[0], v.cols))
		return toTensor(gradients[first])
	}}
	nodes := make(gorgonia.Nodes, len(inputs))
	var err error
	nodes[first], err = backward.apply(grad, output)
	for i := first + 1; i < len(inputs) && err == nil; i++ {
		if v.inputs[i].trained {
			selector := &adapter{name: fmt.Sprint(a.name, " gradient ", i), result: v.inputs[i]}
			selector.do = func([]gorgonia.Value) gorgonia.Value { return toTensor(gradients[i]) }
			nodes[i], err = selector.apply(nodes[first])
		}
	}
	return nodes, err
}

// Do recovers, because it runs on the machine's goroutine, where a panic would end the process.
func (a *adapter) Do(in ...gorgonia.Value) (result gorgonia.Value, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%s: %v", a.name, cause)
		}
	}()
	return a.do(in), nil
}

// InferShape declares two rows where the batch decides: the machine never checks, so one compiled graph serves all batches.
func (a *adapter) InferShape(...gorgonia.DimSizer) (tensor.Shape, error) {
	switch {
	case a.result.param != nil:
		return tensor.Shape{a.result.param.rows, a.result.cols}, nil
	case a.result.cols == scalarCols:
		return tensor.ScalarShape(), nil
	}
	return tensor.Shape{2, a.result.cols}, nil
}

// Type returns a new value on each call, because Gorgonia recycles it.
func (a *adapter) Type() hm.Type {
	shape, _ := a.InferShape()
	var types []hm.Type
	for _, dims := range append(slices.Clone(a.inputDims), shape.Dims()) {
		if dims == 0 {
			types = append(types, tensor.Float32)
		} else {
			types = append(types, gorgonia.TensorType{Dims: dims, Of: tensor.Float32})
		}
	}
	return hm.NewFnType(types...)
}

func (a *adapter) Arity() int            { return len(a.inputDims) }
func (a *adapter) ReturnsPtr() bool      { return false }
func (a *adapter) CallsExtern() bool     { return false }
func (a *adapter) OverwritesInput() int  { return -1 }
func (a *adapter) String() string        { return a.name }
func (a *adapter) WriteHash(h hash.Hash) { h.Write([]byte(a.name)) }

func (a *adapter) Hashcode() uint32 {
	h := fnv.New32a()
	a.WriteHash(h)
	return h.Sum32()
}

// A tensor cannot have zero rows, so an empty matrix travels as a tensor of three dimensions.
const emptyDims = 3

func toTensor(m Matrix) *tensor.Dense {
	if m.Rows == 0 {
		return tensor.New(tensor.WithShape(1, 1, 2), tensor.Of(tensor.Float32))
	}
	return tensor.New(tensor.WithShape(m.Rows, m.Cols), tensor.WithBacking(m.Data[:m.Rows*m.Cols]))
}

func toMatrix(value gorgonia.Value, cols int) Matrix {
	t, ok := value.(*tensor.Dense)
	switch {
	case !ok:
		return Matrix{Rows: 1, Cols: 1, Stride: 1, Data: []float32{value.Data().(float32)}}
	case t.Dims() == emptyDims:
		return Matrix{Cols: cols, Stride: cols}
	}
	return Matrix{Rows: t.Shape()[0], Cols: cols, Stride: cols, Data: t.Float32s()}
}
