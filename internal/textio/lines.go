package textio

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"
)

// MaxLineBytes is the length of the longest line that Lines reads.
const MaxLineBytes = 16 << 20

// Lines reads text a line at a time. A line ends at LF, CRLF or CR, and is returned
// as soon as its end has arrived.
type Lines struct {
	source io.Reader
	name   string
	number int
	// dropped counts the bytes before buffer, and offset those before the line last returned.
	dropped, offset int64
	// inLongLine says that the unread part starts with a line that was refused for its length.
	inLongLine bool

	buffer []byte
	start  int // of the unread part of buffer
	// There is no LF in buffer[start:nextLF], and no CR in buffer[start:nextCR].
	nextLF, nextCR int
	afterCR        bool
	err            error // what comes after the buffer
}

// NewLines decodes r as Decode does. The name is for messages.
func NewLines(r io.Reader, name string) *Lines {
	return &Lines{source: Decode(r), name: name, buffer: make([]byte, 0, 32<<10)}
}

// Number returns the number of the line last returned, counted from 1.
func (l *Lines) Number() int { return l.number }

// Offset returns the number of decoded bytes before the line last returned.
func (l *Lines) Offset() int64 { return l.offset }

// StartAt gives the next line the given number.
func (l *Lines) StartAt(number int) { l.number = number - 1 }

// Next returns the next line without its ending, or io.EOF. The bytes are valid until the next call.
// A line that is not UTF-8 comes with an *Error, and reading can go on; any other error is final.
func (l *Lines) Next() ([]byte, error) {
	line, err := l.NextUnchecked()
	if err == nil && !utf8.Valid(line) {
		return line, CheckUTF8(l.name, l.number, string(line))
	}
	return line, err
}

// NextUnchecked is Next for a caller that checks for invalid UTF-8 itself.
func (l *Lines) NextUnchecked() ([]byte, error) {
	if l.afterCR {
		l.finishEnding()
	}
	for {
		l.nextLF, l.nextCR = l.find('\n', l.nextLF), l.find('\r', l.nextCR)
		end := min(l.nextLF, l.nextCR)
		switch {
		case end-l.start > MaxLineBytes:
			l.inLongLine = true
			return nil, Errorf(l.name, l.number+1, "the line is longer than the limit of %d MiB", MaxLineBytes>>20)
		case end < len(l.buffer):
			l.afterCR = end == l.nextCR
			return l.take(end, end+1), nil
		case l.err == nil:
			l.fill()
		case errors.Is(l.err, io.EOF) && l.start < end:
			return l.take(end, end), nil
		default:
			return nil, ReadFailure(l.name, l.number+1, l.err)
		}
	}
}

// InLongLine reports whether the last error was a line over the limit, which SkipLongLine can pass.
func (l *Lines) InLongLine() bool { return l.inLongLine }

// SkipLongLine reads to the end of the line that was refused for its length.
func (l *Lines) SkipLongLine() {
	for l.inLongLine {
		l.inLongLine, l.start = false, min(l.nextLF, l.nextCR)
		_, _ = l.NextUnchecked() // a read error comes again with the next line
	}
}

func (l *Lines) find(b byte, from int) int {
	from = max(from, l.start)
	if i := bytes.IndexByte(l.buffer[from:], b); i >= 0 {
		return from + i
	}
	return len(l.buffer)
}

func (l *Lines) take(end, next int) []byte {
	line := l.buffer[l.start:end:end]
	l.offset, l.start = l.dropped+int64(l.start), next
	l.number++
	// Files joined with cat leave their byte-order marks at the starts of lines.
	for len(line) >= len(utf8BOM) && string(line[:len(utf8BOM)]) == utf8BOM {
		line = line[len(utf8BOM):]
	}
	return line
}

// finishEnding skips the rest of a CRLF, or of the CR CR LF that converting a file twice leaves.
func (l *Lines) finishEnding() {
	l.afterCR = false
	if l.has(0, '\n') {
		l.start++
	} else if l.has(0, '\r') && l.has(1, '\n') {
		l.start += 2
	}
}

func (l *Lines) has(offset int, b byte) bool {
	for l.start+offset >= len(l.buffer) && l.err == nil {
		l.fill()
	}
	return l.start+offset < len(l.buffer) && l.buffer[l.start+offset] == b
}

// fill drops the lines already returned and reads once.
func (l *Lines) fill() {
	if l.start > 0 {
		l.dropped += int64(l.start)
		l.buffer = l.buffer[:copy(l.buffer, l.buffer[l.start:])]
		l.nextLF, l.nextCR, l.start = l.nextLF-l.start, l.nextCR-l.start, 0
	}
	if len(l.buffer) == cap(l.buffer) {
		l.buffer = append(make([]byte, 0, min(2*len(l.buffer), MaxLineBytes+1)), l.buffer...)
	}
	n, err := l.source.Read(l.buffer[len(l.buffer):cap(l.buffer)])
	l.buffer, l.err = l.buffer[:len(l.buffer)+n], err
}

// ReadFailure places an error from a decoded reader at a line. It returns io.EOF as it is.
func ReadFailure(name string, line int, err error) error {
	var encoding encodingError
	switch {
	case errors.Is(err, io.EOF):
		return io.EOF
	case errors.As(err, &encoding):
		return &Error{File: name, Line: line, Cause: string(encoding)}
	}
	return fmt.Errorf("%s:%d: %w", Printable(name), line, err)
}
