package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/stemma/stemma"
	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/internal/files"
	"github.com/stemma/stemma/internal/parallel"
)

// stdinName stands for standard input among file arguments.
const stdinName = "-"

type inferCommand struct {
	options                   stemma.Options
	model, out, input, output string
	keep                      []string
	skipInvalid               bool

	stdin  io.Reader
	stderr io.Writer
	meter  *meter
	// The reading goroutine counts bytes.
	bytes          byteCounter
	words, skipped int
	ids            stemma.Numbering
	warned         []stemma.Warning
}

func newInfer() *cobra.Command {
	c := inferCommand{output: conlluOutput}
	cmd := &cobra.Command{
		Use:   "infer [FILE...]",
		Short: "Parse text or CoNLL-U, from files or standard input",
		Example: `  echo "I prefer the morning flight through Denver." | stemma infer --output tree
  stemma infer --model ewt.model test.conllu > parsed.conllu
  stemma infer corpus.txt.gz --confidence --offsets -o parsed.conllu.gz`,
		Args: stdinOnce,
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&c.model, "model", "", "the model `file` (default: built-in English)")
	flags.StringVarP(&c.out, "out", "o", "", "write to this `file`, whole or not at all (default: standard output)")
	addChoice(cmd, &c.input, "input", "the kind of input (default: by name and content)", stemma.CoNLLU, stemma.Text, stemma.Lines, stemma.Tokens, stemma.JSONLines)
	addChoice(cmd, &c.output, "output", "the kind of output", inferOutputs...)
	flags.IntVar(&c.options.Threads, "threads", 0, "cores to use (default: all)")
	addChoice(cmd, &c.options.Decoder, "decoder", "for graph-based parsers; eisner finds only projective trees (default mst)", stemma.MST, stemma.Eisner)
	flags.IntVar(&c.options.Beam, "beam", 0, "the width of a transition-based parser's search")
	addChoice(cmd, &c.options.Precision, "precision", "of the matrix products (default int8)", stemma.Int8, stemma.Float32)
	flags.BoolVar(&c.options.Confidence, "confidence", false, "write HeadProb and LabelProb to MISC")
	flags.BoolVar(&c.options.Offsets, "offsets", false, "write each token's place in raw text to MISC, as TokenRange")
	flags.StringSliceVar(&c.keep, "keep", nil, "preserve the input's tags, its arcs or both (`tags,arcs`), and predict the rest")
	flags.BoolVar(&c.skipInvalid, "skip-invalid", false, "copy bad sentences through unchanged instead of stopping")
	return cmd
}

func (c *inferCommand) run(cmd *cobra.Command, paths []string) error {
	limitRuntime(c.options.Threads)
	c.stdin, c.stderr = cmd.InOrStdin(), cmd.ErrOrStderr()
	if len(paths) == 0 {
		paths = []string{stdinName}
	}
	parser, err := c.open()
	if err != nil {
		return err
	}
	size, err := c.checkFiles(parser, paths, cmd.OutOrStdout())
	if err != nil {
		return err
	}
	ctx, stop := interruptible(cmd)
	defer stop()
	progress := c.stderr
	if c.out == "" && isTerminal(cmd.OutOrStdout()) || size < 0 && !isTerminal(progress) {
		progress = io.Discard // a bar would garble the trees, and a pipe that is held open has no progress to log
	}
	c.meter = newMeter(progress, "parsing", 0, size)
	defer c.meter.clear()
	parse := func(w io.Writer) error { return c.parseAll(ctx, parser, paths, w) }
	if c.out == "" {
		return parse(cmd.OutOrStdout())
	}
	return files.Write(c.out, parse)
}

