package conllu

import (
	"bufio"
	"cmp"
	"io"
	"strconv"
)

// Append appends the sentence as CoNLL-U, with the blank line that ends it.
// An empty column is written as a gap. No column or comment may hold a line break, nor a column a tab.
func (s *Sentence) Append(dst []byte) []byte {
	if s.Unreadable != "" {
		dst = append(dst, s.Unreadable...)
		if dst[len(dst)-1] != '\n' {
			dst = append(dst, '\n')
		}
		return append(dst, '\n')
	}
	for _, comment := range s.Comments {
		dst = append(append(dst, comment...), '\n')
	}
	ranges, emptyNodes := s.Ranges, s.EmptyNodes
	for i := range s.Words {
		for ; len(emptyNodes) > 0 && emptyNodes[0].After <= i; emptyNodes = emptyNodes[1:] {
			dst = append(append(dst, emptyNodes[0].Row...), '\n')
		}
		for ; len(ranges) > 0 && ranges[0].First <= i+1; ranges = ranges[1:] {
			dst = ranges[0].appendRow(dst)
		}
		dst = s.Words[i].appendRow(dst, i+1)
	}
	for _, node := range emptyNodes {
		dst = append(append(dst, node.Row...), '\n')
	}
	return append(dst, '\n')
}

func (w *Word) appendRow(dst []byte, id int) []byte {
	dst = appendNumber(dst, id)
	dst = appendColumn(dst, w.Form)
	dst = appendColumn(dst, w.Lemma)
	dst = appendColumn(dst, w.UPOS)
	dst = appendColumn(dst, w.XPOS)
	dst = appendColumn(dst, w.Feats)
	if w.Head < 0 {
		dst = appendColumn(dst, Gap)
	} else {
		dst = appendNumber(append(dst, '\t'), w.Head)
	}
	dst = appendColumn(dst, w.Deprel)
	dst = appendColumn(dst, w.Deps)
	return append(appendColumn(dst, w.Misc), '\n')
}

func (r *Range) appendRow(dst []byte) []byte {
	dst = appendNumber(append(appendNumber(dst, r.First), '-'), r.Last)
	dst = appendColumn(dst, r.Form)
	dst = appendColumn(dst, cmp.Or(r.Middle, allGaps))
	return append(appendColumn(dst, r.Misc), '\n')
}

func appendColumn(dst []byte, column string) []byte {
	if isGap(column) {
		return append(dst, '\t', '_')
	}
	return append(append(dst, '\t'), column...)
}

func appendNumber(dst []byte, number int) []byte {
	return strconv.AppendInt(dst, int64(number), 10)
}

// A Writer writes sentences as CoNLL-U through a buffer.
type Writer struct{ buffered *bufio.Writer }

// NewWriter returns a Writer to w. Call Flush after the last sentence.
func NewWriter(w io.Writer) *Writer {
	return &Writer{bufio.NewWriterSize(w, 64<<10)}
}

// Write writes one sentence.
func (w *Writer) Write(s *Sentence) error {
	_, err := w.buffered.Write(s.Append(w.buffered.AvailableBuffer()))
	return err
}

// Flush writes out what is buffered.
func (w *Writer) Flush() error { return w.buffered.Flush() }
