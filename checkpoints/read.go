package checkpoints

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// The three ways in which a file can fail to be a model that this release opens.
var (
	ErrForeign = errors.New("not a Stemma model")
	ErrCorrupt = errors.New("the model file is truncated or corrupted")
	ErrNewer   = errors.New("the model file is of a newer format")
)

const (
	// maxStartBytes bounds the magic, version and header together.
	maxStartBytes = 1 << 20
	checksumBytes = 5
)

// ReadHeader reads a file's header, and at most a megabyte in all.
func ReadHeader(r io.Reader) (Header, error) {
	start, err := io.ReadAll(io.LimitReader(r, maxStartBytes))
	if err != nil {
		return Header{}, err
	}
	return newScanner(start).header()
}

// ReadAll returns a model file's bytes. It refuses a foreign file without reading far into it.
func ReadAll(r io.Reader, sizeHint int) ([]byte, error) {
	var content bytes.Buffer
	if _, err := ReadHeader(io.TeeReader(r, &content)); err != nil {
		return nil, err
	}
	content.Grow(max(0, sizeHint-content.Len()) + bytes.MinRead)
	_, err := content.ReadFrom(r)
	return content.Bytes(), err
}

// Decode checks and decodes a whole file. Its tensors point into content, which must not change.
func Decode[Spec any](content []byte) (*File[Spec], error) {
	s := newScanner(content)
	header, err := s.header()
	if err != nil {
		return nil, err
	}
	if !checksumHolds(content, len(content)-checksumBytes) {
		return nil, fmt.Errorf("%w: its checksum does not match", ErrCorrupt)
	}
	file := &File[Spec]{Header: header}
	if err := decodeChecked(s, &file.Spec); err != nil {
		return nil, corrupt(err)
	}
	if file.Tensors, err = s.tensors(); err != nil {
		return nil, corrupt(err)
	}
	return file, nil
}

func corrupt(cause error) error {
	return fmt.Errorf("%w: %w", ErrCorrupt, cause)
}

// checksumHolds reports whether the checksum at the offset is that of all the bytes before it.
func checksumHolds(content []byte, at int) bool {
	return at+checksumBytes <= len(content) && content[at] == msgpcode.Uint32 &&
		binary.BigEndian.Uint32(content[at+1:]) == crc32.Checksum(content[:at], castagnoli)
}

func (s *scanner) header() (Header, error) {
	if !bytes.HasPrefix(s.content, []byte(magic)) {
		if len(s.content) > 0 && bytes.HasPrefix([]byte(magic), s.content) {
			return Header{}, ErrCorrupt
		}
		return Header{}, ErrForeign
	}
	s.take(len(magic))
	version, versionErr := s.decoder.DecodeInt()
	encoded, headerErr := s.bytes()
	if versionErr != nil || headerErr != nil || version < 1 || !checksumHolds(s.content, s.offset()) {
		return Header{}, fmt.Errorf("%w: its header is damaged", ErrCorrupt)
	}
	s.take(checksumBytes)
	if version > Version {
		return Header{}, fmt.Errorf("%w: version %d, where this release reads up to %d; upgrade Stemma", ErrNewer, version, Version)
	}
	header := Header{Format: version}
	if err := decodeChecked(newScanner(encoded), &header); err != nil {
		return Header{}, corrupt(err)
	}
	header.Format = version
	return header, nil
}

func (s *scanner) tensors() ([]Tensor, error) {
	count, err := s.decoder.DecodeArrayLen()
	if err != nil {
		return nil, err
	}
	var tensors []Tensor
	for range count {
		if fields, err := s.decoder.DecodeArrayLen(); err != nil || fields != tensorFields {
			return nil, errors.New("a tensor is malformed")
		}
		name, nameErr := s.bytes()
		rows, rowsErr := s.decoder.DecodeInt()
		cols, colsErr := s.decoder.DecodeInt()
		element, elementErr := s.bytes()
		scales, scalesErr := s.bytes()
		values, valuesErr := s.bytes()
		t := Tensor{Name: string(name), Rows: rows, Cols: cols, Element: Element(element), Scales: scales, Data: values}
		if errors.Join(nameErr, rowsErr, colsErr, elementErr, scalesErr, valuesErr) != nil {
			return nil, errors.New("a tensor is malformed")
		}
		if err := t.check(); err != nil {
			return nil, err
		}
		tensors = append(tensors, t)
	}
	return tensors, nil
}
