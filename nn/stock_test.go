package nn

import (
	"math"
	"slices"
	"testing"

	G "gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/stemma/stemma/internal/kernel"
)

// stock spells a network in Gorgonia's own operations, over copies of our weights.
type stock struct {
	graph   *G.ExprGraph
	weights map[*Param]*G.Node
}

func (s stock) node(p *Param) *G.Node {
	if s.weights[p] == nil {
		value := tensor.New(tensor.WithShape(p.rows, p.cols), tensor.WithBacking(slices.Clone(p.values.Data)))
		s.weights[p] = G.NewMatrix(s.graph, tensor.Float32, G.WithName(p.name), G.WithValue(value))
	}
	return s.weights[p]
}

// pick returns the matrix that selects count of size columns, starting at from.
func (s stock) pick(size, from, count int) *G.Node {
	values := make([]float32, size*count)
	for i := range count {
		values[(from+i)*count+i] = 1
	}
	name := string(rune('A'+size)) + string(rune('A'+from)) + string(rune('A'+count))
	return G.NewMatrix(s.graph, tensor.Float32, G.WithName(name), G.WithValue(tensor.New(tensor.WithShape(size, count), tensor.WithBacking(values))))
}

func (s stock) columns(x *G.Node, from, count int) *G.Node {
	return G.Must(G.Mul(x, s.pick(x.Shape()[1], from, count)))
}

func (s stock) row(x *G.Node, i int) *G.Node {
	return G.Must(G.Mul(G.Must(G.Transpose(s.pick(x.Shape()[0], i, 1))), x))
}

func (s stock) linear(layer Linear, x *G.Node) *G.Node {
	return G.Must(G.Add(G.Must(G.Mul(x, s.node(layer.Weights))), s.node(layer.Bias)))
}

func (s stock) lstm(w lstmWeights, inputs []*G.Node) (states []*G.Node) {
	var cell *G.Node
	for t, x := range inputs {
		gates, size := s.linear(Linear{w.input, w.bias}, x), w.recurrent.rows
		if t > 0 {
			gates = G.Must(G.Add(gates, G.Must(G.Mul(states[t-1], s.node(w.recurrent)))))
		}
		gate := func(i int) *G.Node { return G.Must(G.Sigmoid(s.columns(gates, i*size, size))) }
		fresh := G.Must(G.HadamardProd(gate(0), G.Must(G.Tanh(s.columns(gates, 3*size, size)))))
		if t > 0 {
			fresh = G.Must(G.Add(fresh, G.Must(G.HadamardProd(gate(1), cell))))
		}
		cell = fresh
		states = append(states, G.Must(G.HadamardProd(gate(2), G.Must(G.Tanh(cell)))))
	}
	return states
}

func dot(x, y *G.Node) *G.Node { return G.Must(G.Sum(G.Must(G.HadamardProd(x, y)))) }

func stockCrossEntropy(scores []*G.Node, gold int) *G.Node {
	sum := G.Must(G.Exp(scores[0]))
	for _, score := range scores[1:] {
		sum = G.Must(G.Add(sum, G.Must(G.Exp(score))))
	}
	return G.Must(G.Sub(G.Must(G.Log(sum)), scores[gold]))
}

func TestBiaffineParserMatchesStockGorgonia(t *testing.T) {
	const words, width, hidden, classes = 4, 5, 3, 2
	heads, labels := []int32{0, 2, 0, 2}, []int32{1, 0, 1, 1}
	b := newBench(Training)
	x := b.matrix("x", words, width)
	lstm := NewBiLSTM(b.params, width, hidden)
	arcs, relations := NewLinear(b.params.Scope("arcs"), 2*hidden, 2*hidden), NewLinear(b.params.Scope("labels"), 2*hidden, classes*2*hidden)

	states, noDistances := b.BiLSTM(lstm, x, arranged(0, words)), kernel.NewMatrix(words, DistanceClasses)
	arcScores := b.Pairs(b.Linear(arcs, states), states, b.Input(&noDistances, DistanceClasses), &[]int32{0, words})
	program, err := Compile(
		b.Loss(arcScores, 1, func(scores, gradient Matrix) (loss float32) {
			for i, head := range heads {
				loss += CrossEntropy(gradient.Data[i*words:][:words], scores.Data[i*words:][:words], int(head), 0)
			}
			return loss
		}),
		b.ClassLoss(b.Bilinear(relations, states, b.Gather(states, &heads)), &labels, 1, 0))
	if err != nil {
		t.Fatal(err)
	}
	got := run(t, program)

	s := stock{G.NewGraph(), map[*Param]*G.Node{}}
	var inputs, rows, losses []*G.Node
	for i := range words {
		inputs = append(inputs, s.row(s.node(x.inputs[0].param), i))
	}
	forward := s.lstm(lstm[0], inputs)
	slices.Reverse(inputs)
	backward := s.lstm(lstm[1], inputs)
	for i := range words {
		left := G.Must(G.Mul(forward[i], G.Must(G.Transpose(s.pick(2*hidden, 0, hidden)))))
		right := G.Must(G.Mul(backward[words-1-i], G.Must(G.Transpose(s.pick(2*hidden, hidden, hidden)))))
		rows = append(rows, G.Must(G.Add(left, right)))
	}
	for i, row := range rows {
		var byHead, byLabel []*G.Node
		for _, head := range rows {
			byHead = append(byHead, dot(s.linear(arcs, row), head))
		}
		for class := range classes {
			byLabel = append(byLabel, dot(s.columns(s.linear(relations, row), class*2*hidden, 2*hidden), rows[heads[i]]))
		}
		losses = append(losses, stockCrossEntropy(byHead, int(heads[i])), stockCrossEntropy(byLabel, int(labels[i])))
	}
	cost := G.Must(G.ReduceAdd(losses))
	var want G.Value
	G.Read(cost, &want)
	var weights G.Nodes
	for _, value := range program.params {
		weights = append(weights, s.node(value.param))
	}
	gradients, err := G.Grad(cost, weights...)
	if err != nil {
		t.Fatal(err)
	}
	values := make([]G.Value, len(gradients))
	for i, gradient := range gradients {
		G.Read(gradient, &values[i])
	}
	if err := G.NewTapeMachine(s.graph).RunAll(); err != nil {
		t.Fatal(err)
	}

	if want := float64(want.Data().(float32)); math.Abs(got-want) > 1e-4 {
		t.Errorf("loss %g, and %g in stock operations", got, want)
	}
	for i, value := range program.params {
		for j, got := range fullGradient(program, i) {
			if want := values[i].Data().([]float32)[j]; math.Abs(float64(got-want)) > 1e-4 {
				t.Fatalf("%s[%d]: gradient %g, and %g in stock operations", value.param.name, j, got, want)
			}
		}
	}
}
