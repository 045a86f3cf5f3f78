package tagger

import (
	"math"
	"strings"

	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/nn"
)

const (
	// maxFeatures bounds the single features, such as Case=Nom, that are learned beside whole FEATS values.
	maxFeatures = 300
	// With more words than this to each whole value, those are learned well enough alone.
	wordsPerValue = 60
	featureWeight = 0.6
)

// extendFeatures adds the single features of the FEATS values, if those are rare among so many words.
func (s *Spec) extendFeatures(words int) {
	if words > wordsPerValue*s.Feats.Len() {
		return
	}
	counts := data.Counts{}
	for _, value := range s.Feats.Items() {
		for feature := range strings.SplitSeq(value, "|") {
			counts[feature]++
		}
	}
	delete(counts, conllu.Gap)
	// A feature of only one value teaches nothing that the value does not.
	s.Features.Extend(counts, 2, maxFeatures)
}

// featureLoss asks of each word whether it has each single feature. Only training does so: most whole
// values are rare in a rich morphology, and this teaches the encoder what they have in common.
func (s *Spec) featureLoss(values *[]int32) nn.Objective {
	featuresOf := make([][]int32, s.Feats.Len())
	for i, value := range s.Feats.Items() {
		for feature := range strings.SplitSeq(value, "|") {
			if id := s.Features.ID(feature); id != data.Unknown {
				featuresOf[i] = append(featuresOf[i], id)
			}
		}
	}
	return func(scores, gradient nn.Matrix) (loss float32) {
		for i, value := range *values {
			if value == data.Unknown {
				continue
			}
			row, dRow, odds := scores.Row(i), gradient.Row(i), 1.0
			for j, score := range row {
				e := math.Exp(-min(math.Abs(float64(score)), 30))
				loss, odds = loss+max(score, 0), odds*(1+e)
				if dRow[j] = float32(e / (1 + e)); score > 0 {
					dRow[j] = 1 - dRow[j]
				}
			}
			loss += float32(math.Log(odds))
			for _, feature := range featuresOf[value] {
				loss -= row[feature]
				dRow[feature]--
			}
		}
		return loss
	}
}
