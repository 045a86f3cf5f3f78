package biaffine

import (
	"context"
	"math"
	"strconv"

	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/internal/parsing"
	"github.com/stemma/stemma/nn"
)

// eachChoice calls visit for each word of the batch, with its ID and the scores of its heads and of its labels.
func (a *annotator) eachChoice(sentences []*conllu.Sentence, visit func(s, id int, heads, labels []float32)) {
	arcs, labels := a.arcScores.Eval().Data, a.labelScores.Eval()
	for s, sentence := range sentences {
		var square nn.Matrix
		square, arcs = cutSquare(arcs, len(sentence.Words))
		for id := 1; id <= len(sentence.Words); id++ {
			visit(s, id, square.Row(id), labels.Row(a.row(s, id)))
		}
	}
}

// probabilitiesOf returns the probabilities that a word's head, and its label, are right.
func (a *annotator) probabilitiesOf(word *conllu.Word, id int, heads, labels []float32, headSharpness, labelSharpness float32) (head, label float32) {
	byHead := a.softmax(heads, headSharpness, id)
	head, isRoot := byHead[word.Head], byHead[0]
	if word.Head == 0 {
		return head, head
	}
	if class := a.goldLabel(word); class != data.Unknown {
		label = (1 - isRoot) * a.softmax(labels, labelSharpness, -1)[class]
	}
	return head, label
}

func (a *annotator) writeConfidence(sentences []*conllu.Sentence) {
	a.eachChoice(sentences, func(s, id int, heads, labels []float32) {
		word := &sentences[s].Words[id-1]
		head, label := a.probabilitiesOf(word, id, heads, labels, a.spec.HeadSharpness, a.spec.LabelSharpness)
		word.Misc = conllu.SetMisc(conllu.SetMisc(word.Misc, "HeadProb", formatProbability(head)), "LabelProb", formatProbability(label))
	})
}

const probabilitySteps = 1000

var probabilityTexts = func() (texts [probabilitySteps + 1]string) {
	for i := range texts {
		digits := strconv.Itoa(10*probabilitySteps + i)
		texts[i] = digits[1:2] + "." + digits[2:]
	}
	return texts
}()

func formatProbability(p float32) string {
	return probabilityTexts[min(max(0, int(p*probabilitySteps+0.5)), probabilitySteps)]
}

// calibrationWords bounds the dev words that Calibrate reads; two numbers need no more.
const calibrationWords = 30_000

// Calibrate sets the sharpness of heads and labels to the values under which the
// parser's confidence in its own choices best predicts, on dev, whether they are right.
func (m *Model) Calibrate(ctx context.Context, dev []*conllu.Sentence) error {
	var candidates []float32
	for sharpness := float32(0.2); sharpness < 2; sharpness *= 1.06 {
		candidates = append(candidates, sharpness)
	}
	headLoss, labelLoss := make([]float64, len(candidates)), make([]float64, len(candidates))
	for data.CountWords(dev) > calibrationWords {
		dev = dev[:len(dev)*9/10]
	}
	a := m.newAnnotator(nn.Int8)
	for _, gold := range data.ByLength(dev, parsing.BatchWords) {
		parsed := data.Clone(gold)
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := a.Annotate(parsed, parsing.Options{}); err != nil {
			return err
		}
		a.eachChoice(parsed, func(s, id int, heads, labels []float32) {
			word, answer := &parsed[s].Words[id-1], &gold[s].Words[id-1]
			for i, sharpness := range candidates {
				head, label := a.probabilitiesOf(word, id, heads, labels, sharpness, sharpness)
				if answer.Head != conllu.NoHead {
					headLoss[i] += squaredError(head, word.Head == answer.Head)
				}
				if answer.Deprel != conllu.Gap {
					labelLoss[i] += squaredError(label, word.Deprel == answer.Deprel)
				}
			}
		})
	}
	m.spec.HeadSharpness, m.spec.LabelSharpness = bestSharpness(candidates, headLoss), bestSharpness(candidates, labelLoss)
	return nil
}

func squaredError(probability float32, right bool) float64 {
	if right {
		probability--
	}
	return float64(probability * probability)
}

// bestSharpness returns the candidate of least loss, or 1 if dev had nothing to tell them apart by.
func bestSharpness(candidates []float32, losses []float64) float32 {
	best, least := float32(1), math.Inf(1)
	for i, loss := range losses {
		if loss > 0 && loss < least {
			best, least = candidates[i], loss
		}
	}
	return best
}
