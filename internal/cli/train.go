package cli

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/stemma/stemma"
)

// trainFlags are the flags of train, which compare shares.
type trainFlags struct {
	stemma.Training
	init, log string
	teachers  []string
}

func newTrain() *cobra.Command {
	var f trainFlags
	cmd := &cobra.Command{
		Use:   "train --train FILE [--dev FILE] --out MODEL",
		Short: "Train a parser, with its tagger, lemmatizer and tokenizer, on a treebank",
		Example: `  stemma train --train en_ewt-ud-train.conllu --dev en_ewt-ud-dev.conllu --out ewt.model
  stemma train --train mine.conllu --init english --out tuned.model
  stemma train --train la.conllu --parser lstm-transition --system swap --out latin.model`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := interruptible(cmd)
			defer stop()
			_, err := f.train(ctx, cmd)
			return err
		},
	}
	f.register(cmd)
	addChoice(cmd, &f.Parser, "parser", "the kind of parser (default biaffine)", stemma.Kinds()...)
	cmd.Flags().StringVar(&f.Out, "out", "", "the `model` file to write")
	cmd.Flags().StringVar(&f.init, "init", "", "fine-tune this `model`, or \"english\" for the built-in one")
	cmd.Flags().StringArrayVar(&f.teachers, "teacher", nil, "also learn this biaffine `model`'s distributions; give it again for an ensemble")
	cmd.Flags().StringVar(&f.Raw, "raw", "", "a `file` of raw text for the teacher to label")
	cmd.Flags().BoolVar(&f.Resume, "resume", false, "go on with an interrupted run, given the same data and settings")
	cobra.CheckErr(errors.Join(cmd.MarkFlagRequired("train"), cmd.MarkFlagRequired("out")))
	return cmd
}

// register adds the flags that say what to train on, and how.
func (f *trainFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.Train, "train", nil, "a CoNLL-U `file` to train on; give it again for more")
	flags.StringVar(&f.Dev, "dev", "", "the CoNLL-U `file` that picks the best epoch, or \"none\" (default: a held-out tenth)")
	flags.BoolVar(&f.Force, "force", false, "replace an existing model or an unfinished run")
	addChoice(cmd, &f.Preset, "preset", "a neural parser's speed against its accuracy", stemma.Fast, stemma.Default, stemma.Accurate)
	flags.StringVar(&f.Vectors, "vectors", "", "a word2vec, fastText or GloVe text `file`")
	flags.IntVar(&f.MaxVectors, "max-vectors", 0, "keep this many rows of --vectors, and those of the training words (default 100000)")
	flags.BoolVar(&f.GoldTags, "gold-tags", false, "train a parser alone, which reads the tags of its input")
	addChoice(cmd, &f.System, "system", "the moves of a transition-based parser (default arc-standard)", stemma.Systems()...)
	addChoice(cmd, &f.Oracle, "oracle", "whether a transition-based parser also learns from its own mistakes (default dynamic)", stemma.Dynamic, stemma.Static)
	flags.BoolVar(&f.PseudoProjective, "pseudo-projective", false, "record lifted arcs in the labels, and undo the lifts after parsing")
	flags.IntVar(&f.Beam, "beam", 0, "learn from whole move sequences in a beam of this `width` (not for the neural parsers)")
	flags.IntVar(&f.Epochs, "epochs", 0, "passes over the data (default: by its size)")
	flags.Uint64Var(&f.Seed, "seed", 0, "the seed of all randomness")
	flags.IntVar(&f.Threads, "threads", 0, "cores to use (default: all)")
	flags.BoolVar(&f.SkipInvalid, "skip-invalid", false, "leave out sentences that are malformed or are not trees")
	flags.StringVar(&f.log, "log", "", "append one JSON object an epoch to this `file`")
}

func (f *trainFlags) train(ctx context.Context, cmd *cobra.Command) (parser *stemma.Parser, err error) {
	limitRuntime(f.Threads)
	t, stderr, start := f.Training, cmd.ErrOrStderr(), time.Now()
	if f.init != "" {
		if t.Init, err = openInput(f.init, t.Out); err != nil {
			return nil, err
		}
	}
	for _, path := range f.teachers {
		teacher, err := openInput(path, t.Out)
		if err != nil {
			return nil, err
		}
		t.Teachers = append(t.Teachers, teacher)
	}
	report := &trainReport{out: stderr, parser: cmp.Or(t.Parser, stemma.Biaffine)}
	if t.Init != nil {
		report.parser = t.Init.Info().Parser
	}
	if f.log != "" {
		if report.log, err = f.openLog(); err != nil {
			return nil, err
		}
		defer report.log.Close()
	}
	t.OnNote, t.OnProgress, t.OnEpoch = report.note, report.progress, report.epoch
	parser, err = stemma.Train(ctx, t)
	report.meter.clear()
	if errors.Is(err, context.Canceled) && exists(stemma.CheckpointPath(t.Out)) {
		say(stderr, "the run is saved in %s: repeat the command with --resume to go on", stemma.CheckpointPath(t.Out))
	}
	if err != nil {
		return nil, err
	}
	say(stderr, "wrote %s in %s%s", t.Out, time.Since(start).Round(time.Second), formatScores(parser.Info().DevScores))
	return parser, nil
}
