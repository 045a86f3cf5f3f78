package stemma

import (
	"cmp"

	"github.com/stemma/stemma/chenmanning"
	"github.com/stemma/stemma/embed"
	"github.com/stemma/stemma/internal/parsing"
	"github.com/stemma/stemma/internal/tagger"
	"github.com/stemma/stemma/transition"
)

// The values of Training.Oracle. The first is the default.
const (
	Dynamic = "dynamic"
	Static  = "static"
)

// Systems returns the names of the transition systems.
func Systems() []string {
	return []string{transition.ArcStandard.String(), transition.ArcEager.String(), transition.ArcHybrid.String(), transition.ArcSwap.String()}
}

// completeTransitions checks the settings of a transition-based parser and fills in their defaults.
func (t *Training) completeTransitions(k *kind) error {
	if err := firstBroken(
		oneOf("system", t.System, Systems()...),
		oneOf("oracle", t.Oracle, Dynamic, Static),
		rule{t.PseudoProjective && t.System == transition.ArcSwap.String(), "pseudo-projective", "does not apply to the swap system, which needs no lifts"},
		rule{t.Beam != 0 && k.neural, "beam", "does not apply to training the " + k.name + " parser, which learns one move at a time: give it to infer"},
	); err != nil {
		return err
	}
	if t.Init != nil {
		inherited := k.transitionSpec(&t.Init.model.file.Spec)
		t.System, t.PseudoProjective = inherited.System, inherited.PseudoProjective
	}
	t.System, t.Oracle = cmp.Or(t.System, k.system.String()), cmp.Or(t.Oracle, Dynamic)
	return nil
}

func (t *Training) newTransitions() parsing.Transitions {
	return parsing.Transitions{System: t.System, PseudoProjective: t.PseudoProjective}
}

// exploration is how often a parser with a dynamic oracle follows its own move, once it has warmed up.
const exploration = 0.9

func planRollIn(t *Training, r *recipe) {
	if t.Oracle == Dynamic {
		r.plan.Explore = exploration
	}
}

// newTagger returns the tagger of a parser that reads tags, or nil if it is to read those of its input.
func (t *Training) newTagger(r *recipe) *tagger.StandaloneSpec {
	if t.GoldTags {
		return nil
	}
	s := &tagger.StandaloneSpec{}
	d := embed.Dimensions{Word: 64, Spelling: 64, Hidden: 96, Layers: 1}
	if t.Preset == Accurate {
		d = embed.Dimensions{Word: 128, Spelling: 128, Hidden: 128, Layers: 2}
	}
	d.Word, d.Spelling, d.Hidden = min(d.Word, r.encoder.Word), min(d.Spelling, r.encoder.Spelling), min(d.Hidden, r.encoder.Hidden)
	s.Encoder.Dimensions = d
	return s
}

func createChenManning(s *spec, t *Training, r *recipe) {
	word, tag, hidden := 64, 32, 192
	switch t.Preset {
	case Fast:
		word = 32
	case Accurate:
		hidden = 320
	}
	// Like its tagger, it is never wider than the recipe's encoder.
	word, tag, hidden = min(word, r.encoder.Word), min(tag, r.encoder.Word), min(hidden, 2*r.encoder.Hidden)
	s.ChenManning = &chenmanning.Spec{
		Transitions: t.newTransitions(), Tagger: t.newTagger(r),
		Dimensions: chenmanning.Dimensions{Word: word, Tag: tag, Label: tag, Hidden: hidden},
	}
}

func planChenManning(t *Training, r *recipe) {
	planRollIn(t, r)
	r.plan.Rate, r.noise.Dropout = 3e-3, 0.6*r.noise.Dropout
}

func createLSTMTransition(s *spec, t *Training, r *recipe) {
	s.LSTMTransition = &chenmanning.LSTMSpec{Transitions: t.newTransitions(), Hidden: min(256, 2*r.encoder.Hidden)}
	s.LSTMTransition.Encoder.Dimensions = r.encoder
}
