package conllu

import (
	"slices"

	"github.com/stemma/stemma/tree"
)

// NewWord returns a word with a form and no annotation.
func NewWord(form string) Word {
	return Word{Form: form, Lemma: Gap, UPOS: Gap, XPOS: Gap, Feats: Gap, Head: NoHead, Deprel: Gap, Deps: Gap, Misc: Gap}
}

// Word returns the word with an ID, counted from 1, or nil if there is none.
func (s *Sentence) Word(id int) *Word {
	if id < 1 || id > len(s.Words) {
		return nil
	}
	return &s.Words[id-1]
}

// Root returns the ID of the word whose head is 0, or 0 if there is none.
func (s *Sentence) Root() int {
	return 1 + slices.IndexFunc(s.Words, func(word Word) bool { return word.Head == 0 })
}

// Children returns the IDs of a word's dependents, in order.
func (s *Sentence) Children(id int) []int {
	var children []int
	for i := range s.Words {
		if s.Words[i].Head == id {
			children = append(children, i+1)
		}
	}
	return children
}

// Subtree returns the IDs of a word and all its descendants, in order. It is nil unless the word is in a whole tree.
func (s *Sentence) Subtree(id int) []int {
	if heads := s.Heads(); s.Word(id) != nil && tree.Check(heads) == nil {
		return tree.Subtree(heads, id)
	}
	return nil
}

// Path returns the IDs on the shortest dependency path between two words, both included.
// It is nil unless both are in a whole tree.
func (s *Sentence) Path(from, to int) []int {
	if heads := s.Heads(); s.Word(from) != nil && s.Word(to) != nil && tree.Check(heads) == nil {
		return tree.Path(heads, from, to)
	}
	return nil
}
