package textio

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"strings"
	"unicode/utf16"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	utf8BOM         = "\xef\xbb\xbf"
	littleEndianBOM = "\xff\xfe"
	bigEndianBOM    = "\xfe\xff"
)

// An encodingError says why the input cannot be read as text.
type encodingError string

func (e encodingError) Error() string { return string(e) }

const (
	errUTF32       encodingError = "the text is UTF-32; save it as UTF-8"
	errBareUTF16   encodingError = "the text looks like UTF-16 without a byte-order mark; save it as UTF-8"
	errBrokenUTF16 encodingError = "invalid UTF-16 (half a character); the file is damaged or cut short"
	errGzip        encodingError = "the data is gzip-compressed; unpack it, or give it a name that ends in .gz"
	errZip         encodingError = "the data is a zip archive or an office document, not plain text"
)

// Decode returns r as UTF-8 with no byte-order mark at its start. The input is UTF-8 unless
// such a mark says UTF-16. Invalid UTF-8 passes through, so that it can be reported with its
// line; invalid UTF-16 is a read error. Text that has arrived is never held back.
func Decode(r io.Reader) io.Reader {
	if decoded, ok := r.(*decoder); ok {
		return decoded
	}
	return &decoder{raw: r}
}

// Decoded marks r as UTF-8 from the middle of a file, whose first bytes Decode must not take for a signature.
func Decoded(r io.Reader) io.Reader { return &decoder{text: r} }

// Shift returns how many bytes Decode drops from the front of a file that begins with start.
// If the file is UTF-16, its offsets and those of the decoded text differ by more than a shift, and ok is false.
func Shift(start string) (dropped int, ok bool) {
	if strings.HasPrefix(start, utf8BOM) {
		return len(utf8BOM), true
	}
	return 0, !strings.HasPrefix(start, littleEndianBOM) && !strings.HasPrefix(start, bigEndianBOM)
}

// A decoder looks at the start of its input only when it is first read.
type decoder struct {
	raw, text io.Reader
	err       error
}

func (d *decoder) Read(p []byte) (int, error) {
	if d.text == nil && d.err == nil {
		d.text, d.err = openText(bufio.NewReader(d.raw))
	}
	if d.err != nil {
		return 0, d.err
	}
	return d.text.Read(p)
}

func openText(r *bufio.Reader) (io.Reader, error) {
	start, err := peekSignature(r)
	if err != nil && (start == "" || !errors.Is(err, io.EOF)) {
		return nil, err
	}
	zeros := 0 // a bit for each zero byte, the first byte highest
	if len(start) == 4 {
		for _, b := range []byte(start) {
			zeros <<= 1
			if b == 0 {
				zeros |= 1
			}
		}
	}
	switch {
	case start == "\xff\xfe\x00\x00", start == "\x00\x00\xfe\xff", zeros == 0b0111, zeros == 0b1110:
		return nil, errUTF32
	case strings.HasPrefix(start, utf8BOM):
		_, err := r.Discard(len(utf8BOM))
		return r, err
	case strings.HasPrefix(start, littleEndianBOM):
		return transform.NewReader(r, newStrictUTF16(binary.LittleEndian)), nil
	case strings.HasPrefix(start, bigEndianBOM):
		return transform.NewReader(r, newStrictUTF16(binary.BigEndian)), nil
	case zeros == 0b0101, zeros == 0b1010:
		return nil, errBareUTF16
	case strings.HasPrefix(start, "\x1f\x8b"):
		return nil, errGzip
	case start == "PK\x03\x04":
		return nil, errZip
	}
	return r, nil
}

// peekSignature returns up to four bytes. It waits for more than have arrived only while
// they are not yet text, so an interactive first line gets through at once.
func peekSignature(r *bufio.Reader) (string, error) {
	for want := 1; ; want++ {
		peeked, err := r.Peek(max(want, min(r.Buffered(), 4)))
		start := string(peeked)
		if err != nil || len(start) == 4 {
			return start, err
		}
		unfinished := strings.HasPrefix(utf8BOM[:2], start) || strings.ContainsRune(start, 0) ||
			start[0] >= 0xfe || start == "\x1f"
		if !unfinished && r.Buffered() == len(start) {
			return start, nil
		}
	}
}

// strictUTF16 stops at a broken character, which x/text alone would replace with U+FFFD.
type strictUTF16 struct {
	transform.Transformer
	order binary.ByteOrder
}

func newStrictUTF16(order binary.ByteOrder) strictUTF16 {
	// The byte-order mark overrides the byte order given here.
	return strictUTF16{unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder(), order}
}

func (t strictUTF16) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	whole := 0
	for whole+2 <= len(src) {
		unit := rune(t.order.Uint16(src[whole:]))
		if !utf16.IsSurrogate(unit) {
			whole += 2
		} else if whole+4 <= len(src) && utf16.DecodeRune(unit, rune(t.order.Uint16(src[whole+2:]))) != '\ufffd' {
			whole += 4
		} else {
			break
		}
	}
	written, read, err = t.Transformer.Transform(dst, src[:whole], false)
	switch {
	case err != nil || whole == len(src):
		return written, read, err
	case atEOF || whole+4 <= len(src):
		return written, read, errBrokenUTF16
	}
	return written, read, transform.ErrShortSrc
}
