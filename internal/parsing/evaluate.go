package parsing

import (
	"context"

	"github.com/stemma/stemma/checkpoints"
	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/eval"
	"github.com/stemma/stemma/internal/parallel"
	"github.com/stemma/stemma/nn"
)

// Evaluate annotates a copy of the gold sentences and scores it.
func Evaluate(ctx context.Context, newAnnotator func(nn.Mode) Annotator, gold []*conllu.Sentence, threads int) (*eval.Result, error) {
	parsed := data.Clone(gold)
	batches, annotators := data.ByLength(parsed, BatchWords), make([]Annotator, threads)
	err := parallel.Each(threads, len(batches), func(worker, i int) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		if annotators[worker] == nil {
			annotators[worker] = newAnnotator(nn.Int8)
		}
		return annotators[worker].Annotate(batches[i], Options{})
	})
	if err != nil {
		return nil, err
	}
	return eval.Score(gold, parsed)
}

// Scores returns LAS, UAS, and the score of each of the tag columns.
func Scores(result *eval.Result, tags []string) []checkpoints.Score {
	scores := []checkpoints.Score{{Name: "LAS", Value: result.LAS.F1()}, {Name: "UAS", Value: result.UAS.F1()}}
	byColumn := map[string]checkpoints.Score{
		"UPOS":  {Name: "UPOS", Value: result.UPOS.F1()},
		"XPOS":  {Name: "XPOS", Value: result.XPOS.F1()},
		"FEATS": {Name: "UFeats", Value: result.UFeats.F1()},
		"LEMMA": {Name: "Lemmas", Value: result.Lemmas.F1()},
	}
	for _, column := range tags {
		scores = append(scores, byColumn[column])
	}
	return scores
}

// Evaluation returns the Evaluate of the task that trains a parser, which is nil without dev data.
func (l Lesson) Evaluation(spec Spec, model Model) func(context.Context) ([]checkpoints.Score, error) {
	if len(l.Dev) == 0 {
		return nil
	}
	return func(ctx context.Context) ([]checkpoints.Score, error) {
		result, err := Evaluate(ctx, model.NewAnnotator, l.Dev, l.Threads)
		if err != nil {
			return nil, err
		}
		return Scores(result, spec.Describe().Tags), nil
	}
}
