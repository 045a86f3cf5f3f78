package stemma

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/internal/parallel"
	"github.com/stemma/stemma/internal/textio"
	"github.com/stemma/stemma/internal/tokenizer"
)

// jobWords is how much a worker takes at once: enough to sort into batches of like length.
const jobWords = 4000

// Stream parses a source on all the parser's threads, in memory that does not grow with it, and
// delivers the sentences in order. A sentence is delivered without waiting for more input, and the
// sentences never depend on timing, though their grouping does. All callbacks run on the caller's goroutine.
func (p *Parser) Stream(ctx context.Context, source Source, deliver func(sentences []*Sentence) error) error {
	if source.Reader == nil || deliver == nil {
		return errors.New("the stream has no Reader, or nowhere to deliver")
	}
	if source.IDs == nil {
		source.IDs = &Numbering{}
	}
	return parallel.Stream[unit, result]{
		Threads: p.workers.threads(),
		JobSize: jobWords,
		Produce: func(add func(unit, int) error) error {
			if err := source.detect(); err != nil {
				return err
			}
			if err := p.Accepts(source.Format); err != nil {
				return err
			}
			return source.read(p.workers.newWorker().splitter, add)
		},
		Work: p.parseJob,
		Deliver: func(results []result) error {
			sentences, fault := source.collect(results)
			if len(sentences) > 0 {
				if err := deliver(sentences); err != nil {
					return err
				}
			}
			return fault
		},
	}.Run(ctx)
}

// Check reads a source as Stream does and returns its first fault, without the work of parsing.
// It cannot tell whether arcs that are to be kept leave room for a whole tree.
func (p *Parser) Check(ctx context.Context, source Source) error {
	reader := *p
	reader.options.checkOnly = true
	return reader.Stream(ctx, source, func([]*Sentence) error { return nil })
}

// Accepts returns a *UsageError if the parser, with its options, cannot read a format.
func (p *Parser) Accepts(format string) error {
	isRaw := format != CoNLLU
	return firstBroken(
		oneOf("input", format, CoNLLU, Text, Lines, Tokens, JSONLines),
		rule{isRaw && p.model.description.GoldTags, "input", format + " has no UPOS, which a model trained with --gold-tags needs: give it tagged CoNLL-U"},
		rule{isRaw && (p.options.KeepTags || p.options.KeepArcs), "keep", "applies only to CoNLL-U input"},
		rule{!isRaw && p.options.Offsets, "offsets", "applies only to raw text, and the input is CoNLL-U"},
	)
}

// A result is what has become of a unit.
type result struct {
	unit
	tokenizer.Split
}

// parseUnits turns units into parsed sentences. A unit that cannot be parsed gets a fault.
func (p *Parser) parseUnits(ctx context.Context, w *worker, units []unit) ([]result, error) {
	results := p.readUnits(w, units)
	var sentences []*Sentence
	for i := range results {
		r := &results[i]
		for _, sentence := range r.Sentences {
			if r.fault == nil {
				r.fault = p.check(sentence)
			}
		}
		if r.fault == nil {
			sentences = append(sentences, r.Sentences...)
		}
	}
	if !p.options.KeepArcs {
		return results, p.annotate(ctx, w, sentences)
	}
	if p.annotate(ctx, w, sentences) == nil {
		return results, nil
	}
	// Some sentence's arcs fit no tree. Start again one at a time, to find out which.
	for i := range results {
		if r := &results[i]; r.fault == nil {
			*r = p.readUnits(w, units[i:i+1])[0]
			r.fault = p.annotate(ctx, w, r.Sentences)
		}
	}
	return results, ctx.Err()
}

func (p *Parser) readUnits(w *worker, units []unit) []result {
	results := make([]result, len(units))
	var passages []tokenizer.Passage
	for i, u := range units {
		r := &results[i]
		switch r.unit = u; {
		case u.fault != nil:
		case u.passage.Text != "":
			if r.fault = checkLength(&u.passage); r.fault == nil {
				passages = append(passages, u.passage)
			}
		default:
			parse := u.block.ParseIgnoringArcs
			if p.options.KeepArcs || p.options.SkipArcs {
				parse = u.block.Parse
			}
			r.Sentences = make([]*Sentence, 1)
			r.Sentences[0], r.fault = parse()
		}
	}
	if len(passages) > 0 {
		splits := w.splitter().Split(passages, p.options.Offsets)
		for i := range results {
			if results[i].fault == nil {
				results[i].Split, splits = splits[0], splits[1:]
			}
		}
	}
	return results
}

// checkLength refuses a line of too many words before any work goes into tokenizing it.
func checkLength(passage *tokenizer.Passage) error {
	if passage.Kind == tokenizer.Paragraph || len(passage.Text) <= conllu.MaxWords {
		return nil
	}
	words := 0
	for range strings.FieldsFuncSeq(passage.Text, tokenizer.IsSpace) {
		words++
	}
	return checkWordCount(passage.File, passage.Line, words)
}

// collect returns the results' sentences, up to the first fault that is not skipped.
func (s *Source) collect(results []result) ([]*Sentence, error) {
	sentences := make([]*Sentence, 0, len(results))
	for i := range results {
		switch r := &results[i]; {
		case r.fault == nil:
			s.warn(r)
			if s.Format != CoNLLU {
				s.number(r)
			}
			sentences = append(sentences, r.Sentences...)
		case s.Skip == nil:
			return sentences, r.fault
		default:
			s.Skip(r.fault)
			if s.Format == CoNLLU {
				sentences = append(sentences, &Sentence{Unreadable: r.block.Text, File: r.block.File, Line: r.block.Line})
			}
		}
	}
	return sentences, nil
}

func (s *Source) warn(r *result) {
	switch {
	case s.Warn == nil:
	case r.Cut:
		s.Warn(SentenceCut, textio.Errorf(s.Name, r.passage.Line,
			"no sentence end in %d tokens, so the text was cut into shorter sentences", tokenizer.MaxSentenceTokens))
	case s.Format == CoNLLU && len(r.Sentences[0].EmptyNodes) > 0:
		s.Warn(EnhancedGraphKept, textio.Errorf(s.Name, r.block.Line,
			"a sentence with empty nodes keeps its DEPS, which may disagree with the new arcs"))
	}
}

// number puts the comments that say where they stand before the sentences of raw text.
func (s *Source) number(r *result) {
	for i, sentence := range r.Sentences {
		comments := make([]string, 0, 3)
		if i == 0 && r.document != "" {
			comments = append(comments, r.document)
		}
		if i == 0 && r.passage.Kind == tokenizer.Paragraph && !r.passage.Continues {
			comments = append(comments, "# newpar")
		}
		s.IDs.Count++
		comments = append(comments, "# sent_id = "+s.IDs.Prefix+strconv.Itoa(s.IDs.Count))
		sentence.Comments = slices.Insert(sentence.Comments, 0, comments...)
	}
}
