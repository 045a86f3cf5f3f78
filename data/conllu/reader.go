package conllu

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/stemma/stemma/internal/textio"
)

// These bound the memory of one block. They leave room for ranges and empty nodes,
// and let a sentence somewhat over MaxWords be skipped like any other faulty one.
const (
	maxBlockRows  = 4 * MaxWords
	maxBlockBytes = 16 << 20
)

// An Error is a fault in the input, with its file and line.
type Error = textio.Error

// A Block is the text of one sentence, not yet parsed.
type Block struct {
	// Text is whole lines, each ending in LF, without the blank line.
	Text string
	// File and Line say where Text starts.
	File string
	Line int
	// Rows counts the lines that are not comments.
	Rows int
}

// A Reader streams sentences from CoNLL-U or CoNLL-X text.
type Reader struct {
	lines *textio.Lines
	name  string
	err   error

	// The block being gathered:
	text       []byte
	line, rows int
	hasWord    bool
	// rowsEnd is where its last row ends in text, and lastRow is that row's line.
	rowsEnd, lastRow int
}

// NewReader reads UTF-8, or UTF-16 with a byte-order mark. The name is for messages.
func NewReader(r io.Reader, name string) *Reader {
	return &Reader{lines: textio.NewLines(r, name), name: name}
}

// StartAt gives the first line the given number, for a reader of part of a file. Call it before reading.
func (r *Reader) StartAt(line int) { r.lines.StartAt(line) }

// Read returns the next sentence, or io.EOF. After a fault in one sentence, which is an *Error,
// it goes on with the next. After a fault that ends the reading, further calls fail with an error
// that is no *Error, so a loop that skips faulty sentences cannot miss it.
func (r *Reader) Read() (*Sentence, error) {
	block, err := r.ReadBlock()
	if err != nil {
		return nil, err
	}
	return block.Parse()
}

// ReadBlock returns the text of the next sentence, or io.EOF. It is the serial half of Read,
// and never waits for input past the sentence's blank line. Any error ends the reading.
func (r *Reader) ReadBlock() (Block, error) {
	if r.err != nil {
		return Block{}, r.err
	}
	block, err := r.gather()
	r.err = err
	if fault, ok := errors.AsType[*Error](err); ok {
		r.err = fmt.Errorf("%s (the rest cannot be read)", fault.Error())
	}
	return block, err
}

func (r *Reader) gather() (Block, error) {
	for {
		line, err := r.lines.NextUnchecked()
		if err != nil && (len(r.text) == 0 || !errors.Is(err, io.EOF)) {
			return Block{}, err
		}
		switch {
		case IsBlank(line):
			if len(r.text) > 0 {
				return r.cut(len(r.text)), nil
			}
		case line[0] == '#':
			if err := r.checkColumns(line); err != nil {
				return Block{}, err
			}
			r.add(line)
		case r.hasWord && startsSentence(line):
			// The blank line is missing, as between files joined with cat.
			block := r.cut(r.rowsEnd)
			r.addRow(line)
			return block, nil
		default:
			r.addRow(line)
		}
		if r.rows > maxBlockRows {
			return Block{}, tooManyWords(r.name, r.line)
		}
		if len(r.text) > maxBlockBytes {
			return Block{}, textio.Errorf(r.name, r.line, "the sentence is longer than the limit of %d MiB", maxBlockBytes>>20)
		}
	}
}

func (r *Reader) add(line []byte) {
	if len(r.text) == 0 {
		r.line = r.lines.Number()
	}
	r.text = append(append(r.text, line...), '\n')
}

func (r *Reader) addRow(line []byte) {
	r.add(line)
	r.rows++
	r.rowsEnd, r.lastRow = len(r.text), r.lines.Number()
	r.hasWord = r.hasWord || bytes.HasPrefix(line, []byte("1\t"))
}

// cut returns the text up to end as a block. Comments after it open the next one.
func (r *Reader) cut(end int) Block {
	block := Block{Text: string(r.text[:end]), File: r.name, Line: r.line, Rows: r.rows}
	r.text = r.text[:copy(r.text, r.text[end:])]
	r.line, r.rows, r.hasWord = r.lastRow+1, 0, false
	return block
}

// checkColumns refuses CoNLL-U Plus, whose header changes the meaning of every later row.
func (r *Reader) checkColumns(comment []byte) error {
	rest, ok := bytes.CutPrefix(bytes.TrimLeft(comment, "# "), []byte("global.columns"))
	if !ok {
		return nil
	}
	declared := strings.Trim(string(rest), "= \t")
	if slices.Equal(strings.Fields(declared), columnNames[:]) {
		return nil
	}
	return textio.Errorf(r.name, r.lines.Number(),
		"this is CoNLL-U Plus with the columns %q; only the ten standard columns, in their order, can be read", declared)
}

// IsBlank reports whether a line ends a sentence.
func IsBlank(line []byte) bool {
	for _, b := range line {
		if b != ' ' && b != '\t' {
			return false
		}
	}
	return true
}

// startsSentence reports whether a row has an ID that only the start of a sentence can have.
func startsSentence(row []byte) bool {
	if len(row) < 3 {
		return false
	}
	return row[0] == '1' && (row[1] == '\t' || row[1] == '-') || string(row[:3]) == "0.1"
}

func tooManyWords(file string, line int) *Error {
	return textio.Errorf(file, line, "the sentence has more than the limit of %d words", MaxWords)
}
