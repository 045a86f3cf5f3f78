package linear

import (
	"slices"
	"sync"

	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/internal/parsing"
	"github.com/stemma/stemma/trainer"
	"github.com/stemma/stemma/transition"
)

// moveMargin is the lead over every wrong move that a right one must have to be left alone.
const moveMargin = 100

// Tasks returns the steps that train the model.
func (m *transitionModel) Tasks(lesson parsing.Lesson) []trainer.Task {
	prepare := sync.OnceValues(func() (*parsing.Course, error) { return m.spec.Transitions.NewCourse(m.system, lesson) })
	return m.tasks(lesson, m.spec, m, func(p *pupil) (learnFunc, error) {
		course, err := prepare()
		scorer := m.newScorer(p.weights)
		l := &moveLearner{
			pupil: p, course: course, beam: m.spec.Beam,
			scorer: scorer, guide: guide{scorer: scorer}, walker: m.system.NewWalker(), row: make([]float32, m.system.Moves()),
		}
		return l.learn, err
	})
}

type moveLearner struct {
	*pupil
	course *parsing.Course
	beam   int
	scorer *moveScorer
	guide  guide
	walker *transition.Walker

	exercises parsing.Exercises
	row       []float32
	mistakes  int
}

// learn takes each sentence a move at a time and, with a beam, also as a whole.
func (l *moveLearner) learn(shard trainer.Shard) int {
	e := &l.exercises
	l.course.Draw(e, shard)
	l.mistakes = 0
	batch := l.reader.study(e.Sentences[:len(e.Golds)], shard.Random)
	for i := range batch {
		l.scorer.batch = batch[i : i+1]
		l.walker.RollIn(l.scorer, e.Golds[i:i+1], e.Policy, l.learnMove)
		// A tree with gaps among its heads has no one right sequence for a beam to keep.
		if l.beam > 1 && !slices.ContainsFunc(e.Sentences[i].Words, isHeadless) {
			l.learnSequences(e.Golds[i : i+1])
		}
	}
	return l.mistakes
}

func isHeadless(word conllu.Word) bool { return word.Head == conllu.NoHead }

func (l *moveLearner) learnMove(v *transition.Visit) {
	if v.Cheapest.Len() == v.Legal.Len() {
		return
	}
	if copy(l.row, v.Scores) == 0 {
		l.scorer.score(l.row, v.Config)
	}
	right := v.Cheapest.Best(l.row)
	for move := range v.Cheapest.All() {
		l.row[move] -= moveMargin
	}
	if rival := v.Legal.Best(l.row); !v.Cheapest.Has(rival) {
		l.correct(1, v.Config, right)
		l.correct(-1, v.Config, rival)
		l.mistakes++
	}
}

// correct moves all the weights that make up a move's score.
func (l *moveLearner) correct(change float32, c *transition.Config, move transition.Move) {
	s := l.scorer
	action, class := s.system.Describe(move)
	l.addLane(change, s.look(c), lanes[action])
	if action >= transition.Left {
		nodes := s.family(c, action)
		l.addLabel(change, s.labeller.look(s.batch[c.Sentence], &nodes), class-1)
	}
}
