package server

import (
	"bytes"
	"io"
	"strconv"
	"strings"

	"github.com/stemma/stemma"
	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/internal/textio"
)

// UDPipe's formats of bare words.
const (
	// horizontal has a sentence a line, with spaces between its words.
	horizontal = "horizontal"
	// vertical has a word a line, and a blank line after each sentence.
	vertical = "vertical"

	// innerSpace stands for a space inside a horizontal word.
	innerSpace = "\u00a0"
	// maxSentenceBytes keeps a sentence within what the CoNLL-U reader takes.
	maxSentenceBytes = 1 << 20
)

var writers = map[string]func(*stemma.Sentence, []byte) []byte{
	stemma.CoNLLU: (*stemma.Sentence).Append,
	horizontal:    appendHorizontal,
	vertical:      appendVertical,
}

func appendHorizontal(sentence *stemma.Sentence, dst []byte) []byte {
	for i := range sentence.Words {
		if i > 0 {
			dst = append(dst, ' ')
		}
		dst = append(dst, strings.ReplaceAll(sentence.Words[i].Form, " ", innerSpace)...)
	}
	return append(dst, '\n')
}

func appendVertical(sentence *stemma.Sentence, dst []byte) []byte {
	for i := range sentence.Words {
		dst = append(append(dst, sentence.Words[i].Form...), '\n')
	}
	return append(dst, '\n')
}

// A wordsReader reads horizontal or vertical text as CoNLL-U, a sentence at a time.
type wordsReader struct {
	name, rest  string
	isVertical  bool
	line, count int
	sentence    stemma.Sentence
	pending     bytes.Buffer
}

// newWordsReader goes through the text once, so that a fault is found early and with its own line.
func newWordsReader(in input, isVertical bool) (io.Reader, error) {
	reader := wordsReader{name: in.name, rest: strings.TrimPrefix(in.text, "\ufeff"), isVertical: isVertical}
	for trial := reader; trial.rest != ""; {
		if err := trial.next(); err != nil {
			return nil, err
		}
	}
	return &reader, nil
}

func (r *wordsReader) Read(p []byte) (int, error) {
	for r.pending.Len() < len(p) && r.rest != "" {
		if err := r.next(); err != nil {
			return 0, err
		}
		if len(r.sentence.Words) > 0 {
			r.count++
			r.sentence.Comments = nil // or Text would give the last sentence's
			r.sentence.Comments = []string{"# sent_id = " + strconv.Itoa(r.count), "# text = " + r.sentence.Text()}
			r.pending.Write(r.sentence.Append(r.pending.AvailableBuffer()))
		}
	}
	return r.pending.Read(p)
}

// next reads the words up to the end of a sentence. At a blank line there are none.
func (r *wordsReader) next() error {
	r.sentence.Words = r.sentence.Words[:0]
	for size := 0; r.rest != ""; {
		line := strings.Trim(r.nextLine(), " \t")
		if r.isVertical && line != "" {
			form, _, _ := strings.Cut(line, "\t")
			r.add(form)
		} else {
			for form := range strings.FieldsFuncSeq(line, func(c rune) bool { return c == ' ' || c == '\t' }) {
				r.add(strings.ReplaceAll(form, innerSpace, " "))
			}
		}
		if size += len(line); len(r.sentence.Words) > conllu.MaxWords || size > maxSentenceBytes {
			return textio.Errorf(r.name, r.line, "the sentence is longer than the limit of %d words or %d bytes", conllu.MaxWords, maxSentenceBytes)
		}
		if !r.isVertical || line == "" {
			break
		}
	}
	return nil
}

// add drops the outer spaces that CoNLL-U forbids. It stops one word past the limit, so that a runaway line takes no memory.
func (r *wordsReader) add(form string) {
	if form = strings.Trim(form, " "); form != "" && len(r.sentence.Words) <= conllu.MaxWords {
		r.sentence.Words = append(r.sentence.Words, conllu.NewWord(form))
	}
}

func (r *wordsReader) nextLine() (line string) {
	r.line++
	end := strings.IndexAny(r.rest, "\r\n")
	if end < 0 {
		end = len(r.rest)
	}
	line, r.rest = r.rest[:end], strings.TrimPrefix(strings.TrimPrefix(r.rest[end:], "\r"), "\n")
	return line
}
