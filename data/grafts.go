package data

import (
	"math/rand/v2"

	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/tree"
)

// A Grafter makes new training sentences by swapping a subtree for another
// that has the same relation and tags (Dehouck and Gómez-Rodríguez 2020).
type Grafter struct {
	sentences []*conllu.Sentence
	// sites lists each sentence's subtrees, and scions the same subtrees by what they can stand in for.
	sites  [][]subtree
	scions map[role][]subtree
}

// A subtree is the words first to last of a sentence, which all descend from top.
type subtree struct{ sentence, top, first, last int32 }

type role struct{ deprel, upos, feats string }

func roleOf(word *conllu.Word) role { return role{word.Deprel, word.UPOS, word.Feats} }

// maxScionWords keeps a grafted sentence near its own length.
const maxScionWords = 12

// NewGrafter indexes the unbroken subtrees of the sentences that are whole trees.
func NewGrafter(sentences []*conllu.Sentence) *Grafter {
	g := &Grafter{sentences, make([][]subtree, len(sentences)), map[role][]subtree{}}
	for s, sentence := range sentences {
		heads := sentence.Heads()
		if tree.Check(heads) != nil {
			continue
		}
		spans, sizes := make([]subtree, len(heads)), make([]int32, len(heads))
		for id := int32(1); id <= int32(len(heads)); id++ {
			// An ancestor further up than this has too many words anyway.
			for top, depth := int(id), 0; top != 0 && depth <= maxScionWords; top, depth = heads[top-1], depth+1 {
				if sizes[top-1]++; sizes[top-1] == 1 {
					spans[top-1] = subtree{int32(s), int32(top), id, id}
				}
				spans[top-1].last = id
			}
		}
		for i, span := range spans {
			if word := &sentence.Words[i]; sizes[i] == span.last-span.first+1 && sizes[i] <= maxScionWords && word.Head != 0 && isContent(word, sizes[i]) {
				g.sites[s] = append(g.sites[s], span)
				g.scions[roleOf(word)] = append(g.scions[roleOf(word)], span)
			}
		}
	}
	return g
}

// isContent rules out the function words, which are rarely interchangeable.
func isContent(word *conllu.Word, size int32) bool {
	switch word.UPOS {
	case "NOUN", "PROPN", "VERB", "ADJ", "NUM":
		return word.Deprel != conllu.Gap
	}
	return size > 1 && word.Deprel != conllu.Gap
}

// Graft returns sentence number s with one subtree swapped, or as it is if it has none to swap.
func (g *Grafter) Graft(s int, random *rand.Rand) *conllu.Sentence {
	stock := g.sentences[s]
	if len(g.sites[s]) == 0 {
		return stock
	}
	site := g.sites[s][random.IntN(len(g.sites[s]))]
	candidates := g.scions[roleOf(stock.Word(int(site.top)))]
	scion := candidates[random.IntN(len(candidates))]
	shift, growth := int(site.first-scion.first), int(scion.last-scion.first-site.last+site.first)

	words := make([]conllu.Word, 0, len(stock.Words)+growth)
	renumber := func(word conllu.Word) conllu.Word {
		if word.Head > int(site.last) {
			word.Head += growth
		}
		return word
	}
	for _, word := range stock.Words[:site.first-1] {
		words = append(words, renumber(word))
	}
	for _, word := range g.sentences[scion.sentence].Words[scion.first-1 : scion.last] {
		word.Head += shift
		words = append(words, word)
	}
	words[int(scion.top)+shift-1].Head = renumber(*stock.Word(int(site.top))).Head
	for _, word := range stock.Words[site.last:] {
		words = append(words, renumber(word))
	}
	return &conllu.Sentence{Words: words}
}
