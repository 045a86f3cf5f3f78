// Package conllu holds sentences and words, and reads and writes them as CoNLL-U.
package conllu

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
}
