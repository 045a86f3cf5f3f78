package linear

import (
	"context"

	"github.com/stemma/stemma/checkpoints"
	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/internal/parsing"
	"github.com/stemma/stemma/nn"
	"github.com/stemma/stemma/trainer"
)

// batchWords is small because the corrections of a batch are summed, and overshoot where they agree.
const batchWords = 100

// A correction changes the weight at an index, before the table's mask.
type correction struct {
	index  uint32
	change float32
}

type corrections []correction

func (c *corrections) addLane(change float32, features []feature, lane uint32) {
	for _, f := range features {
		*c = append(*c, correction{f ^ lane, change})
	}
}

func (c *corrections) addLabel(change float32, features []feature, label int) {
	for _, f := range features {
		*c = append(*c, correction{labelIndex(f, label), change})
	}
}

// A pupil is one worker's part in training.
type pupil struct {
	// weights must not change while any pupil learns.
	weights *table
	corrections
	reader *reader
}

// A learnFunc adds to its pupil's corrections, and returns the number of mistakes that they mend.
type learnFunc func(shard trainer.Shard) (mistakes int)

// A perceptron is the trainer.Learner of both parsers. It learns in a table of its own, and
// at the end of each epoch gives the model the mean of that table over all the steps so far.
type perceptron struct {
	state *nn.Params
	// lags holds the sum of each weight's changes, each times the number of steps before it.
	raw, lags, mean []float32
	pupils          []*pupil
	learn           []learnFunc
}

func newPerceptron(mean []float32) *perceptron {
	p := &perceptron{state: nn.NewParams(0, nil).Scope("perceptron"), mean: mean}
	p.raw = p.state.Table("raw", len(mean)/rowWidth, rowWidth, 0).Values().Data
	p.lags = p.state.Table("lags", len(mean)/rowWidth, rowWidth, 0).Values().Data
	copy(p.raw, mean)
	return p
}

func (p *perceptron) Learn(worker int, shard trainer.Shard) (float64, error) {
	p.pupils[worker].corrections = p.pupils[worker].corrections[:0]
	return float64(p.learn[worker](shard)), nil
}

func (p *perceptron) Update(step trainer.Step) error {
	mask, before := uint32(len(p.raw)-1), float32(step.Number-1)
	for _, pupil := range p.pupils[:step.Workers] {
		for _, c := range pupil.corrections {
			p.raw[c.index&mask] += c.change
			p.lags[c.index&mask] += c.change * before
		}
	}
	if step.EndsEpoch {
		for i, raw := range p.raw {
			p.mean[i] = raw - p.lags[i]/float32(step.Number)
		}
	}
	return nil
}

func (p *perceptron) State() []checkpoints.Tensor { return p.state.Snapshot() }

func (p *perceptron) Restore(tensors []checkpoints.Tensor) error { return p.state.Restore(tensors) }

// tasks returns the tagger's task, if there is a tagger, and then the parser's. enrol is called once for each worker.
func (b *base) tasks(lesson parsing.Lesson, spec parsing.Spec, model parsing.Model, enrol func(*pupil) (learnFunc, error)) (tasks []trainer.Task) {
	// A table that fine-tuning has grown repeats the earlier one, which leaves every feature its weights.
	mean := b.weights.Values().Data
	for size := b.shared.inherited; size > 0 && size < len(mean); size *= 2 {
		copy(mean[size:], mean[:size])
	}
	start := func(_ context.Context, workers int) (trainer.Learner, error) {
		p := newPerceptron(mean)
		for range workers {
			worker := &pupil{weights: floatTable(p.raw), reader: b.readerToTrain(lesson.Noise.Dropout)}
			learn, err := enrol(worker)
			if err != nil {
				return nil, err
			}
			p.pupils, p.learn = append(p.pupils, worker), append(p.learn, learn)
		}
		return p, nil
	}
	if b.tagger != nil {
		tasks = append(tasks, b.tagger.Task(lesson.Train, lesson.Dev, lesson.Plan))
	}
	plan := lesson.Plan
	plan.BatchWords = min(plan.BatchWords, batchWords)
	return append(tasks, trainer.Task{
		Name: parsing.ParserTask, Plan: plan, Sizes: data.Sizes(lesson.Train), Start: start, Evaluate: lesson.Evaluation(spec, model),
	})
}
