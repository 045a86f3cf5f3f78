package tokenizer

import (
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/stemma/stemma/data/conllu"
)

// MaxSentenceTokens is where running text is cut if no sentence has ended.
const MaxSentenceTokens = 500

// A Split is the sentences of one passage. Each has one comment, its text.
type Split struct {
	Sentences []*conllu.Sentence
	// Cut says that the passage ran on past MaxSentenceTokens without punctuation to end a sentence.
	Cut bool
}

// Split tokenizes the passages. With offsets, each token's place in the input goes to its MISC.
func (s *Splitter) Split(passages []Passage, offsets bool) []Split {
	s.decide(passages)
	splits := make([]Split, len(passages))
	for i := range passages {
		atoms, decisions := s.passage(i)
		splits[i].Cut = passages[i].Kind == Paragraph && cutRunOns(atoms, decisions)
		b := builder{Splitter: s, passage: &passages[i], offsets: offsets, characters: passages[i].Offset}
		for len(atoms) > 0 {
			end := 1 + slices.IndexFunc(decisions, func(d decision) bool { return d.boundary == sentenceBoundary })
			spaced := end == len(atoms) && !passages[i].RunsOn || end < len(atoms) && atoms[end].spaced
			splits[i].Sentences = append(splits[i].Sentences, b.sentence(atoms[:end], decisions[:end], spaced))
			atoms, decisions = atoms[end:], decisions[end:]
		}
	}
	return splits
}

// cutRunOns ends the sentences that grow too long, and reports whether any stretch had no clear end.
func cutRunOns(atoms []atom, decisions []decision) (found bool) {
	inSentence, sincePunctuation := 0, 0
	for i := range decisions {
		d := &decisions[i]
		if d.boundary == noBoundary {
			continue
		}
		inSentence++
		sincePunctuation++
		found = found || sincePunctuation > MaxSentenceTokens
		if d.boundary == sentenceBoundary && atoms[i].class == symbol {
			sincePunctuation = 0
		}
		if d.boundary == sentenceBoundary || inSentence == MaxSentenceTokens {
			d.boundary, inSentence = sentenceBoundary, 0
		}
	}
	return found
}

// A builder makes the sentences of one passage, in order.
type builder struct {
	*Splitter
	passage *Passage
	offsets bool
	// characters is the offset in the input of byte number counted in the passage.
	counted, characters int
}

func (b *builder) sentence(atoms []atom, decisions []decision, spacedAtEnd bool) *conllu.Sentence {
	const textComment, otherComments = "# text = ", 3
	words := 0
	for _, d := range decisions {
		words += int(min(d.boundary, 1) + min(d.doubt, 1))
	}
	sentence := &conllu.Sentence{File: b.passage.File, Line: b.passage.Line, Words: make([]conllu.Word, 0, words)}
	sentence.Comments = append(make([]string, 0, 1+otherComments), textComment+join(b.passage.Text, atoms))
	first := 0
	for i, d := range decisions {
		if d.boundary != noBoundary {
			b.addToken(sentence, atoms[first:i+1], d, i == len(atoms)-1 && spacedAtEnd || i < len(atoms)-1 && atoms[i+1].spaced)
			first = i + 1
		}
	}
	return sentence
}

func (b *builder) addToken(sentence *conllu.Sentence, atoms []atom, d decision, spaced bool) {
	form := join(b.passage.Text, atoms)
	start, end := int(atoms[0].start), int(atoms[len(atoms)-1].end)
	switch pieces, areTokens := b.expand(form, d); {
	case pieces == nil || areTokens && len(form) != end-start:
		addWord(sentence, form, b.misc(start, end, spaced))
	case areTokens:
		for i, piece := range pieces {
			addWord(sentence, piece, b.misc(start, start+len(piece), spaced && i == len(pieces)-1))
			start += len(piece)
		}
	default:
		first := len(sentence.Words) + 1
		sentence.Ranges = append(sentence.Ranges, conllu.Range{First: first, Last: first + len(pieces) - 1, Form: form, Misc: b.misc(start, end, spaced)})
		for _, piece := range pieces {
			addWord(sentence, piece, conllu.Gap)
		}
	}
}

func addWord(sentence *conllu.Sentence, form, misc string) {
	word := conllu.NewWord(form)
	word.Misc, word.Line = misc, sentence.Line
	sentence.Words = append(sentence.Words, word)
}

func (b *builder) misc(start, end int, spaced bool) string {
	const unspaced = "SpaceAfter=No"
	if !b.offsets {
		if spaced {
			return conllu.Gap
		}
		return unspaced
	}
	misc := make([]byte, 0, 64)
	if !spaced {
		misc = append(misc, unspaced+"|"...)
	}
	misc = strconv.AppendInt(append(misc, "TokenRange="...), b.offset(start), 10)
	return string(strconv.AppendInt(append(misc, ':'), b.offset(end), 10))
}

func (b *builder) offset(at int) int64 {
	b.characters += utf8.RuneCountInString(b.passage.Text[b.counted:at])
	b.counted = at
	return int64(b.characters)
}
