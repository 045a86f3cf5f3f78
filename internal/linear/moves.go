package linear

import (
	"slices"

	"github.com/stemma/stemma/transition"
)

var movePositions = []string{"s0", "s1", "s2", "b0", "b1", "b2", "s0l", "s0l2", "s0r", "s0r2", "s1l", "s1l2", "s1r", "s1r2", "b0l", "b0l2"}

// lanes gives each action its weight of a feature. No system has both Reduce and Swap, and Root is never a choice.
var lanes = [...]uint32{transition.Shift: 0, transition.Reduce: 1, transition.Swap: 1, transition.Root: 1, transition.Left: 2, transition.Right: 3}

// A moveScorer is the transition.Scorer of one goroutine. A move's score is that of its action plus, for an arc, that of its label.
type moveScorer struct {
	system transition.System
	// leftFromStack and rightToBuffer say where the system's arcs differ from those of arc-hybrid.
	leftFromStack, rightToBuffer bool
	templates                    templates
	weights                      *table
	labeller                     *labeller

	batch    []sentence
	view     view
	features []feature
	scores   []float32
}

func (m *transitionModel) newScorer(weights *table) *moveScorer {
	t := &m.spec.Transitions
	return &moveScorer{
		system: m.system, leftFromStack: t.System == transition.ArcStandard.String(), rightToBuffer: t.System == transition.ArcEager.String(),
		templates: m.moveTemplates, weights: weights, labeller: m.newLabeller(weights, len(t.Classes)-1),
	}
}

func (s *moveScorer) Score(configs []transition.Config) []float32 {
	moves := s.system.Moves()
	s.scores = slices.Grow(s.scores[:0], moves*len(configs))[:moves*len(configs)]
	for i := range configs {
		s.score(s.scores[i*moves:][:moves], &configs[i])
	}
	return s.scores
}

// score sets the scores of the legal moves.
func (s *moveScorer) score(row []float32, c *transition.Config) {
	sums, legal := s.weights.sumFour(s.look(c)), c.Legal()
	for action := range transition.Left {
		row[action] = sums[lanes[action]]
	}
	for action := transition.Left; action <= transition.Right; action++ {
		if legal.Has(transition.Move(action)) {
			nodes, sum, moves := s.family(c, action), sums[lanes[action]], row[action:]
			for label, score := range s.labeller.score(s.batch[c.Sentence], &nodes) {
				moves[2*label] = sum + score
			}
		}
	}
}

// look returns the features of a configuration, valid until the next call.
func (s *moveScorer) look(c *transition.Config) []feature {
	s0, s1, b0, words := c.Stack(0), c.Stack(1), c.Buffer(0), s.batch[c.Sentence]
	for position, node := range &[...]*transition.Node{
		s0, s1, c.Stack(2), b0, c.Buffer(1), c.Buffer(2),
		c.LeftChild(s0, 0), c.LeftChild(s0, 1), c.RightChild(s0, 0), c.RightChild(s0, 1),
		c.LeftChild(s1, 0), c.LeftChild(s1, 1), c.RightChild(s1, 0), c.RightChild(s1, 1),
		c.LeftChild(b0, 0), c.LeftChild(b0, 1),
	} {
		s.view.setNode(position, words, node)
	}
	s.view.set(0, distance, gap(s0, b0))
	s.view.set(1, distance, gap(s1, s0))
	s.features = s.templates.appendFeatures(s.features[:0], &s.view, 0)
	return s.features
}

// gap also shows whether a swap has put two words out of order.
func gap(first, second *transition.Node) uint32 {
	if first.Word == transition.None || second.Word == transition.None {
		return 0
	}
	from, to := int(first.Word), int(second.Word)
	return 1 + 2*lengthClass(from, to) + side(from, to)
}

// family returns the nodes round the arc that Left or Right would make.
func (s *moveScorer) family(c *transition.Config, action transition.Action) family {
	h, d := c.Stack(1), c.Stack(0)
	switch {
	case action == transition.Left && s.leftFromStack:
		h, d = d, h
	case action == transition.Left:
		h = c.Buffer(0)
	case s.rightToBuffer:
		h, d = d, c.Buffer(0)
	}
	return family{h, d, c.LeftChild(d, 0), c.LeftChild(d, 1), c.RightChild(d, 0), c.LeftChild(h, 0), c.RightChild(h, 0)}
}
