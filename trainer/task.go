// Package trainer is the one training loop: it batches, schedules, keeps the best epoch and resumes, for every kind of model.
package trainer

import (
	"context"
	"math/rand/v2"

	"github.com/stemma/stemma/checkpoints"
)

// A Task is one part of a model to train, such as its tokenizer or its parser. Tasks run one after another.
type Task struct {
	Name string
	Plan Plan
	// Sizes gives the number of words in each example.
	Sizes []int
	// Start returns the task's learner. By then the earlier tasks have their final weights.
	Start func(ctx context.Context, workers int) (Learner, error)
	// Evaluate scores the current weights on dev data; the first score picks the best epoch.
	// If it is nil, the last epoch is kept.
	Evaluate func(ctx context.Context) ([]checkpoints.Score, error)
}

// A Learner computes and applies a task's updates.
type Learner interface {
	// Learn works out one worker's share of an update, and returns its summed loss.
	// Workers call it at the same time, so it must not change the weights.
	Learn(worker int, shard Shard) (loss float64, err error)
	// Update changes the weights by what the workers have just learned.
	Update(step Step) error
	// State and Restore save and load all that later updates depend on, other than the weights.
	State() []checkpoints.Tensor
	Restore(tensors []checkpoints.Tensor) error
}

// A Shard is one worker's part of a batch.
type Shard struct {
	// Examples are indexes into the task's Sizes.
	Examples []int
	// Random depends only on the seed and the shard's place in the run, so a resumed run draws the same numbers.
	Random *rand.Rand
	// Explore is the probability with which a transition parser follows its own move instead of the oracle's.
	Explore float64
}

// A Step is one update.
type Step struct {
	// Number counts the task's updates from 1.
	Number int
	Rate   float64
	// Workers is how many workers, from the first on, had a shard; Words is the size of all the shards.
	Workers, Words int
	EndsEpoch      bool
}

// A Plan is a task's schedule.
type Plan struct {
	Epochs, BatchWords int
	// Rate is the peak learning rate.
	Rate float64
	// Explore is the peak of Shard.Explore.
	Explore float64
}

// The schedule, in shares of the whole task.
const (
	warmUpEnd    = 0.02
	decayStart   = 1.0 / 3
	exploreStart = 0.05
	exploreFull  = 0.2
)

// rate rises quickly, holds, and falls in a line to nothing.
func (p Plan) rate(done float64) float64 {
	return p.Rate * min(done/warmUpEnd, 1, (1-done)/(1-decayStart))
}

// explore stays at zero while the model's own moves are noise, and then rises to its peak.
func (p Plan) explore(done float64) float64 {
	return p.Explore * min(1, max(0, (done-exploreStart)/(exploreFull-exploreStart)))
}
