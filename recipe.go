package stemma

import (
	"cmp"
	"math"

	"github.com/stemma/stemma/data"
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
	// members, if set, is the number of networks in a biaffine parser.
	members   int
	plan      trainer.Plan
	noise     embed.Noise
	variation data.Variation
	// tableLimit, if set, bounds the number of a linear parser's weights.
	tableLimit int

	tokenizer        embed.Dimensions
	tokenizerPlan    trainer.Plan
	tokenizerDropout float64
}

// The recipe was tuned on treebanks of these sizes, and moves between them with the logarithm of the size.
const (
	smallTreebank = 20_000
	largeTreebank = 200_000
)

// wideFrom is the number of words from which a wider encoder pays.
const wideFrom = 100_000

// minSteps is how many updates an epoch has at least, so that a treebank of a few sentences is learned too.
const minSteps = 8

const minTuningEpochs = 40

func newRecipe(t *Training, words int) *recipe {
	large := min(1, max(0, math.Log(float64(words)/smallTreebank)/math.Log(largeTreebank/smallTreebank)))
	between := func(forSmall, forLarge float64) float64 { return forSmall + large*(forLarge-forSmall) }
	r := &recipe{
		encoder:  embed.Dimensions{Word: 128, Spelling: 128, Characters: 64, Hidden: 128, Layers: 3},
		arcWidth: 128, labelWidth: 48,
		plan:      trainer.Plan{Epochs: int(between(90, 30)), BatchWords: int(between(300, 1000)), Rate: 4e-3},
		noise:     embed.Noise{Dropout: between(0.3, 0.25), Spelling: between(0.22, 0)},
		variation: data.Variation{Grafts: between(0.5, 0.3), Substitutes: between(0.5, 0)},

		tokenizer:        embed.Dimensions{Word: 32, Spelling: 48, Features: 16, Hidden: 64, Layers: 2},
		tokenizerPlan:    trainer.Plan{Epochs: int(between(30, 14)), BatchWords: int(between(500, 1500)), Rate: 6e-3},
		tokenizerDropout: 0.2,
	}
	if len(t.Teachers) > 0 {
		// A student gets from its teachers what more width would give. Its tokenizer has none, and learns for longer.
		r.tokenizerPlan.Epochs, r.tokenizerPlan.Rate, r.tokenizerDropout = int(between(30, 28)), between(6e-3, 1e-2), 0.25
	} else if words >= wideFrom {
		r.encoder.Hidden = 160
	}
	switch t.Preset {
	case Fast:
		r.encoder = embed.Dimensions{Word: 48, Spelling: 48, Hidden: 64, Layers: 2}
		r.arcWidth, r.labelWidth, r.noise.Dropout, r.plan.Rate = 64, 16, between(0.2, 0.1), between(8e-3, 1e-2)
		r.tokenizer.Spelling, r.tokenizer.Hidden, r.tokenizer.Layers = 32, 48, 1
	case Accurate:
		r.tokenizer.Hidden, r.tokenizerPlan.Epochs, r.tokenizerDropout = 96, 3*r.tokenizerPlan.Epochs/2, 0.3
		if t.joinsNetworks(words) {
			// A wider network only learns so few words by heart sooner, where several make different mistakes.
			r.members = 3
			break
		}
		r.encoder.Spelling, r.encoder.Characters, r.encoder.Hidden = 192, 96, 256
		r.arcWidth, r.labelWidth, r.noise.Dropout, r.variation.Grafts = 256, 64, between(0.4, 0.25)+0.08, r.variation.Grafts+0.15
		r.plan.Epochs, r.plan.Rate = int(between(110, 36)), 3e-3
	}
	if len(t.Teachers) > 0 {
		// A teacher's distributions regularize, and say most on sentences that it has not seen.
		r.noise.Dropout, r.variation.Grafts = 0.7*r.noise.Dropout, 0.7
	}
	if t.GoldTags {
		r.encoder.Features = 64
	}
	r.plan.BatchWords = min(r.plan.BatchWords, max(1, words/minSteps))
	r.tokenizerPlan.BatchWords = min(r.tokenizerPlan.BatchWords, max(1, words/minSteps))
	if adjust := findKind(t.Parser).adjust; adjust != nil {
		adjust(t, r)
	}
	if t.Init != nil && findKind(t.Parser).neural {
		// A lower rate, and fewer passes over a handful of sentences, keep more of what the model knew.
		share := between(0.125, 0.4)
		r.plan.Epochs = min(r.plan.Epochs, max(minTuningEpochs, r.plan.Epochs*words/smallTreebank))
		r.plan.Rate, r.tokenizerPlan.Rate = share*r.plan.Rate, share*r.tokenizerPlan.Rate
	}
	if t.revise != nil {
		t.revise(r)
	}
	r.plan.Epochs = cmp.Or(t.Epochs, r.plan.Epochs)
	r.tokenizerPlan.Epochs = min(r.tokenizerPlan.Epochs, r.plan.Epochs)
	return r
}

// joinsNetworks reports whether the accurate parser is several networks, and not a wide one.
func (t *Training) joinsNetworks(words int) bool {
	if t.Parser == Biaffine && t.Init != nil {
		return t.Init.model.file.Spec.Biaffine.Members > 1
	}
	return t.Parser == Biaffine && words < wideFrom
}
