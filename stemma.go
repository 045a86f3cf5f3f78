// Package stemma parses text into Universal Dependencies trees, and trains the models that do so.
//
// Take the built-in English model with [English], or a trained one with [Open]. Then parse a
// string with [Parser.ParseText], words with [Parser.ParseWords], or a corpus with [Parser.Stream].
// The package prints nothing, changes no process-wide setting and returns errors instead of panicking.
package stemma

import (
	"errors"
	"fmt"
	"io"
	"os"
	"unsafe"

	"github.com/stemma/stemma/checkpoints"
	"github.com/stemma/stemma/checkpoints/english"
	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/internal/files"
)

type (
	// A Sentence holds words, their tree, and all else that CoNLL-U can say of them.
	Sentence = conllu.Sentence
	// A Word is one node of a tree.
	Word = conllu.Word
	// Info describes a model: its parser, sizes, labels, training data, settings and dev scores.
	Info = checkpoints.Header
)

// A Parser is a model, ready to parse. It is safe for many goroutines, and holds one copy of the weights.
type Parser struct {
	model   *model
	options Options
	workers *workers
}

// English returns the built-in English model. A program that never calls it does not carry it.
func English() (*Parser, error) {
	// The model's bytes are only ever read, so they stay in the program's image.
	return decode(unsafe.Slice(unsafe.StringData(english.Model), len(english.Model)))
}

// Open reads a model file.
func Open(path string) (*Parser, error) {
	content, err := readModelFile(path)
	if err != nil {
		return nil, err
	}
	parser, err := decode(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return parser, nil
}

func readModelFile(path string) ([]byte, error) {
	file, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	content, err := checkpoints.ReadAll(file, int(info.Size()))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return content, nil
}

// Load reads a model from a stream.
func Load(r io.Reader) (*Parser, error) {
	content, err := checkpoints.ReadAll(r, 0)
	if err != nil {
		return nil, err
	}
	return decode(content)
}

func decode(content []byte) (*Parser, error) {
	file, err := checkpoints.Decode[spec](content)
	if err != nil {
		return nil, err
	}
	if file.Header.Unfinished && len(file.Tensors) == 0 {
		return nil, errors.New("the checkpoint has no weights yet: finish its run with --resume")
	}
	m, err := loadModel(file)
	if err != nil {
		return nil, err
	}
	return (&Parser{model: m}).With(Options{})
}

// Info describes the model.
func (p *Parser) Info() Info { return p.model.file.Header }

// Save writes the model as a file that [Load] reads.
func (p *Parser) Save(w io.Writer) error { return p.model.file.Write(w) }
