package data

import (
	"math/rand/v2"
	"slices"

	"github.com/stemma/stemma/data/conllu"
)

// Examples are what an epoch trains on: each sentence of a treebank, perhaps
// grafted, and a fresh sample of model-labelled sentences if there are any.
type Examples struct {
	// Sizes gives each example's number of words, or about that.
	Sizes []int

	treebank  []*conllu.Sentence
	grafter   *Grafter
	graftRate float64
	// Each of the strata is one example: model-labelled sentences of like length, of which an epoch draws one.
	strata [][]*conllu.Sentence
}

// NewExamples returns examples in which the model-labelled sentences have at most as many words as the treebank.
func NewExamples(treebank, modelLabelled []*conllu.Sentence, graftRate float64) *Examples {
	e := &Examples{Sizes: Sizes(treebank), treebank: treebank, graftRate: graftRate}
	if graftRate > 0 {
		e.grafter = NewGrafter(treebank)
	}
	if len(modelLabelled) > 0 {
		words := CountWords(treebank)
		sorted := slices.SortedStableFunc(slices.Values(modelLabelled), shorterFirst)
		e.strata = slices.Collect(slices.Chunk(sorted, (CountWords(sorted)+words-1)/words))
		for _, stratum := range e.strata {
			e.Sizes = append(e.Sizes, len(stratum[len(stratum)/2].Words))
		}
	}
	return e
}

// ModelLabelled reports whether an example's annotation is a model's.
func (e *Examples) ModelLabelled(example int) bool { return example >= len(e.treebank) }

// Draw appends a sentence for each of the listed examples.
func (e *Examples) Draw(dst []*conllu.Sentence, examples []int, random *rand.Rand) []*conllu.Sentence {
	for _, example := range examples {
		switch {
		case e.ModelLabelled(example):
			stratum := e.strata[example-len(e.treebank)]
			dst = append(dst, stratum[random.IntN(len(stratum))])
		case random.Float64() < e.graftRate:
			dst = append(dst, e.grafter.Graft(example, random))
		default:
			dst = append(dst, e.treebank[example])
		}
	}
	return dst
}
