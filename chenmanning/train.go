package chenmanning

import (
	"context"

	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/embed"
	"github.com/stemma/stemma/internal/parsing"
	"github.com/stemma/stemma/nn"
	"github.com/stemma/stemma/trainer"
	"github.com/stemma/stemma/transition"
)

// task returns the task that trains the classifier and all that feeds it.
func (c *classifier) task(lesson parsing.Lesson, spec parsing.Spec, model parsing.Model) trainer.Task {
	start := func(ctx context.Context, workers int) (trainer.Learner, error) {
		course, err := c.transitions.NewCourse(c.system, lesson)
		if err != nil {
			return nil, err
		}
		return trainer.Neural(func(g *nn.Graph) trainer.Network { return c.network(g, course, lesson.Noise) })(ctx, workers)
	}
	return trainer.Task{
		Name: parsing.ParserTask, Plan: lesson.Plan, Sizes: data.Sizes(lesson.Train),
		Start: start, Evaluate: lesson.Evaluation(spec, model),
	}
}

// A learner is one worker's training graph. The graph computes the tables, then the roll-in walks
// over them and decides the examples, and then the graph goes on to score those.
type learner struct {
	batch  parsing.Exercises
	scorer *scorer
	walker *transition.Walker
	// Each example has a bag for each table, and a choice.
	bags    []nn.Bags
	choices []choice
	softmax softmax
}

type choice struct{ legal, cheapest transition.MoveSet }

func (c *classifier) network(g *nn.Graph, course *parsing.Course, noise embed.Noise) trainer.Network {
	f := c.newFeed(g, noise)
	l := &learner{scorer: c.newScorer(f, nn.Float32), walker: c.system.NewWalker(), bags: make([]nn.Bags, len(f.tables()))}
	scores := c.forward(g, g.SumBlocks(c.width, f.tables(), l.bags, l.rollIn), noise.Dropout)
	return trainer.Network{Losses: append(f.losses(), g.Loss(scores, 1, l.loss)), Load: func(shard trainer.Shard) {
		course.Draw(&l.batch, shard)
		f.study(l.batch.Sentences, shard.Random)
	}}
}

func (l *learner) rollIn(tables []nn.Matrix) {
	copy(l.scorer.tables, tables)
	empty(l.bags)
	l.choices = l.choices[:0]
	l.walker.RollIn(l.scorer, l.batch.Golds, l.batch.Policy, func(v *transition.Visit) {
		if v.Cheapest.Len() < v.Legal.Len() {
			l.scorer.feed.pick(v.Config, l.bags)
			l.choices = append(l.choices, choice{v.Legal, v.Cheapest})
		}
	})
}

// loss is minus the logarithm of the probability that a softmax over the legal moves gives to all the cheapest ones.
func (l *learner) loss(scores, gradient nn.Matrix) (loss float32) {
	for i, choice := range l.choices {
		loss += l.term(1, choice.legal, scores.Row(i), gradient.Row(i)) + l.term(-1, choice.cheapest, scores.Row(i), gradient.Row(i))
	}
	return loss
}

// term returns the signed logarithm of the moves' summed exponentials, and adds its gradient.
func (l *learner) term(sign float32, moves transition.MoveSet, scores, gradient []float32) float32 {
	total, i := l.softmax.over(moves, scores), 0
	for move := range moves.All() {
		gradient[move] += sign * l.softmax[i]
		i++
	}
	return sign * total
}
