package stemma

import (
	"cmp"
	"math"

	"github.com/stemma/stemma/embed"
	"github.com/stemma/stemma/trainer"
)

// The presets trade speed against accuracy.
const (
	Fast     = "fast"
	Default  = "default"
	Accurate = "accurate"
)

// A recipe is the sizes and schedule of a training run. It follows from the preset and the
// number of training words, never from the language.
type recipe struct {
	encoder              embed.Dimensions
	arcWidth, labelWidth int
	plan                 trainer.Plan
	dropout, graftRate   float64

	tokenizer        embed.Dimensions
	tokenizerPlan    trainer.Plan
	tokenizerDropout float64
}

// The recipe was tuned on treebanks of these sizes, and moves between them with the logarithm of the size.
const (
	smallTreebank = 20_000
	largeTreebank = 200_000
)

// minSteps is how many updates an epoch has at least, so that a treebank of a few sentences is learned too.
const minSteps = 8

func newRecipe(t *Training, words int) *recipe {
	large := min(1, max(0, math.Log(float64(words)/smallTreebank)/math.Log(largeTreebank/smallTreebank)))
	between := func(forSmall, forLarge float64) float64 { return forSmall + large*(forLarge-forSmall) }
	ti := func(name string, v int) int { return int(tune(name, float64(v))) }
	r := &recipe{
		encoder:  embed.Dimensions{Word: ti("word", 128), Spelling: ti("spelling", 128), Characters: ti("chars", 0), Hidden: ti("hidden", 128), Layers: ti("layers", 3)},
		arcWidth: ti("arc", 128), labelWidth: ti("label", 48),
		plan:      trainer.Plan{Epochs: int(between(60, 30)), BatchWords: ti("batch", int(between(500, 1000))), Rate: tune("lr", 4e-3)},
		graftRate: tune("graft", 0),
		dropout:   tune("dropout", between(0.4, 0.25)),

		tokenizer:        embed.Dimensions{Word: ti("tokword", 32), Spelling: ti("tokspell", 48), Features: 16, Hidden: ti("tokhidden", 64), Layers: ti("toklayers", 2)},
		tokenizerPlan:    trainer.Plan{Epochs: ti("tokepochs", int(between(30, 12))), BatchWords: ti("tokbatch", int(between(500, 1500))), Rate: tune("toklr", 6e-3)},
		tokenizerDropout: tune("tokdrop", 0.2),
	}
	switch t.Preset {
	case Fast:
		r.encoder = embed.Dimensions{Word: 64, Spelling: 64, Hidden: 96, Layers: 2}
		r.arcWidth, r.labelWidth, r.dropout = 64, 32, r.dropout*0.7
	case Accurate:
		r.encoder.Hidden = 256
	}
	if t.GoldTags {
		r.encoder.Features = 64
	}
	r.plan.BatchWords = min(r.plan.BatchWords, max(1, words/minSteps))
	r.tokenizerPlan.BatchWords = min(r.tokenizerPlan.BatchWords, max(1, words/minSteps))
	if adjust := findKind(t.Parser).adjust; adjust != nil {
		adjust(t, r)
	}
	if t.revise != nil {
		t.revise(r)
	}
	r.plan.Epochs = cmp.Or(t.Epochs, r.plan.Epochs)
	r.tokenizerPlan.Epochs = min(r.tokenizerPlan.Epochs, r.plan.Epochs)
	return r
}
