package stemma

import (
	"cmp"

	"github.com/stemma/stemma/internal/linear"
)

// perceptronEpochs is where the perceptron levels off, on small treebanks and on large ones.
const perceptronEpochs = 12

func (t *Training) newLinear(r *recipe) linear.Shared {
	return linear.Shared{Tagger: t.newTagger(r), Limit: r.tableLimit}
}

func createLinearTransition(s *spec, t *Training, r *recipe) {
	s.LinearTransition = &linear.TransitionSpec{Shared: t.newLinear(r), Transitions: t.newTransitions()}
}

func createLinearGraph(s *spec, t *Training, r *recipe) {
	s.LinearGraph = &linear.GraphSpec{Shared: t.newLinear(r)}
}

// configureBeam lets fine-tuning keep the model's beam, unless it is given another.
func configureBeam(s *spec, t *Training) {
	t.Beam = cmp.Or(t.Beam, s.LinearTransition.Beam)
	s.LinearTransition.Beam = t.Beam
}

func planLinear(t *Training, r *recipe) {
	planRollIn(t, r)
	// Half the recipe's epochs are enough for the tagger and the tokenizer, which never get more than the parser.
	r.plan.Epochs, r.variation.Grafts, r.noise.Dropout = r.plan.Epochs/2, 0.5, 0.6*r.noise.Dropout
	if t.GoldTags {
		r.plan.Epochs = perceptronEpochs
	}
}
