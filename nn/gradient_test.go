package nn

import (
	"math"
	"math/rand/v2"
	"testing"
)

// A bench builds small graphs over parameters, so that every input has a gradient to check.
type bench struct {
	*Graph
	params *Params
}

func newBench(mode Mode) bench { return bench{NewGraph(mode), NewParams(1, nil)} }

func (b bench) matrix(name string, rows, cols int) *Value {
	bags := &Bags{}
	for row := range int32(rows) {
		bags.Close(row)
	}
	return b.Lookup(b.params.Table(name, rows, cols, 0.7), bags)
}

// weighted is a loss that gives each score its own weight.
func weighted(scores, gradient Matrix) (loss float32) {
	random := rand.New(rand.NewPCG(3, 4))
	for i, score := range scores.Data {
		gradient.Data[i] = float32(random.NormFloat64())
		loss += gradient.Data[i] * score
	}
	return loss
}

func arranged(starts ...int32) *Sequences {
	layout := &Sequences{}
	layout.Arrange(starts)
	return layout
}

var operations = map[string]func(b bench) *Value{
	"lookup": func(b bench) *Value {
		bags := &Bags{}
		bags.Close(0, 2, 2)
		bags.Close()
		bags.Close(-1, 2, 4)
		return b.Lookup(b.params.Table("table", 5, 3, 1), bags)
	},
	"linear":     func(b bench) *Value { return b.Linear(NewLinear(b.params, 5, 19), b.matrix("x", 7, 5)) },
	"one number": func(b bench) *Value { return b.Linear(NewLinear(b.params, 1, 1), b.matrix("x", 1, 1)) },
	"leaky ReLU": func(b bench) *Value { return b.LeakyReLU(b.matrix("x", 3, 5)) },
	"cube":       func(b bench) *Value { return b.Cube(b.matrix("x", 3, 5)) },
	"shared value": func(b bench) *Value {
		x := b.matrix("x", 3, 5)
		return b.Add(b.Add(x, b.Cube(x)), b.Add(x, x))
	},
	"concat and columns": func(b bench) *Value { return b.Columns(b.Concat(b.matrix("x", 3, 2), b.matrix("y", 3, 4)), 1, 5) },
	"gather":             func(b bench) *Value { return b.Gather(b.matrix("x", 4, 3), &[]int32{2, 0, 2}) },
	"no rows": func(b bench) *Value {
		return b.Linear(NewLinear(b.params, 3, 2), b.Gather(b.matrix("x", 4, 3), &[]int32{}))
	},
	"dropout":     func(b bench) *Value { return b.Dropout(b.matrix("x", 4, 6), 0.4, &[]int32{0, 1, 0, 1}) },
	"drop halves": func(b bench) *Value { return b.DropHalves(b.matrix("x", 9, 3), 0.4, 2) },
	"BiLSTM": func(b bench) *Value {
		return b.BiLSTM(NewBiLSTM(b.params, 3, 5), b.matrix("x", 8, 3), arranged(0, 3, 4, 8))
	},
	"long BiLSTM": func(b bench) *Value {
		return b.BiLSTM(NewBiLSTM(b.params, 2, 2), b.matrix("x", 70, 2), arranged(0, 30, 70))
	},
	"BiLSTM of repeated rows": func(b bench) *Value {
		return b.BiLSTM(NewBiLSTM(b.params, 3, 5), b.Gather(b.matrix("x", 4, 3), &[]int32{2, 0, 2, 2, 3, 0}), arranged(0, 2, 6))
	},
	"pairs": func(b bench) *Value {
		return b.Pairs(b.matrix("left", 7, 3), b.matrix("right", 7, 3), b.matrix("distance", 7, DistanceClasses), &[]int32{0, 2, 7})
	},
	"bilinear": func(b bench) *Value {
		return b.Bilinear(NewLinear(b.params, 3, 5*4), b.matrix("x", 6, 3), b.matrix("y", 6, 4))
	},
	"soft loss": func(b bench) *Value {
		return b.Loss(b.matrix("x", 1, 3), 1, func(scores, gradient Matrix) float32 {
			return SoftCrossEntropy(gradient.Data, scores.Data, []float32{0.2, 0, 0.7})
		})
	},
	"class loss": func(b bench) *Value { return b.ClassLoss(b.matrix("x", 3, 4), &[]int32{2, -1, 0}, 0.5, 0.1) },
}

func run(t *testing.T, program *Program) float64 {
	t.Helper()
	loss, err := program.Run(7)
	if err != nil {
		t.Fatal(err)
	}
	return loss
}

