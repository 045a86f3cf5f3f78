package kernel

import "math"

// LSTMForward takes one step for each row. A row of gates holds the pre-activations
// [input|forget|output|candidate], each cell.Cols wide, and is overwritten with the
// activations. cell may be previousCell.
func LSTMForward(gates, previousCell, cell, hidden Matrix) {
	rows, cols := cell.Rows, cell.Cols
	require(cell.valid() && gates.is(rows, 4*cols) && previousCell.is(rows, cols) && hidden.is(rows, cols))
	lstmForward(gates.Data, previousCell.Data, cell.Data, hidden.Data,
		gates.Stride, previousCell.Stride, cell.Stride, hidden.Stride, rows, cols)
}

// LSTMBackward differentiates LSTMForward. It turns gates from the activations into
// the gradients of the pre-activations, and dCell from the gradient that reaches
// cell from the later step into the gradient of previousCell.
func LSTMBackward(gates, previousCell, cell, dHidden, dCell Matrix) {
	rows, cols := cell.Rows, cell.Cols
	require(cell.valid() && gates.is(rows, 4*cols) && previousCell.is(rows, cols) && dHidden.is(rows, cols) && dCell.is(rows, cols))
	lstmBackward(gates.Data, previousCell.Data, cell.Data, dHidden.Data, dCell.Data,
		gates.Stride, previousCell.Stride, cell.Stride, dHidden.Stride, dCell.Stride, rows, cols)
}

// saturation is where the sigmoid is cut off, so that gates are never denormal.
const saturation = 20

func sigmoid(x float32) float32 { return float32(1 / (1 + math.Exp(float64(min(-x, saturation))))) }
func tanh(x float32) float32    { return float32(math.Tanh(float64(x))) }

func lstmForwardGo(gates, previous, cell, hidden []float32, gatesStride, previousStride, cellStride, hiddenStride, rows, cols int) {
	for r := range rows {
		for j := range cols {
			at := gates[r*gatesStride+j:]
			i, f, o, g := sigmoid(at[0]), sigmoid(at[cols]), sigmoid(at[2*cols]), tanh(at[3*cols])
			at[0], at[cols], at[2*cols], at[3*cols] = i, f, o, g
			c := f*previous[r*previousStride+j] + i*g
			cell[r*cellStride+j], hidden[r*hiddenStride+j] = c, o*tanh(c)
		}
	}
}

func lstmBackwardGo(gates, previous, cell, dHidden, dCell []float32, gatesStride, previousStride, cellStride, dHiddenStride, dCellStride, rows, cols int) {
	for r := range rows {
		for j := range cols {
			at := gates[r*gatesStride+j:]
			i, f, o, g := at[0], at[cols], at[2*cols], at[3*cols]
			t, dh := tanh(cell[r*cellStride+j]), dHidden[r*dHiddenStride+j]
			dc := dCell[r*dCellStride+j] + dh*o*(1-t*t)
			at[0] = dc * g * i * (1 - i)
			at[cols] = dc * previous[r*previousStride+j] * f * (1 - f)
			at[2*cols] = dh * t * o * (1 - o)
			at[3*cols] = dc * i * (1 - g*g)
			dCell[r*dCellStride+j] = dc * f
		}
	}
}
