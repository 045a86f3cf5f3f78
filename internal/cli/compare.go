package cli

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/stemma/stemma"
	"github.com/stemma/stemma/data"
	"github.com/stemma/stemma/internal/files"
	"github.com/stemma/stemma/internal/report"
	"github.com/stemma/stemma/internal/textio"
)

type compareCommand struct {
	test, html string
	asJSON     bool

	training trainFlags
	folder   string
	// trainingFlags are those that apply only with --train.
	trainingFlags []*pflag.Flag
}

func newCompare() *cobra.Command {
	var c compareCommand
	cmd := &cobra.Command{
		Use:   "compare --test FILE [MODEL|SYSTEM.conllu]...",
		Short: "Compare models, and other parsers' output, on one test set",
		Long: `Compare models, and other parsers' output, on one test set: accuracy, speed and size,
whether the differences are significant, and where each system errs.

With --train it first trains chenmanning, lstm-transition and biaffine into the folder --out.
Run again, it keeps the finished models and resumes an unfinished one.`,
		Example: `  stemma compare --test test.conllu english mine.model udpipe.conllu --html report.html
  stemma compare --train train.conllu --dev dev.conllu --test test.conllu --out models`,
		Args: stdinOnce,
		RunE: c.run,
	}
	flags := cmd.Flags()
	c.training.register(cmd)
	flags.Lookup("force").Usage = "train again where --out holds an unfinished run, or a model of other data or settings"
	flags.BoolVar(&c.training.Resume, "resume", false, "go on with an unfinished run even with --force")
	flags.StringVar(&c.folder, "out", "", "the `folder` for the trained models")
	flags.VisitAll(func(flag *pflag.Flag) { c.trainingFlags = append(c.trainingFlags, flag) })
	flags.StringVar(&c.test, "test", "", "the gold CoNLL-U `file`")
	flags.StringVar(&c.html, "html", "", "also write a report with charts and trees to this `file`")
	flags.BoolVar(&c.asJSON, "json", false, "print one JSON object")
	// None of the three parsers is trained with a beam, and training says so.
	cobra.CheckErr(errors.Join(cmd.MarkFlagRequired("test"), flags.MarkHidden("beam")))
	return cmd
}

func (c *compareCommand) run(cmd *cobra.Command, paths []string) error {
	if err := c.checkUsage(paths); err != nil {
		return err
	}
	ctx, stop := interruptible(cmd)
	defer stop()
	gold, err := data.ReadTreebank(ctx, c.test, nil)
	if err != nil {
		return err
	}
	if !data.HasArcs(gold) {
		return textio.Errorf(c.test, 0, "there are no annotated arcs to score: every HEAD is _")
	}
	entrants, err := c.plan(cmd, paths)
	if err != nil {
		return err
	}
	// The given systems come first, so that a fault in one is found before any training.
	comparison, names := report.New(filepath.Base(c.test), gold), systemNames(entrants)
	for i, e := range entrants {
		if err := e.enter(ctx, cmd, comparison, names[i], gold); err != nil {
			return err
		}
	}
	if c.html != "" {
		if err := files.Write(c.html, comparison.WriteHTML); err != nil {
			return err
		}
	}
	return printResult(cmd.OutOrStdout(), comparison, c.asJSON)
}

func (c *compareCommand) checkUsage(paths []string) error {
	if len(c.training.Train) > 0 {
		if c.folder == "" {
			return &stemma.UsageError{Setting: "train", Problem: "needs --out, a folder for the models"}
		}
		return nil
	}
	for _, flag := range c.trainingFlags {
		if flag.Changed {
			return &stemma.UsageError{Setting: flag.Name, Problem: "applies only with --train"}
		}
	}
	if len(paths) == 0 {
		return &stemma.UsageError{Setting: "test", Problem: "needs models or CoNLL-U files to compare, or --train"}
	}
	return nil
}

// An entrant is a model or a file of parses.
type entrant struct {
	path string
	// pending is set for a model that has yet to be trained.
	pending *pendingModel
}

// plan lists the entrants, and finds before any long work what would stop it or be lost by it.
func (c *compareCommand) plan(cmd *cobra.Command, paths []string) ([]entrant, error) {
	var entrants []entrant
	for _, path := range paths {
		entrants = append(entrants, entrant{path: path})
	}
	outputs := []string{c.html, c.training.log}
	if c.folder != "" {
		trained, err := c.planTraining(cmd)
		if err != nil {
			return nil, err
		}
		for _, e := range trained {
			outputs = append(outputs, e.path, recordPath(e.path), stemma.CheckpointPath(e.path))
		}
		entrants = append(entrants, trained...)
	}
	return entrants, checkOutputs(outputs, slices.Concat(paths, []string{c.test, c.training.Dev, c.training.Vectors}, c.training.Train))
}

// checkOutputs refuses an output that would replace an input or another output. It passes over empty names.
func checkOutputs(outputs, inputs []string) error {
	var earlier []string
	for _, output := range outputs {
		if output == "" {
			continue
		}
		absolute, err := filepath.Abs(output)
		if err != nil {
			return err
		}
		if slices.Contains(earlier, absolute) {
			return errors.New(output + ": two of the outputs have this name")
		}
		if err := files.CheckOutput(output, slices.Concat(inputs, earlier)...); err != nil {
			return err
		}
		earlier = append(earlier, absolute)
	}
	return nil
}

// systemNames shortens each path to its last part, unless another has the same.
func systemNames(entrants []entrant) []string {
	uses := map[string]int{}
	for _, e := range entrants {
		uses[filepath.Base(e.path)]++
	}
	names := make([]string, len(entrants))
	for i, e := range entrants {
		if names[i] = filepath.Base(e.path); uses[names[i]] > 1 {
			names[i] = e.path
		}
	}
	return names
}

func (e entrant) enter(ctx context.Context, cmd *cobra.Command, comparison *report.Comparison, name string, gold []*stemma.Sentence) error {
	if e.pending != nil {
		if err := e.pending.train(ctx, cmd); err != nil {
			return err
		}
	}
	system, err := readSystem(ctx, cmd, e.path, gold)
	if err != nil {
		return err
	}
	system.Name = name
	if err := comparison.Add(system); err != nil {
		return err
	}
	return ctx.Err()
}
