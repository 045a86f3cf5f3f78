package stemmabeam

import (
	"context"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	"github.com/stemma/stemma/beam/internal/shards"
)

func init() {
	register.DoFn4x1[context.Context, input, func(task), func(shards.Shard), error](&surveyFn{})
	register.DoFn3x2[context.Context, []byte, func(*shards.Shard) bool, bool, error](&cleanFn{})
	register.Function2x1(afterCleaning)
	register.DoFn2x2[context.Context, task, Counts, error](&shardFn{})
	register.DoFn3x1[context.Context, []byte, func(*Counts) bool, error](&finishFn{})
	register.Emitter1[task]()
	register.Emitter1[shards.Shard]()
	register.Iter1[shards.Shard]()
	register.Iter1[Counts]()
}

type input struct {
	Number int
	Path   string
}

type task struct {
	Shard   shards.Shard
	Content []byte
}

// surveyFn divides a file into shards.
type surveyFn struct{ Survey shards.Survey }

func (f *surveyFn) ProcessElement(ctx context.Context, file input, emit func(task), plan func(shards.Shard)) error {
	return f.Survey.Divide(ctx, file.Number, file.Path, func(shard shards.Shard, content []byte) {
		emit(task{shard, content})
		plan(shard)
	})
}

// cleanFn removes the results that are not in the plan.
type cleanFn struct{ Folder string }

func (f *cleanFn) ProcessElement(ctx context.Context, _ []byte, next func(*shards.Shard) bool) (bool, error) {
	planned := map[shards.Shard]bool{}
	for shard := (shards.Shard{}); next(&shard); {
		planned[shard] = true
	}
	return true, shards.WithOutput(ctx, f.Folder, func(o shards.Output) error { return o.RemoveStale(ctx, planned) })
}

// afterCleaning holds tasks back until cleanFn is done, so that old and new results never lie together.
// It is a step of its own because Prism's scheduler spins on a core while a step with a side input runs.
func afterCleaning(t task, _ bool) task { return t }

// shardFn makes a shard.
type shardFn struct {
	Folder string
	Model  Model
}

func (f *shardFn) ProcessElement(ctx context.Context, t task) (counts Counts, err error) {
	parser, err := f.Model.parser(ctx)
	if err != nil {
		return counts, err
	}
	err = shards.WithOutput(ctx, f.Folder, func(o shards.Output) (err error) {
		counts, err = o.Make(ctx, parser, t.Shard, t.Content)
		return err
	})
	report(ctx, counts)
	return counts, err
}

// finishFn writes the totals. Unlike a runner's counters, they never count a retried bundle twice.
type finishFn struct{ Folder string }

func (f *finishFn) ProcessElement(ctx context.Context, _ []byte, next func(*Counts) bool) error {
	var totals Counts
	for counts := (Counts{}); next(&counts); {
		totals = totals.Plus(counts)
	}
	return shards.WithOutput(ctx, f.Folder, func(o shards.Output) error { return o.Finish(ctx, totals) })
}
