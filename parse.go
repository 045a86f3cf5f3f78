package stemma

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/internal/parallel"
	"github.com/stemma/stemma/internal/parsing"
	"github.com/stemma/stemma/internal/textio"
)

// ParseText splits raw text into sentences and parses them. A blank line ends a paragraph.
func (p *Parser) ParseText(ctx context.Context, text string) ([]*Sentence, error) {
	var sentences []*Sentence
	err := p.Stream(ctx, Source{Reader: strings.NewReader(text), Name: "text", Format: Text}, func(batch []*Sentence) error {
		sentences = append(sentences, batch...)
		return nil
	})
	return sentences, err
}

// ParseWords parses one sentence that is already split into words.
func (p *Parser) ParseWords(ctx context.Context, words []string) (*Sentence, error) {
	sentence := &Sentence{File: "words", Words: make([]Word, len(words))}
	for i, form := range words {
		if !data.Writable(form) || !utf8.ValidString(form) {
			return nil, textio.Errorf(sentence.File, 0, "word %d is empty, is not UTF-8, or holds a tab or a line break", i+1)
		}
		sentence.Words[i] = conllu.NewWord(form)
	}
	if err := p.Annotate(ctx, []*Sentence{sentence}); err != nil {
		return nil, err
	}
	return sentence, nil
}

// Annotate rewrites, in place, the columns of the sentences that the model predicts.
func (p *Parser) Annotate(ctx context.Context, sentences []*Sentence) error {
	if slices.Contains(sentences, nil) {
		return errors.New("a sentence is nil")
	}
	for _, sentence := range sentences {
		if err := p.check(sentence); err != nil {
			return err
		}
	}
	batches := p.batches(sentences)
	return parallel.Each(p.workers.threads(), len(batches), func(_, i int) error {
		return p.workers.do(ctx, func(w *worker) error { return p.annotate(ctx, w, batches[i]) })
	})
}

func checkWordCount(file string, line, words int) error {
	if words > conllu.MaxWords {
		return textio.Errorf(file, line, "the sentence has %d words, and the limit is %d", words, conllu.MaxWords)
	}
	return nil
}

// batches cuts the sentences into what an annotator is given at once.
func (p *Parser) batches(sentences []*Sentence) [][]*Sentence {
	if p.model.kind.name == ChenManning {
		// It keeps little for each word, so it can afford to step long sentences together.
		return data.ByLengthUpTo(sentences, parsing.BatchWords, jobWords)
	}
	return data.ByLength(sentences, parsing.BatchWords)
}

// check refuses a sentence that the parser cannot take.
func (p *Parser) check(sentence *Sentence) error {
	if err := checkWordCount(sentence.File, sentence.Line, len(sentence.Words)); err != nil {
		return err
	}
	if p.model.description.GoldTags && !p.options.SkipArcs {
		for i := range sentence.Words {
			if word := &sentence.Words[i]; word.UPOS == conllu.Gap || word.UPOS == "" {
				return textio.Errorf(sentence.File, word.Line, "word %d has no UPOS, which a model trained with --gold-tags needs", i+1)
			}
		}
	}
	if p.options.KeepArcs && len(sentence.Words) > 0 {
		return sentence.CheckTree()
	}
	return nil
}

// annotate parses checked sentences on one worker.
func (p *Parser) annotate(ctx context.Context, w *worker, sentences []*Sentence) error {
	if p.options.checkOnly || p.options.SkipArcs && (p.options.SkipTags || p.model.description.GoldTags) {
		return nil
	}
	for _, batch := range p.batches(sentences) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if batch = slices.DeleteFunc(batch, func(s *Sentence) bool { return len(s.Words) == 0 }); len(batch) == 0 {
			continue
		}
		before := rememberArcs(batch)
		var given []*Sentence
		if p.options.SkipTags || p.options.SkipArcs {
			given = data.Clone(batch)
		}
		if err := w.annotator().Annotate(batch, p.options.decoding()); err != nil {
			return err
		}
		for i, sentence := range batch {
			if given != nil {
				p.restoreSkipped(sentence, given[i])
			}
			if !p.options.SkipArcs {
				reconcileDeps(sentence, before[i])
			}
		}
	}
	return nil
}

// restoreSkipped puts back the columns of the skipped step, since one network predicts both tags and arcs.
func (p *Parser) restoreSkipped(sentence, given *Sentence) {
	for i := range sentence.Words {
		if word, old := &sentence.Words[i], &given.Words[i]; p.options.SkipArcs {
			word.Head, word.Deprel = old.Head, old.Deprel
		} else {
			word.Lemma, word.UPOS, word.XPOS, word.Feats = old.Lemma, old.UPOS, old.XPOS, old.Feats
		}
	}
}

type arc struct {
	head  int
	label string
}

// rememberArcs returns the arcs of each sentence that has a second tree in its last two columns, and nil for the others.
func rememberArcs(sentences []*Sentence) [][]arc {
	arcs := make([][]arc, len(sentences))
	for s, sentence := range sentences {
		if slices.ContainsFunc(sentence.Words, func(word Word) bool { return word.Deps != conllu.Gap && word.Deps != "" }) {
			arcs[s] = make([]arc, len(sentence.Words))
			for i := range sentence.Words {
				arcs[s][i] = arc{sentence.Words[i].Head, sentence.Words[i].Deprel}
			}
		}
	}
	return arcs
}

// reconcileDeps keeps a sentence from holding two trees that disagree.
func reconcileDeps(sentence *Sentence, before []arc) {
	changed, isCoNLLX := false, false
	for i, old := range before {
		word := &sentence.Words[i]
		changed = changed || old != arc{word.Head, word.Deprel}
		// CoNLL-X has a bare head, PHEAD, where CoNLL-U has DEPS.
		isCoNLLX = isCoNLLX || strings.Trim(word.Deps, "0123456789") == ""
	}
	for i := range before {
		switch word := &sentence.Words[i]; {
		case isCoNLLX:
			word.Deps, word.Misc = conllu.Gap, withoutProjectiveLabel(word.Misc)
		case changed && len(sentence.EmptyNodes) == 0:
			word.Deps = strconv.Itoa(word.Head) + ":" + word.Deprel
		}
	}
}

// withoutProjectiveLabel removes CoNLL-X's PDEPREL from the front of MISC, leaving what parsing has added behind it.
func withoutProjectiveLabel(misc string) string {
	label, added, _ := strings.Cut(misc, "|")
	switch {
	case strings.Contains(label, "="):
		return misc
	case added == "":
		return conllu.Gap
	}
	return added
}
