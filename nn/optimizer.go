package nn

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/stemma/stemma/checkpoints"
	"github.com/stemma/stemma/internal/kernel"
	"github.com/stemma/stemma/internal/parallel"
)

const (
	beta1   = 0.9
	beta2   = 0.95
	epsilon = 1e-8
	// maxNorm clips the gradient of the mean loss.
	maxNorm = 5
)

// An Optimizer is AdamW over the summed gradients of several programs, one for each worker.
type Optimizer struct {
	programs []*Program
	decay    float64
	states   []*paramState
}

type paramState struct {
	*Param
	// index is the parameter's place in each program.
	index int
	// A table has no mean gradient; its history holds the last step that touched each row.
	history, variance Matrix
	gradient          Matrix
	sum               rowSum
	squares           float32
	unusedMean        []float32
}

// NewOptimizer returns an optimizer for programs that were all built by the same code.
func NewOptimizer(programs []*Program, weightDecay float64) *Optimizer {
	o := &Optimizer{programs: programs, decay: weightDecay}
	for i, value := range programs[0].params {
		p := value.param
		state := &paramState{Param: p, index: i, variance: kernel.NewMatrix(p.rows, p.cols)}
		if p.kind == table {
			state.history, state.unusedMean = kernel.NewMatrix(p.rows, 2), make([]float32, p.cols)
		} else {
			state.history = kernel.NewMatrix(p.rows, p.cols)
		}
		o.states = append(o.states, state)
	}
	// The largest go first, so that the threads finish together.
	slices.SortStableFunc(o.states, func(a, b *paramState) int { return cmp.Compare(b.rows*b.cols, a.rows*a.cols) })
	return o
}

// ErrNotFinite reports that training has diverged.
var ErrNotFinite = errors.New("the loss or its gradient is not finite")

// Step makes update number step, counted from 1, from the last runs of the first
// few programs, whose losses were sums over the given number of words.
func (o *Optimizer) Step(step int, rate float64, programs, words int) error {
	threads := len(o.programs)
	if err := parallel.Each(threads, len(o.states), func(_, i int) error {
		o.states[i].collect(o.programs[:programs])
		return nil
	}); err != nil {
		return err
	}
	squares := 0.0
	for _, state := range o.states {
		squares += float64(state.squares)
	}
	if math.IsNaN(squares) || math.IsInf(squares, 0) {
		return ErrNotFinite
	}
	norm := math.Sqrt(squares) / float64(words)
	adam := kernel.AdamStep{
		GradientScale: float32(maxNorm / max(norm, maxNorm) / float64(words)),
		Beta2:         beta2,
		Rate:          float32(rate * math.Sqrt(1-math.Pow(beta2, float64(step)))),
		Epsilon:       epsilon,
		Shrink:        float32(1 - rate*o.decay),
	}
	return parallel.Each(threads, len(o.states), func(_, i int) error {
		if state := o.states[i]; state.kind == table {
			state.updateRows(adam, step)
		} else {
			state.update(adam, step)
		}
		return nil
	})
}

// collect sums the programs' gradients, always in the same order.
func (s *paramState) collect(programs []*Program) {
	if s.kind == table {
		s.sum.reset(s.Param)
		for _, program := range programs {
			gradient, rows := program.gradient(s.index)
			for i, row := range rows {
				s.sum.add(row, gradient.Row(i))
			}
		}
		s.gradient = s.sum.matrix()
	} else {
		s.gradient, _ = programs[0].gradient(s.index)
		for _, program := range programs[1:] {
			gradient, _ := program.gradient(s.index)
			kernel.Add(s.gradient.Data, gradient.Data)
		}
	}
	s.squares = kernel.SumSquares(s.gradient.Data)
}

func (s *paramState) update(adam kernel.AdamStep, step int) {
	adam.Beta1 = beta1
	adam.Rate /= float32(1 - math.Pow(beta1, float64(step)))
	kernel.Adam(s.values.Data, s.gradient.Data, s.history.Data, s.variance.Data, &adam)
	s.changed()
	if s.rows > 1 {
		// Pack while the weights are in this core's cache.
		s.operand()
		s.transposedOperand()
	}
}

// stepRadix splits a step number over two float32 values, each of which holds its part exactly.
const stepRadix = 1 << 16

// updateRows touches only the rows with a gradient. Each catches up on the decay that
// it missed, and moves at once as far as momentum would have carried it over the following steps.
func (s *paramState) updateRows(adam kernel.AdamStep, step int) {
	logShrink := math.Log(float64(adam.Shrink))
	for i, row := range s.sum.rows {
		last := s.history.Row(int(row))
		gap := float64(step - int(last[0])*stepRadix - int(last[1]))
		last[0], last[1] = float32(step/stepRadix), float32(step%stepRadix)
		adam.Shrink = float32(math.Exp(logShrink * gap))
		variance := s.variance.Row(int(row))
		if gap > forgottenAfter {
			clear(variance)
		} else if gap > 1 {
			kernel.Scale(variance, variance, float32(math.Exp(math.Log(beta2)*(gap-1))))
		}
		kernel.Adam(s.values.Row(int(row)), s.gradient.Row(i), s.unusedMean, variance, &adam)
	}
}

// forgottenAfter is the number of steps after which a variance has decayed to nothing.
const forgottenAfter = 200

// State returns a copy of the optimizer's moments.
func (o *Optimizer) State() []checkpoints.Tensor {
	var tensors []checkpoints.Tensor
	for _, s := range o.states {
		tensors = append(tensors,
			checkpoints.NewTensor("history/"+s.name, s.history.Cols, checkpoints.Float32, s.history.Data),
			checkpoints.NewTensor("variance/"+s.name, s.cols, checkpoints.Float32, s.variance.Data))
	}
	return tensors
}

// Restore sets the moments from tensors that State returned.
func (o *Optimizer) Restore(tensors []checkpoints.Tensor) error {
	named := byName(tensors)
	for _, s := range o.states {
		if err := errors.Join(restore(s.history, named, "history/"+s.name), restore(s.variance, named, "variance/"+s.name)); err != nil {
			return err
		}
	}
	return nil
}