func (c *inferCommand) open() (*stemma.Parser, error) {
	for _, kept := range c.keep {
		if kept != "tags" && kept != "arcs" {
			return nil, &stemma.UsageError{Setting: "keep", Problem: "takes tags, arcs or tags,arcs"}
		}
	}
	hasMisc, unseen := c.output == conlluOutput || c.output == jsonOutput, "does not show in --output "+c.output
	switch {
	case c.options.Offsets && !hasMisc:
		return nil, &stemma.UsageError{Setting: "offsets", Problem: unseen}
	case c.options.Confidence && !hasMisc && c.output != svgOutput:
		return nil, &stemma.UsageError{Setting: "confidence", Problem: unseen}
	}
	c.options.KeepTags, c.options.KeepArcs = slices.Contains(c.keep, "tags"), slices.Contains(c.keep, "arcs")
	c.options.Trace = c.output == traceOutput
	parser, err := openModel(c.model)
	if err != nil {
		return nil, err
	}
	if parser.Info().Unfinished {
		c.note("warning: %s is a checkpoint of an unfinished run: parts of it, such as the tokenizer, may be untrained", c.model)
	}
	return parser.With(c.options)
}

// checkFiles finds, before any work, the faults that need no reading. It returns the inputs' total size, or -1.
func (c *inferCommand) checkFiles(parser *stemma.Parser, paths []string, stdout io.Writer) (size int64, err error) {
	for _, path := range paths {
		if format := cmp.Or(c.input, stemma.FormatOf(path)); format != "" {
			if err := parser.Accepts(format); err != nil {
				return 0, err
			}
		}
		if path == stdinName {
			size = -1
			continue
		}
		info, err := os.Stat(path)
		if err != nil {
			return 0, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
		}
		if size += info.Size(); size < info.Size() || !info.Mode().IsRegular() {
			size = -1
		}
	}
	inputs := append([]string{c.model}, paths...)
	if slices.Contains(paths, stdinName) {
		inputs = append(inputs, os.Stdin.Name()) // the shell may have opened the output as standard input
	}
	if c.out == "" {
		return size, checkRedirection(stdout, inputs)
	}
	return size, files.CheckOutput(c.out, inputs...)
}

// checkRedirection refuses a standard output that is one of the inputs, as in a second run of
// "stemma infer *.conllu > all.conllu", which would go on to parse its own output.
func checkRedirection(stdout io.Writer, inputs []string) error {
	file, ok := stdout.(*os.File)
	if !ok {
		return nil
	}
	if output, err := file.Stat(); err == nil {
		if input := files.FindSame(output, inputs); input != "" {
			return fmt.Errorf("%s: the input is also standard output", input)
		}
	}
	return nil
}

func (c *inferCommand) parseAll(ctx context.Context, parser *stemma.Parser, paths []string, w io.Writer) error {
	printer := newPrinter(w, c.output)
	for _, path := range paths {
		if err := c.parse(ctx, parser, path, printer); err != nil {
			return err
		}
	}
	if c.skipped > 0 {
		c.note("%d in all could not be parsed", c.skipped)
	}
	return printer.close()
}

func (c *inferCommand) parse(ctx context.Context, parser *stemma.Parser, path string, printer *printer) error {
	source := stemma.Source{Reader: c.stdin, Name: "stdin", Format: c.input, IDs: &c.ids, Warn: c.warn}
	if path != stdinName {
		file, err := files.OpenCounted(path, &c.bytes)
		if err != nil {
			return err
		}
		defer file.Close()
		source.Reader, source.Name = file, path
	}
	if c.skipInvalid {
		source.Skip = func(fault error) {
			c.skipped++
			c.note("not parsed: %v", fault)
		}
	}
	return parser.Stream(ctx, source, func(sentences []*stemma.Sentence) error {
		c.words += data.CountWords(sentences)
		c.meter.show(c.bytes.Load(), c.words)
		return parallel.Await(ctx, func() error { return printer.print(sentences) })
	})
}

func (c *inferCommand) note(format string, args ...any) {
	c.meter.clear()
	say(c.stderr, format, args...)
}

// warn tells of the first place of each kind.
func (c *inferCommand) warn(kind stemma.Warning, place error) {
	if !slices.Contains(c.warned, kind) {
		c.warned = append(c.warned, kind)
		c.note("warning: %v (said only once)", place)
	}
}

type byteCounter struct{ atomic.Int64 }

func (c *byteCounter) Write(p []byte) (int, error) {
	c.Add(int64(len(p)))
	return len(p), nil
}
