package parsing

import (
	"math"
	"slices"

	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/internal/textio"
	"github.com/stemma/stemma/mst"
)

// A TreeDecoder finds trees for the graph-based parsers. The zero value is ready, and serves one goroutine.
type TreeDecoder struct {
	decoder    mst.Decoder
	heads      []int
	restricted []float32
}

var forbidden = float32(math.Inf(-1))

// Decode gives the sentence its best tree under a square of scores by dependent and head, the root first.
// It labels the root word, and leaves a gap in DEPREL for each label that the caller must still choose.
func (d *TreeDecoder) Decode(sentence *conllu.Sentence, scores []float32, labels *data.Labels, options Options) error {
	words := sentence.Words
	if options.KeepArcs {
		if err := sentence.CheckTree(); err != nil {
			return err
		}
		scores = d.restrict(scores, words, labels)
	}
	d.heads = slices.Grow(d.heads[:0], len(words))[:len(words)]
	if options.Eisner {
		d.decoder.Eisner(scores, d.heads)
	} else {
		d.decoder.ChuLiuEdmonds(scores, d.heads)
	}
	for i, head := range d.heads {
		if options.KeepArcs && scores[(i+1)*(len(words)+1)+head] == forbidden {
			kind := "tree with one root"
			if options.Eisner {
				kind = "projective " + kind
			}
			return textio.Errorf(sentence.File, words[i].Line, "no %s holds the given arcs of word %d and the others", kind, i+1)
		}
	}
	for i, head := range d.heads {
		word := &words[i]
		if word.Head = head; !options.KeepArcs {
			word.Deprel = conllu.Gap
		}
		if head == 0 && word.Deprel == conllu.Gap {
			word.Deprel = labels.Root
		}
	}
	return nil
}

// restrict returns a copy of the scores that forbids the arcs which the given heads and labels rule out.
func (d *TreeDecoder) restrict(scores []float32, words []conllu.Word, labels *data.Labels) []float32 {
	d.restricted = append(d.restricted[:0], scores...)
	size := len(words) + 1
	for i := range words {
		row, given := d.restricted[(i+1)*size:(i+2)*size], words[i].Head
		switch label := words[i].Deprel; {
		case given != conllu.NoHead || label == conllu.Gap:
		case label != labels.Root:
			row[0] = forbidden
		case labels.Others.ID(label) == data.Unknown:
			given = 0
		}
		for head := range row {
			if given != conllu.NoHead && head != given {
				row[head] = forbidden
			}
		}
	}
	return d.restricted
}
