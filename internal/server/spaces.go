package server

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/stemma/stemma"
	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/internal/tokenizer"
)

// spaces follows a text token by token, and records its spacing in MISC as UDPipe does, so that it can be rebuilt.
type spaces struct {
	// rest is the text from the next token on.
	rest string
}

// record takes the text's sentences in order.
func (s *spaces) record(sentence *stemma.Sentence) {
	multiword := sentence.Ranges
	for token := range sentence.Tokens() {
		misc := &sentence.Words[token.First-1].Misc
		if len(multiword) > 0 && multiword[0].First == token.First {
			misc, multiword = &multiword[0].Misc, multiword[1:]
		}
		if before := s.skipSpace(); before != "" {
			*misc = conllu.SetMisc(*misc, "SpacesBefore", escapeSpaces(before))
		}
		if written := s.skipToken(token.Form); written != token.Form {
			*misc = conllu.SetMisc(*misc, "SpacesInToken", escapeSpaces(written))
		}
		switch after := s.skipSpace(); {
		case after == "" && s.rest == "":
			*misc = conllu.SetMisc(*misc, "SpaceAfter", "No")
		case after != "" && after != " ":
			*misc = conllu.SetMisc(*misc, "SpacesAfter", escapeSpaces(after))
		}
	}
}

func (s *spaces) skipSpace() string {
	text := s.rest
	s.rest = strings.TrimLeftFunc(text, tokenizer.IsSpace)
	return text[:len(text)-len(s.rest)]
}

// skipToken returns a token as the text has it: a space in its form stands for any run of them.
func (s *spaces) skipToken(form string) string {
	text := s.rest
	for piece := range strings.SplitSeq(form, " ") {
		s.skipSpace()
		s.rest = strings.TrimPrefix(s.rest, piece)
	}
	return text[:len(text)-len(s.rest)]
}

var spaceEscapes = map[rune]string{' ': `\s`, '\t': `\t`, '\r': `\r`, '\n': `\n`, '|': `\p`, '\\': `\\`}

func escapeSpaces(text string) string {
	var escaped strings.Builder
	for _, c := range text {
		switch short, found := spaceEscapes[c]; {
		case found:
			escaped.WriteString(short)
		case tokenizer.IsSpace(c) && !unicode.Is(unicode.Zs, c):
			fmt.Fprintf(&escaped, `\u%04X`, c) // some readers would end the line here
		default:
			escaped.WriteRune(c)
		}
	}
	return escaped.String()
}
