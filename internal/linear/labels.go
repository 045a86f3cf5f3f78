package linear

import "github.com/stemma/stemma/transition"

var labelPositions = []string{"h", "d", "dl", "dl2", "dr", "hl", "hr", "d-1", "d+1"}

// A family is the nodes at the first of the labelPositions.
type family [7]*transition.Node

// A labeller scores the relations that an arc may have. It serves one goroutine.
type labeller struct {
	templates templates
	weights   *table
	view      view
	features  []feature
	scores    []float32
}

func (b *base) newLabeller(weights *table, labels int) *labeller {
	return &labeller{templates: b.labelTemplates, weights: weights, scores: newLabelScores(labels)}
}

// look returns the features of an arc, valid until the next call.
func (l *labeller) look(words sentence, nodes *family) []feature {
	for position, node := range nodes {
		l.view.setNode(position, words, node)
	}
	head, dependent := int(nodes[0].Word), int(nodes[1].Word)
	l.view.set(1, distance, lengthClass(head, dependent))
	l.view.setToken(len(nodes), words.at(dependent-1))
	l.view.setToken(len(nodes)+1, words.at(dependent+1))
	l.features = l.templates.appendFeatures(l.features[:0], &l.view, golden*uint64(side(head, dependent)))
	return l.features
}

// score returns a score for each label but the root's, valid until the next call.
func (l *labeller) score(words sentence, nodes *family) []float32 {
	l.weights.sumLabels(l.scores, l.look(words, nodes))
	return l.scores
}

// side is 0 for a dependent to the left of its head, and 1 for one to the right.
func side(head, dependent int) uint32 {
	if dependent < head {
		return 0
	}
	return 1
}
