package tokenizer

import (
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"github.com/stemma/stemma/internal/textio"
)

// A Kind says what a passage is known to be.
type Kind int

const (
	// Paragraph is running text, which a blank line ends.
	Paragraph Kind = iota
	// Line is one sentence, which a line break ends.
	Line
	// Tokens is a Line whose words are separated by spaces.
	Tokens
)

// A Passage is text that can be tokenized on its own: a line, a paragraph, or some whole sentences of a long one.
type Passage struct {
	Text string
	Kind Kind
	File string
	Line int
	// Offset is the number of characters before it in its input.
	Offset int
	// Continues says that its paragraph began in an earlier passage, and RunsOn that the next one follows without a space.
	Continues, RunsOn bool
}

const (
	// passageBytes is where a long paragraph is cut.
	passageBytes = 16 << 10
	// MaxLineBytes bounds a line that is one sentence.
	MaxLineBytes = 1 << 20
)

// A Reader streams text as passages. Where it cuts depends on the text alone, never on how the bytes arrive.
type Reader struct {
	source io.Reader
	// splitter returns the tokenizer that finds where a long paragraph can be cut.
	splitter func() *Splitter
	// next describes the passage that starts the buffer.
	next   Passage
	buffer []byte
	// spare is the buffer's whole array.
	spare []byte
	// read counts the bytes that the source has given.
	read  int64
	ended bool

	// scanned is how much of the buffer is known not to end the passage.
	scanned     int
	hasText     bool
	lineHasText bool
	followsCR   bool
}

// NewReader returns a reader of decoded text, whose first passage is to be like first: of that kind, file and line.
// With no splitter, a long paragraph is cut anywhere, which does for finding where paragraphs start.
func NewReader(source io.Reader, first Passage, splitter func() *Splitter) *Reader {
	return &Reader{source: source, splitter: splitter, next: first}
}

// Next returns a passage as soon as it has ended, or io.EOF. A passage that is not
// UTF-8 comes together with an error, and then reading can go on.
func (r *Reader) Next() (Passage, error) {
	for {
		limit := passageBytes
		if r.next.Kind != Paragraph {
			limit = MaxLineBytes
		}
		switch {
		case r.scan(limit):
			return r.take(r.scanned, false)
		case r.scanned >= limit && r.next.Kind != Paragraph:
			return Passage{}, textio.Errorf(r.next.File, r.next.Line, "the line is longer than %d bytes, the limit for one sentence", limit)
		case r.scanned >= limit && r.splitter == nil:
			return r.take(r.scanned, true)
		case r.scanned >= limit:
			return r.take(r.splitter().lastStart(string(r.buffer[:r.scanned])), true)
		case r.ended && r.hasText:
			return r.take(r.scanned, false)
		case r.ended:
			return Passage{}, io.EOF
		}
		if err := r.fill(); err != nil {
			return Passage{}, err
		}
	}
}

// End returns the number of bytes up to the end of the passage last returned.
func (r *Reader) End() int64 { return r.read - int64(len(r.buffer)) }

func (r *Reader) fill() error {
	if len(r.buffer) == cap(r.buffer) {
		if len(r.buffer) >= len(r.spare)/2 {
			r.spare = make([]byte, max(512, 4*len(r.buffer)))
		}
		r.buffer = r.spare[:copy(r.spare, r.buffer)]
	}
	n, err := r.source.Read(r.buffer[len(r.buffer):cap(r.buffer)])
	r.buffer = r.buffer[:len(r.buffer)+n]
	r.read += int64(n)
	if r.ended = errors.Is(err, io.EOF); r.ended || err == nil {
		return nil
	}
	return textio.ReadFailure(r.next.File, r.next.Line+countLines(r.buffer), err)
}

// scan reads on through the buffer, dropping the space before a passage, and reports whether the passage has ended.
func (r *Reader) scan(limit int) bool {
	for r.scanned < min(len(r.buffer), limit) {
		c, width := rune(r.buffer[r.scanned]), 1
		if c >= utf8.RuneSelf {
			if !utf8.FullRune(r.buffer[r.scanned:]) && !r.ended {
				return false
			}
			c, width = utf8.DecodeRune(r.buffer[r.scanned:])
		}
		breaks := c == '\r' || c == '\n' && !r.followsCR
		r.followsCR = c == '\r'
		r.scanned += width
		if !IsSpace(c) {
			r.hasText, r.lineHasText = true, true
			continue
		}
		ends := breaks && (r.next.Kind != Paragraph || !r.lineHasText)
		r.lineHasText = r.lineHasText && !breaks
		switch {
		case r.hasText && ends:
			return true
		case !r.hasText:
			r.buffer, r.scanned = r.buffer[r.scanned:], 0
			r.next.Offset++
			r.next.Continues = r.next.Continues && !ends
			if breaks {
				r.next.Line++
			}
		}
	}
	return false
}

func countLines(text []byte) int {
	return bytes.Count(text, []byte("\n")) + bytes.Count(text, []byte("\r")) - bytes.Count(text, []byte("\r\n"))
}

// take returns the first bytes of the buffer as a passage.
func (r *Reader) take(length int, continues bool) (Passage, error) {
	text, passage := r.buffer[:length], r.next
	last, _ := utf8.DecodeLastRune(text)
	passage.Text, passage.RunsOn = string(text), continues && !IsSpace(last)
	r.next.Offset += utf8.RuneCount(text)
	r.next.Line += countLines(text)
	r.next.Continues = continues
	r.buffer, r.scanned, r.hasText, r.followsCR = r.buffer[length:], 0, false, last == '\r'
	if continues {
		r.lineHasText = len(bytes.TrimFunc(text[bytes.LastIndexAny(text, "\r\n")+1:], IsSpace)) > 0
	}
	return passage, checkEncoding(text, &passage)
}

func checkEncoding(text []byte, passage *Passage) error {
	if utf8.Valid(text) {
		return nil
	}
	for at := 0; ; {
		c, width := utf8.DecodeRune(text[at:])
		if c == utf8.RuneError && width == 1 {
			return textio.Errorf(passage.File, passage.Line+countLines(text[:at]), "invalid UTF-8 (byte 0x%02X); save the file as UTF-8", text[at])
		}
		at += width
	}
}

// lastStart returns where to cut the first part of a long paragraph: at the
// last sentence start that has some text after it, or failing that at the last token's.
func (s *Splitter) lastStart(text string) int {
	var atoms []atom
	var decisions []decision
	for _, length := range []int{1 << 10, len(text)} {
		from := len(text) - length
		s.decide([]Passage{{Text: text[from:]}})
		atoms, decisions = s.passage(0)
		for i := len(atoms) - contextAtoms; i >= contextAtoms; i-- {
			if decisions[i-1].boundary == sentenceBoundary {
				return from + int(atoms[i].start)
			}
		}
	}
	for i := len(atoms) - 2; i >= 0; i-- {
		if decisions[i].boundary != noBoundary {
			return int(atoms[i+1].start)
		}
	}
	return len(text)
}
