package eval

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/internal/textio"
	"github.com/stemma/stemma/tree"
)

type sideName string

const (
	goldSide   sideName = "gold"
	systemSide sideName = "system"
)

// These stand where the index of a word is expected.
const (
	none = -1
	root = -2
)

// A span is a stretch of a passage's text.
type span struct{ start, end int }

type token struct {
	span
	form string
	line int
}

type sentence struct {
	span
	first, afterLast int // indexes of its words
}

type word struct {
	*conllu.Word
	span        // of its token
	inMultiword bool
	relation    *relation
	// head is a word of the same side, and partner the aligned word of the other side.
	head, partner int
	// The function words that depend on this one form a list, from left to right.
	firstFunctionWord, nextFunctionWord int
	depth                               int
	nonProjective                       bool
	// skipped leaves the word out of all that judges arcs.
	skipped bool
}

// A side holds the current passage of the gold standard or of the system's output.
// A passage is a run of whole sentences that has the same text on both sides.
type side struct {
	name      sideName
	read      func() (*conllu.Sentence, error)
	relations relations
	ended     bool
	// file and lastLine are those of the last word read.
	file     string
	lastLine int

	// text is the tokens joined, without spaces and with accents decomposed.
	text      []byte
	sentences []sentence
	tokens    []token
	words     []word
}

func (s *side) clear() {
	s.text, s.sentences, s.tokens, s.words = s.text[:0], s.sentences[:0], s.tokens[:0], s.words[:0]
}

func (s *side) fileName() string { return cmp.Or(s.file, string(s.name)) }

// readSentence adds the next sentence to the passage, or sets ended.
func (s *side) readSentence() error {
	next, err := s.read()
	if errors.Is(err, io.EOF) {
		s.ended = true
		return nil
	} else if err != nil {
		return err
	}
	s.file = next.File
	if len(next.Words) == 0 {
		return textio.Errorf(s.fileName(), next.Line, "the sentence has no words")
	}
	s.lastLine = next.Words[len(next.Words)-1].Line
	start, first := len(s.text), len(s.words)
	if err := s.addTokens(next); err != nil {
		return err
	}
	s.sentences = append(s.sentences, sentence{span{start, len(s.text)}, first, len(s.words)})
	return s.addArcs(next, first)
}

func (s *side) addTokens(from *conllu.Sentence) error {
	ranges := from.Ranges
	for surface := range from.Tokens() {
		line, start := from.Words[surface.First-1].Line, len(s.text)
		isRange := len(ranges) > 0 && ranges[0].First == surface.First
		if isRange {
			ranges, line = ranges[1:], max(line-1, 0)
		}
		s.text = append(s.text, decomposed(withoutSpaces(surface.Form))...)
		if len(s.text) == start {
			return textio.Errorf(s.fileName(), line, "FORM holds nothing but spaces")
		}
		place := span{start, len(s.text)}
		s.tokens = append(s.tokens, token{place, surface.Form, line})
		for i := surface.First - 1; i < surface.Last; i++ {
			s.words = append(s.words, word{
				Word: &from.Words[i], span: place, inMultiword: isRange, relation: s.relations.find(from.Words[i].Deprel),
				head: none, partner: none, firstFunctionWord: none,
			})
		}
	}
	return nil
}

func (s *side) addArcs(from *conllu.Sentence, first int) error {
	words, heads := s.words[first:], from.Heads()
	hasRoot := false
	for i, head := range heads {
		switch {
		case head > 0:
			words[i].head = first + head - 1
		case head == 0:
			words[i].head = root
			if hasRoot { // package tree allows one root, and gives a gap the same depth
				heads[i] = tree.Gap
			}
			hasRoot = true
		}
	}
	if fault, ok := errors.AsType[*tree.Error](tree.CheckPartial(heads)); ok {
		return textio.Errorf(s.fileName(), words[fault.Words[0]-1].Line, "%v", fault)
	}
	depths, nonProjective := tree.Depths(heads), tree.NonProjective(heads)
	for i := range words {
		words[i].depth, words[i].nonProjective = depths[i], nonProjective[i]
	}
	return nil
}

// linkFunctionWords must follow the marking of skipped words.
func (s *side) linkFunctionWords() {
	for i := len(s.words) - 1; i >= 0; i-- {
		if w := &s.words[i]; w.relation.functional && w.head >= 0 && !w.skipped {
			head := &s.words[w.head]
			w.nextFunctionWord, head.firstFunctionWord = head.firstFunctionWord, i
		}
	}
}

// excerpt returns the line of the token at an offset in the text, and a few tokens from there on.
func (s *side) excerpt(offset int) (line int, text string) {
	at := slices.IndexFunc(s.tokens, func(t token) bool { return t.end > offset })
	if at < 0 {
		return s.lastLine, "the end of the file"
	}
	var forms []string
	for _, t := range s.tokens[at:min(at+4, len(s.tokens))] {
		forms = append(forms, t.form)
	}
	return s.tokens[at].line, textio.Quote(strings.Join(forms, " "))
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func withoutSpaces(form string) string {
	if isASCII(form) {
		return strings.ReplaceAll(form, " ", "")
	}
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Zs, r) {
			return -1
		}
		return r
	}, form)
}

// decomposed is the form in which texts are compared. Unlike the composed one,
// it does not change with the places at which the text is cut into tokens.
func decomposed(text string) string {
	if isASCII(text) {
		return text
	}
	return norm.NFD.String(text)
}
