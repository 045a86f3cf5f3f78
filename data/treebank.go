package data

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"

	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/internal/files"
	"github.com/stemma/stemma/internal/textio"
)

// ReadTreebank reads a CoNLL-U file whose arcs, as far as they are given, must be trees.
// A bad sentence is an error, unless skip is set: then skip is told of it and reading goes on.
func ReadTreebank(ctx context.Context, path string, skip func(fault error)) ([]*conllu.Sentence, error) {
	file, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var sentences []*conllu.Sentence
	for reader := conllu.NewReader(file, path); ctx.Err() == nil; {
		block, err := reader.ReadBlock()
		if errors.Is(err, io.EOF) {
			if len(sentences) == 0 {
				return nil, textio.Errorf(path, 0, "the file has no sentences")
			}
			return sentences, nil
		} else if err != nil {
			return nil, err
		}
		sentence, err := block.Parse()
		if err == nil {
			err = sentence.CheckTree()
		}
		switch {
		case err == nil && len(sentence.Words) > 0:
			sentences = append(sentences, sentence)
		case err == nil:
		case skip == nil:
			return nil, err
		default:
			skip(err)
		}
	}
	return nil, ctx.Err()
}

// HasArcs reports whether any word has a head.
func HasArcs(sentences []*conllu.Sentence) bool {
	for _, sentence := range sentences {
		for i := range sentence.Words {
			if sentence.Words[i].Head != conllu.NoHead {
				return true
			}
		}
	}
	return false
}

// HoldOut splits off a seeded tenth of the sentences. It takes them in short runs,
// so that both parts keep running text for the sentence splitter.
func HoldOut(sentences []*conllu.Sentence, seed uint64) (train, dev []*conllu.Sentence) {
	const run = 5
	held := make([]bool, len(sentences))
	wanted := len(sentences) / 10
	for _, first := range rand.New(rand.NewPCG(seed, 0)).Perm(len(sentences) / run) {
		for i := first * run; i < (first+1)*run && wanted > 0; i++ {
			held[i] = true
			wanted--
		}
	}
	for i, sentence := range sentences {
		if held[i] {
			dev = append(dev, sentence)
		} else {
			train = append(train, sentence)
		}
	}
	return train, dev
}
