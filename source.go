package stemma

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/internal/textio"
	"github.com/stemma/stemma/internal/tokenizer"
)

// The formats of a Source.
const (
	// CoNLLU is CoNLL-U or CoNLL-X, whose words and sentences are taken as given.
	CoNLLU = "conllu"
	// Text is raw text. A blank line ends a paragraph; a single line break is only a wrap.
	Text = "text"
	// Lines has one sentence a line.
	Lines = "lines"
	// Tokens has one sentence a line, with spaces between its words.
	Tokens = "tokens"
	// JSONLines has one document a line: an object with "text" and perhaps "id".
	JSONLines = "jsonl"
)

// A Source is a stream of input: UTF-8, or what its byte-order mark says.
type Source struct {
	Reader io.Reader
	// Name stands in messages.
	Name string
	// Format is one of the formats. If it is empty, the name and then the content decide.
	Format string
	// FirstLine is the number of the first line, for a source that is part of a file. 0 means 1.
	// Past the first line the source is UTF-8, whatever its first bytes look like.
	FirstLine int
	// IDs numbers the sentences of raw text. Sources that share one get different IDs; nil counts from 1.
	IDs *Numbering
	// Skip, if set, is told of each sentence or record that cannot be parsed, and the stream goes on.
	// A CoNLL-U sentence is then passed on unchanged, as the Unreadable text of a Sentence.
	Skip func(fault error)
	// Warn, if set, is told of each place where the result may surprise.
	Warn func(kind Warning, place error)
}

// A Numbering gives out sentence IDs: the prefix and a count.
type Numbering struct {
	Prefix string
	Count  int
}

// A Warning is a kind of surprise.
type Warning int

const (
	// SentenceCut says that raw text ran on without a sentence end, and was cut.
	SentenceCut Warning = iota
	// EnhancedGraphKept says that a sentence with empty nodes has kept its DEPS, which may disagree with its new arcs.
	EnhancedGraphKept
)

// A unit is a piece of input that can be parsed on its own: a CoNLL-U sentence, a passage of text, or a fault.
type unit struct {
	block   conllu.Block
	passage tokenizer.Passage
	// document is the comment that goes before the first sentence of a JSON record.
	document string
	fault    error
}

// bytesPerWord turns the length of a text into about its number of words.
const bytesPerWord = 5

// FormatOf returns the format that a file's name implies, or "" if only its content can tell.
func FormatOf(name string) string {
	name = strings.TrimSuffix(strings.ToLower(name), ".gz")
	switch {
	case strings.HasSuffix(name, ".conllu"), strings.HasSuffix(name, ".conll"):
		return CoNLLU
	case strings.HasSuffix(name, ".jsonl"):
		return JSONLines
	}
	return ""
}

// maxSniffedBytes bounds the comments that may come before the first row of CoNLL-U.
const maxSniffedBytes = 4 << 20

// detect sets the source's Format, reading no more of it than that takes.
func (s *Source) detect() error {
	if s.FirstLine > 1 {
		s.Reader = textio.Decoded(s.Reader)
	}
	if s.Format = cmp.Or(s.Format, FormatOf(s.Name)); s.Format != "" {
		return nil
	}
	decoded := textio.Decode(s.Reader)
	var start bytes.Buffer
	var isCoNLLU, decided bool
	for !decided && start.Len() < maxSniffedBytes {
		start.Grow(max(4096, start.Len()))
		room := start.AvailableBuffer()
		n, err := decoded.Read(room[:cap(room)])
		if err != nil && !errors.Is(err, io.EOF) {
			return textio.ReadFailure(s.Name, 1, err)
		}
		start.Write(room[:n])
		isCoNLLU, decided = conllu.Sniff(start.Bytes())
		decided = decided || err != nil
	}
	if s.Reader, s.Format = textio.Decoded(io.MultiReader(&start, decoded)), Text; isCoNLLU {
		s.Format = CoNLLU
	}
	return nil
}

// read hands over the source's units. splitter finds where a long paragraph can be cut.
func (s *Source) read(splitter func() *tokenizer.Splitter, add func(unit, int) error) (err error) {
	switch s.Format {
	case CoNLLU:
		err = s.readBlocks(add)
	case JSONLines:
		err = s.readRecords(splitter, add)
	default:
		err = readPassages(s.passages(splitter), func(u unit) error {
			return add(u, 1+len(u.passage.Text)/bytesPerWord)
		})
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (s *Source) passages(splitter func() *tokenizer.Splitter) *tokenizer.Reader {
	kind := map[string]tokenizer.Kind{Text: tokenizer.Paragraph, Lines: tokenizer.Line, Tokens: tokenizer.Tokens}[s.Format]
	return tokenizer.NewReader(textio.Decode(s.Reader), tokenizer.Passage{Kind: kind, File: s.Name, Line: max(1, s.FirstLine)}, splitter)
}

func (s *Source) readBlocks(add func(unit, int) error) error {
	reader := conllu.NewReader(s.Reader, s.Name)
	reader.StartAt(max(1, s.FirstLine))
	for {
		block, err := reader.ReadBlock()
		if err == nil {
			err = add(unit{block: block}, max(block.Rows, len(block.Text)/200))
		}
		if err != nil {
			return err
		}
	}
}

func readPassages(reader *tokenizer.Reader, add func(unit) error) error {
	for {
		passage, err := reader.Next()
		if err != nil && passage.Text == "" {
			return err
		}
		if err := add(unit{passage: passage, fault: err}); err != nil {
			return err
		}
	}
}

func (s *Source) readRecords(splitter func() *tokenizer.Splitter, add func(unit, int) error) error {
	lines := textio.NewLines(s.Reader, s.Name)
	lines.StartAt(max(1, s.FirstLine))
	for {
		line, err := lines.NextUnchecked()
		if lines.InLongLine() {
			if err = add(unit{fault: err}, 1); err == nil {
				lines.SkipLongLine()
			}
		}
		if err != nil {
			return err
		}
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		number := lines.Number()
		text, document, cause := parseRecord(line)
		if cause != "" {
			err = add(unit{fault: &textio.Error{File: s.Name, Line: number, Cause: cause}}, 1)
		} else {
			err = readPassages(tokenizer.NewReader(strings.NewReader(text), tokenizer.Passage{File: s.Name}, splitter), func(u unit) error {
				u.passage.Line, u.document, document = number, document, ""
				return add(u, 1+len(u.passage.Text)/bytesPerWord)
			})
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
	}
}

// parseRecord returns a JSON record's text and its newdoc comment, or why it has none.
func parseRecord(line []byte) (text, document, cause string) {
	var record struct {
		Text *string         `json:"text"`
		ID   json.RawMessage `json:"id"`
	}
	var syntax *json.SyntaxError
	switch err := json.Unmarshal(line, &record); {
	case !utf8.Valid(line):
		return "", "", "invalid UTF-8; save the file as UTF-8"
	case errors.As(err, &syntax):
		return "", "", "the line is not JSON: " + syntax.Error()
	case err != nil || record.Text == nil:
		return "", "", `the line is not a JSON object with a string in "text"`
	}
	var id string
	if json.Unmarshal(record.ID, &id) != nil {
		id = string(record.ID) // a number, as it was written
	}
	return *record.Text, DocumentComment(id), ""
}

// DocumentComment returns the comment that goes before the first sentence of a document. The id may be empty.
func DocumentComment(id string) string {
	if id = strings.Join(strings.FieldsFunc(id, tokenizer.IsSpace), " "); id == "" {
		return "# newdoc"
	}
	return "# newdoc id = " + id
}
