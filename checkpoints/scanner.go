package checkpoints

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

const maxDepth = 16

// A scanner walks msgpack bytes without trusting them. The msgpack package
// allocates whatever a length prefix asks for and nests without limit, so it
// decodes only values that a scanner has walked to their end.
type scanner struct {
	content []byte
	reader  *bytes.Reader
	decoder *msgpack.Decoder
}

func newScanner(content []byte) *scanner {
	reader := bytes.NewReader(content)
	return &scanner{content, reader, msgpack.NewDecoder(reader)}
}

func (s *scanner) offset() int { return len(s.content) - s.reader.Len() }

// take steps over n bytes, which must be there, and returns them.
func (s *scanner) take(n int) []byte {
	start := s.offset()
	s.reader.Reset(s.content[start+n:])
	return s.content[start : start+n : start+n]
}

// bytes returns the next string or binary value without copying it.
func (s *scanner) bytes() ([]byte, error) {
	n, err := s.decoder.DecodeBytesLen()
	if err != nil {
		return nil, err
	}
	if n > s.reader.Len() {
		return nil, io.ErrUnexpectedEOF
	}
	return s.take(max(n, 0)), nil
}

// skip steps over one value.
func (s *scanner) skip(depth int) error {
	code, err := s.decoder.PeekCode()
	items := 0
	switch {
	case err != nil:
	case depth > maxDepth || msgpcode.IsExt(code):
		err = errors.New("a value is malformed")
	case msgpcode.IsString(code) || msgpcode.IsBin(code):
		_, err = s.bytes()
	case msgpcode.IsFixedArray(code) || code == msgpcode.Array16 || code == msgpcode.Array32:
		items, err = s.decoder.DecodeArrayLen()
	case msgpcode.IsFixedMap(code) || code == msgpcode.Map16 || code == msgpcode.Map32:
		items, err = s.decoder.DecodeMapLen()
		items *= 2
	default:
		err = s.decoder.Skip()
	}
	for ; items > 0 && err == nil; items-- {
		err = s.skip(depth + 1)
	}
	return err
}

// decodeChecked decodes the scanner's next value.
func decodeChecked[T any](s *scanner, into *T) (err error) {
	start := s.offset()
	if err := s.skip(0); err != nil {
		return err
	}
	defer func() {
		// msgpack's reflection panics on some values of the wrong type.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a value is malformed: %v", cause)
		}
	}()
	return msgpack.Unmarshal(s.content[start:s.offset()], into)
}
