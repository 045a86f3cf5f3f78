package nn

import "github.com/stemma/stemma/internal/kernel"

// Smoothing is the share of a target that the parsers and taggers spread over all classes.
const Smoothing = 0.05

// An Objective returns the loss of a matrix of scores and writes its gradient, which starts as zeros.
type Objective func(scores, gradient Matrix) float32

// Loss returns the objective's loss on the scores, times weight.
func (g *Graph) Loss(scores *Value, weight float32, objective Objective) *Value {
	return g.apply(&loss{weight: weight, objective: objective}, 1, scores)
}

// ClassLoss is the cross-entropy of each row's softmax against its gold class, summed and
// times weight. A row whose class is negative is skipped.
func (g *Graph) ClassLoss(scores *Value, gold *[]int32, weight, smoothing float32) *Value {
	return g.Loss(scores, weight, func(scores, gradient Matrix) (sum float32) {
		for i, class := range *gold {
			if class >= 0 {
				sum += CrossEntropy(gradient.Row(i), scores.Row(i), int(class), smoothing)
			}
		}
		return sum
	})
}

// CrossEntropy returns the softmax cross-entropy of scores, and writes its gradient.
// The target is the gold class, less a share of smoothing that is spread over all classes.
func CrossEntropy(gradient, scores []float32, gold int, smoothing float32) float32 {
	loss := kernel.Softmax(gradient, scores) - (1-smoothing)*scores[gold]
	gradient[gold] -= 1 - smoothing
	if smoothing > 0 {
		share := smoothing / float32(len(scores))
		for i, score := range scores {
			gradient[i] -= share
			loss -= share * score
		}
	}
	return loss
}

// SoftCrossEntropy is CrossEntropy against a distribution, which may sum to less than one.
func SoftCrossEntropy(gradient, scores, target []float32) (loss float32) {
	logSum, mass := kernel.Softmax(gradient, scores), float32(0)
	for i, share := range target {
		loss += share * (logSum - scores[i])
		mass += share
	}
	kernel.Scale(gradient, gradient, mass)
	kernel.AddScaled(gradient, target, -1)
	return loss
}

type loss struct {
	weight    float32
	objective Objective
	gradient  Matrix
}

func (op *loss) forward(out *Matrix, in []Matrix) {
	out.Resize(1, 1)
	out.Data[0] = op.weight * op.objective(in[0], zeroed(&op.gradient, in[0].Rows, in[0].Cols))
}

func (op *loss) backward(gradients, in []Matrix, _, dOut Matrix) {
	kernel.Scale(shapedLike(&gradients[0], in[0]).Data, op.gradient.Data, op.weight*dOut.Data[0])
}

// total sums losses into the scalar cost.
type total struct{}

func (total) forward(out *Matrix, in []Matrix) {
	zeroed(out, 1, 1)
	for _, loss := range in {
		out.Data[0] += loss.Data[0]
	}
}

func (total) backward(gradients, in []Matrix, out, dOut Matrix) {
	add{}.backward(gradients, in, out, dOut)
}
