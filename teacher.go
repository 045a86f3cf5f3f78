package stemma

import (
	"context"
	"errors"
	"fmt"

	"github.com/stemma/stemma/internal/files"
	"github.com/stemma/stemma/internal/parsing"
)

const (
	// maxRawWords bounds the memory that raw text takes in training.
	maxRawWords = 3_000_000
	// A raw sentence longer than this is more likely a list or a missed boundary than something to learn from.
	maxRawSentence = 70
)

func (t *Training) checkTeachers() error {
	rules := []rule{
		{t.Raw != "" && len(t.Teachers) == 0, "raw", "applies only with --teacher"},
		{len(t.Teachers) > 0 && t.Parser != Biaffine, "teacher", "applies only to the biaffine parser"},
	}
	for _, teacher := range t.Teachers {
		unfit := teacher == nil || teacher.model.kind.name != Biaffine || teacher.model.description.GoldTags
		rules = append(rules, rule{unfit, "teacher", "must be a biaffine model that predicts its own tags"})
	}
	return firstBroken(rules...)
}

func (t *Training) teacherModels() []parsing.Model {
	var models []parsing.Model
	for _, teacher := range t.Teachers {
		models = append(models, teacher.model.parser)
	}
	return models
}

// labelRaw has the first teacher parse the raw text, leaving out any sentence that is in dev.
func (c *corpus) labelRaw(ctx context.Context, t *Training) error {
	teacher, err := t.Teachers[0].With(Options{Threads: t.Threads})
	if err != nil {
		return err
	}
	source, err := files.Open(t.Raw)
	if err != nil {
		return err
	}
	defer source.Close()
	inDev, words := map[string]bool{}, 0
	for _, sentence := range c.dev {
		inDev[sentence.Text()] = true
	}
	errEnough := fmt.Errorf("%s: only its first %d words are used", t.Raw, maxRawWords)
	err = teacher.Stream(ctx, Source{Reader: source, Name: t.Raw}, func(sentences []*Sentence) error {
		for _, sentence := range sentences {
			if n := len(sentence.Words); words+n > maxRawWords {
				return errEnough
			} else if n > 0 && n <= maxRawSentence && !inDev[sentence.Text()] {
				c.raw, words = append(c.raw, sentence), words+n
			}
		}
		return nil
	})
	if errors.Is(err, errEnough) {
		t.OnNote(err.Error())
	} else if err != nil {
		return err
	}
	c.credit("raw", t.Raw, c.raw)
	t.OnNote(fmt.Sprintf("the teacher parsed %d sentences (%d words) of raw text; they are model-labelled", len(c.raw), words))
	return nil
}
