// Package conllu holds sentences and words, and reads and writes them as CoNLL-U.
package conllu

import (
	"iter"
	"slices"
	"strings"
)

// MaxWords is the most words that a sentence may have.
const MaxWords = 5000

// Gap is the value of a column that holds no annotation.
const Gap = "_"

// NoHead is the Head of a word whose HEAD column is a gap.
const NoHead = -1

// A Word is a syntactic word: one node of the tree. Its ID is its index in
// Sentence.Words plus one. Empty columns hold Gap.
type Word struct {
	Form, Lemma, UPOS, XPOS, Feats string
	// Head is the ID of the word's head, 0 for the root, or NoHead.
	Head               int
	Deprel, Deps, Misc string
	// Line is the word's line in its file, or 0 if it was not read from one.
	Line int
}

// A Range is a multiword token: the surface form of the words First to Last.
type Range struct {
	First, Last int
	Form        string
	// Middle holds the seven columns from LEMMA to DEPS as written, or "" if all are gaps.
	Middle string
	Misc   string
}

// An EmptyNode is a node of the enhanced graph alone, kept as written.
type EmptyNode struct {
	// After is the ID of the word that it follows, or 0 before the first word.
	After int
	Row   string
}

// A Sentence is one block of a CoNLL-U file.
type Sentence struct {
	// Comments are whole lines, each with its "#".
	Comments   []string
	Words      []Word
	Ranges     []Range
	EmptyNodes []EmptyNode
	// File and Line say where the sentence starts, for messages.
	File string
	Line int
	// Unreadable is the Text of a Block that could not be parsed. If it is set,
	// it is written in place of all the rest.
	Unreadable string
	// Derivation is set by a parser that was asked for a trace. It is never written to CoNLL-U.
	Derivation *Derivation
}

// A Derivation is the moves by which a transition system built a tree. Clones of a sentence share it.
type Derivation struct {
	// System is the name of the transition system.
	System string
	Moves  []Move
}

// A Move is one step of a Derivation.
type Move struct {
	// Action is the number of a transition.Action.
	Action int
	// Label is that of the arc that the move makes, if it makes one.
	Label string
}

// A Token is a piece of the surface text: one word, or a multiword token.
type Token struct {
	Form, Misc string
	// First and Last are the IDs of its words.
	First, Last int
}

// SpaceAfter reports whether a space follows the token in the text.
func (t Token) SpaceAfter() bool {
	value, _ := MiscValue(t.Misc, "SpaceAfter")
	return value != "No"
}

// Tokens yields the surface tokens in order.
func (s *Sentence) Tokens() iter.Seq[Token] {
	return func(yield func(Token) bool) {
		ranges := s.Ranges
		for id := 1; id <= len(s.Words); {
			token := Token{s.Words[id-1].Form, s.Words[id-1].Misc, id, id}
			if len(ranges) > 0 && ranges[0].First == id {
				token = Token{ranges[0].Form, ranges[0].Misc, id, min(max(id, ranges[0].Last), len(s.Words))}
				ranges = ranges[1:]
			}
			if !yield(token) {
				return
			}
			id = token.Last + 1
		}
	}
}

// Heads returns each word's Head. Index 0 is word 1.
func (s *Sentence) Heads() []int {
	heads := make([]int, len(s.Words))
	for i := range s.Words {
		heads[i] = s.Words[i].Head
	}
	return heads
}

// Clone returns a copy that can be changed without changing s.
func (s *Sentence) Clone() *Sentence {
	clone := *s
	clone.Comments, clone.Words = slices.Clone(s.Comments), slices.Clone(s.Words)
	clone.Ranges, clone.EmptyNodes = slices.Clone(s.Ranges), slices.Clone(s.EmptyNodes)
	return &clone
}

// Comment returns the value of the first comment "# key = value", or "" for a bare "# key".
func (s *Sentence) Comment(key string) (string, bool) {
	for _, comment := range s.Comments {
		name, value, _ := strings.Cut(strings.TrimPrefix(comment, "#"), "=")
		if strings.TrimSpace(name) == key {
			return strings.TrimSpace(value), true
		}
	}
	return "", false
}

// Text returns the "# text" comment or, without one, the tokens joined as SpaceAfter says.
func (s *Sentence) Text() string {
	if text, _ := s.Comment("text"); text != "" {
		return text
	}
	var text strings.Builder
	for token := range s.Tokens() {
		text.WriteString(token.Form)
		if token.Last < len(s.Words) && token.SpaceAfter() {
			text.WriteByte(' ')
		}
	}
	return text.String()
}
