// Package tagger predicts UPOS, XPOS, FEATS and lemmas from an encoder's states.
package tagger

import (
	"fmt"

	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/data/conllu"
)

// maxClasses bounds the values of each column that a model learns, and so the time that a word takes.
const maxClasses = 3000

// A Spec lists the values of each column. A column without values is not predicted.
type Spec struct {
	UPOS  data.Vocabulary `msgpack:"upos"`
	XPOS  data.Vocabulary `msgpack:"xpos"`
	Feats data.Vocabulary `msgpack:"feats"`
	// Features are the single features within the values of Feats.
	Features data.Vocabulary `msgpack:"features"`
	Lemmas   LemmaSpec       `msgpack:"lemmas"`
}

// A column is one of the three that are predicted as a whole.
type column struct {
	name   string
	values *data.Vocabulary
	field  func(*conllu.Word) *string
}

const featsName = "FEATS"

func (s *Spec) columns() []column {
	return []column{
		{"UPOS", &s.UPOS, func(w *conllu.Word) *string { return &w.UPOS }},
		{"XPOS", &s.XPOS, func(w *conllu.Word) *string { return &w.XPOS }},
		{featsName, &s.Feats, func(w *conllu.Word) *string { return &w.Feats }},
	}
}

// given reports whether the word has an answer in the column. On a word with a UPOS, empty FEATS is one.
func (c column) given(word *conllu.Word) bool {
	return *c.field(word) != conllu.Gap || c.name == featsName && word.UPOS != conllu.Gap
}

// Extend adds the values in the sentences, and returns a note on each column that has too many.
func (s *Spec) Extend(sentences []*conllu.Sentence) (notes []string) {
	// In fine-tuning, the loss of a whole new layer would pull the encoder away from what it knows.
	learnsFeatures := s.Feats.Len() == 0 || s.Features.Len() > 0
	for _, c := range s.columns() {
		counts := data.Counts{}
		for _, sentence := range sentences {
			for i := range sentence.Words {
				if word := &sentence.Words[i]; c.given(word) {
					counts[*c.field(word)]++
				}
			}
		}
		if len(counts) == 1 && counts[conllu.Gap] > 0 && c.values.Len() == 0 {
			continue
		}
		if leftOut := c.values.Extend(counts, 1, maxClasses); leftOut > 0 {
			notes = append(notes, fmt.Sprintf("%s has %d different values: the model learns the %d most frequent, and never predicts the others",
				c.name, maxClasses+leftOut, maxClasses))
		}
	}
	if learnsFeatures {
		s.extendFeatures(data.CountWords(sentences))
	}
	s.Lemmas.extend(sentences)
	return notes
}

// Columns returns the names of the columns that are predicted.
func (s *Spec) Columns() []string {
	var names []string
	if s.Lemmas.Scripts.Len() > 0 {
		names = append(names, "LEMMA")
	}
	for _, c := range s.columns() {
		if c.values.Len() > 0 {
			names = append(names, c.name)
		}
	}
	return names
}
