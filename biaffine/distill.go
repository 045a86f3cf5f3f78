package biaffine

import (
	"slices"

	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/internal/kernel"
	"github.com/stemma/stemma/nn"
)

// teacherShare is the part of a target that comes from the teachers where the treebank has an answer too.
const teacherShare = 0.5

// A faculty is one worker's teachers, with their mean distributions over the batch's heads and labels.
type faculty struct {
	teachers []*annotator
	// classes gives the student's number for each of a teacher's labels.
	classes [][]int32
	// heads has the shape of the student's arc scores, and labels that of its label scores.
	heads  []float32
	labels nn.Matrix
}

func newFaculty(student *Model, teachers []*Model) *faculty {
	f := &faculty{}
	f.labels.Cols = student.spec.Labels.Others.Len()
	for _, teacher := range teachers {
		var classes []int32
		for _, label := range teacher.spec.Labels.Others.Items() {
			classes = append(classes, student.spec.Labels.Others.ID(label))
		}
		f.teachers, f.classes = append(f.teachers, teacher.newAnnotator(nn.Int8)), append(f.classes, classes)
	}
	return f
}

// consult runs the teachers on a batch. Labels are scored for the heads that its words have.
func (f *faculty) consult(batch []*conllu.Sentence) {
	share := 1 / float32(len(f.teachers))
	for t, teacher := range f.teachers {
		teacher.loadWords(batch, nil)
		teacher.loadHeads(batch)
		if size := teacher.arcScores.Eval().Rows; t == 0 {
			f.heads = slices.Grow(f.heads[:0], size)[:size]
			f.labels.Resize(len(teacher.headRows), f.labels.Cols)
			clear(f.heads)
			clear(f.labels.Data)
		}
		at := 0
		teacher.eachChoice(batch, func(s, id int, heads, labels []float32) {
			if id == 1 {
				at += len(heads) // the root's row
			}
			kernel.AddScaled(f.heads[at:at+len(heads)], teacher.softmax(heads, teacher.spec.HeadSharpness, id), share)
			at += len(heads)
			target := f.labels.Row(teacher.row(s, id))
			for class, probability := range teacher.softmax(labels, teacher.spec.LabelSharpness, -1) {
				if own := f.classes[t][class]; own != data.Unknown {
					target[own] += share * probability
				}
			}
		})
	}
}

// distilledLoss is the cross-entropy against the teachers' distribution, mixed with the gold class unless that is negative.
func distilledLoss(gradient, scores, taught []float32, gold int) float32 {
	if gold >= 0 {
		kernel.Scale(taught, taught, teacherShare)
		taught[gold] += 1 - teacherShare
	}
	return nn.SoftCrossEntropy(gradient, scores, taught)
}
