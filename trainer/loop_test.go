package trainer

import (
	"context"
	"errors"
	"math"
	"reflect"
	"testing"

	"github.com/stemma/stemma/checkpoints"
	"github.com/stemma/stemma/nn"
)

const examples = 40

// newRun returns two tasks that each learn whether a number is odd, from a table row of its own.
func newRun(threads int) *Run {
	run := &Run{
		Params: nn.NewParams(1, nil), Seed: 5, Threads: threads,
		Save: func(State) error { return nil }, OnBatch: func(Progress) {}, OnEpoch: func(Epoch) error { return nil },
	}
	for _, name := range []string{"first", "second"} {
		p := run.Params.Scope(name)
		table, layer := p.Table("table", examples, 8, 0.1), nn.NewLinear(p, 8, 2)
		task := Task{Name: name, Plan: Plan{Epochs: 6, BatchWords: 10, Rate: 0.05}, Sizes: make([]int, examples)}
		for i := range task.Sizes {
			task.Sizes[i] = 1
		}
		task.Start = Neural(func(g *nn.Graph) Network {
			var bags nn.Bags
			var gold []int32
			loss := g.ClassLoss(g.Linear(layer, g.Dropout(g.Lookup(table, &bags), 0.1, nil)), &gold, 1, 0)
			return Network{[]*nn.Value{loss}, func(shard Shard) {
				bags.Reset()
				gold = gold[:0]
				for _, example := range shard.Examples {
					bags.Close(int32(example))
					gold = append(gold, int32(example%2))
				}
			}}
		})
		run.Tasks = append(run.Tasks, task)
	}
	return run
}

func TestTheLossFalls(t *testing.T) {
	run := newRun(3)
	var losses []float64
	run.OnEpoch = func(e Epoch) error { losses = append(losses, e.Loss); return nil }
	if err := run.Train(t.Context(), nil); err != nil || len(losses) != 12 || losses[0] < 0.5 || losses[5] > 0.15 || losses[11] > 0.15 {
		t.Errorf("losses %.3f, %v", losses, err)
	}
}

// peakAtThird makes each task score best after its third epoch, and returns the weights that it had then.
func peakAtThird(run *Run, epochsDone *int) *[]checkpoints.Tensor {
	var peak []checkpoints.Tensor
	for i := range run.Tasks {
		run.Tasks[i].Evaluate = func(context.Context) ([]checkpoints.Score, error) {
			if *epochsDone++; *epochsDone%6 != 3 {
				return []checkpoints.Score{{Value: 0}}, nil
			}
			peak = run.Params.Snapshot()
			return []checkpoints.Score{{Value: 1}}, nil
		}
	}
	return &peak
}

func TestARunInterruptedAnywhereEndsWithTheSameBestWeights(t *testing.T) {
	whole := newRun(2)
	peak := peakAtThird(whole, new(int))
	if err := whole.Train(t.Context(), nil); err != nil || !reflect.DeepEqual(whole.Params.Snapshot(), *peak) {
		t.Fatalf("the best epoch was not kept: %v", err)
	}
	for stop := 1; stop < 48; stop += 3 {
		var saved State
		ctx, cancel := context.WithCancel(t.Context())
		broken, resumed, batches, epochs := newRun(2), newRun(2), 0, 0
		peakAtThird(broken, &epochs)
		peakAtThird(resumed, &epochs)
		broken.Save = func(state State) error { saved = state; return nil }
		broken.OnBatch = func(Progress) {
			if batches++; batches == stop {
				cancel()
			}
		}
		if err := broken.Train(ctx, nil); !errors.Is(err, context.Canceled) {
			t.Fatalf("stopped after %d batches: %v", stop, err)
		}
		if err := resumed.Train(t.Context(), &saved); err != nil || !reflect.DeepEqual(resumed.Params.Snapshot(), *peak) {
			t.Errorf("resumed after %d batches: other weights, %v", stop, err)
		}
		cancel()
	}
}

func TestALossThatIsNotFiniteStopsTheRun(t *testing.T) {
	run := newRun(1)
	run.Tasks[0].Plan.Rate = math.Inf(1)
	if err := run.Train(t.Context(), nil); !errors.Is(err, nn.ErrNotFinite) {
		t.Errorf("got %v", err)
	}
}

func TestExplorationWaitsForTheWarmUp(t *testing.T) {
	plan := Plan{Explore: 0.8}
	if early, middle, late := plan.explore(0.04), plan.explore(0.125), plan.explore(0.5); early != 0 || math.Abs(middle-0.4) > 1e-9 || late != 0.8 {
		t.Errorf("got %g, %g, %g", early, middle, late)
	}
}
