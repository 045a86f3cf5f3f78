package tagger

import (
	"context"
	"math"

	"github.com/stemma/stemma/checkpoints"
	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/eval"
	"github.com/stemma/stemma/nn"
	"github.com/stemma/stemma/trainer"
)

const (
	standaloneDropout = 0.25
	standaloneRate    = 6e-3
	// The epochs are this over the square root of the training words: 30 for 20,000 words, and 10 for 200,000.
	standaloneEffort = 4300
)

// Task returns the task that trains the tagger. It takes the batches of the parser's plan, and at most as many epochs.
func (m *Standalone) Task(train, dev []*conllu.Sentence, parser trainer.Plan) trainer.Task {
	build := func(g *nn.Graph) trainer.Network {
		t := m.forward(g, standaloneDropout)
		var batch []*conllu.Sentence
		return trainer.Network{Losses: t.tagging.Losses(1), Load: func(shard trainer.Shard) {
			batch = data.Pick(batch[:0], train, shard.Examples)
			t.encoding.Load(batch, shard.Random)
			t.tagging.LoadGold(batch)
		}}
	}
	epochs := math.Ceil(standaloneEffort / math.Sqrt(float64(data.CountWords(train))))
	task := trainer.Task{
		Name: "tagger", Sizes: data.Sizes(train), Start: trainer.Neural(build),
		Plan: trainer.Plan{Epochs: min(parser.Epochs, int(epochs)), BatchWords: parser.BatchWords, Rate: standaloneRate},
	}
	if len(dev) > 0 {
		task.Evaluate = func(ctx context.Context) ([]checkpoints.Score, error) { return m.evaluate(ctx, dev, parser.BatchWords) }
	}
	return task
}

func (m *Standalone) evaluate(ctx context.Context, gold []*conllu.Sentence, batchWords int) ([]checkpoints.Score, error) {
	tagged, t := data.Clone(gold), m.NewTagger(nn.Int8)
	for _, batch := range data.ByLength(tagged, batchWords) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		t.Tag(batch, false)
	}
	result, err := eval.Score(gold, tagged)
	if err != nil {
		return nil, err
	}
	return []checkpoints.Score{{Name: "AllTags", Value: result.AllTags.F1()}, {Name: "UPOS", Value: result.UPOS.F1()}}, nil
}
