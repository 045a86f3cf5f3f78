// Package embed turns words into vectors, and sentences into BiLSTM states.
package embed

import (
	"github.com/stemma/stemma/checkpoints"
	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/data/conllu"
)

// Dimensions are the sizes of an encoder.
type Dimensions struct {
	// Word and Spelling are the widths of the two halves of a word's vector.
	Word     int `msgpack:"word"`
	Spelling int `msgpack:"spelling"`
	// Characters is the number of units in each direction of the character BiLSTM, or 0 for none.
	Characters int `msgpack:"characters"`
	// Features is the width of the vector for what the caller knows of each word, or 0 for none.
	Features int `msgpack:"features"`
	// Hidden is the number of units in each direction of each of the Layers.
	Hidden int `msgpack:"hidden"`
	Layers int `msgpack:"layers"`
}

// MaxWidth bounds every width that a model file may claim.
const MaxWidth = 2048

func (d Dimensions) valid() bool {
	return min(d.Word, d.Spelling, d.Hidden, d.Layers) > 0 && min(d.Characters, d.Features) >= 0 &&
		max(d.Word, d.Spelling, d.Characters, d.Features, d.Hidden) <= MaxWidth && d.Layers <= 16
}

// A Spec is all of an encoder but its weights.
type Spec struct {
	Dimensions Dimensions      `msgpack:"dimensions"`
	Words      data.Vocabulary `msgpack:"words"`
	Affixes    data.Vocabulary `msgpack:"affixes"`
	Characters data.Vocabulary `msgpack:"characters"`
	// Features names the rows of the feature table. The caller fills it.
	Features data.Vocabulary `msgpack:"features"`

	// counts says how often training sees each of the Words.
	counts []int
}

// Sizes lists the encoder's main sizes for users.
func (s *Spec) Sizes() []checkpoints.Size {
	return []checkpoints.Size{
		{Name: "words", Value: s.Words.Len()},
		{Name: "affixes", Value: s.Affixes.Len()},
		{Name: "BiLSTM layers", Value: s.Dimensions.Layers},
		{Name: "BiLSTM units", Value: s.Dimensions.Hidden},
	}
}

// maxItems bounds each vocabulary, and with it the memory that a huge treebank takes.
const maxItems = 100_000

// CountForms counts the forms of the sentences' words.
func CountForms(sentences []*conllu.Sentence) data.Counts {
	forms := data.Counts{}
	for _, sentence := range sentences {
		for i := range sentence.Words {
			forms[sentence.Words[i].Form]++
		}
	}
	return forms
}

// Extend adds the words and characters seen twice or more, and the affixes of two or more forms.
func (s *Spec) Extend(forms data.Counts) {
	composed, words, affixes, characters := data.Counts{}, data.Counts{}, data.Counts{}, data.Counts{}
	for form, count := range forms {
		composed[canonical(form)] += count
	}
	var buffer []byte
	for form, count := range composed {
		key := Key(form)
		words[key] += count
		buffer = eachAffix(buffer, form, key, func(affix []byte) { affixes[string(affix)]++ })
		if s.Dimensions.Characters > 0 {
			eachCharacter(form, func(character []byte) { characters[string(character)] += count })
		}
	}
	known := s.Words.Len()
	s.Words.Extend(words, 2, maxItems)
	s.Affixes.Extend(affixes, 2, maxItems)
	s.Characters.Extend(characters, 2, maxItems)
	s.counts = make([]int, s.Words.Len())
	for id, word := range s.Words.Items() {
		if s.counts[id] = words[word]; id < known {
			s.counts[id] += 2 // an earlier model saw it at least twice
		}
	}
}

// count returns how often training sees a word. A spec from a file has no counts, and then all words are common.
func (s *Spec) count(id int32) int {
	if int(id) < len(s.counts) {
		return s.counts[id]
	}
	return maxItems
}
