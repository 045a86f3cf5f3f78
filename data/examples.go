package data

import (
	"math/rand/v2"
	"slices"

	"github.com/stemma/stemma/data/conllu"
)

// Variation says how much a treebank's sentences are changed, anew in each epoch.
type Variation struct {
	// Grafts is the share of sentences that have a subtree swapped.
	Grafts float64
	// Substitutes is the share of content words that are replaced.
	Substitutes float64
}

// Examples are what an epoch trains on: each sentence of a treebank, perhaps
// varied, and a fresh sample of model-labelled sentences if there are any.
type Examples struct {
	// Sizes gives each example's number of words, or about that.
	Sizes []int

	treebank    []*conllu.Sentence
	variation   Variation
	grafter     *Grafter
	substituter *Substituter
	// Each of the strata is one example: model-labelled sentences of like length, of which an epoch draws one.
	strata [][]*conllu.Sentence
}

// NewExamples returns examples in which the model-labelled sentences have at most as many words as the treebank.
func NewExamples(treebank, modelLabelled []*conllu.Sentence, variation Variation) *Examples {
	e := &Examples{Sizes: Sizes(treebank), treebank: treebank, variation: variation}
	if variation.Grafts > 0 {
		e.grafter = NewGrafter(treebank)
	}
	if variation.Substitutes > 0 {
		e.substituter = NewSubstituter(treebank)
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
		dst = append(dst, e.DrawOne(example, random))
	}
	return dst
}

// DrawOne returns a sentence for an example.
func (e *Examples) DrawOne(example int, random *rand.Rand) *conllu.Sentence {
	if e.ModelLabelled(example) {
		stratum := e.strata[example-len(e.treebank)]
		return stratum[random.IntN(len(stratum))]
	}
	sentence := e.treebank[example]
	if random.Float64() < e.variation.Grafts {
		sentence = e.grafter.Graft(example, random)
	}
	if e.substituter != nil {
		sentence = e.substituter.Substitute(sentence, e.variation.Substitutes, random)
	}
	return sentence
}
