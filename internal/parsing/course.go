package parsing

import (
	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/internal/textio"
	"github.com/stemma/stemma/trainer"
	"github.com/stemma/stemma/transition"
)

// A Course is a lesson's sentences, prepared for the oracles of one system. Any number of workers may share it.
type Course struct {
	spec     *Transitions
	system   transition.System
	numbers  map[Class]int
	lesson   Lesson
	examples *data.Examples
	// golds has the tree of each training sentence, or nil for one without arcs.
	golds []*transition.Gold
}

// NewCourse prepares a lesson for the system that Build returned. Its examples are the sentences of lesson.Train.
func (t *Transitions) NewCourse(system transition.System, lesson Lesson) (*Course, error) {
	c := &Course{
		spec: t, system: system, numbers: t.classNumbers(), lesson: lesson,
		examples: data.NewExamples(lesson.Train, nil, lesson.Variation), golds: make([]*transition.Gold, len(lesson.Train)),
	}
	for i, sentence := range lesson.Train {
		if !hasArcs(sentence) {
			continue
		}
		var err error
		if c.golds[i], err = c.gold(sentence); err != nil {
			return nil, textio.Errorf(sentence.File, sentence.Line, "%v", err)
		}
	}
	return c, nil
}

func (c *Course) gold(sentence *conllu.Sentence) (*transition.Gold, error) {
	heads, labels := c.spec.encode(sentence)
	classes := make([]int, len(labels))
	for i, label := range labels {
		var ok bool
		if classes[i], ok = c.numbers[Class(label)]; !ok {
			// A label that is a gap has no plain class either, and NewGold reads the root's, 0, as a gap.
			classes[i] = c.numbers[plainClass(label.Own)]
		}
	}
	return c.system.NewGold(heads, classes)
}

// Exercises are one worker's part of a batch.
type Exercises struct {
	// Golds are the trees of the first of the Sentences. The others have no arcs, and can train only a tagger.
	Sentences []*conllu.Sentence
	Golds     []*transition.Gold
	Policy    transition.Policy
}

// Draw sets e to a shard's sentences, varied as the lesson says. A plan that never explores stands for the static oracle.
func (c *Course) Draw(e *Exercises, shard trainer.Shard) {
	e.Sentences, e.Golds = e.Sentences[:0], e.Golds[:0]
	e.Policy = transition.Policy{Dynamic: c.lesson.Plan.Explore > 0, Explore: shard.Explore, Random: shard.Random}
	for _, i := range shard.Examples {
		sentence, gold := c.lesson.Train[i], c.golds[i]
		if gold == nil {
			continue
		}
		if drawn := c.examples.DrawOne(i, shard.Random); drawn != sentence {
			if varied, err := c.gold(drawn); err == nil {
				sentence, gold = drawn, varied
			}
		}
		e.Sentences, e.Golds = append(e.Sentences, sentence), append(e.Golds, gold)
	}
	for _, i := range shard.Examples {
		if c.golds[i] == nil {
			e.Sentences = append(e.Sentences, c.lesson.Train[i])
		}
	}
}
