package cli

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"github.com/stemma/stemma"
	"github.com/stemma/stemma/checkpoints"
	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/data/conllu"
	"github.com/stemma/stemma/internal/report"
)

// A model's speed is that of its fastest pass over the test set, which other programs disturb least.
const (
	minPasses, maxPasses = 3, 30
	// minTiming is how long the passes go on, within those bounds.
	minTiming = 2 * time.Second
	// steadyPass is so long that one pass is enough.
	steadyPass = 10 * time.Second
)

// magicBytes is enough of a file to tell a model from anything else.
const magicBytes = 64

// readSystem runs a model on the test set, or reads a file of parses. The content tells which it is.
func readSystem(ctx context.Context, cmd *cobra.Command, path string, gold []*stemma.Sentence) (report.System, error) {
	file, name, err := openFileOrBuiltIn(cmd, path)
	if err != nil {
		return report.System{}, err
	}
	defer file.Close()
	content := bufio.NewReader(file)
	start, err := content.Peek(magicBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return report.System{}, fmt.Errorf("%s: %w", name, err)
	}
	if _, err := checkpoints.ReadHeader(bytes.NewReader(start)); len(start) == 0 || errors.Is(err, checkpoints.ErrForeign) {
		sentences, err := readParses(ctx, conllu.NewReader(content, name), name)
		return report.System{Sentences: sentences}, err
	}
	var size byteCounter
	parser, err := stemma.Load(io.TeeReader(content, &size))
	if err != nil {
		return report.System{}, fmt.Errorf("%s: %w", name, err)
	}
	say(cmd.ErrOrStderr(), "parsing with %s", name)
	info := parser.Info()
	sentences, speed, err := timeParser(ctx, parser, withoutAnswers(gold, info.GoldTags))
	return report.System{
		Sentences: sentences,
		Model:     &report.Model{Parser: info.Parser, GoldTags: info.GoldTags, Bytes: size.Load(), WordsPerSecond: speed},
	}, err
}

func readParses(ctx context.Context, reader *conllu.Reader, name string) ([]*stemma.Sentence, error) {
	var sentences []*stemma.Sentence
	for ctx.Err() == nil {
		switch sentence, err := reader.Read(); {
		case err == nil:
			sentences = append(sentences, sentence)
		case !errors.Is(err, io.EOF):
			return nil, err
		case len(sentences) == 0:
			return nil, noSentences(name)
		default:
			return sentences, nil
		}
	}
	return nil, ctx.Err()
}

// withoutAnswers returns copies of the sentences with no arcs, and with tags only for a model that reads them.
func withoutAnswers(gold []*stemma.Sentence, keepTags bool) []*stemma.Sentence {
	sentences := data.Clone(gold)
	for _, sentence := range sentences {
		sentence.EmptyNodes = nil
		for i, word := range sentence.Words {
			bare := conllu.NewWord(word.Form)
			if bare.Line = word.Line; keepTags {
				bare.Lemma, bare.UPOS, bare.XPOS, bare.Feats = word.Lemma, word.UPOS, word.XPOS, word.Feats
			}
			sentence.Words[i] = bare
		}
	}
	return sentences
}

// timeParser returns the parses of the input, and the words a second on one core, the collector's share included.
func timeParser(ctx context.Context, parser *stemma.Parser, input []*stemma.Sentence) (parsed []*stemma.Sentence, speed float64, err error) {
	if parser, err = parser.With(stemma.Options{Threads: 1}); err != nil {
		return nil, 0, err
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	runtime.GC()
	fastest, total := time.Duration(math.MaxInt64), time.Duration(0)
	for pass := 1; ; pass++ {
		parsed = data.Clone(input)
		start := time.Now()
		if err := parser.Annotate(ctx, parsed); err != nil {
			return nil, 0, err
		}
		took := max(time.Since(start), time.Microsecond) // a coarse clock may not have moved
		fastest, total = min(fastest, took), total+took
		if pass == maxPasses || pass >= minPasses && total >= minTiming || fastest >= steadyPass {
			return parsed, math.Round(float64(data.CountWords(input)) / fastest.Seconds()), nil
		}
	}
}
