package tokenizer

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/embed"
)

// A goldToken is a token of a treebank, placed in its paragraph's text.
type goldToken struct {
	start, end   int
	words        []conllu.Word
	endsSentence bool
}

// A goldParagraph is running text, rebuilt from a treebank's sentences.
type goldParagraph struct {
	text   string
	tokens []goldToken
}

// HasText reports whether a treebank says anything of its raw text, without which no tokenizer can be learned.
func HasText(sentences []*conllu.Sentence) bool {
	for _, sentence := range sentences {
		if _, ok := sentence.Comment("text"); ok || startsParagraph(sentence) {
			return true
		}
		for token := range sentence.Tokens() {
			if !token.SpaceAfter() {
				return true
			}
		}
	}
	return false
}

func startsParagraph(sentence *conllu.Sentence) bool {
	for _, comment := range sentence.Comments {
		if name := strings.TrimLeft(comment, "# "); strings.HasPrefix(name, "newpar") || strings.HasPrefix(name, "newdoc") {
			return true
		}
	}
	return false
}

func goldParagraphs(sentences []*conllu.Sentence) []goldParagraph {
	var paragraphs []goldParagraph
	var text []byte
	var tokens []goldToken
	for i, sentence := range sentences {
		written, _ := sentence.Comment("text")
		for token := range sentence.Tokens() {
			tokens = append(tokens, goldToken{len(text), len(text) + len(token.Form), sentence.Words[token.First-1 : token.Last], token.Last == len(sentence.Words)})
			text = append(text, token.Form...)
			// The text comment knows the spacing for as long as it agrees with the tokens.
			rest, agrees := strings.CutPrefix(written, token.Form)
			written = strings.TrimLeftFunc(rest, IsSpace)
			if !agrees {
				written = ""
			}
			if written != "" && len(written) < len(rest) || written == "" && token.SpaceAfter() {
				text = append(text, ' ')
			}
		}
		if i == len(sentences)-1 || startsParagraph(sentences[i+1]) || sentences[i+1].File != sentence.File {
			paragraphs = append(paragraphs, goldParagraph{string(text), tokens})
			text, tokens = text[:0], nil
		}
	}
	return paragraphs
}

// unspacedShare is the share of a script's tokens that must end inside a run of letters for it to count as written without spaces.
const unspacedShare = 0.1

// unspacedScripts returns the names of the scripts whose words the treebank does not set apart.
func unspacedScripts(paragraphs []goldParagraph) data.Counts {
	ends, inside := map[rune]int{}, map[rune]int{}
	for _, p := range paragraphs {
		for _, token := range p.tokens {
			last, _ := utf8.DecodeLastRuneInString(strings.TrimRightFunc(p.text[:token.end], unicode.IsMark))
			next, _ := utf8.DecodeRuneInString(p.text[token.end:])
			if ends[last]++; unicode.IsLetter(next) {
				inside[last]++
			}
		}
	}
	scripts := data.Counts{}
	for name, table := range unicode.Scripts {
		all, cut := 0, 0
		for r, count := range ends {
			if unicode.IsLetter(r) && unicode.Is(table, r) {
				all, cut = all+count, cut+inside[r]
			}
		}
		// Chinese and Japanese text has Latin words in it, which touch their neighbours but are whole.
		if float64(cut) > unspacedShare*float64(all) && name != "Latin" && name != "Common" {
			scripts[name] = cut
		}
	}
	return scripts
}

// A boundary says what ends with an atom.
type boundary = int32

const (
	noBoundary boundary = iota
	tokenBoundary
	sentenceBoundary
	boundaries
)

// A lesson is a paragraph with the right answer for each atom.
type lesson struct {
	text       string
	atoms      []atom
	boundaries []boundary
	// splits holds the tokens that fall into pieces, by their last atom.
	splits map[int]split
	// words holds the last word that ends in each atom, or nil.
	words []*conllu.Word
}

// A split is a token's key, whole and with breaks between its pieces.
type split struct{ key, expanded string }

func (z atomizer) lesson(p goldParagraph) lesson {
	l := lesson{text: p.text, atoms: z.appendAtoms(nil, p.text), splits: map[int]split{}}
	l.boundaries, l.words = make([]boundary, len(l.atoms)), make([]*conllu.Word, len(l.atoms))
	last, first := 0, 0 // the atom that the token ends in, and the first token not yet ended by one
	for t, token := range p.tokens {
		for last < len(l.atoms)-1 && int(l.atoms[last+1].start) < token.end {
			last++
		}
		if len(l.atoms) == 0 || int(l.atoms[last].end) > token.end {
			continue
		}
		l.boundaries[last], l.words[last] = tokenBoundary, &token.words[len(token.words)-1]
		if token.endsSentence {
			l.boundaries[last] = sentenceBoundary
		}
		if form := p.text[p.tokens[first].start:token.end]; (first < t || len(token.words) > 1) && len(form) <= maxExpandedBytes {
			l.splits[last] = split{embed.Key(form), expandedKey(p.text, p.tokens[first:t+1])}
		}
		first = t + 1
	}
	return l
}

func expandedKey(text string, tokens []goldToken) string {
	var pieces []string
	if len(tokens) > 1 {
		for _, token := range tokens {
			pieces = append(pieces, embed.Key(text[token.start:token.end]))
		}
		return strings.Join(pieces, tokenBreak)
	}
	for _, word := range tokens[0].words {
		pieces = append(pieces, embed.Key(word.Form))
	}
	return strings.Join(pieces, wordBreak)
}
