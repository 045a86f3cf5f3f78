// Package checkpoints reads and writes the msgpack file that holds a model or a
// training checkpoint. docs/model-format.md describes the format.
package checkpoints

import (
	"bufio"
	"bytes"
	"errors"
	"hash/crc32"
	"io"

	"github.com/vmihailenco/msgpack/v5"
)

// Version is the format version that this package writes, and the newest that it reads.
const Version = 1

// magic opens every file: an array of seven, whose first item is the string "stemma-model".
const magic = "\x97\xacstemma-model"

// tensorFields is the length of the array that holds one tensor.
const tensorFields = 6

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// A File is the content of a model file. Spec is the struct, tagged for msgpack,
// that holds the model's dimensions and vocabularies.
type File[Spec any] struct {
	Header  Header
	Spec    Spec
	Tensors []Tensor
}

// Write encodes the file. The same content always gives the same bytes.
func (f *File[Spec]) Write(w io.Writer) error {
	start, err := encodeStart(&f.Header, Version)
	if err != nil {
		return err
	}
	checksum := crc32.New(castagnoli)
	out := bufio.NewWriter(io.MultiWriter(w, checksum))
	if _, err := out.Write(start); err != nil {
		return err
	}
	encoder := msgpack.NewEncoder(out)
	encoder.UseCompactInts(true)
	if err := errors.Join(encoder.Encode(&f.Spec), encoder.EncodeArrayLen(len(f.Tensors))); err != nil {
		return err
	}
	for _, t := range f.Tensors {
		if err := encoder.EncodeArrayLen(tensorFields); err != nil {
			return err
		}
		if err := encoder.EncodeMulti(t.Name, t.Rows, t.Cols, t.Element, t.Scales, t.Data); err != nil {
			return err
		}
	}
	if err := out.Flush(); err != nil {
		return err
	}
	return msgpack.NewEncoder(w).EncodeUint32(checksum.Sum32())
}

// encodeStart returns the part that every format version shares: magic, version, header, and their checksum.
func encodeStart(header *Header, version int) ([]byte, error) {
	encoded, err := msgpack.Marshal(header)
	if err != nil {
		return nil, err
	}
	start := bytes.NewBufferString(magic)
	encoder := msgpack.NewEncoder(start)
	if err := encoder.EncodeMulti(version, encoded); err != nil {
		return nil, err
	}
	err = encoder.EncodeUint32(crc32.Checksum(start.Bytes(), castagnoli))
	return start.Bytes(), err
}
