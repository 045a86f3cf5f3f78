package stemmabeam

import (
	"context"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	"github.com/stemma/stemma/beam/internal/shards"
)

func init() {
	register.DoFn5x1[context.Context, input, func(task), func(shards.Shard), func(input), error](&surveyFn{})
	register.DoFn5x1[context.Context, []byte, func(*shards.Shard) bool, func(*input) bool, func(int64), error](&cleanFn{})
	register.Function3x0(afterCleaning)
	register.DoFn2x2[context.Context, task, Counts, error](&shardFn{})
	register.DoFn3x1[context.Context, int64, func(*Counts) bool, error](&finishFn{})
	register.Emitter1[task]()
	register.Emitter1[shards.Shard]()
	register.Emitter1[input]()
	register.Emitter1[int64]()
	register.Iter1[shards.Shard]()
	register.Iter1[input]()
	register.Iter1[int64]()
	register.Iter1[Counts]()
}

// When a step fails, Prism may start the later ones on what little has arrived before it stops the job.
// So each step that waits for all of an earlier one counts what it got, and does nothing if some is missing.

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

func (f *surveyFn) ProcessElement(ctx context.Context, file input, emit func(task), plan func(shards.Shard), done func(input)) error {
	err := f.Survey.Divide(ctx, file.Number, file.Path, func(shard shards.Shard, content []byte) {
		emit(task{shard, content})
		plan(shard)
	})
	if err == nil {
		done(file)
	}
	return err
}

// cleanFn removes the results that are not in the plan, and then emits the number of shards that are.
type cleanFn struct {
	Folder string
	Files  int
}

func (f *cleanFn) ProcessElement(ctx context.Context, _ []byte, nextShard func(*shards.Shard) bool, nextFile func(*input) bool, emit func(int64)) error {
	surveyed := 0
	for nextFile(new(input)) {
		surveyed++
	}
	if surveyed < f.Files {
		return nil
	}
	planned := map[shards.Shard]bool{}
	for shard := (shards.Shard{}); nextShard(&shard); {
		planned[shard] = true
	}
	err := shards.WithOutput(ctx, f.Folder, func(o shards.Output) error { return o.RemoveStale(ctx, planned) })
	if err == nil {
		emit(int64(len(planned)))
	}
	return err
}

// afterCleaning holds tasks back until cleanFn is done, so that old and new results never lie together.
// It is a step of its own because Prism's scheduler spins on a core while a step with a side input runs.
func afterCleaning(t task, cleaned func(*int64) bool, emit func(task)) {
	if cleaned(new(int64)) {
		emit(t)
	}
}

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

func (f *finishFn) ProcessElement(ctx context.Context, planned int64, next func(*Counts) bool) error {
	var totals Counts
	for counts := (Counts{}); next(&counts); {
		totals = totals.Plus(counts)
	}
	if totals.Shards < planned {
		return nil
	}
	return shards.WithOutput(ctx, f.Folder, func(o shards.Output) error { return o.Finish(ctx, totals) })
}
