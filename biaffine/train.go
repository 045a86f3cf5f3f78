package biaffine

import (
	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/internal/parsing"
	"github.com/stemma/stemma/nn"
	"github.com/stemma/stemma/trainer"
)

// Tasks returns one task, which trains the parser and its tag heads together.
func (m *Model) Tasks(lesson parsing.Lesson) []trainer.Task {
	build := func(g *nn.Graph) trainer.Network {
		l := &learner{network: m.forward(g, lesson.Dropout), treebank: lesson.Train}
		losses := append(l.tagging.Losses(float32(tune("tagw", 0.5))),
			g.Loss(l.arcScores, 1, l.arcLoss),
			g.ClassLoss(l.labelScores, &l.goldLabels, 1, float32(tune("labelsmooth", 0))))
		return trainer.Network{Losses: losses, Load: l.load}
	}
	return []trainer.Task{{
		Name: parsing.ParserTask, Plan: lesson.Plan, Sizes: data.Sizes(lesson.Train),
		Start: trainer.Neural(build), Evaluate: lesson.Evaluation(m.spec, m),
	}}
}

type learner struct {
	*network
	treebank, batch []*conllu.Sentence
	goldLabels      []int32
}

func (l *learner) load(shard trainer.Shard) {
	l.batch = data.Pick(l.batch[:0], l.treebank, shard.Examples)
	l.encoding.Load(l.batch, shard.Random)
	l.tagging.LoadGold(l.batch)
	l.loadHeads(l.batch)
	l.goldLabels = l.goldLabels[:0]
	for _, sentence := range l.batch {
		l.goldLabels = append(l.goldLabels, data.Unknown)
		for i := range sentence.Words {
			l.goldLabels = append(l.goldLabels, l.goldLabel(&sentence.Words[i]))
		}
	}
}

// goldLabel returns the class of a word's label. The root word's follows from its head, and needs none.
func (m *Model) goldLabel(word *conllu.Word) int32 {
	if word.Head <= 0 {
		return data.Unknown
	}
	return m.spec.Labels.Others.ID(word.Deprel)
}

// arcLoss is the cross-entropy of a softmax over each word's heads, for the words whose head is given.
func (l *learner) arcLoss(scores, gradient nn.Matrix) (loss float32) {
	for _, sentence := range l.batch {
		var square, dSquare nn.Matrix
		square, scores.Data = cutSquare(scores.Data, len(sentence.Words))
		dSquare, gradient.Data = cutSquare(gradient.Data, len(sentence.Words))
		for i := range sentence.Words {
			if head := sentence.Words[i].Head; head != conllu.NoHead {
				loss += nn.CrossEntropy(dSquare.Row(i+1), square.Row(i+1), head, float32(tune("arcsmooth", 0)))
			}
		}
	}
	return loss
}
