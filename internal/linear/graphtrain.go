package linear

import (
	"slices"
	"sync"

	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/internal/kernel"
	"github.com/stemma/stemma/internal/parsing"
	"github.com/stemma/stemma/mst"
	"github.com/stemma/stemma/trainer"
)

// The margins are the leads that a right arc and a right label must have to be left alone.
const (
	arcMargin   = 70
	labelMargin = 40
)

// Tasks returns the steps that train the model.
func (m *graphModel) Tasks(lesson parsing.Lesson) []trainer.Task {
	examples := sync.OnceValue(func() *data.Examples { return data.NewExamples(lesson.Train, nil, lesson.Variation) })
	return m.tasks(lesson, m.spec, m, func(p *pupil) (learnFunc, error) {
		l := &graphLearner{pupil: p, examples: examples(), labels: &m.spec.Labels, arcs: m.newScorer(p.weights), labeller: m.newTreeLabeller(p.weights)}
		return l.learn, nil
	})
}

type graphLearner struct {
	*pupil
	examples *data.Examples
	labels   *data.Labels
	arcs     *arcScorer
	labeller *treeLabeller
	decoder  mst.Decoder

	sentences []*conllu.Sentence
	heads     []int
	mistakes  int
}

func (l *graphLearner) learn(shard trainer.Shard) int {
	l.mistakes, l.sentences = 0, l.examples.Draw(l.sentences[:0], shard.Examples, shard.Random)
	for i, words := range l.reader.study(l.sentences, shard.Random) {
		if data.HasArcs(l.sentences[i : i+1]) {
			l.learnArcs(words, l.sentences[i].Words)
			l.labeller.label(words, l.sentences[i].Words, l.learnLabel)
		}
	}
	return l.mistakes
}

// learnArcs decodes with the gold arcs handicapped, and corrects each word that has a gold head and gets another.
func (l *graphLearner) learnArcs(words sentence, gold []conllu.Word) {
	scores, size := l.arcs.score(words), len(gold)+1
	for i := range gold {
		if head := gold[i].Head; head != conllu.NoHead {
			scores[(i+1)*size+head] -= arcMargin
		}
	}
	l.heads = slices.Grow(l.heads[:0], len(gold))[:len(gold)]
	l.decoder.ChuLiuEdmonds(scores, l.heads)
	for i, predicted := range l.heads {
		if head := gold[i].Head; head != conllu.NoHead && head != predicted {
			l.correct(1, head, i+1)
			l.correct(-1, predicted, i+1)
			l.mistakes++
		}
	}
}

func (l *graphLearner) correct(change float32, head, dependent int) {
	features := l.arcs.look(head, dependent)
	byDirection, byLength := arcLanes(head, dependent)
	l.addLane(change, features, byDirection)
	l.addLane(change, features, byLength)
}

// learnLabel returns the label that the parser would choose, so that later arcs learn from what they will meet.
func (l *graphLearner) learnLabel(word *conllu.Word, scores []float32) int {
	best, right := kernel.ArgMax(scores), int(l.labels.Others.ID(word.Deprel))
	if right == data.Unknown {
		return best
	}
	scores[right] -= labelMargin
	if rival := kernel.ArgMax(scores); rival != right {
		l.addLabel(1, l.labeller.features, right)
		l.addLabel(-1, l.labeller.features, rival)
		l.mistakes++
	}
	return best
}