// fullGradient returns a copy of a parameter's gradient, with all the rows of a table.
func fullGradient(program *Program, i int) []float32 {
	param := program.params[i].param
	gradient, rows := program.gradient(i)
	full := make([]float32, param.rows*param.cols)
	if param.kind != table {
		copy(full, gradient.Data)
	}
	for j, row := range rows {
		copy(full[int(row)*param.cols:], gradient.Row(j))
	}
	return full
}

// checkGradients compares the gradient of every parameter with central differences.
func checkGradients(t *testing.T, loss *Value) {
	t.Helper()
	program, err := Compile(loss)
	if err != nil {
		t.Fatal(err)
	}
	for i, value := range program.params {
		run(t, program)
		param, gradient := value.param, fullGradient(program, i)
		lossAt := func(j int, x float32) float64 {
			param.values.Data[j] = x
			param.changed()
			return run(t, program)
		}
		for j, x := range param.values.Data {
			const h = 4e-3
			want := (lossAt(j, x+h) - lossAt(j, x-h)) / (2 * h)
			lossAt(j, x)
			if math.Abs(want-float64(gradient[j])) > 3e-3*(1+math.Abs(want)) {
				t.Fatalf("%s[%d]: gradient %g, finite difference %g", param.name, j, gradient[j], want)
			}
		}
	}
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	for name, build := range operations {
		t.Run(name, func(t *testing.T) {
			b := newBench(Training)
			checkGradients(t, b.Loss(build(b), 1, weighted))
		})
	}
}

func TestPredictionMatchesTraining(t *testing.T) {
	build := func(b bench) *Value {
		x := b.BiLSTM(NewBiLSTM(b.params, 16, 8), b.matrix("x", 120, 16), arranged(0, 50, 51, 120))
		return b.Bilinear(NewLinear(b.params, 16, 3*16), x, x)
	}
	want := build(newBench(Training)).Eval()
	for mode, tolerance := range map[Mode]float64{Float32: 0, Int8: 0.03} {
		for i, got := range build(newBench(mode)).Eval().Data {
			if math.Abs(float64(got-want.Data[i])) > tolerance {
				t.Fatalf("mode %d, value %d: got %g, want %g", mode, i, got, want.Data[i])
			}
		}
	}
}

// The tape machine never checks a result against its declared shape, and every model relies on that.
func TestOneProgramServesAnyNumberOfRows(t *testing.T) {
	b, rows := newBench(Training), []int32{}
	x := b.Gather(b.matrix("x", 1, 2), &rows)
	program, err := Compile(b.Loss(b.Add(x, x), 1, func(scores, gradient Matrix) float32 {
		for i := range gradient.Data {
			gradient.Data[i] = 1
		}
		return float32(scores.Rows)
	}))
	if err != nil {
		t.Fatal(err)
	}
	for _, n := range []int{5, 0, 1, 2, 300, 3} {
		rows = make([]int32, n)
		if loss := run(t, program); loss != float64(n) || fullGradient(program, 0)[1] != float32(2*n) {
			t.Errorf("%d rows: loss %g, gradient %v", n, loss, fullGradient(program, 0))
		}
	}
}

func TestPanicInAnOperationIsAnError(t *testing.T) {
	b := newBench(Training)
	program, err := Compile(b.Loss(b.Gather(b.matrix("x", 1, 2), &[]int32{9}), 1, weighted))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := program.Run(0); err == nil {
		t.Error("a row out of range gave no error")
	}
}

func TestDropoutKeepsTheMeanAndSharesMasks(t *testing.T) {
	g, ones := NewGraph(Training), Matrix{}
	ones.Resize(400, 100)
	for i := range ones.Data {
		ones.Data[i] = 1
	}
	groups := make([]int32, ones.Rows)
	for i := range groups {
		groups[i] = int32(i / 2)
	}
	out := g.Dropout(g.Input(&ones, 100), 0.25, &groups).Eval()
	var sum, zeros float64
	for i, value := range out.Data {
		if sum += float64(value); value == 0 {
			zeros++
		}
		if twin := out.Row(i / 100 &^ 1)[i%100]; twin != value {
			t.Fatalf("rows of one group differ at %d", i)
		}
	}
	if n := float64(len(out.Data)); math.Abs(sum/n-1) > 0.02 || math.Abs(zeros/n-0.25) > 0.02 {
		t.Errorf("mean %g, share dropped %g", sum/n, zeros/n)
	}
}
