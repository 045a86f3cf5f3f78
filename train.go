package stemma

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/stemma/stemma/biaffine"
	"github.com/stemma/stemma/checkpoints"
	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/internal/files"
	"github.com/stemma/stemma/internal/kernel"
	"github.com/stemma/stemma/internal/parallel"
	"github.com/stemma/stemma/internal/parsing"
	"github.com/stemma/stemma/internal/tokenizer"
	"github.com/stemma/stemma/nn"
	"github.com/stemma/stemma/trainer"
)

// Train trains a model and returns it. The same data, settings and machine give the same model.
// If the context is cancelled, it writes a checkpoint beside t.Out, from which t.Resume goes on.
func Train(ctx context.Context, t Training) (parser *Parser, err error) {
	defer parallel.Recover(&err)
	s := &trainingRun{Training: &t}
	for _, step := range []func(context.Context) error{s.check, s.begin, s.learn, s.finish} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return (&Parser{model: s.model}).With(Options{})
}

// A trainingRun is one call of Train.
type trainingRun struct {
	*Training
	corpus *corpus
	recipe *recipe
	params *nn.Params
	model  *model
	// fingerprint identifies the data and the weights that the run starts from.
	fingerprint []byte
	// checkpoint is the path of the unfinished run. It is empty if the model does not go to a file.
	checkpoint string
}

func (s *trainingRun) check(context.Context) error {
	if err := kernel.Err(); err != nil {
		return err
	}
	if err := s.complete(); err != nil {
		return err
	}
	return s.checkOutput()
}

// begin prepares the run. It first leaves a mark, so that a run stopped while it reads its data can be resumed
// like any other, even where it is to replace an existing model. The mark goes again if the data is refused.
func (s *trainingRun) begin(ctx context.Context) error {
	isNew := !exists(s.checkpoint)
	if isNew {
		if err := s.writeCheckpoint(modelFile{Header: Info{Parser: s.Parser}}, trainer.State{}); err != nil {
			return err
		}
	}
	err := s.awaitPreparation(ctx)
	if err != nil && isNew && ctx.Err() == nil {
		return errors.Join(err, s.removeCheckpoint())
	}
	return err
}

