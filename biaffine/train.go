package biaffine

import (
	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/internal/parsing"
	"github.com/stemma/stemma/nn"
	"github.com/stemma/stemma/trainer"
)

// Tasks returns one task, which trains the parser and its tag heads together. Teachers must be biaffine models.
func (m *Model) Tasks(lesson parsing.Lesson) []trainer.Task {
	examples := data.NewExamples(lesson.Train, lesson.ModelLabelled, lesson.Variation)
	var teachers []*Model
	for _, teacher := range lesson.Teachers {
		teachers = append(teachers, teacher.(*Model))
	}
	build := func(g *nn.Graph) trainer.Network {
		// Each member has losses, and variations of the batch, of its own: they gain by making different mistakes.
		var learners []*learner
		var losses []*nn.Value
		for i := range m.members {
			l := &learner{network: m.forward(g, m.members[i:i+1], lesson.Noise), examples: examples}
			if teachers != nil {
				l.faculty = newFaculty(m, teachers)
			}
			learners, losses = append(learners, l), append(losses, l.tagging.Losses(parsing.TagWeight)...)
			losses = append(losses, g.Loss(l.arcScores, 1, l.arcLoss), g.Loss(l.labelScores, 1, l.labelLoss))
		}
		return trainer.Network{Losses: losses, Load: func(shard trainer.Shard) {
			for _, l := range learners {
				l.load(shard)
			}
		}}
	}
	return []trainer.Task{{
		Name: parsing.ParserTask, Plan: lesson.Plan, Sizes: examples.Sizes,
		Start: trainer.Neural(build), Evaluate: lesson.Evaluation(m.spec, m),
	}}
}

type learner struct {
	*network
	examples *data.Examples
	// faculty is nil without teachers.
	faculty *faculty
	shard   trainer.Shard
	batch   []*conllu.Sentence
}

func (l *learner) load(shard trainer.Shard) {
	l.shard, l.batch = shard, l.examples.Draw(l.batch[:0], shard.Examples, shard.Random)
	l.loadWords(l.batch, shard.Random)
	l.tagging.LoadGold(l.batch)
	l.loadHeads(l.batch)
	if l.faculty != nil {
		l.faculty.consult(l.batch)
	}
}

// goldLabel returns the class of a word's label. The root word's follows from its head, and needs none.
func (m *Model) goldLabel(word *conllu.Word) int32 {
	if word.Head <= 0 {
		return data.Unknown
	}
	return m.spec.Labels.Others.ID(word.Deprel)
}

// choiceLoss is the loss of one choice in sentence s, where a negative gold class is a gap and taught is nil without teachers.
func (l *learner) choiceLoss(s int, gradient, scores, taught []float32, gold int) float32 {
	switch {
	case l.examples.ModelLabelled(l.shard.Examples[s]):
		return distilledLoss(gradient, scores, taught, data.Unknown)
	case taught != nil:
		return distilledLoss(gradient, scores, taught, gold)
	case gold >= 0:
		return nn.CrossEntropy(gradient, scores, gold, nn.Smoothing)
	}
	return 0
}

// arcLoss is the cross-entropy of a softmax over each word's heads.
func (l *learner) arcLoss(scores, gradient nn.Matrix) (loss float32) {
	at := 0
	for s, sentence := range l.batch {
		size := len(sentence.Words) + 1
		for i := range sentence.Words {
			at += size
			var taught []float32
			if l.faculty != nil {
				taught = l.faculty.heads[at:][:size]
			}
			loss += l.choiceLoss(s, gradient.Data[at:][:size], scores.Data[at:][:size], taught, sentence.Words[i].Head)
		}
		at += size
	}
	return loss
}

// labelLoss is the cross-entropy of a softmax over the labels of each word's given arc.
func (l *learner) labelLoss(scores, gradient nn.Matrix) (loss float32) {
	for s, sentence := range l.batch {
		for i := range sentence.Words {
			if word, row := &sentence.Words[i], l.row(s, i+1); word.Head > 0 {
				var taught []float32
				if l.faculty != nil {
					taught = l.faculty.labels.Row(row)
				}
				loss += l.choiceLoss(s, gradient.Row(row), scores.Row(row), taught, int(l.goldLabel(word)))
			}
		}
	}
	return loss
}
