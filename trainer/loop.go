package trainer

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/stemma/stemma/checkpoints"
	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/internal/parallel"
	"github.com/stemma/stemma/nn"
)

// A Run trains a model's tasks. The same seed, threads and machine give the same weights.
type Run struct {
	Params  *nn.Params
	Tasks   []Task
	Seed    uint64
	Threads int
	// Save stores a checkpoint: at the ends of epochs, and when the context is cancelled.
	Save func(State) error
	// OnBatch and OnEpoch report progress.
	OnBatch func(Progress)
	OnEpoch func(Epoch) error
}

// Progress counts the words that a task has trained on, over all its epochs.
type Progress struct {
	Task         string
	Words, Total int
}

// An Epoch is the outcome of one pass over a task's examples.
type Epoch struct {
	Task           string
	Number, Of     int
	Loss           float64
	WordsPerSecond float64
	Scores         []checkpoints.Score
	// Best says that these are the weights that would be kept if the task ended now.
	Best bool
}

type loop struct {
	*Run
	position Position
	learner  Learner
	best     []checkpoints.Tensor
	nextSave time.Time
}

// Train runs the tasks, from the start or from a saved state, and leaves each one's best weights in Params.
func (r *Run) Train(ctx context.Context, from *State) error {
	l := &loop{Run: r}
	if from != nil {
		if p := from.Position; min(p.Task, p.Epoch, p.Batch, p.Steps) < 0 || p.Task >= len(r.Tasks) {
			return errors.New("the checkpoint's position is not valid")
		}
		if err := r.Params.Restore(from.Tensors); err != nil {
			return err
		}
		l.position, l.best = from.Position, bestOf(from.Tensors)
	}
	for l.position.Task < len(r.Tasks) {
		if err := l.runTask(ctx, &r.Tasks[l.position.Task], from); err != nil {
			return err
		}
		l.position, l.best, from = Position{Task: l.position.Task + 1}, nil, nil
	}
	return nil
}

func (l *loop) runTask(ctx context.Context, task *Task, from *State) (err error) {
	if l.learner, err = task.Start(ctx, l.Threads); err != nil {
		return err
	}
	if from != nil {
		if err := l.learner.Restore(from.Tensors); err != nil {
			return err
		}
	}
	for l.position.Epoch < task.Plan.Epochs && err == nil {
		if err = l.runEpoch(ctx, task); err == nil {
			err = l.endEpoch(ctx, task)
		}
	}
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		if saveErr := l.Save(l.state()); saveErr != nil {
			return saveErr
		}
	}
	if err != nil || l.best == nil {
		return err
	}
	return l.Params.Restore(l.best)
}

// random returns a generator for one use within the current epoch.
func (l *loop) random(batch, worker int) *rand.Rand {
	place := uint64(l.position.Task)<<60 | uint64(l.position.Epoch)<<40 | uint64(batch)<<12 | uint64(worker)
	mixer := rand.NewPCG(l.Seed, place)
	return rand.New(rand.NewPCG(mixer.Uint64(), mixer.Uint64()))
}

func (l *loop) runEpoch(ctx context.Context, task *Task) error {
	p := &l.position
	batches := data.Batches(task.Sizes, task.Plan.BatchWords, l.random(0, 0))
	epochWords := sum(task.Sizes)
	for p.Batch < len(batches) {
		if err := ctx.Err(); err != nil {
			return err
		}
		start := time.Now()
		done := (float64(p.Epoch) + (float64(p.Batch)+0.5)/float64(len(batches))) / float64(task.Plan.Epochs)
		shards, words := split(batches[p.Batch], task.Sizes, l.Threads)
		loss, err := l.learn(shards, task.Plan.explore(done))
		if err == nil {
			err = l.learner.Update(Step{p.Steps + 1, task.Plan.rate(done), len(shards), words, p.Batch == len(batches)-1})
		}
		if err != nil {
			return fmt.Errorf("training the %s, epoch %d: %w", task.Name, p.Epoch+1, err)
		}
		p.Batch, p.Steps, p.Loss, p.Words = p.Batch+1, p.Steps+1, p.Loss+loss, p.Words+words
		p.Seconds += time.Since(start).Seconds()
		l.OnBatch(Progress{task.Name, p.Epoch*epochWords + p.Words, task.Plan.Epochs * epochWords})
	}
	return nil
}

// learn runs each shard on its own worker, and returns their loss.
func (l *loop) learn(shards [][]int, explore float64) (float64, error) {
	losses := make([]float64, len(shards))
	err := parallel.Each(len(shards), len(shards), func(_, i int) (err error) {
		losses[i], err = l.learner.Learn(i, Shard{shards[i], l.random(l.position.Batch+1, i), explore})
		return err
	})
	loss := sum(losses)
	if err == nil && (math.IsNaN(loss) || math.IsInf(loss, 0)) {
		err = nn.ErrNotFinite
	}
	return loss, err
}

func (l *loop) endEpoch(ctx context.Context, task *Task) (err error) {
	p := &l.position
	epoch := Epoch{
		Task: task.Name, Number: p.Epoch + 1, Of: task.Plan.Epochs,
		Loss: p.Loss / float64(max(1, p.Words)), WordsPerSecond: float64(p.Words) / max(p.Seconds, 1e-9),
	}
	if task.Evaluate != nil {
		if epoch.Scores, err = task.Evaluate(ctx); err != nil {
			return err
		}
		if epoch.Best = p.BestEpoch == 0 || epoch.Scores[0].Value >= p.BestScore; epoch.Best {
			p.BestEpoch, p.BestScore, l.best = epoch.Number, epoch.Scores[0].Value, l.Params.Snapshot()
		}
	}
	p.Epoch, p.Batch, p.Loss, p.Words, p.Seconds = p.Epoch+1, 0, 0, 0, 0
	if err := l.saveIfDue(); err != nil {
		return err
	}
	return l.OnEpoch(epoch)
}

// split deals a batch into at most the given number of shards, as equal in words as it can.
func split(batch, sizes []int, workers int) (shards [][]int, words int) {
	batch = slices.Clone(batch)
	slices.SortStableFunc(batch, func(a, b int) int { return sizes[b] - sizes[a] })
	shards = make([][]int, min(workers, len(batch)))
	loads := make([]int, len(shards))
	for _, example := range batch {
		lightest := slices.Index(loads, slices.Min(loads))
		shards[lightest] = append(shards[lightest], example)
		loads[lightest] += sizes[example] + 1
		words += sizes[example]
	}
	return shards, words
}

func sum[T int | float64](values []T) (total T) {
	for _, value := range values {
		total += value
	}
	return total
}
