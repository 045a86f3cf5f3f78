package data

import (
	"math/rand/v2"
	"slices"

	"github.com/stemma/stemma/data/conllu"
)

// A Substituter makes new training sentences by putting other content words of the same kind in a
// sentence's places (Vania and others 2019). The tree stays, so a parser learns to read it off the inflections.
type Substituter struct {
	words map[wordKind][]*conllu.Word
}

type wordKind struct{ upos, xpos, feats, deprel string }

// kindOf asks for the same relation too where no features say in which places a word can stand.
func kindOf(word *conllu.Word) wordKind {
	kind := wordKind{upos: word.UPOS, xpos: word.XPOS, feats: word.Feats}
	if word.Feats == conllu.Gap {
		kind.deprel = word.Deprel
	}
	return kind
}

// NewSubstituter indexes the content words of the sentences.
func NewSubstituter(sentences []*conllu.Sentence) *Substituter {
	s := &Substituter{map[wordKind][]*conllu.Word{}}
	for _, sentence := range sentences {
		for i := range sentence.Words {
			if word := &sentence.Words[i]; isContent(word, 1) {
				s.words[kindOf(word)] = append(s.words[kindOf(word)], word)
			}
		}
	}
	return s
}

// Substitute returns a copy of a sentence in which each content word has been replaced with the given probability.
func (s *Substituter) Substitute(sentence *conllu.Sentence, rate float64, random *rand.Rand) *conllu.Sentence {
	words := slices.Clone(sentence.Words)
	for i := range words {
		if others := s.words[kindOf(&words[i])]; len(others) > 0 && random.Float64() < rate {
			other := others[random.IntN(len(others))]
			words[i].Form, words[i].Lemma = other.Form, other.Lemma
		}
	}
	return &conllu.Sentence{Words: words}
}
