package stemmabeam

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"

	"github.com/stemma/stemma"
	"github.com/stemma/stemma/beam/internal/shards"
	"github.com/stemma/stemma/beam/internal/storage"
)

// DefaultShardBytes is about a million and a half words of English text.
const DefaultShardBytes = 8 << 20

// A Job parses files into a folder of shards, part-*.conllu, whose names sort into the order of the input.
// It keeps the shards that an earlier job finished from the same bytes and model, and removes its other ones.
type Job struct {
	// Input is a pattern and Output a folder, each on any of Beam's file systems.
	Input, Output string
	Model         Model
	// Format is that of all the files, as in [stemma.Source]. If it is empty, each one's name and content decide.
	Format string
	// ShardBytes is about how much input makes a shard. 0 is DefaultShardBytes.
	ShardBytes int64
}

// Build checks the job, marks its folder as unfinished, and adds its steps to a pipeline.
func (j Job) Build(ctx context.Context, s beam.Scope) error {
	if err := j.check(ctx); err != nil {
		return err
	}
	folder, err := storage.Absolute(j.Output)
	if err != nil {
		return err
	}
	inputs, err := j.findInputs(ctx, folder)
	if err != nil {
		return err
	}
	if err := shards.WithOutput(ctx, folder, func(o shards.Output) error { return o.Begin(ctx) }); err != nil {
		return err
	}

	s = s.Scope("stemma.Job")
	survey := shards.Survey{Format: j.Format, Bytes: cmp.Or(j.ShardBytes, DefaultShardBytes), Model: j.Model.Digest}
	tasks, planned, surveyed := beam.ParDo3(s, &surveyFn{survey}, beam.Reshuffle(s, beam.CreateList(s, inputs)))
	cleaned := beam.ParDo(s, &cleanFn{folder, len(inputs)}, beam.Impulse(s), beam.SideInput{Input: planned}, beam.SideInput{Input: surveyed})
	tasks = beam.ParDo(s, afterCleaning, tasks, beam.SideInput{Input: cleaned})
	counts := beam.ParDo(s, &shardFn{folder, j.Model}, beam.Reshuffle(s, tasks))
	beam.ParDo0(s, &finishFn{folder}, cleaned, beam.SideInput{Input: counts})
	return nil
}

func (j Job) check(ctx context.Context) error {
	switch {
	case j.Input == "":
		return &stemma.UsageError{Setting: "input", Problem: "is needed: the files to parse"}
	case j.Output == "":
		return &stemma.UsageError{Setting: "output", Problem: "is needed: the folder for the shards"}
	case j.ShardBytes < 0:
		return &stemma.UsageError{Setting: "shard-bytes", Problem: "must not be negative"}
	case j.Model.Digest == "":
		return errors.New("the job has no Model; get one from FindModel")
	}
	parser, err := j.Model.parser(ctx)
	if err != nil || j.Format == "" {
		return err
	}
	err = parser.Accepts(j.Format)
	if usage, ok := errors.AsType[*stemma.UsageError](err); ok {
		usage.Setting = "format"
	}
	return err
}

func (j Job) findInputs(ctx context.Context, folder string) ([]input, error) {
	paths, err := storage.Find(ctx, j.Input)
	switch {
	case err != nil:
		return nil, err
	case len(paths) == 0:
		return nil, fmt.Errorf("%s: no file matches; for the files in a folder, end the pattern with /*", j.Input)
	case len(paths) > shards.MaxCount:
		return nil, fmt.Errorf("%s: %d files match, and the limit is %d", j.Input, len(paths), shards.MaxCount)
	}
	inputs := make([]input, len(paths))
	for i, path := range paths {
		switch {
		case !utf8.ValidString(path): // a receipt is JSON, and would not hold the same name
			return nil, fmt.Errorf("%s: the name is not UTF-8; rename the file", path)
		case shards.IsResult(path) && storage.InFolder(path, folder):
			return nil, fmt.Errorf("%s: the output would replace this input; choose another --output", path)
		}
		inputs[i] = input{i, path}
	}
	return inputs, nil
}

// Totals returns the counts of the job after it has run. It fails if the job has not finished.
func (j Job) Totals(ctx context.Context) (totals Counts, err error) {
	folder, err := storage.Absolute(j.Output)
	if err != nil {
		return totals, err
	}
	err = shards.WithOutput(ctx, folder, func(o shards.Output) error {
		found, err := o.Totals(ctx)
		if found == nil {
			return cmp.Or(err, fmt.Errorf("%s: the job has not finished; start it again to go on", j.Output))
		}
		totals = *found
		return nil
	})
	return totals, err
}
