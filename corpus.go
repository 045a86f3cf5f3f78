package stemma

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/stemma/stemma/checkpoints"
	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/embed"
	"github.com/stemma/stemma/internal/files"
	"github.com/stemma/stemma/internal/textio"
)

// minToHoldOut is the fewest sentences of which a tenth can be spared.
const minToHoldOut = 100

// A corpus is the data of a training run.
type corpus struct {
	train, dev []*Sentence
	// raw is model-labelled.
	raw     []*Sentence
	sources []checkpoints.Source
}

func (c *corpus) credit(role, path string, sentences []*Sentence) {
	c.sources = append(c.sources, checkpoints.Source{Role: role, Name: filepath.Base(path), Sentences: len(sentences), Words: data.CountWords(sentences)})
}

func readCorpus(ctx context.Context, t *Training) (*corpus, error) {
	c := &corpus{}
	for _, path := range t.Train {
		sentences, err := c.read(ctx, t, "train", path)
		if err != nil {
			return nil, err
		}
		c.train = append(c.train, sentences...)
	}
	if !data.HasArcs(c.train) {
		return nil, textio.Errorf(strings.Join(t.Train, ", "), 0, "there are no annotated arcs to train on: every HEAD is _")
	}
	switch t.Dev {
	case NoDev:
	case "":
		c.holdOut(t)
	default:
		var err error
		if c.dev, err = c.read(ctx, t, "dev", t.Dev); err != nil {
			return nil, err
		}
		if !data.HasArcs(c.dev) {
			return nil, textio.Errorf(t.Dev, 0, "there are no annotated arcs to score: every HEAD is _")
		}
	}
	return c, nil
}

func (c *corpus) read(ctx context.Context, t *Training, role, path string) ([]*Sentence, error) {
	var skip func(error)
	skipped := 0
	if t.SkipInvalid {
		skip = func(fault error) {
			skipped++
			t.OnNote("skipped " + fault.Error())
		}
	}
	sentences, err := data.ReadTreebank(ctx, path, skip)
	if err != nil {
		return nil, err
	}
	if skipped > 0 {
		t.OnNote(fmt.Sprintf("%s: skipped %d of %d sentences", path, skipped, skipped+len(sentences)))
	}
	if t.GoldTags && !hasUPOS(sentences) {
		return nil, textio.Errorf(path, 0, "no word has a UPOS, which --gold-tags needs")
	}
	c.credit(role, path, sentences)
	return sentences, nil
}

func hasUPOS(sentences []*Sentence) bool {
	for _, sentence := range sentences {
		for i := range sentence.Words {
			if sentence.Words[i].UPOS != conllu.Gap {
				return true
			}
		}
	}
	return false
}

func (c *corpus) holdOut(t *Training) {
	if len(c.train) < minToHoldOut {
		t.OnNote(fmt.Sprintf("no dev file, and under %d sentences: training on all of them, and keeping the last epoch", minToHoldOut))
		return
	}
	train, dev := data.HoldOut(c.train, t.Seed)
	if !data.HasArcs(train) || !data.HasArcs(dev) {
		t.OnNote("no dev file, and too few sentences with arcs to hold any out: training on all of them, and keeping the last epoch")
		return
	}
	t.OnNote(fmt.Sprintf("no dev file: holding out a tenth of the training data (%d of %d sentences) to pick the best epoch", len(dev), len(c.train)))
	c.train, c.dev = train, dev
	c.credit("dev", "a held-out tenth", dev)
}

// readVectors adds the vector file to the model.
func (c *corpus) readVectors(ctx context.Context, t *Training, file *modelFile) error {
	source, err := files.Open(t.Vectors)
	if err != nil {
		return err
	}
	defer source.Close()
	vectors, table, err := embed.ReadVectors(ctx, source, t.Vectors, t.MaxVectors, embed.CountForms(c.train))
	if err != nil {
		return err
	}
	file.Spec.Vectors, file.Tensors = vectors, append(file.Tensors, table)
	c.sources = append(c.sources, checkpoints.Source{Role: "vectors", Name: filepath.Base(t.Vectors), Words: table.Rows})
	t.OnNote(fmt.Sprintf("kept %d vectors of %d dimensions", table.Rows, table.Cols))
	return nil
}
