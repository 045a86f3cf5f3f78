package nn

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stemma/stemma/internal/kernel"
)

// wholeNumbers returns a matrix whose products are exact.
func wholeNumbers(random *rand.Rand, rows, cols int) Matrix {
	m := kernel.NewMatrix(rows, cols)
	for i := range m.Data {
		m.Data[i] = float32(random.IntN(9) - 4)
	}
	return m
}

func TestLayerGradientsAddUpEveryBlock(t *testing.T) {
	random, g, gradients := rand.New(rand.NewPCG(1, 2)), NewGraph(Training), make([]Matrix, 3)
	for _, rows := range []int{2*gradientRows + 7, 0, 1, gradientRows} {
		dOut, ones := wholeNumbers(random, rows, 2*gradientCols+5), Matrix{Rows: rows, Cols: 1, Data: []float32{1}}
		inputs := []Matrix{wholeNumbers(random, rows, 7), wholeNumbers(random, rows, 3)}
		g.layerGradients(gradients, dOut, inputs...)
		for i, x := range append(inputs, ones) {
			want := kernel.NewMatrix(x.Cols, dOut.Cols)
			for row := range rows {
				for j, value := range x.Row(row) {
					kernel.AddScaled(want.Row(j), dOut.Row(row), value)
				}
			}
			if !slices.Equal(gradients[i].Data, want.Data) {
				t.Errorf("gradient %d of %d rows is wrong", i, rows)
			}
		}
	}
}
