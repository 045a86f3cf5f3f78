package biaffine

import (
	"math"
	"slices"

	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/embed"
	"github.com/stemma/stemma/internal/kernel"
	"github.com/stemma/stemma/internal/parsing"
	"github.com/stemma/stemma/nn"
)

// NewAnnotator returns a parser for one goroutine.
func (m *Model) NewAnnotator(mode nn.Mode) parsing.Annotator { return m.newAnnotator(mode) }

func (m *Model) newAnnotator(mode nn.Mode) *annotator {
	return &annotator{network: m.forward(nn.NewGraph(mode), m.members, embed.Noise{})}
}

type annotator struct {
	*network
	trees         parsing.TreeDecoder
	probabilities []float32
}

func (a *annotator) Annotate(sentences []*conllu.Sentence, options parsing.Options) error {
	a.loadWords(sentences, nil)
	a.tagging.Write(sentences, options.KeepTags)

	scores := a.arcScores.Eval().Data
	for _, sentence := range sentences {
		var square nn.Matrix
		square, scores = cutSquare(scores, len(sentence.Words))
		if err := a.trees.Decode(sentence, square.Data, &a.spec.Labels, options); err != nil {
			return err
		}
	}

	a.loadHeads(sentences)
	labelScores := a.labelScores.Eval()
	for s, sentence := range sentences {
		for i := range sentence.Words {
			if word := &sentence.Words[i]; word.Deprel == conllu.Gap {
				word.Deprel = a.spec.Labels.Others.Item(kernel.ArgMax(labelScores.Row(a.row(s, i+1))))
			}
		}
	}
	if options.Confidence {
		a.writeConfidence(sentences)
	}
	return nil
}

// softmax returns the probabilities of sharpened scores, valid until the next call. The excluded class, if any, gets none.
func (a *annotator) softmax(scores []float32, sharpness float32, excluded int) []float32 {
	a.probabilities = slices.Grow(a.probabilities[:0], len(scores))[:len(scores)]
	kernel.Scale(a.probabilities, scores, sharpness)
	if excluded >= 0 {
		a.probabilities[excluded] = float32(math.Inf(-1))
	}
	kernel.Softmax(a.probabilities, a.probabilities)
	return a.probabilities
}