// awaitPreparation returns as soon as the context ends, even if an input is a pipe that has stalled.
// The notes still reach the caller on its own goroutine.
func (s *trainingRun) awaitPreparation(ctx context.Context) error {
	notes, tell := make(chan string), s.OnNote
	s.OnNote = func(note string) {
		select {
		case notes <- note:
		case <-ctx.Done():
		}
	}
	done := parallel.Start(func() error { return s.prepare(ctx) })
	for {
		select {
		case note := <-notes:
			tell(note)
		case err := <-done:
			s.OnNote = tell
			return err
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// prepare reads the data and builds the model to train.
func (s *trainingRun) prepare(ctx context.Context) (err error) {
	if s.corpus, err = readCorpus(ctx, s.Training); err != nil {
		return err
	}
	if s.Raw != "" {
		if err := s.corpus.labelRaw(ctx, s.Training); err != nil {
			return err
		}
	}
	s.recipe = newRecipe(s.Training, data.CountWords(s.corpus.train))
	file, err := s.startingFile(ctx)
	if err != nil {
		return err
	}
	k := findKind(s.Parser)
	if k.configure != nil {
		k.configure(&file.Spec, s.Training)
	}
	notes, err := k.spec(&file.Spec).Extend(s.corpus.train)
	if err != nil {
		return err
	}
	for _, note := range notes {
		s.OnNote(note)
	}
	if s.learnsTokenizer() {
		if file.Spec.Tokenizer == nil {
			file.Spec.Tokenizer = &tokenizer.Spec{}
			file.Spec.Tokenizer.Encoder.Dimensions = s.recipe.tokenizer
		}
		file.Spec.Tokenizer.Extend(s.corpus.train)
	} else if !s.GoldTags && file.Spec.Tokenizer == nil {
		s.OnNote("the treebank has no text comments, SpaceAfter or paragraph marks to learn a tokenizer from: " +
			"the model will split raw text at Unicode word and sentence boundaries")
	}
	s.fingerprint = s.identify(file.Tensors)
	s.params = nn.NewParams(s.Seed, file.Tensors)
	if s.model, err = buildModel(file, s.params); err != nil {
		return err
	}
	s.model.describe(s.params.Count())
	file.Header.Data, file.Header.Settings = append(file.Header.Data, s.corpus.sources...), s.settings(s.recipe)
	return nil
}

func (s *trainingRun) learnsTokenizer() bool {
	return !s.GoldTags && tokenizer.HasText(s.corpus.train)
}

// startingFile returns an empty model with its vectors, or a copy of the one to fine-tune.
func (s *trainingRun) startingFile(ctx context.Context) (*modelFile, error) {
	if s.Init != nil {
		var content bytes.Buffer
		if err := s.Init.Save(&content); err != nil {
			return nil, err
		}
		file, err := checkpoints.Decode[spec](content.Bytes())
		if err != nil {
			return nil, err
		}
		file.Spec.Run, file.Header = nil, Info{Parser: s.Parser, Data: file.Header.Data}
		return file, nil
	}
	file := &modelFile{Header: Info{Parser: s.Parser}}
	findKind(s.Parser).create(&file.Spec, s.Training, s.recipe)
	if s.Vectors == "" {
		return file, nil
	}
	return file, s.corpus.readVectors(ctx, s.Training, file)
}

func (s *trainingRun) learn(ctx context.Context) error {
	from, err := s.resumedState()
	if err != nil {
		return err
	}
	c, r := s.corpus, s.recipe
	s.OnNote(fmt.Sprintf("training a %s model of %.1f million parameters on %d sentences (%d words)",
		s.Parser, float64(s.params.Count())/1e6, len(c.train), data.CountWords(c.train)))
	tasks := s.model.parser.Tasks(parsing.Lesson{
		Train: c.train, Dev: c.dev, Teachers: s.teacherModels(), ModelLabelled: c.raw,
		Variation: r.variation, Plan: r.plan, Noise: r.noise, Threads: s.Threads, Note: s.OnNote,
	})
	if s.learnsTokenizer() {
		tasks = append(tasks, s.model.tokenizer.Task(c.train, c.dev, r.tokenizerPlan, r.tokenizerDropout, s.Threads))
	}
	run := trainer.Run{
		Params: s.params, Tasks: tasks, Seed: s.Seed, Threads: s.Threads,
		Save: s.saveCheckpoint, OnBatch: s.OnProgress, OnEpoch: s.OnEpoch,
	}
	return run.Train(ctx, from)
}

// finish rounds the weights to their stored form, measures that on dev, and writes it.
func (s *trainingRun) finish(ctx context.Context) (err error) {
	file := s.model.file
	file.Tensors = s.params.Compact()
	if s.model, err = loadModel(file); err != nil {
		return err
	}
	if len(s.corpus.dev) > 0 {
		if calibrated, ok := s.model.parser.(*biaffine.Model); ok {
			if err := calibrated.Calibrate(ctx, s.corpus.dev); err != nil {
				return err
			}
		}
		result, err := parsing.Evaluate(ctx, s.model.parser.NewAnnotator, s.corpus.dev, s.Threads)
		if err != nil {
			return err
		}
		file.Header.DevScores = parsing.Scores(result, s.model.description.Tags)
	}
	if s.Out == "" {
		return nil
	}
	if err := files.Write(s.Out, file.Write); err != nil {
		return err
	}
	return s.removeCheckpoint()
}

// inputs returns the files that the run reads.
func (t *Training) inputs() []string {
	return slices.DeleteFunc(append([]string{t.Dev, t.Vectors, t.Raw}, t.Train...), func(path string) bool { return path == "" || path == NoDev })
}
